//! Calibration over time, and where it changes.

use super::metrics::Request;
use super::result::{Drift, Metrics};
use crate::model::predictions::Predictions;
use crate::options::catalogue::ConfidenceOptions;
use crate::stats::interval::{difference, implied_p_value};

pub(super) fn over_time(series: &Predictions, options: &ConfidenceOptions) -> (Vec<Metrics>, Option<Drift>) {
    let Some(partition) = series.periods() else { return Default::default() };
    let parts = partition.parts();
    let measure = |parts: &[(&str, Vec<u32>)]| {
        let sample = series.rows.sample(parts.iter().flat_map(|(_, rows)| rows.iter().copied()));
        Metrics::of(&sample, Request::named(parts[0].0), options)
    };
    let periods: Vec<Metrics> = parts.chunks(1).map(measure).collect();
    let drift = sharpest_cut(&periods).map(|cut| {
        let cuts = (periods.len() - 1) as f64;
        let [before, since] = [&parts[..cut], &parts[cut..]].map(|half| {
            let metrics = measure(half);
            Metrics { p_value: Some((metrics.chance() * cuts).min(1.0)), ..metrics }
        });
        let change = difference((since.gap, since.gap_interval), (before.gap, before.gap_interval));
        Drift { before, since, p_value: (implied_p_value(change, f64::INFINITY) * cuts).min(1.0) }
    });
    (periods, drift)
}

/// The first period of the later half, for the cut at which the halves' gaps lie most standard errors apart.
fn sharpest_cut(periods: &[Metrics]) -> Option<usize> {
    let rows = |period: &Metrics| period.effective_n.unwrap_or(period.n as f64);
    let sharpness = |&cut: &usize| {
        let halves = [&periods[..cut], &periods[cut..]];
        let [before, since] = halves.map(|half| half.iter().map(rows).sum::<f64>());
        let [early, late] = halves.map(|half| half.iter().map(|period| rows(period) * period.gap).sum::<f64>());
        (late / since - early / before).abs() / (1.0 / before + 1.0 / since).sqrt()
    };
    (1..periods.len()).max_by(|a, b| sharpness(a).total_cmp(&sharpness(b)))
}
