//! What a seed lays out: the shapes, the floor's texture and the camera's path.

use std::f32::consts::TAU;

use vkfx::glam::{Mat3, Vec3, vec3};

use super::floor::Texture;
use super::random::Random;
use super::shape::{Material, Shape, axes};

const SHAPES: usize = 32;
const POLES: usize = 7;

pub struct World {
    pub shapes: Vec<Shape>,
    pub texture: Texture,
    /// The generator, as the layout left it.
    pub random: Random,
    heading: f32,
    roll: f32,
    /// The camera's change of heading and of position in one unit of time.
    turn: f32,
    drift: Vec3,
}

impl World {
    /// `pan` scales the camera's speed.
    pub fn new(seed: u64, pan: f32) -> Self {
        let mut random = Random::new(seed);
        let mut between = |low, high| random.between(low, high);
        let side = if between(0.0, 1.0) < 0.5 { -1.0 } else { 1.0 };
        let (heading, roll) = (between(-0.05, 0.05), between(0.02, 0.05) * side);
        let turn = between(5e-4, 1e-3) * side * pan;
        let sideways = between(0.004, 0.008) * -side;
        let drift = vec3(sideways, between(-0.002, 0.002), between(-0.01, 0.01)) * pan;
        let mut shapes = vec![floor(between(0.2, 1.3))];
        shapes.extend((1..SHAPES).map(|index| shape(index, side, &mut random)));
        let texture = Texture::new(&mut random);
        Self { shapes, texture, random, heading, roll, turn, drift }
    }

    /// The camera's position and axes. It looks down its -z.
    pub fn eye(&self, time: f32) -> (Vec3, Mat3) {
        let position = vec3(0.0, 2.0, 5.0) + self.drift * time;
        (position, axes(self.heading + self.turn * time, 0.27, self.roll))
    }
}

fn floor(heading: f32) -> Shape {
    Shape {
        start: Vec3::NEG_Y,
        velocity: Vec3::ZERO,
        axes: axes(heading, 0.0, 0.0),
        half: vec3(14.0, 1.0, 14.0),
        is_ball: false,
        color: vec3(1.0, 0.9, 0.75),
        material: Material::Floor,
    }
}

/// A light, a box that slides towards `side`, a ball that flies the other way, still shapes, and then poles.
fn shape(index: usize, side: f32, random: &mut Random) -> Shape {
    let [size, x, z, red, green, blue, heading, first, second] =
        std::array::from_fn(|_| random.between(0.0, 1.0));
    let radius = 0.25 + 0.35 * size;
    let plain = Shape {
        start: vec3(((index % 8) as f32 - 4.0 + x) * 1.3, radius, -0.6 - 5.5 * z),
        velocity: Vec3::ZERO,
        axes: axes(TAU * heading, 0.0, 0.0),
        half: Vec3::splat(radius),
        is_ball: index.is_multiple_of(3),
        color: 0.05 + vec3(red * red, green * green, blue * blue),
        material: Material::Plain,
    };
    let mover = |way: f32, y, z, climb| Shape {
        start: vec3(way * (0.5 + 0.7 * x), y, z),
        velocity: vec3(way * (0.03 + 0.015 * size), climb, 0.012 * second - 0.006),
        half: Vec3::splat(0.4),
        material: Material::Striped,
        ..plain
    };
    match index {
        1 => Shape {
            start: vec3(4.0 * x - 2.0, 1.5 + 0.6 * z, 0.0),
            half: Vec3::splat(0.05),
            is_ball: true,
            color: vec3(40.0, 32.0, 20.0),
            material: Material::Light,
            ..plain
        },
        2 => mover(side, 0.4, 1.6, 0.0),
        3 => mover(-side, 0.9 + 0.3 * z, 0.7, 0.02 * first - 0.012),
        // At a width of 480 pixels, the poles are from under one pixel wide to three.
        _ if index >= SHAPES - POLES => Shape {
            start: vec3(plain.start.x * 0.7, 1.2, 1.0 - 5.0 * z),
            axes: axes(TAU * heading, 0.0, 0.4 * first - 0.2),
            half: Vec3::splat(0.006 + 0.016 * size).with_y(1.3),
            is_ball: false,
            ..plain
        },
        _ if plain.is_ball => plain,
        _ => {
            let half = radius * vec3(1.0, 0.5 + 1.6 * first, 0.5 + 0.7 * second);
            Shape { start: plain.start.with_y(half.y), half, ..plain }
        }
    }
}
