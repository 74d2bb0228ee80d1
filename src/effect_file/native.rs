//! An effect in vkfx's own format.

use std::sync::Arc;

use vkfx_param::compiled::Compiled;
use vkfx_param::{Value, ValueError};

use crate::graph::clamp_indices;
use crate::shader::Recipe;
use crate::{
    Blend, DynamicParams, Effect, EffectError, EffectInfo, Graph, History, Layer, Params, Picture,
    Source,
};

#[derive(Clone)]
pub(super) struct Native {
    params: DynamicParams,
    recipe: Arc<Recipe>,
    history: History,
}

impl Native {
    /// # Safety
    /// `vkfx-build` compiled the effect.
    pub unsafe fn new(mut effect: Compiled) -> Result<Self, EffectError> {
        let blend = Blend::ALL[usize::from(effect.blend)];
        let params = DynamicParams::new(&effect.name, &effect.about, blend, effect.params.clone())?;
        for pass in effect.passes.iter_mut().map(|(pass, _)| pass).chain([&mut effect.layer]) {
            pass.module = clamp_indices(&pass.module);
        }
        // SAFETY: as the caller promises, and clamping keeps a module valid.
        let recipe = Arc::new(unsafe { Recipe::new(effect) });
        Ok(Self { params, recipe, history: History::default() })
    }
}

impl Params for Native {
    fn info(&self) -> EffectInfo<'_> {
        self.params.info()
    }

    fn get(&self, index: usize) -> Value {
        self.params.get(index)
    }

    fn set(&mut self, index: usize, value: Value) -> Result<(), ValueError> {
        self.params.set(index, value)
    }

    fn picture(&self, index: usize) -> Option<&Source> {
        self.params.picture(index)
    }

    fn picture_mut(&mut self, index: usize) -> Option<&mut Option<Source>> {
        self.params.picture_mut(index)
    }
}

impl Effect for Native {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        // SAFETY: the parameters and the recipe come from one compiled effect.
        unsafe { self.recipe.layer(&self.params, Some(&self.history), g, input) }
    }
}
