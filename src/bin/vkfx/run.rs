//! `vkfx run`

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, anyhow};
use clap::ArgAction;
use vkfx::layer::{Key, Recipe, options};
use vkfx::preset::PresetError;

use crate::chain::ChainArgs;
use crate::job::LookArgs;

const EXAMPLES: &str = "Examples:
  vkfx run -e sharpen -e fxaa -- vkcube
  vkfx run --preset film.toml --timings -- vkcube";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print each pass's time on the GPU, every five seconds
    #[arg(long)]
    timings: bool,
    /// Leave an SRGB swapchain as it is, for a game that turns dark. This costs a copy
    #[arg(long)]
    keep_format: bool,
    /// The key that switches the chain on and off, such as F10, or none [default: Home]
    #[arg(long, value_name = "KEY")]
    toggle_key: Option<Key>,
    /// The key that saves the frame before and after the chain [default: End]
    #[arg(long, value_name = "KEY")]
    screenshot_key: Option<Key>,
    /// Where screenshots go [default: the current folder]
    #[arg(long, value_name = "FOLDER")]
    screenshots: Option<PathBuf>,
    /// In an HDR swapchain, the brightness that effects take for white [default: 203]
    #[arg(long, value_name = "NITS", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    white_nits: Option<u16>,
    /// The program to run, and its arguments
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    program: Vec<OsString>,
    #[command(flatten, next_help_heading = "Chain")]
    chain: ChainArgs,
    #[command(flatten)]
    look: LookArgs,
    /// Give each effect a dispatch of its own, to time them singly
    #[arg(long = "no-fusion", action = ArgAction::SetFalse)]
    fusion: bool,
}

pub fn run(args: &Args) -> Result<()> {
    // A mistake on the command line cannot be mended while the program runs. One in a preset's file can: the
    // layer reports it, and waits for the next save.
    if let Err(error) = args.chain.preset(args.look.look())
        && !matches!(error.downcast_ref(), Some(PresetError::Invalid { .. }))
    {
        return Err(error);
    }
    let folder = env::current_dir()?;
    let recipe = Recipe::new(&folder, args.chain.links(), args.look.look(), args.fusion);
    let screenshots =
        args.screenshots.clone().or(env::var_os(options::SCREENSHOTS).map(Into::into));
    let texts = [
        (options::RECIPE, Some(recipe.to_variable())),
        (options::TIMINGS, args.timings.then(|| "1".into())),
        (options::KEEP_FORMAT, args.keep_format.then(|| "1".into())),
        (options::TOGGLE_KEY, args.toggle_key.map(|key| key.to_string())),
        (options::SCREENSHOT_KEY, args.screenshot_key.map(|key| key.to_string())),
        (options::WHITE_NITS, args.white_nits.map(|nits| nits.to_string())),
    ];
    let mut program = Command::new(&args.program[0]);
    program.args(&args.program[1..]);
    program.envs(texts.into_iter().filter_map(|(name, value)| Some((name, value?))));
    program.env(options::SCREENSHOTS, folder.join(screenshots.unwrap_or_default()));
    crate::layer::add_to(&mut program)?;
    // The program takes this process over, so its signals and its exit status are the command's own.
    let error = program.exec();
    Err(anyhow!("cannot run {}: {error}", args.program[0].display()))
}
