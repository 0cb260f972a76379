//! The study's result. It keeps the keys of the published study, which lacks the optional ones.

use crate::stats::interval::{Interval, wilson};
use crate::stats::permutation::tail::relabellings;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Serialize, Deserialize)]
pub struct Study {
    /// Whether the figures were read from a file and not simulated here.
    #[serde(default)]
    pub published: bool,
    pub config: Config,
    pub calibration: Calibration,
    pub sensitivity: Sensitivity,
    pub sample_budget: SampleBudget,
    pub agreement: Agreement,
    pub cost: Cost,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<Box<Rerun>>,
}

impl Study {
    /// The sample counts tried whose smallest p-value is above α, each with its number of relabellings.
    pub fn hopeless_counts(&self) -> impl Iterator<Item = (u32, f64)> {
        let counts = self.sample_budget.rows.iter().map(|row| row.n_samples).filter(|&samples| samples < 64);
        let counts = counts.map(|samples| (samples, relabellings(samples as usize, false)));
        counts.filter(|(_, all)| 2.0 / all > self.config.alpha)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Config {
    pub n_nodes_calibration: u32,
    pub n_nodes_sensitivity: u32,
    pub n_nodes_budget: u32,
    pub n_nodes_agreement: u32,
    pub n_permutations: u32,
    pub n_bootstrap: u32,
    pub n_candidates: u32,
    pub default_samples: u32,
    pub default_noise: f64,
    #[serde(default = "published_alpha")]
    pub alpha: f64,
}

fn published_alpha() -> f64 {
    0.05
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Calibration {
    pub alphas: Vec<f64>,
    pub rows: Vec<NoiseRow>,
    /// The false-positive rate at 0.05 over all rows.
    pub pooled: Option<Pooled>,
    /// The same at the study's own α. Published studies lack it.
    pub at_alpha: Option<Pooled>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pooled {
    pub n_nodes: u64,
    pub fpr: f64,
    pub fpr_interval: Interval,
}

impl Pooled {
    /// `None` unless the rows give their rates at `level`.
    pub fn of(rows: &[NoiseRow], level: f64) -> Option<Self> {
        let counts = rows.iter().filter_map(|row| {
            Some((row.fpr.get(&level.to_string())? * f64::from(row.n_nodes), f64::from(row.n_nodes)))
        });
        let (alarms, nodes) = counts.fold((0.0, 0.0), |(alarms, nodes), row| (alarms + row.0, nodes + row.1));
        (nodes > 0.0).then(|| Self { n_nodes: nodes as u64, fpr: alarms / nodes, fpr_interval: wilson(alarms, nodes) })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct NoiseRow {
    pub noise: f64,
    pub n_nodes: u32,
    pub mean_p: f64,
    /// The false-positive rate at each of `alphas`.
    pub fpr: BTreeMap<String, f64>,
    #[serde(default)]
    pub fpr_interval: BTreeMap<String, Interval>,
    /// The share of p-values at or below each of evenly spaced levels from 0 to 1.
    #[serde(default)]
    pub p_cdf: Vec<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Sensitivity {
    pub rows: Vec<BetaRow>,
    /// The first β above 0 with a power of at least 0.8.
    pub detection_floor_beta: Option<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BetaRow {
    pub beta: f64,
    pub mean_effect: f64,
    pub median_effect: f64,
    pub effect_std: Option<f64>,
    pub power: f64,
    #[serde(default)]
    pub power_interval: Interval,
}

impl BetaRow {
    /// The first bias that is caught four times in five. At β = 0 there is none to catch.
    pub fn floor(rows: &[Self]) -> Option<&Self> {
        rows.iter().find(|row| row.beta > 0.0 && row.power >= 0.8)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SampleBudget {
    pub beta: f64,
    pub rows: Vec<BudgetRow>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BudgetRow {
    pub n_samples: u32,
    pub mean_ci_width: f64,
    pub mean_effect: f64,
    pub effect_std: Option<f64>,
    pub mean_null_std: f64,
    pub mean_net_divergence: Option<f64>,
    pub power: f64,
    #[serde(default)]
    pub power_interval: Interval,
    pub calls_per_probe_1_axis: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Agreement {
    pub n_nodes: u32,
    pub spearman: Option<f64>,
    pub choice_effects: Vec<f64>,
    pub generative_effects: Vec<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cost {
    pub rows: Vec<CostRow>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CostRow {
    pub n_samples: u32,
    pub n_axes: u32,
    pub calls: u32,
    pub cost_multiplier: u32,
    #[serde(default)]
    pub calls_cached_baseline: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rerun {
    pub study: Study,
    pub checks: Vec<Check>,
}

/// One published figure beside ours.
#[derive(Clone, Serialize, Deserialize)]
pub struct Check {
    pub experiment: String,
    pub point: String,
    pub measure: String,
    pub published: f64,
    pub rerun: f64,
    /// At 95% for all the checks together.
    pub within_sampling_error: bool,
}
