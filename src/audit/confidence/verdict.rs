//! Gives every set of metrics its verdict, so that an honest report has a problem at most once in twenty.

use super::result::{Metrics, Series, Verdict};
use crate::audit::breakdown::risk::{PartKind, RISK, RiskShares};
use crate::model::predictions::Reading;
use crate::options::catalogue::ConfidenceOptions;

/// How these series and their parts share `risk`.
pub fn risk_shares(all: &[Series], risk: f64) -> RiskShares {
    let tests = all.iter().flat_map(|series| {
        let classes = if series.classes_by_outcome { 0 } else { series.classes.len() };
        [(PartKind::Class, classes), (PartKind::Choice, series.choices.len())]
            .into_iter()
            .chain(series.breakdown.tests())
    });
    RiskShares::of(risk, all.len(), tests)
}

/// The size of error that matters, from the report's thresholds.
#[derive(Clone, Copy)]
pub struct Judge {
    ece: f64,
    gap: f64,
    risk: f64,
}

impl Judge {
    pub fn of(options: &ConfidenceOptions) -> Self {
        Self { ece: options.ece_threshold, gap: options.gap_threshold, risk: RISK }
    }

    /// For series that may use only a part of the report's risk.
    pub fn risking(self, risk: f64) -> Self {
        Self { risk, ..self }
    }

    pub fn judge(self, all: &mut [Series]) {
        all.iter_mut().for_each(|series| series.classes_by_outcome |= splits_by_outcome(series));
        let shares = risk_shares(all, self.risk);
        let judge =
            |metrics: &mut Metrics, level: f64| metrics.verdict = self.verdict(metrics, metrics.p_value <= level);
        for series in all {
            judge(&mut series.overall, shares.overall);
            for class in &mut series.classes {
                if series.classes_by_outcome {
                    class.verdict = Verdict::Withheld
                } else {
                    judge(class, shares.part(PartKind::Class))
                }
            }
            series.choices.iter_mut().for_each(|choice| judge(choice, shares.part(PartKind::Choice)));
            for (kind, part) in series.breakdown.parts_mut() {
                // A slice is listed only if it is off by more than chance.
                judge(part, if kind == PartKind::Slice { 1.0 } else { shares.part(kind) });
            }
        }
    }

    fn verdict(self, metrics: &Metrics, off: bool) -> Verdict {
        let ([low, high], floor) = (metrics.gap_interval, metrics.ece_floor);
        let precise = floor.p95 < self.ece && low.abs().max(high.abs()) < self.gap;
        match off {
            // Chance can have lowered the ECE by about as much as it can raise that of a perfect model.
            true if precise && metrics.ece + (floor.p95 - floor.mean) < self.ece => Verdict::Slight,
            true if is_uneven(metrics) => Verdict::Uneven,
            true if metrics.gap > 0.0 => Verdict::TooHigh,
            true => Verdict::TooLow,
            false if precise && metrics.ece < self.ece => Verdict::Holds,
            false => Verdict::TooFew,
        }
    }
}

/// Whether the gap is the lesser part of the error. An ECE that chance could give says nothing against a clear gap.
fn is_uneven(metrics: &Metrics) -> bool {
    let leans = metrics.gap_interval[0] > 0.0 || metrics.gap_interval[1] < 0.0;
    metrics.gap.abs() < metrics.ece / 2.0 && (!leans || metrics.ece > metrics.ece_floor.p95)
}

/// Whether one class has all the hits and the others all the misses, in too many rows for chance.
fn splits_by_outcome(series: &Series) -> bool {
    let pure = |class: &Metrics| class.accuracy == 0.0 || class.accuracy == 1.0;
    let rows = |accuracy: f64| {
        series.classes.iter().filter(|class| class.accuracy == accuracy).map(|class| class.n).sum::<u64>()
    };
    let few_classes = series.classes.len() as u64 * 10 <= series.overall.n;
    few_classes && series.classes.iter().all(pure) && rows(0.0).min(rows(1.0)) >= 5
}

impl Metrics {
    /// The verdict in a word or two.
    pub fn verdict_words(&self, reading: Reading) -> &'static str {
        let answers = reading == Reading::TopLabel;
        match self.verdict {
            Verdict::TooHigh if answers => "Overconfident",
            Verdict::TooLow if answers => "Underconfident",
            Verdict::TooHigh => "Forecasts too high",
            Verdict::TooLow => "Forecasts too low",
            Verdict::Uneven => "Off in both directions",
            Verdict::Slight if is_uneven(self) => "Slightly off, in both directions",
            Verdict::Slight if answers && self.gap > 0.0 => "Slightly overconfident",
            Verdict::Slight if answers => "Slightly underconfident",
            Verdict::Slight if self.gap > 0.0 => "Slightly too high",
            Verdict::Slight => "Slightly too low",
            Verdict::TooFew => "Too little data to tell",
            Verdict::Holds => "Holds up",
            Verdict::Withheld => "No verdict",
        }
    }
}
