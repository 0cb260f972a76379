//! The covariance audit: a vehicle's error beside the uncertainty it declared. It only describes.

use crate::error::{Error, Result};
use crate::model::beliefs::{Record, Saved, record_name};
use crate::stats::sum;

/// The names of the two ratios in the artifact.
pub const RATIOS: [&str; 2] = ["position_error_to_uncertainty_ratio", "orientation_error_to_uncertainty_ratio"];
pub const AGGREGATES: [&str; 3] = ["min", "max", "mean"];

#[derive(Clone, PartialEq)]
pub struct Row {
    /// `available` here means usable: the covariance is there and its trace is above 0.
    pub record: Record,
    /// √trace, then the position and orientation errors divided by it.
    pub derived: [Option<f64>; 3],
}

#[derive(Clone)]
pub struct Artifact {
    pub source_sha256: String,
    pub rows: Vec<Row>,
    /// For each of [`RATIOS`], each of [`AGGREGATES`].
    pub aggregates: [[Option<f64>; 3]; 2],
}

impl Artifact {
    /// The hash is left for the caller to fill in.
    pub fn of(records: &[Record]) -> Result<Self> {
        let row = |(index, record): (usize, &Record)| {
            let root = record
                .trace
                .as_ref()
                .map(|trace| trace.value())
                .filter(|&trace| record.available && trace > 0.0)
                .map(f64::sqrt);
            let derived = [
                root,
                root.map(|root| record.position_error.value() / root),
                root.map(|root| record.orientation_error.value() / root),
            ];
            if derived.iter().flatten().any(|value| !value.is_finite()) {
                return Err(Error::input("its ratio of error to √trace overflows").within(&record_name(index)));
            }
            Ok(Row { record: Record { available: root.is_some(), ..record.clone() }, derived })
        };
        let mut artifact = Self {
            source_sha256: String::new(),
            rows: records.iter().enumerate().map(row).collect::<Result<_>>()?,
            aggregates: Default::default(),
        };
        artifact.aggregates = [0, 1].map(|ratio| {
            // Among equal values, such as 0.0 and -0.0, the first wins, as in Python.
            let min = artifact.ratios(ratio).reduce(|best, next| if next < best { next } else { best });
            let max = artifact.ratios(ratio).reduce(|best, next| if next > best { next } else { best });
            [min, max, min.map(|_| sum::compensated(artifact.ratios(ratio)) / artifact.usable() as f64)]
        });
        if artifact.aggregates.as_flattened().iter().flatten().any(|value| !value.is_finite()) {
            let largest =
                |row: &Row| row.derived[1..].iter().flatten().fold(0.0, |largest: f64, value| largest.max(value.abs()));
            let (index, _) =
                artifact.rows.iter().map(largest).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
            return Err(
                Error::input("its ratio is so large that the sum for the mean overflows").within(&record_name(index))
            );
        }
        Ok(artifact)
    }

    fn ratios(&self, ratio: usize) -> impl Iterator<Item = f64> {
        self.rows.iter().filter_map(move |row| row.derived[1 + ratio])
    }

    pub fn usable(&self) -> usize {
        self.rows.iter().filter(|row| row.record.available).count()
    }

    /// A ratio's mean as CPython 3.11 and earlier add it up.
    pub fn naive_mean(&self, ratio: usize) -> Option<f64> {
        self.aggregates[ratio][2].map(|_| sum::naive(self.ratios(ratio)) / self.usable() as f64)
    }

    /// Checks a saved artifact's version, hash and counts. Its figures are taken as they stand.
    pub fn from_saved(saved: Saved) -> Result<Self> {
        let damaged = |cause: String| Error::input(format!("the artifact is damaged: {cause}"));
        let text =
            |key: &str| saved.scalars.get(key).map(String::as_str).ok_or_else(|| damaged(format!("{key} is missing")));
        if let Some(version) = saved.scalars.get("analysis_version").filter(|version| *version != "1") {
            return Err(Error::input(format!("its analysis_version is {version}, and only 1 can be read")));
        }
        let hash = text("source_belief_report_sha256")?
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .filter(|hash| hash.len() == 64 && hash.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')));
        let source_sha256 = hash
            .ok_or_else(|| damaged("source_belief_report_sha256 is not 64 lowercase hex digits".into()))?
            .to_owned();
        let (total, usable) =
            (saved.records.len(), saved.records.iter().filter(|(record, _)| record.available).count());
        for (key, count) in [
            ("total_records", total),
            ("records_usable_for_calibration", usable),
            ("records_not_usable", total - usable),
        ] {
            if text(key)? != count.to_string() {
                return Err(damaged(format!(
                    "its counts do not add up: {key} is {}, and the records give {count}",
                    text(key)?
                )));
            }
        }
        let mut aggregates = [[None; 3]; 2];
        for (ratio, values) in RATIOS.iter().zip(&mut aggregates) {
            for (aggregate, value) in AGGREGATES.iter().zip(values) {
                let key = format!("{ratio}_{aggregate}");
                *value = serde_json::from_str(text(&key)?)
                    .map_err(|_| damaged(format!("{key} is neither a number nor null")))?;
            }
        }
        let rows = saved.records.into_iter().map(|(record, derived)| Row { record, derived }).collect();
        Ok(Self { source_sha256, rows, aggregates })
    }
}
