//! Is B better than A?

use super::metrics::EceFloor;
use super::{Metrics, Series};
use crate::model::predictions::{Predictions, Reading};
use crate::stats::forecasts::Forecasts;
use crate::stats::interval::{self, Interval};
use crate::stats::paired::{self, Pair};
use crate::stats::scores::{Corp, Scores};
use serde::{Deserialize, Serialize};

/// Every difference is a − b.
#[derive(Clone, Serialize, Deserialize)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    pub paired: bool,
    /// The rows that both series have, to which a paired comparison is limited.
    pub n_paired: Option<u64>,
    pub brier: Difference,
    pub gap: Difference,
    pub accuracy: Difference,
    /// The Brier difference, as mcb − dsc + unc.
    pub corp: Parts,
    pub ece: Both,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Difference {
    pub difference: f64,
    pub interval: Interval,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Parts {
    pub mcb: f64,
    pub dsc: f64,
    pub unc: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Both {
    pub a: Beside,
    pub b: Beside,
}

/// An ECE beside its own floor.
#[derive(Clone, Serialize, Deserialize)]
pub struct Beside {
    pub ece: f64,
    pub floor: EceFloor,
}

impl Comparison {
    pub(super) fn of(results: [&Series; 2], data: [&Predictions; 2]) -> Self {
        let [a, b] = results.map(|series| &series.overall);
        let pairs = pair_up(data);
        let shared = same_table(data) || data.iter().all(|series| series.reading == Reading::Event);
        let difference = |score: fn(f64, f64) -> f64, alone: fn(&Metrics) -> (f64, Interval)| {
            let independent = || (alone(a).0 - alone(b).0, interval::difference(alone(a), alone(b)));
            let (difference, interval) =
                pairs.as_ref().map_or_else(independent, |pairs| paired::difference(pairs, shared, score));
            Difference { difference, interval }
        };
        let n_paired = pairs.as_ref().map(|pairs| pairs.iter().map(|pair| pair.2).sum());
        let parts = |side: usize, whole: &Metrics| match &pairs {
            Some(pairs) if n_paired != Some(whole.n) => {
                let sample = Forecasts::counted(pairs.iter().map(|&(a, b, count)| ([a, b][side], count)).collect());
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
            brier: difference(|p, y| (p - y) * (p - y), |metrics| (metrics.brier, metrics.brier_interval)),
            gap: difference(|p, y| p - y, |metrics| (metrics.gap, metrics.gap_interval)),
            accuracy: difference(|_, y| y, |metrics| (metrics.accuracy, metrics.accuracy_interval)),
            corp: Parts { mcb: first[0] - second[0], dsc: first[1] - second[1], unc: first[2] - second[2] },
            ece: Both { a: beside(a), b: beside(b) },
        }
    }
}

fn same_table([a, b]: [&Predictions; 2]) -> bool {
    a.table.is_some() && a.table == b.table
}

/// The rows that two series share: those of one table, or those with the same id if ids are unique
/// and at least half of the shorter series has a partner.
fn pair_up(data: [&Predictions; 2]) -> Option<Vec<Pair>> {
    let by_row = same_table(data);
    let keyed = |series: &Predictions| {
        let all = &series.rows;
        let key = |row: usize| {
            if by_row { Some(all.places[row].into()) } else { all.items.get(row).copied().filter(|&item| item != 0) }
        };
        let mut rows: Vec<_> = all
            .all()
            .filter_map(|row| Some((key(row as usize)?, super::selection::forecast(all, row)?, all.count(row))))
            .collect();
        rows.sort_unstable();
        rows.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(rows)
    };
    let (a, b) = (keyed(data[0])?, keyed(data[1])?);
    let mut others = b.iter().peekable();
    let partner = |&(key, forecast, count): &(u64, _, u64)| {
        while others.next_if(|other| other.0 < key).is_some() {}
        others.next_if(|other| other.0 == key && other.2 == count).map(|other| (forecast, other.1, count))
    };
    let pairs: Vec<Pair> = a.iter().filter_map(partner).collect();
    let enough = by_row || pairs.len() * 2 >= data[0].rows.len().min(data[1].rows.len());
    (enough && !pairs.is_empty()).then_some(pairs)
}
