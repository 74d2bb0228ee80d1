//! Effects, and how their layers are blended into a picture.

use std::path::PathBuf;

use dyn_clone::DynClone;
use glam::Vec3;
use vkfx_param::{Kind, Param, Value, ValueError};

use super::shader::Rare;
use super::{EffectError, Graph, GraphError, Image, Layer, NeedsInput, Picture, Source};
use crate::generated::calls;

/// How an effect's layer E is combined with its input I.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// E
    Replace,
    /// E + (1 − E.a) · I
    Normal,
    /// I + E
    Add,
    /// I + E − min(I, 1) · min(E, 1)
    Screen,
    /// I · E + (1 − I.a) · E + (1 − E.a) · I
    Multiply,
}

impl Blend {
    /// Every mode.
    pub const ALL: [Self; 5] =
        [Self::Replace, Self::Normal, Self::Add, Self::Screen, Self::Multiply];
    /// Their names, in the same order.
    pub const NAMES: [&str; 5] = ["replace", "normal", "add", "screen", "multiply"];

    /// The weights of (I, I · E.a, I · E) and of (E, E · I.a) in the result, and then a cap on
    /// each factor of I · E.
    /// As data, they let one pipeline serve every mode and opacity.
    fn weights(self, opacity: f32) -> [Vec3; 2] {
        let (input, layer) = match self {
            Self::Replace => ([0.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
            Self::Normal => ([1.0, -1.0, 0.0], [1.0, 0.0, 0.0]),
            Self::Add => ([1.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
            Self::Screen => ([1.0, 0.0, -1.0], [1.0, 0.0, 0.0]),
            Self::Multiply => ([1.0, -1.0, 1.0], [1.0, -1.0, 0.0]),
        };
        let cap = if self == Self::Screen { 1.0 } else { f32::MAX };
        [
            Vec3::X * (1.0 - opacity) + Vec3::from(input) * opacity,
            (Vec3::from(layer) * opacity).with_z(cap),
        ]
    }
}

/// How much of an effect shows, and where.
#[derive(Clone, Copy, Debug)]
pub struct Mix {
    /// In place of the effect's own mode.
    pub blend: Option<Blend>,
    /// From 0 to 1.
    pub opacity: f32,
    /// Stretched to fit. Its stored luminance times its alpha scales the opacity.
    pub mask: Option<Image>,
}

impl Mix {
    pub(crate) const OPACITY: Param<'static> = Param {
        name: "opacity",
        about: "How much of the effect shows.",
        kind: Kind::Float,
        default: Some("1"),
        range: Some([0.0, 1.0]),
    };
}

impl Default for Mix {
    fn default() -> Self {
        Self { blend: None, opacity: 1.0, mask: None }
    }
}

/// What an effect's header declares.
#[derive(Clone, Copy, Debug)]
pub struct EffectInfo<'a> {
    /// Its name in every interface.
    pub name: &'a str,
    /// What it does, in a sentence.
    pub about: &'a str,
    /// Its default blend mode.
    pub blend: Blend,
    /// Its parameters.
    pub params: &'a [Param<'a>],
}

/// An effect's parameters by position. `vkfx-build` implements it from the header.
pub trait Params {
    /// The declarations.
    fn info(&self) -> EffectInfo<'_>;

    /// The value of the parameter at this position in [`EffectInfo::params`].
    fn get(&self, index: usize) -> Value;

    /// Sets it. Its range is checked when the effect is applied.
    fn set(&mut self, index: usize, value: Value) -> Result<(), ValueError>;

    /// The source of a picture parameter that is set. Not every source has a [`Value`].
    fn picture(&self, _index: usize) -> Option<&Source> {
        None
    }

    /// Where the source is kept, if the parameter is a picture.
    fn picture_mut(&mut self, _index: usize) -> Option<&mut Option<Source>> {
        None
    }
}

/// Parameters in, passes out. An effect is [`Clone`], so that chains are.
pub trait Effect: Params + DynClone + Send + Sync {
    /// Declares the passes that the effect needs, and returns the layer to `blend` into `input`.
    /// The parameters are known to be in range.
    fn layer(&self, g: &mut Graph, input: Picture, blend: Blend) -> Result<Layer, EffectError>;

    /// Where the picture of a user's shader may differ from its author's, and what to do about it.
    fn notes(&self) -> &[String] {
        &[]
    }

    /// The samplers of a user's shader that have no picture, each with what it reads in place of one.
    fn unset_samplers(&self) -> Vec<(&str, String)> {
        Vec::new()
    }

    /// If a file parameter has led to further files: that file, and then those.
    fn files(&self) -> &[PathBuf] {
        &[]
    }
}

dyn_clone::clone_trait_object!(Effect);

impl Graph {
    /// Applies an effect in full, with its own blend mode.
    pub fn apply(&mut self, effect: impl Effect, input: Picture) -> Picture {
        self.apply_mixed(&effect, Mix::default(), input)
    }

    /// Applies an effect with a blend mode, an opacity or a mask.
    pub fn apply_mixed(
        &mut self,
        effect: &dyn Effect,
        mut mix: Mix,
        mut input: Picture,
    ) -> Picture {
        self.require_size("depth", input.scene.depth, input.size());
        input.scene.depth = input.scene.depth.map(|depth| self.at_corner(depth));
        mix.mask = mix.mask.map(|mask| self.as_map(mask));
        self.effects += usize::from(self.scope.0.is_empty());
        if self.effects > Self::MAX_EFFECTS {
            self.fail(GraphError::TooManyEffects);
        }
        // An effect may rely on a valid picture.
        if self.error.is_some() {
            return input;
        }
        let info = effect.info();
        let blend = mix.blend.unwrap_or(info.blend);
        let outer = std::mem::replace(&mut self.scope, (info.name.into(), input.size().y));
        let layer = check(effect, &mix).and_then(|()| effect.layer(self, input, blend));
        self.scope = outer;
        let result = layer.and_then(|layer| self.blend(layer, info.blend, mix, &input));
        self.taps = 0;
        result.unwrap_or_else(|error| {
            self.fail(GraphError::Effect { effect: info.name.into(), error });
            input
        })
    }

    fn blend(
        &mut self,
        layer: Layer,
        own: Blend,
        mix: Mix,
        input: &Picture,
    ) -> Result<Picture, EffectError> {
        let blend = mix.blend.unwrap_or(own);
        let covers = blend == Blend::Replace && mix.opacity == 1.0 && mix.mask.is_none();
        let ignores_color = layer.ignores_color();
        let under = (!covers || !ignores_color).then_some(input.color);
        let size = layer.size.unwrap_or(input.size());
        if size != input.size() && under.is_some() {
            let why = "it changes the picture's size, so it takes no `blend`, `opacity` or `mask`";
            return Err(EffectError::Invalid(why.into()));
        }
        let by_blend = NeedsInput::ByBlend { usually: own != Blend::Replace || mix.mask.is_some() };
        let needs_input = if ignores_color { by_blend } else { NeedsInput::Fixed };
        let weights = blend.weights(mix.opacity);
        let altered = Rare(blend != own || mix.opacity != 1.0);
        let Layer { mut node, scene, spares_background, .. } = match (mix.mask, own) {
            (None, Blend::Replace) => self.refine(layer, calls::BlendReplace { weights, altered }),
            (None, Blend::Normal) => self.refine(layer, calls::BlendNormal { weights, altered }),
            (None, Blend::Add) => self.refine(layer, calls::BlendAdd { weights, altered }),
            (None, _) => self.refine(layer, calls::Blend { weights }),
            (Some(mask), _) => {
                let mask_size = mask.size.as_vec2();
                self.refine(layer, calls::BlendMasked { weights, mask_size, mask })
            }
        };
        let color = self.color_image(size);
        (node.input, node.output, node.needs_input) = (under, Some(color), needs_input);
        self.add_node(node);
        if spares_background && blend != Blend::Replace {
            self.spare_background(input, color);
        }
        Ok(Picture { color, scene: scene.map_or(input.scene, |scene| *scene) })
    }
}

fn check(effect: &dyn Effect, mix: &Mix) -> Result<(), EffectError> {
    let check = |param: &Param, value: Value| {
        param.check(&value).map_err(|error| EffectError::Param { name: param.name.into(), error })
    };
    for (index, param) in effect.info().params.iter().enumerate() {
        check(param, effect.get(index))?;
    }
    check(&Mix::OPACITY, Value::Float(mix.opacity))
}
