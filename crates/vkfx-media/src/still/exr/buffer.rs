//! Finds depth, motion, normals or a mask among the layers of a file.

use exr::meta::header::Header;
use half::f16;
use vkfx_assets::{Bitmap, Format, Layout};

use super::chunks::File;
use super::{Sources, are_halves, channel_names, position, read_part};
use crate::still::{SceneBuffer, Source};
use crate::{Problem, pixels};

/// The names that renderers give to the components of a vector.
const COMPONENTS: [[&str; 3]; 4] =
    [["R", "G", "B"], ["X", "Y", "Z"], ["U", "V", "W"], ["red", "green", "blue"]];

pub fn decode_buffer(
    source: Source,
    buffer: SceneBuffer,
    wanted: Option<&str>,
) -> Result<Bitmap, Problem> {
    let file = File::open(source)?;
    let layers = layers(file.headers(), buffer);
    let layer = match wanted {
        Some(wanted) => layers.iter().find(|layer| layer.has_name(wanted)),
        None => by_usual_name(&layers, buffer).or_else(|| without_name(&file, &layers, buffer)),
    };
    let &Layer { part, sources, .. } = layer.ok_or_else(|| not_found(&layers, buffer, wanted))?;
    let ([x, y, ..], layout) = (sources, |format| Layout { format, ..Layout::DEPTH });
    match buffer.channels() {
        1 => read_part::<f32, 1>(file, part, [x], Layout::DEPTH),
        2 => {
            let is_blenders = y.is_some_and(|y| {
                let name = file.headers()[part].channels.list[y].name.to_string();
                buffer == SceneBuffer::Motion && name.ends_with(".Vector.Y")
            });
            let pairs = read_part::<f32, 2>(file, part, [x, y], layout(Format::RgF32))?;
            Ok(if is_blenders { with_y_negated(&pairs) } else { pairs })
        }
        _ if are_halves(&file.headers()[part], sources) => {
            read_part::<f16, 4>(file, part, sources, layout(Format::RgbaF16))
        }
        _ => read_part::<f32, 4>(file, part, sources, layout(Format::RgbaF32)),
    }
}

fn with_y_negated(pairs: &Bitmap) -> Bitmap {
    let negated = pixels::map(pairs.bytes(), |[x, y]: [f32; 2]| [x, -y]);
    pixels::bitmap(pairs.size(), pairs.layout(), negated)
}

impl SceneBuffer {
    fn channels(self) -> usize {
        match self {
            Self::Depth | Self::Reactive => 1,
            Self::Motion | Self::OctahedralNormals => 2,
            Self::Normals => 3,
        }
    }

    /// What renderers call its layer, in lower case, with the surest name first.
    fn usual_names(self) -> &'static [&'static str] {
        match self {
            Self::Depth => &["depth", "z"],
            Self::Motion => &["motion", "velocity", "vector"],
            Self::Normals | Self::OctahedralNormals => &["normal", "normals", "n"],
            Self::Reactive => &["reactive"],
        }
    }
}

/// Channels that could hold the buffer.
struct Layer {
    part: usize,
    name: String,
    kind: Kind,
    sources: Sources<4>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The channels whose names have no dot. They go by the name of their part, or else as `RGB`.
    Unnamed,
    /// The channels that share the name up to the last dot.
    Named,
    /// One channel whose name has no dot, such as `Z`.
    Channel,
    /// One channel of a named layer, such as `Normal.Z`. Only the user can know that it is the buffer.
    Component,
}

impl Layer {
    /// Whether the name is `wanted`, or ends in it after a dot, in any letter case.
    fn has_name(&self, wanted: &str) -> bool {
        format!(".{}", self.name.to_lowercase()).ends_with(&format!(".{}", wanted.to_lowercase()))
    }
}

/// Every layer that has enough channels for the buffer.
fn layers(headers: &[Header], buffer: SceneBuffer) -> Vec<Layer> {
    let mut layers = Vec::new();
    for (part, header) in headers.iter().enumerate() {
        let names = channel_names(header);
        let mut prefixes = Vec::from_iter(names.iter().map(|name| prefix(name)));
        prefixes.sort();
        prefixes.dedup();
        for prefix in prefixes {
            let part_name = header.own_attributes.layer_name.as_ref().map(ToString::to_string);
            let (name, kind) = match prefix.strip_suffix('.') {
                Some(name) => (name.into(), Kind::Named),
                None => (part_name.unwrap_or_else(|| "RGB".into()), Kind::Unnamed),
            };
            let sources = components(&names, prefix, buffer);
            layers.extend(sources.map(|sources| Layer { part, name, kind, sources }));
        }
        if buffer.channels() == 1 {
            layers.extend(names.into_iter().enumerate().map(|(index, name)| {
                let kind = if name.contains('.') { Kind::Component } else { Kind::Channel };
                Layer { part, name, kind, sources: [Some(index), None, None, None] }
            }));
        }
    }
    layers
}

/// A channel's name up to and with its last dot.
fn prefix(name: &str) -> &str {
    &name[..name.rfind('.').map_or(0, |dot| dot + 1)]
}

/// The channels with this prefix that hold the buffer's components, in order.
fn components(names: &[String], layer: &str, buffer: SceneBuffer) -> Option<Sources<4>> {
    let find = |wanted: &[&str]| {
        let mut sources = [None; 4];
        for (source, name) in sources.iter_mut().zip(wanted) {
            *source = Some(position(names, &format!("{layer}{name}"))?);
        }
        Some(sources)
    };
    let depth = find(&["Z"]).filter(|_| buffer == SceneBuffer::Depth);
    let vector = COMPONENTS.iter().find_map(|names| find(&names[..buffer.channels()]));
    let grey = find(&["Y"]).filter(|_| buffer.channels() == 1);
    let members = Vec::from_iter((0..names.len()).filter(|&at| prefix(&names[at]) == layer));
    let only = (members.len() == 1 && buffer.channels() == 1)
        .then(|| [Some(members[0]), None, None, None]);
    depth.or(vector).or(grey).or(only)
}

fn by_usual_name(layers: &[Layer], buffer: SceneBuffer) -> Option<&Layer> {
    let named = || layers.iter().filter(|layer| layer.kind != Kind::Component);
    let mut names = buffer.usual_names().iter();
    let exact = names.clone().find_map(|name| named().find(|layer| layer.has_name(name)));
    // Unreal's layers have names such as `FinalImageMovieRenderQueue_WorldDepth`.
    let holding = |name: &&str| {
        let last = |layer: &Layer| layer.name[prefix(&layer.name).len()..].to_lowercase();
        named().find(|layer| name.len() > 1 && last(layer).contains(name))
    };
    exact.or_else(|| names.find_map(holding))
}

/// The layer of a file that has only one, or for depth a `Z` that is not part of a vector. Any other guess
/// would read the colour of a render that lacks the pass, and give a wrong picture with no error.
fn without_name<'a>(file: &File, layers: &'a [Layer], buffer: SceneBuffer) -> Option<&'a Layer> {
    let is_lone_z = |layer: &&Layer| {
        let sibling = layer.name.strip_suffix(".Z").map(|name| format!("{name}.X"));
        sibling.is_some_and(|sibling| layers.iter().all(|other| other.name != sibling))
    };
    let z = layers.iter().find(is_lone_z).filter(|_| buffer == SceneBuffer::Depth);
    let is_only = |layer: &&Layer| {
        let [header] = file.headers() else { return false };
        let names = channel_names(header);
        matches!(layer.kind, Kind::Unnamed | Kind::Named)
            && names.iter().all(|name| prefix(name) == prefix(&names[0]))
            && !layer.has_name("Combined")
    };
    z.or_else(|| layers.first().filter(is_only))
}

fn not_found(layers: &[Layer], buffer: SceneBuffer, wanted: Option<&str>) -> Problem {
    let listed = layers.iter().filter(|it| it.kind != Kind::Component);
    let names = Vec::from_iter(listed.map(|layer| format!("`{}`", layer.name))).join(", ");
    let (usual, count) = (buffer.usual_names()[0], buffer.channels());
    let [colors, axes] = [0, 1].map(|kind| COMPONENTS[kind][..count].join(", "));
    let channels = format!("the channels {colors} or {axes}");
    Problem::Layer(match (wanted, names.is_empty()) {
        (None, true) => format!("it has no layer with {channels}"),
        (Some(wanted), true) => format!("it has no layer `{wanted}` with {channels}"),
        (None, false) => {
            format!("it has no `{usual}` layer; write FILE.exr:LAYER with one of {names}")
        }
        (Some(wanted), false) => {
            format!("it has no layer `{wanted}` with {channels}; choose from {names}")
        }
    })
}
