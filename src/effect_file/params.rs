//! The parameters of an effect that is declared at run time.

use std::sync::Arc;

use self_cell::self_cell;
use vkfx_param::{Kind, OwnedParam, Param, Value, ValueError};

use crate::{Blend, EffectError, EffectInfo, Params, Source};

type Choices<'a> = Vec<Vec<&'a str>>;
type Borrowed<'a> = Vec<Param<'a>>;

// A `Param` borrows its list of choices, which borrows their text.
self_cell!(
    struct Texts {
        owner: Vec<OwnedParam>,
        #[covariant]
        dependent: Choices,
    }
);
self_cell!(
    struct Declarations {
        owner: Texts,
        #[covariant]
        dependent: Borrowed,
    }
);

struct Declared {
    name: String,
    about: String,
    blend: Blend,
    params: Declarations,
}

/// An effect that has no struct of its own. Clones share all but the values.
pub struct Dynamic<T> {
    /// What draws it.
    pub loaded: Arc<T>,
    declared: Arc<Declared>,
    values: Vec<Value>,
    /// In place of the value, for each parameter that is a picture.
    pictures: Vec<Option<Source>>,
}

impl<T> Clone for Dynamic<T> {
    fn clone(&self) -> Self {
        let (loaded, declared) = (self.loaded.clone(), self.declared.clone());
        Self { loaded, declared, values: self.values.clone(), pictures: self.pictures.clone() }
    }
}

impl<T> Dynamic<T> {
    /// Each parameter starts at its default, which must be a legal value.
    pub fn declare(
        name: &str,
        about: &str,
        blend: Blend,
        params: Vec<OwnedParam>,
        loaded: T,
    ) -> Result<Self, EffectError> {
        let texts = Texts::new(params, |all| all.iter().map(OwnedParam::choice_names).collect());
        let params = Declarations::new(texts, |texts| {
            let pairs = texts.borrow_owner().iter().zip(texts.borrow_dependent());
            pairs.map(|(param, choices)| param.borrowed(choices)).collect()
        });
        let defaults = params.borrow_dependent().iter().map(|param| {
            param
                .default_value()
                .map_err(|error| EffectError::Param { name: param.name.into(), error })
        });
        let values = defaults.collect::<Result<_, _>>()?;
        let pictures = vec![None; params.borrow_dependent().len()];
        let declared = Declared { name: name.into(), about: about.into(), blend, params };
        Ok(Self { loaded: Arc::new(loaded), declared: Arc::new(declared), values, pictures })
    }
}

impl<T> Params for Dynamic<T> {
    fn info(&self) -> EffectInfo<'_> {
        let Declared { name, about, blend, params } = &*self.declared;
        EffectInfo { name, about, blend: *blend, params: params.borrow_dependent() }
    }

    fn get(&self, index: usize) -> Value {
        match self.picture(index) {
            None => self.values.get(index).cloned().unwrap_or(Value::Unset),
            picture => Source::to_value(picture),
        }
    }

    fn set(&mut self, index: usize, value: Value) -> Result<(), ValueError> {
        match self.info().params.get(index).ok_or(ValueError::WrongType)?.kind {
            Kind::Picture(reading) => self.pictures[index] = Source::from_value(value, reading)?,
            _ => self.values[index] = value,
        }
        Ok(())
    }

    fn picture(&self, index: usize) -> Option<&Source> {
        self.pictures.get(index)?.as_ref()
    }

    fn picture_mut(&mut self, index: usize) -> Option<&mut Option<Source>> {
        let is_picture = matches!(self.info().params.get(index)?.kind, Kind::Picture(_));
        is_picture.then(|| &mut self.pictures[index])
    }
}
