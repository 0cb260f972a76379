//! The error-bars audit, presented.

use super::document::Document;
use crate::audit::error_bars::ErrorBars;
use crate::report::Report;

pub fn present<'a>(_: &'a ErrorBars, report: &'a Report) -> Document<'a> {
    Document { findings: report.findings.clone(), sections: Vec::new() }
}
