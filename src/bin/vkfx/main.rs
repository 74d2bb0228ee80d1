//! The `vkfx` command: a thin host over the library's public API.

mod chain;
mod check;
mod compile;
mod device;
mod failure;
mod graph;
#[cfg(unix)]
mod interrupt;
mod job;
mod list;
mod new;
mod profile;
mod render;
mod view;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Runs effects on pictures through a Vulkan render graph, and times them.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  vkfx render -i photo.jpg -e blur sigma=8 -o soft.png
  vkfx render -i photo.jpg -e blur sigma=0s:16/2s:0:ease --duration 2 -o focus.mp4
  vkfx view -i photo.jpg -e light-rays
  vkfx profile --size 3840x2160 -e blur sigma=16
  vkfx new mine && vkfx view -i photo.jpg -e mine.glsl
  vkfx list blur";

#[derive(Subcommand)]
enum Command {
    /// Run a chain of effects, and write the result to a file
    Render(render::Args),
    /// Tune a chain in a window, with live timings; with no chain, open the gallery
    View(view::Args),
    /// Time each pass of a chain on the GPU
    Profile(profile::Args),
    /// Print a chain's plan: passes, images, memory and barriers
    Graph(graph::Args),
    /// List the effects, or the parameters of one
    List(list::Args),
    /// Write a working shader file to start an effect from
    New(new::Args),
    /// Check shaders and presets, and report errors by file and line
    Check(check::Args),
    /// Compile an effect for a host program that has no shader compiler
    Compile(compile::Args),
    /// List the Vulkan devices, and why any of them cannot be used
    Devices,
}

fn main() -> ExitCode {
    let out = &mut io::stdout();
    let result = match Cli::parse().command {
        Command::Render(args) => render::run(&args, out),
        Command::View(args) => view::run(&args),
        Command::Profile(args) => profile::run(&args, out),
        Command::Graph(args) => graph::run(&args, out),
        Command::List(args) => list::run(&args, out),
        Command::Check(args) => check::run(&args, out),
        Command::New(args) => new::run(&args, out),
        Command::Compile(args) => compile::run(&args, out),
        Command::Devices => device::list(out),
    };
    result.and_then(|()| Ok(out.flush()?)).map_or_else(failure::report, |()| ExitCode::SUCCESS)
}
