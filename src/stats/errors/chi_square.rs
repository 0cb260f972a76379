//! The χ² distribution, with any positive degrees of freedom.

use crate::stats::special::root;

/// From here on the cube root of χ² is taken as normal (Wilson and Hilferty, 1931).
const MANY: f64 = 2000.0;

/// The chances of a value below `value`, and of one above it.
pub fn tails(value: f64, degrees: f64) -> [f64; 2] {
    if value <= 0.0 {
        return [0.0, 1.0];
    }
    if degrees > MANY {
        let variance = 2.0 / (9.0 * degrees);
        let z = (libm::cbrt(value / degrees) - 1.0 + variance) / variance.sqrt();
        return [-z, z].map(|z| libm::erfc(z / std::f64::consts::SQRT_2) / 2.0);
    }
    let (a, x) = (degrees / 2.0, value / 2.0);
    let front = libm::exp(a * libm::log(x) - x - libm::lgamma(a));
    if x < a + 1.0 {
        let below = front * series(a, x);
        [below, 1.0 - below]
    } else {
        let above = front * fraction(a, x);
        [1.0 - above, above]
    }
}

/// The value with `share` of the distribution below it.
pub fn quantile(share: f64, degrees: f64) -> f64 {
    degrees * libm::exp(root(-60.0, 6.0, |log| tails(degrees * libm::exp(log), degrees)[0] - share))
}

/// The power series of the lower incomplete gamma function (DLMF 8.7.1).
fn series(a: f64, x: f64) -> f64 {
    let (mut term, mut sum, mut divisor) = (1.0 / a, 1.0 / a, a);
    while term > sum * 1e-16 {
        divisor += 1.0;
        term *= x / divisor;
        sum += term;
    }
    sum
}

/// Legendre's continued fraction for the upper one, from its far end.
fn fraction(a: f64, x: f64) -> f64 {
    let step = |rest: f64, k: u32| {
        let k = f64::from(k);
        k * (k - a) / (x + 2.0 * k + 1.0 - a - rest)
    };
    1.0 / (x + 1.0 - a - (1..=150).rev().fold(0.0, step))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_agree_with_scipy() {
        // scipy.stats.chi2.ppf
        for (share, degrees, expected) in [
            (0.95, 1.0, 3.841_458_820_694_124),
            (0.9, 3.0, 6.251_388_631_170_325),
            (0.025, 10.0, 3.246_972_780_236_841),
            (0.975, 100.0, 129.561_197_185_836_6),
        ] {
            assert!((quantile(share, degrees) / expected - 1.0).abs() < 1e-11, "{share} {degrees}");
        }
        assert!((quantile(0.975, MANY + 1e-6) / quantile(0.975, MANY) - 1.0).abs() < 1e-5);
    }
}
