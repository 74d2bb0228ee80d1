//! What the examples share: each opens a window, or writes a picture when given `-o`.

use std::path::PathBuf;

use clap::Parser;
use vkfx::glam::UVec2;
use vkfx::media::{self, FileFormat};
use vkfx::window::{UserInput, Window};
use vkfx::{Format, Graph, Options, Picture, Settings, Standalone};

#[derive(Parser)]
#[command(about = "Shows an effect in a window, or writes it to a file")]
struct Args {
    /// Write this picture, and open no window
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The picture's width and height, unless the example has its own
    #[arg(long, num_args = 2, value_names = ["W", "H"])]
    size: Option<Vec<u32>>,
    /// The time to start from, in seconds
    #[arg(long, default_value_t = 0.0, allow_negative_numbers = true)]
    time: f64,
    /// Start with the clock stopped
    #[arg(long)]
    paused: bool,
    /// Turn on Vulkan validation
    #[arg(long)]
    validate: bool,
}

pub fn run(
    title: &str,
    usual_size: UVec2,
    settings: Settings,
    mut scene: impl FnMut(&mut Graph, &mut UserInput) -> Picture,
) -> anyhow::Result<()> {
    let Args { output, size, time, paused, validate } = Args::parse();
    let chosen_size = size.as_deref().map(UVec2::from_slice);
    let size = chosen_size.unwrap_or(usual_size);
    Graph::check_size(size)?;
    let settings = Settings { time, ..settings };
    let options = Options { validate, build_ahead: output.is_none(), ..Default::default() };
    let Some(path) = output else {
        let window = Window { size, paused, options, ..Window::new(title) };
        return Ok(window.show(settings, |g, input| {
            input.size = chosen_size.unwrap_or(input.size);
            scene(g, input)
        })?);
    };
    let mut g = Graph::new(settings);
    let picture = scene(&mut g, &mut UserInput::idle(size));
    g.download(picture, FileFormat::from_extension(&path)?.layout(Format::Rgba8));
    let report = Standalone::with_options(&options)?.run(&g)?;
    Ok(media::write(path, &report.downloads[0])?)
}
