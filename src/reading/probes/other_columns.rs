//! The columns of a long table that have no role of their own, any of which may tell its items apart.

use crate::frame::Cell;
use crate::vocabulary::{self, Field, IDENTIFIERS, INDEXES, NUMBERING, REPEATS, RESULTS};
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

/// A name's words in lower case, without its numbers. `runId 2` gives `run` and `id`.
fn words(name: &str) -> Vec<String> {
    let mut words = vocabulary::words(name);
    words.retain(|word| word.starts_with(char::is_alphabetic));
    words
}

impl Purpose {
    pub fn of(name: &str) -> Self {
        // A dot may end a nested field's parent, as in `meta.epoch`, or stand for a space, as in R's `Trial.No.`.
        let (all, own) = (words(name), name.rsplit('.').map(words).find(|part| !part.is_empty()).unwrap_or_default());
        let among = |list: Field, word: &String| list.contains(&word.as_str());
        let counts = |list: Field, words: &[String]| {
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
        }
    }
}

pub struct OtherColumn {
    pub name: String,
    pub purpose: Purpose,
    /// For each row, its value's place among the different values in alphabetical order, from 1; or 0 for an empty cell.
    pub ranks: Vec<u32>,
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
