//! What a set of metrics amounts to, once chance is allowed for.

use crate::audit::confidence::Metrics;
use crate::import::predictions::Reading;
use crate::options::catalogue;
use crate::present::document::{Cell, Tone};
use crate::report::Report;

/// The size of error that matters, from the report's thresholds.
#[derive(Clone, Copy)]
pub struct Judge {
    ece: f64,
    gap: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    TooHigh,
    TooLow,
    /// Off in both directions.
    Uneven,
    /// More than chance, but less than the thresholds.
    Slight,
    TooFew,
    Holds,
}

impl Judge {
    pub fn of(report: &Report) -> Self {
        Self { ece: report.setting(&catalogue::ECE_THRESHOLD), gap: report.setting(&catalogue::GAP_THRESHOLD) }
    }

    pub fn verdict(self, metrics: &Metrics) -> Verdict {
        let [low, high] = metrics.gap_interval;
        let large = metrics.flagged || metrics.ece >= self.ece || metrics.gap.abs() >= self.gap;
        let leans = low > 0.0 || high < 0.0;
        let precise = metrics.ece_floor.p95 < self.ece && low.abs().max(high.abs()) < self.gap;
        match metrics.ece_floor.p_value <= 0.05 || leans {
            true if precise && !large => Verdict::Slight,
            true if !leans && metrics.gap.abs() < 0.9 * metrics.ece => Verdict::Uneven,
            true if metrics.gap > 0.0 => Verdict::TooHigh,
            true => Verdict::TooLow,
            false if precise && !large => Verdict::Holds,
            false => Verdict::TooFew,
        }
    }

    pub fn cell(self, metrics: &Metrics, reading: Reading) -> Cell {
        let verdict = self.verdict(metrics);
        verdict.tone().mark(verdict.words(reading))
    }
}

impl Verdict {
    pub fn words(self, reading: Reading) -> &'static str {
        match (self, reading) {
            (Self::TooHigh, Reading::TopLabel) => "Overconfident",
            (Self::TooLow, Reading::TopLabel) => "Underconfident",
            (Self::TooHigh, Reading::Event) => "Forecasts too high",
            (Self::TooLow, Reading::Event) => "Forecasts too low",
            (Self::Uneven, _) => "Miscalibrated",
            (Self::Slight, _) => "Slightly off",
            (Self::TooFew, _) => "Too little data to tell",
            (Self::Holds, _) => "Holds up",
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::TooHigh | Self::TooLow | Self::Uneven => Tone::Problem,
            Self::Slight => Tone::Neutral,
            Self::TooFew => Tone::Unknown,
            Self::Holds => Tone::Good,
        }
    }
}
