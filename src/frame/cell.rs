//! One value of a table, whatever its format.

use super::numeral::Numeral;
use super::spelling::Number;
use crate::stats::rng::fingerprint;
use crate::text::readable;
use std::borrow::Cow;
use twox_hash::XxHash64;

#[derive(Clone)]
pub enum Cell<'a> {
    Missing,
    Number(Numeral),
    /// Trimmed, and none of the words for nothing. It may spell a number, a yes or a list.
    Text(Cow<'a, [u8]>),
    /// The text of a JSON list.
    List(&'a [u8]),
    Numbers(&'a [f64]),
    /// All that a large table keeps of a text: its digest, and what its column's [`Measure`] made of it.
    Digest(u64, Option<Number>),
}

/// Takes a number from a text, such as the confidence that a reply states.
pub type Measure = fn(&Cell<'_>) -> Option<Number>;

const NOTHING: &[&str] = &["", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"];

pub(super) fn among(words: &[&str], text: &[u8]) -> bool {
    words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text))
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn from_text(text: &'a [u8]) -> Self {
        let mut text = text.trim_ascii();
        if !text.first().is_none_or(u8::is_ascii) || !text.last().is_none_or(u8::is_ascii) {
            let padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
            text = std::str::from_utf8(text).map_or(text, |text| text.trim_matches(padding).as_bytes());
        }
        let starts_like_nothing = text.first().is_none_or(|first| b"nN#<\\".contains(first));
        let missing = text.len() <= 4 && starts_like_nothing && among(NOTHING, text);
        if missing { Self::Missing } else { Self::Text(Cow::Borrowed(text)) }
    }

    pub fn from_boolean(yes: bool) -> Self {
        Self::Text(Cow::Borrowed(if yes { b"true" } else { b"false" }))
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    /// The value as written, to tell names apart without decoding them.
    #[inline]
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::List(text) => Cow::Borrowed(text),
            _ => Cow::Owned(self.written_again().into_bytes()),
        }
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => readable(text),
            Self::List(text) => readable(text),
            _ => Cow::Owned(self.written_again()),
        }
    }

    fn written_again(&self) -> String {
        match self {
            Self::Number(numeral) => numeral.text(),
            Self::Numbers(numbers) => format!("{numbers:?}"),
            Self::Digest(digest, _) => format!("#{digest:016x}"),
            Self::Missing | Self::Text(_) | Self::List(_) => String::new(),
        }
    }

    /// The text of an id. pandas writes 7 as 7.0 in any column that has a gap.
    pub fn id(&self) -> Cow<'_, str> {
        let text = self.text();
        let digits = text.strip_suffix(".0").filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
        digits.map(|digits| Cow::Owned(digits.to_owned())).unwrap_or(text)
    }

    /// A digest of [`Self::id`], the same on every machine; 0 if the cell is missing.
    #[inline]
    pub fn digest(&self) -> u64 {
        // The first is the quicker on an id, and the second on prose.
        let of = |text: &[u8]| if text.len() <= 64 { fingerprint([text]) } else { XxHash64::oneshot(0, text) };
        match self {
            Self::Missing => 0,
            Self::Digest(digest, _) => *digest,
            Self::Text(plain) if plain.is_ascii() && !plain.ends_with(b".0") => of(plain),
            _ => of(self.id().as_bytes()),
        }
    }

    /// What `measure` makes of the text, or made of it before only its digest was kept.
    pub fn measured(&self, measure: Measure) -> Option<Number> {
        if let Self::Digest(_, number) = self { *number } else { measure(self) }
    }

    /// The value of a number that is stored as one, or written plainly.
    #[inline]
    pub fn plain_number(&self) -> Option<f64> {
        match self {
            Self::Number(numeral) => numeral.is_plain().then_some(numeral.value),
            Self::Text(text) => fast_float2::parse(text).ok(),
            _ => None,
        }
    }
}
