//! The column names that Credence knows, and how names are compared.

use std::ops::Range;

/// A role that a column can play. The first name is its own; the others are aliases.
pub type Field = &'static [&'static str];

/// The name of the confidence that a response states, which is no column of the file.
pub const STATED_CONFIDENCE: &str = "stated_confidence";

pub const CONFIDENCE: Field =
    &["confidence", "conf", "probability", "prob", "p", "y_prob", "y_proba", "score", "forecast"];
pub const PROBABILITY_WORDS: Field = &["prob", "proba", "probability", "probs", "probabilities", "risk", "confidence"];
pub const CORRECT: Field = &["correct", "is_correct", "outcome", "success", "y_true", "label", "obs"];
/// The outcomes that say whether a chosen answer was right.
pub const TOP_LABEL: Field = &["correct", "is_correct", "success"];
pub const TRUE_LABEL: Field = &["true_label", "y_true", "true_class", "label", "target", "actual", "gold"];
/// Further names of a true label, which count only where no column has a name of [`CORRECT`].
pub const TRUTH: Field = &[
    "truth",
    "ground_truth",
    "gold_label",
    "gold_answer",
    "true_answer",
    "correct_answer",
    "expected",
    "expected_answer",
    "actual_label",
    "actual_class",
    "y_test",
];
/// A true label when it stands alone, and likely the model's answer beside another.
pub const ANSWER: Field = &["answer"];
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
    "predict",
    "y_hat",
    "predicted_answer",
    "model_answer",
    "chosen",
];
pub const PROBABILITIES: Field = &["probabilities", "probs"];
pub const LOGITS: Field = &["logits"];
pub const CLASS: Field = &["class", "calibration_class", "category", "group", "task"];
pub const COUNT: Field = &["count"];
pub const SYNTHETIC: Field = &["synthetic", "is_synthetic"];
pub const AUTHORITY: Field = &["authority"];
pub const ID: Field = &["id", "doc_id"];
pub const OTHER_IDS: Field = &["custom_id", "sample_id", "example_id", "item_id"];
pub const QUESTION: Field = &["question_id"];
pub const REPEAT: Field = &["epoch"];
pub const MODEL: Field = &["model", "model_name", "model_id"];
pub const SAMPLE_WEIGHT: Field = &["sample_weight", "sample_weights"];
pub const CUSTOM_ID: Field = &["custom_id"];
pub const RESPONSE: Field = &["response", "completion"];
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
    CUSTOM_ID,
    RESPONSE,
    &[
        "truth",
        "answer",
        "logprob",
        "observed",
        "observation",
        "estimate",
        "y_std",
        "sigma",
        "lower",
        "upper",
        "quantile",
        "covariance",
        "yhat",
        "yhat_lower",
        "yhat_upper",
        "output_type_id",
        "oracle_value",
        "err_x",
        "sigma_x",
        "sd",
        "variance",
    ],
];

/// A name without case, spaces, `_`, `-`, or a percent sign given as its unit.
pub fn normal(name: &str) -> String {
    normal_and_percent(name).0
}

/// The normal name, and whether it gave a percent sign as its unit.
pub fn normal_and_percent(name: &str) -> (String, bool) {
    let kept = name.chars().filter(|&c| !c.is_whitespace() && !matches!(c, '_' | '-' | '*' | '\u{feff}' | '\u{200b}'));
    let mut name: String = kept.flat_map(char::to_lowercase).collect();
    let unit = ["(%)", "[%]", "(in%)", "(percent)", "(pct)", "%"]
        .into_iter()
        .find(|unit| name.len() > unit.len() && name.ends_with(unit));
    name.truncate(name.len() - unit.map_or(0, str::len));
    if unit.is_none() && name.len() > 1 && name.starts_with('%') {
        return (name.split_off(1), true);
    }
    // A range, as in "Confidence (0-100)" or "p (0 to 1)", is a unit too.
    let range = [
        "(01)",
        "(0–1)",
        "(0to1)",
        "(0100)",
        "(0–100)",
        "(0to100)",
        "(0100%)",
        "(15)",
        "(1–5)",
        "(110)",
        "(1–10)",
        "(010)",
    ];
    let range = range.into_iter().find(|range| name.len() > range.len() && name.ends_with(range));
    name.truncate(name.len() - range.map_or(0, str::len));
    (name, unit.is_some() || range.is_some_and(|range| range.contains("100")))
}

/// A name's words in lower case, each with its span. Marks, digits and a capital after a small letter part them.
pub fn spanned_words(name: &str) -> Vec<(String, Range<usize>)> {
    let (mut words, mut previous) = (Vec::<(String, Range<usize>)>::new(), ' ');
    for (at, c) in name.char_indices() {
        let continues = previous.is_alphanumeric()
            && previous.is_numeric() == c.is_numeric()
            && !(previous.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some((word, span)) if continues => {
                word.extend(c.to_lowercase());
                span.end = at + c.len_utf8();
            }
            _ => words.push((c.to_lowercase().collect(), at..at + c.len_utf8())),
        }
        previous = c;
    }
    words
}

pub fn words(name: &str) -> Vec<String> {
    spanned_words(name).into_iter().map(|(word, _)| word).collect()
}

pub fn has_word(name: &str, among: Field) -> bool {
    words(name).iter().any(|word| among.contains(&word.as_str()))
}

/// Whether a name is one that a tool gives to the rows' numbers, such as `Unnamed: 0.1`.
pub fn is_index(name: &str) -> bool {
    words(name).first().is_none_or(|first| first == "unnamed")
        || ["index", "__index_level_0__", "level_0", "_c0", "...1", "rownames"].contains(&name)
}

/// Whether a name is that of an id or an index, such as `doc_id` or `PassengerId`.
pub fn is_id(name: &str) -> bool {
    let ends = ["id", "ids", "idx", "uuid", "uid", "qid", "hash", "rowid"];
    let words = words(name);
    is_index(name) || words.last().is_some_and(|last| ends.contains(&last.as_str())) || words == ["row", "index"]
}

/// Whether a name says that its column holds the logarithms of probabilities.
pub fn says_logarithm(name: &str) -> bool {
    let normal = normal(name);
    normal.contains("logprob") || normal.rsplit('.').next() == Some("logp")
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
    is_id(name)
        || has_word(name, &["prob", "proba", "probability", "confidence", "pred", "predicted", "prediction"])
        || [CONFIDENCE, CORRECT, TRUE_LABEL, TRUTH, ANSWER, PRED_LABEL, RESPONSE, ID, REPEAT]
            .iter()
            .any(|field| position(field, &last).is_some())
}

/// Whether a name is a known one for a confidence, or has a word for a probability.
pub fn says_probability(name: &str) -> bool {
    position(CONFIDENCE, &normal(name)).is_some() || has_word(name, PROBABILITY_WORDS)
}
