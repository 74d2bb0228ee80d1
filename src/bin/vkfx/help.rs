//! `vkfx completions` and `vkfx man`, which follow from the options' declarations.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::{Arg, Command};
use clap_complete::Shell;
use vkfx::{Preset, effects};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  vkfx completions bash > vkfx.bash && source vkfx.bash
  vkfx completions zsh > _vkfx")]
pub struct CompletionArgs {
    /// The shell to write them for
    shell: Shell,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  vkfx man > vkfx.1
  vkfx man ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write a page for each command into this folder [default: print the main page]
    folder: Option<PathBuf>,
}

pub fn completions(args: &CompletionArgs, command: Command, out: &mut impl Write) -> Result<()> {
    let mut command = command.mut_subcommands(|command| command.mut_args(with_built_in_names));
    // The generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "vkfx", &mut script);
    Ok(out.write_all(&script)?)
}

/// Only for completing: these arguments also take files.
fn with_built_in_names(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "effect" | "effects" => {
            let all = effects::all().leak();
            arg.value_parser(Vec::from_iter(all.iter().map(|effect| effect.info().name)))
        }
        "presets" if arg.get_action().takes_values() => {
            arg.value_parser(Vec::from_iter(Preset::names()))
        }
        _ => arg,
    }
}

pub fn man(ManArgs { folder }: &ManArgs, command: Command, out: &mut impl Write) -> Result<()> {
    let Some(folder) = folder else {
        return Ok(clap_mangen::Man::new(command).render(out)?);
    };
    let written =
        fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder));
    written.map_err(|error| anyhow!("cannot write to {}: {error}", folder.display()))
}
