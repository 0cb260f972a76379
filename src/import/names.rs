//! The column names that Credence knows, and how names are compared.

/// A role that a column can play. The first name is its own; the others are aliases.
pub type Field = &'static [&'static str];

pub const CONFIDENCE: Field =
    &["confidence", "conf", "probability", "prob", "p", "y_prob", "y_proba", "score", "forecast"];
pub const CORRECT: Field = &["correct", "is_correct", "outcome", "success", "y_true", "label", "obs"];
/// The outcomes that say whether a chosen answer was right.
pub const TOP_LABEL: Field = &["correct", "is_correct", "success"];
pub const TRUE_LABEL: Field = &["true_label", "y_true", "true_class", "label", "target", "actual", "gold"];
pub const PRED_LABEL: Field = &[
    "pred_label",
    "y_pred",
    "predicted_label",
    "prediction_label",
    "pred_class",
    "predicted_class",
    "prediction",
    "predicted",
    "pred",
];
pub const PROBABILITIES: Field = &["probabilities", "probs"];
pub const LOGITS: Field = &["logits"];
pub const CLASS: Field = &["class", "calibration_class", "category", "group", "task"];
pub const COUNT: Field = &["count"];
pub const SYNTHETIC: Field = &["synthetic", "is_synthetic"];
pub const AUTHORITY: Field = &["authority"];
pub const ID: Field = &["id", "doc_id"];
pub const QUESTION: Field = &["question_id"];
pub const REPEAT: Field = &["epoch"];
pub const MODEL: Field = &["model", "model_name", "model_id"];
pub const SAMPLE_WEIGHT: Field = &["sample_weight", "sample_weights"];
pub const RESPONSES: Field = &["filtered_resps"];

pub const COUNTERFACTUALS: Field = &["counterfactuals"];
pub const VARIANT: Field = &["variant"];
pub const PROBABILITY: Field = &["probability", "prob", "p", "y_prob", "y_proba", "confidence", "score"];
pub const NODE: Field = &["node"];
pub const AXIS: Field = &["axis"];
pub const ITEM: Field = &["item", "item_id"];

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

/// The fields that mark a line as a header, or a list as the rows.
const TELLING: &[Field] = &[
    CONFIDENCE,
    CORRECT,
    TRUE_LABEL,
    PRED_LABEL,
    PROBABILITIES,
    LOGITS,
    CLASS,
    COUNT,
    RESPONSES,
    COUNTERFACTUALS,
    VARIANT,
    NODE,
    AXIS,
    CONVERSATION,
    TURN,
    GROUNDED,
    INFERRED,
    FABRICATED,
    SCORE,
];

/// A name without case, spaces, `_`, `-`, or a percent sign given as its unit.
pub fn normal(name: &str) -> String {
    normal_and_percent(name).0
}

/// The normal name, and whether it gave a percent sign as its unit.
pub fn normal_and_percent(name: &str) -> (String, bool) {
    let kept = name.chars().filter(|&c| !c.is_whitespace() && !matches!(c, '_' | '-' | '*' | '\u{feff}' | '\u{200b}'));
    let mut name: String = kept.flat_map(char::to_lowercase).collect();
    let unit = ["(%)", "[%]", "%"].into_iter().find(|unit| name.len() > unit.len() && name.ends_with(unit));
    name.truncate(name.len() - unit.map_or(0, str::len));
    (name, unit.is_some())
}

/// Which of a field's names a normal name is.
pub fn position(field: Field, name: &str) -> Option<usize> {
    field.iter().position(|known| known.bytes().filter(|&byte| byte != b'_').eq(name.bytes()))
}

/// How many different known names are among these.
pub fn count_known<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> usize {
    let names = names.into_iter().filter(|name| name.as_ref().len() < 200);
    let is_known = |name: &String| TELLING.iter().any(|field| position(field, name).is_some());
    let spellings =
        |name: &str| [name.replace('.', "").as_str(), name.rsplit('.').next().unwrap_or_default()].map(normal);
    let known = names.filter_map(|name| spellings(name.as_ref()).into_iter().find(is_known));
    known.collect::<std::collections::BTreeSet<_>>().len()
}

/// Whether a column of this name could change a result.
pub fn could_matter(name: &str) -> bool {
    let normal = normal(name);
    TELLING
        .iter()
        .chain(&[SYNTHETIC, AUTHORITY, ID, ITEM, WEIGHT, EXPRESSED, TEXT])
        .any(|field| position(field, &normal).is_some())
}

/// Whether a name is that of an id, a prediction or an outcome, none of which says what kind of case a row is.
pub fn describes_no_case(name: &str) -> bool {
    let last = normal(name.rsplit('.').next().unwrap_or_default());
    name.to_lowercase().ends_with("_id")
        || [CONFIDENCE, CORRECT, TRUE_LABEL, PRED_LABEL, ID, REPEAT]
            .iter()
            .any(|field| position(field, &last).is_some())
}
