//! `vkfx render`

use std::io::Write;
use std::path::PathBuf;
use std::thread;

use anyhow::Result;
use vkfx::media::{self, FileFormat};
use vkfx::{Timing, Timings};

use crate::device::DeviceArgs;
use crate::failure::WrongCall;
use crate::job::JobArgs;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write; its extension picks the format: png, jpg, webp, exr or hdr
    #[arg(short, long, value_name = "FILE", allow_hyphen_values = true)]
    output: PathBuf,
    /// Print what each pass took in this one run; `vkfx profile` measures with more care
    #[arg(long)]
    timings: bool,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let format = FileFormat::from_extension(&args.output).map_err(|e| WrongCall(e.to_string()))?;
    let chain = args.job.preset()?;
    thread::scope(|scope| {
        // A driver takes about as long to start as a large photograph takes to decode.
        let opening = scope.spawn(|| args.device.open());
        let job = args.job.load(chain)?;
        format.check_size(&args.output, job.size)?;
        let graph = job.graph(format.layout(job.keep));
        graph.check()?;

        let mut gpu = opening.join().expect("opening a device does not panic")?;
        gpu.set_timing(if args.timings { Timing::Passes } else { Timing::Off });
        let report = gpu.run(&graph)?;
        let device = gpu.device().name.clone();
        scope.spawn(move || drop(gpu));
        media::write(&args.output, &report.downloads[0])?;
        report.timings.map_or(Ok(()), |timings| print_timings(&device, &timings, out))
    })
}

fn print_timings(device: &str, timings: &Timings, out: &mut impl Write) -> Result<()> {
    writeln!(out, "GPU time on {device}, in one cold run:")?;
    let passes = timings.passes.iter().map(|pass| (pass.time_us, pass.name.as_str()));
    for (time, name) in passes.chain([(timings.total_us, "total")]) {
        writeln!(out, "{time:>12.1} µs  {name}")?;
    }
    Ok(())
}
