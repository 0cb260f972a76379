//! Confidence intervals and quantiles.

use super::special::{Z95, beta_cdf, normal_critical, root, t_tail, t95};

/// `[low, high]`.
pub type Interval = [f64; 2];

/// Wilson's 95% score interval for `hits` out of `n`.
pub fn wilson(hits: f64, n: f64) -> Interval {
    wilson_at(hits, n, Z95)
}

/// Wilson's score interval, `z` standard errors wide on each side.
pub fn wilson_at(hits: f64, n: f64, z: f64) -> Interval {
    let centre = (hits + z * z / 2.0) / (n + z * z);
    let half = z * (hits * (n - hits) / n + z * z / 4.0).sqrt() / (n + z * z);
    [if hits <= 0.0 { 0.0 } else { centre - half }, if hits >= n { 1.0 } else { centre + half }]
}

/// A lower bound on a rate that is wrong with chance at most `risk` (Clopper and Pearson).
///
/// With over 5,000 hits and misses each, or a billion rows, it is Wilson's bound with a continuity
/// correction.
pub fn lower_bound(hits: f64, n: f64, risk: f64) -> f64 {
    if hits <= 0.0 {
        0.0
    } else if hits.min(n - hits) > 5000.0 || n > 1e9 {
        wilson_at(hits - 0.5, n, normal_critical(risk))[0]
    } else {
        root(0.0, 1.0, |rate| beta_cdf(hits, n - hits + 1.0, rate) - risk)
    }
}

/// The count, sum and sum of squares of some values.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub n: f64,
    pub sum: f64,
    pub squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64, weight: f64) {
        self.n += weight;
        self.sum += weight * value;
        self.squares += weight * value * value;
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.n
    }

    /// A 95% t interval for the mean, after adding z²/2 imaginary rows of each `unseen` value.
    ///
    /// This is Agresti and Coull's remedy, for any bounded score: a sample in which nothing varied
    /// would otherwise claim an interval of no width. The interval always holds the plain mean.
    pub fn interval(&self, unseen: [f64; 2]) -> Interval {
        let mut padded = *self;
        unseen.into_iter().for_each(|value| padded.add(value, Z95 * Z95 / 2.0));
        let centre = padded.mean();
        let variance = (padded.squares / padded.n - centre * centre).max(0.0);
        let half = t95(padded.n - 1.0) * (variance / padded.n).sqrt();
        [(centre - half).min(self.mean()), (centre + half).max(self.mean())]
    }
}

/// Narrows an interval to the values that are possible.
pub fn clamp(interval: Interval, low: f64, high: f64) -> Interval {
    interval.map(|bound| bound.clamp(low, high))
}

/// The interval of a − b for independent estimates, from their own intervals (Newcombe, 1998).
pub fn difference(a: (f64, Interval), b: (f64, Interval)) -> Interval {
    let (centre, (a, [a_low, a_high]), (b, [b_low, b_high])) = (a.0 - b.0, a, b);
    [centre - libm::hypot(a - a_low, b_high - b), centre + libm::hypot(a_high - a, b - b_low)]
}

/// The interval of a / b for independent rates, from their own intervals (Donner and Zou, 2012). `b` is above 0.
/// The upper bound is infinite if `b` could be 0.
pub fn ratio((a, [a_low, a_high]): (f64, Interval), (b, [b_low, b_high]): (f64, Interval)) -> Interval {
    let reach =
        |top: f64, bottom: f64| (a * a * b * b - top * (2.0 * a - top) * bottom * (2.0 * b - bottom)).max(0.0).sqrt();
    let low = a_low * (2.0 * a - a_low) / (a * b + reach(a_low, b_high)).max(f64::MIN_POSITIVE);
    [low, if b_low > 0.0 { (a * b + reach(a_high, b_low)) / (b_low * (2.0 * b - b_low)) } else { f64::INFINITY }]
}

/// The two-sided p-value for "the truth is 0" that a 95% t interval implies. `degrees` may be infinite.
pub fn implied_p_value([low, high]: Interval, degrees: f64) -> f64 {
    if low == high {
        return f64::from(low == 0.0);
    }
    t_tail((low + high) / (high - low) * t95(degrees), degrees)
}

/// The `share` quantile of sorted, non-empty values, interpolated as NumPy does.
///
/// Between a finite and an infinite value it is infinite.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    if below.is_infinite() { below } else { below + (above - below) * position.fract() }
}

/// The central `level` of the draws, which end up in another order.
pub fn percentile_interval(draws: &mut [f64], level: f64) -> Interval {
    [(1.0 - level) / 2.0, (1.0 + level) / 2.0].map(|share| {
        let position = share * (draws.len() - 1) as f64;
        let (lower, &mut above, _) = draws.select_nth_unstable_by(position.ceil() as usize, f64::total_cmp);
        let below = lower.iter().copied().max_by(f64::total_cmp).filter(|_| position.fract() > 0.0);
        quantile(&[below.unwrap_or(above), above], position.fract())
    })
}

/// The level at which a percentile bootstrap of `units` independent units covers 95% of the time.
///
/// A bootstrap acts as if the deviation were known and divided by N, so with few units it is too
/// narrow. This level undoes both: its normal point is √(N / (N − 1)) times Student's.
pub fn expanded_level(units: usize) -> f64 {
    let units = units.max(2) as f64;
    libm::erf(t95(units - 1.0) * (units / (units - 1.0)).sqrt() / std::f64::consts::SQRT_2)
}

/// The 95% interval of a mean share when all of `units` gave the same `share`, which leaves a bootstrap
/// nothing to vary. It allows for as many unseen units at 0, or at 1, as chance could have missed.
pub fn unanimous(share: f64, units: usize) -> Interval {
    let alike = libm::pow(0.025, 1.0 / units as f64);
    [share * alike, 1.0 - (1.0 - share) * alike]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn wilson_and_its_difference_match_newcombes_examples() {
        // Newcombe (1998): 81/263, and 56/70 − 48/80.
        let [low, high] = wilson(81.0, 263.0);
        assert_close(low, 0.2553, 5e-5);
        assert_close(high, 0.3662, 5e-5);
        let [low, high] = difference((0.8, wilson(56.0, 70.0)), (0.6, wilson(48.0, 80.0)));
        assert_close(low, 0.0524, 5e-5);
        assert_close(high, 0.3339, 5e-5);
    }

    #[test]
    fn a_ratio_to_a_known_rate_has_the_rates_own_interval() {
        let [low, high] = ratio((0.3, [0.2, 0.45]), (0.5, [0.5, 0.5]));
        assert_close(low, 0.4, 1e-12);
        assert_close(high, 0.9, 1e-12);
        let [low, high] = ratio((0.3, [0.3, 0.3]), (0.5, [0.4, 0.75]));
        assert_close(low, 0.4, 1e-12);
        assert_close(high, 0.75, 1e-12);
    }

    #[test]
    fn a_perfect_record_has_the_closed_form_bound() {
        assert_close(lower_bound(20.0, 20.0, 0.05), libm::pow(0.05, 1.0 / 20.0), 1e-12);
    }

    #[test]
    fn the_large_sample_bound_agrees_with_the_exact_one() {
        let exact = root(0.0, 1.0, |rate| beta_cdf(54_000.0, 6001.0, rate) - 0.0005);
        assert_close(lower_bound(54_000.0, 60_000.0, 0.0005), exact, 5e-5);
    }

    #[test]
    fn identical_values_do_not_give_an_interval_of_no_width() {
        let mut moments = Moments::default();
        moments.add(-0.1, 5.0);
        let [low, high] = moments.interval([-0.1, 0.9]);
        assert!(low <= -0.1 && high > 0.3, "{low} to {high}");
    }

    #[test]
    fn the_percentile_interval_matches_numpy() {
        // numpy.quantile(draws, [0.05, 0.95]) and [0.25, 0.75].
        let [low, high] = percentile_interval(&mut [9.0, 1.0, 4.0, 16.0, 0.0], 0.9);
        assert_close(low, 0.2, 1e-12);
        assert_close(high, 14.6, 1e-12);
        assert_eq!(percentile_interval(&mut [9.0, 1.0, 4.0, f64::INFINITY, 0.0], 0.5), [1.0, 9.0]);
    }

    #[test]
    fn few_units_expand_the_level() {
        // SciPy: 1 - 2 * norm.sf(sqrt(n / (n - 1)) * t.isf(0.025, n - 1))
        assert_close(expanded_level(10), 0.982_898, 1e-5);
        assert_close(expanded_level(100_000), 0.95, 1e-5);
    }

    #[test]
    fn a_quantile_next_to_infinity_is_infinite() {
        assert_eq!(quantile(&[1.0, 2.0, 4.0], 0.75), 3.0);
        assert_eq!(quantile(&[1.0, 2.0, f64::INFINITY], 0.75), f64::INFINITY);
        assert_eq!(quantile(&[1.0, 2.0, f64::INFINITY], 0.5), 2.0);
        assert_eq!(quantile(&[f64::NEG_INFINITY, 2.0], 0.5), f64::NEG_INFINITY);
    }
}
