//! Lodestar event logs: one envelope a line, with the payload reduced to what the audit reads.

mod canonical;
mod shapes;

pub use shapes::{Action, ArbBelief, Belief, CalBelief, Decision, Payload};

use crate::error::{Error, Result};
use crate::import::File;
use crate::import::json::{Kind, Node};
use crate::import::labels::Labels;
use crate::import::log::Log;
use crate::import::notice::{BadRow, Skips, listed, quoted};
use crate::import::roles::each_file;
use crate::options::{Options, catalogue};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;

/// A string of the log, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);

impl Name {
    /// The name, unless it is the empty string.
    pub fn filled(self) -> Option<Self> {
        (self.0 > 0).then_some(self)
    }
}

pub struct Names(Labels);

impl Names {
    fn new() -> Self {
        let mut labels = Labels::default();
        labels.number(b"");
        Self(labels)
    }

    fn of(&mut self, node: Node<'_>) -> Option<Name> {
        node.string().map(|text| Name(self.0.number(&text) as u32))
    }

    pub fn bytes(&self, name: Name) -> &[u8] {
        self.0.bytes(name.0 as usize)
    }

    pub fn text(&self, name: Name) -> String {
        self.0.name(name.0 as usize)
    }

    pub fn is(&self, name: Name, word: &str) -> bool {
        self.bytes(name) == word.as_bytes()
    }
}

pub struct Event {
    pub id: Name,
    pub kind: Name,
    pub session: Name,
    project: Name,
    pub seq: u64,
    pub clock: u64,
    /// An index into [`EventLog::files`].
    pub file: u32,
    pub line: u64,
    pub hash_matches: bool,
    pub payload: Payload,
}

/// One project's events, in the order of `seq`.
pub struct EventLog {
    pub project: String,
    pub events: Vec<Event>,
    pub names: Names,
    pub files: Vec<String>,
    pub lines_skipped: u64,
}

pub fn read(mut files: Vec<File<'_>>, options: &Options, log: &mut Log) -> Result<EventLog> {
    files.sort_by_key(|file| file.name);
    let (mut events, mut names, mut text, mut skips) = (Vec::new(), Names::new(), Vec::new(), (0, None));
    let files = each_file(files, log, |file, log| {
        let (mut skipped, number) = (Skips::default(), log.read_as.len() as u32 - 1);
        file.table.each_line(|line, place| {
            match line.and_then(|node| event(node, &mut names, &mut text)) {
                Ok(event) => events.push(Event { file: number, line: place.line, ..event }),
                Err(bad) => skipped.add(bad, place),
            }
            Ok(())
        })?;
        skips = (
            skips.0 + skipped.count(),
            skipped
                .main_cause()
                .map(|cause| Error::input(format!("no line is a Lodestar event: {cause}")).in_file(file.name)),
        );
        log.notice(skipped.into_notices());
        Ok(file.name.to_owned())
    })?;
    let projects: BTreeSet<Name> = events.iter().map(|event| event.project).collect();
    let offered = projects.iter().take(200).map(|&name| names.text(name)).collect();
    log.preview = Some(crate::import::table::Preview { projects: offered, ..Default::default() });
    let found = || {
        format!("Choose one with --project. Projects found: {}.", listed(projects.iter().map(|&name| names.text(name))))
    };
    let project = match (options.text(&catalogue::PROJECT), projects.first()) {
        (_, None) => return Err(skips.1.unwrap_or_else(|| Error::input("the log is empty"))),
        (Some(wanted), _) => *(projects.iter().find(|&&name| names.text(name) == wanted)).ok_or_else(|| {
            Error::unclear(format!("no event belongs to the project {}", quoted(&wanted))).remedy(found())
        })?,
        (None, Some(&only)) if projects.len() == 1 => only,
        _ => return Err(Error::unclear("the logs hold several projects, and a report covers one").remedy(found())),
    };
    events.retain(|event| event.project == project);
    if !events.is_sorted_by_key(|event| event.seq) {
        events.sort_by_key(|event| event.seq);
    }
    Ok(EventLog { project: names.text(project), events, names, files, lines_skipped: skips.0 })
}

const ENVELOPE: [&str; 13] = [
    "id",
    "type",
    "project_id",
    "session_id",
    "schema_version",
    "actor_id",
    "payload_hash",
    "timestamp",
    "seq",
    "logical_clock",
    "causal_parent_ids",
    "versions",
    "payload",
];

#[inline(never)]
fn event(node: Node<'_>, names: &mut Names, text: &mut Vec<u8>) -> Result<Event, BadRow> {
    if node.beyond_json() {
        return Err(BadRow::whole("holds NaN or Infinity, which is not JSON"));
    }
    let fields = node.pick(ENVELOPE);
    let field = |index: usize, cause, fits: &dyn Fn(Node<'_>) -> bool| match fields[index] {
        Some(node) if fits(node) => Ok(node),
        Some(_) => Err(BadRow::field(ENVELOPE[index], cause)),
        None => Err(BadRow::field(ENVELOPE[index], "is missing")),
    };
    let string = |index| field(index, "is not a string", &|node| node.is_string());
    let counter = |index| {
        let whole = |node: Node<'_>| node.number().is_some_and(|value| value >= 0.0 && value.fract() == 0.0);
        field(index, "is not a whole number of zero or more", &whole)
            .map(|node| node.number().unwrap_or_default() as u64)
    };
    let (id, kind, project, session, _, _, hash) =
        (string(0)?, string(1)?, string(2)?, string(3)?, string(4)?, string(5)?, string(6)?);
    field(7, "is not an ISO 8601 time with a zone", &|node| node.string().is_some_and(|text| is_timestamp(&text)))?;
    field(10, "is not a list of strings", &|node| node.kind() == Kind::Array && node.items().all(Node::is_string))?;
    field(11, "is not an object", &|node| node.kind() == Kind::Object)?;
    let (seq, clock, payload) = (counter(8)?, counter(9)?, fields[12]);

    text.clear();
    match payload {
        Some(payload) => canonical::write(payload, text),
        None => text.extend_from_slice(b"null"),
    }
    let digest = Sha256::digest(&*text);
    let hex =
        digest.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|digit| b"0123456789abcdef"[usize::from(digit)]);
    let payload = Payload::read(&kind.string().unwrap_or_default(), payload, names);
    let [id, kind, project, session] = [id, kind, project, session].map(|node| names.of(node).unwrap_or(Name(0)));
    let hash_matches = hex.eq(hash.string().unwrap_or_default().iter().copied());
    Ok(Event { id, kind, session, project, seq, clock, file: 0, line: 0, hash_matches, payload })
}

/// `YYYY-MM-DDThh:mm[:ss[.fraction]]`, then `Z` or an offset.
fn is_timestamp(text: &[u8]) -> bool {
    let number = |digits: &[u8]| {
        digits.iter().try_fold(0, |value, digit| digit.is_ascii_digit().then(|| value * 10 + u32::from(digit - b'0')))
    };
    let within = |digits: &[u8], low, high| number(digits).is_some_and(|value| (low..=high).contains(&value));
    let Some((head, mut rest)) = text.split_first_chunk::<16>() else { return false };
    let Some(year) = number(&head[..4]) else { return false };
    let days = match number(&head[5..7]) {
        Some(2) => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        Some(4 | 6 | 9 | 11) => 30,
        Some(1..=12) => 31,
        _ => return false,
    };
    if let [b':', tens, ones, after @ ..] = rest {
        let fraction = after
            .strip_prefix(b".")
            .map_or(0, |digits| digits.iter().take_while(|digit| digit.is_ascii_digit()).count());
        rest = if within(&[*tens, *ones], 0, 59) { &after[fraction + usize::from(fraction > 0)..] } else { b"" };
    }
    let zoned = match *rest {
        [b'Z'] => true,
        [b'+' | b'-', a, b, b':', c, d] | [b'+' | b'-', a, b, c, d] => within(&[a, b], 0, 23) && within(&[c, d], 0, 59),
        _ => false,
    };
    zoned
        && [head[4], head[7], head[10], head[13]] == *b"--T:"
        && within(&head[8..10], 1, days)
        && within(&head[11..13], 0, 23)
        && within(&head[14..], 0, 59)
}

#[cfg(test)]
mod tests {
    use super::is_timestamp;

    #[test]
    fn a_timestamp_needs_a_real_date_and_a_zone() {
        for good in ["2026-01-01T00:00:00Z", "2024-02-29T23:59:59.123+01:00", "2026-01-01T00:00-0500"] {
            assert!(is_timestamp(good.as_bytes()), "{good}");
        }
        for bad in [
            "2026-01-01T00:00:00",
            "2026-02-29T00:00:00Z",
            "2026-01-01 00:00:00Z",
            "2026-01-01T00:00:00.Z",
            "yesterday",
        ] {
            assert!(!is_timestamp(bad.as_bytes()), "{bad}");
        }
    }
}
