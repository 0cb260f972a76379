//! A number together with the way it was written, so that `2.10` and `2.1` can still be told apart.

use super::spelling::Number;
use crate::text::after_digits;

#[derive(Clone, Copy, Debug)]
pub struct Numeral {
    /// Finite. A percentage has been divided by 100.
    pub value: f64,
    /// The number of decimals in the low five bits, and one of the styles below in the others.
    pub(super) form: u8,
}

const DECIMALS: u8 = 0b1_1111;
/// Two styles that combine: `0,5`, `50.0%` and `50,0%`.
const COMMA: u8 = 1 << 5;
const PERCENT: u8 = 2 << 5;
/// As C and NumPy print it: `1.50e-05`.
const EXPONENT: u8 = 4 << 5;
/// Stored in binary, and so written in the fewest digits that give it back.
const SHORTEST: u8 = 5 << 5;
/// No numeral has a form from here on.
pub(super) const FIRST_UNUSED_FORM: u8 = 6 << 5;
/// A double holds any number of this many digits.
const EXACT_DIGITS: usize = 15;

#[inline(always)]
fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(after_digits(text, 0))
}

impl Numeral {
    pub fn binary(value: f64) -> Option<Self> {
        // Adding 0 turns −0 into 0.
        value.is_finite().then_some(Self { value: value + 0.0, form: SHORTEST })
    }

    /// `None` for any spelling that could not be written again from the value, such as `007` or a 19-digit id.
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let (whole, rest) = split_digits(text.strip_prefix(b"-").unwrap_or(text));
        if matches!(whole, [] | [b'0', _, ..]) || whole.len() > EXACT_DIGITS {
            return None;
        }
        let (style, (decimals, suffix)) = match rest {
            // The parser of doubles will look at all the decimals, so of many the last eight are enough here.
            [b'.', b'0'..=b'9', ..] if rest.len() > 8 && after_digits(rest, rest.len() - 8) == rest.len() => {
                (0, (&rest[1..], &[][..]))
            }
            [b'.', b'0'..=b'9', ..] => (0, split_digits(&rest[1..])),
            [b',', b'0'..=b'9', ..] => (COMMA, split_digits(&rest[1..])),
            _ => (0, (&[][..], rest)),
        };
        let form = u8::try_from(decimals.len()).ok().filter(|&count| count <= DECIMALS)? | style;
        match (style, suffix) {
            (0, []) => Some(Self { value: fast_float2::parse(text).ok()?, form }),
            (0, [b'e', b'+' | b'-', b'0'..=b'9', b'0'..=b'9']) if whole.len() == 1 => {
                let value = fast_float2::parse(text).ok()?;
                (whole != b"0" || value == 0.0).then_some(Self { value, form: form | EXPONENT })
            }
            (_, [] | [b'%']) if whole.len() + decimals.len() < EXACT_DIGITS => {
                // Both are exact, so the quotient is the double nearest to the number written.
                let digits = whole.iter().chain(decimals).fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'));
                let size = digits as f64 / 10_u64.pow((decimals.len() + 2 * suffix.len()) as u32) as f64;
                let form = form | if suffix.is_empty() { 0 } else { PERCENT };
                Some(Self { value: if text[0] == b'-' { -size } else { size }, form })
            }
            _ => None,
        }
    }

    /// Whether it has neither a decimal comma nor a percent sign.
    pub fn is_plain(self) -> bool {
        self.form & EXPONENT != 0 || self.form & (COMMA | PERCENT) == 0
    }

    /// Whether it is written as digits alone, or is stored in binary.
    pub(super) fn has_no_marks(self) -> bool {
        matches!(self.form, 0 | SHORTEST)
    }

    #[inline]
    pub fn number(self) -> Number {
        Number { value: self.value, percent: self.form & PERCENT != 0 }
    }

    pub fn text(self) -> String {
        let (value, decimals) = (self.value, usize::from(self.form & DECIMALS));
        match self.form & !DECIMALS {
            0 if decimals == 0 && value != 0.0 => (value as i64).to_string(),
            SHORTEST => ryu_js::Buffer::new().format(value).to_owned(),
            EXPONENT => {
                let text = format!("{value:.decimals$e}");
                let (digits, power) = text.split_once('e').unwrap_or_default();
                format!("{digits}e{:+03}", power.parse::<i32>().unwrap_or(0))
            }
            style => {
                let (value, sign) = if style & PERCENT != 0 { (value * 100.0, "%") } else { (value, "") };
                let text = format!("{value:.decimals$}{sign}");
                if style & COMMA != 0 { text.replace('.', ",") } else { text }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Cell;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(20_000))]

        #[test]
        fn a_numeral_has_the_value_and_the_spelling_of_its_text(text in "-?[0-9]{1,7}([.,][0-9]{1,7})?(%|e-0[1-9]|e\\+1[0-9])?") {
            if let Some(numeral) = Numeral::parse(text.as_bytes()).filter(|numeral| numeral.value != 0.0) {
                prop_assert_eq!(Some(numeral.number()), Cell::from_text(text.as_bytes()).number());
                prop_assert_eq!(numeral.text(), text);
            }
        }
    }

    #[test]
    fn what_python_and_numpy_print_is_kept_and_ids_stay_text() {
        for text in ["0.30000000000000004", "2.10", "1e-05", "6.530000000000000249e-01", "0.000000e+00", "85,5%", "0"] {
            assert_eq!(Numeral::parse(text.as_bytes()).map(Numeral::text).as_deref(), Some(text));
        }
        for text in ["007", "9007199254740993", "1e5", "1.", ".5", "1,234.5", "-"] {
            assert!(Numeral::parse(text.as_bytes()).is_none(), "{text}");
        }
    }
}
