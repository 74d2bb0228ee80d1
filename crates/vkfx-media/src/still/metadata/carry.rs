//! Which of an input's metadata goes into an output, and what is left behind.

use std::path::PathBuf;

use glam::{Mat3, UVec2};

use super::{Metadata, Tags, Topic};
use crate::FileFormat::{self, Exr, Jpeg, Png, Tiff, WebP};
use crate::color::ColorTag;
use crate::still::jpeg;

/// The most items that a list of losses names, so that the warning stays on one line.
const MAX_NAMES: usize = 12;

/// How much of an input's EXIF, XMP and other tags an output gets. Thumbnails are never kept,
/// since they would show the picture as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    /// Everything but the location. A file that is overwritten in place keeps its location too.
    #[default]
    AllButLocation,
    /// Everything, including the location.
    All,
    /// Nothing. The output still names its colour space, and keeps OpenEXR's further channels.
    None,
}

/// The output that metadata is chosen for.
#[derive(Clone, Copy, Debug)]
pub struct Destination<'a> {
    /// The output's still-picture format, or `None` for a GIF or a video.
    pub format: Option<FileFormat>,
    /// The size of the output's picture.
    pub size: UVec2,
    /// The output's colour space.
    pub color: &'a ColorTag,
    /// Which metadata the user wants.
    pub keep: Keep,
    /// Whether the output overwrites the input file.
    pub in_place: bool,
}

/// The metadata that is carried from an input to an output, and the names of what is left out.
#[derive(Clone, Debug, Default)]
pub struct Carried {
    pub(in crate::still) color: ColorTag,
    pub(in crate::still) tags: Tags,
    /// The input, if both files are OpenEXR.
    pub(in crate::still) original: Option<Original>,
    lost_data: Vec<String>,
    lost_tags: Vec<String>,
    /// The names of what was left out deliberately: the location and thumbnails.
    withheld: Vec<String>,
}

#[derive(Clone, Debug)]
pub(in crate::still) struct Original {
    pub path: PathBuf,
    /// Whether the output has the input's size, so that the input's other channels and parts can be copied.
    pub has_same_size: bool,
    pub in_place: bool,
}

impl Metadata {
    /// Whether an OpenEXR output would copy colour layers unchanged while declaring different primaries,
    /// which would change what those layers mean.
    pub fn would_relabel(&self, to: Destination) -> bool {
        let matrix = |color: &ColorTag| match color {
            ColorTag::Linear(primaries) => primaries.to_rec709().unwrap_or_default(),
            _ => Mat3::IDENTITY,
        };
        let copies_color = self.has_colored_layers || (self.is_named_layer && !to.in_place);
        copies_color
            && (to.format, to.size) == (Some(Exr), self.size)
            && !matrix(&self.color).abs_diff_eq(matrix(to.color), 1e-3)
    }

    /// Divides this metadata into what the destination keeps and what it loses.
    pub fn carry(&self, to: Destination) -> Carried {
        let has_same_size = to.size == self.size;
        let original = (self.format == Some(Exr) && to.format == Some(Exr)).then(|| Original {
            path: self.path.clone(),
            has_same_size,
            in_place: to.in_place,
        });
        let mut carried = Carried { color: to.color.clone(), original, ..Carried::default() };
        carried.lost_data.clone_from(&self.unread);
        if carried.original.is_none() || !has_same_size {
            carried.lost_data.extend_from_slice(&self.layers);
        }
        if let Some((profile, _)) = &self.unreadable_profile
            && to.in_place
            && *to.color == ColorTag::None
        {
            // The samples were not converted, so keep the unreadable profile: another program may understand
            // it.
            carried.color = ColorTag::Icc(profile.clone());
        }
        if to.keep == Keep::None {
            return carried;
        }

        carried.tags = self.tags.clone();
        carried.lost_tags.clone_from(&self.unusable);
        if to.keep != Keep::All && !to.in_place && carried.remove_location() {
            carried.withheld.push("location".into());
        }
        carried.withheld.extend(self.had_thumbnail.then(|| "thumbnail".into()));
        if let Some(exif) = &mut carried.tags.exif {
            exif.set_size(to.size);
            if !has_same_size && exif.remove_georeference() {
                carried.lost_tags.push("georeference".into());
            }
        }
        if self.color != *to.color {
            carried.follow_new_color();
        }
        carried.fit(to.format, to.format == self.format);
        carried
    }
}

impl Carried {
    /// The colour space that the output will be tagged with.
    pub fn color(&self) -> &ColorTag {
        &self.color
    }

    /// Whether writing this over the input would destroy something.
    pub fn is_lossy(&self) -> bool {
        self.loses_data() || !self.lost_tags.is_empty()
    }

    /// Whether picture data, and not only metadata, is left out.
    pub fn loses_data(&self) -> bool {
        !self.lost_data.is_empty()
    }

    /// What the output cannot hold, as a comma-separated list for the user.
    pub fn losses(&self) -> String {
        list(self.names(false))
    }

    /// Like [`losses`](Self::losses), but also lists what is left out deliberately, such as the location.
    pub fn omissions(&self) -> String {
        list(self.names(true))
    }

    /// The individual names in [`losses`](Self::losses), or in [`omissions`](Self::omissions) if
    /// `with_withheld` is true.
    pub fn names(&self, with_withheld: bool) -> impl Iterator<Item = &String> {
        let withheld = self.withheld.iter().filter(move |_| with_withheld);
        withheld.chain(&self.lost_data).chain(&self.lost_tags)
    }

    /// Records `name` as picture data that the output cannot hold.
    pub fn lose(&mut self, name: &str) {
        self.lost_data.push(name.into());
    }

    fn remove_location(&mut self) -> bool {
        let Tags { exif, xmp, photoshop, native, .. } = &mut self.tags;
        exif.as_mut().is_some_and(|exif| exif.remove_location())
            | xmp.as_mut().is_some_and(|xmp| xmp.remove(|property| property.is_location()))
            | photoshop.remove_location()
            | (native.extract_if(.., |item| item.topic == Topic::Location).count() > 0)
    }

    fn follow_new_color(&mut self) {
        let Tags { exif, xmp, native, .. } = &mut self.tags;
        exif.iter_mut().for_each(|exif| exif.set_color(self.color == ColorTag::None));
        if let Some(xmp) = xmp {
            xmp.remove(|property| property.names_color_space());
        }
        native.retain(|item| item.topic != Topic::Color);
    }

    /// Removes the metadata that `format` cannot store, and records it as lost.
    fn fit(&mut self, format: Option<FileFormat>, is_same_format: bool) {
        let Tags { exif, xmp, photoshop, density, comments, native } = &mut self.tags;
        let mut lose =
            |is_lost: bool, name: &str| self.lost_tags.extend(is_lost.then(|| name.into()));
        if !matches!(format, Some(Png | Jpeg | WebP | Tiff)) {
            lose(exif.take().is_some_and(|exif| exif.says_more_than_density()), "EXIF");
            lose(xmp.take().is_some(), "XMP");
            lose(density.take().is_some(), "density");
        }
        if !matches!(format, Some(Png | Jpeg | Tiff)) {
            let name = if photoshop.iptc().is_some() { "IPTC" } else { "Photoshop resources" };
            lose(!std::mem::take(photoshop).is_empty(), name);
        }
        if !matches!(format, Some(Png | Jpeg)) {
            lose(!std::mem::take(comments).is_empty(), "comments");
        }
        if !is_same_format {
            native.drain(..).for_each(|item| lose(item.topic != Topic::Housekeeping, &item.name));
        }
        if let (Some(WebP | Tiff), Some(density)) = (format, *density) {
            exif.get_or_insert_default().set_density(density);
        }
        exif.take_if(|exif| exif.is_empty());

        if format == Some(Jpeg) {
            let is_long = |exif: &super::Exif| exif.to_bytes().len() > jpeg::MAX_EXIF_BYTES;
            let long_exif = exif.as_mut().filter(|exif| is_long(exif));
            lose(long_exif.is_some_and(|exif| exif.remove_maker_note()), "maker note");
            lose(exif.take_if(|exif| is_long(exif)).is_some(), "EXIF of over 64 KiB");
            let is_long = |xmp: &super::Xmp| xmp.bytes().len() > jpeg::MAX_XMP_BYTES;
            xmp.iter_mut().filter(|xmp| is_long(xmp)).for_each(super::Xmp::remove_padding);
            lose(xmp.take_if(|xmp| is_long(xmp)).is_some(), "XMP of over 64 KiB");
        }
    }
}

fn list<'a>(names: impl Iterator<Item = &'a String>) -> String {
    let (mut seen, mut text) = (std::collections::HashSet::new(), Vec::new());
    // Names come from the file, and may hold anything.
    text.extend(
        names.filter(|&name| seen.insert(name)).map(|name| name.replace(char::is_control, " ")),
    );
    if text.len() > MAX_NAMES {
        let more = text.split_off(MAX_NAMES).len();
        text.push(format!("and {more} more"));
    }
    text.join(", ")
}
