//! A view of one value on a [`Tape`].

use super::parser::Tape;
use super::token::{Kind, Token, same_bytes};
use crate::text::readable;
use std::borrow::Cow;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tape: &'a Tape,
    bytes: &'a [u8],
    index: u32,
}

impl Tape {
    /// The value parsed last, from the same `bytes`.
    pub fn root<'a>(&'a self, bytes: &'a [u8]) -> Node<'a> {
        Node { tape: self, bytes, index: 0 }
    }

    /// The value, if `bytes` hold exactly one.
    pub fn whole<'a>(&'a mut self, bytes: &'a [u8]) -> Option<Node<'a>> {
        let end = self.parse(bytes, true, 0).ok()?;
        bytes[end..].trim_ascii().is_empty().then(|| self.root(bytes))
    }
}

impl<'a> Node<'a> {
    #[inline]
    fn token(self) -> Token {
        self.tape.tokens[self.index as usize]
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.token().kind
    }

    /// The value as written; for a string, what lies between its quotes.
    #[inline]
    pub fn raw(self) -> &'a [u8] {
        &self.bytes[self.token().start as usize..self.token().end as usize]
    }

    /// The value as written, with a string's quotes.
    pub fn source(self) -> &'a [u8] {
        let quote = usize::from(self.is_string());
        &self.bytes[self.token().start as usize - quote..self.token().end as usize + quote]
    }

    pub fn index(self) -> u32 {
        self.index
    }

    /// Two values with the same pattern have the same keys, at the same indexes.
    pub fn pattern(self) -> Option<u64> {
        self.tape.pattern.id.filter(|_| self.index == 0)
    }

    /// Another value of the same tape.
    pub fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    /// Whether `NaN` or `Infinity` stands anywhere on the tape, which JavaScript would refuse.
    pub fn beyond_json(self) -> bool {
        self.tape.not_finite
    }

    pub fn is_string(self) -> bool {
        matches!(self.kind(), Kind::Plain | Kind::Escaped)
    }

    /// A number as a double; `1e400` is infinite.
    #[inline]
    pub fn number(self) -> Option<f64> {
        if self.kind() == Kind::Number { fast_float2::parse(self.raw()).ok() } else { None }
    }

    pub fn boolean(self) -> Option<bool> {
        matches!(self.kind(), Kind::True | Kind::False).then(|| self.kind() == Kind::True)
    }

    /// A string's content as WTF-8, which can hold a lone surrogate. See [`readable`].
    #[inline]
    pub fn string(self) -> Option<Cow<'a, [u8]>> {
        match self.kind() {
            Kind::Plain => Some(Cow::Borrowed(self.raw())),
            Kind::Escaped => Some(Cow::Owned(unescape(self.raw()))),
            _ => None,
        }
    }

    pub fn text(self) -> Option<String> {
        self.string().map(|bytes| readable(&bytes).into_owned())
    }

    #[inline]
    fn children(self, of: Kind) -> impl Iterator<Item = Self> + Clone {
        let end = if self.kind() == of { self.token().next } else { 0 };
        let mut next = self.index + 1;
        std::iter::from_fn(move || {
            let child = (next < end).then(|| self.at(next))?;
            next = child.token().next;
            Some(child)
        })
    }

    /// An array's items; nothing for another kind.
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        self.children(Kind::Array)
    }

    /// An object's keys and values; nothing for another kind.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children(Kind::Object);
        std::iter::from_fn(move || children.next().zip(children.next()))
    }

    /// An object's value for each of `keys`, in one pass. Among repeated keys the last wins.
    #[inline]
    pub fn pick<const N: usize>(self, keys: [&str; N]) -> [Option<Self>; N] {
        let mut found = [None; N];
        for (key, value) in self.members() {
            let key = key.string().unwrap_or_default();
            if let Some(slot) = keys.iter().position(|wanted| same_bytes(wanted.as_bytes(), &key)) {
                found[slot] = Some(value);
            }
        }
        found
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.pick([key])[0]
    }
}

/// The parser has checked every escape.
fn unescape(raw: &[u8]) -> Vec<u8> {
    let unit = |at: usize| {
        let digits = raw.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u32::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    let (mut text, mut at) = (Vec::with_capacity(raw.len()), 0);
    while let Some(plain) = memchr::memchr(b'\\', &raw[at..]) {
        text.extend_from_slice(&raw[at..at + plain]);
        at += plain;
        let Some(mut code) = unit(at) else {
            text.push(match raw[at + 1] {
                b'b' => 8,
                b'f' => 12,
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                itself => itself,
            });
            at += 2;
            continue;
        };
        at += 6;
        if let (0xd800..0xdc00, Some(low @ 0xdc00..0xe000)) = (code, unit(at)) {
            (code, at) = (0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00), at + 6);
        }
        match char::from_u32(code) {
            Some(character) => text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            None => text.extend([0xed, 0x80 | (code >> 6 & 0x3f) as u8, 0x80 | (code & 0x3f) as u8]),
        }
    }
    text.extend_from_slice(&raw[at..]);
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::Value;

    fn tree(node: Node<'_>) -> Value {
        match node.kind() {
            Kind::Array => node.items().map(tree).collect(),
            Kind::Object => node.members().map(|(key, value)| (key.text().unwrap(), tree(value))).collect(),
            Kind::Plain | Kind::Escaped => node.text().into(),
            _ => serde_json::from_slice(node.raw()).unwrap(),
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(20_000))]

        #[test]
        fn the_parser_agrees_with_serde_json(
            text in r#"(\[|\]|\{|\}|,|:| |\n|"|"a":|"é long enough"|\\|"\\n\\u00e9\\ud83d\\ude00"|0|-|1|\.5|e1 |true|null){1,9}"#,
        ) {
            let ours = Tape::default().whole(text.as_bytes()).map(tree);
            prop_assert_eq!(ours, serde_json::from_str(&text).ok());
        }
    }

    #[test]
    fn what_javascript_and_python_write_is_read() {
        let mut tape = Tape::default();
        let node = tape.whole(br#"{"a": 1, "a": 1e400, "b": "x\ud83dy", "c": -Infinity}"#).unwrap();
        assert_eq!(node.get("a").unwrap().number(), Some(f64::INFINITY));
        assert_eq!(node.get("b").unwrap().text().unwrap(), r"x\ud83dy");
        assert_eq!(node.get("c").unwrap().kind(), Kind::NotFinite);
    }
}
