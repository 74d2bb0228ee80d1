//! `vkfx check`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use vkfx::Preset;

#[derive(clap::Args)]
pub struct Args {
    /// Presets, by file or by name
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

/// Prints the command line that each good preset stands for. It needs no device.
pub fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let mut failed = 0;
    for file in &args.files {
        match Preset::open(file) {
            Ok(preset) => writeln!(out, "{}: ok: {}", file.display(), preset.command_line())?,
            Err(error) => {
                crate::failure::say(error);
                failed += 1;
            }
        }
    }
    ensure!(failed == 0, "{failed} of {} failed the check", args.files.len());
    Ok(())
}
