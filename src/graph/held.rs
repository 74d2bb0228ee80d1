//! Handles to shaders, which are either in the program or loaded while it runs.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::ptr;
use std::sync::{Arc, Weak};

/// Stands for an effect that was loaded. The effect holds it, as does each graph and each frame in
/// flight that uses the effect. When the last of those is gone, engines free its pipelines.
#[derive(Clone, Debug, Default)]
pub(crate) struct Owner(Arc<()>);

impl Owner {
    pub fn hold<T>(&self, shader: T) -> Held<T> {
        Held::Loaded(Arc::new((shader, Arc::downgrade(&self.0))))
    }
}

/// A kernel or a step, compared by identity. It does not keep its [`Owner`] alive, so that it can
/// be part of a pipeline's key.
#[derive(Debug)]
pub(crate) enum Held<T: 'static> {
    Static(&'static T),
    Loaded(Arc<(T, Weak<()>)>),
}

impl<T> Held<T> {
    pub fn owner(&self) -> Option<&Weak<()>> {
        match self {
            Self::Static(_) => None,
            Self::Loaded(loaded) => Some(&loaded.1),
        }
    }
}

impl<T> Deref for Held<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Static(shader) => shader,
            Self::Loaded(loaded) => &loaded.0,
        }
    }
}

impl<T> Clone for Held<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Static(shader) => Self::Static(shader),
            Self::Loaded(loaded) => Self::Loaded(loaded.clone()),
        }
    }
}

impl<T> PartialEq for Held<T> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq::<T>(&**self, &**other)
    }
}

impl<T> Eq for Held<T> {}

impl<T> Hash for Held<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash::<T, H>(&**self, state);
    }
}
