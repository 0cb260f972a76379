//! A series over time, and where it changes.

use super::{Drift, Lean, Measurable, Measurement};
use crate::model::context::SMALLEST_LISTED;
use crate::stats::interval::{difference, implied_p_value};

pub(super) fn over_time<S: Measurable>(series: &S) -> (Vec<S::Metrics>, Option<Drift<S::Metrics>>) {
    let Some(partition) = series.context().periods() else { return Default::default() };
    let parts = partition.parts(series.rows());
    let mut periods = series.measure_each(&parts);
    let leans: Option<Vec<Lean>> = periods.iter().map(Measurement::lean).collect();
    let drift = leans.and_then(|leans| {
        let (cut, cuts) = (sharpest_cut(&leans, &periods)?, (leans.len() - 1) as f64);
        let [before, since] = [&parts[..cut], &parts[cut..]].map(|half| {
            let rows: Vec<u32> = half.iter().flat_map(|(_, rows)| rows).copied().collect();
            series.measure(half[0].0, &rows).picked_from(cuts, None)
        });
        let (early, late) = (before.lean()?, since.lean()?);
        let change = difference((late.value, late.interval), (early.value, early.interval));
        Some(Drift { before, since, p_value: (implied_p_value(change, f64::INFINITY) * cuts).min(1.0) })
    });
    periods.retain(|period| period.size() >= SMALLEST_LISTED);
    (periods, drift)
}

/// The first period of the later half, for the cut at which the halves lie most standard errors apart.
fn sharpest_cut(periods: &[Lean], metrics: &[impl Measurement]) -> Option<usize> {
    let sharpness = |&cut: &usize| {
        let halves = [&periods[..cut], &periods[cut..]];
        let [before, since] = halves.map(|half| half.iter().map(|lean| lean.effective_rows).sum::<f64>());
        let [early, late] = halves.map(|half| half.iter().map(|lean| lean.effective_rows * lean.value).sum::<f64>());
        (late / since - early / before).abs() / (1.0 / before + 1.0 / since).sqrt()
    };
    let is_listable = |half: &[_]| half.iter().map(Measurement::size).sum::<u64>() >= SMALLEST_LISTED;
    (1..periods.len())
        .filter(|&cut| is_listable(&metrics[..cut]) && is_listable(&metrics[cut..]))
        .max_by(|a, b| sharpness(a).total_cmp(&sharpness(b)))
}
