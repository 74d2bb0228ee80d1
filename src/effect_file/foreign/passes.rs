//! Declares a program's draws, and hands its buffers from one to the next.

use std::sync::Arc;

use ash::vk;
use glam::{UVec2, Vec4};
use vkfx_dialects::{self as home, Buffer, Filter, Frame, Origin, Pass, Sampler, Source, Space};
use vkfx_param::Value;

use super::pictures::{self, Fallback};
use super::{Foreign, frame};
use crate::graph::{Arrangement, RasterPass, Sampling, Wrap};
use crate::{EffectError, Graph, Image, Params, Picture};

/// A buffer, as the passes so far have left it.
struct BufferState {
    size: UVec2,
    format: vk::Format,
    latest: Option<Image>,
    /// Where the last pass that draws it must leave it for the next frame.
    kept: Option<Image>,
}

struct Run<'a> {
    effect: &'a Foreign,
    g: &'a mut Graph,
    input: Picture,
    buffers: Vec<BufferState>,
    /// Each picture is converted once for each way in which it is read.
    converted: Vec<((Image, Space, Arrangement), Image)>,
    /// Buffers and the screen, with their copies that have mipmaps.
    mipmapped: Vec<(Image, Image)>,
}

/// Returns the result as the last pass drew it.
pub(super) fn draw(effect: &Foreign, g: &mut Graph, input: Picture) -> Result<Image, EffectError> {
    let (loaded, program) = (&effect.loaded, &effect.loaded.program);
    let values: Arc<[Value]> = (0..program.parameters.len()).map(|i| effect.get(i)).collect();
    let frame = frame::of(effect, g, input)?;
    let start = |(buffer, history): (&Buffer, &Option<_>)| {
        let (size, format) = (buffer.size.resolve(input.size(), &values), format_of(buffer));
        Graph::check_size(size)
            .map_err(|error| EffectError::Invalid(format!("buffer `{}`: {error}", buffer.name)))?;
        let pair = history.as_ref().map(|history| g.effect_history(history, size, format));
        let (latest, kept) = pair.map(<(_, _)>::from).unzip();
        Ok(BufferState { size, format, latest, kept })
    };
    let buffers = program.buffers.iter().zip(&loaded.histories).map(start);
    let buffers = buffers.collect::<Result<Vec<_>, EffectError>>()?;
    // Shaders fill their buffers in frame 0, so that is whenever these are empty.
    let history = buffers.iter().find_map(|buffer| buffer.kept);
    let result = g.image(input.size(), pictures::layout(g, program.clips()));

    let (converted, mipmapped) = Default::default();
    let mut run = Run { effect, g, input, buffers, converted, mipmapped };
    for (index, (pass, shader)) in program.passes.iter().zip(&loaded.shaders).enumerate() {
        let images = pass.samplers.iter().map(|sampler| run.sampled(sampler).map(Some));
        let images = images.collect::<Result<_, _>>()?;
        let (target, clear) = match pass.target {
            Some(buffer) => {
                let clear = (!program.buffers[buffer].keeps_discarded).then_some(Vec4::ZERO);
                (run.next_image(buffer, &program.passes[index + 1..]), clear)
            }
            None => (result, Some(pictures::nothing_drawn(program))),
        };
        let (loaded, values) = (loaded.clone(), values.clone());
        let uniforms = Box::new(move |frames: Option<u32>| {
            let frame = Frame { index: frames.unwrap_or(frame.index), ..frame };
            loaded.program.passes[index].block.fill(&values, &frame, target.size())
        });
        let shader = shader.clone();
        run.g.raster(&pass.name, RasterPass { shader, uniforms, history, images, target, clear });
    }
    Ok(result)
}

fn format_of(buffer: &Buffer) -> vk::Format {
    match buffer.format {
        home::Format::Rgba8 => vk::Format::R8G8B8A8_UNORM,
        home::Format::R32F => vk::Format::R32_SFLOAT,
        home::Format::Rgba32F => vk::Format::R32G32B32A32_SFLOAT,
    }
}

impl Run<'_> {
    /// The image in which to draw a buffer anew.
    fn next_image(&mut self, buffer: usize, later: &[Pass]) -> Image {
        let state = &mut self.buffers[buffer];
        let kept = state.kept.filter(|_| later.iter().all(|pass| pass.target != Some(buffer)));
        *state.latest.insert(kept.unwrap_or_else(|| self.g.raw_image(state.size, state.format)))
    }

    fn sampled(&mut self, sampler: &Sampler) -> Result<(Image, Sampling), EffectError> {
        let mipmaps = sampler.mipmaps;
        let image = match sampler.source {
            Source::Input => self.convert(self.input, sampler),
            Source::Depth => self.g.whole(self.input.require_depth()?),
            Source::Picture(index) => self.picture(index, sampler),
            Source::Buffer(index) => self.buffer(index, mipmaps),
        };
        let wrap = match sampler.wrap {
            home::Wrap::Clamp => Wrap::Clamp,
            home::Wrap::Repeat => Wrap::Repeat,
        };
        Ok((image, Sampling { smooth: sampler.filter == Filter::Linear, mipmaps, wrap }))
    }

    fn picture(&mut self, index: usize, sampler: &Sampler) -> Image {
        let loaded = &self.effect.loaded;
        let given = self.effect.picture(loaded.program.parameters.len() + index);
        let picture = match (given, &loaded.fallbacks[index]) {
            (Some(source), _) => self.g.color_of(source),
            (None, Fallback::File(bitmap)) => self.g.load(bitmap),
            (None, Fallback::Input) => self.input,
            (None, Fallback::Texel(texel)) => return self.g.bitmap(texel),
        };
        self.convert(picture, sampler)
    }

    fn convert(&mut self, picture: Picture, sampler: &Sampler) -> Image {
        let Sampler { origin, space, mipmaps, level_blur, .. } = *sampler;
        if let Some(blur) = level_blur.filter(|_| mipmaps) {
            let first = self.convert(picture, &Sampler { mipmaps: false, ..*sampler });
            return once(&mut self.mipmapped, first, || {
                pictures::with_blurred_levels(self.g, first, space, blur)
            });
        }
        let how = Arrangement { upside_down: origin == Origin::BottomLeft, mipmaps };
        let source = self.g.bitmap_behind(picture).map_or(picture.color, |(image, _)| image);
        let convert = || pictures::to_home(self.g, picture, space, how);
        once(&mut self.converted, (source, space, how), convert)
    }

    fn buffer(&mut self, index: usize, mipmaps: bool) -> Image {
        let state = &mut self.buffers[index];
        let image = *state.latest.get_or_insert_with(|| self.g.canvas(state.size).color);
        if mipmaps {
            once(&mut self.mipmapped, image, || self.g.mipmapped(vec![image]))
        } else {
            image
        }
    }
}

fn once<K: PartialEq>(made: &mut Vec<(K, Image)>, key: K, make: impl FnOnce() -> Image) -> Image {
    match made.iter().find(|(other, _)| *other == key) {
        Some(&(_, image)) => image,
        None => made.push_mut((key, make())).1,
    }
}
