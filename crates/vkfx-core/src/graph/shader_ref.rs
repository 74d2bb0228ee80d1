//! References to shaders, which are either built into the executable or loaded at run time.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::ptr;
use std::sync::{Arc, Weak};

/// A reference-counted token for the lifetime of a loaded effect's shaders. The effect holds a clone, as
/// does each graph and each frame in flight that uses the effect. When the last clone is dropped, engines
/// free the shaders' pipelines.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShaderOwner(Arc<()>);

impl ShaderOwner {
    pub fn own<T>(&self, shader: T) -> ShaderRef<T> {
        ShaderRef::Loaded(Arc::new((shader, Arc::downgrade(&self.0))))
    }
}

/// A reference to a shader, compared and hashed by address. It holds its [`ShaderOwner`] weakly, because
/// otherwise the keys in the pipeline cache would keep their own pipelines alive for ever.
#[derive(Debug)]
pub(crate) enum ShaderRef<T: 'static> {
    Static(&'static T),
    Loaded(Arc<(T, Weak<()>)>),
}

impl<T> ShaderRef<T> {
    pub fn owner(&self) -> Option<&Weak<()>> {
        match self {
            Self::Static(_) => None,
            Self::Loaded(loaded) => Some(&loaded.1),
        }
    }
}

impl<T> Deref for ShaderRef<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Static(shader) => shader,
            Self::Loaded(loaded) => &loaded.0,
        }
    }
}

impl<T> Clone for ShaderRef<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Static(shader) => Self::Static(shader),
            Self::Loaded(loaded) => Self::Loaded(loaded.clone()),
        }
    }
}

impl<T> PartialEq for ShaderRef<T> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq::<T>(&**self, &**other)
    }
}

impl<T> Eq for ShaderRef<T> {}

impl<T> Hash for ShaderRef<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash::<T, H>(&**self, state);
    }
}
