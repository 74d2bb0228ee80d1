//! Translates Godot's sampler hints into the image that a sampler reads, and its filtering and wrapping.

use vkfx_assets::Space;
use vkfx_ir::{Dialect, Fallback, Filter, ImageOrigin, ImageSource, LevelBlur, Sampler, Wrap};

use crate::build::{Draft, WHITE};
use crate::error::Result;
use crate::text::item::Variable;

/// The texture that Godot binds where the user has set none. Without a hint, it is white.
const FALLBACKS: [(&[&str], [f32; 4]); 4] = [
    (&["hint_black", "hint_black_albedo", "hint_default_black"], [0.0, 0.0, 0.0, 1.0]),
    (&["hint_default_transparent"], [0.0; 4]),
    (&["hint_normal"], [0.5, 0.5, 1.0, 1.0]),
    (&["hint_aniso", "hint_anisotropy"], [1.0, 0.5, 0.0, 1.0]),
];

const COLOR_HINTS: [&str; 3] = ["source_color", "hint_albedo", "hint_black_albedo"];

/// Describes a sampler uniform. `depth` is the index of the target that holds depth, if there is one.
pub fn bind(draft: &mut Draft, variable: &Variable, depth: Option<usize>) -> Result<Sampler> {
    let is_spatial = draft.output.space == Space::Linear;
    // A texture's origin is its top left, whatever the screen's origin is. Only textures with a colour hint
    // are decoded from sRGB.
    let mut origin = ImageOrigin::TopLeft;
    let mut space = if variable.has_hint(&COLOR_HINTS) { draft.output.space } else { Space::Gamma };
    let is_screen = variable.has_hint(&["hint_screen_texture"]);
    let level_blur = match draft.dialect {
        Dialect::Godot3 => Some(LevelBlur::Godot3),
        _ => (!is_spatial).then_some(LevelBlur::Godot4),
    };
    let source = if is_screen {
        (origin, space) = (draft.output.origin, draft.output.space);
        ImageSource::Input
    } else if variable.has_hint(&["hint_depth_texture"]) {
        let Some(depth) = depth else {
            return variable.name.place.refuse("depth in a canvas item");
        };
        ImageSource::Target(depth)
    } else if variable.name() == "TEXTURE" {
        ImageSource::Input
    } else {
        let hinted = FALLBACKS.iter().find(|(hints, _)| variable.has_hint(hints));
        draft.picture_for(variable, hinted.map_or(WHITE, |hint| Fallback::Texel(hint.1)))
    };

    // Without hints, 3D has mipmaps and repeats, and 2D does neither.
    let filter = variable.hints.iter().find_map(|hint| hint.text.strip_prefix("filter_"));
    let is_depth = matches!(source, ImageSource::Target(_));
    let repeats = variable.has_hint(&["repeat_enable"])
        || (is_spatial && !variable.has_hint(&["repeat_disable"]));
    Ok(Sampler {
        source,
        origin,
        space,
        filter: if filter.is_some_and(|name| name.starts_with("nearest")) {
            Filter::Nearest
        } else {
            Filter::Linear
        },
        mipmaps: !is_depth && filter.map_or(is_spatial, |name| name.contains("mipmap")),
        level_blur: level_blur.filter(|_| is_screen),
        wrap: if repeats { Wrap::Repeat } else { Wrap::Clamp },
    })
}
