//! What to time, and the order in which it is timed.

use std::cell::LazyCell;

use glam::UVec2;

use super::sweep::{MAX_CHAINS, Sweep};
use super::trial::Trial;
use super::{Difference, Profiler, Results, Row, SweepError, Work, test_scene};
use crate::media::Still;
use crate::render::Render;
use crate::{
    Bitmap, Camera, Error, Format, GraphError, Layout, Plan, Stage, Standalone, Timing, effects,
};

/// The images between which a chain is timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pixels {
    /// Linear half floats, which need no conversion.
    Rgba16F,
    /// 8-bit sRGB with straight alpha. Decoding, encoding and dithering are part of the cost.
    Srgb8,
}

impl Pixels {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Rgba16F, Self::Srgb8];

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        if self == Self::Rgba16F { "rgba16f" } else { "srgb8" }
    }

    pub(super) fn layout(self) -> Layout {
        if self == Self::Rgba16F { Layout::HALF } else { Layout::SRGB8 }
    }
}

/// How much is measured of each chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Its time as a whole.
    Total,
    /// Each pass and effect too.
    Passes,
    /// Also the driver's statistics, the host's time and the clock check: a second or more a chain.
    Full,
}

/// Chains to time at some sizes and in some formats.
///
/// ```
/// use vkfx::profile::{Document, Study};
/// use vkfx::{Chain, Standalone, glam::uvec2, render::Render};
///
/// let blur = Render::new(Chain::from_words(["blur"])?);
/// let study = Study::sweep(blur, &["sigma=1,2"])?;
/// let results = study.run(&mut Standalone::new()?, &[uvec2(64, 64)], || ())?;
/// assert_eq!(results.format(Document::Csv).lines().count(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Study {
    /// In place of noise. It fixes the size, and `formats` are then only those of the output.
    pub input: Option<Still>,
    /// Each chain is timed in each.
    pub formats: Vec<Pixels>,
    /// In place of [`Profiler::runs`].
    pub runs: Option<usize>,
    /// How much is measured.
    pub detail: Detail,
    /// Whether every chain without depth or camera gets the [`test_scene`], not only those that
    /// need it.
    pub scene: bool,
    cases: Vec<Case>,
    parameters: Vec<String>,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Series,
    /// The chains take turns, and their pictures are compared.
    Versus,
    /// A chain that cannot run is left out.
    Survey,
}

#[derive(Clone, Debug)]
struct Case {
    label: String,
    values: Vec<String>,
    render: Render,
}

impl Study {
    /// One chain.
    pub fn of(render: Render) -> Self {
        Self::new(Kind::Series, [(String::new(), render)])
    }

    /// Two chains in turns, with the difference between their pictures.
    pub fn versus(a: Render, b: Render) -> Self {
        Self::new(Kind::Versus, [("A".into(), a), ("B".into(), b)])
    }

    /// Each built-in effect alone, with its defaults and the settings of `render`. The chain of
    /// that, if it has one, comes last.
    pub fn every_effect(render: Render) -> Self {
        let alone = effects::all().into_iter().map(|effect| {
            let (name, mut render) = (effect.info().name.to_string(), render.clone());
            render.preset.chain.stages = vec![Stage::new(effect)];
            (name, render)
        });
        let own =
            (!render.preset.chain.stages.is_empty()).then(|| ("chain".into(), render.clone()));
        Self::new(Kind::Survey, alone.chain(own))
    }

    /// A chain with one or two parameters at every combination of their values.
    ///
    /// Each sweep is `NAME=VALUES`, where `EFFECT.NAME` or `POSITION.NAME` chooses among stages.
    /// Values are a list, `1,2,4`, with `;` between vectors; even steps, `0..1:5`; or multiples,
    /// `1..128:x2`. A choice or a truth without `=` takes all its values.
    pub fn sweep(render: Render, sweeps: &[impl AsRef<str>]) -> Result<Self, SweepError> {
        let parse = |text: &dyn AsRef<str>| Sweep::parse(text.as_ref(), &render.preset.chain);
        let sweeps: Vec<_> = sweeps.iter().map(|text| parse(text)).collect::<Result<_, _>>()?;
        match &sweeps[..] {
            [a, b] if (a.stage, &a.param) == (b.stage, &b.param) => {
                return Err(SweepError::Twice(b.title.clone()));
            }
            [_] | [_, _] => {}
            other => return Err(SweepError::Count(other.len())),
        }
        if sweeps.iter().map(|sweep| sweep.values.len()).product::<usize>() > MAX_CHAINS {
            return Err(SweepError::TooLong);
        }
        let mut study = Self::of(render);
        for sweep in sweeps {
            let cases = study
                .cases
                .iter()
                .flat_map(|case| sweep.values.iter().map(|value| case.clone().with(&sweep, value)));
            study.cases = cases.collect::<Result<_, _>>()?;
            study.parameters.push(sweep.title);
        }
        Ok(study)
    }

    fn new(kind: Kind, cases: impl IntoIterator<Item = (String, Render)>) -> Self {
        let case = |(label, render)| Case { label, values: Vec::new(), render };
        Self {
            input: None,
            formats: vec![Pixels::Rgba16F],
            runs: None,
            detail: Detail::Total,
            scene: false,
            cases: cases.into_iter().map(case).collect(),
            parameters: Vec::new(),
            kind,
        }
    }

    /// How many rows it gives at each size.
    pub fn rows_per_size(&self) -> usize {
        self.cases.len() * self.formats.len()
    }

    /// Times it, and calls `progress` after each row. `sizes` count only without an input.
    ///
    /// All pipelines of a size and format are built first, so that one warm-up serves its rows.
    pub fn run(
        &self,
        gpu: &mut Standalone,
        sizes: &[UVec2],
        mut progress: impl FnMut(),
    ) -> Result<Results, Error> {
        let sizes = self.input.as_ref().map_or(sizes.into(), |input| vec![input.bitmap.size()]);
        sizes.iter().try_for_each(|&size| gpu.check_size(size))?;
        let mut results = Results::new(gpu, self.parameters.clone());
        let mut rows = Vec::new();
        for size in sizes {
            let (scene, mut floor) = (LazyCell::new(|| test_scene(size)), None);
            for &format in &self.formats {
                let mut profiler = match &self.input {
                    Some(input) => Profiler::new(gpu, &input.bitmap)?,
                    None => Profiler::on_noise(gpu, size, format.layout())?,
                };
                profiler.runs = self.runs.unwrap_or(profiler.runs).max(1);
                results.runs = profiler.runs;
                let trials =
                    self.trials(profiler.input(), format, &|| scene.clone(), &mut results.skipped)?;
                let plans = trials.iter().map(|trial| Plan::new(&trial.graph));
                profiler.gpu().pipeline_builder().build(&plans.collect::<Result<Vec<_>, _>>()?)?;
                let copy_us = floor.map_or_else(|| profiler.copy_floor(), Ok)?;
                floor = Some(copy_us);
                for rivals in trials.chunks(if self.kind == Kind::Versus { 2 } else { 1 }) {
                    let measured = self.measure(&mut profiler, rivals, format, copy_us)?;
                    rows.extend(rivals.iter().map(|trial| trial.case).zip(measured));
                    rivals.iter().for_each(|_| progress());
                }
            }
        }
        if self.kind == Kind::Survey {
            rows.sort_by_key(|&(case, _)| case);
        }
        results.rows = rows.into_iter().map(|(_, row)| row).collect();
        Ok(results)
    }

    fn trials(
        &self,
        input: &Bitmap,
        format: Pixels,
        scene: &dyn Fn() -> (Bitmap, Camera),
        skipped: &mut Vec<String>,
    ) -> Result<Vec<Trial>, GraphError> {
        let stored = self.input.as_ref().map_or(Format::Rgba8, |input| input.stored);
        let mut trials = Vec::new();
        for (index, Case { render, .. }) in self.cases.iter().enumerate() {
            let declare = |render| Trial::new(index, render, input, stored, format);
            let mut trial = declare(render.clone());
            let has_none = render.depth.is_none() && render.camera.is_none();
            if has_none && (self.scene || trial.needs_scene()) {
                let (depth, camera) = scene();
                trial =
                    declare(Render { depth: Some(depth), camera: Some(camera), ..trial.render });
                trial.in_test_scene = true;
            }
            match trial.graph.check() {
                Ok(()) => trials.push(trial),
                Err(error @ GraphError::Effect { .. }) if self.kind == Kind::Survey => {
                    let reason = error.to_string();
                    skipped.extend((!skipped.contains(&reason)).then_some(reason));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(trials)
    }

    fn measure(
        &self,
        profiler: &mut Profiler,
        rivals: &[Trial],
        format: Pixels,
        copy_us: f64,
    ) -> Result<Vec<Row>, Error> {
        let (picture, size) = (rivals[0].output_size, rivals[rivals.len() - 1].output_size);
        if size != picture {
            return Err(
                GraphError::SizeMismatch { what: "second chain's result", size, picture }.into()
            );
        }
        profiler.set_output(size, format.layout())?;
        let works: Vec<_> = rivals.iter().map(Trial::work).collect();
        let turns: Vec<_> =
            rivals.iter().zip(&works).map(|(trial, work)| (trial.settings, work as Work)).collect();
        let timing = if self.detail == Detail::Total { Timing::Total } else { Timing::Passes };
        let mut rows = Vec::new();
        for (trial, profile) in rivals.iter().zip(profiler.alternate(&turns, timing)?) {
            let Case { label, values, render } = &self.cases[trial.case];
            let fusion = if render.fusion { "" } else { " --no-fusion" };
            rows.push(Row {
                label: label.clone(),
                values: values.clone(),
                chain: (render.preset.command_line() + fusion).trim().into(),
                size: profiler.input().size(),
                format,
                in_test_scene: trial.in_test_scene,
                copy_us,
                profile,
                recording: None,
                clock: None,
                difference: None,
            });
        }
        if self.detail == Detail::Full {
            for (trial, row) in rivals.iter().zip(&mut rows) {
                trial.add_details(profiler, row)?;
            }
        }
        if let [a, b] = rivals {
            let mut picture = |trial: &Trial| profiler.gpu().run(&trial.graph);
            let (a, b) = (picture(a)?.downloads.remove(0), picture(b)?.downloads.remove(0));
            rows[1].difference = Difference::between(&a, &b);
        }
        Ok(rows)
    }
}

impl Case {
    fn with(mut self, sweep: &Sweep, value: &str) -> Result<Self, SweepError> {
        self.render.preset.chain.stages[sweep.stage].set(&sweep.param, value)?;
        self.label = format!("{} {}={value}", self.label, sweep.title).trim().into();
        self.values.push(value.into());
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Chain;

    #[test]
    fn a_survey_has_every_effect_and_a_scene_only_where_one_is_needed() {
        let size = UVec2::splat(64);
        let study = Study::every_effect(Render::new(Chain::from_words(["fill"]).unwrap()));
        let (input, mut skipped) = (Profiler::noise(size), Vec::new());
        let trials =
            study.trials(&input, Pixels::Srgb8, &|| test_scene(size), &mut skipped).unwrap();
        assert_eq!(trials.len() + skipped.len(), effects::all().len() + 1, "{skipped:?}");
        let in_scene = |label| {
            let trial = trials.iter().find(|trial| study.cases[trial.case].label == label);
            trial.map(|trial| trial.in_test_scene)
        };
        let found = ["scanner-pulse", "light-rays", "chain"].map(in_scene);
        assert_eq!(found, [Some(true), Some(false), Some(false)]);
    }
}
