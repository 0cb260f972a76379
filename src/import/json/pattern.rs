//! A short cut for a row that differs from the one before only in its plain values. The keys and
//! punctuation between those are compared, not parsed.

use super::node::same_bytes;
use super::parser::{Kind, Tape, Token};
use std::sync::atomic::{AtomicU64, Ordering};

const LONGEST_ROW: usize = 1 << 16;
/// Where rows keep changing, at most this many pass between two tries.
const LONGEST_REST: u32 = 256;

#[derive(Default)]
pub(super) struct Pattern {
    /// Set while the tape's tokens follow this pattern. No two patterns share one.
    pub(super) id: Option<u64>,
    text: Vec<u8>,
    depth: usize,
    runs: Vec<Run>,
    /// The keys and containers, each with its index and the runs in which it starts and ends.
    fixed: Vec<(Token, usize, [usize; 2])>,
    matches: u32,
    rest: u32,
    rested: u32,
}

/// Text that must recur, and the token of the plain value that follows it.
struct Run {
    from: usize,
    to: usize,
    value: Option<usize>,
    /// How much later it stood in the latest row.
    shift: u32,
}

impl Pattern {
    /// Takes the pattern of a value that was parsed in full.
    pub(super) fn learn(&mut self, text: &[u8], tokens: &[Token], depth: usize) {
        static IDS: AtomicU64 = AtomicU64::new(0);
        self.rested += 1;
        if tokens.len() < 2 || text.len() > LONGEST_ROW || (self.matches < 4 && self.rested < self.rest) {
            return;
        }
        self.rest = if self.matches < 4 { (2 * self.rest + 1).min(LONGEST_REST) } else { 0 };
        (self.id, self.depth, self.matches, self.rested) = (Some(IDS.fetch_add(1, Ordering::Relaxed)), depth, 0, 0);
        text.clone_into(&mut self.text);
        self.runs.clear();
        self.fixed.clear();
        let mut from = 0;
        for (index, &token) in tokens.iter().enumerate() {
            let quote = usize::from(matches!(token.kind, Kind::Plain | Kind::Escaped));
            let (start, end) = (token.start as usize - quote, token.end as usize + quote);
            if matches!(token.kind, Kind::Array | Kind::Object) || text[end..].trim_ascii_start().starts_with(b":") {
                self.fixed.push((token, index, [self.runs.len(), 0]));
            } else {
                self.runs.push(Run { from, to: start, value: Some(index), shift: 0 });
                from = end;
            }
        }
        self.runs.push(Run { from, to: text.len(), value: None, shift: 0 });
        for (token, _, [_, last]) in &mut self.fixed {
            *last = self.runs.partition_point(|run| run.to < token.end as usize);
        }
    }
}

impl Tape {
    /// The length of the value at the start of `bytes`, if it follows the pattern. If it does not, the
    /// tokens are spoilt.
    #[inline]
    pub(super) fn follow(&mut self, bytes: &[u8], last: bool, depth: usize) -> Option<usize> {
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
        for &(token, index, runs) in &self.pattern.fixed {
            let [start, end] = runs.map(|run| self.pattern.runs[run].shift);
            self.tokens[index] =
                Token { start: token.start.wrapping_add(start), end: token.end.wrapping_add(end), ..token };
        }
        (self.pattern.id, self.pattern.matches) = (Some(id), self.pattern.matches.saturating_add(1));
        Some(at)
    }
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
