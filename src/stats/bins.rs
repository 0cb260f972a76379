//! Grouping forecasts into bins, and the calibration errors that follow.

use super::forecasts::Forecasts;
use super::runs::Run;
use super::trials::Trials;

/// How to cut [0, 1].
#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    /// Equal widths, [a, b), with 1 in the top bin.
    LowerEdge,
    /// Equal widths, (a, b], with 0 in the bottom bin.
    UpperEdge,
    /// Equal counts, cut at the quantiles as scikit-learn does. Ties stay together.
    Count,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Binning {
    pub bins: u32,
    pub cut: Cut,
}

pub const TENTHS: Binning = Binning { bins: 10, cut: Cut::LowerEdge };

/// An occupied bin. Equal-count bins span their own smallest to largest probability.
pub struct Bin {
    pub lower: f64,
    pub upper: f64,
    pub n: f64,
    /// The sum of the stated probabilities.
    pub stated: f64,
    pub hits: f64,
    pub trials: Trials,
}

impl Binning {
    pub fn apply(self, sample: &Forecasts) -> Vec<Bin> {
        let edge = |index: u32| f64::from(index) / f64::from(self.bins);
        let (mut bins, mut runs, mut next, mut below) = (Vec::new(), sample.runs().iter().peekable(), 0, 0.0);
        for index in 0..self.bins {
            let (last, end) = (index + 1 == self.bins, edge(index + 1));
            // The bin takes points up to this probability, until this many rows lie below.
            let (highest, full) = match self.cut {
                _ if last => (1.0, f64::INFINITY),
                Cut::LowerEdge => (end.next_down(), f64::INFINITY),
                Cut::UpperEdge => (end, f64::INFINITY),
                Cut::Count => (1.0, f64::from(index + 1) * (sample.n() - 1.0)),
            };
            let Some((first, _)) = sample.point_at(next) else { break };
            let (mut n, mut stated, mut hits, mut top, mut trials) = (0.0, 0.0, 0.0, first.p, Trials::default());
            loop {
                let fits =
                    |run: &Run| run.top <= highest && (below + n + run.n - run.top_rows) * f64::from(self.bins) <= full;
                let point = || sample.point_at(next).map(|(at, end)| Run::default().with(at, end)).filter(fits);
                // A run that an edge cuts is taken a point at a time.
                let Some(run) = runs.next_if(|run| run.start == next).copied().filter(fits).or_else(point) else {
                    break;
                };
                (n, stated, hits, top, next) = (n + run.n, stated + run.stated, hits + run.hits, run.top, run.end);
                trials.add(&run);
            }
            let (lower, upper) = if self.cut == Cut::Count { (first.p, top) } else { (edge(index), end) };
            bins.extend((n > 0.0).then_some(Bin { lower, upper, n, stated, hits, trials }));
            below += n;
        }
        bins
    }

    /// Which of the bins that this made of a sample holds one of that sample's probabilities.
    pub fn locate(self, bins: &[Bin], p: f64) -> usize {
        let below = |bin: &Bin| if self.cut == Cut::LowerEdge { bin.upper <= p } else { bin.upper < p };
        bins.partition_point(below).min(bins.len() - 1)
    }

    /// Whether a probability falls in the bin with these edges.
    pub fn holds(self, [lower, upper]: [f64; 2], p: f64) -> bool {
        let [with_lower, with_upper] = self.closed_edges([lower, upper]);
        (p > lower || (with_lower && p == lower)) && (p < upper || (with_upper && p == upper))
    }

    /// Whether each of a bin's edges belongs to it.
    pub fn closed_edges(self, [lower, upper]: [f64; 2]) -> [bool; 2] {
        [self.cut != Cut::UpperEdge || lower == 0.0, self.cut != Cut::LowerEdge || upper == 1.0]
    }
}

/// Expected calibration error: the mean, weighted by rows, of the bins' absolute gaps.
pub fn ece(bins: &[Bin]) -> f64 {
    bins.iter().map(|bin| (bin.stated - bin.hits).abs()).sum::<f64>() / bins.iter().map(|bin| bin.n).sum::<f64>()
}

/// Maximum calibration error: the largest of the bins' absolute gaps.
pub fn mce(bins: &[Bin]) -> f64 {
    bins.iter().map(|bin| (bin.stated - bin.hits).abs() / bin.n).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    fn counts(bins: u32, cut: Cut, sample: &Forecasts) -> Vec<f64> {
        Binning { bins, cut }.apply(sample).iter().map(|bin| bin.n).collect()
    }

    #[test]
    fn an_edge_belongs_to_the_bin_that_the_rule_names() {
        let sample = Forecasts::of(&[(0.0, 0), (0.25, 0), (0.3, 1), (0.35, 0), (0.95, 1), (1.0, 1)]);
        assert_eq!(counts(10, Cut::LowerEdge, &sample), [1.0, 1.0, 2.0, 2.0]);
        assert_eq!(counts(10, Cut::UpperEdge, &sample), [1.0, 2.0, 1.0, 2.0]);
    }

    #[test]
    fn an_edge_is_compared_and_not_multiplied() {
        // 0.57 × 100 is 56.99999999999999.
        let bins = Binning { bins: 100, cut: Cut::LowerEdge }.apply(&Forecasts::of(&[(0.57, 1)]));
        assert_eq!(bins[0].lower, 0.57);
    }

    #[test]
    fn equal_counts_keep_ties_together() {
        assert_eq!(counts(3, Cut::Count, &Forecasts::dozen()), [4.0, 4.0, 4.0]);
        assert_eq!(counts(6, Cut::Count, &Forecasts::dozen()), [3.0, 1.0, 3.0, 1.0, 2.0, 2.0]);
    }

    #[test]
    fn long_samples_are_binned_as_their_rows_would_be() {
        let sample = Forecasts::simulated(&mut crate::stats::rng::Rng::stream(1, "test", 0), 21_000, |p| p);
        assert!(sample.runs().len() > 30);
        assert_eq!(counts(7, Cut::Count, &sample), [3000.0; 7]);
        for bins in [1, 7, 300] {
            for bin in (Binning { bins, cut: Cut::LowerEdge }).apply(&sample) {
                let inside = || sample.points().filter(|at| (bin.lower..bin.upper).contains(&at.p));
                assert_eq!((bin.n, bin.hits), (inside().map(|at| at.n).sum(), inside().map(|at| at.hits).sum()));
                assert_close(bin.stated, inside().map(|at| at.p * at.n).sum(), 1e-8);
            }
        }
    }

    #[test]
    fn errors_match_a_hand_calculation() {
        // Below 0.5: 0.85 stated, 1 hit in 4. From 0.5: 6.05 stated, 5 hits in 8.
        let bins = Binning { bins: 2, cut: Cut::LowerEdge }.apply(&Forecasts::dozen());
        assert_close(ece(&bins), (0.15 + 1.05) / 12.0, 1e-12);
        assert_close(mce(&bins), 1.05 / 8.0, 1e-12);
    }
}
