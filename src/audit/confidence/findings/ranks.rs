//! Do higher levels of a rank come true more often?

use super::groups;
use super::words::extent;
use crate::audit::breakdown::Measurement;
use crate::audit::breakdown::findings::conditions;
use crate::audit::confidence::result::{RankMetrics, RankSeries};
use crate::audit::finding::{Finding, Tone, many_skipped};
use crate::stats::interval::{difference, implied_p_value};
use crate::words::Format::Percent;
use crate::words::name;

/// An AUROC that is shown to be this close to a coin's ranks nothing.
const USELESS: f64 = 0.55;

/// `risk` is the chance of a false alarm that this series may have.
pub fn all(series: &RankSeries, risk: f64) -> Vec<Finding> {
    let slice = series.breakdown.slices.first().map(|slice| {
        let RankMetrics { accuracy, expected, n, clusters, .. } = slice.metrics;
        let lead = format!("Where {}, the same levels mean something else.", conditions(slice));
        let detail = format!(
            "In these {} the rate is {}, where their levels have {} in the whole file.",
            extent(n, clusters, "row"),
            Percent.show(accuracy),
            Percent.show(expected)
        );
        Tone::Note.says("slice_off", lead, detail).shown_in("slices")
    });
    let rest =
        many_skipped(series.rows_skipped, series.overall.n).into_iter().chain(groups::rates(&series.breakdown.groups));
    [order(series, risk).shown_in("ranks")].into_iter().chain(rest).chain(slice).collect()
}

fn at(level: &RankMetrics) -> String {
    format!("{} at {}", Percent.show(level.accuracy), name(level.label()))
}

/// The clearest case of a level with a higher rate than one above it, if that is beyond chance.
fn reversal(levels: &[RankMetrics], risk: f64) -> Option<[&RankMetrics; 2]> {
    let rate = |level: &RankMetrics| (level.accuracy, level.accuracy_interval);
    let pairs: Vec<[&RankMetrics; 2]> = levels
        .iter()
        .enumerate()
        .flat_map(|(index, high)| levels[..index].iter().map(move |low| [low, high]))
        .collect();
    let p_value =
        |[low, high]: &[&RankMetrics; 2]| implied_p_value(difference(rate(low), rate(high)), low.n.min(high.n) as f64);
    let reversed = pairs.iter().filter(|[low, high]| low.accuracy > high.accuracy);
    reversed
        .min_by(|a, b| p_value(a).total_cmp(&p_value(b)))
        .filter(|pair| p_value(pair) * pairs.len() as f64 <= risk)
        .copied()
}

fn order(series: &RankSeries, risk: f64) -> Finding {
    let overall = &series.overall;
    let (Some(auroc), Some(interval), [lowest, .., highest]) =
        (overall.auroc, overall.auroc_interval, &series.levels[..])
    else {
        return Tone::Unknown.says(
            "too_few",
            "Too little data to tell.",
            "Judging an order takes two levels and both outcomes.",
        );
    };
    let detail = format!(
        "Over {}, the rate goes from {} to {}. A hit has a higher level than a miss in {} of pairs (AUROC; {}), and a coin would manage 50%.",
        extent(overall.n, overall.clusters, "row"),
        at(lowest),
        at(highest),
        Percent.show(auroc),
        Percent.named_range(interval)
    );
    let beyond_chance = implied_p_value(interval.map(|bound| bound - 0.5), f64::INFINITY) <= risk / 2.0;
    match reversal(&series.levels, risk / 2.0) {
        _ if interval[1] < 0.5 && beyond_chance => {
            Tone::Problem.says("order_reversed", "Higher levels are right less often.", detail)
        }
        Some([low, high]) => {
            let lead =
                format!("The order breaks: {} is right less often than {}.", name(high.label()), name(low.label()));
            Tone::Problem.says("order_breaks", lead, format!("The rate is {} and {}. {detail}", at(low), at(high)))
        }
        None if interval[0] > 0.5 => Tone::Ok.says("order_holds", "Higher levels are right more often.", detail),
        None if interval[1] < USELESS => {
            Tone::Problem.says("no_order", "Higher levels are hardly right more often.", detail)
        }
        None => {
            Tone::Unknown.says("too_few", "Too little data to tell whether higher levels are right more often.", detail)
        }
    }
}
