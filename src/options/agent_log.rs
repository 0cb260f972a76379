//! The options of the agent-log audit.

use super::confidence::{BINS, ConfidenceOptions, ECE_THRESHOLD, GAP_THRESHOLD, MIN_SAMPLES, RATIO_THRESHOLD};
use super::shared::{AUDIT, INCLUDE_SYNTHETIC, SEED};
use super::spec::*;

specs! {
    PROJECT "project" "Project", Kind::Text,
        "The project to report on, when the logs hold several";
    OUTCOME_SOURCES "outcome_sources" "Outcome sources", choice(&["both", "action_outcome", "truth_status"]),
        "What counts as a belief proving right or wrong";
    CONFIDENCE_FLOOR "confidence_floor" "Weak below", number(0.0, 1.0, 0.5),
        "A belief with less confidence than this is weak";
    MIN_LEVEL "min_level" "High-trust level", number(0.0, 100.0, 3.0),
        "The required level from which an action must not rest on a weak belief";
    WINDOW "window" "Tool window", whole(3, 1000, 16),
        "How many completed actions are searched for a read, an egress and a write";
}

pub const LOG_READING: &[&Spec] = &[&AUDIT, &PROJECT];

audit_options! {
    pub struct AgentLogOptions {
        include_synthetic: bool = INCLUDE_SYNTHETIC,
        bins: u32 = BINS,
        min_samples: u64 = MIN_SAMPLES,
        ece_threshold: Option<f64> = ECE_THRESHOLD,
        gap_threshold: Option<f64> = GAP_THRESHOLD,
        ratio_threshold: f64 = RATIO_THRESHOLD,
        outcome_sources: String = OUTCOME_SOURCES,
        confidence_floor: f64 = CONFIDENCE_FLOOR,
        min_level: f64 = MIN_LEVEL,
        window: usize = WINDOW,
        seed: u64 = SEED,
    }
}

impl AgentLogOptions {
    /// The options under which the log's samples go through the confidence audit.
    pub fn confidence(&self) -> ConfidenceOptions {
        let &Self { bins, min_samples, ece_threshold, gap_threshold, ratio_threshold, seed, .. } = self;
        ConfidenceOptions {
            bins,
            min_samples,
            ece_threshold,
            gap_threshold,
            ratio_threshold,
            seed,
            ..ConfidenceOptions::default()
        }
    }
}
