//! Whether the log is intact: hashes, gaps in `seq`, and recorded calibrations computed again.

use super::alert::Position;
use super::calibration::{Calibration, Config, samples};
use crate::import::roles::events::{Event, EventLog, Name, Names, Payload};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Serialize, Deserialize)]
pub struct Integrity {
    pub events: u64,
    pub hash_mismatches: Vec<String>,
    /// Where each of those is.
    pub hash_mismatch_positions: Vec<Position>,
    /// `[first, last]` of each run missing between two events.
    pub seq_gaps: Vec<[u64; 2]>,
    /// Above 0 when the log's beginning was not given.
    pub first_seq: u64,
    pub repeated_seqs: u64,
    pub lines_skipped: u64,
}

impl Integrity {
    pub fn of(log: &EventLog) -> Self {
        let changed: Vec<Position> = log
            .events
            .iter()
            .filter(|event| !event.hash_matches)
            .map(|event| Position::of(event, &log.names))
            .collect();
        let steps = || log.events.windows(2).map(|pair| (pair[0].seq, pair[1].seq));
        Self {
            events: log.events.len() as u64,
            hash_mismatches: changed.iter().map(|at| at.event_id.clone()).collect(),
            hash_mismatch_positions: changed,
            seq_gaps: steps()
                .filter(|(before, after)| after - before > 1)
                .map(|(before, after)| [before + 1, after - 1])
                .collect(),
            first_seq: log.events.first().map_or(0, |event| event.seq),
            repeated_seqs: steps().filter(|(before, after)| before == after).count() as u64,
            lines_skipped: log.lines_skipped,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Match,
    Mismatch,
    Malformed,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Replay {
    pub event_id: String,
    pub status: Status,
    pub at: Position,
}

pub fn replays(log: &EventLog) -> Vec<Replay> {
    let mut sessions: HashMap<Name, Vec<&Event>> = HashMap::default();
    log.events.iter().for_each(|event| sessions.entry(event.session).or_default().push(event));
    let usual = Config::of(&Default::default());
    let replay = |event: &Event| {
        let Payload::Calibration(payload) = &event.payload else { return None };
        let status = match recompute(payload, &sessions[&event.session], &log.names, &usual).map(comparable) {
            Some(ours) if same(&ours, &comparable(payload["report"].clone())) => Status::Match,
            Some(_) => Status::Mismatch,
            None => Status::Malformed,
        };
        Some(Replay { event_id: log.names.text(event.id), status, at: Position::of(event, &log.names) })
    };
    log.events.iter().filter_map(replay).collect()
}

/// `None` if the event lacks a cursor or a report, or its settings are mistyped.
fn recompute(payload: &Value, session: &[&Event], names: &Names, usual: &Config) -> Option<Value> {
    let (from, to) = (payload["cursor"]["from_seq"].as_f64()?, payload["cursor"]["to_seq"].as_f64()?);
    let mut config = serde_json::to_value(usual).ok()?;
    for (key, value) in payload["report"].as_object()?.get("config").and_then(Value::as_object).into_iter().flatten() {
        let count = value.as_f64().filter(|count| count.fract() == 0.0 && *count >= 0.0);
        config[key] = count.map_or_else(|| value.clone(), |count| (count as u64).into());
    }
    let config = Config::deserialize(config).ok().filter(|config| config.bins > 0)?;
    let after = |bound: f64| session.partition_point(|event| event.seq as f64 <= bound);
    let mut selected = session[after(from)..after(to.max(from))].to_vec();
    selected.sort_by_key(|event| event.clock);
    serde_json::to_value(Calibration::of(&samples(selected.into_iter(), names, &config).kept, names, config)).ok()
}

/// Lodestar orders classes by locale and words a reason for each flag. Neither is compared.
fn comparable(mut report: Value) -> Value {
    if let Some(classes) = report.get_mut("classes").and_then(Value::as_array_mut) {
        classes.iter_mut().filter_map(Value::as_object_mut).for_each(|class| _ = class.remove("flag_reason"));
        classes.sort_by(|a, b| a["calibration_class"].as_str().cmp(&b["calibration_class"].as_str()));
    }
    if let Some(flagged) = report.get_mut("flagged_classes").and_then(Value::as_array_mut) {
        flagged.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    }
    report
}

/// Equality in which every number is a double.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && same(a.1, b.1))
        }
        _ => a == b,
    }
}
