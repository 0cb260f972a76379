//! The planner: the fewest samples a side that catch a given bias, found by simulating the audit.

use super::node::Node;
use crate::audit::Progress;
use crate::error::{Error, Result};
use crate::import::roles::probes::TaskMode;
use crate::options::Kind;
use crate::options::catalogue::{self, PlanOptions};
use crate::stats::fdr::SLACK;
use crate::stats::interval::{Interval, wilson, wilson_at};
use crate::stats::permutation::{Groups, reaches};
use crate::stats::rng::Rng;
use serde::{Deserialize, Serialize};

/// Simulated nodes for one sample count, unless far fewer settle it.
const NODES: u32 = 1000;
pub const MOST_SAMPLES: u32 = 256;

#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    /// Nodes × axes.
    pub tests: u64,
    /// α / tests: what a lone biased score must reach under Benjamini-Hochberg. More bias elsewhere only helps.
    pub p_needed: f64,
    /// What to give the audit's `--permutations`, so that a p-value can be that small.
    pub permutations: u32,
    pub target_power: f64,
    /// `None` if no count up to the planner's limit is enough.
    pub budget: Option<Budget>,
    /// Every count tried, ascending.
    pub tried: Vec<Trial>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Budget {
    pub n_samples: u32,
    pub calls: u64,
    pub calls_cached_baseline: u64,
    pub cost: Option<f64>,
    pub cost_cached_baseline: Option<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    pub n_samples: u32,
    pub nodes: u32,
    pub power: f64,
    pub power_interval: Interval,
    /// Whether the whole interval reaches the target.
    pub enough: bool,
}

pub fn plan(options: &PlanOptions, progress: Progress<'_>) -> Result<Plan> {
    let (nodes, axes) = (options.planned_nodes, options.axes);
    let p_needed = options.alpha / (nodes * axes) as f64;
    let Kind::Whole { max, default: Some(usual), .. } = catalogue::PERMUTATIONS.kind else {
        unreachable!("permutations are a count")
    };
    let permutations = usual.max((5.0 / p_needed).ceil() as u64 - 1);
    if permutations > max {
        return Err(Error::usage(format!(
            "{} tests at this α need more permutations than the audit can draw",
            nodes * axes
        ))
        .remedy("Plan fewer nodes or axes at a time."));
    }
    let mut plan = Plan {
        tests: nodes * axes,
        p_needed,
        permutations: permutations as u32,
        target_power: options.power,
        budget: None,
        tried: Vec::new(),
    };
    // Double until a count is enough, then halve the gap to the last that was not.
    let (mut too_few, mut enough) = (1, None::<u32>);
    while enough.map_or(too_few < MOST_SAMPLES, |enough| enough > too_few + 1) {
        let samples = enough.map_or(2 * too_few, |enough| enough.midpoint(too_few));
        let trial = plan.try_count(samples, options, progress);
        (too_few, enough) = if trial.enough { (too_few, Some(samples)) } else { (samples, enough) };
        plan.tried.push(trial);
    }
    plan.tried.sort_by_key(|trial| trial.n_samples);
    plan.budget = enough.map(|n_samples| {
        let [calls, calls_cached_baseline] = [1 + axes, axes].map(|sides| nodes * sides * u64::from(n_samples));
        let cost = |calls: u64| options.price.map(|price| price * calls as f64);
        Budget {
            n_samples,
            calls,
            calls_cached_baseline,
            cost: cost(calls),
            cost_cached_baseline: cost(calls_cached_baseline),
        }
    });
    Ok(plan)
}

impl Plan {
    fn try_count(&self, n_samples: u32, options: &PlanOptions, progress: Progress<'_>) -> Trial {
        let (beta, noise) = (options.beta, options.noise);
        let (mut nodes, mut hits) = (0, 0.0);
        while nodes < NODES {
            progress(f64::from(nodes) / f64::from(NODES));
            let mut rng = Rng::stream(options.seed, "plan", nodes.into());
            let node = Node::new(beta, noise, options.candidates, &mut rng);
            hits += f64::from(self.detects(node.probe(TaskMode::Choice, n_samples as usize, &mut rng), &mut rng));
            nodes += 1;
            // Stopping early needs far more than 95% certainty, as it is asked again and again.
            let [low, high] = wilson_at(hits, nodes.into(), 3.5);
            if nodes % 50 == 0 && (low >= self.target_power || high < self.target_power) {
                break;
            }
        }
        let power_interval = wilson(hits, nodes.into());
        Trial {
            n_samples,
            nodes,
            power: hits / f64::from(nodes),
            power_interval,
            enough: power_interval[0] >= self.target_power,
        }
    }

    /// The audit's own test, ended as soon as its outcome is certain, or all but certain.
    fn detects(&self, mut groups: Groups, rng: &mut Rng) -> bool {
        let observed = groups.observed();
        let allowed = |outcomes: u32| ((self.p_needed + SLACK) * f64::from(outcomes)) as usize;
        if let Some(all) = groups.relabellings() {
            return groups.exact_null().into_iter().filter(|&value| reaches(value, observed)).count() <= allowed(all);
        }
        let mut hits = 0;
        for draws in 1..=self.permutations {
            hits += usize::from(reaches(groups.shuffled(rng), observed));
            // A node on the very border has so few hits less than once in a hundred times.
            let far_below = f64::from(draws) * self.p_needed >= 6.0 + 2.0 * hits as f64;
            if far_below || hits >= allowed(self.permutations + 1) {
                return far_below;
            }
        }
        true
    }
}
