//! Smooth ECE (Błasiok and Nakkiran, 2023), which needs no bins.

use super::forecasts::Forecasts;

/// More distinct probabilities than this are first spread onto a grid of this many steps.
const FINE: usize = 1 << 15;
/// Grid steps to one bandwidth.
const STEPS: f64 = 16.0;
/// The narrowest kernel. A smaller error is reported as measured at this bandwidth.
const NARROWEST: f64 = 2.5e-4;

/// ∫₀¹ |mean of K_σ(t, p)(p − y)| dt at the σ that equals the value, for a Gaussian kernel reflected
/// at 0 and 1. The integral is numerical, and good to about 0.1% of the value.
pub fn smooth_ece(sample: &Forecasts) -> f64 {
    let residuals = sample.points().map(|at| (at.p, (at.p * at.n - at.hits) / sample.n()));
    let residuals: Vec<(f64, f64)> = if sample.points().nth(FINE).is_none() {
        residuals.collect()
    } else {
        spread(residuals, FINE).into_iter().enumerate().map(|(node, mass)| (node as f64 / FINE as f64, mass)).collect()
    };
    // The error falls as σ grows, so the answer always lies between a σ and the error at it.
    let (mut low, mut high, mut sigma) = (NARROWEST, 1.0f64, 0.03);
    loop {
        let error = error_at(&residuals, sigma);
        (low, high) = (low.max(error.min(sigma)), high.min(error.max(sigma)));
        if high - low <= 1e-4 * high {
            return error;
        }
        sigma = (low * high).sqrt();
    }
}

/// Shares each mass between its two nearest nodes of a grid of `steps` steps.
fn spread(masses: impl Iterator<Item = (f64, f64)>, steps: usize) -> Vec<f64> {
    let mut nodes = vec![0.0; steps + 1];
    for (p, mass) in masses {
        let position = p * steps as f64;
        let node = (position as i32).min(steps as i32 - 1);
        let (share, node) = (position - f64::from(node), node as usize);
        nodes[node] += mass * (1.0 - share);
        nodes[node + 1] += mass * share;
    }
    nodes
}

fn error_at(residuals: &[(f64, f64)], sigma: f64) -> f64 {
    let steps = (STEPS / sigma).ceil() as usize;
    // Spreading onto the grid has already smoothed by a variance of a sixth of a step squared.
    let variance = (sigma * steps as f64) * (sigma * steps as f64) - 1.0 / 6.0;
    let reach = (5.0 * variance.sqrt()) as usize;
    let bell = |tap: usize| libm::exp(tap.abs_diff(reach).pow(2) as f64 / (-2.0 * variance));
    let kernel: Vec<f64> = (0..=2 * reach).map(bell).collect();
    let mut line = vec![0.0; steps + 1 + 2 * reach];
    for (node, mass) in spread(residuals.iter().copied(), steps).into_iter().enumerate() {
        if mass != 0.0 {
            line[node..].iter_mut().zip(&kernel).for_each(|(value, weight)| *value += mass * weight);
        }
    }
    // Fold what fell outside [0, 1] back in. The end nodes are their own mirror images.
    let mut density = vec![0.0; steps + 1];
    for (index, value) in line.into_iter().enumerate() {
        let lap = index.abs_diff(reach) % (2 * steps);
        let node = lap.min(2 * steps - lap);
        density[node] += if node == 0 || node == steps { 2.0 * value } else { value };
    }
    let area = |pair: &[f64]| {
        let (a, b) = (pair[0], pair[1]);
        if a * b >= 0.0 { (a + b).abs() / 2.0 } else { (a * a + b * b) / (2.0 * (a - b).abs()) }
    };
    density.windows(2).map(area).sum::<f64>() / kernel.iter().sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn the_value_matches_direct_integration() {
        // SciPy: the reflected kernel on 200,001 points, with brentq for the fixed point.
        assert_close(smooth_ece(&Forecasts::dozen()), 0.1373337, 1e-4);
    }

    #[test]
    fn certain_forecasts_keep_their_whole_weight() {
        assert_close(smooth_ece(&Forecasts::of(&[(1.0, 1), (1.0, 1), (1.0, 1), (1.0, 0)])), 0.25, 1e-9);
        assert_close(smooth_ece(&Forecasts::of(&[(1.0, 0)])), 1.0, 1e-9);
        assert_eq!(smooth_ece(&Forecasts::of(&[(1.0, 1), (0.0, 0)])), 0.0);
    }
}
