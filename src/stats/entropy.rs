//! One choice's part of the Jensen-Shannon divergence. Resampling needs millions of them, so one
//! polynomial from a table stands in for the two logarithms, to within rounding.

use std::array::from_fn;
use std::sync::LazyLock;

const STEPS: f64 = 256.0;
/// Nearer to 1 the polynomials converge too slowly.
const TABULATED: f64 = 0.875;

/// The Taylor coefficients of [`direct`] at each multiple of 1 / [`STEPS`].
pub struct Entropy([[f64; 8]; 256]);

pub static ENTROPY: LazyLock<Entropy> = LazyLock::new(|| {
    Entropy(from_fn(|step| {
        let at = step as f64 / STEPS;
        from_fn(|order| match order as f64 {
            0.0 => direct(at),
            1.0 => 2.0 * libm::atanh(at),
            k => (libm::pow(1.0 - at, 1.0 - k) - libm::pow(-1.0 - at, 1.0 - k)) / (k * (k - 1.0)),
        })
    }))
});

/// (1 + d) ln(1 + d) + (1 − d) ln(1 − d), for d from 0 to 1.
#[cold]
#[inline(never)]
fn direct(d: f64) -> f64 {
    (1.0 + d) * libm::log(1.0 + d) + if d < 1.0 { (1.0 - d) * libm::log(1.0 - d) } else { 0.0 }
}

impl Entropy {
    /// For p and q that are not negative: 2 (p ln(p/m) + q ln(q/m)), with m their mean.
    #[inline(always)]
    pub fn term(&self, p: f64, q: f64) -> f64 {
        // Adding this rounds to a whole number of steps, which then stands in the lowest bits.
        const ROUNDER: f64 = (1u64 << 52) as f64 / STEPS;
        let both = p + q;
        let d = (p - q).abs() / (both + f64::MIN_POSITIVE);
        if d > TABULATED {
            return both * direct(d);
        }
        let rounded = d + ROUNDER;
        let (c, r) = (&self.0[usize::from(rounded.to_bits() as u8)], d - (rounded - ROUNDER));
        let square = r * r;
        let high = (c[4] + r * c[5]) + square * (c[6] + r * c[7]);
        both * ((c[0] + r * c[1]) + square * ((c[2] + r * c[3]) + square * high))
    }
}

#[cfg(test)]
mod tests {
    use super::ENTROPY;
    use crate::stats::{assert_close, rng::Rng};

    #[test]
    fn it_agrees_with_the_logarithms() {
        let mut rng = Rng::stream(1, "test", 0);
        for power in (-900..0).chain([0; 100_000]) {
            let (p, q) = (libm::ldexp(rng.uniform(), power), rng.uniform());
            let part = |x: f64| 2.0 * x * libm::log(2.0 * x / (p + q));
            assert_close(ENTROPY.term(p, q), part(p) + part(q), 1e-14 * (p + q));
        }
        assert_eq!([ENTROPY.term(0.0, 0.0), ENTROPY.term(0.3, 0.3)], [0.0, 0.0]);
    }
}
