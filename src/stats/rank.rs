//! Rank correlation.

use super::sum::mean_and_deviation;

/// Spearman's ρ, with tied values sharing their mean rank. `None` if either side is constant.
pub fn spearman(a: &[f64], b: &[f64]) -> Option<f64> {
    let (a, b) = (ranks(a), ranks(b));
    let ((a_mean, a_spread), (b_mean, b_spread)) = (mean_and_deviation(&a, 0), mean_and_deviation(&b, 0));
    let product: f64 = a.iter().zip(&b).map(|(a, b)| (a - a_mean) * (b - b_mean)).sum();
    (a_spread * b_spread > 0.0).then(|| (product / (a.len() as f64 * a_spread * b_spread)).clamp(-1.0, 1.0))
}

fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let rank =
        |value: &f64| sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value);
    values.iter().map(|value| rank(value) as f64 / 2.0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn ties_share_their_rank() {
        // scipy.stats.spearmanr([1, 2, 3, 4, 5], [5, 6, 7, 8, 7])
        assert_close(
            spearman(&[1.0, 2.0, 3.0, 4.0, 5.0], &[5.0, 6.0, 7.0, 8.0, 7.0]).unwrap(),
            0.820_782_681_668_123_3,
            1e-12,
        );
        assert_eq!(spearman(&[1.0, 2.0], &[3.0, 3.0]), None);
    }
}
