//! Finds the confidence that a response states in its text.

use crate::frame::{Cell, Number};
use crate::notice::cut_short;

/// Words that may stand between "confidence" and its number.
const BETWEEN: &[&str] = &[
    "level",
    "score",
    "rating",
    "estimate",
    "value",
    "percentage",
    "percent",
    "pct",
    "is",
    "was",
    "would",
    "be",
    "of",
    "at",
    "as",
    "it",
    "correct",
    "right",
    "here",
    "about",
    "around",
    "roughly",
    "approximately",
    "approx",
    "only",
    "now",
    "high",
    "medium",
    "low",
    "boxed",
    "text",
];
/// These may stand there too, but not straight before the number.
const BEFORE_OBJECT: &[&str] = &["in", "for", "that", "this", "my", "the", "answer", "response"];
/// After "95% confidence", these show that it is a term of statistics.
const STATISTICS: &[&str] = &["interval", "intervals", "bound", "bounds", "band", "bands", "limit", "limits", "level"];

/// The last number that is labelled as a confidence. `percent` is set if the text gives its scale, as
/// "85%", "0.85" and "8/10" do. The scale of a bare "85" is judged among the column's other bare numbers.
fn confidence(text: &[u8]) -> Option<Number> {
    let lower = text.to_ascii_lowercase();
    memchr::memmem::rfind_iter(&lower, b"confiden").find_map(|at| {
        let (before, (word, after)) = (&lower[..at], leading(&lower[at..], u8::is_ascii_alphabetic));
        match word {
            _ if before.ends_with(b"</") || before.ends_with(b"over") || before.ends_with(b"under") => None,
            b"confidence" | b"confidencescore" | b"confidencelevel" => {
                let stands_before = || preceding(before).filter(|_| !is_among(STATISTICS, next_word(after)));
                if after.starts_with(b":") { following(after) } else { stands_before().or_else(|| following(after)) }
            }
            b"confident" => preceding(before),
            _ => None,
        }
    })
}

pub fn in_cell(cell: &Cell<'_>) -> Option<Number> {
    confidence(&cell.bytes())
}

/// The part of a response around the last mention of confidence, or else its end.
pub fn excerpt(text: &str) -> String {
    let mention = text.to_ascii_lowercase().rfind("confiden").unwrap_or(text.len());
    let start = text[..mention].char_indices().rev().nth(160).map_or(0, |(at, _)| at);
    format!("{}{}", if start > 0 { "…" } else { "" }, cut_short(&text[start..], 240))
}

fn leading(text: &[u8], test: impl Fn(&u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().position(|byte| !test(byte)).unwrap_or(text.len()))
}

fn next_word(text: &[u8]) -> &[u8] {
    leading(leading(text, |byte| b" -".contains(byte)).1, u8::is_ascii_alphabetic).0
}

fn is_among(words: &[&str], word: &[u8]) -> bool {
    words.iter().any(|known| known.as_bytes() == word)
}

/// The percentage at the end of "I am 85% ".
fn preceding(text: &[u8]) -> Option<Number> {
    let end = text.iter().rposition(|byte| !b" *".contains(byte))?;
    let digits = text[..=end].strip_suffix(b"%").or(text[..=end].strip_suffix(b"percent"))?.trim_ascii_end();
    let start = digits.iter().rposition(|byte| !byte.is_ascii_digit() && *byte != b'.').map_or(0, |at| at + 1);
    let ends_range = digits[..start].ends_with(b"-") || digits[..start].ends_with("–".as_bytes());
    number(&text[start..=end]).filter(|_| !ends_range)
}

/// The number that follows a label, past marks, a hint such as "(0-100)", and the words of [`BETWEEN`].
fn following(mut text: &[u8]) -> Option<Number> {
    let mut previous: &[u8] = b"";
    for _ in 0..10 {
        let is_mark = |byte: &u8| byte.is_ascii_whitespace() || !byte.is_ascii() || b"*_:=\"'`~>|\\${%-".contains(byte);
        let marks;
        (marks, text) = leading(text, is_mark);
        match text {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                let starts_list_item = marks.contains(&b'\n') && text[1..].starts_with(b". ");
                // In "confidence in 3 steps" and "confidence in answer 2" the number is not the confidence.
                let is_object = marks == b" " && is_among(BEFORE_OBJECT, previous);
                return number(text).filter(|_| !marks.ends_with(b"-") && !starts_list_item && !is_object);
            }
            [b'(' | b'[', inside @ ..] => {
                let close = inside.iter().take(40).position(|byte| b")]".contains(byte))?;
                let is_hint = number(inside).is_none() || inside[close + 1..].trim_ascii_start().starts_with(b":");
                text = if is_hint { &inside[close + 1..] } else { inside };
            }
            _ => {
                let (word, rest) = leading(text, u8::is_ascii_alphabetic);
                (previous, text) =
                    (is_among(BETWEEN, word) || is_among(BEFORE_OBJECT, word)).then_some((word, rest))?;
            }
        }
    }
    None
}

/// The digits at the start of a text, with their decimals, and the rest.
fn digits(text: &[u8]) -> (&[u8], &[u8]) {
    let whole = leading(text, u8::is_ascii_digit).0.len();
    match &text[whole..] {
        [b'.' | b',', rest @ ..] if rest.first().is_some_and(u8::is_ascii_digit) => {
            text.split_at(whole + 1 + leading(rest, u8::is_ascii_digit).0.len())
        }
        _ => text.split_at(whole),
    }
}

/// The number at the start of a text. A range such as "70-80%" is none.
fn number(text: &[u8]) -> Option<Number> {
    let (written, rest) = digits(text);
    let value = |text: &[u8]| Cell::from_text(text).number().map(|number| number.value);
    let rest = leading(rest, |byte| b" *\\".contains(byte)).1;
    let after = |rest: &[u8], marks: &[&str]| {
        marks.iter().find_map(|mark| value(digits(rest.strip_prefix(mark.as_bytes())?.trim_ascii_start()).0))
    };
    if after(rest.strip_prefix(b"%").unwrap_or(rest), &["-", "–", "to ", " to "]).is_some() {
        None
    } else if ["%", "％", "percent", "per cent"].iter().any(|unit| rest.starts_with(unit.as_bytes())) {
        Cell::from_text(&[written, b"%"].concat()).number()
    } else if let Some(top) = after(rest, &["/", "out of"]).filter(|&top| top > 0.0) {
        Some(Number { value: value(written)? / top, percent: true })
    } else {
        let value = value(written)?;
        Some(Number { value, percent: value <= 1.0 && !written.iter().all(u8::is_ascii_digit) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_number_labelled_as_a_confidence_is_taken() {
        for text in [
            "Confidence: 85%",
            "**Confidence**: 0.85.",
            "**Confidence:** **85 %**",
            "It rose 12% in 2019. My confidence is about 85%. Sales fell 3%.",
            "Confidence: 40%. On reflection, confidence level = 8.5/10",
            "Confidence (0-100%):\n85%",
            "<confidence>0.85</confidence>",
            "I am 85% confident, within a 95% confidence interval of 3 to 4.",
            "B, with 85% confidence\n2 others are close",
            "It grew 12% Confidence: High (85%)",
            "{\"confidence_score\": 0.85, \"p\": 0.1}",
            "Confidence - 85 percent. I have confidence in 3 of the steps.",
        ] {
            assert_eq!(confidence(text.as_bytes()), Some(Number { value: 0.85, percent: true }), "{text}");
        }
        assert_eq!(confidence(b"{\"confidence\": 85}"), Some(Number { value: 85.0, percent: false }));
    }

    #[test]
    fn other_numbers_are_left_alone() {
        for text in [
            "Prices rose 85%.",
            "The 95% confidence interval is 3 to 4.",
            "At the 95% confidence level, 12 differ.",
            "Confidence: 70-80%",
            "I have no confidence. 85% of people agree.",
            "Consumer confidence fell 12%.",
            "I have confidence in 3 of the steps.",
            "Confidence:\n1. First, the",
        ] {
            assert_eq!(confidence(text.as_bytes()), None, "{text}");
        }
    }
}
