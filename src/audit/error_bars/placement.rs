//! Each quantile alone. Intervals can hold while the median, or a quantile without a partner, is far out of place.

use super::result::Misplaced;
use super::verdict::SLIGHT_OFFSET;
use crate::model::estimates::Quantiles;
use crate::stats::errors::masses::Masses;
use crate::stats::errors::normal::{below, reach};
use crate::stats::errors::share;

/// `effective` is the number of independent rows that these are worth, for the side on which the truth falls.
pub fn misplaced(quantiles: &Quantiles, rows: &[u32], masses: &Masses, effective: f64) -> Option<Misplaced> {
    let (mut sums, mut total) = (vec![[0.0; 3]; quantiles.levels.len()], 0.0);
    for (at, &row) in rows.iter().enumerate() {
        let mass = masses.mass(at);
        total += mass;
        for ([given, under, at_or_under], &gap) in sums.iter_mut().zip(quantiles.row(row)) {
            *given += mass * f64::from(!gap.is_nan());
            *under += mass * f64::from(gap > 0.0);
            *at_or_under += mass * f64::from(gap >= 0.0);
        }
    }
    let tested = |(&level, [given, under, at_or_under]): (&f64, [f64; 3])| {
        let (share, worth) = (level.max(under / given).min(at_or_under / given), (effective * given / total).max(1.0));
        let place = reach((2.0 * level - 1.0).abs()).copysign(level - 0.5);
        let is_far = given > 0.0 && !(below(place - SLIGHT_OFFSET)..=below(place + SLIGHT_OFFSET)).contains(&share);
        is_far.then(|| {
            let tail = share::at_most(share, level, worth).min(share::at_least(share, level, worth));
            Misplaced { level, share, p_value: (2.0 * tail * quantiles.levels.len() as f64).min(1.0) }
        })
    };
    quantiles.levels.iter().zip(sums).filter_map(tested).min_by(|a, b| a.p_value.total_cmp(&b.p_value))
}
