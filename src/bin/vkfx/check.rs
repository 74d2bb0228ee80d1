//! `vkfx check`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use vkfx::{EffectFile, Preset};

const EXAMPLES: &str = "Examples:
  vkfx check mine.glsl film.toml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Shader files, and presets by name or as .toml files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

/// It needs no device.
pub fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let mut failed = 0;
    for file in &args.files {
        match check(file) {
            Ok(summary) => writeln!(out, "{}: ok: {summary}", file.display())?,
            Err(error) => {
                crate::message::say(error);
                failed += 1;
            }
        }
    }
    ensure!(failed == 0, "{failed} of {} failed the check", args.files.len());
    Ok(())
}

/// The command line that a preset stands for, or a shader's parameters.
fn check(file: &Path) -> Result<String> {
    if file.extension().map_or(!file.is_file(), |extension| extension.eq_ignore_ascii_case("toml"))
    {
        return Ok(Preset::open(file)?.command_line());
    }
    let effect = EffectFile::open(file)?.effect;
    effect
        .notes()
        .iter()
        .for_each(|note| crate::message::say(format_args!("{}: {note}", file.display())));
    let names: Vec<&str> = effect.info().params.iter().map(|param| &*param.name).collect();
    Ok(if names.is_empty() {
        "no parameters".into()
    } else {
        format!("parameters {}", names.join(", "))
    })
}
