//! The share of some rows that are worth `effective` independent ones.

use crate::stats::interval::{Interval, wilson};
use crate::stats::special::beta_cdf;

/// Wilson's 95% interval.
pub fn interval(share: f64, effective: f64) -> Interval {
    wilson(share * effective, effective)
}

/// The binomial chance of a share this low or lower, if the true one is `level`.
pub fn at_most(share: f64, level: f64, effective: f64) -> f64 {
    let hits = share * effective;
    if share >= 1.0 { 1.0 } else { beta_cdf(effective - hits, hits + 1.0, 1.0 - level) }
}

/// The chance of one this high or higher.
pub fn at_least(share: f64, level: f64, effective: f64) -> f64 {
    at_most(1.0 - share, 1.0 - level, effective)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_counts_give_the_binomial_tails() {
        // Of 4 tosses at 0.9, at most 2 succeed with chance 0.0001 + 0.0036 + 0.0486, and all with 0.6561.
        assert!((at_most(0.5, 0.9, 4.0) - 0.0523).abs() < 1e-12);
        assert!((at_least(1.0, 0.9, 4.0) - 0.6561).abs() < 1e-12);
    }
}
