//! `vkfx list`

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};
use vkfx::param::{Kind, Param};
use vkfx::{Blend, Preset, Stage, effects};

const EXAMPLES: &str = "Examples:
  vkfx list
  vkfx list bloom
  vkfx list --presets";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The built-in effect or the shader file whose parameters to show
    effect: Option<String>,
    /// Print JSON, with every parameter
    #[arg(long)]
    json: bool,
    /// List the built-in presets instead
    #[arg(long, conflicts_with_all = ["effect", "json"])]
    presets: bool,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    if args.presets {
        return print_presets(out);
    }
    let all = || effects::all().into_iter().map(Stage::new);
    match (args.effect.as_deref().map(Stage::open).transpose()?, args.json) {
        (Some(stage), true) => writeln!(out, "{:#}", describe(&stage))?,
        (None, true) => {
            writeln!(out, "{:#}", all().map(|stage| describe(&stage)).collect::<Value>())?
        }
        (Some(stage), false) => print_params(&stage, out)?,
        (None, false) => {
            let width = all().map(|stage| stage.info().name.len()).max().unwrap_or_default();
            for stage in all() {
                let info = stage.info();
                writeln!(out, "{:width$}  {}", info.name, info.about)?;
            }
        }
    }
    Ok(())
}

fn print_presets(out: &mut impl Write) -> Result<()> {
    let width = Preset::names().map(str::len).max().unwrap_or_default();
    for name in Preset::names() {
        writeln!(out, "{name:width$}  {}", Preset::named(name)?.about)?;
    }
    Ok(())
}

/// The parameters, with the effect's own mode as the default of `blend`.
fn params(stage: &Stage) -> impl Iterator<Item = Param> {
    let common = Stage::common_params().iter().cloned().map(|mut param| {
        if param.name == "blend" {
            param.default = Some(Blend::NAMES[stage.info().blend as usize].into());
        }
        param
    });
    stage.info().params.iter().cloned().chain(common)
}

fn print_params(stage: &Stage, out: &mut impl Write) -> Result<()> {
    writeln!(out, "{}: {}\n", stage.info().name, stage.info().about)?;
    for param in params(stage) {
        let unit = if param.kind == Kind::Length { " px" } else { "" };
        let values = match (param.kind, param.range) {
            (Kind::Choice, _) => param.choices.join(" | "),
            (kind, Some([min, max])) => format!("{}, {min} to {max}{unit}", kind.name()),
            (kind, None) => kind.name().into(),
        };
        let default = param.default.map_or("optional".into(), |text| format!("default {text}"));
        writeln!(out, "  {} ({values}; {default})\n      {}", param.name, param.about)?;
    }
    Ok(())
}

fn describe(stage: &Stage) -> Value {
    let param = |Param { name, about, kind, choices, default, range }| {
        let choices = (kind == Kind::Choice).then_some(choices);
        json!({
            "name": name, "type": kind.name(), "default": default, "range": range,
            "choices": choices, "about": about,
        })
    };
    let params: Value = params(stage).map(param).collect();
    json!({ "name": stage.info().name, "about": stage.info().about, "params": params })
}
