//! Is one series better than another?

use super::result::{Beside, Both, Comparison, Difference, Metrics, Parts, Series};
use crate::audit::breakdown::Measurement;
use crate::audit::breakdown::compare::{self, Rivals};
use crate::audit::breakdown::risk::RISK;
use crate::audit::gate::{Accuracy, Challenger, Change, Gate};
use crate::model::context::Context;
use crate::model::pairing::{self, RowPair};
use crate::model::predictions::{Predictions, Reading};
use crate::options::catalogue::ConfidenceOptions;
use crate::stats::forecasts::Forecasts;
use crate::stats::interval::{self, Interval, implied_p_value};
use crate::stats::paired::{Pair, Pairs};
use crate::stats::scores::{Corp, Scores};

pub(super) fn all(results: &[Series], data: &[&Predictions]) -> Vec<Comparison> {
    let scores: Vec<f64> = results.iter().map(|series| series.overall.brier).collect();
    // The tags of a multilabel table are different events, and no rivals.
    let is_tag = |at: usize| data[at].values.has_own_outcome && data[at].values.reading == Reading::Event;
    compare::pairs_with_best(&scores)
        .filter(|&(a, b)| !is_tag(a) && !is_tag(b))
        .map(|(a, b)| Comparison::of([&results[a], &results[b]], [data[a], data[b]]))
        .collect()
}

fn squared_error(p: f64, y: f64) -> f64 {
    (p - y) * (p - y)
}

fn contexts(data: [&Predictions; 2]) -> [&Context; 2] {
    data.map(|series| &series.context)
}

fn forecasts(data: [&Predictions; 2], shared: &[RowPair]) -> Pairs {
    let [a, b] = data;
    let pair = |&[first, second]: &RowPair| {
        let unit = a.context.unit(first).shared_with(b.context.unit(second));
        Some(Pair { a: a.forecast(first)?, b: b.forecast(second)?, unit })
    };
    let are_events = data.iter().all(|series| series.values.reading == Reading::Event);
    let one_outcome =
        (pairing::same_table(contexts(data)) || are_events) && !data.iter().any(|series| series.values.has_own_outcome);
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
        let pairs = pairing::shared_rows(contexts(data), None).map(|shared| forecasts(data, &shared));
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
        implied_p_value(self.brier.interval, degrees) * among as f64 <= RISK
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
    let challengers =
        others.filter_map(|new| challenge([&results[new], &results[reference]], [data[new], data[reference]]));
    Some(Gate::new(&results[reference].name, "Brier score", options.margin, challengers.collect()))
}

fn challenge(results @ [new, _]: [&Series; 2], data: [&Predictions; 2]) -> Option<Challenger> {
    let shared = pairing::shared_rows(contexts(data), None);
    let by = |of_row, of_all| {
        compare::challenge(&new.name, &ScoredRivals { results, data, shared: shared.as_deref(), of_row, of_all })
    };
    let of_answers = || {
        let Challenger { overall, classes, .. } =
            by(|_, y| y, |metrics| (metrics.accuracy, metrics.accuracy_interval))?;
        let [became_wrong, became_right] = [false, true].map(|is_right| {
            Some(changed(data, shared.as_ref()?, is_right).map(|[row, _]| data[0].context.count(row)).sum())
        });
        Some(Accuracy { value: new.overall.accuracy, overall, classes, became_wrong, became_right })
    };
    let accuracy = if new.reading == Reading::TopLabel { of_answers() } else { None };
    Some(Challenger { accuracy, ..by(squared_error, brier)? })
}

fn changed([new, old]: [&Predictions; 2], shared: &[RowPair], is_right: bool) -> impl Iterator<Item = RowPair> {
    let outcome = |series: &Predictions, row: u32| series.values.outcomes[row as usize];
    shared
        .iter()
        .copied()
        .filter(move |&[own, theirs]| outcome(new, own) == is_right && outcome(old, theirs) != is_right)
}

/// The questions that the new series has right and the old one wrong, or else the other way round. The one on which
/// the wrong answer was surest comes first.
pub fn changed_answers(data: [&Predictions; 2], is_right: bool) -> Vec<RowPair> {
    let shared = pairing::shared_rows(contexts(data), None).unwrap_or_default();
    let (mut pairs, wrong) = (changed(data, &shared, is_right).collect::<Vec<_>>(), usize::from(is_right));
    let confidence = |pair: &RowPair| data[wrong].values.numbers[pair[wrong] as usize];
    pairs.sort_by(|a, b| confidence(b).total_cmp(&confidence(a)));
    pairs
}

/// Two series, compared by the mean of one figure.
struct ScoredRivals<'a> {
    results: [&'a Series; 2],
    data: [&'a Predictions; 2],
    shared: Option<&'a [RowPair]>,
    /// The figure of a probability and its outcome, and its mean among the metrics.
    of_row: fn(f64, f64) -> f64,
    of_all: fn(&Metrics) -> (f64, Interval),
}

impl Rivals for ScoredRivals<'_> {
    fn contexts(&self) -> [&Context; 2] {
        contexts(self.data)
    }

    fn shared(&self) -> Option<&[RowPair]> {
        self.shared
    }

    fn paired_change(&self, class: Option<&str>, pairs: &[RowPair]) -> Option<Change> {
        let pairs = forecasts(self.data, pairs);
        let rows = rows_of(&pairs);
        Some(Change::new(class, rows, pairs.difference(self.of_row), pairs.degrees.unwrap_or(rows as f64) + 2.0))
    }

    fn unpaired_change(&self, class: Option<(&str, [&[u32]; 2])>) -> Option<Change> {
        let [new, old] = self.results.map(|series| match class {
            Some((name, _)) => series.classes.get(series.classes.partition_point(|class| class.label() < name)),
            None => Some(&series.overall),
        });
        let (new, old) = (new?, old?);
        let degrees = new.clusters.unwrap_or(new.n).min(old.clusters.unwrap_or(old.n)) as f64 + 2.0;
        Some(Change::new(new.name.as_deref(), new.n, unpaired((self.of_all)(new), (self.of_all)(old)), degrees))
    }
}
