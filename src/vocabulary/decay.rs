//! The column names of decay tables.

use super::Field;
pub const CONVERSATION: Field = &["conversation", "conversation_id", "session", "session_id", "thread", "thread_id"];
pub const TURN: Field = &["turn", "turns", "turn_range", "turn_number", "turn_index"];
pub const LABEL: Field = &["label", "grounding"];
pub const GROUNDED: Field = &["grounded"];
pub const INFERRED: Field = &["inferred"];
pub const FABRICATED: Field = &["fabricated"];
pub const SCORE: Field = &["score", "faithfulness"];
pub const WEIGHT: Field = &["n", "count"];
pub const EXPRESSED: Field = &["expressed_confidence", "confidence"];
pub const TEXT: Field = &["text"];
pub const GROUP: Field = &["group"];

/// Scores that rise with grounding, beside those of [`SCORE`].
pub const GROUNDING_SCORE: Field = &[
    "faithfulness_score",
    "groundedness",
    "groundedness_score",
    "grounding_score",
    "is_grounded",
    "faithful",
    "is_faithful",
];

/// Scores that fall with grounding.
pub const HALLUCINATION_SCORE: Field = &[
    "hallucination",
    "hallucination_score",
    "hallucination_rate",
    "hallucination_prob",
    "hallucination_probability",
    "hallucinated",
    "is_hallucinated",
    "is_hallucination",
    "unfaithfulness",
    "ungroundedness",
];

/// A column that says, row by row, what the score measures.
pub const METRIC: Field = &["metric", "metric_name", "measure", "scorer", "evaluator"];

/// The score beside a metric, if it has no better name.
pub const METRIC_VALUE: Field = &["value", "metric_value"];
