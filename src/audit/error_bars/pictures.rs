//! What the charts draw, at a size that does not grow with the rows.

use super::normal::QUOTED_LEVEL;
use super::quantiles::{Centred, Intervals};
use super::result::{Bar, Moment, Picture, SpreadBin};
use crate::model::estimates::{Bars, Deviations, Estimates, Quantiles};
use crate::stats::errors::normal::{below, reach};
use crate::stats::special::Z95;

/// The most rows in the chart over time, the stretches under it, and the dimensions with charts.
const MOMENTS: usize = 300;
const STRETCHES: usize = 40;
const AXES: usize = 12;
/// The histogram's bars are half a deviation wide, and the outer two take everything beyond.
const HISTOGRAM_BARS: usize = 18;
/// The most bins of stated deviations, the fewest rows in one, and the rows that place their edges.
const BINS: usize = 10;
const ROWS_PER_BIN: usize = 20;
const EDGE_SAMPLE: usize = 2000;

/// Where the share of honest intervals falls 95% of the time, by the normal approximation.
pub fn band(effective_n: f64) -> Vec<[f64; 3]> {
    let at = |step: u32| {
        let level = f64::from(step) / 40.0;
        let half = Z95 * (level * (1.0 - level) / effective_n).sqrt();
        [level, (level - half).max(0.0), (level + half).min(1.0)]
    };
    (0..=40).map(at).collect()
}

/// `rows` are all of them, in the order of time.
pub fn all(series: &Estimates, rows: &[u32]) -> Vec<Picture> {
    let times = &series.labels.times;
    let of_normal = |axis: Option<&String>, bars: &Deviations| {
        let reach = reach(QUOTED_LEVEL);
        let at = |row: u32| {
            let arm = reach * bars.deviations[row as usize];
            Some(Centred { error: bars.errors[row as usize], band: [-arm, arm] })
        };
        Picture { axis: axis.cloned(), histogram: standardised(bars), ..picture(rows, times, QUOTED_LEVEL, at) }
    };
    match &series.bars {
        Bars::Deviations(bars) => vec![of_normal(None, bars)],
        Bars::States(states) => states
            .axis_names
            .iter()
            .zip(&states.axes)
            .take(AXES)
            .map(|(name, axis)| of_normal(Some(name), axis))
            .collect(),
        Bars::Quantiles(quantiles) => {
            let intervals = Intervals::quoted(quantiles, rows);
            let picture = picture(rows, times, intervals.span.level, |row| intervals.at(row));
            vec![Picture { histogram: where_truth_fell(quantiles, rows), ..picture }]
        }
    }
}

/// At most `count` positions below `length`, at even steps from the first to the last.
fn evenly(length: usize, count: usize) -> impl Iterator<Item = usize> {
    let count = count.min(length) as u64;
    (0..count).map(move |step| (step * (length as u64 - 1) / (count - 1).max(1)) as usize)
}

fn picture(rows: &[u32], times: &[f64], level: f64, at: impl Fn(u32) -> Option<Centred>) -> Picture {
    let timed =
        if times.is_empty() { rows } else { &rows[..rows.partition_point(|&row| !times[row as usize].is_nan())] };
    let place = |position: usize| times.get(timed[position] as usize).copied().unwrap_or(position as f64 + 1.0);
    let moment = |position: usize| {
        at(timed[position]).map(|Centred { error, band }| Moment { at: place(position), error, band })
    };
    let mut misses: Vec<[f64; 3]> = Vec::new();
    let mut from = 0;
    for end in evenly(timed.len(), (timed.len() / ROWS_PER_BIN).min(STRETCHES) + 1).skip(1) {
        // The rows of one time stay in one stretch.
        let end =
            if times.is_empty() { end + 1 } else { timed.partition_point(|&row| times[row as usize] <= place(end)) };
        if end > from {
            let is_miss = |row: &Centred| row.error < row.band[0] || row.error > row.band[1];
            let missed = timed[from..end].iter().filter_map(|&row| at(row)).filter(is_miss).count();
            misses.push([place(from), place(end.min(timed.len() - 1)), missed as f64 / (end - from) as f64]);
            from = end;
        }
    }
    let course = evenly(timed.len(), MOMENTS).filter_map(moment).collect();
    Picture { axis: None, level, course, misses, histogram: Vec::new(), spread: spread(rows, level, at) }
}

/// An interval's deviation is that of a normal whose interval is as wide.
fn spread(rows: &[u32], level: f64, at: impl Fn(u32) -> Option<Centred>) -> Vec<SpreadBin> {
    let per_width = 0.5 / reach(level);
    let deviation = |row: Centred| (row.band[1] - row.band[0]) * per_width;
    let mut sample: Vec<f64> =
        evenly(rows.len(), EDGE_SAMPLE).filter_map(|index| at(rows[index])).map(deviation).collect();
    sample.sort_unstable_by(f64::total_cmp);
    let count = (sample.len() / ROWS_PER_BIN).clamp(1, BINS);
    // Widths that differ by no more than their rounding stay together.
    let mut edges: Vec<f64> = (1..count).map(|edge| sample[edge * sample.len() / count] * 1.01).collect();
    edges.dedup_by(|later, earlier| *later < *earlier * 1.01);
    let mut bins: Vec<SpreadBin> = (0..count).map(|_| SpreadBin { n: 0, stated: 0.0, actual: 0.0 }).collect();
    for row in rows.iter().filter_map(|&row| at(row)) {
        let stated = deviation(row);

        let bin = &mut bins[edges.iter().filter(|&&edge| edge < stated).count()];
        bin.n += 1;
        bin.stated += stated * stated;
        bin.actual += row.error * row.error;
    }
    bins.retain(|bin| bin.n > 0);
    for bin in &mut bins {
        (bin.stated, bin.actual) = ((bin.stated / bin.n as f64).sqrt(), (bin.actual / bin.n as f64).sqrt());
    }
    bins
}

fn standardised(bars: &Deviations) -> Vec<Bar> {
    let (mut counts, middle) = ([0_u32; HISTOGRAM_BARS], HISTOGRAM_BARS as f64 / 2.0);
    for (error, deviation) in bars.errors.iter().zip(&bars.deviations) {
        counts[((2.0 * error / deviation + middle) as usize).min(HISTOGRAM_BARS - 1)] += 1;
    }
    let edge = |index: usize| (index as f64 - middle) / 2.0;
    let share_below = |index: usize| match index {
        0 => 0.0,
        HISTOGRAM_BARS => 1.0,
        _ => below(edge(index)),
    };
    let bar = |index: usize| Bar {
        from: edge(index),
        to: edge(index + 1),
        share: f64::from(counts[index]) / bars.errors.len() as f64,
        expected: share_below(index + 1) - share_below(index),
    };
    (0..HISTOGRAM_BARS).map(bar).collect()
}

/// A bar for each gap between two levels. A truth that equals a quantile is spread over the gaps that it touches.
fn where_truth_fell(quantiles: &Quantiles, rows: &[u32]) -> Vec<Bar> {
    let edges: Vec<f64> = [0.0].into_iter().chain(quantiles.levels.iter().copied()).chain([1.0]).collect();
    let mut bars: Vec<Bar> = edges
        .windows(2)
        .map(|ends| Bar { from: ends[0], to: ends[1], share: 0.0, expected: ends[1] - ends[0] })
        .collect();
    for gaps in rows.iter().map(|&row| quantiles.row(row)) {
        let first = gaps.iter().rposition(|&gap| gap < 0.0).map_or(0, |below| below + 1);
        let last = gaps.iter().position(|&gap| gap > 0.0).unwrap_or(gaps.len());
        let each = 1.0 / ((edges[last + 1] - edges[first]) * rows.len() as f64);
        bars[first..=last].iter_mut().for_each(|bar| bar.share += bar.expected * each);
    }
    bars
}
