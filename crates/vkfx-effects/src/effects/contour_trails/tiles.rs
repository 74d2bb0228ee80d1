//! Bins curve segments into screen tiles, so that a pixel tests only the segments that pass near it.
//!
//! Consecutive segments in one tile make a *run*. Tables hold indices as floats, which are exact
//! up to the 2²⁴ texels of the largest image that every device takes.

use std::ops::Range;

use glam::{DVec2, UVec2, Vec2, uvec2};
use vkfx_assets::{Bitmap, Curves, CurvesError, Layout};

use super::polyline::Polyline;

/// The texels in a row of a table, as `contour_trails.glsl` expects.
const TABLE_WIDTH: usize = 1 << 12;
const MAX_RUNS: usize = TABLE_WIDTH * TABLE_WIDTH;
/// Closing a curve takes two more vertices than it has points.
const MAX_VERTICES: usize = Curves::MAX_POINTS + 2 * Curves::MAX_CURVES;
/// These two limits bound the work of one pixel and of one frame, so that the driver does not treat it as a
/// hang. Lavapipe ends loops after 65,535 iterations per thread, and a thread may draw 16 pixels.
const MAX_SEGMENTS_IN_TILE: u32 = 4000;
const MAX_SEGMENTS_IN_ALL_TILES: usize = 1 << 27;
/// Padding, in pixels, for the shader's rounding errors at the joint between two segments.
const MARGIN: f64 = 1.0 / 16.0;

/// Curves as three tables for a shader.
#[derive(Debug)]
pub(crate) struct Tiles {
    /// One texel per tile, holding the index of the tile's first run, or −1 if the tile is empty.
    pub first_runs: Bitmap,
    /// One texel per run, sorted by tile and then by curve.
    ///
    /// - x is the index of the run's first vertex.
    /// - y is 4 × the curve's index, plus 1 if this is the curve's last run in the tile, plus 2 if it is
    ///   the tile's last run.
    /// - z and w are the `t` of the run's first and last vertices.
    pub runs: Bitmap,
    /// One texel per vertex: x, y, `t`, and a flag that is 1 at either end of an open curve. `t` is the
    /// position along the curve in laps, and strictly increases.
    pub vertices: Bitmap,
    /// The length of each curve, in pixels.
    pub lengths: Vec<f64>,
}

impl Tiles {
    /// The base-2 logarithms of a tile's width and height. Larger tiles make dense scenes up to 50% slower,
    /// and smaller ones take longer to prepare for little gain.
    pub const SHIFT: UVec2 = UVec2::new(3, 2);

    /// Builds the tables for a picture of this size. A tile lists every segment that comes within `reach`
    /// pixels of it.
    pub fn new(
        curves: impl Iterator<Item = Polyline>,
        size: UVec2,
        reach: f64,
    ) -> Result<Self, CurvesError> {
        let mut bins = Bins::new(size, reach);
        let mut lengths = Vec::new();
        for curve in curves {
            bins.add_curve(&curve, lengths.len() as u32)?;
            lengths.push(curve.length());
        }
        let (first_runs, runs) = bins.sorted_runs();
        Ok(Self {
            first_runs: Bitmap::new(bins.count, Layout::DEPTH, first_runs).expect("one a tile"),
            runs: table(runs),
            vertices: table(bins.vertices.iter().map(Vertex::texel).collect()),
            lengths,
        })
    }
}

fn table(mut texels: Vec<[f32; 4]>) -> Bitmap {
    let rows = texels.len().div_ceil(TABLE_WIDTH).max(1);
    texels.resize(rows * TABLE_WIDTH, [0.0; 4]);
    Bitmap::new(uvec2(TABLE_WIDTH as u32, rows as u32), Layout::FLOAT, texels).expect("whole rows")
}

#[derive(Clone, Copy)]
struct Vertex {
    position: Vec2,
    t: f32,
    is_end: bool,
}

impl Vertex {
    fn texel(&self) -> [f32; 4] {
        [self.position.x, self.position.y, self.t, self.is_end.into()]
    }

    /// Returns a curve's vertices rounded to `f32`, or none if the curve is too short to have a segment.
    fn all_of(curve: &Polyline) -> Vec<Self> {
        let rounded = curve.vertices.iter().map(|vertex| Self {
            position: vertex.position.as_vec2(),
            t: (vertex.arc / curve.length()) as f32,
            is_end: false,
        });
        let mut vertices: Vec<Self> = rounded.filter(|v| v.position.is_finite()).collect();
        vertices.dedup_by_key(|vertex| vertex.position);
        match &mut vertices[..] {
            [] | [_] => return Vec::new(),
            // Repeating the first segment makes a closed curve's seam an ordinary joint.
            &mut [_, second, ..] if curve.closed => {
                vertices.push(Self { t: 1.0 + second.t, ..second });
            }
            [first, .., last] => (first.is_end, last.is_end) = (true, true),
        }
        for i in 1..vertices.len() {
            vertices[i].t = vertices[i].t.max(vertices[i - 1].t.next_up());
        }
        vertices
    }
}

struct Run {
    tile: u32,
    curve: u32,
    first_vertex: u32,
    last_vertex: u32,
}

#[derive(Clone, Default)]
struct Tile {
    latest_run: Option<u32>,
    runs: u32,
    segments: u32,
}

struct Bins {
    /// Tiles across and down.
    count: UVec2,
    reach: f64,
    tiles: Vec<Tile>,
    runs: Vec<Run>,
    vertices: Vec<Vertex>,
    segments: usize,
}

impl Bins {
    fn new(size: UVec2, reach: f64) -> Self {
        let count = ((size - 1) >> Tiles::SHIFT) + 1;
        let tiles = vec![Tile::default(); count.element_product() as usize];
        Self { count, reach, tiles, runs: Vec::new(), vertices: Vec::new(), segments: 0 }
    }

    fn add_curve(&mut self, polyline: &Polyline, curve: u32) -> Result<(), CurvesError> {
        let vertices = Vertex::all_of(polyline);
        if self.vertices.len() + vertices.len() > MAX_VERTICES {
            return Err(CurvesError::TooManyPoints);
        }
        let points: Vec<DVec2> = vertices.iter().map(|v| v.position.as_dvec2()).collect();
        let directions: Vec<DVec2> =
            points.array_windows().map(|&[from, to]| (to - from).normalize()).collect();
        // On the outside of a bend, the pixels nearest to the joint lie past the ends of both segments.
        // Each segment is extended by an overhang to cover them.
        let reach = self.reach;
        let overhang = |vertex: usize| {
            let before = vertex.checked_sub(1).map(|i| directions[i]);
            match before.zip(directions.get(vertex)) {
                Some((before, &after)) if before.dot(after) > 0.0 => {
                    reach * before.perp_dot(after).abs() + MARGIN
                }
                _ => reach,
            }
        };
        for (i, &direction) in directions.iter().enumerate() {
            let from = points[i] - direction * overhang(i);
            let to = points[i + 1] + direction * overhang(i + 1);
            let band = Band {
                centre: from.midpoint(to),
                direction,
                half: DVec2::new(from.distance(to) / 2.0, reach),
            };
            let segment = (self.vertices.len() + i) as u32;
            for (row, columns) in band.tiles(self.count) {
                for column in columns {
                    self.add_segment(row * self.count.x + column, curve, segment)?;
                }
            }
        }
        self.vertices.extend(vertices);
        Ok(())
    }

    fn add_segment(&mut self, index: u32, curve: u32, from: u32) -> Result<(), CurvesError> {
        let tile = &mut self.tiles[index as usize];
        match tile.latest_run.map(|run| &mut self.runs[run as usize]) {
            Some(run) if run.last_vertex == from => run.last_vertex += 1,
            _ => {
                tile.latest_run = Some(self.runs.len() as u32);
                tile.runs += 1;
                self.runs.push(Run {
                    tile: index,
                    curve,
                    first_vertex: from,
                    last_vertex: from + 1,
                });
            }
        }
        tile.segments += 1;
        self.segments += 1;
        let fits = tile.segments <= MAX_SEGMENTS_IN_TILE
            && self.segments <= MAX_SEGMENTS_IN_ALL_TILES
            && self.runs.len() <= MAX_RUNS;
        fits.then_some(()).ok_or(CurvesError::TooDense)
    }

    /// The texels of [`Tiles::first_runs`] and [`Tiles::runs`], by a counting sort.
    fn sorted_runs(&self) -> (Vec<f32>, Vec<[f32; 4]>) {
        // Each tile's runs are filled in backwards. Its cursor then ends at its first run, and always knows
        // the curve of the following run, which the end flags need.
        let mut end = 0;
        let mut cursors: Vec<(u32, Option<u32>)> = (self.tiles.iter())
            .map(|tile| {
                end += tile.runs;
                (end, None)
            })
            .collect();
        let mut texels = vec![[0.0; 4]; self.runs.len()];
        for run in self.runs.iter().rev() {
            let (start, next_curve) = &mut cursors[run.tile as usize];
            let next_curve = next_curve.replace(run.curve);
            let ends =
                u32::from(next_curve != Some(run.curve)) + 2 * u32::from(next_curve.is_none());
            let [from, to] =
                [run.first_vertex, run.last_vertex].map(|i| self.vertices[i as usize].t);
            *start -= 1;
            texels[*start as usize] =
                [run.first_vertex as f32, (4 * run.curve + ends) as f32, from, to];
        }
        let first_runs = cursors.iter().map(|&(start, curve)| curve.map_or(-1.0, |_| start as f32));
        (first_runs.collect(), texels)
    }
}

/// A rectangle along a segment, which holds every pixel that the segment can colour.
struct Band {
    centre: DVec2,
    direction: DVec2,
    /// Half its length and half its width.
    half: DVec2,
}

impl Band {
    /// For each row of tiles, returns the range of tiles in which the band may contain a pixel's centre.
    fn tiles(self, count: UVec2) -> impl Iterator<Item = (u32, Range<u32>)> {
        let Self { centre, direction, half } = self;
        let side = (UVec2::ONE << Tiles::SHIFT).as_dvec2();
        // From a tile's centre to the centre of its corner pixel.
        let corner = (side - 1.0) / 2.0;
        let between = move |axis: usize, low: f64, high: f64| {
            let index = |offset: f64| (centre[axis] + offset) / side[axis] - 0.5;
            index(low).ceil() as u32..((index(high) + 1.0) as u32).min(count[axis])
        };
        // Two rectangles meet unless one of their four axes separates them.
        let extent = direction.abs() * half.x + direction.perp().abs() * half.y + corner;
        let slabs = [(direction, half.x), (direction.perp(), half.y)].map(|(normal, half)| {
            // A horizontal slab is already bounded by the range of rows. A tiny divisor, in place of zero,
            // leaves its columns unbounded.
            let across = normal.x.abs().max(1e-12).copysign(normal.x);
            (-normal.y / across, (half + normal.abs().dot(corner)) / across.abs())
        });
        between(1, -extent.y, extent.y).map(move |row| {
            let y = (f64::from(row) + 0.5) * side.y - centre.y;
            let (low, high) =
                slabs.iter().fold((-extent.x, extent.x), |(low, high), (slope, half)| {
                    (low.max(slope * y - half), high.min(slope * y + half))
                });
            (row, between(0, low, high))
        })
    }
}
