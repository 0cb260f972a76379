//! The columns of a long table that have no role of their own, any of which may tell its items apart.

use crate::import::table::Cell;
use indexmap::IndexSet;

/// What a column's name says that it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Perhaps a part of what was asked.
    Attribute,
    /// Which repeat of one question a row is.
    Repeat,
    /// `sample`, which numbers the items in some files and the repeats in others.
    Sample,
    /// The row's number.
    Index,
    /// Something that the model or the run gave. Pairing on it would hide the very change that is sought.
    Result,
}

const REPEATS: &str = "rep reps repeat repeats repetition replicate replication trial run seed epoch attempt iter \
    iteration draw rollout";
const INDEXES: &str = "index idx row unnamed level rownames rowid";
/// Words that may stand beside a counter's name, as in `run_id` or `random_seed`.
const NUMBERING: &str = "id no nr num number n i idx index random rng sample";
const RESULTS: &str = "answer decision response output completion generation reply reason reasoning rationale \
    explanation score scores rating rank probability prob probs p logit logits logprob logprobs confidence prediction \
    predicted pred correct outcome result verdict latency duration elapsed seconds ms tokens cost timestamp error \
    status usage";
/// Last words that make a name an identifier, whatever comes before, as in `response_id`.
const IDENTIFIERS: &str = "id uuid key";

/// A name's words in lower case, without its numbers. `runId 2` gives `run` and `id`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

impl Purpose {
    pub fn of(name: &str) -> Self {
        // A dot may end a nested field's parent, as in `meta.epoch`, or stand for a space, as in R's `Trial.No.`.
        let (all, own) = (words(name), name.rsplit('.').map(words).find(|part| !part.is_empty()).unwrap_or_default());
        let among = |list: &str, word: &String| list.split(' ').any(|known| known == word);
        let counts = |list: &str, words: &[String]| {
            words.iter().any(|word| among(list, word))
                && words.iter().all(|word| among(list, word) || among(NUMBERING, word))
        };
        match own.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            _ if counts(REPEATS, &own) || counts(REPEATS, &all) => Self::Repeat,
            ["sample"] | ["sample", "idx" | "index" | "no" | "num" | "number"] => Self::Sample,
            ["level"] if !name.ends_with('0') => Self::Attribute,
            [] | ["x"] => Self::Index,
            _ if counts(INDEXES, &all) => Self::Index,
            _ if own.last().is_some_and(|word| among(IDENTIFIERS, word)) => Self::Attribute,
            _ if all.iter().any(|word| among(RESULTS, word)) => Self::Result,
            _ => Self::Attribute,
        }
    }
}

/// One column's values as they are read.
#[derive(Default)]
pub struct OtherValues {
    values: IndexSet<String, foldhash::fast::RandomState>,
    codes: Vec<u32>,
}

impl OtherValues {
    pub fn push(&mut self, cell: &Cell<'_>) {
        let text = cell.id();
        let code = self.values.get_index_of(&*text).unwrap_or_else(|| self.values.insert_full(text.into_owned()).0);
        self.codes.push(code as u32);
    }

    pub fn finish(self, name: &str) -> OtherColumn {
        let mut order: Vec<usize> = (0..self.values.len()).collect();
        order.sort_unstable_by_key(|&code| &self.values[code]);
        let mut ranks = vec![0; order.len()];
        for (&code, rank) in order.iter().zip(1..).filter(|&(&code, _)| !self.values[code].is_empty()) {
            ranks[code] = rank;
        }
        // A setting such as a temperature takes a few values. Many fractions are measurements.
        let is_fraction =
            |text: &&String| text.replace(',', ".").parse::<f64>().is_ok_and(|value| value.fract() != 0.0);
        let is_identifier = words(name).last().is_some_and(|word| word == "id");
        let measured = !is_identifier && self.values.iter().filter(is_fraction).nth(5).is_some();
        OtherColumn {
            name: name.to_owned(),
            purpose: if measured { Purpose::Result } else { Purpose::of(name) },
            ranks: self.codes.iter().map(|&code| ranks[code as usize]).collect(),
            sorted: order.into_iter().map(|code| self.values[code].clone()).collect(),
        }
    }
}

pub struct OtherColumn {
    pub name: String,
    pub purpose: Purpose,
    /// For each row, its value's place in `sorted`, from 1; or 0 for an empty cell.
    pub ranks: Vec<u32>,
    /// The different values, in alphabetical order.
    pub sorted: Vec<String>,
}

#[cfg(test)]
mod tests {
    use super::Purpose::{self, *};

    #[test]
    fn a_name_says_what_its_column_is_for() {
        for (purpose, names) in [
            (Repeat, &["rep", "Trial No.", "run.id", "runId", "random_seed", "meta.epoch", "Run #"][..]),
            (Index, &["", "Unnamed: 0", "...1", "#", "index", "__index_level_0__", "level_0", "row_number"]),
            (Result, &["latency_ms", "usage.total", "Raw Response", "p_reject"]),
            (Attribute, &["sample_id", "Job No.", "response_id", "level", "prompt_index", "trial_court", "reporter"]),
        ] {
            names.iter().for_each(|name| assert_eq!(Purpose::of(name), purpose, "{name}"));
        }
    }
}
