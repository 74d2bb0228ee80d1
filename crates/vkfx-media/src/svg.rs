//! The outlines in an SVG file, as curves.

use std::collections::HashMap;
use std::path::Path;

use glam::{DAffine2, DVec2, dvec2, vec2};
use usvg::tiny_skia_path::{PathSegment, Point};
use usvg::{Group, ImageHrefResolver, Node, Options, Resolvers, Tree, roxmltree};
use vkfx_assets::{Curve, Curves, CurvesError};

use super::error::{Error, Problem, reading};
use super::read_text;

/// The size limit for the file, and also for its elements after every `use` is expanded.
const MAX_MIB: u64 = 64;
/// How far segments may stray from a Bézier curve, as a share of the canvas's longer side.
/// That is under a hundredth of a pixel at 4K.
const FLATNESS: f64 = 2e-6;
/// Enough for a curve many times the size of the canvas.
const MAX_BEZIER_SEGMENTS: f64 = 4096.0;

/// Reads the paths and shapes of an SVG file as one curve for each subpath, [fitted] by the file's viewport.
///
/// Hidden paths are left out. So are those with neither fill nor stroke, unless there are no others. Text,
/// pictures, clipping and masks are ignored, and no other file is opened.
///
/// [fitted]: Curves::fitted
pub fn read_svg(path: impl AsRef<Path>) -> Result<Curves, Error> {
    let path = path.as_ref();
    let text = read_text(path, MAX_MIB)?;
    reading(path, || {
        let tree = parse(text.trim())?;
        let canvas = vec2(tree.size().width(), tree.size().height());
        let mut paths = Vec::new();
        collect_paths(tree.root(), DAffine2::IDENTITY, &mut paths);
        let any_visible = paths.iter().any(|(path, _)| path.is_visible());
        let unpainted = |path: &usvg::Path| path.fill().is_none() && path.stroke().is_none();
        paths.retain(|(path, _)| if any_visible { path.is_visible() } else { unpainted(path) });

        let mut pen =
            Pen { tolerance: FLATNESS * f64::from(canvas.max_element()), ..Pen::default() };
        paths.into_iter().try_for_each(|(path, transform)| pen.trace(path, transform))?;
        pen.curves.retain(|curve| curve.points.iter().any(|&point| point != curve.points[0]));
        if pen.curves.is_empty() {
            return Err(Problem::Unsuitable(
                "it has no paths or shapes; text and pictures must be converted to paths first",
            ));
        }
        let mut curves = Curves::fitted(pen.curves, canvas)?;
        curves.path = Some(path.into());
        Ok(curves)
    })
}

fn parse(text: &str) -> Result<Tree, Problem> {
    // Disable the background colour, which the parser would turn into a rectangle.
    let style_sheet = Some("svg { background-color: none !important }".into());
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let options = Options { style_sheet, ..Options::default() };
    let syntax = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml =
        roxmltree::Document::parse_with_options(text, syntax).map_err(Problem::undecodable)?;
    check_expansion(&xml)?;
    Tree::from_xmltree(&xml, &options, &Resolvers { image_href }).map_err(Problem::undecodable)
}

/// The parser copies a path for each `use`, so a few lines could ask it for gigabytes.
fn check_expansion(xml: &roxmltree::Document) -> Result<(), Problem> {
    let mut by_id = HashMap::new();
    for (id, node) in xml.descendants().filter_map(|node| Some((node.attribute("id")?, node))) {
        by_id.entry(id).or_insert(node);
    }
    let (mut waiting, mut bytes) = (vec![xml.root()], 0);
    while let Some(node) = waiting.pop() {
        let attributes = node.attributes().map(|attribute| attribute.value().len());
        bytes += "<g/>".len() + attributes.sum::<usize>();
        if bytes as u64 > MAX_MIB << 20 {
            return Err(Problem::Unsuitable("its `use` elements repeat without end, or too often"));
        }
        let links =
            node.attributes().filter(|link| link.name() == "href" && node.has_tag_name("use"));
        waiting.extend(links.filter_map(|link| by_id.get(link.value().trim().strip_prefix('#')?)));
        waiting.extend(node.children().filter(roxmltree::Node::is_element));
    }
    Ok(())
}

/// Every path in drawing order, with its transform to the viewport.
fn collect_paths<'a>(
    group: &'a Group,
    outer: DAffine2,
    paths: &mut Vec<(&'a usvg::Path, DAffine2)>,
) {
    let usvg::Transform { sx, ky, kx, sy, tx, ty } = group.transform();
    let transform = outer * DAffine2::from_cols_array(&[sx, ky, kx, sy, tx, ty].map(f64::from));
    for node in group.children() {
        match node {
            Node::Group(inner) => collect_paths(inner, transform, paths),
            Node::Path(path) => paths.push((path, transform)),
            Node::Image(_) | Node::Text(_) => {}
        }
    }
}

/// Turns paths into straight segments.
#[derive(Default)]
struct Pen {
    tolerance: f64,
    curves: Vec<Curve>,
    position: DVec2,
    points: usize,
}

impl Pen {
    fn trace(&mut self, path: &usvg::Path, transform: DAffine2) -> Result<(), CurvesError> {
        let at = |point: Point| transform.transform_point2(dvec2(point.x.into(), point.y.into()));
        // The parser starts every subpath with a move, also one that follows a closed one.
        for segment in path.data().segments() {
            match segment {
                PathSegment::MoveTo(to) => {
                    self.curves.push(Curve::open([]));
                    self.line_to(at(to));
                }
                PathSegment::LineTo(to) => self.line_to(at(to)),
                PathSegment::QuadTo(a, to) => self.bezier([self.position, at(a), at(to)]),
                PathSegment::CubicTo(a, b, to) => {
                    self.bezier([self.position, at(a), at(b), at(to)])
                }
                PathSegment::Close => self.curve().closed = true,
            }
            if self.points > Curves::MAX_POINTS {
                return Err(CurvesError::TooManyPoints);
            }
        }
        Ok(())
    }

    fn curve(&mut self) -> &mut Curve {
        self.curves.last_mut().expect("a path starts with a move")
    }

    fn line_to(&mut self, point: DVec2) {
        self.curve().points.push(point.as_vec2());
        self.position = point;
        self.points += 1;
    }

    /// Flattens a Bézier curve into equal parameter steps. Wang's formula gives the number that meets the
    /// tolerance.
    fn bezier<const N: usize>(&mut self, controls: [DVec2; N]) {
        let bends = controls.array_windows().map(|&[a, b, c]| (a - 2.0 * b + c).length());
        let acceleration = ((N - 1) * (N - 2)) as f64 * bends.fold(0.0, f64::max);
        let steps = (acceleration / (8.0 * self.tolerance)).sqrt().ceil();
        let steps = steps.clamp(1.0, MAX_BEZIER_SEGMENTS) as u32;
        for step in 1..=steps {
            let (mut points, t) = (controls, f64::from(step) / f64::from(steps));
            for count in (1..N).rev() {
                (0..count).for_each(|i| points[i] = points[i].lerp(points[i + 1], t));
            }
            self.line_to(points[0]);
        }
    }
}
