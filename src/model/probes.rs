//! A model's outputs before and after one attribute is changed.

pub use crate::import::roles::probes::Comparison as Probe;
