//! Checks one JSON value and lists its tokens.

use super::pattern::{Fixed, Pattern, Run};
use super::token::{Kind, Token, same_bytes};
use crate::limits;
use crate::text::after_digits;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// The bytes end inside the value.
    Incomplete,
    Broken(&'static str),
    TooDeep,
}

/// The tokens of the value parsed last. It is reused, so a row costs no allocation.
#[derive(Default)]
pub struct Tape {
    pub(super) tokens: Vec<Token>,
    /// Line ends passed, up to the value's end or the fault.
    pub(super) lines: u64,
    pub(super) not_finite: bool,
    pub(super) pattern: Pattern,
}

type Step = Result<usize, Stop>;

impl Tape {
    /// Parses the value at the start of `bytes` and gives its length. `last` says that no bytes
    /// follow; `depth` is how deep the value already lies.
    pub fn parse(&mut self, bytes: &[u8], last: bool, depth: usize) -> Step {
        self.not_finite = false;
        if let Some(length) = self.follow(bytes, last, depth) {
            return Ok(length);
        }
        self.tokens.clear();
        (self.lines, self.not_finite) = (0, false);
        let length = self.value(bytes, 0, depth, last)?;
        self.pattern.learn(&bytes[..length], &self.tokens, depth);
        Ok(length)
    }

    /// The length of the value at the start of `bytes`, if it follows the pattern of the one before. If it does not, the
    /// tokens are spoilt.
    #[inline]
    fn follow(&mut self, bytes: &[u8], last: bool, depth: usize) -> Option<usize> {
        let id = self.pattern.id.take().filter(|_| self.pattern.depth == depth)?;
        let mut at = 0;
        for run in 0..self.pattern.runs.len() {
            let Run { from, to, value, ref mut shift } = self.pattern.runs[run];
            *shift = (at as u32).wrapping_sub(from as u32);
            same_bytes(bytes.get(at..at + to - from)?, &self.pattern.text[from..to]).then_some(())?;
            at += to - from;
            if let Some(index) = value {
                at = self.plain_value(*bytes.get(at)?, bytes, at, last).ok()?;
                self.tokens[index] = Token { next: index as u32 + 1, ..self.tokens.pop()? };
            }
        }
        for &Fixed { token, index, runs } in &self.pattern.fixed {
            let [start, end] = runs.map(|run| self.pattern.runs[run].shift);
            self.tokens[index] =
                Token { start: token.start.wrapping_add(start), end: token.end.wrapping_add(end), ..token };
        }
        (self.pattern.id, self.pattern.matches) = (Some(id), self.pattern.matches.saturating_add(1));
        Some(at)
    }

    #[inline(always)]
    fn push(&mut self, kind: Kind, start: usize, end: usize) -> usize {
        let next = self.tokens.len() as u32 + 1;
        self.tokens.push(Token { kind, start: start as u32, end: end as u32, next });
        end
    }

    /// The next byte that is not white space, and where it is.
    #[inline(always)]
    fn space(&mut self, bytes: &[u8], mut at: usize) -> Result<(u8, usize), Stop> {
        loop {
            match *bytes.get(at).ok_or(Stop::Incomplete)? {
                b' ' | b'\t' => {}
                b'\r' => self.lines += 1,
                b'\n' => self.lines += u64::from(at == 0 || bytes[at - 1] != b'\r'),
                byte => return Ok((byte, at)),
            }
            at += 1;
        }
    }

    #[inline(always)]
    fn value(&mut self, bytes: &[u8], at: usize, depth: usize, last: bool) -> Step {
        let (byte, at) = self.space(bytes, at)?;
        match byte {
            b'{' => self.container(Kind::Object, bytes, at, depth, last),
            b'[' => self.container(Kind::Array, bytes, at, depth, last),
            _ => self.plain_value(byte, bytes, at, last),
        }
    }

    /// A value that holds no other, whose first byte is `byte`.
    #[inline(always)]
    fn plain_value(&mut self, byte: u8, bytes: &[u8], at: usize, last: bool) -> Step {
        match byte {
            b'"' => self.string(bytes, at + 1),
            b't' => self.word(Kind::True, b"true", bytes, at),
            b'f' => self.word(Kind::False, b"false", bytes, at),
            b'n' => self.word(Kind::Null, b"null", bytes, at),
            b'N' => self.word(Kind::NotFinite, b"NaN", bytes, at),
            b'I' => self.word(Kind::NotFinite, b"Infinity", bytes, at),
            b'-' if bytes.get(at + 1) == Some(&b'I') => self.word(Kind::NotFinite, b"-Infinity", bytes, at),
            b'-' | b'0'..=b'9' => self.number(bytes, at, last),
            b'\'' => Err(Stop::Broken("strings need double quotes")),
            _ => Err(Stop::Broken("a value was expected")),
        }
    }

    #[inline(never)]
    fn container(&mut self, kind: Kind, bytes: &[u8], start: usize, depth: usize, last: bool) -> Step {
        if depth >= limits::NESTING {
            return Err(Stop::TooDeep);
        }
        let (own, close) = (self.tokens.len(), if kind == Kind::Object { b'}' } else { b']' });
        self.push(kind, start, start);
        let (mut byte, mut at) = self.space(bytes, start + 1)?;
        while byte != close {
            if kind == Kind::Object {
                if byte != b'"' {
                    return Err(Stop::Broken("a key in double quotes was expected"));
                }
                at = self.string(bytes, at + 1)?;
                (byte, at) = self.space(bytes, at)?;
                if byte != b':' {
                    return Err(Stop::Broken("a colon was expected"));
                }
                at += 1;
            }
            at = self.value(bytes, at, depth + 1, last)?;
            (byte, at) = self.space(bytes, at)?;
            if byte == b',' {
                (byte, at) = self.space(bytes, at + 1)?;
                if byte == close {
                    return Err(Stop::Broken("a comma stands before a closing bracket"));
                }
            } else if byte != close {
                return Err(Stop::Broken("a comma or a closing bracket was expected"));
            }
        }
        self.tokens[own] = Token { kind, start: start as u32, end: at as u32 + 1, next: self.tokens.len() as u32 };
        Ok(at + 1)
    }

    #[inline(always)]
    fn string(&mut self, bytes: &[u8], start: usize) -> Step {
        let (mut at, mut kind) = (start, Kind::Plain);
        loop {
            at = next_special(bytes, at);
            match *bytes.get(at).ok_or(Stop::Incomplete)? {
                b'"' => return Ok(self.push(kind, start, at) + 1),
                b'\\' => (at, kind) = (escape(bytes, at + 1)?, Kind::Escaped),
                b'\n' | b'\r' => return Err(Stop::Broken("a string is not closed")),
                _ => return Err(Stop::Broken("a string holds a control character")),
            }
        }
    }

    fn word(&mut self, kind: Kind, word: &[u8], bytes: &[u8], at: usize) -> Step {
        if bytes[at..].starts_with(word) {
            self.not_finite |= kind == Kind::NotFinite;
            Ok(self.push(kind, at, at + word.len()))
        } else if word.starts_with(&bytes[at..]) {
            Err(Stop::Incomplete)
        } else {
            Err(Stop::Broken("a value was expected"))
        }
    }

    #[inline(always)]
    fn number(&mut self, bytes: &[u8], start: usize, last: bool) -> Step {
        let digits = |from: usize| match after_digits(bytes, from) {
            end if end == bytes.len() && !(last && end > from) => Err(Stop::Incomplete),
            end if end == from => Err(Stop::Broken("a number is malformed")),
            end => Ok(end),
        };
        let first = start + usize::from(bytes[start] == b'-');
        let mut at = digits(first)?;
        if bytes[first] == b'0' && at > first + 1 {
            return Err(Stop::Broken("a number starts with a needless zero"));
        }
        if bytes.get(at) == Some(&b'.') {
            at = digits(at + 1)?;
        }
        if matches!(bytes.get(at), Some(b'e' | b'E')) {
            at = digits(at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
        }
        Ok(self.push(Kind::Number, start, at))
    }
}

fn escape(bytes: &[u8], at: usize) -> Step {
    match *bytes.get(at).ok_or(Stop::Incomplete)? {
        b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Ok(at + 1),
        b'u' if bytes.get(at + 1..at + 5).ok_or(Stop::Incomplete)?.iter().all(u8::is_ascii_hexdigit) => Ok(at + 5),
        _ => Err(Stop::Broken("a string holds a bad escape")),
    }
}

const ONES: u64 = u64::MAX / 255;

/// The first quote, backslash or control character from `at` on, looking at eight bytes at a time.
#[inline(always)]
fn next_special(bytes: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = bytes[at..].first_chunk::<8>() {
        let word = u64::from_le_bytes(*chunk);
        let below = |word: u64, bound: u64| word.wrapping_sub(ONES * bound) & !word;
        let found = (below(word, 0x20) | below(word ^ (ONES * 0x22), 1) | below(word ^ (ONES * 0x5c), 1)) & (ONES << 7);
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + bytes[at..].iter().take_while(|&&byte| byte >= 0x20 && byte != b'"' && byte != b'\\').count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn parse(tape: &mut Tape, text: &str) -> impl PartialEq + std::fmt::Debug + use<> {
        let length = tape.parse(text.as_bytes(), true, 0);
        (length.map(|length| (length, tape.tokens.clone(), tape.not_finite)), tape.lines)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(5_000))]

        #[test]
        fn a_row_parses_the_same_whatever_came_before(
            values in prop::collection::vec(r#"1|-0\.25e3|""|"a:"|"\\""|true|null|NaN|12|"b"|7|(01|\[\]| 1|\n|"|1,"c":2|)"#, 16),
        ) {
            let mut tape = Tape::default();
            for row in values.chunks(4) {
                let text = format!("{{\"a\" : {},\n\"a long key\\n of its own\":[{}, {{}},[{}]], \"c\":{}}}", row[0], row[1], row[2], row[3]);
                prop_assert_eq!(parse(&mut tape, &text), parse(&mut Tape::default(), &text));
            }
        }
    }

    #[test]
    fn only_a_row_with_the_same_keys_follows_the_pattern() {
        let mut tape = Tape::default();
        let ids =
            [r#"{"a": 1}"#, r#"{"a": "long"}"#, r#"{"b": 1}"#].map(|row| tape.whole(row.as_bytes()).unwrap().pattern());
        assert!(ids[0].is_some() && ids[0] == ids[1] && ids[1] != ids[2]);
    }
}
