//! The library's typed interface. It wraps the crate's own types, so that those can change.

use crate::audit::breakdown::Measurement;
use crate::audit::confidence;
use crate::audit::finding::{Finding, Tone};
use crate::error::{Error, Result};
use crate::import::source::{OnDisk, Source};
use crate::options::Options;
use crate::reading::detect::detect_each;
use crate::report::{self, Body};
use std::fmt::Write;
use std::path::Path;

/// A finished report of any audit.
///
/// Where a function takes `options`, each is a flag of the command, without the dashes, and its value.
pub struct Report(report::Report);

/// The main figures of one series of probabilities, or of one of its classes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// The series' name, or the class's.
    pub name: String,
    /// The number of rows.
    pub n: u64,
    /// The mean of the stated probabilities.
    pub mean_confidence: f64,
    /// The share of rows that came true.
    pub accuracy: f64,
    /// Mean confidence minus accuracy: above 0 is overconfident.
    pub gap: f64,
    /// The gap's 95% interval.
    pub gap_interval: [f64; 2],
    /// The mean squared error of the probabilities.
    pub brier: f64,
    /// The expected calibration error.
    pub ece: f64,
    /// The mean ECE of a perfectly calibrated forecaster on the same probabilities.
    pub ece_floor: f64,
    /// `None` if every outcome is the same.
    pub auroc: Option<f64>,
    /// The tone of its verdict.
    pub tone: Tone,
    /// A series' classes, by name.
    pub classes: Vec<Metrics>,
}

impl Report {
    /// The confidence audit of answers: each stated confidence, from 0 to 1, and whether it was right.
    /// For probabilities of an event, give the option `("reading", "event")`.
    ///
    /// # Errors
    ///
    /// Slices that are empty or differ in length, a number outside 0 to 1, or a bad option.
    pub fn from_slices(confidences: &[f64], outcomes: &[bool], options: &[(&str, &str)]) -> Result<Self> {
        if confidences.len() != outcomes.len() {
            return Err(Error::input(format!(
                "there are {} confidences and {} outcomes",
                confidences.len(),
                outcomes.len()
            )));
        }
        if let Some(index) = confidences.iter().position(|p| !(0.0..=1.0).contains(p)) {
            return Err(Error::input(format!(
                "the confidence at index {index} is {}, not from 0 to 1",
                confidences[index]
            )));
        }
        let mut table = "confidence,correct\n".to_owned();
        confidences.iter().zip(outcomes).for_each(|(p, hit)| _ = writeln!(table, "{p},{hit}"));
        Self::from_bytes(&[("slices.csv", table.as_bytes())], options)
    }

    /// The report of files in memory, each its name and its content.
    ///
    /// # Errors
    ///
    /// A file that cannot be read, or a bad option.
    pub fn from_bytes(files: &[(&str, &[u8])], options: &[(&str, &str)]) -> Result<Self> {
        Self::of(&files.iter().map(|file| file as &dyn Source).collect::<Vec<_>>(), options)
    }

    /// The report of files on disk, which are read a piece at a time.
    ///
    /// # Errors
    ///
    /// A file that cannot be read or that changes while it is read, or a bad option.
    pub fn from_files(paths: &[impl AsRef<Path>], options: &[(&str, &str)]) -> Result<Self> {
        let open = |path: &Path| match path.metadata() {
            Ok(details) => Ok(OnDisk::new(path, &details)),
            Err(error) => Err(Error::from(error).in_file(&path.to_string_lossy())),
        };
        let files = paths.iter().map(|path| open(path.as_ref())).collect::<Result<Vec<_>>>()?;
        let report = Self::of(&files.iter().map(|file| file as &dyn Source).collect::<Vec<_>>(), options);
        // A change also explains any error in reading, so it is reported first.
        files.iter().try_for_each(|file| file.check_unchanged().map_err(|error| error.in_file(file.name())))?;
        report
    }

    fn of(sources: &[&dyn Source], settings: &[(&str, &str)]) -> Result<Self> {
        let mut options = Options::default();
        options.set_all(settings)?;
        let mut report = report::Report::of(detect_each(sources, &options)?, &options, &|_| {})?;
        report.seal(&sources.iter().map(|&source| report::sha256(source)).collect::<Result<Vec<_>>>()?);
        Ok(Self(report))
    }

    /// The worst tone among the findings. The covariance audit only describes, and has none.
    pub fn status(&self) -> Option<Tone> {
        self.0.status()
    }

    /// The worst first.
    pub fn findings(&self) -> &[Finding] {
        &self.0.findings
    }

    /// One for each series of probabilities in a confidence or agent-log report. Every other figure is in the JSON.
    pub fn metrics(&self) -> Vec<Metrics> {
        let all = match &self.0.body {
            Body::Confidence(result) => &result.series[..],
            Body::AgentLog(log) => &log.series[..],
            _ => &[],
        };
        let one = |series: &confidence::Series| Metrics {
            name: series.name.clone(),
            classes: series.classes.iter().map(Metrics::of).collect(),
            ..Metrics::of(&series.overall)
        };
        all.iter().map(one).collect()
    }

    /// Canonical JSON: the same bytes that `credence analyze` writes.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }
}

impl Metrics {
    fn of(metrics: &confidence::Metrics) -> Self {
        let &confidence::Metrics { n, mean_confidence, accuracy, gap, gap_interval, brier, ece, auroc, .. } = metrics;
        let (name, ece_floor, tone) = (metrics.label().to_owned(), metrics.ece_floor.mean, metrics.verdict.tone());
        Self {
            name,
            n,
            mean_confidence,
            accuracy,
            gap,
            gap_interval,
            brier,
            ece,
            ece_floor,
            auroc,
            tone,
            classes: Vec::new(),
        }
    }
}
