//! Tells the columns that must not enter a report unasked: those of people, of ids, and of free text.

use crate::frame::{Column, Columns, Profile};
use crate::model::context::SMALLEST_LISTED;
use crate::notice::{Notice, listed};
use crate::vocabulary::people::{self, IDENTIFIER, PART_OF_NAME, PERSON, TRACES_A_PERSON};
use crate::vocabulary::traces::{is_address, is_full_name, is_id, is_place, is_telephone_number};
use crate::vocabulary::{self, Field};

/// Values with this many words on average are sentences, and no labels.
const WORDS_OF_A_SENTENCE: usize = 6;

impl Column {
    /// Whether it names people or holds free text, by its name or its values.
    pub fn is_personal(&self) -> bool {
        let profile = &self.profile;
        let share = |test: fn(&str) -> bool| {
            profile.values.iter().filter(|value| test(value)).count() as f64 / profile.values.len().max(1) as f64
        };
        !profile.is_binary()
            && (says_person(&self.name)
                || is_free_text(profile)
                || share(is_address) > 0.0
                || share(is_telephone_number) > 0.5
                || share(is_id) > 0.5
                || share(is_place) >= 0.25
                || share(is_full_name) >= 0.25
                || share(|value| people::is_given_name(&value.to_lowercase())) >= 0.4)
    }

    /// Whether its values may name a report's classes without the reviewer's asking for that.
    pub fn may_name_classes(&self) -> bool {
        let profile = &self.profile;
        let are_ids = u64::from(profile.count(|_| true)) < SMALLEST_LISTED * profile.values.len() as u64;
        !(self.is_personal() || (are_ids && profile.has_many_values()))
    }
}

fn says_person(name: &str) -> bool {
    let words = vocabulary::words(name.rsplit('.').next().unwrap_or(name));
    let is = |field: Field, word: &String| field.contains(&word.as_str());
    match &words[..] {
        [only] if only == "name" => true,
        [.., last] if is(PERSON, last) || is(TRACES_A_PERSON, last) || last.ends_with("ologist") => true,
        [.., what, last] if is(IDENTIFIER, last) => {
            is(PERSON, what) || is(TRACES_A_PERSON, what) || (last == "name" && is(PART_OF_NAME, what))
        }
        [.., _, last] => last == "by",
        _ => false,
    }
}

/// A value that is too long to be listed counts as a sentence.
pub fn is_free_text(profile: &Profile) -> bool {
    // Chinese, Japanese and Thai have no spaces, and about two characters to a word.
    let unspaced =
        |value: &String| value.chars().filter(|c| matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}')).count();
    let words: usize = profile.values.iter().map(|value| value.split_whitespace().count() + unspaced(value) / 2).sum();
    let are_long = profile.lists == 0 && profile.text_bytes > 80 * u64::from(profile.filled);
    are_long || words >= WORDS_OF_A_SENTENCE * profile.values.len().max(1)
}

/// Tells of the columns that would have had a role if they were not personal, and of the personal ones that the
/// reviewer has `named`.
pub fn notices(
    columns: &Columns,
    passed_over: &[usize],
    named: impl IntoIterator<Item = usize>,
) -> [Option<Notice>; 2] {
    let named: std::collections::BTreeSet<usize> = named.into_iter().filter(|&at| columns[at].is_personal()).collect();
    let names = |all: &mut dyn Iterator<Item = &usize>| listed(all.map(|&column| &columns[column].name));
    let held =
        format!("This report holds values of {}, which may name people or quote them.", names(&mut named.iter()));
    let left = format!(
        "Not judged apart, as they may hold people, ids or free text: {}. To use one, name it with its option.",
        names(&mut passed_over.iter())
    );
    [
        Notice::counting(crate::notice::PERSONAL_VALUES, named.len() as u64, held),
        Notice::counting("personal_columns", passed_over.len() as u64, left),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_columns_about_people_are_told_from_those_about_things() {
        let people = ["name", "Full Name", "metadata.user", "e-mail", "phone_number", "patientId", "graded_by"];
        let things = ["model_name", "task", "customer_segment", "email_type", "class_name", "subject", "sex"];
        assert_eq!((people.map(says_person), things.map(says_person)), ([true; 7], [false; 7]));
    }
}
