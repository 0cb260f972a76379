//! Differences between two forecasters on the same rows.

use super::forecasts::Forecast;
use super::interval::{Interval, Moments};
use super::sum::OrderFreeSum;

/// Two forecasts of one case, and how many times it occurs.
pub type Pair = (Forecast, Forecast, u64);

/// The mean of `score(p, y)` under the first forecaster minus that under the second, with its 95% interval.
///
/// `shared` says that both always have the same outcome, as two forecasts of one event do.
pub fn difference(pairs: &[Pair], shared: bool, score: fn(f64, f64) -> f64) -> (f64, Interval) {
    let [mut sum, mut squares, mut first, mut second] = [OrderFreeSum::default(); 4];
    let mut n = 0.0;
    for &(a, b, count) in pairs {
        let value = score(a.p(), a.y()) - score(b.p(), b.y());
        sum.add(value, count);
        squares.add(value * value / 2.0, count);
        first.add(a.p(), count);
        second.add(b.p(), count);
        n += count as f64;
    }
    let moments = Moments { n, sum: sum.total(), squares: 2.0 * squares.total() };
    let unseen =
        [0.0, 1.0].map(|y| score(first.total() / n, y) - score(second.total() / n, if shared { y } else { 1.0 - y }));
    (moments.mean(), moments.interval(unseen))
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
                    (Forecast::new(q * q, hit).unwrap(), Forecast::new(q, hit).unwrap(), 1)
                };
                let (_, [low, high]) =
                    difference(&(0..n).map(pair).collect::<Vec<_>>(), true, |p, y| (p - y) * (p - y));
                low <= 1.0 / 30.0 && 1.0 / 30.0 <= high
            };
            let covered = (0..2000).filter(covers).count();
            assert!((1870..=1960).contains(&covered), "{covered} of 2000 at n = {n}");
        }
    }
}
