//! `vkfx compile`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use vkfx::ir::Program;
use vkfx::{EffectFile, media};

use crate::message::{WrongCall, say};

const EXTENSION: &str = "vkfx";

const EXAMPLES: &str = "Examples:
  vkfx compile mine.glsl -o mine.vkfx";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An effect file, or a shader of any dialect
    file: PathBuf,
    /// Where to write it, or - for standard output [default: FILE with the extension .vkfx]
    #[arg(short, long, value_name = "FILE.vkfx")]
    output: Option<PathBuf>,
}

pub fn run(Args { file, output }: &Args, out: &mut impl Write) -> Result<()> {
    if output.as_deref().is_some_and(crate::pipe::is_named) {
        return Ok(out.write_all(&compile(file)?)?);
    }
    let output = output.clone().unwrap_or_else(|| file.with_extension(EXTENSION));
    // So no slip can replace a source file.
    if output.extension() != Some(EXTENSION.as_ref()) || file.extension() == output.extension() {
        Err(WrongCall(format!(
            "the output's name must end in .{EXTENSION}, and the source's must not"
        )))?;
    }
    media::check_writable(&output)?;
    media::write_bytes(&output, &compile(file)?)?;
    Ok(writeln!(out, "{}", output.display())?)
}

/// The notes are shown here, where the author can still act on them.
fn compile(file: &Path) -> Result<Vec<u8>> {
    let bytes = EffectFile::compile(file)?;
    let Program { name, notes, .. } = Program::from_bytes(&bytes)?;
    notes.iter().for_each(|note| say(format_args!("{name}: {note}")));
    Ok(bytes)
}
