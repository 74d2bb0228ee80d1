//! From file to file: blurs pictures and video with the `vkfx` command, and with libvips,
//! ImageMagick and ffmpeg, which must be installed.
//!
//! `cargo bench --bench command` prints the tables. Times are those of whole processes, start-up
//! included. The files go under `TMPDIR`; point it at `/dev/shm` to leave the disk out.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::available_parallelism;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use vkfx::Standalone;

/// Blurs from file to file, with vkfx and with other programs.
#[derive(Parser)]
struct Args {
    /// [default: both]
    #[arg(value_parser = ["stills", "video"])]
    only: Option<String>,
    /// [default: 300, or 10 on a software driver]
    #[arg(long)]
    frames: Option<u32>,
    /// In pixels
    #[arg(long, default_value_t = 8.0)]
    sigma: f32,
    /// Each time is the median of so many runs
    #[arg(long, default_value = "3")]
    runs: NonZero<usize>,
    /// The command to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_vkfx"))]
    vkfx: PathBuf,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

struct Bench {
    folder: tempfile::TempDir,
    runs: usize,
}

impl Bench {
    /// What the program wrote to standard error.
    fn run(&self, program: &Path, words: &str) -> Result<String> {
        let mut command = Command::new(program);
        let output = command.args(words.split_whitespace()).current_dir(&self.folder).output();
        let output = output.with_context(|| format!("cannot run {}", program.display()))?;
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        ensure!(output.status.success(), "{command:?} failed: {messages}");
        Ok(messages)
    }

    /// The median seconds of a command, in whose words `OUT` stands for `output`.
    fn time(&self, program: &Path, words: &str, output: &str) -> Result<f64> {
        let mut times = Vec::new();
        for _ in 0..self.runs {
            // Freeing a gigabyte is no part of the work.
            fs::remove_file(self.folder.path().join(output)).ok();
            let start = Instant::now();
            self.run(program, &words.replace("OUT", output))?;
            times.push(start.elapsed().as_secs_f64());
        }
        times.sort_by(f64::total_cmp);
        Ok(times[times.len() / 2])
    }
}

fn main() -> Result<()> {
    let Args { only, frames, sigma, runs, vkfx, .. } = Args::parse();
    let vkfx = vkfx.canonicalize()?;
    // Closed again at once: a driver starts sooner while another process keeps the device awake.
    let device = Standalone::new()?.device().clone();
    let bench = Bench { folder: tempfile::tempdir()?, runs: runs.get() };
    println!("{}, {} cores, sigma {sigma}", device.name, available_parallelism()?);
    if only.as_deref() != Some("video") {
        stills(&bench, &vkfx, sigma)?;
    }
    if only.as_deref() != Some("stills") {
        video(&bench, &vkfx, sigma, frames.unwrap_or(if device.is_software() { 10 } else { 300 }))?;
    }
    Ok(())
}

fn stills(bench: &Bench, vkfx: &Path, sigma: f32) -> Result<()> {
    println!("\n| Picture | vkfx, s | libvips, s | ImageMagick, s |\n|---|--:|--:|--:|");
    bench.run(vkfx, "render --size 640x426 -e ray-march -e tonemap -o scene.png")?;
    for (width, height) in [(640, 426), (8660, 5774)] {
        for format in ["jpg", "png"] {
            let (input, output) = (format!("in.{format}"), format!("out.{format}"));
            let enlarge = format!("-e resize width={width} height={height} -e grain size=1");
            bench.run(vkfx, &format!("render -i scene.png {enlarge} -o {input}"))?;
            // In gamma space, where the others work. By default libvips ends its Gaussian at a
            // fifth of its height, and the other two at about a two-hundredth.
            let commands = [
                (vkfx, format!("render -i {input} --space gamma -e blur sigma={sigma} -o OUT")),
                ("vips".as_ref(), format!("gaussblur {input} OUT {sigma} --min-ampl 0.005")),
                ("convert".as_ref(), format!("{input} -blur 0x{sigma} OUT")),
            ];
            print!("| {width} × {height}, {} |", format.to_uppercase());
            for (program, words) in commands {
                print!(" {:.2} |", bench.time(program, &words, &output)?);
            }
            println!();
        }
    }
    Ok(())
}

fn video(bench: &Bench, vkfx: &Path, sigma: f32, frames: u32) -> Result<()> {
    let ffmpeg = Path::new("ffmpeg");
    let source = format!("-f lavfi -i testsrc2=size=1920x1080:rate=30 -frames:v {frames}");
    bench.run(ffmpeg, &format!("{source} -pix_fmt yuv420p in.y4m"))?;

    println!("\n| {frames} frames of 1080p | vkfx, s | ffmpeg, s | Ratio |\n|---|--:|--:|--:|");
    let (blur, gblur) = (format!("-e blur sigma={sigma}"), format!("-vf gblur=sigma={sigma}"));
    let rows = [
        ("First picture, to PNG", blur.as_str(), format!("{gblur} -frames:v 1"), "png"),
        ("All frames, no effect", "", String::new(), "y4m"),
        ("All frames, blurred", &blur, gblur, "y4m"),
    ];
    for (work, effect, filter, format) in rows {
        // In gamma space, which is where gblur works.
        let ours = format!("render -i in.y4m --space gamma {effect} -o OUT");
        let ours = bench.time(vkfx, &ours, &format!("ours.{format}"))?;
        let theirs =
            bench.time(ffmpeg, &format!("-i in.y4m {filter} OUT"), &format!("theirs.{format}"))?;
        println!("| {work} | {ours:.2} | {theirs:.2} | {:.2} |", ours / theirs);
    }

    let length = |name| Ok::<_, anyhow::Error>(fs::metadata(bench.folder.path().join(name))?.len());
    ensure!(length("ours.y4m")?.abs_diff(length("in.y4m")?) < 100, "frames are missing");
    let log = bench.run(ffmpeg, "-i ours.y4m -i theirs.y4m -lavfi psnr -f null -")?;
    let luma = log.split_once("PSNR y:").and_then(|(_, rest)| rest.split_whitespace().next());
    println!("\nThe two blurs agree to {} dB in luma.", luma.context("ffmpeg gave no PSNR")?);
    Ok(())
}
