//! `contour-trails` beside a kernel that walks each tile's list of segments.
//!
//! Both prepare their tables ahead. Accuracy leaves out the pixels that the model holds in doubt:
//! those within an eighth of a pixel of a head, which is a hard edge.

use std::f32::consts::TAU;

use anyhow::Result;
use vkfx::effect::Mix;
use vkfx::effects::ContourTrails;
use vkfx::glam::{UVec2, Vec2, Vec4, uvec2, vec2};
use vkfx::param::Length;
use vkfx::{Bitmap, Curve, Curves, Graph, Image, Layout, Space};
use vkfx_testkit::baselines::calls::TiledTrails;
use vkfx_testkit::model::trails::{self, Scene};

use crate::table::{self, Check, Table};

/// The group size of `tiled_trails.comp`, and the width of its table.
const TILE: UVec2 = UVec2::new(16, 8);
const TABLE_WIDTH: usize = 4096;

pub fn rows(table: &mut Table) -> Result<()> {
    let size = table.size();
    // The defaults, with a triangle as large as the seeded one that the model can be told of.
    let polygon = [0.15, 0.0, -0.07, 0.121, -0.072, -0.125].map(|x| x * f64::from(size.y));
    let classic = ContourTrails { polygon: Some(polygon.into()), ..Default::default() };
    let curves = trails::nested_loops(&polygon, 10, 20, 0.2, size);
    row(table, "trails, classic", &classic, curves)?;

    let curves = rippled_rings(size.as_vec2());
    let many = ContourTrails { path: Some(Curves::new(curves.clone())?), ..Default::default() };
    row(table, "trails, 1,000 × 1,000 segments", &many, curves.clone())?;
    let whole = ContourTrails { trail_length: Length::Pixels(1e6), ..many };
    row(table, "trails, 1,000 × 1,000 segments, all lit", &whole, curves)
}

/// Rings inside the picture, with ripples so that simplifying can drop next to nothing.
fn rippled_rings(size: Vec2) -> Vec<Curve> {
    let mut random = fastrand::Rng::with_seed(5);
    let ring = |_| {
        let radius = size.min_element() * (0.1 + 0.25 * random.f32());
        let centre = radius + vec2(random.f32(), random.f32()) * (size - 2.0 * radius);
        let start = TAU * random.f32();
        Curve::closed((0..1000).map(|i| TAU * i as f32 / 1000.0).map(|angle| {
            centre + radius * (0.97 + 0.03 * (40.0 * angle).sin()) * Vec2::from_angle(start + angle)
        }))
    };
    (0..1000).map(ring).collect()
}

fn row(table: &mut Table, name: &str, effect: &ContourTrails, curves: Vec<Curve>) -> Result<()> {
    let (input, rows) = (table.noise.clone(), table.sample_rows());
    let scene = Scene {
        curves,
        stroke_width: effect.stroke_width.pixels(input.size().y).into(),
        trail_length: effect.trail_length.pixels(input.size().y).into(),
        speeds: vec![0.0],
        time: 0.0,
        space: Space::Linear,
    };
    let expected = scene.draw_rows(&input, &rows);
    let check = Check { input: &input, accuracy: &|out| trails::accuracy(out, &rows, &expected) };
    let baseline = tiled(&scene, input.size())?;
    table.row(name, &table::effect(effect, Mix::default()), Some(&baseline), &[check])
}

/// Lists every segment in each tile that its box touches.
fn tiled(scene: &Scene, size: UVec2) -> Result<impl Fn(&mut Graph, Image, Image)> {
    let reach = scene.stroke_width as f32 / 2.0 + 0.5;
    let groups = vkfx::shader::groups(size, TILE);
    let mut lists = vec![Vec::new(); groups.element_product() as usize];
    let mut spans = Vec::new();
    for (curve, points) in scene.curves.iter().enumerate() {
        let (segments, length) = trails::segments(points);
        // At time 0 a head is one span from the start.
        spans.extend([(scene.trail_length / length).min(1.0) as f32; 2]);
        for (from, to, arc) in segments {
            let [t0, t1] = [arc, arc + from.distance(to)].map(|arc| (arc / length) as f32);
            let (from, to) = (from.as_vec2(), to.as_vec2());
            let line = [from.x, from.y, to.x - from.x, to.y - from.y];
            let about = [t0, t1, from.distance_squared(to).recip(), curve as f32];
            let [low, high] = [from.min(to) - reach, from.max(to) + reach]
                .map(|corner| (corner.as_uvec2() / TILE).min(groups - 1));
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    lists[(y * groups.x + x) as usize].extend([line, about]);
                }
            }
        }
    }

    let mut texels: Vec<[f32; 4]> = Vec::new();
    let tiles = Bitmap::from_fn(groups, Layout::FLOAT, |tile| {
        let start = texels.len();
        texels.append(&mut lists[(tile.y * groups.x + tile.x) as usize]);
        Vec4::new(start as f32, texels.len() as f32, 0.0, 0.0)
    });
    let rows = texels.len().div_ceil(TABLE_WIDTH);
    texels.resize(rows * TABLE_WIDTH, [0.0; 4]);
    let segments = Bitmap::new(uvec2(TABLE_WIDTH as u32, rows as u32), Layout::FLOAT, texels)?;
    let colors = [trails::HEAD, trails::TAIL].map(|color| color.as_vec4());
    Ok(move |g: &mut Graph, source, target| {
        let (tiles, segments) = (g.bitmap(&tiles), g.bitmap(&segments));
        let call = TiledTrails { reach, colors, trails: &spans, source, tiles, segments, target };
        g.dispatch("tiled", call, groups);
    })
}
