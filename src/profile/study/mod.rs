//! What to time.

mod run;
mod trial;

use super::SweepError;
use super::sweep::{MAX_CHAINS, Sweep};
use crate::media::Still;
use crate::render::Render;
use crate::{Layout, Stage, effects};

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
    /// In place of [`Profiler::runs`](super::Profiler::runs).
    pub runs: Option<usize>,
    /// How much is measured.
    pub detail: Detail,
    /// Whether every chain without depth or camera gets the [`test_scene`](super::test_scene), not only those that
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
}

impl Case {
    fn with(mut self, sweep: &Sweep, value: &str) -> Result<Self, SweepError> {
        self.render.preset.chain.stages[sweep.stage].set(&sweep.param, value)?;
        self.label = format!("{} {}={value}", self.label, sweep.title).trim().into();
        self.values.push(value.into());
        Ok(self)
    }
}
