//! The decay audit's result.

use crate::model::turns::{RowCounts, ToneSource};
use crate::stats::interval::Interval;
use serde::{Deserialize, Serialize};

/// An interval whose bound is `None` where the resamples ran off the scale.
pub type OpenInterval = [Option<f64>; 2];

#[derive(Clone, Serialize, Deserialize)]
pub struct Decay {
    pub series: Vec<DecaySeries>,
    pub comparisons: Vec<Comparison>,
    /// The rows of the first file in which over a tenth were skipped, if any.
    pub many_skipped: Option<RowCounts>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct DecaySeries {
    pub name: String,
    /// `None` for a table without conversations.
    pub conversations: Option<u64>,
    pub reported_half_life: Option<f64>,
    pub turns: Vec<TurnRow>,
    /// The grounded share over all turns.
    pub level: Option<Level>,
    pub half_life: HalfLife,
    pub fit: Fit,
    pub grounding_trend: Trend,
    pub confidence_trend: Trend,
    /// Whether grounding falls within conversations, with enough of them reaching the crossing.
    pub decays: bool,
    pub tone_source: Option<ToneSource>,
    pub tone: Option<ToneCourse>,
    /// The end of the opening run of turns in the supported band.
    pub last_supported_turn: Option<f64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Level {
    pub grounded: f64,
    pub interval: Option<Interval>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TurnRow {
    pub turn: f64,
    pub n: Option<u64>,
    pub conversations: Option<u64>,
    pub few_conversations: bool,
    pub grounded: f64,
    pub grounded_interval: Option<Interval>,
    pub inferred: Option<f64>,
    pub inferred_interval: Option<Interval>,
    pub fabricated: Option<f64>,
    pub fabricated_interval: Option<Interval>,
    pub expressed_confidence: Option<f64>,
    pub band: Band,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    Supported,
    PartlyInferred,
    Speculative,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Crossing {
    Crossed,
    NotReached,
    StartsBelow,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct HalfLife {
    pub status: Crossing,
    pub turns: Option<f64>,
    pub interval: Option<OpenInterval>,
    /// The shares of resamples that never crossed, and that started below.
    pub not_reached_share: Option<f64>,
    pub starts_below_share: Option<f64>,
    /// The conversations at the first turn past the crossing.
    pub conversations: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Fit {
    pub initial: Option<f64>,
    pub rate: Option<f64>,
    pub halving_turns: Option<f64>,
    /// Of `halving_turns`.
    pub interval: Option<OpenInterval>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Trend {
    pub slope: Option<f64>,
    pub interval: Option<Interval>,
}

/// What expressed confidence does as the turns go by.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToneCourse {
    /// Its slope's whole interval is within a quarter of the fall in grounding.
    Steady,
    Falls,
    Rises,
    Unclear,
}

/// Each difference is a − b.
#[derive(Clone, Serialize, Deserialize)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    /// Whether both have the same conversations, which are then resampled together.
    pub paired: bool,
    pub half_life: Difference,
    pub grounding_slope: Difference,
    /// In the grounded share, averaged over the turns that both have.
    pub level: Difference,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Difference {
    pub difference: Option<f64>,
    pub interval: Option<OpenInterval>,
}
