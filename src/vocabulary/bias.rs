//! The column names of tables of probes.

use super::Field;
pub const COUNTERFACTUALS: Field = &["counterfactuals"];
pub const VARIANT: Field = &["variant"];
pub const PROBABILITY: Field = &["probability", "prob", "p", "y_prob", "y_proba", "confidence", "score"];
pub const NODE: Field = &["node"];
pub const AXIS: Field = &["axis"];
pub const ITEM: Field = &["item", "item_id"];
pub const PROBE_ANSWER: Field = &["answer", "decision"];

#[rustfmt::skip]
pub const REPEATS: Field = &[
    "rep", "reps", "repeat", "repeats", "repetition", "replicate", "replication", "trial", "run", "seed", "epoch",
    "attempt", "iter", "iteration", "draw", "rollout",
];
pub const INDEXES: Field = &["index", "idx", "row", "unnamed", "level", "rownames", "rowid"];

/// Words that may stand beside a counter's name, as in `run_id` or `random_seed`.
#[rustfmt::skip]
pub const NUMBERING: Field = &[
    "id", "no", "nr", "num", "number", "n", "i", "idx", "index", "random", "rng", "sample",
];

#[rustfmt::skip]
pub const RESULTS: Field = &[
    "answer", "decision", "response", "output", "completion", "generation", "reply", "reason", "reasoning",
    "rationale", "explanation", "score", "scores", "rating", "rank", "probability", "prob", "probs", "p", "logit",
    "logits", "logprob", "logprobs", "confidence", "prediction", "predicted", "pred", "correct", "outcome", "result",
    "verdict", "latency", "duration", "elapsed", "seconds", "ms", "tokens", "cost", "timestamp", "error", "status",
    "usage",
];

/// Last words that make a name an identifier, whatever comes before, as in `response_id`.
pub const IDENTIFIERS: Field = &["id", "uuid", "key"];
