//! A short cut for a row that differs from the one before only in its plain values. The keys and
//! punctuation between those are compared, not parsed.

use super::token::{Kind, Token};
use std::sync::atomic::{AtomicU64, Ordering};

const LONGEST_ROW: usize = 1 << 16;
/// Where rows keep changing, at most this many pass between two tries.
const LONGEST_REST: u32 = 256;

#[derive(Default)]
pub(super) struct Pattern {
    /// Set while the tape's tokens follow this pattern. No two patterns share one.
    pub(super) id: Option<u64>,
    pub(super) text: Vec<u8>,
    pub(super) depth: usize,
    pub(super) runs: Vec<Run>,
    pub(super) fixed: Vec<Fixed>,
    pub(super) matches: u32,
    rest: u32,
    rested: u32,
}

/// A key or a container, which every row of the pattern has.
pub(super) struct Fixed {
    pub(super) token: Token,
    pub(super) index: usize,
    /// The runs in which it starts and ends.
    pub(super) runs: [usize; 2],
}

/// Text that must recur, and the token of the plain value that follows it.
pub(super) struct Run {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) value: Option<usize>,
    /// How much later it stood in the latest row.
    pub(super) shift: u32,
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
                self.fixed.push(Fixed { token, index, runs: [self.runs.len(), 0] });
            } else {
                self.runs.push(Run { from, to: start, value: Some(index), shift: 0 });
                from = end;
            }
        }
        self.runs.push(Run { from, to: text.len(), value: None, shift: 0 });
        for Fixed { token, runs: [_, last], .. } in &mut self.fixed {
            *last = self.runs.partition_point(|run| run.to < token.end as usize);
        }
    }
}
