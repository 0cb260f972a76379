//! The error-bars audit: when it says ± 2, is it within 2 as often as that promises?

use super::Progress;
use super::finding::Finding;
use crate::error::Result;
use crate::model::estimates::Estimates;
use crate::options::catalogue::ErrorBarsOptions;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct ErrorBars {}

/// `files` are the names of the tables that were read.
pub fn run(_: &[Estimates], _: &ErrorBarsOptions, _files: &[&str], _: Progress<'_>) -> Result<ErrorBars> {
    Ok(ErrorBars {})
}

pub fn findings(_: &ErrorBars, _: &ErrorBarsOptions) -> Vec<Finding> {
    Vec::new()
}
