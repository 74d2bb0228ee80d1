//! A saved run, and how a new one compares with it.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::output::table::Table;
use super::{Pixels, Results, Row};
use crate::media;

/// The largest saved run.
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

/// What is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Median times, which must be from the same device.
    Time,
    /// Multiples of each run's own F, from any device.
    Copies,
}

/// A run that was saved as [JSON](super::Document::Json).
#[derive(Clone, Debug)]
pub struct Baseline {
    device: String,
    rows: Vec<Saved>,
}

#[derive(Clone, Debug)]
struct Saved {
    key: String,
    chain: Option<String>,
    median_us: f64,
    copy_us: f64,
    noisy: bool,
}

/// One row beside its saved self.
#[derive(Clone, Debug)]
pub struct Change {
    /// Its label, size and format.
    pub row: String,
    /// `None` if the saved run lacks it.
    pub saved: Option<f64>,
    /// In the unit of the [`Measure`].
    pub now: f64,
    /// Whether it is slower by more than the threshold.
    pub failed: bool,
    /// Whether either run was too noisy to trust.
    pub noisy: bool,
    /// The saved chain, if that is another.
    pub other_chain: Option<String>,
}

/// A run beside a saved one. It prints as a table.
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
            .map_err(|why| BaselineError::Content { path: path.into(), why })
    }

    fn parse(text: &str) -> Result<Self, String> {
        let run: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let device = run["device"].as_str().ok_or("it names no `device`")?.into();
        let rows = run["rows"].as_array().map_or(std::slice::from_ref(&run), Vec::as_slice);
        Ok(Self { device, rows: rows.iter().map(Saved::parse).collect::<Result<_, _>>()? })
    }

    /// Whether runs on this device can be compared with it.
    pub fn check_device(&self, device: &str, measure: Measure) -> Result<(), BaselineError> {
        if measure == Measure::Time && device != self.device {
            return Err(BaselineError::Device { saved: self.device.clone(), now: device.into() });
        }
        Ok(())
    }

    /// Compares rows of the same label, size and format. One fails if it is slower by more than
    /// `threshold`, a share of the saved figure.
    pub fn compare(
        &self,
        results: &Results,
        measure: Measure,
        threshold: f64,
    ) -> Result<Comparison, BaselineError> {
        self.check_device(&results.device, measure)?;
        let figure = |time, copy| if measure == Measure::Time { time } else { time / copy };
        let change = |row: &Row| {
            let key = key(&row.label, row.size.to_array().map(u64::from), row.format.name());
            let old = self.rows.iter().find(|saved| saved.key == key);
            let saved = old.map(|old| figure(old.median_us, old.copy_us));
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
                saved: some_of(self.rows.iter().map(|saved| &saved.key)),
                now: some_of(changes.iter().map(|change| &change.row)),
            });
        }
        Ok(Comparison { changes, device: self.device.clone(), measure })
    }
}

impl Saved {
    fn parse(row: &Value) -> Result<Self, String> {
        let positive = |value: &Value, name| {
            value
                .as_f64()
                .filter(|&time| time > 0.0)
                .ok_or(format!("`{name}` is not a positive number"))
        };
        let size = row["size"][0].as_u64().zip(row["size"][1].as_u64());
        let size = size.ok_or("`size` is not two whole numbers")?;
        let format = row["format"].as_str().unwrap_or(Pixels::Rgba16F.name());
        Ok(Self {
            key: key(row["label"].as_str().unwrap_or_default(), size.into(), format),
            chain: row["chain"].as_str().map(String::from),
            median_us: positive(&row["total"]["median_us"], "total.median_us")?,
            copy_us: positive(&row["copy_us"], "copy_us")?,
            noisy: row["noisy"] == true,
        })
    }
}

fn key(label: &str, [width, height]: [u64; 2], format: &str) -> String {
    format!("{label} {width}x{height} {format}").trim().into()
}

fn some_of<'a>(keys: impl ExactSizeIterator<Item = &'a String>) -> String {
    let count = keys.len();
    let listed = keys.take(LISTED).cloned().collect::<Vec<_>>().join(", ");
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
