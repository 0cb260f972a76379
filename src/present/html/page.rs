//! Whole pages that need no script: an exported report, and the index of a site.

use super::{Writer, escape, subject};
use crate::import::document::EMBEDDED;
use crate::present::format::count;
use crate::present::present;
use crate::report::{Body, Report};
use base64::Engine;
use sha2::{Digest, Sha256};

const STYLE: &str = include_str!("../../../styles/report.css");
/// A covariance artifact holds every record, so it is embedded only up to this many.
const EMBEDDED_RECORDS: usize = 1000;

fn page(title: &str, body: &str) -> String {
    let style = STYLE.replace('\r', "");
    let hash = base64::engine::general_purpose::STANDARD.encode(Sha256::digest(&style));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{hash}'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{} · Credence</title>
<style>{style}</style>
</head>
<body>
<header class="masthead"><h1>Credence</h1></header>
<main>{body}</main>
</body>
</html>
"#,
        escape(title)
    )
}

pub fn report(report: &Report) -> String {
    let check = "To check it, drop this file with its sources on Credence, or run credence verify.";
    let (data, closing) = match &report.body {
        Body::Covariance(artifact) if artifact.rows.len() > EMBEDDED_RECORDS => {
            let records = count(artifact.rows.len());
            (
                None,
                format!(
                    "The artifact has {records} records, too many to embed here. To reopen or verify this result, use its JSON file."
                ),
            )
        }
        Body::Covariance(_) => (Some(report.to_json()), format!("This file carries its artifact as data. {check}")),
        _ => (Some(report.to_value().to_string()), format!("This file carries its report as data. {check}")),
    };
    // In JSON a `<` can only stand inside a string, where its escape means the same.
    let data = data.map_or(String::new(), |json| format!("\n{EMBEDDED}{}</script>\n", json.replace('<', "\\u003c")));
    let (title, subject) = (report.audit().label(), subject(report));
    let parts = Writer { live: false }.parts(&present(report), report).join("\n");
    let body = format!(
        r#"<article class="report"><h2>{title}</h2><p class="subject">{}</p>{parts}<p class="closing">{closing}</p></article>{data}"#,
        escape(&subject)
    );
    page(format!("{title}: {subject}").trim_end_matches([':', ' ']), &body)
}

/// A report's entry in the index, with its first finding.
#[cfg(feature = "cli")]
pub fn index_entry(report: &Report, name: &str, link: &str) -> String {
    let findings = present(report).findings;
    let first = super::findings(&findings[..findings.len().min(1)]);
    format!(
        r#"<section><h3><a href="{}">{}</a></h3><p class="subject">{}</p>{first}</section>"#,
        escape(link),
        escape(name),
        report.audit().label()
    )
}

#[cfg(feature = "cli")]
pub fn index(entries: &[String]) -> String {
    page("Reports", &format!(r#"<article class="report"><h2>Reports</h2>{}</article>"#, entries.join("\n")))
}
