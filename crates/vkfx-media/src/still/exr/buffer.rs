//! Finds depth, motion, normals or a mask among the layers of a file.

use exr::meta::header::Header;
use half::f16;
use vkfx_assets::{Bitmap, Format, Layout};

use super::chunks::File;
use super::{Sources, are_halves, channel_in_any_layer, color_channels, find, position, read_part};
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
        None => recognise(&layers, buffer),
    };
    let (part, sources) = match layer {
        Some(layer) => (layer.part, layer.sources),
        None if buffer == SceneBuffer::Depth && wanted.is_none() => any_depth(&file)?,
        None => return Err(not_found(&layers, buffer, wanted)),
    };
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
    /// The channels whose names have no dot. They go by the name of their part.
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
        let names = Vec::from_iter(header.channels.list.iter().map(|it| it.name.to_string()));
        let mut prefixes = Vec::from_iter(names.iter().map(|name| prefix(name)));
        prefixes.sort();
        prefixes.dedup();
        for prefix in prefixes {
            let part_name = header.own_attributes.layer_name.as_ref().map(ToString::to_string);
            let (name, kind) = match prefix.strip_suffix('.') {
                Some(name) => (name.into(), Kind::Named),
                None => (part_name.unwrap_or_default(), Kind::Unnamed),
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
    let members = Vec::from_iter((0..names.len()).filter(|&at| prefix(&names[at]) == layer));
    let only = (members.len() == 1 && buffer.channels() == 1)
        .then(|| [Some(members[0]), None, None, None]);
    depth.or(vector).or(only)
}

/// The layer that holds the buffer, if the user has named none.
fn recognise(layers: &[Layer], buffer: SceneBuffer) -> Option<&Layer> {
    let of_kinds =
        |kinds: &'static [Kind]| layers.iter().filter(move |layer| kinds.contains(&layer.kind));
    let named = || of_kinds(&[Kind::Unnamed, Kind::Named, Kind::Channel]);
    let mut names = buffer.usual_names().iter();
    let exact = names.clone().find_map(|name| named().find(|layer| layer.has_name(name)));
    // Unreal's layers have names such as `FinalImageMovieRenderQueue_WorldDepth`.
    let holding = |name: &&str| {
        let last = |layer: &Layer| layer.name[prefix(&layer.name).len()..].to_lowercase();
        named().find(|layer| name.len() > 1 && last(layer).contains(name))
    };
    let by_name = exact.or_else(|| names.find_map(holding));
    match Vec::from_iter(of_kinds(&[Kind::Unnamed, Kind::Named]))[..] {
        _ if by_name.is_some() || buffer == SceneBuffer::Depth => by_name,
        [only] => Some(only),
        _ => of_kinds(&[Kind::Unnamed]).find(|layer| layer.name.is_empty()),
    }
}

/// Depth in a file with no layer that is named for it: any `Z` channel, or else the picture's red.
fn any_depth(file: &File) -> Result<(usize, Sources<4>), Problem> {
    let z = |names: &[String]| Some([Some(channel_in_any_layer(names, "Z")?), None, None, None]);
    find(file, z).or_else(|_| find(file, color_channels))
}

fn not_found(layers: &[Layer], buffer: SceneBuffer, wanted: Option<&str>) -> Problem {
    let listed = layers.iter().filter(|it| it.kind != Kind::Component && !it.name.is_empty());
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
