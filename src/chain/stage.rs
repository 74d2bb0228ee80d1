//! One effect of a chain.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vkfx_param::{Kind, Param, ParamType, Reading, Value, ValueError, find_word};

use super::{ChainError, Entry, Keyframe, Keyframes, Motion, MotionError};
use crate::{Blend, Effect, EffectFile, EffectInfo, Mix, Source, effects};

/// An effect, with how it is blended and how its parameters move.
#[derive(Clone)]
pub struct Stage {
    /// The effect and its own parameters.
    pub effect: Box<dyn Effect>,
    /// A stage that is switched off keeps its parameters, and costs nothing.
    pub enabled: bool,
    /// In place of the effect's own mode.
    pub blend: Option<Blend>,
    /// From 0 to 1.
    pub opacity: f32,
    /// Where the effect shows.
    pub mask: Option<Source>,
    /// What the effect is applied to, in place of the result of the stage before.
    pub input: Option<Source>,
    /// Lets later stages use the result. While the stage is off, that is the picture it is given.
    pub name: Option<String>,
    /// By position in [`params`](Self::params).
    motions: BTreeMap<usize, Motion>,
    /// As in [`EffectFile::files`].
    files: Option<Arc<[PathBuf]>>,
}

impl Stage {
    /// The parameters that every effect takes beside its own.
    pub const COMMON: [Param<'static>; 5] = [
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
            kind: Kind::Picture(Reading::Stored),
            default: None,
            range: None,
        },
        Param {
            name: "input",
            about: "The picture to work on, in place of the last result. The chain's own is @input.",
            kind: Kind::Picture(Reading::Color),
            default: None,
            range: None,
        },
        Param {
            name: "name",
            about: "Lets later effects use the result, as @name.",
            kind: Kind::Name,
            default: None,
            range: None,
        },
    ];

    /// A stage with the effect's own blend mode, at full opacity.
    pub fn new(effect: Box<dyn Effect>) -> Self {
        let motions = BTreeMap::new();
        Self {
            effect,
            enabled: true,
            blend: None,
            opacity: 1.0,
            mask: None,
            input: None,
            name: None,
            motions,
            files: None,
        }
    }

    /// The built-in effect of this name, with its defaults.
    pub fn named(name: &str) -> Result<Self, ChainError> {
        let mut all = effects::all();
        let index = find_word("effect", name, all.iter().map(|effect| effect.info().name))?;
        Ok(Self::new(all.swap_remove(index)))
    }

    /// The effect in a shader file, with its defaults. See [`EffectFile::open`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ChainError> {
        let EffectFile { effect, files } = EffectFile::open(path)?;
        Ok(Self { files: Some(files.into()), ..Self::new(effect) })
    }

    /// A shader file if the word has a folder or an extension, and otherwise a built-in effect.
    pub fn open(name_or_file: &str) -> Result<Self, ChainError> {
        Self::open_in(Path::new(""), name_or_file)
    }

    pub(crate) fn open_in(folder: &Path, word: &str) -> Result<Self, ChainError> {
        if Self::names_a_file(word) { Self::load(folder.join(word)) } else { Self::named(word) }
    }

    /// A number such as `0.5px` does not.
    pub(crate) fn names_a_file(word: &str) -> bool {
        let extension = word.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_keyframes = word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(':');
        !is_keyframes
            && (word.contains(std::path::is_separator)
                || extension.starts_with(char::is_alphabetic))
    }

    /// The shader file that the effect was loaded from, if any, then all the others that it read.
    pub fn files(&self) -> &[PathBuf] {
        self.files.as_deref().unwrap_or_default()
    }

    /// What the effect's header declares.
    pub fn info(&self) -> EffectInfo<'_> {
        self.effect.info()
    }

    /// Where the picture may differ from what the effect's author saw, and what to do about it.
    pub fn notes(&self) -> Vec<String> {
        let unset = self.effect.unset_samplers().into_iter().filter(|_| self.enabled);
        let unset = unset.map(|(name, stand_in)| {
            format!("the sampler `{name}` is not set, and reads {stand_in}; give it a picture with {name}=FILE")
        });
        self.effect.notes().iter().cloned().chain(unset).collect()
    }

    /// The effect's own parameters, then the [common](Self::COMMON) ones.
    pub fn params(&self) -> impl Iterator<Item = &Param<'_>> + Clone {
        self.info().params.iter().chain(&Self::COMMON)
    }

    /// The declaration of a parameter.
    pub fn param(&self, name: &str) -> Result<&Param<'_>, ChainError> {
        Ok(self.find(name)?.1)
    }

    /// The text that [`set`](Self::set) reads as a parameter's value or motion, unless it is unset.
    pub fn text(&self, name: &str) -> Result<Option<String>, ChainError> {
        Ok(self.entries().nth(self.find(name)?.0).and_then(|entry| entry.text()))
    }

    /// The value of a parameter. For one with keyframes, that of the first.
    pub fn get(&self, name: &str) -> Result<Value, ChainError> {
        Ok(self.value(self.find(name)?.0))
    }

    /// How a parameter moves, if it does.
    pub fn motion(&self, name: &str) -> Option<&Motion> {
        self.motions.get(&self.find(name).ok()?.0)
    }

    /// Sets a parameter from text, as a user types it: a value or a [`Motion`].
    /// A file is loaded at once.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), ChainError> {
        let (index, param) = self.find(name)?;
        match Motion::parse(param, text) {
            Some(motion) => self.animate(index, motion),
            None => self.fix(index, param.parse(text)),
        }
    }

    /// Sets a parameter to a value of its type and in its range. It no longer moves.
    pub fn set_value(&mut self, name: &str, value: Value) -> Result<(), ChainError> {
        let (index, param) = self.find(name)?;
        self.fix(index, param.check(&value).map(|()| value))
    }

    /// Makes a number, length, vector or colour move through keyframes, in order of time.
    pub fn set_keyframes(&mut self, name: &str, keys: Vec<Keyframe>) -> Result<(), ChainError> {
        let (index, param) = self.find(name)?;
        self.animate(index, Keyframes::new(param, keys).map(Motion::Keyframes))
    }

    /// The word that stands for [`enabled`](Self::enabled) on the command line.
    pub(crate) fn switch_name(&self) -> &'static str {
        let is_taken = self.info().params.iter().any(|param| param.name == "enabled");
        if is_taken { "fx.enabled" } else { "enabled" }
    }

    pub(super) fn switch(&mut self, text: &str) -> Result<(), ChainError> {
        let (effect, name) = (self.info().name.into(), self.switch_name().into());
        let param = Param { kind: Kind::Bool, ..Mix::OPACITY };
        let value = param.parse(text).map_err(|error| ChainError::Value { effect, name, error })?;
        self.enabled = value == Value::Bool(true);
        Ok(())
    }

    pub(super) fn motions(&self) -> impl Iterator<Item = &Motion> {
        self.motions.values()
    }

    pub(super) fn hear<E>(
        &mut self,
        mut heights: impl FnMut(usize) -> Result<Vec<f32>, E>,
    ) -> Result<(), E> {
        for (&index, motion) in &self.motions {
            if let Motion::Spectrum { bands } = *motion {
                let heights = heights(bands.unwrap_or_else(|| self.distinct_bars()))?;
                let list = Value::List(heights.into_iter().map(f64::from).collect());
                self.effect.set(index, list).expect("only a list follows a spectrum");
            }
        }
        Ok(())
    }

    fn distinct_bars(&self) -> usize {
        let count = |name, otherwise| match self.get(name) {
            Ok(Value::Int(count @ 1..)) => count as usize,
            _ => otherwise,
        };
        count("bars", Motion::DEFAULT_BANDS).div_ceil(count("symmetry", 1))
    }

    /// Every parameter, under a name that reaches it.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.params().enumerate().map(|(index, param)| Entry {
            param,
            shadowed: self.params().take(index).any(|earlier| earlier.name == param.name),
            value: self.value(index),
            motion: self.motions.get(&index),
        })
    }

    fn value(&self, index: usize) -> Value {
        match index.checked_sub(self.info().params.len()) {
            None => self.effect.get(index),
            Some(0) => self.blend.map(|blend| blend as usize).to_value(),
            Some(1) => self.opacity.to_value(),
            Some(2) => Source::to_value(self.mask.as_ref()),
            Some(3) => Source::to_value(self.input.as_ref()),
            Some(_) => self.name.to_value(),
        }
    }

    fn fix(&mut self, index: usize, value: Result<Value, ValueError>) -> Result<(), ChainError> {
        value.and_then(|value| self.store(index, value)).map_err(|error| {
            let (effect, name) = self.names(index);
            ChainError::Value { effect, name, error }
        })?;
        self.motions.remove(&index);
        Ok(())
    }

    fn animate(
        &mut self,
        index: usize,
        motion: Result<Motion, MotionError>,
    ) -> Result<(), ChainError> {
        let motion = motion.map_err(|error| {
            let (effect, name) = self.names(index);
            ChainError::Motion { effect, name, error }
        })?;
        if let Motion::Keyframes(keyframes) = &motion {
            self.fix(index, Ok(keyframes.keys()[0].value.clone()))?;
        }
        self.motions.insert(index, motion);
        Ok(())
    }

    /// Of the effect and of a parameter, for an error.
    fn names(&self, index: usize) -> (String, String) {
        (self.info().name.into(), self.params().nth(index).map_or("", |param| param.name).into())
    }

    pub(super) fn store(&mut self, index: usize, value: Value) -> Result<(), ValueError> {
        match index.checked_sub(self.info().params.len()) {
            None => self.effect.set(index, value)?,
            Some(0) => self.blend = Option::<usize>::from_value(value)?.map(|i| Blend::ALL[i]),
            Some(1) => self.opacity = ParamType::from_value(value)?,
            Some(2) => self.mask = Source::from_value(value, Reading::Stored)?,
            Some(3) => self.input = Source::from_value(value, Reading::Color)?,
            Some(_) => self.name = ParamType::from_value(value)?,
        }
        Ok(())
    }

    /// An effect's own parameter wins over a common one, which `fx.` before its name still reaches.
    pub(crate) fn find(&self, name: &str) -> Result<(usize, &Param<'_>), ChainError> {
        let info = self.info();
        let (name, skipped) =
            name.strip_prefix("fx.").map_or((name, 0), |n| (n, info.params.len()));
        let index = find_word("parameter", name, self.params().skip(skipped).map(|p| p.name))
            .map_err(|error| ChainError::UnknownParam { effect: info.name.into(), error })?;
        Ok(self.params().enumerate().nth(skipped + index).expect("it was found among them"))
    }
}
