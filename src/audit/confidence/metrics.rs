//! The figures for one series or one class.

use super::{Recalibration, Settings};
use crate::stats::band::consistency_band;
use crate::stats::bins::{self, Bin};
use crate::stats::floor::Floor;
use crate::stats::forecasts::Forecasts;
use crate::stats::interval::{Interval, wilson};
use crate::stats::rng::Rng;
use crate::stats::scores::{self, Scores};
use crate::stats::smooth::smooth_ece;
use serde::{Deserialize, Serialize};

/// Rounding must not save a class that sits exactly on a threshold.
const SLACK: f64 = 1e-12;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Metrics {
    /// The class; absent overall.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub n: u64,
    pub mean_confidence: f64,
    pub accuracy: f64,
    pub accuracy_interval: Interval,
    pub gap: f64,
    pub gap_interval: Interval,
    pub brier: f64,
    pub brier_interval: Interval,
    pub log_loss: Option<f64>,
    pub auroc: Option<f64>,
    pub corp: Corp,
    pub smooth_ece: f64,
    pub bins: Vec<BinRow>,
    pub ece: f64,
    pub mce: f64,
    pub ece_floor: EceFloor,
    pub flagged: bool,
    #[serde(default)]
    pub verdict: super::verdict::Verdict,
    /// Empty below 50 rows.
    pub recalibration: Vec<Recalibration>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BinRow {
    pub lower: f64,
    pub upper: f64,
    pub n: u64,
    pub mean_confidence: f64,
    pub accuracy: f64,
    pub interval: Interval,
}

impl BinRow {
    pub(super) fn all(bins: &[Bin]) -> Vec<Self> {
        let row = |bin: &Bin| Self {
            lower: bin.lower,
            upper: bin.upper,
            n: bin.n as u64,
            mean_confidence: bin.stated / bin.n,
            accuracy: bin.hits / bin.n,
            interval: wilson(bin.hits, bin.n),
        };
        bins.iter().map(row).collect()
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct EceFloor {
    pub mean: f64,
    pub p95: f64,
    pub p_value: f64,
}

impl EceFloor {
    pub(super) fn of(bins: &[Bin], rng: &mut Rng) -> Self {
        let Floor { mean, p95, p_value } = Floor::of(bins, rng);
        Self { mean, p95, p_value }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Corp {
    pub mcb: f64,
    pub dsc: f64,
    pub unc: f64,
    /// `[from, to, value]` for each level stretch of the isotonic curve.
    pub curve: Vec<[f64; 3]>,
    /// `[confidence, low, high]` along the 90% consistency band.
    pub band: Vec<[f64; 3]>,
}

impl Settings {
    /// The random stream for one job on one class.
    pub(super) fn stream(&self, job: &str, class: Option<&str>) -> Rng {
        Rng::stream(self.seed, &format!("{job}/{}", class.unwrap_or_default()), u64::from(class.is_some()))
    }
}

impl Metrics {
    pub(super) fn of(
        name: Option<&str>,
        sample: &Forecasts,
        settings: &Settings,
        banded: bool,
        earlier: Option<&Self>,
    ) -> Self {
        let unbinned = earlier.cloned().unwrap_or_else(|| Self::unbinned(name, sample, settings, banded));
        let bins = settings.binning.apply(sample);
        let ece = bins::ece(&bins);
        let off = ece + SLACK >= settings.ece_threshold || unbinned.gap.abs() + SLACK >= settings.gap_threshold;
        Self {
            ece,
            mce: bins::mce(&bins),
            ece_floor: EceFloor::of(&bins, &mut settings.stream("floor", name)),
            bins: BinRow::all(&bins),
            flagged: unbinned.n >= settings.min_samples && off,
            recalibration: Vec::new(),
            ..unbinned
        }
    }

    fn unbinned(name: Option<&str>, sample: &Forecasts, settings: &Settings, banded: bool) -> Self {
        let scores = Scores::of(sample);
        let scores::Corp { mcb, dsc, unc, curve } = scores::Corp::of(sample, &scores);
        let band = if banded { consistency_band(sample, &mut settings.stream("band", name)) } else { Vec::new() };
        let band = band.into_iter().map(|(p, [low, high])| [p, low, high]).collect();
        Self {
            name: name.map(str::to_owned),
            n: sample.n() as u64,
            mean_confidence: scores.mean_confidence,
            accuracy: scores.accuracy,
            accuracy_interval: wilson((scores.accuracy * sample.n()).round(), sample.n()),
            gap: scores.gap,
            gap_interval: scores.gap_interval,
            brier: scores.brier,
            brier_interval: scores.brier_interval,
            log_loss: scores.log_loss,
            auroc: scores.auroc,
            corp: Corp {
                mcb,
                dsc,
                unc,
                band,
                curve: curve.iter().map(|block| [block.from, block.to, block.value()]).collect(),
            },
            smooth_ece: smooth_ece(sample),
            ..Self::default()
        }
    }
}
