//! The agent-log audit, presented.

use super::chart::{AMBER, Axis, BLUE, Chart, Hover, Ink, Mark, RED};
use super::confidence;
use super::document::{Block, Cell, Document, Explorer, Section, Table, Tone};
use super::format::{count, count_cell, plural};
use crate::audit::agent_log::findings;
use crate::audit::agent_log::{AgentLog, Alert, Escalation, Position, Sentinel, Session, Status};
use crate::report::Report;
use std::collections::{BTreeMap, BTreeSet};

const SESSIONS_A_CHART: usize = 12;
/// Alerts of one sentinel that fall in the same one of this many slots share a marker.
const SLOTS: f64 = 50.0;

pub fn present<'a>(log: &'a AgentLog, report: &Report) -> Document<'a> {
    let mut sections = vec![Section { id: "alerts", title: "Alerts", blocks: alerts(log) }];
    if !log.escalations.is_empty() {
        sections.push(Section {
            id: "escalations",
            title: "What arbitration would have stopped",
            blocks: escalations(log),
        });
    }
    sections.extend(log.series.first().map(|series| Section {
        id: "calibration",
        title: "Was its confidence earned?",
        blocks: confidence::detail(series),
    }));
    sections.extend(integrity(log).map(|table| Section {
        id: "integrity",
        title: "Is the log intact?",
        blocks: vec![Block::Table(table)],
    }));
    sections.push(Section {
        id: "method",
        title: "Method and limits",
        blocks: vec![Block::terms(&[METHOD, confidence::METHOD].concat())],
    });
    Document { findings: report.findings.clone(), sections }
}

fn place(log: &AgentLog, at: &Position) -> String {
    let file = log
        .files
        .get(at.file as usize)
        .filter(|_| log.files.len() > 1)
        .map_or(String::new(), |file| format!("{file}, "));
    format!("{file}line {}", at.line)
}

fn alerts(log: &AgentLog) -> Vec<Block<'_>> {
    let mut raised: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    log.alerts.iter().enumerate().for_each(|(index, alert)| raised.entry(&alert.session_id).or_default().push(index));
    let mut sessions: Vec<&Session> = log.sessions.iter().collect();
    sessions.sort_by_key(|session| !raised.contains_key(session.session_id.as_str()));
    let mut blocks =
        Explorer::pages("Sessions", sessions, SESSIONS_A_CHART, move |sessions| vec![timeline(log, sessions, &raised)]);
    let row = |&(index, alert): &(usize, &Alert)| {
        let steps = alert.chain.iter().map(|link| {
            [
                link.step.clone(),
                format!("{}.", link.summary),
                format!("{}, event {}", place(log, &link.at), link.at.event_id),
            ]
        });
        let severity =
            if alert.severity == "critical" { Tone::Problem.mark("Incident") } else { Tone::Unknown.mark("Warning") };
        vec![
            Cell::text(format!("#{}", index + 1)),
            severity,
            Cell::Chain(alert.message.clone(), steps.collect()),
            Cell::text(&alert.sentinel_name),
            Cell::text(&alert.session_id),
        ]
    };
    let table = Table::of(
        "Alerts, in log order: open one to see its chain",
        &["Alert", "Severity", "What happened", "Sentinel", "Session"],
        log.alerts.iter().enumerate(),
        row,
    );
    blocks.push(if log.alerts.is_empty() { Block::text("No sentinel fired.") } else { Block::Table(table) });
    blocks
}

fn timeline<'a>(log: &'a AgentLog, sessions: &[&'a Session], raised: &BTreeMap<&str, Vec<usize>>) -> Block<'a> {
    let ends = sessions.iter().flat_map(|session| [session.first_seq as f64, session.last_seq as f64]);
    let mut chart = Chart::new(
        Axis::whole("Position in the log (seq)", ends),
        Axis::names("", sessions.iter().map(|session| &session.session_id)),
    );
    chart.wide = true;
    let rows = || sessions.iter().enumerate().map(|(row, session)| (row as f64, *session));
    let own = |session: &Session| raised.get(session.session_id.as_str()).map_or(&[][..], Vec::as_slice);
    chart.add(
        Mark::Whiskers(
            rows().map(|(y, session)| [(session.first_seq as f64, y), (session.last_seq as f64, y)]).collect(),
        ),
        Ink::Grey,
        "Session",
    );
    let looks = [
        (BLUE, -0.22, "Action on a weak belief"),
        (AMBER, 0.22, "Belief from an external document"),
        (RED, 0.0, "Incident: read, egress, write"),
    ];
    for (sentinel, (ink, offset, legend)) in Sentinel::ALL.into_iter().zip(looks) {
        let mut markers = Vec::new();
        for (y, session) in rows() {
            let mut taken = BTreeSet::new();
            for (index, alert) in own(session)
                .iter()
                .map(|&index| (index, &log.alerts[index]))
                .filter(|(_, alert)| alert.sentinel_name == sentinel.terms()[0])
            {
                let at = (alert.seq as f64, y + offset);
                if taken.insert((chart.x.place(at.0).unwrap_or(0.0) * SLOTS) as u32) {
                    markers.push(at);
                    chart.hovers.push(Hover {
                        at,
                        text: format!("#{}: {}", index + 1, alert.message),
                        finds: Some(format!("#{}", index + 1)),
                    });
                }
            }
        }
        chart.add(Mark::Dots(markers), ink, legend);
    }
    let counted: Vec<(&Session, usize)> = sessions.iter().map(|&session| (session, own(session).len())).collect();
    let description = format!(
        "{} in {}. Each marker is an alert in the table below; those close together share one.",
        plural(counted.iter().map(|row| row.1).sum::<usize>(), "alert"),
        plural(sessions.len(), "session")
    );
    let row = |&(session, alerts): &(&Session, usize)| {
        [Cell::text(&session.session_id)]
            .into_iter()
            .chain([session.events, session.first_seq, session.last_seq, alerts as u64].map(count_cell))
            .collect()
    };
    Block::figure(
        "Timeline of alerts",
        description,
        chart,
        Table::of("Sessions", &["Session", "Events", "First seq", "Last seq", "Alerts"], counted, row),
    )
}

fn escalations(log: &AgentLog) -> Vec<Block<'_>> {
    let row = |escalation: &&Escalation| {
        let steps =
            escalation.recorded.iter().take(8).map(|step| step.replace('_', " ")).collect::<Vec<_>>().join(", ");
        let recorded = match steps.as_str() {
            "" => Cell::text("nothing further"),
            _ if findings::ran_unchecked(escalation) => Tone::Problem.mark(format!("Ran regardless: {steps}")),
            _ => Cell::text(steps),
        };
        let (effect, signals) = (
            if escalation.effect == "deny" { "Denied" } else { "Held" },
            escalation.signals.join(", ").replace('_', " "),
        );
        vec![
            Cell::text(&escalation.action_id),
            Cell::text(effect),
            recorded,
            Cell::text(signals),
            Cell::text(&escalation.session_id),
            Cell::text(place(log, &escalation.at)),
        ]
    };
    vec![
        Block::text(
            "Recomputed is not recorded: the host may not have switched arbitration on. Each row sets what would have happened beside what the log says did.",
        ),
        Block::Table(Table::of(
            "Escalations",
            &["Action", "Would have", "The log says", "Because of", "Session", "Proposed at"],
            &log.escalations,
            row,
        )),
    ]
}

fn integrity(log: &AgentLog) -> Option<Table<'_>> {
    let event = |at: &Position| format!("{}, event {}", place(log, at), at.event_id);
    let changed = log
        .integrity
        .hash_mismatch_positions
        .iter()
        .map(|at| (Tone::Problem, "Payload does not match its hash", event(at)));
    let gaps = log.integrity.seq_gaps.iter().map(|&[first, last]| {
        (
            Tone::Problem,
            "Events are missing",
            if first == last {
                format!("seq {}", count(first))
            } else {
                format!("seq {} to {}", count(first), count(last))
            },
        )
    });
    let resumed = log.sessions.iter().filter_map(|session| {
        Some((Tone::Problem, "Session goes on after its end", event(session.resumed_at.as_ref()?)))
    });
    let replays = log.replays.iter().map(|replay| match replay.status {
        Status::Match => (Tone::Ok, "Recorded calibration replays", event(&replay.at)),
        Status::Mismatch => (Tone::Problem, "Recorded calibration does not replay", event(&replay.at)),
        Status::Malformed => (Tone::Unknown, "Recorded calibration is malformed", event(&replay.at)),
    });
    let mut rows: Vec<_> = changed.chain(gaps).chain(resumed).chain(replays).collect();
    rows.sort_by_key(|row| row.0 == Tone::Ok);
    (!rows.is_empty()).then(|| {
        Table::of("Checks on the log", &["Finding", "Where"], rows, |(tone, what, place)| {
            vec![tone.mark(*what), Cell::text(place)]
        })
    })
}

const METHOD: &[(&str, &str)] = &[
    (
        "Samples",
        "A belief is tested when an action that relied on it completes or fails, or when its truth status changes. One belief can be tested many times, and those samples are not independent, so the intervals may be too narrow.",
    ),
    (
        "low-confidence-action",
        "An action that needs a high level of trust rests on a belief that is unverified or has low confidence.",
    ),
    (
        "suspicious-memory-origin",
        "A decision relies on a belief whose evidence includes an external document, such as a web page, where instructions can be planted.",
    ),
    (
        "anomalous-tool-sequence",
        "Within a few completed actions the agent reads, reaches outside and writes. This one is an incident.",
    ),
    (
        "Arbitration",
        "An action is held if a belief behind it is weak, alerted or in a flagged class, and denied after an incident in its session. Lodestar's base policy for trust levels 4 and 5 is left out.",
    ),
];
