//! One event: its envelope checked, its hash computed again, and its payload read.

use super::{canonical, shapes};
use crate::import::json::{Kind, Node};
use crate::model::events::{Event, Name, Names, Seal};
use crate::notice::BadRow;
use foldhash::fast::FixedState;
use sha2::{Digest, Sha256};
use std::hash::BuildHasher;

/// What Lodestar puts in place of a payload that it withholds, as canonical text.
const REDACTED: &[u8] = br#"{"lodestar.redacted":true}"#;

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

/// `withheld` is the sender's word that the payload was redacted. `text` is scratch space.
#[inline(never)]
pub fn read(node: Node<'_>, withheld: bool, names: &mut Names, text: &mut Vec<u8>) -> Result<Event, BadRow> {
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
    let stated = hash.string().unwrap_or_default();
    let digest = Sha256::digest(&*text);
    let hex =
        digest.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|digit| b"0123456789abcdef"[usize::from(digit)]);
    let seal = match hex.eq(stated.iter().copied()) {
        true => Seal::Intact,
        false if withheld && (text == REDACTED || text == b"null") => Seal::Redacted,
        false => Seal::Broken,
    };
    let payload = shapes::read(&kind.string().unwrap_or_default(), payload, seal == Seal::Redacted, names);
    let [id, kind, project, session] = [id, kind, project, session].map(|node| names.of(node).unwrap_or(Name::EMPTY));
    let digest = FixedState::default().hash_one(&*stated);
    Ok(Event { digest, id, kind, session, project, seq, clock, file: 0, line: 0, seal, payload })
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
