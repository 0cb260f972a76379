//! Conclusions. They are part of the result: saved, verified, and shown as they stand.

use crate::words::{count, plural};
use serde::{Deserialize, Serialize};

/// What kind of news a finding is, from the worst to the least pressing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tone {
    /// Something is wrong, beyond chance.
    Problem,
    /// The report's main question has no answer.
    Unknown,
    /// It holds up.
    Ok,
    /// Advice or context, which never decides a report's status.
    Note,
}

/// One conclusion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// Stable across versions, for programs.
    pub code: String,
    /// What kind of news it is.
    pub tone: Tone,
    /// The few words that make the point.
    pub lead: String,
    /// The lead, and then the numbers behind it.
    pub text: String,
    /// The id of the section that holds the evidence.
    pub evidence: Option<String>,
    /// The one series that it is about, in a report of several.
    pub series: Option<String>,
}

impl Tone {
    /// As a report's JSON has it.
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Problem => "problem",
            Self::Unknown => "unknown",
            Self::Ok => "ok",
            Self::Note => "note",
        }
    }

    pub(crate) fn says(self, code: &str, lead: impl Into<String>, detail: impl AsRef<str>) -> Finding {
        let lead = lead.into();
        let text = format!("{lead} {}", detail.as_ref()).trim_end().to_owned();
        Finding { code: code.to_owned(), tone: self, lead, text, evidence: None, series: None }
    }
}

impl Finding {
    /// The text after the lead.
    pub(crate) fn detail(&self) -> &str {
        self.text.strip_prefix(&self.lead).unwrap_or(&self.text).trim_start()
    }

    pub(crate) fn shown_in(self, section: &str) -> Self {
        Self { evidence: Some(section.to_owned()), ..self }
    }

    /// Marks it as about one of several series, whose name then opens it.
    pub(crate) fn of_series(self, name: &str) -> Self {
        Self { series: Some(name.to_owned()), ..self.prefixed(&format!("{}: ", crate::words::name(name))) }
    }

    pub(crate) fn prefixed(self, words: &str) -> Self {
        Self { lead: format!("{words}{}", self.lead), text: format!("{words}{}", self.text), ..self }
    }
}

/// Orders findings by tone. Those of one tone keep their order, in which an audit puts the most at stake first.
pub fn worst_first(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.tone);
    findings
}

/// The worst tone; `Ok` if there are only notes.
pub fn status(findings: &[Finding]) -> Tone {
    findings.iter().map(|finding| finding.tone).fold(Tone::Ok, Tone::min)
}

/// How two series were compared: "on 120 shared rows", or "unpaired".
pub fn pairing(shared_rows: Option<u64>) -> String {
    shared_rows.map_or("unpaired".to_owned(), |rows| format!("on {}", plural(rows, "shared row")))
}

/// Whether over a tenth of the rows were skipped, so that the rest may not stand for the file.
pub fn is_many_skipped(skipped: u64, used: u64) -> bool {
    skipped > used / 9
}

/// The finding that over a tenth of the rows were skipped, if they were.
pub fn many_skipped(skipped: u64, used: u64) -> Option<Finding> {
    is_many_skipped(skipped, used).then(|| {
        let rows = plural(skipped.saturating_add(used), "row");
        let detail = format!(
            "{} of the {rows} could not be used. The figures describe only the rest; see the notices.",
            count(skipped)
        );
        Tone::Unknown.says("rows_skipped", "Many rows were skipped.", detail)
    })
}
