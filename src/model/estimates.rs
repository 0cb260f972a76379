//! Estimates with their stated uncertainty, and the truth.

pub struct Estimates;
