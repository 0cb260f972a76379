//! Are standardised errors as large as stated, and do they centre on 0?
//!
//! The sum of n·d independent squared errors is χ² with n·d degrees of freedom. Weighted, dependent or heavy-tailed ones
//! are taken as a χ² with fewer, chosen to give the same variance (Satterthwaite, 1946).

use super::chi_square;
use super::dependence::Dependence;
use super::memory::Caution;
use crate::stats::interval::Interval;

pub struct Width {
    /// The mean of the rows' sums of squares.
    pub nees: f64,
    pub effective_n: f64,
    /// √(nees / d), its 95% interval, and the two-sided p-value for its being 1.
    pub scale: f64,
    pub interval: Interval,
    pub p_value: f64,
    /// The mean error; in several dimensions, the root mean square of the means.
    pub offset: f64,
    pub offset_p_value: f64,
}

impl Width {
    /// `axes` holds each dimension's standardised errors, and `squares` each row's sum of their squares.
    pub fn of(axes: &[Vec<f64>], squares: &[f64], dependence: &Dependence) -> Self {
        let (n, dimensions) = (dependence.masses.effective(), axes.len() as f64);
        let (mut if_normal, mut offsets, mut evidence, mut last_mean) = (0.0, 0.0, 0.0, 0.0);
        for errors in axes {
            let ((mean, variance), inflation) =
                (dependence.masses.moments(errors), dependence.inflation(errors, Caution::Raised));
            if_normal += inflation.squares / dimensions;
            offsets += mean * mean / dimensions;
            // A slow error varies little in a short run, so the stated variance counts if it is the larger.
            evidence += mean * mean * n / (inflation.mean * variance.max(1.0));
            last_mean = mean;
        }
        let (nees, variance) = dependence.masses.moments(squares);
        let as_seen = dependence.of_sizes(squares);
        let seen_degrees = if variance > 0.0 { 2.0 * nees * nees / variance * n / as_seen } else { f64::INFINITY };
        let degrees = (dimensions * n / if_normal).min(seen_degrees).min(dependence.limits.degrees * n).max(1.0);
        // Errors that stayed small seem to forget sooner than they do, since their steps are as large as ever.
        let if_too_wide = 1.0 + (degrees - 1.0) * (nees / dimensions).max(1.0 / if_normal).min(1.0);
        let below = chi_square::tails(if_too_wide * nees / dimensions, if_too_wide)[0];
        let above = chi_square::tails(degrees * nees / dimensions, degrees)[1];
        let bound = |share: f64, degrees: f64| (degrees / chi_square::quantile(share, degrees)).sqrt();
        let scale = (nees / dimensions).sqrt();
        Self {
            nees,
            effective_n: n / if_normal.max(as_seen),
            scale,
            interval: [scale * bound(0.975, degrees), scale * bound(0.025, if_too_wide)],
            p_value: (2.0 * below.min(above)).min(1.0),
            offset: if axes.len() == 1 { last_mean } else { offsets.sqrt() },
            offset_p_value: chi_square::tails(evidence, dimensions)[1],
        }
    }
}
