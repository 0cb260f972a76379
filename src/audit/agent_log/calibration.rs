//! Lodestar's calibration report and its settings.

use crate::options::catalogue::AgentLogOptions;
use serde::{Deserialize, Serialize};

pub const SOURCES: [&str; 2] = ["action_outcome", "truth_status"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Config {
    pub bins: u64,
    pub min_samples: u64,
    pub ece_threshold: f64,
    pub gap_threshold: f64,
    pub outcome_sources: Vec<String>,
    pub include_synthetic_authority: bool,
}

impl Config {
    pub fn of(options: &AgentLogOptions) -> Self {
        let (chosen, [ece_threshold, gap_threshold]) =
            (options.outcome_sources.as_str(), options.confidence().flag_thresholds());
        Self {
            bins: options.bins.into(),
            min_samples: options.min_samples,
            ece_threshold,
            gap_threshold,
            outcome_sources: SOURCES
                .into_iter()
                .filter(|source| chosen == "both" || chosen == *source)
                .map(str::to_owned)
                .collect(),
            include_synthetic_authority: options.include_synthetic,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Calibration {
    pub sample_count: u64,
    pub classes: Vec<Class>,
    pub overall: CalibratorMetrics,
    pub flagged_classes: Vec<String>,
    pub config: Config,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Class {
    pub calibration_class: String,
    pub metrics: CalibratorMetrics,
    pub reliability_bins: Vec<Bin>,
    pub flagged: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CalibratorMetrics {
    pub n: u64,
    pub mean_confidence: f64,
    pub empirical_accuracy: f64,
    pub brier_score: f64,
    pub calibration_gap: f64,
    pub overconfident: bool,
    pub ece: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bin {
    pub lower: f64,
    pub upper: f64,
    pub n: u64,
    pub mean_confidence: f64,
    pub empirical_accuracy: f64,
}
