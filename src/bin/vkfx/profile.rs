//! `vkfx profile`

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};
use vkfx::{Profile, Profiler, Summary};

use crate::device::DeviceArgs;
use crate::job::JobArgs;

#[derive(clap::Args)]
pub struct Args {
    /// The number of timed frames [default: 100, or 5 on a software driver]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    runs: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let job = args.job.load(args.job.preset()?)?;
    job.graph(vkfx::Layout::HALF).check()?;
    let mut gpu = args.device.open()?;
    gpu.check_size(job.size)?;
    let device = gpu.device().name.clone();

    let input = job.input.clone().unwrap_or_else(|| Profiler::noise(job.size));
    let mut profiler = Profiler::new(&mut gpu, &input)?;
    profiler.settings = job.settings;
    profiler.runs = args.runs.map_or(profiler.runs, |runs| runs as usize);
    let Profile { total, passes } = profiler.profile(|g, source, target| {
        let start = g.import(source);
        let result = job.render.apply(g, start);
        g.export(result, target);
    })?;
    let (copy_us, runs, size) = (profiler.copy_floor()?, profiler.runs, job.size);

    if args.json {
        let passes: Value = passes.iter().map(|(name, time)| summary(Some(name), time)).collect();
        let report = json!({
            "device": device, "size": size.to_array(), "runs": runs, "copy_us": copy_us,
            "total": summary(None, &total), "passes": passes,
        });
        return Ok(writeln!(out, "{report:#}")?);
    }
    writeln!(
        out,
        "{device}, {}x{}, {runs} runs; one copy takes {copy_us:.1} µs\n",
        size.x, size.y
    )?;
    writeln!(out, "{:>11} {:>11} {:>11} {:>7}  pass", "median µs", "min µs", "p95 µs", "copies")?;
    for (name, Summary { median_us, min_us, p95_us }) in
        passes.into_iter().chain([("total".into(), total)])
    {
        let copies = median_us / copy_us;
        writeln!(out, "{median_us:>11.1} {min_us:>11.1} {p95_us:>11.1} {copies:>7.2}  {name}")?;
    }
    Ok(())
}

fn summary(name: Option<&str>, time: &Summary) -> Value {
    let times = [("median_us", time.median_us), ("min_us", time.min_us), ("p95_us", time.p95_us)];
    let name = name.map(|name| ("name", Value::from(name)));
    name.into_iter().chain(times.map(|(key, time)| (key, time.into()))).collect()
}
