//! Normal errors: their chances, their score, and their size beside a covariance.

use crate::stats::special::normal_critical;
use std::f64::consts::{FRAC_2_SQRT_PI, SQRT_2};
use std::sync::LazyLock;

/// The share of a standard normal that lies below `z`.
pub fn below(z: f64) -> f64 {
    libm::erfc(-z / SQRT_2) / 2.0
}

/// How many deviations on each side of the mean hold `level` of a normal.
pub fn reach(level: f64) -> f64 {
    normal_critical((1.0 - level) / 2.0)
}

const NODES_PER_UNIT: f64 = 64.0;
/// Beyond this many deviations the score is a straight line, to the last bit.
const LAST_NODE: f64 = 9.0;
const ONE_OVER_ROOT_PI: f64 = FRAC_2_SQRT_PI / 2.0;

/// The first Taylor coefficients of the standard normal's CRPS at evenly spaced points.
static EXPANSIONS: LazyLock<Vec<[f64; 6]>> = LazyLock::new(|| {
    let expansion = |node: u32| {
        let z = f64::from(node) / NODES_PER_UNIT;
        let (slope, bend) = (libm::erf(z / SQRT_2), SQRT_2 * ONE_OVER_ROOT_PI * libm::exp(-z * z / 2.0));
        let value = z * slope + bend - ONE_OVER_ROOT_PI;
        [value, slope, bend / 2.0, -z * bend / 6.0, (z * z - 1.0) * bend / 24.0, z * (3.0 - z * z) * bend / 120.0]
    };
    (0..=(LAST_NODE * NODES_PER_UNIT) as u32).map(expansion).collect()
});

/// The continuous ranked probability score of a normal, σ·(z·(2Φ(z) − 1) + 2φ(z) − 1/√π) with z = error / σ
/// (Gneiting and Raftery, 2007). It is expanded from the nearest tabulated z, which spares each row an `erf` and an `exp`.
#[inline]
pub fn crps(error: f64, deviation: f64) -> f64 {
    let z = (error / deviation).abs();
    if z >= LAST_NODE {
        return deviation * (z - ONE_OVER_ROOT_PI);
    }
    let node = (z * NODES_PER_UNIT + 0.5) as u32;
    let (step, [a, b, c, d, e, f]) = (z - f64::from(node) / NODES_PER_UNIT, EXPANSIONS[node as usize]);
    deviation * (a + step * (b + step * (c + step * (d + step * (e + step * f)))))
}

/// Turns `errors` into independent standard ones, L⁻¹e with P = LLᵀ, so that their squares add up to eᵀP⁻¹e.
///
/// `matrix` holds P row by row, and is overwritten. The answer is ln det P, or `None` if P is not positive definite.
pub fn whiten(matrix: &mut [f64], errors: &mut [f64]) -> Option<f64> {
    let size = errors.len();
    let (mut product, mut logarithm) = (1.0, 0.0);
    for row in 0..size {
        for column in 0..=row {
            let entry = matrix[row * size + column];
            let rest = (0..column).fold(entry, |rest, k| rest - matrix[row * size + k] * matrix[column * size + k]);
            if column < row {
                matrix[row * size + column] = rest / matrix[column * size + column];
                errors[row] -= matrix[row * size + column] * errors[column];
            } else if rest > entry.abs() * 1e-14 {
                matrix[row * size + row] = rest.sqrt();
                errors[row] /= rest.sqrt();
                product *= rest;
            } else {
                return None;
            }
        }
        if !(1e-100..1e100).contains(&product) {
            (product, logarithm) = (1.0, logarithm + libm::log(product));
        }
    }
    Some(logarithm + libm::log(product))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_expanded_score_is_the_closed_form() {
        for z in (0..1500).map(|step| f64::from(step) * 0.0071) {
            let density = libm::exp(-z * z / 2.0) / std::f64::consts::TAU.sqrt();
            let exact = z * (2.0 * below(z) - 1.0) + 2.0 * density - ONE_OVER_ROOT_PI;
            assert!((crps(-2.0 * z, 2.0) - 2.0 * exact).abs() < 1e-13, "{z}");
        }
    }

    #[test]
    fn whitened_errors_give_the_quadratic_form() {
        // The inverse of [[4, 2], [2, 3]] is [[3, −2], [−2, 4]] / 8, so (1, 2) gives 11/8.
        let mut errors = [1.0, 2.0];
        let logarithm = whiten(&mut [4.0, 2.0, 2.0, 3.0], &mut errors).unwrap();
        assert!((errors[0] * errors[0] + errors[1] * errors[1] - 1.375).abs() < 1e-14);
        assert!((logarithm - libm::log(8.0)).abs() < 1e-14);
        assert!(whiten(&mut [1.0, 2.0, 2.0, 1.0], &mut errors).is_none());
        assert!(whiten(&mut [1.0, 1.0, 1.0, 1.0], &mut errors).is_none());
    }
}
