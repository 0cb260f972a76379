//! The cells that only decay tables have: turns and grounding labels.

use crate::frame::{Cell, Profile};
use crate::vocabulary;

const LABELS: [&str; 3] = ["grounded", "inferred", "fabricated"];
/// What may follow the number of an open last turn, without spaces.
const OPEN_ENDS: &[&str] = &[
    "+",
    "＋",
    "plus",
    "ormore",
    "orlater",
    "andup",
    "andlater",
    "andabove",
    "andover",
    "andbeyond",
    "onward",
    "onwards",
];
/// Past this, a number is a timestamp or an id and not a turn.
const LAST_TURN: f64 = 1e6;

/// Which of the three labels a cell holds.
#[inline]
pub fn label(cell: &Cell<'_>) -> Option<usize> {
    let text = cell.bytes();
    LABELS.iter().position(|label| label.as_bytes().eq_ignore_ascii_case(&text))
}

pub fn holds_labels(profile: &Profile) -> bool {
    profile.values.iter().any(|value| label(&Cell::from_text(value.as_bytes())).is_some())
}

/// A turn's number, the midpoint of a range such as `Turns 3–4`, or the first turn of an open one such as `7+`.
#[inline]
pub fn turn(cell: &Cell<'_>) -> Option<f64> {
    plain(cell).or_else(|| spelled(&cell.text())).filter(|turn| (0.0..=LAST_TURN).contains(turn))
}

#[inline]
fn plain(cell: &Cell<'_>) -> Option<f64> {
    cell.number().filter(|number| !number.percent).map(|number| number.value + 0.0)
}

fn spelled(text: &str) -> Option<f64> {
    let text = vocabulary::normal(&text.replace(['-', '‐', '‑', '‒', '–', '—', '―', '−', '~'], "to"));
    let text = text.replace("turns", "").replace("turn", "").replace('#', "");
    let number = |text: &str| {
        let digits = text.strip_prefix('t').unwrap_or(text);
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| digits.strip_suffix(end)).unwrap_or(digits);
        plain(&Cell::from_text(digits.as_bytes()))
    };
    let after = |marks: &[&str]| marks.iter().find_map(|mark| number(text.strip_prefix(mark)?));
    let before = |marks: &[&str]| marks.iter().find_map(|mark| number(text.strip_suffix(mark)?));
    let range = || {
        let (from, to) = text.split_once("to").unwrap_or((&text, &text));
        let (from, to) = (number(from)?, number(to)?);
        (from <= to).then_some((from + to) / 2.0)
    };
    (after(&["≥", ">=", "⩾", "≧"]).or_else(|| before(OPEN_ENDS)))
        .or_else(|| after(&[">", "over", "after"]).map(|last_before| last_before + 1.0))
        .or_else(|| after(&["≤", "<=", "upto"]).map(|last| (last.min(1.0) + last) / 2.0))
        .or_else(range)
}

/// Whether a turn cell marks a row that sums up the others.
pub fn is_summary(cell: &Cell<'_>) -> bool {
    vocabulary::position(vocabulary::TOTALS, &vocabulary::normal(&cell.text())).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_sit_at_their_midpoint_and_dates_are_refused() {
        let read = |text: &str| turn(&Cell::from_text(text.as_bytes()));
        for text in ["3.5", "3-4", "3 – 4", "Turns 3—4", "3 to 4", "3−4"] {
            assert_eq!(read(text), Some(3.5), "{text}");
        }
        for text in ["7+", "≥7", ">= 7", "> 6", "Turns 7+", "7 or more", "7 and later", "T7", "#7", "7th turn"] {
            assert_eq!(read(text), Some(7.0), "{text}");
        }
        assert_eq!(read("≤2"), Some(1.5));
        assert!(["2026-01-02", "3-Apr", "+", "-1", "4-3", "late"].into_iter().all(|text| read(text).is_none()));
    }
}
