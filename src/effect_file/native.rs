//! An effect in vkfx's own format.

use vkfx_param::compiled::Compiled;

use super::params::Dynamic;
use crate::graph::clamp_indices;
use crate::shader::Recipe;
use crate::{Blend, Effect, EffectError, Graph, History, Layer, Picture};

pub(super) type Native = Dynamic<Loaded>;

/// What clones share.
pub(super) struct Loaded {
    recipe: Recipe,
    history: History,
}

impl Native {
    /// # Safety
    /// `vkfx-build` compiled the effect.
    pub unsafe fn new(mut effect: Compiled) -> Result<Self, EffectError> {
        let blend = Blend::ALL[usize::from(effect.blend)];
        let (name, about, params) =
            (effect.name.clone(), effect.about.clone(), effect.params.clone());
        for pass in effect.passes.iter_mut().map(|(pass, _)| pass).chain([&mut effect.layer]) {
            pass.module = clamp_indices(&pass.module);
        }
        // SAFETY: as the caller promises, and clamping keeps a module valid.
        let recipe = unsafe { Recipe::new(effect) };
        Self::declare(&name, &about, blend, params, Loaded { recipe, history: History::default() })
    }
}

impl Effect for Native {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        // SAFETY: the parameters and the recipe come from one compiled effect.
        unsafe { self.loaded.recipe.layer(self, Some(&self.loaded.history), g, input) }
    }
}
