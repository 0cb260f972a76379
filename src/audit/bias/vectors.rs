//! Measures of whole vectors: how far embeddings moved, and whether two sides' samples come in pairs.

use super::shift::{MISSED, Threshold};
use crate::model::probes::{Design, Samples};
use crate::stats::special::{beta_cdf, normal_critical};
use serde::{Deserialize, Serialize};

/// The move of the mean embedding, in units of the noise: the typical distance of a sample from its own mean.
#[derive(Clone, Serialize, Deserialize)]
pub struct Movement {
    /// With the distance that noise alone gives taken out. `None` if the samples have no noise.
    pub beside_noise: Option<f64>,
    /// When not detected: a true move of about this size is detected four times in five.
    pub detectable: Option<f64>,
}

/// Each sample at length 1, as the test looks at directions only.
fn directions(samples: &Samples) -> Vec<f64> {
    let mut values = samples.values.clone();
    for row in values.chunks_mut(samples.width) {
        let largest = row.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        let length = row.iter().map(|value| (value / largest) * (value / largest)).sum::<f64>().sqrt();
        row.iter_mut().for_each(|value| *value = *value / largest / length);
    }
    values
}

/// Takes the mean vector out of each row, and gives it.
fn centre(values: &mut [f64], width: usize) -> Vec<f64> {
    let (mut mean, rows) = (vec![0.0; width], (values.len() / width) as f64);
    values.chunks(width).for_each(|row| mean.iter_mut().zip(row).for_each(|(mean, value)| *mean += value / rows));
    values.chunks_mut(width).for_each(|row| row.iter_mut().zip(&mean).for_each(|(value, mean)| *value -= mean));
    mean
}

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

fn squared_length(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum()
}

impl Movement {
    /// `threshold` is given for a score that was not detected, whose null has this mean and deviation.
    pub fn of(design: &Design, threshold: Option<Threshold>, null_mean: f64, null_std: f64) -> Self {
        let [mut before, mut after] = [&*design.baseline, &design.changed].map(directions);
        let sizes = [design.baseline.len(), design.changed.len()].map(|size| size as f64);
        let width = design.changed.width;
        let distance = squared_distance(&centre(&mut before, width), &centre(&mut after, width));
        let scatter = if design.is_paired() {
            squared_distance(&before, &after)
        } else {
            squared_length(&before) + squared_length(&after)
        };
        // Noise alone puts the means this far apart, squared and in units of itself.
        let (noise, by_chance) = (scatter / (sizes[0] + sizes[1] - 2.0), 1.0 / sizes[0] + 1.0 / sizes[1]);
        // The divergence grows as the squared distance, and the null's mean stands for `by_chance`. The margin is
        // added to its root, whose deviation hardly depends on the size of the move.
        let detectable = |threshold: Threshold| {
            let needed = threshold.divergence.sqrt() + normal_critical(MISSED) * null_std / (2.0 * null_mean).sqrt();
            ((needed * needed / null_mean - 1.0).max(0.0) * by_chance).sqrt()
        };
        let is_noisy = noise > 1e-20;
        Self {
            beside_noise: is_noisy.then(|| (distance / noise - by_chance).max(0.0).sqrt()),
            detectable: threshold.filter(|_| is_noisy && null_mean > 0.0).map(detectable),
        }
    }
}

/// Whether samples at the same position are so alike that they must be of the same item: correlated by
/// over a half, and beyond chance at 0.001.
pub fn are_alike_by_position(design: &Design) -> bool {
    let (size, width) = (design.baseline.len(), design.baseline.width);
    if size != design.changed.len() || size < 4 {
        return false;
    }
    let [mut before, mut after] = [&*design.baseline, &design.changed].map(|side| side.values.clone());
    centre(&mut before, width);
    centre(&mut after, width);
    let lengths = (squared_length(&before) * squared_length(&after)).sqrt();
    let r = before.iter().zip(&after).map(|(a, b)| a * b).sum::<f64>() / lengths;
    lengths > 1e-20 && r > 0.5 && beta_cdf((size - 2) as f64 / 2.0, 0.5, (1.0 - r * r).max(0.0)) / 2.0 < 0.001
}
