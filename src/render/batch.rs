//! Many pictures, each rendered once.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::iter;
use std::path::{self, Path, PathBuf};

use rayon::prelude::*;

use super::job::{Destination, Job, Task};
use super::{Notes, Render, RenderError, Start};
use crate::media::{self, FileFormat, Output, Spectrum};

/// Stands for an input's name without its extension.
const NAME: &str = "{name}";
/// Enough to keep a device busy, and few enough for the memory that large photographs take.
const DECODED_TOGETHER: usize = 4;

/// The pictures in a folder, known by their extensions, in order of name.
/// Hidden files and subfolders are left out.
pub fn pictures_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, RenderError> {
    let folder = folder.as_ref();
    let hidden =
        |path: &Path| path.file_name().is_some_and(|n| n.to_string_lossy().starts_with('.'));
    let mut files = media::list_folder(folder)?;
    files
        .retain(|path| !hidden(path) && !path.is_dir() && FileFormat::from_extension(path).is_ok());
    files.sort();
    if files.is_empty() { Err(RenderError::NoPictures(folder.into())) } else { Ok(files) }
}

impl Render {
    /// Whether an output's name is for [`pictures`](Self::pictures): a folder, or one with `{name}`.
    pub fn is_batch_output(output: &Path) -> bool {
        pattern(output).is_some() || is_folder(output)
    }

    /// The job of rendering many pictures. `output` is a folder, in which each keeps its name and
    /// format, or a pattern such as `out/{name}_soft.jpg`.
    ///
    /// No input is overwritten. One that cannot be used is [skipped](super::Outcome::skipped).
    pub fn pictures(
        mut self,
        inputs: Vec<PathBuf>,
        output: impl AsRef<Path>,
    ) -> Result<Job, RenderError> {
        let outputs = inputs.iter().map(|input| output_for(input, output.as_ref()));
        let outputs: Vec<_> = outputs.collect::<Result<_, _>>()?;
        check_collisions(&inputs, &outputs)?;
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

    fn task(&self, input: PathBuf, output: PathBuf, notes: &Notes) -> Result<Task, RenderError> {
        let start = Start::from(media::read(&input)?);
        let format = Output::Picture(FileFormat::from_extension(&output)?);
        match self.graph(&start, self.settings(start.stored), &format) {
            Ok((graph, size)) => {
                format.check_size(&output, size)?;
                let output = self.picture_file(&start, output, notes)?;
                Ok(Task::Try { graph, input, output })
            }
            Err(error) => Err(RenderError::Picture { path: input, error: Box::new(error.into()) }),
        }
    }
}

fn pattern(output: &Path) -> Option<(&str, &str)> {
    output.to_str()?.split_once(NAME)
}

fn is_folder(output: &Path) -> bool {
    output.to_string_lossy().ends_with(path::is_separator)
        || (output.is_dir() && Output::from_path(output).is_err())
}

fn output_for(input: &Path, output: &Path) -> Result<PathBuf, RenderError> {
    let path = if let Some((before, after)) = pattern(output) {
        OsString::from_iter([
            before.as_ref(),
            input.file_stem().unwrap_or_default(),
            after.as_ref(),
        ])
        .into()
    } else if is_folder(output) || output.extension().is_none() {
        output.join(input.file_name().unwrap_or_default())
    } else {
        return Err(RenderError::NotABatch(output.into()));
    };
    FileFormat::from_extension(&path)?;
    Ok(path)
}

fn check_collisions(inputs: &[PathBuf], outputs: &[PathBuf]) -> Result<(), RenderError> {
    let originals: HashSet<_> =
        inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let mut taken = HashMap::new();
    for (input, output) in inputs.iter().zip(outputs) {
        if output.canonicalize().is_ok_and(|existing| originals.contains(&existing)) {
            return Err(RenderError::OverwritesInput(output.clone()));
        }
        if let Some(other) = taken.insert(output, input) {
            let inputs = [other.clone(), input.clone()];
            return Err(RenderError::SameOutput { inputs, output: output.clone() });
        }
    }
    Ok(())
}
