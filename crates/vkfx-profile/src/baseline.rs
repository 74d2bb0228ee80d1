//! Loads a saved profiling run, and compares new results with it to find regressions.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, de};
use vkfx_media as media;

use super::output::table::Table;
use super::{Pixels, Results, Row};

/// The size limit for the file of a saved run.
const MAX_MIB: u64 = 64;
/// How many saved rows an error lists.
const LISTED: usize = 4;

/// Why a run cannot be compared with a saved one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum BaselineError {
    #[error(transparent)]
    File(#[from] media::Error),
    #[error("{} is not a run saved as JSON: {why}", path.display())]
    Content { path: PathBuf, why: String },
    #[error(
        "the saved run is from {saved}, and this one is on {now}, so their times do not compare"
    )]
    Device { saved: String, now: String },
    #[error("the saved run has nothing to compare with {now}; it holds {saved}")]
    NoMatch { saved: String, now: String },
}

/// The quantity by which two runs are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Median times, which must be from the same device.
    Time,
    /// Median times divided by each run's own [copy time](crate::Row::copy_us). The runs may come from
    /// different devices.
    Copies,
}

/// A run that was saved as [JSON](super::Document::Json).
#[derive(Clone, Debug)]
pub struct Baseline {
    device: String,
    rows: Vec<SavedRow>,
}

/// The fields of a saved run that a comparison needs. Any others are ignored.
#[derive(Deserialize)]
struct SavedRun {
    device: String,
    /// Absent for a run with a single row, whose fields are stored at the top level, beside `device`.
    rows: Option<Vec<SavedRow>>,
}

#[derive(Clone, Debug, Deserialize)]
struct SavedRow {
    #[serde(default)]
    label: String,
    size: [u32; 2],
    format: Option<String>,
    chain: Option<String>,
    total: SavedTotal,
    copy_us: f64,
    #[serde(default)]
    noisy: bool,
}

#[derive(Clone, Debug, Deserialize)]
struct SavedTotal {
    median_us: f64,
}

/// The comparison of one row with the matching row of the saved run.
#[derive(Clone, Debug)]
pub struct Change {
    /// The row's label, size and format, by which it is matched.
    pub row: String,
    /// The saved figure, or `None` if the saved run has no such row.
    pub saved: Option<f64>,
    /// The new figure, in the unit of the [`Measure`].
    pub now: f64,
    /// Whether the row has become slower by more than the threshold.
    pub failed: bool,
    /// Whether either run was too noisy to trust.
    pub noisy: bool,
    /// The saved row's chain, if it differs from the new row's.
    pub other_chain: Option<String>,
}

/// The comparison of a new run with a saved one. `Display` prints it as a table.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// One for each row of the new run.
    pub changes: Vec<Change>,
    device: String,
    measure: Measure,
}

impl Baseline {
    /// Reads a saved run.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, BaselineError> {
        let path = path.as_ref();
        Self::parse(&media::read_text(path, MAX_MIB)?)
            .map_err(|why| BaselineError::Content { path: path.into(), why: why.to_string() })
    }

    fn parse(text: &str) -> serde_json::Result<Self> {
        let SavedRun { device, rows } = serde_json::from_str(text)?;
        let rows = rows.map_or_else(|| serde_json::from_str(text).map(|only| vec![only]), Ok)?;
        rows.iter().try_for_each(SavedRow::check)?;
        Ok(Self { device, rows })
    }

    /// Checks that a run on `device` can be compared with this baseline. [`Measure::Time`] needs the same
    /// device.
    pub fn check_device(&self, device: &str, measure: Measure) -> Result<(), BaselineError> {
        if measure == Measure::Time && device != self.device {
            return Err(BaselineError::Device { saved: self.device.clone(), now: device.into() });
        }
        Ok(())
    }

    /// Compares rows that have the same label, size and format. A row fails if it is slower by more than
    /// `threshold`, which is a fraction of the saved figure: 0.1 allows 10%.
    pub fn compare(
        &self,
        results: &Results,
        measure: Measure,
        threshold: f64,
    ) -> Result<Comparison, BaselineError> {
        self.check_device(&results.device, measure)?;
        let figure = |time, copy| if measure == Measure::Time { time } else { time / copy };
        let change = |row: &Row| {
            let key = key(&row.label, row.size.into(), row.format.name());
            let old = self.rows.iter().find(|saved| saved.key() == key);
            let saved = old.map(|old| figure(old.total.median_us, old.copy_us));
            let now = figure(row.profile.total.median_us, row.copy_us);
            Change {
                row: key,
                saved,
                now,
                failed: saved.is_some_and(|saved| now > saved * (1.0 + threshold)),
                noisy: row.profile.total.is_noisy() || old.is_some_and(|old| old.noisy),
                other_chain: old.and_then(|old| old.chain.clone()).filter(|old| *old != row.chain),
            }
        };
        let changes: Vec<_> = results.rows.iter().map(change).collect();
        if changes.iter().all(|change| change.saved.is_none()) {
            return Err(BaselineError::NoMatch {
                saved: some_of(self.rows.iter().map(SavedRow::key)),
                now: some_of(changes.iter().map(|change| change.row.clone())),
            });
        }
        Ok(Comparison { changes, device: self.device.clone(), measure })
    }
}

impl SavedRow {
    /// Both times are used as divisors, so they must be positive.
    fn check(&self) -> serde_json::Result<()> {
        let times = [("total.median_us", self.total.median_us), ("copy_us", self.copy_us)];
        match times.into_iter().find(|(_, time)| *time <= 0.0) {
            Some((name, time)) => {
                Err(de::Error::custom(format!("`{name}` is {time}, not positive")))
            }
            None => Ok(()),
        }
    }

    fn key(&self) -> String {
        key(&self.label, self.size, self.format.as_deref().unwrap_or(Pixels::Rgba16F.name()))
    }
}

fn key(label: &str, [width, height]: [u32; 2], format: &str) -> String {
    format!("{label} {width}x{height} {format}").trim().into()
}

fn some_of(keys: impl ExactSizeIterator<Item = String>) -> String {
    let count = keys.len();
    let listed = keys.take(LISTED).collect::<Vec<_>>().join(", ");
    match count {
        0 => "no row".into(),
        1..=LISTED => listed,
        _ => format!("{listed} and {} more", count - LISTED),
    }
}

impl Comparison {
    /// How many rows are slower by more than the threshold.
    pub fn failures(&self) -> usize {
        self.changes.iter().filter(|change| change.failed).count()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, digits) = if self.measure == Measure::Time { ("µs", 1) } else { ("× F", 2) };
        let [saved, now] = ["saved", "now"].map(|when| format!("{when} {unit}"));
        let mut table = Table::new(1, ["row", &saved, &now, "change", ""]);
        for Change { row, saved, now, failed, noisy, other_chain } in &self.changes {
            let notes = [
                failed.then(|| "TOO SLOW".into()),
                saved.is_none().then(|| "not in the saved run".into()),
                noisy.then(|| "noisy".into()),
                other_chain.as_ref().map(|chain| format!("the saved chain is `{chain}`")),
            ];
            table.push([
                row.clone(),
                saved.map_or(String::new(), |saved| format!("{saved:.digits$}")),
                format!("{now:.digits$}"),
                saved
                    .map_or(String::new(), |saved| format!("{:+.1}%", 100.0 * (now / saved - 1.0))),
                notes.into_iter().flatten().collect::<Vec<String>>().join("; "),
            ]);
        }
        write!(f, "Beside the saved run, from {}:\n{table}", self.device)
    }
}
