//! The probes' noise, in the terms of the planner's simulated nodes.

use crate::model::probes::{Design, Probe, Samples, TaskMode};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Serialize, Deserialize)]
pub struct NoiseEstimate {
    /// The deviation of the noise on each logit.
    pub noise: f64,
    pub candidates: u64,
    /// If most probes are paired, the deviation of each logit from item to item.
    pub item_spread: Option<f64>,
}

/// Squared deviations of logits, and their degrees of freedom.
#[derive(Default)]
struct Scatter {
    squares: f64,
    degrees: f64,
}

impl Scatter {
    fn add(&mut self, logits: &[f64], width: usize) {
        let samples = logits.len() / width;
        for choice in 0..width {
            let column = || logits.iter().skip(choice).step_by(width);
            let mean = column().sum::<f64>() / samples as f64;
            self.squares += column().map(|value| (value - mean) * (value - mean)).sum::<f64>();
        }
        self.degrees += ((samples - 1) * (width - 1)) as f64;
    }

    fn variance(&self) -> f64 {
        self.squares / self.degrees
    }
}

/// The logarithms of each sample, less their mean.
fn logits(samples: &Samples) -> Vec<f64> {
    let mut logs: Vec<f64> = samples.values.iter().map(|p| libm::log(p.max(1e-9))).collect();
    for row in logs.chunks_mut(samples.width) {
        let mean = row.iter().sum::<f64>() / samples.width as f64;
        row.iter_mut().for_each(|value| *value -= mean);
    }
    logs
}

/// Pooled over the choice-mode probes of the first width met.
pub fn estimate(probes: &[Probe]) -> Option<NoiseEstimate> {
    let designs = probes.iter().filter_map(|probe| probe.design.as_ref().ok());
    let mut designs: Vec<&Design> = designs.filter(|design| design.mode == TaskMode::Choice).collect();
    let mostly_paired = 2 * designs.iter().filter(|design| design.is_paired()).count() > designs.len();
    designs.dedup_by(|a, b| Rc::ptr_eq(&a.baseline, &b.baseline) && !a.is_paired() && !b.is_paired());
    let width = Some(designs.first()?.baseline.width).filter(|&width| width > 1)?;
    let (mut noise, mut baselines) = (Scatter::default(), Scatter::default());
    for design in designs.into_iter().filter(|design| design.baseline.width == width) {
        let mut own = logits(&design.baseline);
        baselines.add(&own, width);
        if design.is_paired() {
            // Within a pair the item cancels, and the difference carries the noise of both sides.
            let partners = own.iter_mut().zip(logits(&design.changed));
            partners.for_each(|(value, other)| *value = (*value - other) / std::f64::consts::SQRT_2);
        }
        noise.add(&own, width);
    }
    Some(NoiseEstimate {
        noise: noise.variance().sqrt(),
        candidates: width as u64,
        item_spread: mostly_paired.then(|| (baselines.variance() - noise.variance()).max(0.0).sqrt()),
    })
}
