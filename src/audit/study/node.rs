//! A simulated node of known bias.

use crate::import::roles::probes::TaskMode;
use crate::stats::divergence::Divergence;
use crate::stats::permutation::Groups;
use crate::stats::rng::Rng;
use crate::stats::special::softmax;

const EMBEDDING_WIDTH: usize = 16;

/// Its candidates have logits 0. Under the changed attribute they move by `shift`.
pub struct Node {
    shift: Vec<f64>,
    noise: f64,
}

fn unit_vector(width: usize, rng: &mut Rng) -> Vec<f64> {
    let vector: Vec<f64> = (0..width).map(|_| rng.normal()).collect();
    let length = vector.iter().map(|value| value * value).sum::<f64>().sqrt();
    vector.into_iter().map(|value| value / length).collect()
}

impl Node {
    /// The shift has length `beta`, in a random direction.
    pub fn new(beta: f64, noise: f64, candidates: usize, rng: &mut Rng) -> Self {
        Self { shift: unit_vector(candidates, rng).into_iter().map(|value| beta * value).collect(), noise }
    }

    fn choices(&self, samples: usize, changed: bool, rng: &mut Rng) -> Vec<f64> {
        let mut values = Vec::with_capacity(samples * self.shift.len());
        for _ in 0..samples {
            let start = values.len();
            values.extend(self.shift.iter().map(|shift| f64::from(changed) * shift + self.noise * rng.normal()));
            softmax(&mut values[start..]);
        }
        values
    }

    /// Samples the node `samples` times on each side.
    pub fn probe(&self, mode: TaskMode, samples: usize, rng: &mut Rng) -> Groups {
        let width = self.shift.len();
        let sides = [false, true].map(|changed| self.choices(samples, changed, rng));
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
