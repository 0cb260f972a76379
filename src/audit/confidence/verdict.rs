//! Gives every set of metrics its verdict, so that an honest report has a problem at most once in twenty.

use super::result::{Metrics, Series, Verdict};
use crate::model::predictions::Reading;
use crate::options::catalogue::ConfidenceOptions;

/// The chance of a false alarm that a whole report may have.
pub const RISK: f64 = 0.05;

/// The p-value that one test of each kind must reach.
///
/// The overall tests get half of the risk, or all of it if they are alone. The kinds of parts that the
/// report has share the other half equally, and within a kind each test gets an equal part (Bonferroni).
pub struct Levels {
    overall: f64,
    classes: f64,
    groups: f64,
    choices: f64,
    periods: f64,
    /// For a search of named attributes. Its p-values already allow for the slices tried.
    pub named_slices: f64,
}

impl Levels {
    pub fn of(all: &[Series], risk: f64) -> Self {
        let total = |count: fn(&Series) -> usize| all.iter().map(count).sum::<usize>() as f64;
        let counts = [
            total(|series| if series.classes_by_outcome { 0 } else { series.classes.len() }),
            total(|series| series.groups.iter().map(|grouping| grouping.rows.len()).sum()),
            total(|series| series.choices.len()),
            total(|series| series.periods.len() + 2 * usize::from(series.drift.is_some())),
            total(|series| usize::from(!series.groups.is_empty())),
        ];
        let kinds = counts.iter().filter(|&&count| count > 0.0).count() as f64;
        let [classes, groups, choices, periods, named_slices] =
            counts.map(|count| risk / 2.0 / (kinds * count).max(1.0));
        let overall = if kinds > 0.0 { risk / 2.0 } else { risk } / all.len().max(1) as f64;
        Self { overall, classes, groups, choices, periods, named_slices }
    }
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
        let levels = Levels::of(all, self.risk);
        let judge =
            |metrics: &mut Metrics, level: f64| metrics.verdict = self.verdict(metrics, metrics.chance() <= level);
        for series in all {
            judge(&mut series.overall, levels.overall);
            for class in &mut series.classes {
                if series.classes_by_outcome { class.verdict = Verdict::Withheld } else { judge(class, levels.classes) }
            }
            let groups = series.groups.iter_mut().flat_map(|grouping| &mut grouping.rows);
            groups.for_each(|group| judge(&mut group.metrics, levels.groups));
            series.choices.iter_mut().for_each(|choice| judge(choice, levels.choices));
            let halves = series.drift.iter_mut().flat_map(|drift| [&mut drift.before, &mut drift.since]);
            series.periods.iter_mut().chain(halves).for_each(|period| judge(period, levels.periods));
            // A slice is listed only if it is off by more than chance.
            series.slices.iter_mut().for_each(|slice| slice.metrics.verdict = self.verdict(&slice.metrics, true));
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
