//! Differences between two forecasters on the same rows.

use super::clustered::{ClusterSums, Unit};
use super::forecasts::Forecast;
use super::interval::{Interval, Moments};
use super::sum::OrderFreeSum;

/// Two forecasts of one case.
#[derive(Clone, Copy)]
pub struct Pair {
    pub a: Forecast,
    pub b: Forecast,
    pub unit: Unit,
}

pub struct Pairs {
    /// If they are dependent, by cluster and then by value.
    pub pairs: Vec<Pair>,
    /// Whether both always have the same outcome, as two forecasts of one event do.
    shared: bool,
    /// The degrees of freedom, if the pairs have weights or clusters.
    pub degrees: Option<f64>,
}

impl Pairs {
    pub fn new(mut pairs: Vec<Pair>, shared: bool) -> Self {
        let dependent = pairs.iter().any(|pair| pair.unit.cluster != 0 || pair.unit.weight != 1.0);
        let degrees = dependent.then(|| {
            pairs.sort_unstable_by_key(|Pair { a, b, unit }| {
                (unit.cluster, *a, *b, unit.weight.to_bits(), unit.count.to_bits())
            });
            pairs.iter().map(|pair| (pair.unit, 0.0)).collect::<ClusterSums>().degrees()
        });
        Self { pairs, shared, degrees }
    }

    /// The mean of `score(p, y)` under the first forecaster minus that under the second, with its 95% interval.
    pub fn difference(&self, score: fn(f64, f64) -> f64) -> (f64, Interval) {
        let value = |pair: &Pair| score(pair.a.p(), pair.a.y()) - score(pair.b.p(), pair.b.y());
        let unseen = |first: f64, second: f64| {
            [0.0, 1.0].map(|y| score(first, y) - score(second, if self.shared { y } else { 1.0 - y }))
        };
        if self.degrees.is_some() {
            let sums = |of: &dyn Fn(&Pair) -> f64| {
                self.pairs.iter().map(|pair| (pair.unit, of(pair))).collect::<ClusterSums>()
            };
            let values = sums(&value);
            return (
                values.mean(),
                values.interval(unseen(sums(&|pair| pair.a.p()).mean(), sums(&|pair| pair.b.p()).mean())),
            );
        }
        let [mut sum, mut squares, mut first, mut second] = [OrderFreeSum::default(); 4];
        let mut n = 0.0;
        for pair in &self.pairs {
            let (value, count) = (value(pair), pair.unit.count as u64);
            sum.add(value, count);
            squares.add(value * value / 2.0, count);
            first.add(pair.a.p(), count);
            second.add(pair.b.p(), count);
            n += pair.unit.count;
        }
        let moments = Moments { n, sum: sum.total(), squares: 2.0 * squares.total() };
        (moments.mean(), moments.interval(unseen(first.total() / n, second.total() / n)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::rng::Rng;

    #[test]
    fn the_interval_covers_the_true_difference() {
        // With q uniform and y ~ Bernoulli(q), stating q² for q costs E(q − q²)² = 1/30.
        for n in [40, 400] {
            let covers = |&run: &u64| {
                let mut rng = Rng::stream(n, "test", run);
                let pair = |_| {
                    let q = rng.uniform();
                    let hit = rng.uniform() < q;
                    let [a, b] = [q * q, q].map(|p| Forecast::new(p, hit).unwrap());
                    Pair { a, b, unit: Unit { cluster: 0, weight: 1.0, count: 1.0 } }
                };
                let (_, [low, high]) =
                    Pairs::new((0..n).map(pair).collect(), true).difference(|p, y| (p - y) * (p - y));
                low <= 1.0 / 30.0 && 1.0 / 30.0 <= high
            };
            let covered = (0..2000).filter(covers).count();
            assert!((1870..=1960).contains(&covered), "{covered} of 2000 at n = {n}");
        }
    }
}
