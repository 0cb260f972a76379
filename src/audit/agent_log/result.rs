//! The agent-log audit's result.

use super::alert::Alert;
use super::calibration::Calibration;
use super::integrity::Integrity;
use super::replays::Replay;
use super::sessions::{Escalation, Session};
use crate::audit::confidence;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct AgentLog {
    pub project: String,
    /// The sources by name, in the order in which they were joined.
    pub files: Vec<String>,
    pub calibration: Calibration,
    /// The same samples through the confidence audit; empty without samples.
    pub series: Vec<confidence::Series>,
    /// The different beliefs that the samples test.
    pub tested_beliefs: Option<u64>,
    pub alerts: Vec<Alert>,
    pub escalations: Vec<Escalation>,
    pub replays: Vec<Replay>,
    pub integrity: Integrity,
    pub sessions: Vec<Session>,
}
