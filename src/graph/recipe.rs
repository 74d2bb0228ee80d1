//! Declares the passes that an effect's header lists.

use glam::{DVec2, UVec2, Vec2};
use vkfx_param::compiled::{Compiled, Datum, Input, Pass, Samples, Size, Target};

use super::shader::{Arguments, Bound, Kernel, Step, Vouched, groups};
use super::{
    EffectError, Graph, Held, History, Image, KernelCall, Layer, Node, Owner, Params, Picture,
    StepCall,
};
use crate::{Format, Layout};

/// The shaders of an effect that needs no Rust, and what each reads. `vkfx-build` generates its uses.
#[derive(Debug)]
pub struct Recipe {
    owner: Owner,
    data: Vec<Datum>,
    taps: u32,
    /// Each with whether its last frame is read.
    passes: Vec<(Work, Target, bool)>,
    layer: Work,
}

#[derive(Debug)]
struct Work {
    name: String,
    shader: Shader,
    images: Vec<Input>,
}

#[derive(Debug)]
enum Shader {
    Step(Held<Step>),
    /// With the pixels that a group covers.
    Kernel(Held<Kernel>, UVec2),
}

/// What a pass draws in this frame, and what it drew in the last if that is read.
struct Drawn(Image, Option<Image>);

impl Recipe {
    /// # Safety
    /// `vkfx-build` compiled the effect.
    pub unsafe fn new(effect: Compiled) -> Self {
        let owner = Owner::default();
        let work = |Pass { name: part, module, vectors, kernel, ignores_color, images }: &Pass| {
            let name = if part.is_empty() {
                effect.name.clone()
            } else {
                format!("{}/{part}", effect.name)
            };
            let (name, spirv) = (name.into(), bytemuck::cast_slice(module).to_vec().into());
            // SAFETY: as the caller promises.
            let (vectors, vouched) = (*vectors, unsafe { Vouched::for_description() });
            let shader = match *kernel {
                Some((group, tile)) => {
                    let kernel = Kernel { name, spirv, vectors, fused: true, group, vouched };
                    Shader::Kernel(owner.hold(kernel), tile.into())
                }
                None => {
                    let (images, ignores_color) = (images.len(), *ignores_color);
                    Shader::Step(owner.hold(Step {
                        name,
                        spirv,
                        vectors,
                        images,
                        ignores_color,
                        vouched,
                    }))
                }
            };
            Work { name: part.clone(), shader, images: images.clone() }
        };
        let passes = effect.passes.iter().enumerate();
        let passes = passes.map(|(n, (pass, target))| (work(pass), *target, effect.remembers(n)));
        Self {
            passes: passes.collect(),
            layer: work(&effect.layer),
            data: effect.data,
            taps: effect.taps,
            owner,
        }
    }

    /// Draws the passes, and returns the effect's layer.
    ///
    /// # Safety
    /// `effect` has the parameters that the recipe was compiled with.
    ///
    /// # Panics
    /// If a pass's last frame is read, and there is no `history`.
    pub unsafe fn layer(
        &self,
        effect: &impl Params,
        history: Option<&History>,
        g: &mut Graph,
        input: Picture,
    ) -> Result<Layer, EffectError> {
        g.owners.push(self.owner.clone());
        g.expect_taps(self.taps);
        let mut all = self.passes.iter().map(|(work, ..)| work).chain([&self.layer]);
        if all.any(|work| work.images.contains(&Input::Depth)) {
            input.require_depth()?;
        }
        let camera =
            self.data.contains(&Datum::Camera).then(|| input.require_camera()).transpose()?;
        let pointer = self.data.contains(&Datum::Pointer).then(|| g.follow_pointer().position);
        let drawn = self.passes.iter().map(|&(_, target, remembered)| {
            let history = remembered.then(|| history.expect("an effect that remembers has one"));
            images_for(g, target, input.size(), history)
        });
        let (drawn, settings): (Vec<Drawn>, _) = (drawn.collect(), g.settings);

        let bind = |images: &[Input], to: &mut Arguments| {
            to.params(effect);
            for datum in &self.data {
                match *datum {
                    Datum::Time => to.data(settings.time as f32),
                    Datum::Frame => to.data(settings.frame_number() as i32),
                    Datum::FrameSeconds => to.data(settings.frame_seconds),
                    Datum::Pointer => to.data(pointer.flatten().unwrap_or(Vec2::splat(0.5))),
                    Datum::Camera => to.data(camera.expect("it was required above")),
                    Datum::Sun => to.data(input.scene.sun.unwrap_or_default()),
                    Datum::HasDepth => to.data(input.scene.depth.is_some()),
                    Datum::SourceSize => to.data(input.size().as_vec2()),
                    Datum::PassSize(pass) => to.data(drawn[pass].0.size.as_vec2()),
                }
            }
            let pictures = to.take_images();
            for image in images {
                to.image(match *image {
                    Input::Source => Some(input.color),
                    Input::Depth | Input::OptionalDepth => input.scene.depth,
                    Input::Picture(index) => pictures[index],
                    Input::Pass(pass) => Some(drawn[pass].0),
                    Input::Last(pass) => drawn[pass].1,
                });
            }
        };
        let node = |g: &mut Graph, work: &Work, size| {
            let arguments = Arguments::collect(g, |to| bind(&work.images, to));
            work.node(g, arguments, size)
        };
        for ((work, ..), &Drawn(output, _)) in self.passes.iter().zip(&drawn) {
            let layer = Layer::new(node(g, work, output.size));
            g.draw_into(layer, output);
        }
        Ok(Layer::new(node(g, &self.layer, input.size())))
    }
}

impl Work {
    fn node(&self, g: &Graph, arguments: Bound, size: UVec2) -> Box<Node> {
        let mut node = Node::new(g.label(&self.name));
        match &self.shader {
            Shader::Step(step) => node.steps.push(StepCall { step: step.clone(), arguments }),
            Shader::Kernel(kernel, tile) => {
                let groups = groups(size, *tile);
                node.kernel = Some(KernelCall { kernel: kernel.clone(), groups, arguments });
            }
        }
        node
    }
}

fn images_for(g: &mut Graph, target: Target, picture: UVec2, history: Option<&History>) -> Drawn {
    let size = match target.size {
        // Just short of the product, so that 0.1 of 30 pixels is not 4.
        Size::Scale(scale) => {
            (picture.as_dvec2() * DVec2::from(scale) - 1e-9).ceil().as_uvec2().max(UVec2::ONE)
        }
        Size::Fixed(size) => size.into(),
    };
    let layout = match target.samples {
        None => g.settings.precision.layout(),
        Some(Samples::Byte) => Layout { format: Format::Rgba8, ..Layout::HALF },
        Some(Samples::Half) => Layout::HALF,
        Some(Samples::Full) => Layout::FLOAT,
    };
    match history.map(|history| g.effect_history(history, size, layout.format.into())) {
        Some([last, next]) => Drawn(next, Some(last)),
        None => Drawn(g.image(size, layout), None),
    }
}
