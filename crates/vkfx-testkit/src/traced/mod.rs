//! A ray-traced scene, as a game would render it and as it should look.
//!
//! It has a textured floor, boxes and balls, thin poles, a small bright light, two striped shapes that move,
//! and a camera that drifts. A [`Shot`] gives an effect's input and the truth to compare its result with.
//! [`score`] compares them, and [`anchors`] has the scores of public shaders.

pub mod anchors;
mod floor;
mod random;
pub mod score;
pub mod sequence;
mod shape;
mod view;
mod world;

use std::f32::consts::TAU;

use rayon::prelude::*;
use vkfx::glam::{UVec2, Vec2, Vec3, Vec4, vec2};
use vkfx::{Bitmap, Camera, Format, Graph, Layout, Picture, Scene, SceneData};
use vkfx::{MotionVectors, NormalEncoding, NormalSpace, Normals};

use crate::model::patterns::paint_rows;
use view::{Hit, View};
use world::World;

const MOTION: Layout = Layout { format: Format::RgF32, ..Layout::DEPTH };
/// The points of a Fibonacci lattice, and the step between their rows.
const LATTICE: (u32, u32) = (34, 21);
const SHUTTER_SAMPLES: u32 = 96;
/// The frames for which a pixel counts as newly uncovered.
const UNCOVERED_FRAMES: u32 = 3;

/// One moment of one scene. The default is the shot that the [`anchors`] start from.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// Chooses the layout and the motion.
    pub seed: u64,
    /// Every size shows the same view, so pixels are square only at 16:9.
    pub size: UVec2,
    /// At 0 the moving shapes are near the middle. They move about 3 of 480 pixels in a unit of time.
    pub time: f32,
    /// The time since the previous frame.
    pub step: f32,
    /// Scales the camera's speed.
    pub pan: f32,
    /// In pixels, as in [`SceneData::jitter`].
    pub jitter: Vec2,
    /// It counts from a picture as wide as [`anchors::SIZE`], whatever the size is. So a small input and its
    /// large truth take the same bias, and -3 makes the floor sharp at 4K.
    pub mip_bias: f32,
}

impl Default for Shot {
    fn default() -> Self {
        let (size, jitter) = (anchors::SIZE, Vec2::ZERO);
        Self { seed: 1, size, time: 0.0, step: 1.0, pan: 1.0, jitter, mip_bias: 0.0 }
    }
}

/// What a game would render: one sample in each pixel.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Linear light in half floats.
    pub color: Bitmap,
    pub depth: Bitmap,
    /// Two floats: the pixels, right and down, to where the surface was in the previous frame.
    pub motion: Bitmap,
    /// In the world, as half floats. The sky's are zero.
    pub normals: Bitmap,
    pub camera: Camera,
    pub previous_camera: Camera,
    pub jitter: Vec2,
    /// For each pixel, whether it shows something still that a moving shape hid in the last three frames.
    pub uncovered: Vec<bool>,
}

impl Shot {
    pub fn frame(&self) -> Frame {
        let world = self.world();
        let now = self.view(&world, 0.0);
        let earlier: Vec<_> =
            (1..=UNCOVERED_FRAMES).map(|back| self.view(&world, -(back as f32))).collect();
        let hits = self.hits(&now);
        let buffer = |layout, value: &(dyn Fn(&Hit) -> Vec4 + Sync)| {
            paint_rows(self.size, layout, |y| self.row(&hits, y).iter().map(value).collect())
        };
        let is_uncovered = |hit| earlier.iter().any(|then| now.was_covered(hit, then));
        Frame {
            color: buffer(Layout::HALF, &|hit| now.shade(hit, self.blur()).extend(1.0)),
            depth: buffer(Layout::DEPTH, &|hit| Vec4::splat(hit.depth())),
            motion: buffer(MOTION, &|hit| now.motion(hit, &earlier[0]).extend(0.0).extend(0.0)),
            normals: buffer(Layout::HALF, &|hit| now.normal(hit).extend(1.0)),
            camera: now.camera(),
            previous_camera: earlier[0].camera(),
            jitter: self.jitter,
            uncovered: hits.par_iter().map(is_uncovered).collect(),
        }
    }

    /// The truth for antialiasing: each pixel's mean over its area, taken after Reinhard's curve. The jitter
    /// is not used.
    pub fn smooth(&self) -> Bitmap {
        let (world, (count, stride)) = (self.world(), LATTICE);
        let view = self.view(&world, 0.0);
        let offset = |i| vec2(centred(i, count), centred(i * stride % count, count));
        let samples: Vec<_> = (0..count).map(|i| (&view, offset(i))).collect();
        self.mean(&samples, score::reinhard_curve)
    }

    /// The truth for motion blur: each pixel's mean light, from half a step before the time to half a step
    /// after it.
    pub fn shutter(&self) -> Bitmap {
        let world = self.world();
        let views: Vec<_> =
            (0..SHUTTER_SAMPLES).map(|i| self.view(&world, centred(i, SHUTTER_SAMPLES))).collect();
        let samples: Vec<_> = views.iter().map(|view| (view, self.jitter)).collect();
        self.mean(&samples, |light| light)
    }

    /// The truth for ambient occlusion, in grey: the cosine-weighted share of directions that are free for
    /// `radius`. The sky is 1.
    pub fn visibility(&self, radius: f32) -> Bitmap {
        let world = self.world();
        let (view, mut random) = (self.view(&world, 0.0), world.random.clone());
        let turned = |hit: Hit<'_>| if hit.is_sky() { 0.0 } else { random.between(0.0, TAU) };
        let hits = self.hits(&view);
        let angles: Vec<_> = hits.iter().copied().map(turned).collect();
        paint_rows(self.size, Layout::FLOAT, |y| {
            let row = self.row(&hits, y).iter().zip(self.row(&angles, y));
            row.map(|(hit, &angle)| Vec3::splat(view.visibility(hit, radius, angle)).extend(1.0))
                .collect()
        })
    }

    /// The same shot, with the step at which its longest motion is about this many pixels. The step is
    /// rounded to a tenth.
    pub fn with_longest_motion(self, pixels: f32) -> Self {
        let motion = self.frame().motion;
        let longest = motion.values().map(|way| way.x.hypot(way.y)).fold(0.0, f32::max);
        Self { step: (10.0 * self.step * pixels / longest).round() / 10.0, ..self }
    }

    fn world(&self) -> World {
        World::new(self.seed, self.pan)
    }

    fn view<'a>(&self, world: &'a World, steps_later: f32) -> View<'a> {
        View::new(world, self.size, self.time + steps_later * self.step)
    }

    fn blur(&self) -> f32 {
        self.mip_bias.exp2() / anchors::SIZE.x as f32
    }

    fn hits<'a>(&self, view: &View<'a>) -> Vec<Hit<'a>> {
        (0..self.size.y).into_par_iter().flat_map_iter(|y| view.trace_row(y, self.jitter)).collect()
    }

    fn row<'a, T>(&self, pixels: &'a [T], y: u32) -> &'a [T] {
        &pixels[y as usize * self.size.x as usize..][..self.size.x as usize]
    }

    /// Each sample is a view, and an offset from the pixel's centre.
    fn mean(&self, samples: &[(&View, Vec2)], curve: fn(Vec3) -> Vec3) -> Bitmap {
        let blur = self.blur();
        paint_rows(self.size, Layout::FLOAT, |y| {
            let mut sums = vec![Vec3::ZERO; self.size.x as usize];
            for (view, offset) in samples {
                for (sum, hit) in sums.iter_mut().zip(view.trace_row(y, *offset)) {
                    *sum += curve(view.shade(&hit, blur));
                }
            }
            sums.iter().map(|sum| (sum / samples.len() as f32).extend(1.0)).collect()
        })
    }
}

/// The middle of one of `count` equal parts of -0.5 to 0.5.
fn centred(index: u32, count: u32) -> f32 {
    (index as f32 + 0.5) / count as f32 - 0.5
}

impl Frame {
    /// The frame as a picture, with its scene and all its scene data.
    pub fn load(&self, g: &mut Graph) -> Picture {
        self.load_with(g, |data| data)
    }

    /// The same, with the scene data changed first, as in `|data| SceneData { normals: None, ..data }`.
    pub fn load_with(&self, g: &mut Graph, change: impl FnOnce(SceneData) -> SceneData) -> Picture {
        let (depth, camera) = (Some(g.bitmap(&self.depth)), Some(self.camera));
        let picture = Picture { scene: Scene { depth, camera, sun: None }, ..g.load(&self.color) };
        let (space, encoding) = (NormalSpace::World, NormalEncoding::Signed);
        let data = SceneData {
            motion: Some(MotionVectors::pixels(g.bitmap(&self.motion))),
            normals: Some(Normals { image: g.bitmap(&self.normals), space, encoding }),
            jitter: self.jitter,
            previous_camera: Some(self.previous_camera),
            ..SceneData::default()
        };
        g.set_scene_data(&picture, change(data));
        picture
    }
}
