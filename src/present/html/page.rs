//! Whole pages that need no script: an exported report, and the index of a site.

use super::{Writer, escape, seal, subject};
use crate::import::document::EMBEDDED;
use crate::present::format::count;
use crate::present::present;
use crate::report::{Body, Report};

const STYLE: &str = include_str!("../../../styles/report.css");
/// A covariance artifact holds every record, so it is embedded only up to this many.
const EMBEDDED_RECORDS: usize = 1000;
/// What opens the names of a report's sources.
pub(super) const SUBJECT: &str = r#"<p class="subject">"#;

/// Both are HTML.
fn page(title: &str, body: &str) -> String {
    let style = STYLE.replace('\r', "");
    let hash = seal::digest(&style);
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{hash}'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title} · Credence</title>
<style>{style}</style>
</head>
<body>
<header class="masthead"><h1>Credence</h1></header>
<main>{body}</main>
</body>
</html>
"#
    )
}

pub fn report(report: &Report) -> String {
    let page = seal::close(without_data(report, &escape(&subject(report))));
    let Some((before, after)) = page.split_once(EMBEDDED) else { return page };
    let json = if let Body::Covariance(_) = report.body { report.to_json() } else { report.to_value().to_string() };
    // In JSON a `<` can only stand inside a string, where its escape means the same.
    [before, EMBEDDED, &json.replace('<', "\\u003c"), after].concat()
}

/// The page with an empty place for its data. `subject` is HTML.
pub(super) fn without_data(report: &Report, subject: &str) -> String {
    let carries = |what: &str| {
        let check = "To check it, drop this file with its sources on Credence, or run credence verify.";
        (format!("\n{EMBEDDED}</script>\n"), format!("This file carries its {what} as data. {check}"))
    };
    let (data, closing) = match &report.body {
        Body::Covariance(artifact) if artifact.rows.len() > EMBEDDED_RECORDS => {
            let records = count(artifact.rows.len());
            (
                String::new(),
                format!(
                    "The artifact has {records} records, too many to embed here. To reopen or verify this result, use its JSON file."
                ),
            )
        }
        Body::Covariance(_) => carries("artifact"),
        _ => carries("report"),
    };
    let (title, parts) = (report.audit().label(), Writer { live: false }.parts(&present(report), report).join("\n"));
    let body = format!(
        r#"<article class="report"><h2>{title}</h2>{SUBJECT}{subject}</p>{parts}<p class="closing">{closing}</p></article>{data}"#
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
