//! The shapes of values by which a person can be reached or traced.

use super::people::{PERSON, STREET, TITLE, is_given_name};
use super::words;

/// Whether a value, or a part of it, has any of these shapes.
pub fn traces_a_person(value: &str) -> bool {
    let tests = [is_address, is_place, is_telephone_number, is_id, is_full_name];
    let mut parts = [value].into_iter().chain(value.split([',', ';', '“', '”']).map(str::trim));
    parts.any(|part| tests.iter().any(|test| test(part)))
}

/// Of e-mail, or on a network. Four numbers of which the first has one digit are taken for a version.
pub fn is_address(value: &str) -> bool {
    let has_domain = |(user, host): (&str, &str)| {
        let top = host.trim_end_matches('>').rsplit_once('.').map_or("", |(_, top)| top);
        !user.is_empty() && top.len() > 1 && top.chars().all(char::is_alphabetic)
    };
    value.split_whitespace().any(|word| word.split_once('@').is_some_and(has_domain))
        || (value.parse::<std::net::IpAddr>().is_ok() && value.find('.') != Some(1))
}

/// A street address, a page on the web, a home folder or an account such as `@maria`.
pub fn is_place(value: &str) -> bool {
    let (lower, words) = (value.to_lowercase().replace('\\', "/"), words(value));
    let has_house = value.starts_with(|c: char| c.is_ascii_digit()) && value.split_whitespace().count() > 2;
    (has_house && words.iter().any(|word| STREET.contains(&word.as_str())))
        || lower.split_once("://").is_some_and(|(_, rest)| rest.trim_end_matches('/').contains('/'))
        || ["/home/", "/users/"].iter().any(|folder| lower.contains(folder))
        || lower.strip_prefix('@').is_some_and(|name| name.starts_with(char::is_alphabetic))
}

/// Bare numbers of this length are ids if they are no telephone numbers.
pub fn is_telephone_number(value: &str) -> bool {
    let groups: Vec<&str> = value.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty()).collect();
    let lengths: Vec<usize> = groups.iter().map(|group| group.len()).collect();
    let is_plain = value.bytes().all(|byte| byte.is_ascii_digit() || b"+-(). /".contains(&byte));
    let is_date = matches!(lengths[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4]);
    let digits: usize = lengths.iter().sum();
    match value.parse::<f64>() {
        Ok(number) => (9..=15).contains(&digits) && is_plain && number.fract() == 0.0,
        Err(_) => (7..=15).contains(&digits) && is_plain && !is_date && !is_range(value),
    }
}

/// Such as `10000-20000`, or the season `2019/2020`.
fn is_range(value: &str) -> bool {
    let is_year = |end: f64| (1900.0..2100.0).contains(&end);
    let is_end = |end: &str| end.trim().parse().is_ok_and(|number| end.trim().ends_with(['0', '9']) || is_year(number));
    value.split_once(['-', '/']).is_some_and(|(low, high)| is_end(low) && is_end(high))
}

/// Such as a UUID, an IBAN, `P004417` or `user_12`.
pub fn is_id(value: &str) -> bool {
    let stem = value.trim_end_matches(|c: char| c.is_ascii_digit());
    let (digits, stem) = (value.len() - stem.len(), stem.trim_end_matches(['_', '-', ' ', '#']).to_lowercase());
    let is_hexadecimal = value.len() >= 16 && value.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    let is_short = (1..=4).contains(&stem.len()) && stem.chars().all(char::is_alphabetic);
    let is_account = value.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == ' ')
        && value.starts_with(char::is_alphabetic)
        && value.matches(char::is_numeric).count() >= 12;
    (is_hexadecimal && value.contains(char::is_alphabetic))
        || (digits > 0 && PERSON.contains(&stem.as_str()))
        || (digits >= 5 && is_short)
        || is_account
}

/// Such as `Maria Rossi`, `Rossi, Maria`, `maria.rossi`, `M. Rossi` or `Dr Rossi`.
pub fn is_full_name(value: &str) -> bool {
    let (words, is_turned) = (words(value), value.contains(", "));
    let has_initial = value.split_once(". ").is_some_and(|(first, last)| {
        first.chars().count() == 1 && [first, last].iter().all(|part| part.starts_with(char::is_uppercase))
    });
    (2..=4).contains(&words.len())
        && !value.contains(char::is_numeric)
        && (has_initial || TITLE.contains(&words[0].as_str()) || is_given_name(&words[usize::from(is_turned)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_trace_a_person_are_told_from_labels() {
        let personal = "Jo <jo@a.example>|10.0.3.7|+44 20 7946 0958|(555) 010-4477|5550104477|P004417|user_12|\
            9f1c2e4a-77b0-4c1e-9a55-0d3f|Rossi, Maria|maria.rossi|Dr. Okafor|J. Okafor|@okafor|13 Mill Road|\
            https://a.example/in/okafor|/home/okafor/scan.dcm|XX29ABCD60161331926811|call Okafor, 555 010 4477";
        let labels = "pass@1|gpt-4-0613|2026-03-07|7.3.2026|10000-20000|2019-2020|2021/2022|1.2.0.1|0.123456789|\
            New York|FY2026|task_12|E. coli|https://a.example/|4 wheel";
        personal.split('|').for_each(|value| assert!(traces_a_person(value), "{value}"));
        labels.split('|').for_each(|value| assert!(!traces_a_person(value), "{value}"));
    }
}
