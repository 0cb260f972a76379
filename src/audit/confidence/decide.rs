//! From diagnosis to decision: comparisons, recalibration and a threshold for handing over.

use super::metrics::EceFloor;
use super::{BinRow, Comparison, Confidence, Metrics, Settings, selection};
use crate::audit::{Progress, pairs};
use crate::model::predictions::{Predictions, Reading};
use crate::options::catalogue::ConfidenceOptions;
use crate::stats::forecasts::Forecasts;
use crate::stats::interval::{Interval, wilson};
use crate::stats::recalibrate::{CLIP, Folds, Map, Method};
use crate::stats::{bins, coverage};
use serde::{Deserialize, Serialize};

/// Fewer rows than this cannot support a fitted map.
const RECALIBRATE_FROM: u64 = 50;

/// One method, scored out of fold.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recalibration {
    pub name: String,
    pub brier: f64,
    pub ece: f64,
    /// The Brier score before, minus after.
    pub brier_gain: f64,
    pub brier_gain_interval: Interval,
    /// The floor and the bins of the recalibrated confidences; given overall, not for a class.
    pub ece_floor: Option<EceFloor>,
    pub bins: Vec<BinRow>,
    /// Fitted on all rows.
    pub map: FittedMap,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FittedMap {
    /// sigmoid(logit(p) / temperature), with p held `clip` away from 0 and 1.
    Temperature { temperature: f64, clip: f64 },
    /// sigmoid(slope × logit(p) + intercept), clipped likewise.
    Platt { slope: f64, intercept: f64, clip: f64 },
    /// Linear between the points (x, y), and level beyond them.
    Isotonic { x: Vec<f64>, y: Vec<f64> },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Coverage {
    pub target_accuracy: f64,
    /// The lowest threshold whose lower bound meets the target.
    pub threshold: Option<f64>,
    pub points: Vec<Threshold>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Threshold {
    pub threshold: f64,
    pub n: u64,
    /// The share of rows at or above the threshold.
    pub coverage: f64,
    pub accuracy: f64,
    pub interval: Interval,
    /// Holds at 95% for all thresholds at once.
    pub lower_bound: f64,
}

/// Adds the sections that the first charts need not wait for.
pub fn decide(result: &mut Confidence, data: &[Predictions], options: &ConfidenceOptions, progress: Progress<'_>) {
    let settings = Settings::of(options);
    for (index, (series, rows)) in result.series.iter_mut().zip(data).enumerate() {
        let (classes, overall) = (selection::classes(&rows.rows), selection::sample(&rows.rows, rows.rows.all()));
        series.overall.recalibration = recalibrate(&series.overall, &overall, &settings);
        for (done, (class, (_, sample))) in series.classes.iter_mut().zip(&classes).enumerate() {
            progress((index as f64 + done as f64 / classes.len() as f64) / data.len() as f64);
            class.recalibration = recalibrate(class, sample, &settings);
        }
        series.coverage = (series.reading == Reading::TopLabel).then(|| cover(&overall, options.target_accuracy));
    }
    let compare = |(a, b): (usize, usize)| Comparison::of([&result.series[a], &result.series[b]], [&data[a], &data[b]]);
    result.comparisons = pairs(data.len()).map(compare).collect();
}

fn recalibrate(metrics: &Metrics, sample: &Forecasts, settings: &Settings) -> Vec<Recalibration> {
    if metrics.n < RECALIBRATE_FROM {
        return Vec::new();
    }
    let class = metrics.name.as_deref();
    let folds = Folds::deal(sample, &mut settings.stream("folds", class));
    let one = |(name, method): (&str, Method)| {
        let scored = folds.score(method);
        let bins = settings.binning.apply(&scored.forecasts);
        let map = match Map::fit(method, &folds.all) {
            Map::Logistic { slope, .. } if method == Method::Temperature => {
                FittedMap::Temperature { temperature: 1.0 / slope, clip: CLIP }
            }
            Map::Logistic { slope, intercept } => FittedMap::Platt { slope, intercept, clip: CLIP },
            // The CORP curve is this same fit, made on the rows themselves and not on a grid.
            Map::Steps(_) => {
                let mut corners: Vec<(f64, f64)> =
                    metrics.corp.curve.iter().flat_map(|&[from, to, value]| [(from, value), (to, value)]).collect();
                corners.dedup();
                let (x, y) = corners.into_iter().unzip();
                FittedMap::Isotonic { x, y }
            }
        };
        Recalibration {
            name: name.to_owned(),
            brier: scored.brier,
            ece: bins::ece(&bins),
            brier_gain: scored.gain.mean(),
            brier_gain_interval: scored.gain.interval([0.0; 2]),
            ece_floor: class.is_none().then(|| EceFloor::of(&bins, &mut settings.stream(name, None))),
            bins: if class.is_none() { BinRow::all(&bins) } else { Vec::new() },
            map,
        }
    };
    [("temperature", Method::Temperature), ("platt", Method::Platt), ("isotonic", Method::Isotonic)].map(one).into()
}

fn cover(sample: &Forecasts, target_accuracy: f64) -> Coverage {
    let point = |cut: coverage::Cutoff| Threshold {
        threshold: cut.threshold,
        n: cut.kept as u64,
        coverage: cut.kept / sample.n(),
        accuracy: cut.hits / cut.kept,
        interval: wilson(cut.hits, cut.kept),
        lower_bound: cut.lower_bound,
    };
    let points: Vec<Threshold> = coverage::curve(sample).into_iter().map(point).collect();
    let threshold = points.iter().find(|point| point.lower_bound >= target_accuracy).map(|point| point.threshold);
    Coverage { target_accuracy, threshold, points }
}
