//! Effects chosen by name at run time, with parameters given as text.

use std::path::PathBuf;

use vkfx_param::{Kind, Param, ParamType, UnknownName, Value, ValueError, find_name};

use crate::{Bitmap, Blend, Effect, EffectInfo, Graph, Mix, Picture, effects};

/// Why a stage cannot be made or changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ChainError {
    #[error(transparent)]
    UnknownEffect(#[from] UnknownName),
    #[error("{effect}: {error}")]
    UnknownParam { effect: &'static str, error: UnknownName },
    #[error("{effect}: parameter `{name}`: {error}")]
    Value { effect: &'static str, name: &'static str, error: ValueError },
}

/// Effects to apply one after another.
#[derive(Default)]
pub struct Chain {
    /// In the order of applying.
    pub stages: Vec<Stage>,
}

impl Chain {
    /// Applies every stage.
    pub fn apply(&self, g: &mut Graph, input: Picture) -> Picture {
        self.stages.iter().fold(input, |picture, stage| stage.apply(g, picture))
    }
}

/// A picture that limits an effect.
#[derive(Clone, Debug)]
pub struct Mask {
    /// Its stored values.
    pub bitmap: Bitmap,
    /// The file that it came from, if any.
    pub path: Option<PathBuf>,
}

impl ParamType for Mask {
    fn to_value(&self) -> Value {
        self.path.to_value()
    }

    #[cfg(feature = "media")]
    fn from_value(value: Value) -> Result<Self, ValueError> {
        let path = PathBuf::from_value(value)?;
        let bitmap =
            crate::media::read_stored(&path).map_err(|e| ValueError::File(e.to_string()))?;
        Ok(Self { bitmap, path: Some(path) })
    }

    #[cfg(not(feature = "media"))]
    fn from_value(_: Value) -> Result<Self, ValueError> {
        Err(ValueError::File("reading a picture needs the `media` feature".into()))
    }
}

/// An effect, with how it is blended.
pub struct Stage {
    /// The effect and its own parameters.
    pub effect: Box<dyn Effect>,
    /// In place of the effect's own mode.
    pub blend: Option<Blend>,
    /// From 0 to 1.
    pub opacity: f32,
    /// Where the effect shows.
    pub mask: Option<Mask>,
}

impl Stage {
    /// The parameters that every effect takes beside its own.
    pub const COMMON: [Param<'static>; 3] = [
        Param {
            name: "blend",
            about: "How the effect is combined with the picture. Each effect has its own default.",
            kind: Kind::Choice(&Blend::NAMES),
            default: None,
            range: None,
        },
        Mix::OPACITY,
        Param {
            name: "mask",
            about: "A picture, stretched to fit, whose luminance times alpha scales the opacity.",
            kind: Kind::File,
            default: None,
            range: None,
        },
    ];

    /// A stage with the effect's own blend mode, at full opacity.
    pub fn new(effect: Box<dyn Effect>) -> Self {
        Self { effect, blend: None, opacity: 1.0, mask: None }
    }

    /// The built-in effect of this name, with its defaults.
    pub fn named(name: &str) -> Result<Self, ChainError> {
        let mut all = effects::all();
        let index = find_name("effect", name, all.iter().map(|effect| effect.info().name))?;
        Ok(Self::new(all.swap_remove(index)))
    }

    /// What the effect's header declares.
    pub fn info(&self) -> &'static EffectInfo {
        self.effect.info()
    }

    /// The effect's own parameters, then the [common](Self::COMMON) ones.
    pub fn params(&self) -> impl Iterator<Item = &'static Param<'static>> + Clone + use<> {
        self.info().params.iter().chain(&Self::COMMON)
    }

    /// The value of a parameter.
    pub fn get(&self, name: &str) -> Result<Value, ChainError> {
        let (index, _) = self.find(name)?;
        Ok(match index.checked_sub(self.info().params.len()) {
            None => self.effect.get(index),
            Some(0) => self.blend.map(|blend| blend as usize).to_value(),
            Some(1) => self.opacity.to_value(),
            Some(_) => self.mask.to_value(),
        })
    }

    /// Sets a parameter from text, as a user types it. A file is loaded at once.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), ChainError> {
        self.update(name, |param| param.parse(text))
    }

    /// Sets a parameter to a value of its type and in its range.
    pub fn set_value(&mut self, name: &str, value: Value) -> Result<(), ChainError> {
        self.update(name, |param| param.check(&value).map(|()| value))
    }

    /// Applies the effect.
    pub fn apply(&self, g: &mut Graph, input: Picture) -> Picture {
        let mask = self.mask.as_ref().map(|mask| g.bitmap(&mask.bitmap));
        g.apply_mixed(&*self.effect, Mix { blend: self.blend, opacity: self.opacity, mask }, input)
    }

    fn update(
        &mut self,
        name: &str,
        checked_value: impl FnOnce(&Param) -> Result<Value, ValueError>,
    ) -> Result<(), ChainError> {
        let (index, param) = self.find(name)?;
        let effect = self.info().name;
        let stored = checked_value(param).and_then(|value| self.store(index, value));
        stored.map_err(|error| ChainError::Value { effect, name: param.name, error })
    }

    fn store(&mut self, index: usize, value: Value) -> Result<(), ValueError> {
        match index.checked_sub(self.info().params.len()) {
            None => self.effect.set(index, value)?,
            Some(0) => self.blend = Option::<usize>::from_value(value)?.map(|i| Blend::ALL[i]),
            Some(1) => self.opacity = ParamType::from_value(value)?,
            Some(_) => self.mask = ParamType::from_value(value)?,
        }
        Ok(())
    }

    /// An effect's own parameter wins over a common one, which `fx.` before its name still reaches.
    fn find(&self, name: &str) -> Result<(usize, &'static Param<'static>), ChainError> {
        let info = self.info();
        let (name, skipped) =
            name.strip_prefix("fx.").map_or((name, 0), |n| (n, info.params.len()));
        let index = find_name("parameter", name, self.params().skip(skipped).map(|p| p.name))
            .map_err(|error| ChainError::UnknownParam { effect: info.name, error })?;
        Ok(self.params().enumerate().nth(skipped + index).expect("it was found among them"))
    }
}
