//! Benjamini and Hochberg's control of the false discovery rate.

/// Rounding must not turn a q-value that equals α into a miss.
pub const SLACK: f64 = 1e-12;

/// A family of p-values, tested together.
pub struct Family {
    sorted: Vec<f64>,
    /// The q-value of each sorted p-value.
    adjusted: Vec<f64>,
    alpha: f64,
    /// Each rank k whose step kα/m has at least k − 1 p-values at or below it.
    open_ranks: Vec<usize>,
}

impl Family {
    pub fn new(p_values: &[f64], alpha: f64) -> Self {
        let mut sorted = p_values.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let size = sorted.len();
        let (mut adjusted, mut lowest) = (vec![1.0; size], 1.0f64);
        for rank in (1..=size).rev() {
            lowest = lowest.min(sorted[rank - 1] * size as f64 / rank as f64);
            adjusted[rank - 1] = lowest;
        }
        let open = |&rank: &usize| rank == 1 || sorted[rank - 2] * size as f64 / rank as f64 <= alpha + SLACK;
        Self { open_ranks: (1..=size).filter(open).collect(), sorted, adjusted, alpha }
    }

    /// The q-value of a member of the family.
    pub fn q_value(&self, p: f64) -> f64 {
        self.adjusted[self.sorted.partition_point(|&other| other < p)]
    }

    /// For a member that was not rejected: the largest p-value that would have been, in its place.
    pub fn needed(&self, p: f64) -> f64 {
        let step = |rank: usize| rank as f64 * self.alpha / self.sorted.len() as f64;
        let below = self.open_ranks.partition_point(|&rank| step(rank) < p);
        step(self.open_ranks[below.saturating_sub(1)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{assert_close, rng::Rng};

    #[test]
    fn q_values_match_a_hand_calculation() {
        let p = [0.04, 0.01, 0.03, 0.5, 0.03];
        let family = Family::new(&p, 0.05);
        for (p, want) in p.into_iter().zip([0.05, 0.05, 0.05, 0.5, 0.05]) {
            assert_close(family.q_value(p), want, 1e-15);
        }
    }

    #[test]
    fn the_needed_p_value_is_the_largest_that_is_rejected() {
        for run in 0..300 {
            let mut rng = Rng::stream(1, "test", run);
            let values: Vec<f64> = (0..6).map(|_| rng.uniform() * rng.uniform() * 0.3).collect();
            let family = Family::new(&values, 0.05);
            if family.q_value(values[0]) > 0.05 {
                let q_with = |p: f64| Family::new(&[&[p], &values[1..]].concat(), 0.05).q_value(p);
                let needed = family.needed(values[0]);
                assert!(q_with(needed) <= 0.05 + SLACK && q_with(needed + 1e-6) > 0.05);
            }
        }
    }
}
