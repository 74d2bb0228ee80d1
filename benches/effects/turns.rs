//! Inputs that take turns, as the table's noise does, so that no cache holds them.

use std::cell::Cell;

use vkfx::effect::Mix;
use vkfx::glam::{UVec2, Vec2, Vec4};
use vkfx::{Bitmap, Effect, Format, Graph, Image, Layout, Picture};
use vkfx_testkit::model::patterns::paint;
use vkfx_testkit::traced::{Frame, Shot, anchors};

const COUNT: usize = 4;
const MOTION: Layout = Layout { format: Format::RgF16, ..Layout::DEPTH };

pub trait Input {
    fn load(&self, g: &mut Graph) -> Picture;

    /// A copy with images of its own on the device, where a clone would share them.
    fn duplicate(&self) -> Self;
}

impl Input for Bitmap {
    fn load(&self, g: &mut Graph) -> Picture {
        g.load(self)
    }

    fn duplicate(&self) -> Self {
        Self::new(self.size(), self.layout(), self.bytes().to_vec()).expect("the same size")
    }
}

impl Input for Frame {
    fn load(&self, g: &mut Graph) -> Picture {
        self.load(g)
    }

    fn duplicate(&self) -> Self {
        let [color, depth, motion, normals] =
            [&self.color, &self.depth, &self.motion, &self.normals].map(Bitmap::duplicate);
        Self { color, depth, motion, normals, ..self.clone() }
    }
}

pub struct Turns<T> {
    inputs: [T; COUNT],
    turn: Cell<usize>,
}

impl<T: Input> Turns<T> {
    fn new(input: impl FnMut(usize) -> T) -> Self {
        Self { inputs: std::array::from_fn(input), turn: Cell::new(0) }
    }

    pub fn copies_of(input: &T) -> Self {
        Self::new(|_| input.duplicate())
    }

    pub fn next(&self) -> &T {
        self.turn.update(|turn| (turn + 1) % COUNT);
        &self.inputs[self.turn.get()]
    }

    /// The work of applying an effect to the next input, in place of the table's noise.
    pub fn under(&self, effect: &dyn Effect) -> impl Fn(&mut Graph, Image, Image) {
        move |g, _, target| {
            let input = self.next().load(g);
            let result = g.apply_mixed(effect, Mix::default(), input);
            g.export(result, target);
        }
    }
}

impl Turns<Frame> {
    /// Frames that differ in their jitter. See [`game_frame`].
    pub fn jittered(size: UVec2, jitter: impl Fn(u64) -> Vec2, motion: Motion) -> Self {
        Self::new(|index| game_frame(size, jitter(index as u64), motion))
    }
}

/// What becomes of the scene's motion vectors.
#[derive(Clone, Copy)]
pub enum Motion {
    Own,
    /// A pan is added, of 20 pixels at 4K.
    Panning,
    Still,
}

/// The traced scene at this size, with a floor that is as sharp as a game's would be.
pub fn game_shot(size: UVec2) -> Shot {
    let mip_bias = (anchors::SIZE.x as f32 / size.x as f32).log2();
    Shot { size, step: 0.25, mip_bias, ..Shot::default() }
}

/// That shot with half-float vectors, and with grain so that the GPU cannot compress it.
pub fn game_frame(size: UVec2, jitter: Vec2, motion: Motion) -> Frame {
    let frame = Shot { jitter, ..game_shot(size) }.frame();
    let pan = Vec4::new(19.2, 5.6, 0.0, 0.0) * size.x as f32 / 3840.0;
    let grainy = |at: UVec2| {
        let grain = fastrand::Rng::with_seed((at.y * size.x + at.x).into()).f32();
        frame.color.get(at) * Vec4::splat(0.98 + 0.04 * grain).with_w(1.0)
    };
    let vector = |at| match motion {
        Motion::Own => frame.motion.get(at),
        Motion::Panning => frame.motion.get(at) + pan,
        Motion::Still => Vec4::ZERO,
    };
    Frame { color: paint(size, Layout::HALF, grainy), motion: paint(size, MOTION, vector), ..frame }
}
