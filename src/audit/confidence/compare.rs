//! Is one series better than another?

use super::result::{Beside, Both, Comparison, Difference, Metrics, Parts, Series};
use crate::audit::gate::{Accuracy, Challenger, Change, Gate, LeftOut};
use crate::audit::pairs;
use crate::model::pairing::{self, RowPair};
use crate::model::predictions::{Predictions, Reading};
use crate::options::catalogue::ConfidenceOptions;
use crate::stats::clustered::Unit;
use crate::stats::forecasts::Forecasts;
use crate::stats::interval::{self, Interval, implied_p_value};
use crate::stats::paired::{Pair, Pairs};
use crate::stats::scores::{Corp, Scores};
use std::collections::BTreeMap;

/// The position of the series with the lowest Brier score.
pub(super) fn best(all: &[Series]) -> Option<usize> {
    (0..all.len()).min_by(|&a, &b| all[a].overall.brier.total_cmp(&all[b].overall.brier))
}

/// Every pair of up to six series. Beyond that each with the first, and then each with the best.
pub(super) fn all(results: &[Series], data: &[&Predictions]) -> Vec<Comparison> {
    let best = best(results).filter(|&best| best > 0 && results.len() > 6);
    let with_best = best.into_iter().flat_map(|best| {
        (1..results.len()).filter(move |&other| other != best).map(move |other| (best.min(other), best.max(other)))
    });
    pairs(results.len())
        .chain(with_best)
        .map(|(a, b)| Comparison::of([&results[a], &results[b]], [data[a], data[b]]))
        .collect()
}

fn squared_error(p: f64, y: f64) -> f64 {
    (p - y) * (p - y)
}

fn same_table([a, b]: [&Predictions; 2]) -> bool {
    a.table.is_some() && a.table == b.table
}

fn shared_rows(data: [&Predictions; 2]) -> Option<Vec<RowPair>> {
    pairing::shared_rows(data.map(|series| &series.rows), same_table(data))
}

fn forecasts(data: [&Predictions; 2], shared: &[RowPair]) -> Pairs {
    let [a, b] = data.map(|series| &series.rows);
    let pair = |&[first, second]: &RowPair| {
        let (own, other) = (a.unit(first), b.unit(second));
        let cluster = if own.cluster == 0 { other.cluster } else { own.cluster };
        Some(Pair {
            a: a.forecast(first)?,
            b: b.forecast(second)?,
            unit: Unit { cluster, weight: own.weight.midpoint(other.weight), ..own },
        })
    };
    let one_outcome = same_table(data) || data.iter().all(|series| series.reading == Reading::Event);
    Pairs::new(shared.iter().filter_map(pair).collect(), one_outcome)
}

fn rows_of(pairs: &Pairs) -> u64 {
    pairs.pairs.iter().map(|pair| pair.unit.count as u64).sum()
}

fn unpaired(a: (f64, Interval), b: (f64, Interval)) -> (f64, Interval) {
    (a.0 - b.0, interval::difference(a, b))
}

fn brier(metrics: &Metrics) -> (f64, Interval) {
    (metrics.brier, metrics.brier_interval)
}

impl Comparison {
    fn of(results: [&Series; 2], data: [&Predictions; 2]) -> Self {
        let [a, b] = results.map(|series| &series.overall);
        let pairs = shared_rows(data).map(|shared| forecasts(data, &shared));
        let difference = |score: fn(f64, f64) -> f64, alone: fn(&Metrics) -> (f64, Interval)| {
            let (difference, interval) =
                pairs.as_ref().map_or_else(|| unpaired(alone(a), alone(b)), |pairs| pairs.difference(score));
            Difference { difference, interval }
        };
        let n_paired = pairs.as_ref().map(rows_of);
        let parts = |side: usize, whole: &Metrics| match &pairs {
            Some(pairs) if n_paired != Some(whole.n) => {
                let sample = Forecasts::weighted(
                    pairs.pairs.iter().map(|pair| ([pair.a, pair.b][side], pair.unit.mass())).collect(),
                );
                let corp = Corp::of(&sample, &Scores::of(&sample));
                [corp.mcb, corp.dsc, corp.unc]
            }
            _ => [whole.corp.mcb, whole.corp.dsc, whole.corp.unc],
        };
        let (first, second) = (parts(0, a), parts(1, b));
        let beside = |metrics: &Metrics| Beside { ece: metrics.ece, floor: metrics.ece_floor };
        Self {
            a: results[0].name.clone(),
            b: results[1].name.clone(),
            paired: pairs.is_some(),
            n_paired,
            degrees: pairs.as_ref().and_then(|pairs| pairs.degrees),
            brier: difference(squared_error, brier),
            gap: difference(|p, y| p - y, |metrics| (metrics.gap, metrics.gap_interval)),
            accuracy: difference(|_, y| y, |metrics| (metrics.accuracy, metrics.accuracy_interval)),
            corp: Parts { mcb: first[0] - second[0], dsc: first[1] - second[1], unc: first[2] - second[2] },
            ece: Both { a: beside(a), b: beside(b) },
        }
    }

    /// Whether the Brier scores differ beyond chance, when this is one of `among` such questions.
    pub fn is_clear(&self, among: usize) -> bool {
        let degrees = self.degrees.or(self.n_paired.map(|rows| rows as f64 + 2.0)).unwrap_or(f64::INFINITY);
        implied_p_value(self.brier.interval, degrees) * among as f64 <= 0.05
    }

    /// The name of the series with the lower Brier score, and then the other's.
    pub fn ranked(&self) -> [&str; 2] {
        if self.brier.difference <= 0.0 { [&self.a, &self.b] } else { [&self.b, &self.a] }
    }
}

/// Each other series against the one that `--against` names, overall and in every class.
pub(super) fn gate(results: &[Series], data: &[&Predictions], options: &ConfidenceOptions) -> Option<Gate> {
    let reference = results.iter().position(|series| Some(&series.name) == options.against.as_ref())?;
    let others = (0..results.len()).filter(|&other| other != reference);
    let challengers = others.map(|new| challenge([&results[new], &results[reference]], [data[new], data[reference]]));
    Some(Gate::new(&results[reference].name, "Brier score", options.margin, challengers.collect()))
}

fn challenge([new, old]: [&Series; 2], data: [&Predictions; 2]) -> Challenger {
    let shared = shared_rows(data);
    let (overall, classes) =
        shared.as_ref().map_or_else(|| changes_apart([new, old]), |shared| paired_changes(data, shared));
    let accuracy = (new.reading == Reading::TopLabel).then(|| {
        let alone = |series: &Series| (series.overall.accuracy, series.overall.accuracy_interval);
        let (difference, interval) = shared
            .as_ref()
            .map_or_else(|| unpaired(alone(new), alone(old)), |shared| forecasts(data, shared).difference(|_, y| y));
        Accuracy { value: new.overall.accuracy, difference, interval }
    });
    let theirs = old.classes.iter().map(|class| (class.label(), class.n));
    let left_out = LeftOut::of(old.overall.n, shared.as_ref().map(|_| overall.n), theirs, &classes);
    Challenger { name: new.name.clone(), paired: shared.is_some(), overall, classes, accuracy, left_out }
}

/// The change over all rows, and in each class that both have.
fn changes_apart([new, old]: [&Series; 2]) -> (Change, Vec<Change>) {
    let change = |new: &Metrics, old: &Metrics| {
        let degrees =
            [new, old].map(|side| side.clusters.unwrap_or(side.n)).into_iter().min().unwrap_or(0) as f64 + 2.0;
        Change::new(new.name.as_deref(), new.n, unpaired(brier(new), brier(old)), degrees)
    };
    let old_classes: BTreeMap<&str, &Metrics> = old.classes.iter().map(|class| (class.label(), class)).collect();
    let classes = new.classes.iter().filter_map(|class| Some(change(class, old_classes.get(class.label())?)));
    (change(&new.overall, &old.overall), classes.collect())
}

fn paired_changes(data: [&Predictions; 2], shared: &[RowPair]) -> (Change, Vec<Change>) {
    let change = |name: Option<&str>, shared: &[RowPair]| {
        let pairs = forecasts(data, shared);
        let rows = rows_of(&pairs);
        Change::new(name, rows, pairs.difference(squared_error), pairs.degrees.unwrap_or(rows as f64) + 2.0)
    };
    let class_of = |side: usize, pair: RowPair| {
        let classes = data[side].rows.classes.as_ref()?;
        classes.names.get(usize::from(classes.codes[pair[side] as usize]).checked_sub(1)?)
    };
    let mut by_class: BTreeMap<&String, Vec<RowPair>> = BTreeMap::new();
    for &pair in shared.iter().filter(|_| !data.iter().any(|series| series.class_is_outcome)) {
        if let Some(class) = class_of(0, pair).or_else(|| class_of(1, pair)) {
            by_class.entry(class).or_default().push(pair);
        }
    }
    let classes = by_class.iter().map(|(name, shared)| change(Some(name), shared)).collect();
    (change(None, shared), classes)
}
