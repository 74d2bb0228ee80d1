//! `vkfx graph`

use std::io::Write;

use anyhow::Result;
use vkfx::Plan;
use vkfx::media::FileFormat;

use crate::job::JobArgs;

const EXAMPLES: &str = "Examples:
  vkfx graph -e blur sigma=16 -e tonemap
  vkfx graph --preset dream --dot > plan.dot";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print the plan for Graphviz
    #[arg(long)]
    dot: bool,
    #[command(flatten)]
    job: JobArgs,
}

/// The plan of rendering the chain to a PNG. It needs no device.
pub fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let job = args.job.load(args.job.preset()?)?;
    let graph = job.graph(FileFormat::Png.layout(job.keep));
    let plan = Plan::new(&graph)?;
    Ok(out.write_all(if args.dot { plan.dot() } else { plan.to_string() }.as_bytes())?)
}
