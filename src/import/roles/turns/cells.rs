//! The cells that only decay tables have: turns and grounding labels.

use crate::import::names;
use crate::import::table::{Cell, Profile};

const LABELS: [&str; 3] = ["grounded", "inferred", "fabricated"];
/// Past this, a number is a timestamp or an id and not a turn.
const LAST_TURN: f64 = 1e6;

/// Which of the three labels a cell holds.
#[inline]
pub fn label(cell: &Cell<'_>) -> Option<usize> {
    LABELS.iter().position(|label| label.as_bytes().eq_ignore_ascii_case(cell.bytes()))
}

pub fn holds_labels(profile: &Profile) -> bool {
    profile.values.iter().any(|value| label(&Cell::from_text(value.as_bytes())).is_some())
}

/// A turn's number, or the midpoint of a range such as `1-2` or `Turns 3–4`.
#[inline]
pub fn turn(cell: &Cell<'_>) -> Option<f64> {
    let plain = |cell: &Cell<'_>| cell.number().filter(|number| !number.percent).map(|number| number.value + 0.0);
    let spelled = || {
        let text = names::normal(&cell.text().replace(['-', '‐', '‑', '‒', '–', '—', '―', '−', '~'], "to"));
        let text = text.trim_start_matches("turns").trim_start_matches("turn");
        let (from, to) = text.split_once("to").unwrap_or((text, text));
        let (from, to) = (plain(&Cell::from_text(from.as_bytes()))?, plain(&Cell::from_text(to.as_bytes()))?);
        (from <= to).then_some((from + to) / 2.0)
    };
    plain(cell).or_else(spelled).filter(|turn| (0.0..=LAST_TURN).contains(turn))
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
        assert!(["2026-01-02", "3-Apr", "9+", "-1", "4-3", "late"].into_iter().all(|text| read(text).is_none()));
    }
}
