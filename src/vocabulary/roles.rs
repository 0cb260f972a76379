//! Words that hint at a column's role, wherever they stand in its name.

use super::{Field, words};

pub const TRUTH: Field = &[
    "true",
    "truth",
    "actual",
    "actuals",
    "gt",
    "gold",
    "ground",
    "groundtruth",
    "observed",
    "observation",
    "obs",
    "target",
    "outcome",
    "real",
    "measured",
    "exp",
    "expt",
    "experimental",
    "reference",
    "expected",
    "correct",
    "y",
    "ytrue",
    "ytest",
];
/// Words for what happened that a model's own decision goes by as well.
pub const LABEL: Field =
    &["label", "labels", "class", "result", "response", "event", "won", "resolved", "resolution", "human"];
/// Words for whether an answer was right.
pub const GRADE: Field =
    &["correct", "correctness", "passed", "pass", "success", "solved", "accurate", "acc", "accuracy"];
pub const PREDICTION: Field = &[
    "pred",
    "preds",
    "predicted",
    "prediction",
    "predictions",
    "predict",
    "scored",
    "hat",
    "yhat",
    "ypred",
    "estimate",
    "estimated",
    "est",
    "forecast",
    "fitted",
    "calc",
    "calculated",
    "extracted",
    "decision",
    "chosen",
    "model",
    "llm",
    "mean",
    "mu",
];
pub const PROBABILITY: Field = &[
    "prob",
    "proba",
    "probs",
    "probability",
    "probabilities",
    "confidence",
    "conf",
    "risk",
    "chance",
    "likelihood",
    "certainty",
    "propensity",
    "p",
    "pd",
];
/// Words for a model's number that promise no probability.
pub const SCORE: Field =
    &["score", "scores", "pred", "preds", "prediction", "predicted", "forecast", "price", "output"];
/// Words for a number that is higher where a model is less sure.
pub const DOUBT: Field = &["entropy", "uncertainty", "perplexity", "disagreement", "inconsistency", "variance"];
pub const DEVIATION: Field = &["std", "sd", "sigma", "stddev", "stdev", "deviation", "se", "stderr", "var", "variance"];
/// Words for a deviation that other things go by as well.
pub const SPREAD: Field = &["uncertainty", "unc", "error", "err", "scale"];
/// Words that say which deviation of an estimate it is.
pub const KIND_OF_SPREAD: Field = &["standard", "total", "predictive", "posterior", "fit"];
/// Words for a figure of the latest rows, which is a feature and no forecast.
pub const WINDOW: Field = &["rolling", "roll", "moving", "lag", "window"];
/// What is counted to settle a game.
pub const TALLY: Field = &["score", "goals", "points", "pts", "runs"];
/// What a person is, and no model predicts.
pub const TRAIT: Field = &["sex", "gender", "race", "ethnicity", "age", "religion", "nationality", "married"];

/// A name as its words.
pub struct Name(pub Vec<String>);

impl Name {
    pub fn of(name: &str) -> Self {
        Self(words(super::estimates::without_unit(name).0).into_iter().chain(bracketed(name)).collect())
    }

    pub fn has(&self, field: Field) -> bool {
        self.0.iter().any(|word| field.contains(&word.as_str()))
    }

    pub fn ends_with(&self, field: Field) -> bool {
        self.0.last().is_some_and(|word| field.contains(&word.as_str()))
    }

    /// Whether it says that an answer was right. `correct_answer` is the key.
    pub fn is_grade(&self) -> bool {
        self.has(GRADE) && !self.ends_with(&["answer", "label", "choice", "option", "class"])
    }

    /// Its words that say what it is about, and not what role it has.
    pub fn subject(&self) -> impl Iterator<Item = &String> {
        let roles = [TRUTH, PREDICTION, PROBABILITY, SCORE, DEVIATION, SPREAD, &["is", "of", "the", "value", "values"]];
        self.0.iter().filter(move |word| !roles.iter().any(|role| role.contains(&word.as_str())))
    }

    /// Whether both are about one thing. Words that were run together count too, as in `cancerrisk`.
    pub fn shares_subject(&self, other: &Self) -> bool {
        let within = |part: &String, whole: &String| part == whole || (part.len() > 3 && whole.starts_with(&**part));
        self.subject().any(|own| other.subject().any(|theirs| within(own, theirs) || within(theirs, own)))
    }
}

/// The words in brackets that are no unit, as in `y (observed)`.
fn bracketed(name: &str) -> impl Iterator<Item = String> {
    let is_role = |word: &String| [TRUTH, PREDICTION].iter().any(|role| role.contains(&word.as_str()));
    words(super::estimates::without_unit(name).1).into_iter().filter(is_role)
}
