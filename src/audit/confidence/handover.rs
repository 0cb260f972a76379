//! From which confidence on can answers be kept from a person?

use super::result::{Coverage, Threshold};
use crate::stats::coverage::{self, Cutoff};
use crate::stats::sample::Sample;

impl Coverage {
    pub(super) fn of(sample: &Sample, target_accuracy: f64) -> Self {
        let point = |cut: Cutoff| Threshold {
            threshold: cut.threshold,
            n: cut.rows as u64,
            coverage: cut.kept / sample.forecasts.n(),
            accuracy: cut.hits / cut.kept,
            interval: cut.interval,
            lower_bound: cut.lower_bound,
        };
        let points: Vec<Threshold> = coverage::curve(sample).into_iter().map(point).collect();
        let threshold = points.iter().find(|point| point.lower_bound >= target_accuracy).map(|point| point.threshold);
        Self { target_accuracy, threshold, points }
    }

    /// The position of the threshold that meets the target, or else of the one that promises most.
    pub fn best(&self) -> usize {
        let chosen = self.points.iter().position(|point| Some(point.threshold) == self.threshold);
        let safest = || {
            (0..self.points.len()).max_by(|&a, &b| self.points[a].lower_bound.total_cmp(&self.points[b].lower_bound))
        };
        chosen.or_else(safest).unwrap_or(0)
    }

    /// A threshold with enough digits to tell it from its neighbours, rounded down so that it keeps its own rows.
    pub fn shown(&self, point: &Threshold) -> String {
        let exact = point.threshold.to_string();
        let below = self
            .points
            .iter()
            .map(|other| other.threshold)
            .filter(|&other| other < point.threshold)
            .fold(-1.0, f64::max);
        let close = |length: &usize| {
            exact[..*length].parse::<f64>().is_ok_and(|cut| point.threshold - cut < (point.threshold - below) / 20.0)
        };
        exact[..(6..exact.len()).find(close).unwrap_or(exact.len())].to_owned()
    }
}
