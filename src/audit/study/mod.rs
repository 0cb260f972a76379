//! The study of the bias detector on simulated nodes, and the planner built on the same model.

pub mod findings;
mod node;
pub mod planner;
pub mod published;
mod result;
mod scenario;
mod simulation;

pub use result::*;
pub use simulation::*;
