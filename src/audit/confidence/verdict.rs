//! What a set of metrics amounts to, once chance is allowed for.

use crate::audit::confidence::Metrics;
use crate::audit::finding::Tone;
use crate::model::predictions::Reading;
use crate::options::catalogue::ConfidenceOptions;
use serde::{Deserialize, Serialize};

/// The size of error that matters, from the report's thresholds.
#[derive(Clone, Copy)]
pub struct Judge {
    ece: f64,
    gap: f64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    TooHigh,
    TooLow,
    /// Off in both directions.
    Uneven,
    /// More than chance, but less than the thresholds.
    Slight,
    #[default]
    TooFew,
    Holds,
}

impl Judge {
    pub fn of(options: &ConfidenceOptions) -> Self {
        Self { ece: options.ece_threshold, gap: options.gap_threshold }
    }

    /// Gives every set of metrics its verdict.
    pub fn judge(self, all: &mut [super::Series]) {
        for series in all {
            for metrics in series.classes.iter_mut().chain([&mut series.overall]) {
                metrics.verdict = self.verdict(metrics);
            }
        }
    }

    fn verdict(self, metrics: &Metrics) -> Verdict {
        let [low, high] = metrics.gap_interval;
        let large = metrics.flagged || metrics.ece >= self.ece || metrics.gap.abs() >= self.gap;
        let leans = low > 0.0 || high < 0.0;
        let precise = metrics.ece_floor.p95 < self.ece && low.abs().max(high.abs()) < self.gap;
        match metrics.ece_floor.p_value <= 0.05 || leans {
            true if precise && !large => Verdict::Slight,
            true if metrics.gap.abs() < 0.5 * metrics.ece => Verdict::Uneven,
            true if metrics.gap > 0.0 => Verdict::TooHigh,
            true => Verdict::TooLow,
            false if precise && !large => Verdict::Holds,
            false => Verdict::TooFew,
        }
    }
}

impl Verdict {
    pub fn words(self, reading: Reading) -> &'static str {
        match (self, reading) {
            (Self::TooHigh, Reading::TopLabel) => "Overconfident",
            (Self::TooLow, Reading::TopLabel) => "Underconfident",
            (Self::TooHigh, _) => "Forecasts too high",
            (Self::TooLow, _) => "Forecasts too low",
            (Self::Uneven, _) => "Miscalibrated",
            (Self::Slight, _) => "Slightly off",
            (Self::TooFew, _) => "Too little data to tell",
            (Self::Holds, _) => "Holds up",
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::TooHigh | Self::TooLow | Self::Uneven => Tone::Problem,
            Self::Slight => Tone::Ok,
            Self::TooFew => Tone::Unknown,
            Self::Holds => Tone::Ok,
        }
    }
}
