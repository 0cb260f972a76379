//! The two-sample permutation test on mean vectors, and its bootstrap.

mod span;
pub mod tail;

pub use span::in_own_span;

use super::divergence::Divergence;
use super::interval::{Interval, percentile_interval};
use super::rng::Rng;
use super::sum::mean_and_deviation;

/// With at most this many relabellings, a test uses them all.
pub const EXACT_LIMIT: u32 = 20_000;
/// A relabelling this close to the observed divergence ties with it.
const TIE: f64 = 1e-12;

/// Vectors are added this many values at a time, which fit in registers.
const LANES: usize = 6;
type Chunk = [f64; LANES];

/// Two groups of vectors. Each has at least two rows; when paired, equally many.
pub struct Groups {
    /// For each chunk of columns, the first group's rows and then the second's.
    chunks: Vec<Vec<Chunk>>,
    sizes: [usize; 2],
    paired: bool,
    divergence: Divergence,
    total: Vec<Chunk>,
    /// Scratch space for the two groups' sums, and for the rows picked.
    sums: [Vec<Chunk>; 2],
    picked: Vec<u32>,
    /// Every row, in the order that the last shuffle left.
    order: Vec<u32>,
}

#[inline(always)]
fn add_up(chunks: &[Vec<Chunk>], rows: &[u32], sums: &mut [Chunk]) {
    for (sum, chunk) in sums.iter_mut().zip(chunks) {
        // The lanes are spelled out, because a build for size unrolls no loop.
        let mut s = [0.0; LANES];
        for &row in rows {
            let r = &chunk[row as usize];
            s = [s[0] + r[0], s[1] + r[1], s[2] + r[2], s[3] + r[3], s[4] + r[4], s[5] + r[5]];
        }
        *sum = s;
    }
}

impl Groups {
    pub fn new(first: &[f64], second: &[f64], width: usize, divergence: Divergence, paired: bool) -> Self {
        // Angles ignore a common scale, and squares of extreme embeddings would overflow.
        let largest = || first.iter().chain(second).fold(0.0, |largest: f64, value| largest.max(value.abs()));
        let scale = if divergence == Divergence::Cosine { largest() } else { 1.0 };
        let chunk = |start: usize| {
            let rows = first.chunks_exact(width).chain(second.chunks_exact(width));
            rows.map(|row| std::array::from_fn(|lane| row.get(start + lane).map_or(0.0, |value| value / scale)))
                .collect()
        };
        let chunks: Vec<Vec<Chunk>> = (0..width).step_by(LANES).map(chunk).collect();
        let sizes = [first.len() / width, second.len() / width];
        let (order, mut total): (Vec<u32>, _) =
            ((0..(sizes[0] + sizes[1]) as u32).collect(), vec![[0.0; LANES]; chunks.len()]);
        add_up(&chunks, &order, &mut total);
        Self {
            chunks,
            sizes,
            paired,
            divergence,
            sums: [total.clone(), total.clone()],
            total,
            picked: Vec::new(),
            order,
        }
    }

    /// The number of relabellings, if there are few enough to use them all.
    pub fn relabellings(&self) -> Option<u32> {
        let [first, second] = self.sizes.map(|size| size as u64);
        let grow = |count: u64, step: u64| {
            let next = if self.paired { count * 2 } else { count * (first.max(second) + step) / step };
            (next <= u64::from(EXACT_LIMIT)).then_some(next)
        };
        (1..=first.min(second)).try_fold(1, grow).map(|count| count as u32)
    }

    /// T: the divergence between the groups as given.
    fn observed(&mut self) -> f64 {
        self.split(0..self.sizes[0] as u32)
    }

    /// The divergence between the two sums, when the first is of `size` rows.
    #[inline]
    fn compare(&self, size: usize) -> f64 {
        let [a_rows, b_rows] = [size, self.order.len() - size].map(|rows| f64::from(rows as i32));
        self.divergence.between(&self.sums[0], a_rows, &self.sums[1], b_rows)
    }

    /// The divergence between the chosen rows and the rest.
    #[inline]
    fn split(&mut self, chosen: impl Iterator<Item = u32>) -> f64 {
        self.picked.clear();
        self.picked.extend(chosen);
        add_up(&self.chunks, &self.picked, &mut self.sums[0]);
        self.against_the_rest(self.picked.len())
    }

    /// The divergence between the first sum, of `size` rows, and what it leaves of the total.
    #[inline(always)]
    fn against_the_rest(&mut self, size: usize) -> f64 {
        let [inside, outside] = &mut self.sums;
        for ((rest, t), p) in outside.iter_mut().zip(&self.total).zip(&*inside) {
            *rest = [t[0] - p[0], t[1] - p[1], t[2] - p[2], t[3] - p[3], t[4] - p[4], t[5] - p[5]];
        }
        self.compare(size)
    }

    fn smaller(&self) -> u32 {
        self.sizes[0].min(self.sizes[1]) as u32
    }

    /// The divergence under every relabelling. Call only when [`Self::relabellings`] gives a number.
    fn exact_null(&mut self) -> Vec<f64> {
        let (size, rows) = (self.smaller(), self.order.len() as u32);
        if self.paired {
            return (0..1 << size)
                .map(|mask: u32| self.split((0..size).map(|pair| pair + size * (mask >> pair & 1))))
                .collect();
        }
        let mut chosen: Vec<u32> = (0..size).collect();
        let mut null = vec![self.split(chosen.iter().copied())];
        while let Some(slot) = (0..size).rev().find(|&slot| chosen[slot as usize] < rows - size + slot) {
            let start = chosen[slot as usize] + 1;
            chosen[slot as usize..].iter_mut().zip(start..).for_each(|(row, next)| *row = next);
            null.push(self.split(chosen.iter().copied()));
        }
        null
    }

    /// The divergence under one random relabelling.
    #[inline(never)]
    fn shuffled(&mut self, rng: &mut Rng) -> f64 {
        let size = self.smaller();
        if self.paired {
            return self.split((0..size).map(|pair| pair + size * (rng.flips() >> 63) as u32));
        }
        let (rows, order) = (self.order.len() as u32, &mut self.order[..]);
        rng.each_below(size, |slot| rows - slot, |slot, pick| order.swap(slot, slot + pick as usize));
        add_up(&self.chunks, &self.order[..size as usize], &mut self.sums[0]);
        self.against_the_rest(size as usize)
    }

    /// The divergence after resampling within each group, or whole pairs when paired.
    #[inline(never)]
    fn resampled(&mut self, rng: &mut Rng) -> f64 {
        let [first, second] = self.sizes.map(|size| size as u32);
        self.picked.resize(self.order.len(), 0);
        let (before, after) = self.picked.split_at_mut(first as usize);
        rng.each_below(first, |_| first, |slot, pick| before[slot] = pick);
        if self.paired {
            after.iter_mut().zip(&*before).for_each(|(partner, row)| *partner = first + row);
        } else {
            rng.each_below(second, |_| second, |slot, pick| after[slot] = first + pick);
        }
        add_up(&self.chunks, before, &mut self.sums[0]);
        add_up(&self.chunks, after, &mut self.sums[1]);
        self.compare(self.sizes[0])
    }

    /// Runs the test: exact if `permutations` is `None`, else on that many random relabellings.
    pub fn test(&mut self, permutations: Option<u32>, bootstraps: u32, rng: &mut Rng, progress: &dyn Fn(f64)) -> Test {
        let observed = self.observed();
        let null: Vec<f64> = match permutations {
            None => self.exact_null(),
            Some(draws) => {
                let report = |&draw: &u32| {
                    if draw % 64 == 0 {
                        progress(f64::from(draw) / f64::from(draws));
                    }
                };
                (0..draws).inspect(report).map(|_| self.shuffled(rng)).collect()
            }
        };
        let extra = usize::from(permutations.is_some());
        let (null_mean, deviation) = mean_and_deviation(&null, extra);
        let null_std = if deviation < TIE { 0.0 } else { deviation };
        let standardise = |value: f64| if null_std > 0.0 { (value - null_mean) / null_std } else { 0.0 };
        let mut draws: Vec<f64> = (0..bootstraps).map(|_| standardise(self.resampled(rng))).collect();
        let hits = null.iter().filter(|&&value| reaches(value, observed)).count();
        let mirrored = permutations.is_none() && self.sizes[0] == self.sizes[1];
        let outcomes = (null.len() + extra) as f64;
        Test {
            observed,
            null_mean,
            null_std,
            p_value: (hits + extra) as f64 / outcomes,
            min_p: if mirrored { 2.0 } else { 1.0 } / outcomes,
            effect_size: standardise(observed),
            effect_interval: percentile_interval(&mut draws, 0.95),
            null,
        }
    }
}

/// Whether a relabelling counts against the observed divergence.
fn reaches(relabelled: f64, observed: f64) -> bool {
    relabelled >= observed - TIE
}

pub struct Test {
    pub observed: f64,
    pub null: Vec<f64>,
    pub null_mean: f64,
    /// Divides by N when exact and by N − 1 when sampled.
    pub null_std: f64,
    /// The share of the null that reaches T; when sampled, (1 + hits) / (1 + draws).
    pub p_value: f64,
    /// The smallest p-value that the design can give.
    pub min_p: f64,
    /// (T − null mean) / null deviation; 0 if the null is flat.
    pub effect_size: f64,
    /// The 95% percentile bootstrap of the effect size, with the null held fixed.
    pub effect_interval: Interval,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{assert_close, special::sigmoid};

    fn binary(values: &[f64]) -> Vec<f64> {
        values.iter().flat_map(|&p| [p, 1.0 - p]).collect()
    }

    fn groups(first: &[f64], second: &[f64], paired: bool) -> Groups {
        Groups::new(&binary(first), &binary(second), 2, Divergence::JensenShannon, paired)
    }

    #[test]
    fn exact_tests_match_scipy() {
        // scipy.stats.permutation_test with jensenshannon(base=2) squared, n_resamples=inf.
        let mut rng = Rng::stream(1, "test", 0);
        let test = groups(&[0.2, 0.35, 0.3, 0.5], &[0.45, 0.6, 0.7], false).test(None, 10, &mut rng, &|_| {});
        assert_close(test.observed, 0.0443368111194, 1e-12);
        assert_close(test.null_std, 0.0154875494538, 1e-12);
        assert_close(test.p_value, 0.08571428571429, 1e-12);
        assert_eq!((test.null.len(), test.min_p), (35, 1.0 / 35.0));
        let test = groups(&[0.2, 0.35, 0.3, 0.5], &[0.45, 0.6, 0.7, 0.4], true).test(None, 10, &mut rng, &|_| {});
        assert_close(test.null_mean, 0.01361344219109, 1e-12);
        assert_eq!((test.p_value, test.min_p), (0.25, 0.125));
    }

    #[test]
    fn exactness_ends_at_twenty_thousand_relabellings() {
        let count = |first, second, paired| groups(&vec![0.5; first], &vec![0.5; second], paired).relabellings();
        assert_eq!((count(8, 8, false), count(9, 8, false)), (Some(12_870), None));
        assert_eq!((count(14, 14, true), count(15, 15, true)), (Some(16_384), None));
        assert_eq!(count(2, 198, false), Some(19_900));
    }

    #[test]
    fn p_values_are_uniform_without_bias() {
        for (size, paired, permutations) in
            [(6, false, None), (12, false, Some(199)), (9, true, None), (20, true, Some(199))]
        {
            let p_value = |run| {
                let mut rng = Rng::stream(size, "test", run);
                // Pairs share an item effect that dwarfs the noise.
                let items: Vec<f64> = (0..size).map(|_| if paired { 2.0 * rng.normal() } else { 0.0 }).collect();
                let mut side = || items.iter().map(|item| sigmoid(item + 0.5 * rng.normal())).collect::<Vec<_>>();
                groups(&side(), &side(), paired).test(permutations, 2, &mut rng, &|_| {}).p_value
            };
            let values: Vec<f64> = (0..1500).map(p_value).collect();
            for (level, tolerance) in [(0.05, 0.017), (0.25, 0.035), (0.5, 0.04), (0.75, 0.035)] {
                assert_close(values.iter().filter(|&&p| p <= level).count() as f64 / 1500.0, level, tolerance);
            }
        }
    }
}
