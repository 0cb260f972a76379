//! What the headings of a decay table say: which column holds what, in which unit, and which way it runs.

use crate::import::table::Columns;
use crate::vocabulary::{self, Field};

/// Scores that rise with grounding, beside those of [`vocabulary::SCORE`].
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
pub const MODEL: Field = &["model", "model_name", "model_id"];
/// A column that says, row by row, what the score measures.
pub const METRIC: Field = &["metric", "metric_name", "measure", "scorer", "evaluator"];
/// The score beside a metric, if it has no better name.
pub const METRIC_VALUE: Field = &["value", "metric_value"];

const PERCENT_WORDS: &[&str] = &["%", "pct", "percent", "percentage"];
const COUNT_WORDS: &[&str] = &["#", "n", "num", "number", "count"];
const OTHER_WORDS: &[&str] = &["share", "rate", "fraction", "frac", "proportion", "prop", "of", "in", "claims"];

/// The unit that a heading states.
#[derive(Clone, Copy, PartialEq)]
pub enum StatedUnit {
    Percent,
    Count,
}

/// A name's words in lower case, split at punctuation and capitals. `%` and `#` are words.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in name.chars() {
        match letter {
            '%' | '#' => spaced.extend([' ', letter, ' ']),
            _ if !letter.is_alphanumeric() => spaced.push(' '),
            _ if letter.is_uppercase() && last.is_lowercase() => spaced.extend([' ', letter]),
            _ => spaced.push(letter),
        }
        last = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

pub fn stated_unit(name: &str) -> Option<StatedUnit> {
    let words = words(name);
    let has = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
    has(PERCENT_WORDS).then_some(StatedUnit::Percent).or(has(COUNT_WORDS).then_some(StatedUnit::Count))
}

/// The columns of the grounded, inferred and fabricated parts, each headed by its word and perhaps a unit.
/// Where a table has both counts and shares, the three are of one unit.
pub fn parts(columns: &Columns) -> [Option<usize>; 3] {
    let headed = |subjects: &'static [&str]| {
        (0..columns.len()).filter(move |&column| {
            let mut words = words(&columns[column].name);
            words.retain(|word| {
                ![PERCENT_WORDS, COUNT_WORDS, OTHER_WORDS].iter().any(|unit| unit.contains(&word.as_str()))
            });
            matches!(&words[..], [word] if subjects.contains(&word.as_str()))
        })
    };
    let Some(grounded) = columns.first(vocabulary::GROUNDED).or_else(|| headed(&["grounded"]).next()) else {
        return [None; 3];
    };
    let unit = |column: usize| stated_unit(&columns[column].name);
    let other = |field, subjects| {
        let candidates = columns.first(field).into_iter().chain(headed(subjects));
        candidates.min_by_key(|&column| unit(column) != unit(grounded))
    };
    let inferred = other(vocabulary::INFERRED, &["inferred"]);
    // Beside the other two, "hallucinated" is the third part. Beside "grounded" alone it may be a score of its own.
    let third: &[&str] = if inferred.is_some() { &["fabricated", "hallucinated"] } else { &["fabricated"] };
    [Some(grounded), inferred, other(vocabulary::FABRICATED, third)]
}

/// Whether a score of this name rises with grounding (true) or falls with it; `None` if the name does not say.
/// Its last word on the matter decides, so `hallucination_eval.faithfulness` rises.
pub fn rises_with_grounding(name: &str) -> Option<bool> {
    let words = words(name);
    let sense = |word: &str| {
        let opens = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
        let falls = opens(&["halluc", "fabricat", "confabul", "unfaithful", "unground", "unsupported"]);
        (falls || opens(&["faithful", "grounded", "grounding", "supported", "nonhalluc"])).then_some(!falls)
    };
    let (at, rises) = words.iter().enumerate().rev().find_map(|(at, word)| Some((at, sense(word)?)))?;
    let is = |index: Option<usize>, known: &[&str]| {
        index.and_then(|at| words.get(at)).is_some_and(|word| known.contains(&word.as_str()))
    };
    let negated = is(at.checked_sub(1), &["no", "non", "not", "anti", "without", "minus", "inverse"])
        || is(Some(at + 1), &["free", "resistance", "avoidance"]);
    Some(rises != negated)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_says_which_way_its_score_runs() {
        for name in
            ["hallucination_score", "HallucinationRate", "eval.hallucination.score", "not grounded", "unfaithful"]
        {
            assert_eq!(rises_with_grounding(name), Some(false), "{name}");
        }
        for name in ["faithfulness", "hallucination_free", "non-hallucination", "hallucination_eval.faithfulness"] {
            assert_eq!(rises_with_grounding(name), Some(true), "{name}");
        }
        assert_eq!(rises_with_grounding("score"), None);
    }
}
