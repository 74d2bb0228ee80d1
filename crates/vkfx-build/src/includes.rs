//! Finds what an `#include` names: among the user's files, in the prelude or in the library.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::text::place::{FileId, Place, Result};
use crate::text::preprocess::Includes;
use crate::{Library, Sources};

/// The special include name by which the generated wrapper includes the file being compiled.
pub const OWN: &str = "<own>";

const PRELUDE: Library = &[
    ("prelude.glsl", include_str!("../glsl/prelude.glsl")),
    ("params.glsl", include_str!("../glsl/params.glsl")),
    ("color.glsl", include_str!("../glsl/color.glsl")),
    ("image.glsl", include_str!("../glsl/image.glsl")),
    ("camera.glsl", include_str!("../glsl/camera.glsl")),
    ("guarded.glsl", include_str!("../glsl/guarded.glsl")),
    ("steps.glsl", include_str!("../glsl/steps.glsl")),
    ("fused.glsl", include_str!("../glsl/fused.glsl")),
];

/// The files that any shader may include.
const SHARED: Library = &[
    ("include/blend.glsl", include_str!("../glsl/include/blend.glsl")),
    ("include/columns.glsl", include_str!("../glsl/include/columns.glsl")),
    ("include/finite.glsl", include_str!("../glsl/include/finite.glsl")),
    ("include/four_pixels.glsl", include_str!("../glsl/include/four_pixels.glsl")),
    ("include/hash.glsl", include_str!("../glsl/include/hash.glsl")),
    ("include/hdr10.glsl", include_str!("../glsl/include/hdr10.glsl")),
    ("include/highlights.glsl", include_str!("../glsl/include/highlights.glsl")),
    ("include/motion.glsl", include_str!("../glsl/include/motion.glsl")),
    ("include/neighbours.glsl", include_str!("../glsl/include/neighbours.glsl")),
    ("include/reproject.glsl", include_str!("../glsl/include/reproject.glsl")),
    ("include/spline.glsl", include_str!("../glsl/include/spline.glsl")),
    ("include/straight.glsl", include_str!("../glsl/include/straight.glsl")),
    ("include/sunflower.glsl", include_str!("../glsl/include/sunflower.glsl")),
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum File {
    /// The text around the file that is being compiled.
    Generated,
    User(PathBuf),
    /// A file of the prelude, the shared includes or the library. An `#include` may prefix its name with `vkfx/`.
    Inside(String),
}

/// What one run of the preprocessor has included.
pub struct Included<'a> {
    /// The file that is being compiled, and its text.
    own: (&'a Path, &'a str),
    root: &'a Path,
    library: Library<'a>,
    sources: &'a mut Sources,
    /// Indexed by [`FileId`].
    pub files: Vec<File>,
    /// The files included so far. Each is included only once, so none needs an include guard.
    seen: HashSet<File>,
}

impl Includes for Included<'_> {
    fn open(&mut self, name: &str, place: Place, depth: usize) -> Result<Option<(FileId, String)>> {
        let Self { own: (own, text), root, library, .. } = *self;
        let inside = |name: &str| {
            PRELUDE.iter().chain(SHARED).chain(library).find(|(known, _)| *known == name)
        };
        let in_library = inside(name.strip_prefix("vkfx/").unwrap_or(name));
        let found = match &self.files[place.file.0 as usize] {
            File::Generated if name == OWN => {
                self.seen.insert(self.identity(own));
                return Ok(Some((FileId::MAIN, text.into())));
            }
            File::Generated => in_library,
            // An include in a library file never resolves to a user's file of the same name.
            File::Inside(from) => {
                let beside = |(folder, _)| inside(&joined(folder, name));
                from.rsplit_once('/').and_then(beside).or(in_library)
            }
            File::User(from) => {
                let paths = [from.with_file_name("").join(name), root.join(name)];
                // If the file is nowhere, try to read it anyway. That reports the error, and records the
                // path as a dependency.
                let missed = in_library.is_none().then_some(&paths[0]);
                if let Some(path) =
                    paths.iter().find(|path| self.sources.assets().is_file(path).is_ok()).or(missed)
                {
                    let text = self.sources.include(path, depth - 1);
                    let text = text.or_else(|error| place.fault(error.to_string()))?;
                    return Ok(self.add(File::User(path.clone()), self.identity(path), text));
                }
                in_library
            }
        };
        let Some(&(name, text)) = found else {
            return place.fault(format!("{name}: no such file"));
        };
        Ok(self.add(File::Inside(name.into()), File::Inside(name.into()), text.into()))
    }
}

impl<'a> Included<'a> {
    pub fn new(
        own: (&'a Path, &'a str),
        root: &'a Path,
        library: Library<'a>,
        sources: &'a mut Sources,
    ) -> Self {
        let files = vec![File::Generated, File::User(own.0.into())];
        Self { own, root, library, sources, files, seen: HashSet::new() }
    }

    /// A key that is equal for all paths that lead to the same file.
    fn identity(&self, path: &Path) -> File {
        File::User(self.sources.assets().canonical(path))
    }

    fn add(&mut self, file: File, identity: File, text: String) -> Option<(FileId, String)> {
        self.seen.insert(identity).then(|| {
            self.files.push(file);
            (FileId(self.files.len() as u32 - 1), text)
        })
    }
}

/// Joins a library folder and a relative name, resolving any leading `../`.
fn joined(folder: &str, name: &str) -> String {
    match name.strip_prefix("../") {
        Some(name) => joined(folder.rsplit_once('/').map_or("", |(above, _)| above), name),
        None if folder.is_empty() => name.into(),
        None => format!("{folder}/{name}"),
    }
}
