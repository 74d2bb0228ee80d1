//! `vkfx render`

use std::io::Write;
use std::path::PathBuf;
use std::thread;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use vkfx::media::{FrameRange, FrameRate, Output, Seconds, Sound};
use vkfx::render::{self, Animation, Job, Render};
use vkfx::{Preset, Timing, Timings};

use crate::device::DeviceArgs;
use crate::failure::{WrongCall, say};
use crate::job::JobArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Further pictures or folders, as in `-i *.jpg`
    #[arg(value_name = "INPUT", requires = "input")]
    more_inputs: Vec<PathBuf>,
    /// The file to write: a picture (png, jpg, webp, exr, hdr), a sequence (frame_%04d.png) or an
    /// animation (gif, mp4, webm, mov, y4m). For several inputs, a folder or out/{name}.png
    #[arg(short, long, value_name = "FILE", allow_hyphen_values = true)]
    output: PathBuf,
    /// Print what each pass took in the last frame; `vkfx profile` measures with more care
    #[arg(long)]
    timings: bool,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    animation: AnimationArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Animation")]
struct AnimationArgs {
    /// The length, in seconds [default: the input video's, or the sound's]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    duration: Option<Seconds>,
    /// Frames a second, such as 60 or 30000/1001 [default: the input video's, or 30]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    fps: Option<FrameRate>,
    /// Only frames A to B − 1, the same as in a whole run
    #[arg(long, value_name = "A..B")]
    frames: Option<FrameRange>,
    /// Round every rate to whole cycles in the duration, so that the end leads into the start
    #[arg(long = "loop")]
    looping: bool,
    /// A sound for the video, and for `radial-bars values=spectrum` [default: the input video's]
    #[arg(long, value_name = "FILE")]
    sound: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    #[cfg(unix)]
    crate::interrupt::clean_up_on_signal()?;
    let preset = args.job.preset()?;
    let animated =
        matches!(Output::from_path(&args.output), Ok(Output::Sequence(..) | Output::Animation(_)));
    let moves = animated && preset.chain.motions().next().is_some();
    // A driver takes about as long to start as a large photograph takes to decode.
    let (job, gpu) = thread::scope(|scope| {
        let opening = scope.spawn(|| args.device.open_for(moves));
        (args.job(preset), opening.join().expect("opening a device does not panic"))
    });
    let (job, mut gpu) = (job?, gpu?);
    gpu.set_timing(if args.timings { Timing::Passes } else { Timing::Off });
    let device = gpu.device().name.clone();

    let bar = progress_bar(job.expected());
    let outcome = job.run(gpu, |_| bar.inc(1))?;
    drop(bar);
    outcome.timings.map_or(Ok(()), |timings| print_timings(&device, &timings, out))?;
    outcome.skipped.iter().for_each(|reason| say(format_args!("skipped: {reason}")));
    let (written, skipped) = (outcome.written, outcome.skipped.len());
    ensure!(skipped == 0, "{written} written, {skipped} skipped");
    Ok(())
}

impl Args {
    fn job(&self, preset: Preset) -> Result<Job> {
        let AnimationArgs { duration, fps: rate, frames, looping, ref sound } = self.animation;
        let animation = Animation { duration, rate, frames: frames.unwrap_or_default(), looping };
        let sound = sound.as_ref().map(Sound::open).transpose()?;
        let render = Render { sound, ..self.job.render(preset)? };

        let inputs = [self.job.inputs(), &self.more_inputs].concat();
        let is_batch = match &inputs[..] {
            [] => false,
            [input] => input.is_dir() || Render::is_batch_output(&self.output),
            _ => true,
        };
        if !is_batch {
            Output::from_path(&self.output).map_err(|error| WrongCall(error.to_string()))?;
            return Ok(render.frames(self.job.input()?, animation, &self.output)?);
        }
        if animation != Animation::default() {
            Err(WrongCall("an animation takes one input file and names one output".into()))?;
        }
        let mut pictures = Vec::new();
        for input in inputs {
            pictures.extend(if input.is_dir() { render::pictures_in(input)? } else { vec![input] });
        }
        Ok(render.pictures(pictures, &self.output)?)
    }
}

/// It shows only on a terminal.
pub fn progress_bar(length: Option<u32>) -> ProgressBar {
    let template = match length {
        Some(0 | 1) => return ProgressBar::hidden(),
        Some(_) => "{wide_bar} {pos}/{len}, {per_sec:1}, {eta} left",
        None => "{spinner} {pos}, {per_sec:1}",
    };
    ProgressBar::with_draw_target(length.map(u64::from), ProgressDrawTarget::stderr())
        .with_style(ProgressStyle::with_template(template).expect("the template is well formed"))
        .with_finish(ProgressFinish::AndClear)
}

fn print_timings(device: &str, timings: &Timings, out: &mut impl Write) -> Result<()> {
    writeln!(out, "GPU time on {device}, in one cold run:")?;
    let passes = timings.passes.iter().map(|pass| (pass.time_us, pass.name.as_str()));
    for (time, name) in passes.chain([(timings.total_us, "total")]) {
        writeln!(out, "{time:>12.1} µs  {name}")?;
    }
    Ok(())
}
