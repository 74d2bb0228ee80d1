//! Finds what an `#include` names: among the user's files, in the prelude or in the library.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use shaderc::ResolvedInclude;

use crate::{Library, Sources};

/// What the compiler calls the text around a file.
pub const GENERATED: &str = "<generated>";
/// How that text includes the file.
pub const OWN: &str = "<own>";
/// What it calls the folder of the prelude and the library. An `#include` calls it `vkfx/`.
pub const INSIDE: &str = "<vkfx>/";

const PRELUDE: Library = &[
    ("prelude.glsl", include_str!("../glsl/prelude.glsl")),
    ("params.glsl", include_str!("../glsl/params.glsl")),
    ("color.glsl", include_str!("../glsl/color.glsl")),
    ("image.glsl", include_str!("../glsl/image.glsl")),
    ("camera.glsl", include_str!("../glsl/camera.glsl")),
    ("fused.glsl", include_str!("../glsl/fused.glsl")),
];

/// What the compiler calls a user's file. It goes between quotes in a `#line`.
pub fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(|c: char| c == '"' || c.is_control(), "'")
}

/// What one run of the compiler has included.
pub struct Includes<'a> {
    /// The file that is being compiled, and its text.
    own: (&'a Path, &'a str),
    root: &'a Path,
    library: Library<'a>,
    /// The user's files, by the compiler's names for them.
    paths: HashMap<String, PathBuf>,
    /// Each file counts once, so that none needs a guard.
    seen: HashSet<PathBuf>,
}

impl<'a> Includes<'a> {
    pub fn new(own: (&'a Path, &'a str), root: &'a Path, library: Library<'a>) -> Self {
        Self { own, root, library, paths: HashMap::new(), seen: HashSet::new() }
    }

    /// `from` is the compiler's name for the file that has the `#include`.
    pub fn resolve(
        &mut self,
        sources: &mut Sources,
        name: &str,
        from: &str,
        depth: usize,
    ) -> Result<ResolvedInclude, String> {
        let Self { own: (own, text), root, library, .. } = *self;
        if (name, from) == (OWN, GENERATED) {
            return Ok(self.of_user(own, text));
        }
        let inside = |name: &str| PRELUDE.iter().chain(library).find(|(known, _)| *known == name);
        let in_library = inside(name.strip_prefix("vkfx/").unwrap_or(name));
        // The library's files never get a user's file of the same name.
        if from == GENERATED || from.starts_with(INSIDE) {
            let folder = from.strip_prefix(INSIDE).and_then(|from| from.rsplit_once('/'));
            let found = folder.and_then(|(folder, _)| inside(&joined(folder, name))).or(in_library);
            return found.map(|file| self.of_library(file)).ok_or(format!("{name}: no such file"));
        }
        let from = self.paths.get(from).map_or(own, PathBuf::as_path);
        let paths = [from.with_file_name("").join(name), root.join(name)];
        let path = match (paths.iter().find(|path| path.exists()), in_library) {
            (Some(path), _) => path,
            (None, Some(file)) => return Ok(self.of_library(file)),
            // Asking for it notes that it was missed.
            (None, None) => &paths[0],
        };
        let depth = depth - usize::from(self.paths.contains_key(&name_of(own)));
        let text = sources.include(path, depth);
        Ok(self.of_user(path, &text.map_err(|error| error.to_string())?))
    }

    fn of_user(&mut self, path: &Path, text: &str) -> ResolvedInclude {
        self.paths.insert(name_of(path), path.into());
        self.once(name_of(path), fs::canonicalize(path).unwrap_or(path.into()), text)
    }

    fn of_library(&mut self, (name, text): &(&str, &str)) -> ResolvedInclude {
        let name = format!("{INSIDE}{name}");
        self.once(name.clone(), name.into(), text)
    }

    fn once(&mut self, resolved_name: String, identity: PathBuf, text: &str) -> ResolvedInclude {
        let content =
            if self.seen.insert(identity) { without_version(text) } else { String::new() };
        ResolvedInclude { resolved_name, content }
    }
}

/// A path in the library, without its `..`.
fn joined(folder: &str, name: &str) -> String {
    match name.strip_prefix("../") {
        Some(name) => joined(folder.rsplit_once('/').map_or("", |(above, _)| above), name),
        None if folder.is_empty() => name.into(),
        None => format!("{folder}/{name}"),
    }
}

/// The version is the frame's to give. Lines keep their numbers, and the last one is ended.
fn without_version(text: &str) -> String {
    let kept = |line| if str::trim_start(line).starts_with("#version") { "" } else { line };
    text.lines().flat_map(|line| [kept(line), "\n"]).collect()
}
