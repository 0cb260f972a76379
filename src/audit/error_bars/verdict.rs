//! Gives every set of metrics its verdict, so that honest error bars have a problem in at most one report in twenty.

use super::result::{Coverage, Metrics, Score, Series, Verdict};
use crate::stats::errors::normal::{below, reach};

const RISK: f64 = 0.05;
/// The part of each verdict's risk that goes to the test of the offset.
const FOR_OFFSET: f64 = 0.2;
/// Widths within a tenth of the right one are only slightly off.
const SLIGHT: std::ops::RangeInclusive<f64> = 0.9..=1.1;
/// The offset, in deviations, that adds as much error as a tenth of the width: √(1.1² − 1).
const SLIGHT_OFFSET: f64 = 0.458;
/// Bounds that are off by this many points are not slightly off, however little they would have to move.
const SLIGHT_GAP: f64 = 0.05;
/// Error bars hold if these factors are ruled out. At the second, 90% intervals would hold 81% of the time.
const RULED_OUT: [f64; 2] = [0.8, 1.25];
const FEWEST_ROWS: u64 = 5;

/// The overall tests get half of the risk, or all of it if they are alone, and classes and axes the other half.
/// Within each half every test gets an equal part (Bonferroni).
pub fn judge(all: &mut [Series]) {
    let parts = all.iter().map(|series| series.classes.len() + series.axes.len()).sum::<usize>() as f64;
    let overall = if parts > 0.0 { RISK / 2.0 } else { RISK } / all.len() as f64;
    for series in all {
        // Bounds may put all their misses on one side, and still keep their promise.
        let promises_centre = series.score != Score::Interval;
        judge_one(&mut series.overall, overall, promises_centre);
        for part in series.classes.iter_mut().chain(&mut series.axes) {
            judge_one(part, RISK / 2.0 / parts, promises_centre);
        }
    }
}

fn judge_one(metrics: &mut Metrics, risk: f64, promises_centre: bool) {
    if metrics.n < FEWEST_ROWS {
        return;
    }
    let offset_risk = if promises_centre { risk * FOR_OFFSET } else { 0.0 };
    let width = match metrics.scale {
        Some(scale) => of_scale(metrics, scale, risk - offset_risk),
        None => of_levels(metrics, risk - offset_risk),
    };
    let (offset, chance) = (metrics.offset.unwrap_or(0.0).abs(), metrics.offset_p_value.unwrap_or(1.0));
    let is_shifted = promises_centre && chance <= offset_risk;
    metrics.verdict = match width {
        // This only renames a problem, so it takes nothing from the risk.
        Verdict::TooNarrow if metrics.offset_explains > 0.5 && chance <= RISK => Verdict::OffCentre,
        Verdict::TooNarrow | Verdict::TooWide => width,
        _ if is_shifted && offset > SLIGHT_OFFSET => Verdict::OffCentre,
        Verdict::Holds if is_shifted => Verdict::Slight,
        _ => width,
    };
}

fn of_scale(metrics: &Metrics, scale: f64, risk: f64) -> Verdict {
    let is_precise = metrics.scale_interval.is_some_and(|[low, high]| low > RULED_OUT[0] && high < RULED_OUT[1]);
    match metrics.p_value <= risk {
        true if SLIGHT.contains(&scale) => Verdict::Slight,
        true if scale > 1.0 => Verdict::TooNarrow,
        true => Verdict::TooWide,
        false if is_precise => Verdict::Holds,
        false => Verdict::TooFew,
    }
}

/// The worst verdict among the tested levels, whose level the findings then quote.
fn of_levels(metrics: &mut Metrics, risk: f64) -> Verdict {
    let judged = metrics.coverage.iter().filter_map(|coverage| Some((of_level(coverage, risk)?, coverage.level)));
    let worst = judged.min_by_key(|&(verdict, level)| (verdict as u8, level != metrics.level));
    let (verdict, level) = worst.unwrap_or((Verdict::TooFew, metrics.level));
    metrics.level = level;
    verdict
}

fn of_level(coverage: &Coverage, risk: f64) -> Option<Verdict> {
    let (test, gap) = (coverage.test?, coverage.share - coverage.level);
    // What normal errors would give under intervals that are off by those factors.
    let [most, least] = RULED_OUT.map(|factor| 2.0 * below(reach(coverage.level) / factor) - 1.0);
    Some(match test.p_value <= risk {
        true if test.widen.is_some_and(|widen| SLIGHT.contains(&widen)) && gap.abs() < SLIGHT_GAP => Verdict::Slight,
        true if gap < 0.0 => Verdict::TooNarrow,
        true => Verdict::TooWide,
        false if coverage.interval[0] > least && test.at_most < most => Verdict::Holds,
        false => Verdict::TooFew,
    })
}

impl Metrics {
    /// The verdict in a word or two.
    pub fn verdict_words(&self) -> &'static str {
        match self.verdict {
            Verdict::TooNarrow => "Too narrow",
            Verdict::TooWide => "Too wide",
            Verdict::OffCentre => "Off centre",
            Verdict::Slight if self.offset_p_value.is_some_and(|chance| chance < self.p_value) => "Slightly off centre",
            Verdict::Slight if self.widen().is_some_and(|widen| widen > 1.0) => "Slightly too narrow",
            Verdict::Slight => "Slightly too wide",
            Verdict::Holds => "Holds up",
            Verdict::TooFew => "Too little data to tell",
        }
    }
}
