//! One value of a table, whatever its format.

use crate::import::json::{Kind, Node, readable};
use std::borrow::Cow;
use std::cell::OnceCell;

pub enum Cell<'a> {
    Missing,
    Boolean(bool),
    /// A JSON number, as written.
    Number(&'a [u8]),
    Double(&'a Double),
    /// Trimmed, and none of the words for nothing.
    Text(Cow<'a, [u8]>),
    List(Node<'a>),
}

/// A number that a file stores in binary. It acts as its shortest digits would, which are written only if asked for.
pub struct Double {
    value: f64,
    digits: OnceCell<Box<[u8]>>,
}

impl Double {
    pub fn new(value: f64) -> Self {
        // Adding 0 turns −0 into 0.
        Self { value: value + 0.0, digits: OnceCell::new() }
    }

    #[inline]
    pub fn cell(&self) -> Cell<'_> {
        if self.value.is_finite() { Cell::Double(self) } else { Cell::Missing }
    }

    #[inline(never)]
    fn digits(&self) -> &[u8] {
        self.digits.get_or_init(|| ryu_js::Buffer::new().format(self.value).as_bytes().into())
    }
}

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
        let missing = text.len() <= 4 && !text.first().is_some_and(u8::is_ascii_digit) && among(NOTHING, text);
        if missing { Self::Missing } else { Self::Text(Cow::Borrowed(text)) }
    }

    #[inline(always)]
    pub fn from_json(node: Node<'a>) -> Self {
        match node.kind() {
            Kind::Null | Kind::NotFinite | Kind::Object => Self::Missing,
            Kind::True => Self::Boolean(true),
            Kind::False => Self::Boolean(false),
            Kind::Number => Self::Number(node.raw()),
            Kind::Plain => Self::from_text(node.raw()),
            Kind::Escaped => match Cell::from_text(&node.string().unwrap_or_default()) {
                Cell::Text(text) => Self::Text(Cow::Owned(text.into_owned())),
                _ => Self::Missing,
            },
            Kind::Array => Self::from_list(node),
        }
    }

    /// A list of one plain value is that value, since R's jsonlite writes 0.9 as `[0.9]`.
    #[inline(never)]
    fn from_list(list: Node<'a>) -> Self {
        let mut items = list.items();
        match (items.next(), items.next()) {
            (Some(item), None) if !matches!(item.kind(), Kind::Array | Kind::Object) => Self::from_json(item),
            _ => Self::List(list),
        }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    /// The value as written, to tell names apart without decoding them.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Missing => b"",
            Self::Boolean(true) => b"true",
            Self::Boolean(false) => b"false",
            Self::Number(text) => text,
            Self::Double(number) => number.digits(),
            Self::Text(text) => text,
            Self::List(node) => node.raw(),
        }
    }

    pub fn text(&self) -> Cow<'_, str> {
        readable(self.bytes())
    }

    /// The text of an id. pandas writes 7 as 7.0 in any column that has a gap.
    pub fn id(&self) -> Cow<'_, str> {
        readable(
            self.bytes()
                .strip_suffix(b".0")
                .filter(|digits| digits.iter().all(u8::is_ascii_digit))
                .unwrap_or(self.bytes()),
        )
    }

    /// The value of a number that is stored as one, or written plainly.
    #[inline]
    pub fn plain_number(&self) -> Option<f64> {
        match self {
            Self::Number(_) | Self::Text(_) => fast_float2::parse(self.bytes()).ok(),
            Self::Double(number) => Some(number.value),
            _ => None,
        }
    }
}
