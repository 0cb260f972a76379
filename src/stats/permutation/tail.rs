//! A small p-value of the Jensen-Shannon permutation test, without the millions of shuffles that drawing it takes.
//! It is close enough to plan with. The audit never uses it.
//!
//! To second order the divergence is Q = |Σ sᵢ xᵢ|², where the rows xᵢ are scaled by the root of the pooled mean and
//! each sᵢ is ±1 by the row's label. When paired, a row is a pair's difference.

use crate::stats::special::root;
use foldhash::HashSet;

pub struct QuadraticTest {
    /// Each row times its observed sign, so that the observed Q is the squared length of `sum`.
    rows: Vec<f64>,
    width: usize,
    sum: Vec<f64>,
    paired: bool,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// How many ways there are to relabel two groups of `size` samples.
pub fn relabellings(size: usize, paired: bool) -> f64 {
    (1..=size).map(|step| if paired { 2.0 } else { (size + step) as f64 / step as f64 }).product::<f64>().round()
}

impl QuadraticTest {
    /// Two equally large groups of probability vectors.
    pub fn new(first: &[f64], second: &[f64], width: usize, paired: bool) -> Self {
        let column_sums = |values: &[f64]| -> Vec<f64> {
            (0..width).map(|entry| values.iter().skip(entry).step_by(width).sum()).collect()
        };
        let samples = (2 * first.len() / width) as f64;
        let means: Vec<f64> =
            column_sums(first).iter().zip(column_sums(second)).map(|(a, b)| (a + b) / samples).collect();
        let mut rows: Vec<f64> = if paired {
            first.iter().zip(second).map(|(a, b)| a - b).collect()
        } else {
            let ahead = first.iter().zip(means.iter().cycle()).map(|(value, mean)| value - mean);
            ahead.chain(second.iter().zip(means.iter().cycle()).map(|(value, mean)| mean - value)).collect()
        };
        let weights: Vec<f64> = means.iter().map(|mean| mean.max(1e-300).sqrt().recip()).collect();
        rows.iter_mut().zip(weights.iter().cycle()).for_each(|(value, weight)| *value *= weight);
        Self { sum: column_sums(&rows), rows, width, paired }
    }

    fn each_row(&self) -> std::slice::ChunksExact<'_, f64> {
        self.rows.chunks_exact(self.width)
    }

    /// How many relabellings reach the observed Q, or the first count past `most`. They are found by walking from
    /// the observed labels, one swap at a time, through those that reach it. There are at most 64 rows.
    pub fn count_reaching(&self, most: usize) -> usize {
        let rows: Vec<&[f64]> = self.each_row().collect();
        let (observed, everything) = (dot(&self.sum, &self.sum) * (1.0 - 1e-9), u64::MAX >> (64 - rows.len()));
        let first_group = everything >> (rows.len() / 2);
        // A set bit is a row whose label is swapped. Swapping them all gives the same Q, so the two count as one.
        let (mut found, mut waiting) = (HashSet::from_iter([0]), vec![0u64]);
        let (mut sum, mut after_one) = (self.sum.clone(), self.sum.clone());
        while let Some(swapped) = waiting.pop().filter(|_| 2 * found.len() <= most) {
            let step = |row: usize| if swapped >> row & 1 == 1 { 2.0 } else { -2.0 };
            let add = |to: &mut [f64], row: usize, times: f64| {
                to.iter_mut().zip(rows[row]).for_each(|(a, b)| *a += times * b)
            };
            sum.copy_from_slice(&self.sum);
            (0..rows.len()).filter(|row| swapped >> row & 1 == 1).for_each(|row| add(&mut sum, row, -2.0));
            let mut visit = |from: &[f64], row: usize, mask: u64| {
                let times = step(row);
                let q: f64 = from.iter().zip(rows[row]).map(|(a, b)| (a + times * b) * (a + times * b)).sum();
                if q >= observed && found.insert(mask.min(mask ^ everything)) {
                    waiting.push(mask);
                }
            };
            let is_first = |row: usize| (first_group ^ swapped) >> row & 1 == 1;
            for row in 0..rows.len() {
                if self.paired {
                    visit(&sum, row, swapped ^ 1 << row);
                } else if is_first(row) {
                    after_one.copy_from_slice(&sum);
                    add(&mut after_one, row, step(row));
                    for other in (0..rows.len()).filter(|&other| !is_first(other)) {
                        visit(&after_one, other, swapped ^ 1 << row ^ 1 << other);
                    }
                }
            }
        }
        2 * found.len()
    }

    /// The p-value if the signs were a vector of the same length in a uniformly random direction, which
    /// they come to resemble as the rows grow many. With two choices and no pairs this is Student's test.
    pub fn smooth_p(&self) -> f64 {
        let count = self.each_row().len() as f64;
        let (dimensions, level) = (count - f64::from(!self.paired), dot(&self.sum, &self.sum) / count);
        if level <= 0.0 {
            return 1.0;
        }
        // Q / count is a weighted mean of the eigenvalues of the rows' scatter. All but the largest are taken
        // as equal, and as many as give them the spread that they would have under even noise.
        let (largest, others) = (self.largest_eigenvalue(), (self.width - 2) as f64);
        let rest = (others * (dimensions - 1.0) / (others + dimensions)).max(1.0).min(dimensions - 1.0);
        let each = if rest > 0.0 { (dot(&self.rows, &self.rows) - largest).max(0.0) / rest } else { 0.0 };
        let terms = [(largest / level - 1.0, 1.0), (each / level - 1.0, rest), (-1.0, dimensions - 1.0 - rest)];
        let factor = if self.paired { self.kurtosis_factor() } else { 1.0 };
        chance_of_positive(&terms.map(|(weight, degrees)| (weight, factor * degrees)))
    }

    /// Swapping pairs gives a thinner tail than Student's when a few differences are much larger than the rest.
    /// Multiplying the degrees of freedom by this gives Q its exact variance, along the observed direction.
    fn kurtosis_factor(&self) -> f64 {
        let squares: Vec<f64> = self.each_row().map(|row| dot(row, &self.sum)).map(|along| along * along).collect();
        let (count, total) = (squares.len() as f64, squares.iter().sum::<f64>());
        let spread = (1.0 - dot(&squares, &squares) / (total * total)).max(0.01);
        (((count - 1.0) / spread - 2.0) / count).max(0.01)
    }

    /// By power iteration from the observed direction, which is near the answer whenever p is small.
    fn largest_eigenvalue(&self) -> f64 {
        let (mut direction, mut eigenvalue) = (self.sum.clone(), 0.0);
        for _ in 0..4 {
            let (length, mut next) = (dot(&direction, &direction).sqrt(), vec![0.0; self.width]);
            for row in self.each_row() {
                let along = dot(row, &direction) / length;
                next.iter_mut().zip(row).for_each(|(next, value)| *next += along * value);
            }
            (eigenvalue, direction) = (dot(&next, &next).sqrt(), next);
        }
        eigenvalue
    }
}

/// The chance that a sum of independent χ² variables, each given as its weight and its degrees of freedom, is
/// positive, by Barndorff-Nielsen's saddlepoint approximation. Any chance of about a half or more is given as 1.
fn chance_of_positive(terms: &[(f64, f64)]) -> f64 {
    let total = |of: &dyn Fn(f64) -> f64| terms.iter().map(|&(weight, degrees)| degrees * of(weight)).sum::<f64>();
    let heaviest = terms.iter().map(|term| term.0).fold(0.0, f64::max);
    if total(&|weight| weight) > -1e-3 {
        return 1.0;
    } else if heaviest < 1e-12 {
        return 0.0;
    }
    let at = root(0.0, 0.5 / heaviest, |t| total(&|weight| weight / (1.0 - 2.0 * t * weight)));
    let w = total(&|weight| libm::log1p(-2.0 * at * weight)).sqrt();
    let u = at * total(&|weight| 2.0 * libm::pow(weight / (1.0 - 2.0 * at * weight), 2.0)).sqrt();
    libm::erfc((w + libm::log(u / w) / w) / std::f64::consts::SQRT_2) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    fn test(first: &[f64], second: &[f64], paired: bool) -> QuadraticTest {
        let binary = |values: &[f64]| values.iter().flat_map(|&p| [p, 1.0 - p]).collect::<Vec<_>>();
        QuadraticTest::new(&binary(first), &binary(second), 2, paired)
    }

    #[test]
    fn counts_match_those_made_by_hand() {
        // The differences are 0.25, 0.25, 0.4 and −0.1: as they stand, with the last turned, and both mirrored.
        assert_eq!(test(&[0.2, 0.35, 0.3, 0.5], &[0.45, 0.6, 0.7, 0.4], true).count_reaching(99), 4);
        // Only 0.4 and 0.35 are out of order.
        assert_eq!(test(&[0.1, 0.2, 0.4], &[0.35, 0.6, 0.7], false).count_reaching(99), 4);
        assert_eq!((relabellings(8, false), relabellings(12, true)), (12_870.0, 4096.0));
    }

    #[test]
    fn with_two_choices_the_smooth_p_value_is_students() {
        // Sides of ten values, 0.1 apart and each ± 0.0541, give t = 3.922: the tabulated two-sided 0.001 point at
        // 18 degrees.
        let side = |mean: f64| (0..10).map(|row| mean + [0.3, -0.3][row % 2] / 2f64.sqrt() / 3.922).collect::<Vec<_>>();
        assert_close(test(&side(0.4), &side(0.5), false).smooth_p(), 0.001, 0.000_15);
    }
}
