//! How far apart two groups' mean vectors lie.

use super::entropy::ENTROPY;

/// Below this, a divergence is rounding error.
const NOTHING: f64 = 1e-14;

#[derive(Clone, Copy, PartialEq)]
pub enum Divergence {
    /// In bits, from 0 to 1, between probability vectors.
    JensenShannon,
    /// One minus the cosine, from 0 to 2. A zero mean has no direction and counts as a right angle.
    Cosine,
}

impl Divergence {
    /// The divergence between the means of two groups, given as their sums and sizes. The sums come in
    /// chunks of any one length, and zeros at their end change nothing.
    #[inline(always)]
    pub fn between<const N: usize>(self, a: &[[f64; N]], a_rows: f64, b: &[[f64; N]], b_rows: f64) -> f64 {
        let value = match self {
            Self::JensenShannon => {
                let (a_share, b_share, entropy) = (1.0 / a_rows, 1.0 / b_rows, &*ENTROPY);
                let mut total = 0.0;
                for (a, b) in a.as_flattened().iter().zip(b.as_flattened()) {
                    total += entropy.term((a * a_share).abs(), (b * b_share).abs());
                }
                (total / (4.0 * std::f64::consts::LN_2)).min(1.0)
            }
            Self::Cosine => {
                let (mut ab, mut aa, mut bb) = (0.0f64, 0.0f64, 0.0f64);
                for (a, b) in a.as_flattened().iter().zip(b.as_flattened()) {
                    ab += a * b;
                    aa += a * a;
                    bb += b * b;
                }
                let lengths = aa.sqrt() * bb.sqrt();
                if lengths > 0.0 { (1.0 - ab / lengths).min(2.0) } else { 1.0 }
            }
        };
        if value < NOTHING { 0.0 } else { value }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn values_match_hand_calculations() {
        // H(¾, ¼) − (0 + 1)/2.
        assert_close(
            Divergence::JensenShannon.between(&[[2.0, 0.0]], 2.0, &[[0.5, 0.5]], 1.0),
            0.311_278_124_459_132_8,
            1e-15,
        );
        assert_eq!(Divergence::JensenShannon.between(&[[1.0, 0.0, 0.0]], 1.0, &[[0.0, 1.0, 0.0]], 1.0), 1.0);
        assert_close(Divergence::Cosine.between(&[[3.0, 4.0]], 1.0, &[[4.0, 3.0]], 5.0), 0.04, 1e-15);
    }
}
