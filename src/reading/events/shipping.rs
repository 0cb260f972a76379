//! What `lodestar ship` writes: a manifest for one session, then each of its events in a wrapper.

use crate::import::json::{Kind, Node};
use crate::model::events::{Event, Name, Names, Seal};
use foldhash::HashMap;
use std::collections::hash_map::Entry;

const MANIFEST_KIND: &str = "lodestar.session_ship";

pub enum Line<'a> {
    Plain(Node<'a>),
    Wrapped { envelope: Node<'a>, redacted: bool },
    Manifest(Manifest),
}

pub struct Manifest {
    pub project: Name,
    session: Name,
    events: u64,
}

impl<'a> Line<'a> {
    pub fn of(node: Node<'a>, names: &mut Names) -> Self {
        let [hash, envelope, redacted, kind] = node.pick(["payload_hash", "envelope", "redacted", "kind"]);
        match (hash, envelope.filter(|envelope| envelope.kind() == Kind::Object)) {
            (None, Some(envelope)) => {
                Self::Wrapped { envelope, redacted: redacted.and_then(Node::boolean) == Some(true) }
            }
            (None, None) if kind.and_then(Node::string).is_some_and(|kind| *kind == *MANIFEST_KIND.as_bytes()) => {
                manifest(node, names).map_or(Self::Plain(node), Self::Manifest)
            }
            _ => Self::Plain(node),
        }
    }
}

fn manifest(node: Node<'_>, names: &mut Names) -> Option<Manifest> {
    let [project, session, events] = node.pick(["project_id", "session_id", "event_count"]);
    Some(Manifest { project: names.of(project?)?, session: names.of(session?)?, events: events?.number()? as u64 })
}

/// Keeps one copy of an event that was shipped again, the unredacted one if there is any. A copy that
/// fails its hash is no mere repeat, and stays.
pub fn without_repeats(events: Vec<Event>) -> Vec<Event> {
    let (mut kept, mut places) = (Vec::<Event>::new(), HashMap::default());
    for event in events {
        match places.entry((event.seq, event.id)) {
            _ if event.seal == Seal::Broken => kept.push(event),
            Entry::Vacant(place) => {
                place.insert(kept.len());
                kept.push(event);
            }
            Entry::Occupied(place) => {
                let earlier = &mut kept[*place.get()];
                match (earlier.seal, event.seal) {
                    _ if (earlier.session, earlier.digest) != (event.session, event.digest) => kept.push(event),
                    (Seal::Redacted, Seal::Intact) => *earlier = event,
                    _ => {}
                }
            }
        }
    }
    kept
}

/// How many fewer events the sessions have than their manifests announce.
pub fn undelivered(manifests: &[Manifest], events: &[Event]) -> u64 {
    let mut owed: HashMap<Name, u64> = HashMap::default();
    for manifest in manifests {
        let announced = owed.entry(manifest.session).or_default();
        *announced = manifest.events.max(*announced);
    }
    for event in events {
        owed.entry(event.session).and_modify(|left| *left = left.saturating_sub(1));
    }
    owed.into_values().fold(0, u64::saturating_add)
}
