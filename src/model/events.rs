//! An agent's events.

pub use crate::import::roles::events::EventLog;
