//! Replays the log through each session's sentinels and arbiter.

use super::Thresholds;
use super::alert::{Alert, Link, Position, Sentinel, Subject};
use super::arbiter::Arbiter;
use super::sentinels::{Raised, Sentinels};
use crate::import::roles::events::{Event, EventLog, Name, Names, Payload};
use foldhash::HashMap;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// The longest that a chain grows with the actions that follow its decision.
const CHAIN: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub struct Escalation {
    pub action_id: String,
    pub session_id: String,
    pub effect: String,
    pub signals: Vec<String>,
    /// Of the proposal.
    pub at: Position,
    /// What the log says happened to the action afterwards, in order.
    pub recorded: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub session_id: String,
    pub events: u64,
    pub first_seq: u64,
    pub last_seq: u64,
    /// The first event that came after the session's end.
    pub resumed_at: Option<Position>,
}

#[derive(Default)]
struct State<'a> {
    sentinels: Sentinels<'a>,
    arbiter: Arbiter<'a>,
    ended: bool,
    /// The alerts on each decision, whose chains go on to its actions.
    awaiting: HashMap<Name, Vec<usize>>,
}

#[derive(Default)]
pub struct Replayed {
    pub alerts: Vec<Alert>,
    pub escalations: Vec<Escalation>,
    pub sessions: Vec<Session>,
    /// The latest escalation of each session's action.
    escalated: HashMap<(Name, Name), usize>,
}

pub fn replay(log: &EventLog, thresholds: &Thresholds) -> Replayed {
    let mut replayed = Replayed::default();
    let mut sessions: IndexMap<Name, (Session, State<'_>), foldhash::fast::RandomState> = IndexMap::default();
    for event in &log.events {
        let (session, state) = sessions.entry(event.session).or_insert_with(|| {
            (
                Session {
                    session_id: log.names.text(event.session),
                    events: 0,
                    first_seq: event.seq,
                    last_seq: 0,
                    resumed_at: None,
                },
                State::default(),
            )
        });
        (session.events, session.last_seq) = (session.events + 1, event.seq);
        if state.ended && session.resumed_at.is_none() {
            session.resumed_at = Some(Position::of(event, &log.names));
        }
        replayed.visit(event, state, &log.names, thresholds);
    }
    replayed.sessions = sessions.into_values().map(|(session, _)| session).collect();
    replayed
}

impl Replayed {
    #[inline(never)]
    fn visit<'a>(&mut self, event: &'a Event, state: &mut State<'a>, names: &Names, thresholds: &Thresholds) {
        let mut raised = Vec::new();
        state.sentinels.visit(event, names, thresholds, &mut raised);
        state.arbiter.visit(event, &raised);
        match &event.payload {
            Payload::SessionEnd => {
                *state = State { arbiter: std::mem::take(&mut state.arbiter).ended(), ended: true, ..State::default() }
            }
            Payload::Decision(decision) if !raised.is_empty() => {
                state
                    .awaiting
                    .entry(decision.id)
                    .or_default()
                    .extend(self.alerts.len()..self.alerts.len() + raised.len());
            }
            Payload::Action { sentinel: Some(action), .. } if names.is(event.kind, "action.proposed") => {
                if let Some(waiting) = action.decision.and_then(|decision| state.awaiting.get_mut(&decision)) {
                    waiting.iter().for_each(|&alert| self.alerts[alert].chain.push(Link::of(event, names)));
                    waiting.retain(|&alert| self.alerts[alert].chain.len() < CHAIN);
                }
                self.escalated.remove(&(event.session, action.id));
                if let Some((effect, signals)) = state.arbiter.judge(action, names, thresholds) {
                    self.escalated.insert((event.session, action.id), self.escalations.len());
                    let (action_id, session_id, at) =
                        (names.text(action.id), names.text(event.session), Position::of(event, names));
                    self.escalations.push(Escalation {
                        action_id,
                        session_id,
                        effect: effect.to_owned(),
                        signals,
                        at,
                        recorded: Vec::new(),
                    });
                }
            }
            Payload::Action { calibration, sentinel } => {
                let id = calibration.as_ref().map(|action| action.id).or(sentinel.as_ref().map(|action| action.id));
                if let Some(&index) = id.and_then(|id| self.escalated.get(&(event.session, id))) {
                    self.escalations[index]
                        .recorded
                        .push(names.text(event.kind).trim_start_matches("action.").to_owned());
                }
            }
            _ => {}
        }
        self.alerts.extend(raised.into_iter().map(|raised| alert(raised, event, names)));
    }
}

fn alert(raised: Raised<'_>, event: &Event, names: &Names) -> Alert {
    let [sentinel_name, rule, severity, kind] = Sentinel::terms(raised.sentinel).map(str::to_owned);
    Alert {
        session_id: names.text(event.session),
        sentinel_name,
        rule,
        severity,
        subject: Subject { kind, id: names.text(raised.subject) },
        observed_event_ids: raised.observed.iter().map(|event| names.text(event.id)).collect(),
        seq: event.seq,
        message: raised.message,
        chain: raised.chain.iter().map(|event| Link::of(event, names)).collect(),
    }
}
