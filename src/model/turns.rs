//! Grounding by conversation and turn.

pub use crate::import::roles::turns::Series as Turns;
