//! What a study found, and how far it can be trusted.

use glam::UVec2;

use super::{ClockCheck, Difference, Pixels, Profile, Summary};
use crate::Standalone;

/// Fewer give no steady median.
const ENOUGH_RUNS: usize = 40;

/// What a [`Study`](super::Study) found.
#[derive(Clone, Debug, Default)]
pub struct Results {
    /// The device's name.
    pub device: String,
    /// Whether that is a software driver.
    pub software: bool,
    /// Whether it ran under validation.
    pub validated: bool,
    /// The timed runs of each row.
    pub runs: usize,
    /// The names of the parameters that were swept.
    pub parameters: Vec<String>,
    /// One for each chain, size and format.
    pub rows: Vec<Row>,
    /// Why effects were left out.
    pub skipped: Vec<String>,
}

/// One chain, at one size and in one format.
#[derive(Clone, Debug)]
pub struct Row {
    /// What tells its chain from the study's others: swept values, an effect's name, A or B.
    pub label: String,
    /// The value of each of [`Results::parameters`].
    pub values: Vec<String>,
    /// The chain, as options of the command.
    pub chain: String,
    /// The size of the input.
    pub size: UVec2,
    /// The format of the output, and of the input if that is noise.
    pub format: Pixels,
    /// Whether it was given the [`test_scene`](super::test_scene).
    pub in_test_scene: bool,
    /// F: the fastest plain copy of RGBA16F at this size.
    pub copy_us: f64,
    /// What it costs the GPU.
    pub profile: Profile,
    /// The host's time to declare, plan and record a frame.
    pub recording: Option<Summary>,
    /// How the timestamps agree with the wall clock.
    pub clock: Option<ClockCheck>,
    /// For B, from the picture of A, which is the row before.
    pub difference: Option<Difference>,
}

impl Results {
    pub(super) fn new(gpu: &Standalone, parameters: Vec<String>) -> Self {
        let (device, software) = (gpu.device().name.clone(), gpu.device().is_software());
        Self { device, software, validated: gpu.validates(), parameters, ..Self::default() }
    }

    /// Every reason to doubt the figures, in sentences.
    pub fn warnings(&self) -> Vec<String> {
        let noisy = self.rows.iter().filter(|row| row.profile.total.is_noisy()).count();
        let clocks = self.rows.iter().filter_map(|row| Some(row.clock?.disagreement()));
        let disagreement = clocks.fold(0.0, f64::max);
        let which = match self.rows.len() {
            1 => "This run was".into(),
            rows => format!("{noisy} of {rows} rows were"),
        };
        let doubts = [
            (self.software, "This is a software driver: its times say nothing about a GPU.".into()),
            (
                noisy > 0,
                format!(
                    "{which} too noisy to trust. Stop other work on the device, and run it again."
                ),
            ),
            (
                !self.software && self.runs < ENOUGH_RUNS,
                format!(
                    "A median of {} is not to be trusted; time {ENOUGH_RUNS} or more.",
                    self.runs_text()
                ),
            ),
            (
                disagreement > ClockCheck::TOLERANCE,
                format!(
                    "The timestamps are {:.0}% from the wall clock, so every time may be.",
                    100.0 * disagreement
                ),
            ),
            (
                self.validated,
                "Validation was on, which slows recording and can leave the GPU idle.".into(),
            ),
        ];
        let doubts = doubts.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text);
        doubts.chain(self.skipped.iter().map(|reason| format!("Left out: {reason}."))).collect()
    }

    pub(super) fn runs_text(&self) -> String {
        format!("{} {}", self.runs, if self.runs == 1 { "run" } else { "runs" })
    }

    /// Whether the rows differ in this.
    pub(super) fn varies<T: PartialEq>(&self, key: impl Fn(&Row) -> T) -> bool {
        self.rows.windows(2).any(|pair| key(&pair[0]) != key(&pair[1]))
    }

    /// What tells a row from the others.
    pub(super) fn name(&self, row: &Row) -> String {
        let size = self.varies(|row| row.size).then(|| row.size_name());
        let format = self.varies(|row| row.format).then(|| row.format.name().into());
        let label = (!row.label.is_empty()).then(|| row.label.clone());
        let parts: Vec<String> = [label, size, format].into_iter().flatten().collect();
        if parts.is_empty() { row.title().into() } else { parts.join(", ") }
    }
}

impl Row {
    /// Its median as a multiple of F.
    pub fn copies(&self) -> f64 {
        self.profile.total.median_us / self.copy_us
    }

    /// The bandwidth that it reaches, in 10⁹ bytes a second.
    pub fn gigabytes_per_second(&self) -> f64 {
        self.profile.total.gigabytes_per_second(self.profile.footprint.bytes_moved())
    }

    pub(super) fn size_name(&self) -> String {
        format!("{}x{}", self.size.x, self.size.y)
    }

    pub(super) fn title(&self) -> &str {
        if self.chain.is_empty() { "no effect" } else { self.chain.trim_start_matches("-e ") }
    }
}
