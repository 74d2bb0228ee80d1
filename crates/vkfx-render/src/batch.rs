//! Batch rendering: applies one chain to many still pictures, each with its own output file.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::iter;
use std::path::{self, Path, PathBuf};

use rayon::prelude::*;
use vkfx_media as media;
use vkfx_media::{FileFormat, InputSequence, Output, Spectrum};

use super::frames::sequences::Sequences;
use super::job::{Destination, Job, Task};
use super::{Input, Notes, Render, RenderError};

/// The placeholder in an output pattern that is replaced by the input's file name without its extension.
const NAME: &str = "{name}";
/// How many pictures are decoded in parallel: enough to keep the GPU busy, but few enough that large
/// photographs do not exhaust memory.
const DECODED_TOGETHER: usize = 4;

/// Lists the pictures in a folder, recognised by their extensions and sorted by name.
///
/// Hidden files and subfolders are skipped. To learn which, use [`Batch::left_out`].
pub fn pictures_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, RenderError> {
    let mut batch = Batch::default();
    batch.add_folder(folder.as_ref(), None)?;
    Ok(batch.pictures.into_iter().map(|(picture, _)| picture).collect())
}

/// The inputs of [`Render::batch`].
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// Each input's path, and the subfolder of the output folder that its result is written to.
    pictures: Vec<(PathBuf, PathBuf)>,
    left_out: Vec<PathBuf>,
}

impl Batch {
    /// Adds a picture, whatever its name.
    pub fn add_picture(&mut self, path: impl Into<PathBuf>) {
        self.pictures.push((path.into(), PathBuf::new()));
    }

    /// Adds the pictures in a folder, recognised by their extensions and sorted by name.
    ///
    /// To include subfolders, pass the batch's output as `recurse_into`. The folder structure is then
    /// mirrored in the output. The search never enters the output folder, a hidden folder or a symbolic link.
    pub fn add_folder(
        &mut self,
        folder: &Path,
        recurse_into: Option<&Path>,
    ) -> Result<(), RenderError> {
        let output = recurse_into.and_then(|output| fixed_folder(output).canonicalize().ok());
        let (count, mut pending) = (self.pictures.len(), vec![PathBuf::new()]);
        while let Some(subfolder) = pending.pop() {
            let mut paths = media::list_folder(&folder.join(&subfolder))?;
            paths.sort();
            for path in paths {
                let name = path.file_name().unwrap_or_default();
                let (is_hidden, is_folder) =
                    (name.as_encoded_bytes().starts_with(b"."), path.is_dir());
                let is_closed = || path.is_symlink() || path.canonicalize().ok() == output;
                if !is_hidden && !is_folder && media::is_picture_name(&path) {
                    self.pictures.push((path, subfolder.clone()));
                } else if !is_hidden && is_folder && recurse_into.is_some() && !is_closed() {
                    pending.push(subfolder.join(name));
                } else {
                    self.left_out.push(if is_folder { path.join("") } else { path });
                }
            }
        }
        if self.pictures.len() == count {
            Err(RenderError::NoPictures(folder.into()))
        } else {
            Ok(())
        }
    }

    /// The pictures, in the order in which they are rendered.
    pub fn pictures(&self) -> impl Iterator<Item = &Path> {
        self.pictures.iter().map(|(picture, _)| picture.as_path())
    }

    /// The folder entries that [`add_folder`](Self::add_folder) skipped. Paths of folders end in a separator.
    pub fn left_out(&self) -> &[PathBuf] {
        &self.left_out
    }
}

impl Render {
    /// Whether `output` names a batch output, as [`pictures`](Self::pictures) needs: either a folder or a
    /// pattern that contains `{name}`.
    pub fn is_batch_output(output: &Path) -> bool {
        pattern(output).is_some() || is_folder(output)
    }

    /// Prepares a job that renders many pictures.
    ///
    /// `output` is either a folder, in which each picture keeps its name and format, or a pattern such as
    /// `out/{name}_soft.jpg`. In a folder, an input whose format cannot be written becomes a PNG.
    ///
    /// No input is overwritten. An input that cannot be rendered is [skipped](crate::Outcome::skipped), and
    /// the job continues with the others.
    pub fn pictures(
        self,
        inputs: Vec<PathBuf>,
        output: impl AsRef<Path>,
    ) -> Result<Job, RenderError> {
        let mut batch = Batch::default();
        inputs.into_iter().for_each(|input| batch.add_picture(input));
        self.batch(batch, output)
    }

    /// As [`pictures`](Self::pictures), for inputs that may come from subfolders.
    pub fn batch(mut self, batch: Batch, output: impl AsRef<Path>) -> Result<Job, RenderError> {
        let mut sequences =
            batch.pictures.iter().filter_map(|(input, _)| InputSequence::find(input).ok()?);
        if let Some(sequence) =
            sequences.next().or(Sequences::new(&self, None)?.all().next().cloned())
        {
            return Err(RenderError::SequenceInBatch(sequence.pattern().into()));
        }
        let outputs =
            batch.pictures.iter().map(|(input, sub)| output_for(input, sub, output.as_ref()));
        let outputs: Vec<_> = outputs.collect::<Result<_, _>>()?;
        let inputs = Vec::from_iter(batch.pictures.into_iter().map(|(input, _)| input));
        check_collisions(&inputs, &self.other_files(), &outputs)?;
        if self.follows_sound() {
            let mut spectrum = Spectrum::new(self.sound.as_ref().ok_or(RenderError::NeedsSound)?)?;
            self.preset.chain.hear(|bands| spectrum.bars(self.time, bands))?;
        }
        outputs.iter().try_for_each(|output| media::create_folder_for(output))?;

        let expected = inputs.len().try_into().ok();
        let mut files = inputs.into_iter().zip(outputs);
        let notes = Notes::default();
        let task_notes = notes.clone();
        let groups = iter::from_fn(move || {
            let group: Vec<_> = files.by_ref().take(DECODED_TOGETHER).collect();
            let task =
                |(input, output)| self.task(input, output, &task_notes).unwrap_or_else(Task::Skip);
            (!group.is_empty()).then(|| group.into_par_iter().map(task).collect::<Vec<_>>())
        });
        Ok(Job::new(groups.flatten().map(Ok), Destination::Pictures, expected, notes))
    }

    fn task(&self, path: PathBuf, output: PathBuf, notes: &Notes) -> Result<Task, RenderError> {
        let header = media::read_header(&path)?;
        if header.is_animated {
            return Err(RenderError::AnimationInBatch(path));
        }
        self.check_header(&path, header)?;
        let (input, format) =
            (Input::Picture(media::read_for_gpu(&path)?), FileFormat::from_extension(&output)?);
        let (start, encoder) =
            (input.start(None), self.encoder(input.color(), &Output::Picture(format), &output)?);
        start.metadata.note().into_iter().for_each(|note| notes.add(note));

        let (mut graph, result) = self.declare(&start, self.settings(start.stored), Some(&encoder));
        graph.download(result, encoder.layout);
        if let Err(error) = graph.check() {
            return Err(RenderError::Picture { path, error: Box::new(error.into()) });
        }
        format.check_size(&output, result.size())?;
        let output = self.file(&start, &encoder, Some(format), output, notes);
        output.carry(result.size())?;
        Ok(Task::Try { graph, input: path, output })
    }
}

fn pattern(output: &Path) -> Option<(&str, &str)> {
    output.to_str()?.split_once(NAME)
}

fn is_folder(output: &Path) -> bool {
    output.to_string_lossy().ends_with(path::is_separator)
        || (output.is_dir() && Output::from_path(output).is_err())
}

/// Splits the part of a pattern before `{name}` into a folder and a file name prefix.
fn split_folder(before: &str) -> (&str, &str) {
    before.split_at(before.rfind(path::is_separator).map_or(0, |at| at + 1))
}

/// The folder that all outputs are in.
fn fixed_folder(output: &Path) -> &Path {
    pattern(output).map_or(output, |(before, _)| split_folder(before).0.as_ref())
}

fn output_for(input: &Path, subfolder: &Path, output: &Path) -> Result<PathBuf, RenderError> {
    let name = if let Some((before, after)) = pattern(output) {
        let stem = input.file_stem().unwrap_or_default();
        OsString::from_iter([split_folder(before).1.as_ref(), stem, after.as_ref()])
    } else if !is_folder(output) && output.extension().is_some() {
        return Err(RenderError::NotABatch(output.into()));
    } else if FileFormat::from_extension(input).is_ok() {
        input.file_name().unwrap_or_default().into()
    } else {
        // If `a.png` exists beside `a.bmp`, write `a.bmp.png`, so that the two outputs do not collide.
        let png = input.with_extension("png");
        let png = if png.exists() { input.with_added_extension("png") } else { png };
        png.file_name().unwrap_or_default().into()
    };
    let path = fixed_folder(output).join(subfolder).join(name);
    FileFormat::from_extension(&path)?;
    Ok(path)
}

fn check_collisions(
    inputs: &[PathBuf],
    also_read: &[PathBuf],
    outputs: &[PathBuf],
) -> Result<(), RenderError> {
    let originals: HashSet<_> =
        inputs.iter().chain(also_read).filter_map(|input| input.canonicalize().ok()).collect();
    let mut taken = HashMap::new();
    for (input, output) in inputs.iter().zip(outputs) {
        if resolve(output).is_some_and(|existing| originals.contains(&existing)) {
            return Err(RenderError::OverwritesInput(output.clone()));
        }
        if let Some(other) = taken.insert(output, input) {
            let inputs = [other.clone(), input.clone()];
            return Err(RenderError::SameOutput { inputs, output: output.clone() });
        }
    }
    Ok(())
}

/// The canonical path of the existing file that `path` will refer to once its missing folders are created.
/// For example, `new/../a.png` refers to `a.png`, although it cannot be opened yet.
fn resolve(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| media::without_detours(path).canonicalize().ok())
}
