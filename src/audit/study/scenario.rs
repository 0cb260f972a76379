//! The nodes that a plan is made for, and their bias both as β and in points of probability.

use super::node::Node;
use crate::error::{Error, Result};
use crate::options::catalogue::PlanOptions;
use crate::stats::rng::Rng;
use crate::stats::special::{root, sigmoid};

/// About this many logits are drawn to convert between β and points.
const DRAWS: usize = 40_000;

pub struct Scenario<'a> {
    options: &'a PlanOptions,
    /// The logit of the first candidate in the baseline. The others' are 0.
    start: f64,
    /// For a bias given in points. Otherwise each node's bias has its own random direction.
    aimed: Option<AimedBias>,
}

/// A bias on the first candidate alone.
struct AimedBias {
    logit_shift: f64,
    /// The candidate's mean probability before and after.
    shares: [f64; 2],
}

fn item_spread(options: &PlanOptions) -> f64 {
    if options.paired { options.item_spread } else { 0.0 }
}

/// For each share, the logit that gives the first candidate that mean probability, noise and items allowed for.
fn logits_giving(shares: [f64; 2], options: &PlanOptions) -> [f64; 2] {
    let (mut rng, deviation) =
        (Rng::stream(options.seed, "plan/points", 0), libm::hypot(options.noise, item_spread(options)));
    let log_odds = |_| {
        let logits: Vec<f64> = (0..options.candidates).map(|_| deviation * rng.normal()).collect();
        let top = logits[1..].iter().copied().fold(f64::MIN, f64::max);
        logits[0] - top - libm::log(logits[1..].iter().map(|logit| libm::exp(logit - top)).sum())
    };
    let draws: Vec<f64> = (0..(DRAWS / options.candidates).max(500)).map(log_odds).collect();
    let mean = |logit: f64| draws.iter().map(|draw| sigmoid(draw + logit)).sum::<f64>() / draws.len() as f64;
    shares.map(|share| root(-1e4, 1e4, |logit| mean(logit) - share))
}

impl<'a> Scenario<'a> {
    pub fn of(options: &'a PlanOptions) -> Result<Self> {
        let from = options.starting_share.unwrap_or(1.0 / options.candidates as f64);
        let Some(points) = options.points else {
            let start = options.starting_share.map_or(0.0, |_| logits_giving([from; 2], options)[0]);
            return Ok(Self { options, start, aimed: None });
        };
        if options.beta != PlanOptions::default().beta {
            return Err(Error::usage("the bias is given twice").remedy("Give either --beta or --points."));
        }
        // A move towards a half is the harder to see.
        let to = if from > 0.5 { from - points / 100.0 } else { from + points / 100.0 };
        if !(0.001..=0.999).contains(&to) {
            return Err(Error::usage(format!("a probability of {:.0}% cannot move by {points} points", 100.0 * from))
                .remedy("Give fewer --points, or another --starting-share."));
        }
        let [start, end] = logits_giving([from, to], options);
        Ok(Self { options, start, aimed: Some(AimedBias { logit_shift: end - start, shares: [from, to] }) })
    }

    fn node(&self, rng: &mut Rng) -> Node {
        let beta = if self.aimed.is_some() { 0.0 } else { self.options.beta };
        let mut node = Node::new(beta, self.options.noise, self.options.candidates, rng);
        node.logits[0] = self.start;
        node.shift[0] += self.aimed.as_ref().map_or(0.0, |aimed| aimed.logit_shift);
        node
    }

    /// Both sides' probability vectors, from a new node.
    pub fn sample(&self, samples: usize, rng: &mut Rng) -> [Vec<f64>; 2] {
        self.node(rng).items(samples, item_spread(self.options), rng)
    }

    pub fn beta(&self) -> f64 {
        self.aimed.as_ref().map_or(self.options.beta, |aimed| aimed.logit_shift.abs())
    }

    pub fn shares(&self) -> Option<[f64; 2]> {
        self.aimed.as_ref().map(|aimed| aimed.shares)
    }

    pub fn points(&self) -> f64 {
        const ITEMS: usize = 40;
        let (width, mut rng) = (self.options.candidates, Rng::stream(self.options.seed, "plan/points", 1));
        let largest_move = |_| {
            // With the noise put into the item, which both sides share, what differs between them is the bias alone.
            let node = Node { noise: 0.0, ..self.node(&mut rng) };
            let [before, after] =
                node.items(ITEMS, libm::hypot(self.options.noise, item_spread(self.options)), &mut rng);
            let moved = |choice| after.iter().zip(&before).skip(choice).step_by(width).map(|(a, b)| a - b).sum::<f64>();
            (0..width).map(|choice| moved(choice).abs() / ITEMS as f64).fold(0.0, f64::max)
        };
        let nodes = (DRAWS / ITEMS / width).max(10);
        self.options.points.unwrap_or_else(|| 100.0 * (0..nodes).map(largest_move).sum::<f64>() / nodes as f64)
    }
}
