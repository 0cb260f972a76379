//! The ways people spell numbers, lists of them, and yes and no.

use super::cell::{Cell, among};
use crate::import::json::{Kind, Node};
use crate::import::source::decode;

/// A finite number. One written with a percent sign has been divided by 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    pub percent: bool,
}

const YES: &[&str] =
    &["true", "yes", "correct", "right", "c", "pass", "success", "t", "y", "passed", "wahr", "vrai", "verdadero"];
const NO: &[&str] =
    &["false", "no", "incorrect", "wrong", "i", "fail", "failure", "f", "n", "failed", "falsch", "faux", "falso"];

impl Cell<'_> {
    #[inline]
    pub fn number(&self) -> Option<Number> {
        let number = match (self.plain_number(), self) {
            (Some(value), _) => Number { value, percent: false },
            (None, Self::Text(text)) => spelled_number(text)?,
            _ => return None,
        };
        number.value.is_finite().then_some(number)
    }

    /// A count. `decimal_comma` settles whether "1,000" and "1.000" are one or a thousand.
    pub fn count(&self, decimal_comma: bool) -> Option<u64> {
        let text = self.text();
        let mut groups = text.split([if decimal_comma { '.' } else { ',' }, ' ', '\'', '\u{a0}', '\u{202f}']);
        let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let leads = groups
            .next()
            .is_some_and(|first| (1..=3).contains(&first.len()) && digits(first) && !first.starts_with('0'));
        if matches!(self, Self::Text(_)) && leads && groups.all(|group| group.len() == 3 && digits(group)) {
            return text.replace(|c: char| !c.is_ascii_digit(), "").parse().ok();
        }
        let Number { value, percent } = self.number()?;
        (!percent && value >= 0.0 && value.fract() == 0.0).then_some(value as u64)
    }

    #[inline(always)]
    pub fn boolean(&self) -> Option<bool> {
        if let Self::Boolean(value) = self { Some(*value) } else { self.spelled_boolean() }
    }

    fn spelled_boolean(&self) -> Option<bool> {
        match self.bytes() {
            [digit @ (b'0' | b'1')] => Some(*digit == b'1'),
            [b'0'..=b'9' | b'-', ..] => self.zero_or_one(),
            text if among(YES, text) => Some(true),
            text if among(NO, text) => Some(false),
            text => match text {
                b"np.True_" => Some(true),
                b"np.False_" => Some(false),
                _ => self.zero_or_one(),
            },
        }
    }

    fn zero_or_one(&self) -> Option<bool> {
        self.number().filter(|number| number.value == 0.0 || number.value == 1.0).map(|number| number.value == 1.0)
    }

    /// Whether two cells say the same, however they spell it: `1` and `1.0`, `TRUE` and `true`.
    pub fn same(&self, other: &Cell<'_>) -> bool {
        let whole = |cell: &Cell<'_>| cell.bytes().iter().all(u8::is_ascii_digit);
        let numbers =
            || !(whole(self) && whole(other)) && self.number().is_some_and(|number| Some(number) == other.number());
        // T and Y both say yes, but as labels they are two letters.
        let answer = |cell: &Cell<'_>| {
            cell.boolean().filter(|_| !matches!(cell.bytes(), [letter] if letter.is_ascii_alphabetic()))
        };
        self.text() == other.text() || numbers() || answer(self).is_some_and(|value| Some(value) == answer(other))
    }

    /// A list of numbers, as JSON or as the text that pandas and NumPy write for one.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        match self {
            Self::List(node) => node.items().map(list_number).collect(),
            Self::Text(text) => {
                let text = unwrapped(text);
                let (b"[]" | b"()" | b"{}") = &[*text.first()?, *text.last()?] else { return None };
                let parts = text[1..text.len() - 1].split(|byte| b",;".contains(byte) || byte.is_ascii_whitespace());
                let numbers =
                    parts.filter(|part| !part.is_empty()).map(|part| fast_float2::parse(unwrapped(part)).ok());
                numbers.collect()
            }
            _ => None,
        }
    }
}

/// What Python prints inside `np.float64(0.3)`, `tensor(0.3)` or `array([0.3, 0.7], dtype=float32)`.
fn unwrapped(text: &[u8]) -> &[u8] {
    let wrappers = ["np.float", "np.int", "np.uint", "tensor(", "array("];
    if !text.ends_with(b")") || !wrappers.iter().any(|wrapper| text.starts_with(wrapper.as_bytes())) {
        return text;
    }
    let inside = &text[memchr::memchr(b'(', text).map_or(0, |open| open + 1)..text.len() - 1];
    let end = memchr::memchr(b']', inside).map(|close| close + 1).or(memchr::memchr(b',', inside));
    &inside[..end.unwrap_or(inside.len())]
}

/// An item of a list of numbers. It may be infinite, as the logit of an impossible choice is.
pub fn list_number(node: Node<'_>) -> Option<f64> {
    let written = matches!(node.kind(), Kind::Number | Kind::NotFinite | Kind::Plain);
    written
        .then(|| fast_float2::parse(node.raw().trim_ascii()).ok().or_else(|| Some(spelled_number(node.raw())?.value)))?
}

/// Percent signs, decimal commas, typographic minus signs, and the guards of spreadsheets.
#[cold]
fn spelled_number(text: &[u8]) -> Option<Number> {
    if text.len() > 60 {
        return None;
    }
    let text = decode(unwrapped(text)).replace('−', "-");
    let text = text.trim().trim_start_matches(['\'', '~', '≈', '=']).trim_matches('"');
    let (text, percent) = text.strip_suffix(['%', '％']).map_or((text, false), |rest| (rest, true));
    // Shifting the exponent, where dividing would not, gives exactly the double nearest to the share.
    let text = text.trim().replacen(',', ".", 1);
    let value: f64 = fast_float2::parse(&text).ok()?;
    Some(Number {
        value: if percent { fast_float2::parse(text + "e-2").unwrap_or(value / 100.0) } else { value },
        percent,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cell(text: &str) -> Cell<'_> {
        Cell::from_text(text.as_bytes())
    }

    #[test]
    fn numbers_are_read_as_people_spell_them() {
        for text in [
            "0.653",
            " .653",
            "0,653",
            "65.3%",
            "65,3\u{a0}%",
            "6.53E-01",
            "'0.653",
            "=\"0.653\"",
            "~65.3%",
            "np.float64(0.653)",
            "tensor(0.653, device='cuda:0')",
            "+0.653",
        ] {
            assert_eq!(cell(text).number().map(|number| number.value), Some(0.653), "{text}");
        }
        assert!(["high", "1,2,3", "0.5x", "inf", "NA", "1.000,5"].iter().all(|text| cell(text).number().is_none()));
    }

    #[test]
    fn a_count_follows_the_files_decimal_mark() {
        assert_eq!((cell("1,000").count(false), cell("1,000").count(true)), (Some(1000), Some(1)));
        assert_eq!((cell("1.000").count(false), cell("1.000").count(true)), (Some(1), Some(1000)));
        assert_eq!(
            (cell("12 345 678").count(false), cell("2.5").count(false), cell("-1").count(false)),
            (Some(12_345_678), None, None)
        );
    }

    #[test]
    fn long_ids_are_not_rounded_into_each_other() {
        assert!(cell("1").same(&cell("1.0")) && cell("TRUE").same(&cell("true")));
        assert!(!cell("9007199254740993").same(&cell("9007199254740992")));
    }
}
