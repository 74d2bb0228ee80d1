//! What a file holds besides the picture.

use exr::math::Vec2;
use exr::meta::BlockDescription;
use exr::meta::attribute::LevelMode;
use exr::meta::header::Header;

use super::attributes::Attribute;
use super::{Sources, channel_named, chroma};
use crate::still::Metadata;
use crate::still::metadata::Topic;

/// The last components of the names of colour channels, whose meaning depends on the primaries.
const COLORS: [&str; 8] = ["R", "G", "B", "red", "green", "blue", "RY", "BY"];

/// Whether every channel of a part has one sample in each pixel, so that it can be copied.
pub fn is_plain(header: &Header) -> bool {
    !header.deep && header.channels.list.iter().all(|channel| channel.sampling == Vec2(1, 1))
}

/// The channels of the picture's part that were not read into the picture, such as depth or normals.
pub fn other_channels(header: &Header, sources: Sources<4>) -> impl Iterator<Item = usize> {
    let chroma =
        ["RY", "BY"].map(|name| channel_named(header, name).filter(|_| chroma::is_used(header)));
    (0..header.channels.list.len())
        .filter(move |&at| !sources.contains(&Some(at)) && !chroma.contains(&Some(at)))
}

pub fn has_overscan(header: &Header) -> bool {
    !header.shared_attributes.display_window.contains(header.data_window())
}

pub fn metadata(
    headers: &[Header],
    attributes: Vec<Vec<Attribute>>,
    part: usize,
    sources: Sources<4>,
) -> Metadata {
    let (mut metadata, header) = (Metadata::default(), &headers[part]);
    let names = if is_plain(header) { &mut metadata.layers } else { &mut metadata.unread };
    names.extend(
        other_channels(header, sources)
            .map(|at| format!("channel `{}`", header.channels.list[at].name)),
    );
    names.extend(has_overscan(header).then(|| "pixels outside the display window".into()));
    for (_, other) in headers.iter().enumerate().filter(|&(index, _)| index != part) {
        let name = other.own_attributes.layer_name.as_ref().map(ToString::to_string);
        metadata.layers.push(format!("part `{}`", name.unwrap_or_default()));
    }
    let is_color = |header: &Header, at: usize| {
        let name = header.channels.list[at].name.to_string();
        let last = name.rsplit('.').next().unwrap_or_default();
        COLORS.iter().any(|color| last.eq_ignore_ascii_case(color))
    };
    let has_color = |other: &Header| (0..other.channels.list.len()).any(|at| is_color(other, at));
    metadata.has_colored_layers = has_overscan(header)
        || other_channels(header, sources).any(|at| is_color(header, at))
        || headers.iter().enumerate().any(|(index, other)| index != part && has_color(other));
    metadata.is_named_layer = sources[0]
        .is_some_and(|at| is_color(header, at) && header.channels.list[at].name.bytes().len() > 1);
    let has_levels = matches!(header.blocks, BlockDescription::Tiles(tiles) if tiles.level_mode != LevelMode::Singular);
    metadata.unread.extend(has_levels.then(|| "smaller levels".into()));
    metadata.unread.extend(header.deep.then(|| "deep samples".into()));

    for attribute in attributes.iter().flatten() {
        let is_anamorphic =
            attribute.is("pixelAspectRatio") && attribute.value != 1_f32.to_le_bytes();
        if attribute.is_thumbnail() {
            metadata.had_thumbnail = true;
        } else if attribute.is_optional() || is_anamorphic {
            let name = String::from_utf8_lossy(&attribute.name);
            metadata.add_native(
                format!("attribute `{name}`"),
                Topic::of(&name),
                attribute.to_bytes(),
            );
        }
    }
    metadata
}
