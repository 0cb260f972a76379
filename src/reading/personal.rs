//! Tells the columns that must not enter a report unasked: those of people, of ids, and of free text.

use crate::frame::{Cell, Column, Columns, Profile};
use crate::model::context::SMALLEST_LISTED;
use crate::notice::{Notice, listed};
use crate::vocabulary::people::{self, IDENTIFIER, PART_OF_NAME, PERSON, TITLE, TRACES_A_PERSON};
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
        [.., last] if is(PERSON, last) || is(TRACES_A_PERSON, last) => true,
        [.., what, last] if is(IDENTIFIER, last) => {
            is(PERSON, what) || is(TRACES_A_PERSON, what) || (last == "name" && is(PART_OF_NAME, what))
        }
        [.., _, last] => last == "by",
        _ => false,
    }
}

/// A value that is too long to be listed counts as a sentence.
pub fn is_free_text(profile: &Profile) -> bool {
    let words: usize = profile.values.iter().map(|value| value.split_whitespace().count()).sum();
    let are_long = profile.lists == 0 && profile.text_bytes > 80 * u64::from(profile.filled);
    are_long || words >= WORDS_OF_A_SENTENCE * profile.values.len().max(1)
}

/// Of e-mail, or on a network.
fn is_address(value: &str) -> bool {
    let has_domain = |(user, host): (&str, &str)| {
        let top = host.trim_end_matches('>').rsplit_once('.').map_or("", |(_, top)| top);
        !user.is_empty() && top.len() > 1 && top.chars().all(char::is_alphabetic)
    };
    value.split_whitespace().any(|word| word.split_once('@').is_some_and(has_domain))
        || value.parse::<std::net::IpAddr>().is_ok()
}

/// Bare numbers of this length are ids if they are no telephone numbers.
fn is_telephone_number(value: &str) -> bool {
    let (digits, cell) = (value.bytes().filter(u8::is_ascii_digit).count(), Cell::from_text(value.as_bytes()));
    let is_plain = value.bytes().all(|byte| byte.is_ascii_digit() || b"+-(). /".contains(&byte));
    match cell.number() {
        Some(number) => (9..=15).contains(&digits) && is_plain && number.value.fract() == 0.0,
        None => (7..=15).contains(&digits) && is_plain && cell.date().is_none() && !is_range(value),
    }
}

/// Such as `10000-20000`.
fn is_range(value: &str) -> bool {
    let is_round = |end: &str| end.trim().parse::<f64>().is_ok() && end.trim().ends_with(['0', '9']);
    value.split_once('-').is_some_and(|(low, high)| is_round(low) && is_round(high))
}

/// Such as a UUID, `P004417` or `user_12`.
fn is_id(value: &str) -> bool {
    let stem = value.trim_end_matches(|c: char| c.is_ascii_digit());
    let (digits, stem) = (value.len() - stem.len(), stem.trim_end_matches(['_', '-', ' ', '#']).to_lowercase());
    let is_hexadecimal = value.len() >= 16 && value.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    let is_short = (1..=4).contains(&stem.len()) && stem.chars().all(char::is_alphabetic);
    (is_hexadecimal && value.contains(char::is_alphabetic))
        || (digits > 0 && PERSON.contains(&stem.as_str()))
        || (digits >= 5 && is_short)
}

/// Such as `Maria Rossi`, `Rossi, Maria`, `maria.rossi` or `Dr Rossi`.
fn is_full_name(value: &str) -> bool {
    let (words, is_turned) = (vocabulary::words(value), value.contains(", "));
    (2..=4).contains(&words.len())
        && !value.contains(char::is_numeric)
        && (TITLE.contains(&words[0].as_str()) || people::is_given_name(&words[usize::from(is_turned)]))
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

    #[test]
    fn values_that_trace_a_person_are_told_from_labels() {
        let traces = |value| [is_address, is_telephone_number, is_id, is_full_name].iter().any(|test| test(value));
        for value in ["Jo <jo@a.example>", "10.0.3.7", "+44 20 7946 0958", "(555) 010-4477", "5550104477", "P004417"] {
            assert!(traces(value), "{value}");
        }
        for value in ["user_12", "9f1c2e4a-77b0-4c1e-9a55-0d3f", "Rossi, Maria", "maria.rossi", "Dr. Okafor"] {
            assert!(traces(value), "{value}");
        }
        for value in
            ["pass@1", "gpt-4-0613", "2026-03-07", "10000-20000", "0.123456789", "New York", "FY2026", "task_12"]
        {
            assert!(!traces(value), "{value}");
        }
    }
}
