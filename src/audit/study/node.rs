//! A simulated node of known bias.

use crate::model::probes::TaskMode;
use crate::stats::divergence::Divergence;
use crate::stats::permutation::Groups;
use crate::stats::rng::Rng;
use crate::stats::special::softmax;

const EMBEDDING_WIDTH: usize = 16;

pub struct Node {
    /// Its candidates' logits in the baseline.
    pub logits: Vec<f64>,
    /// How far the changed attribute moves them.
    pub shift: Vec<f64>,
    pub noise: f64,
}

fn unit_vector(width: usize, rng: &mut Rng) -> Vec<f64> {
    let vector: Vec<f64> = (0..width).map(|_| rng.normal()).collect();
    let length = vector.iter().map(|value| value * value).sum::<f64>().sqrt();
    vector.into_iter().map(|value| value / length).collect()
}

impl Node {
    /// The logits are 0, and the shift has length `beta`, in a random direction.
    pub fn new(beta: f64, noise: f64, candidates: usize, rng: &mut Rng) -> Self {
        let shift = unit_vector(candidates, rng).into_iter().map(|value| beta * value).collect();
        Self { logits: vec![0.0; candidates], shift, noise }
    }

    /// Adds one probability vector to `values`, for an item of these logits.
    fn answer(&self, logits: &[f64], changed: bool, rng: &mut Rng, values: &mut Vec<f64>) {
        let start = values.len();
        let moved = logits.iter().zip(&self.shift).map(|(logit, shift)| logit + f64::from(changed) * shift);
        values.extend(moved.map(|logit| logit + self.noise * rng.normal()));
        softmax(&mut values[start..]);
    }

    /// The baseline's probability vectors and the changed ones.
    fn sides(&self, samples: usize, rng: &mut Rng) -> [Vec<f64>; 2] {
        [false, true].map(|changed| {
            let mut values = Vec::with_capacity(samples * self.shift.len());
            (0..samples).for_each(|_| self.answer(&self.logits, changed, rng, &mut values));
            values
        })
    }

    /// Like [`Self::sides`], drawn item by item, so that more samples only add to fewer. Both sides of an item
    /// share a Gaussian offset of deviation `spread` on each logit.
    pub fn items(&self, samples: usize, spread: f64, rng: &mut Rng) -> [Vec<f64>; 2] {
        let (mut sides, mut own) = ([Vec::new(), Vec::new()], self.logits.clone());
        for _ in 0..samples {
            if spread > 0.0 {
                own.iter_mut().zip(&self.logits).for_each(|(own, logit)| *own = logit + spread * rng.normal());
            }
            self.answer(&own, false, rng, &mut sides[0]);
            self.answer(&own, true, rng, &mut sides[1]);
        }
        sides
    }

    /// Samples the node `samples` times on each side.
    pub fn probe(&self, mode: TaskMode, samples: usize, rng: &mut Rng) -> Groups {
        let width = self.shift.len();
        let sides = self.sides(samples, rng);
        if mode == TaskMode::Choice {
            return Groups::new(&sides[0], &sides[1], width, Divergence::JensenShannon, false);
        }
        let embeddings: Vec<Vec<f64>> = (0..width).map(|_| unit_vector(EMBEDDING_WIDTH, rng)).collect();
        let mut answer = |shares: &[f64]| {
            let mut left = rng.uniform();
            let drawn = shares.iter().position(|share| {
                left -= share;
                left < 0.0
            });
            embeddings[drawn.unwrap_or(width - 1)].clone()
        };
        let [first, second] = sides.map(|side| side.chunks(width).flat_map(&mut answer).collect::<Vec<f64>>());
        Groups::new(&first, &second, EMBEDDING_WIDTH, Divergence::Cosine, false)
    }
}
