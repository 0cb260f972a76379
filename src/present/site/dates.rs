//! Review dates, which are saved as typed.

use chrono::{Datelike, NaiveDate};

/// No form here leaves in doubt which number is the month, as 01/03/2026 does.
const FORMS: [&str; 6] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%B %d, %Y", "%B %d %Y"];

/// The day that a date names. A time may follow it, and a month or an ISO week stands for its first day.
pub fn day_of(text: &str) -> Option<NaiveDate> {
    let text = text.trim();
    let in_form = |form: &str| {
        let (day, rest) = NaiveDate::parse_and_remainder(text, form).ok()?;
        (rest.is_empty() || rest.starts_with(['T', ' ', ','])).then_some(day)
    };
    let completed = |ending: &str, form: &str| NaiveDate::parse_from_str(&format!("{text}{ending}"), form).ok();
    let days = FORMS.map(in_form).into_iter().chain([
        completed("-1", "%Y-%m-%d"),
        completed("-1", "%G-W%V-%u"),
        completed("|1", "%B %Y|%d"),
    ]);
    days.flatten().find(|day| (1000..=9999).contains(&day.year()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_date_that_has_one_meaning_is_read() {
        let days = ["2026-03-02", " 2026/3/2", "2026-03-02T09:00Z", "2 March 2026", "Mar 2, 2026", "2026-W10"];
        assert_eq!(days.map(day_of), [NaiveDate::from_ymd_opt(2026, 3, 2); 6]);
        assert_eq!(["2026-03", "March 2026"].map(day_of), [NaiveDate::from_ymd_opt(2026, 3, 1); 2]);
        assert_eq!(["01/03/2026", "01-03-26", "2026-02-30", "2026-03-021", "Monday"].map(day_of), [None; 5]);
    }
}
