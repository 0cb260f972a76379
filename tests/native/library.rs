//! The typed interface.

use crate::support::*;
use credence::{Report, Tone};
use std::path::{Path, PathBuf};

#[test]
fn slices_give_a_status_findings_and_metrics() {
    let report = Report::from_slices(&[0.9, 0.6, 0.3], &[true, false, false], &[("reading", "event")]).unwrap();
    assert_eq!((report.status(), report.findings()[0].code.as_str()), (Some(Tone::Unknown), "too_few"));
    let [metrics] = &report.metrics()[..] else { panic!("one series was expected") };
    assert_near(&metrics.brier.into(), (0.01 + 0.36 + 0.09) / 3.0);
    assert_eq!((metrics.n, metrics.auroc), (3, Some(1.0)));
}

#[test]
fn slices_that_are_no_probabilities_are_refused() {
    let refusal = |confidences: &[f64]| Report::from_slices(confidences, &[true], &[]).err().unwrap().to_string();
    assert_eq!(refusal(&[85.0]), "the confidence at index 0 is 85, not from 0 to 1.");
    assert_eq!(refusal(&[0.5, 0.5]), "there are 2 confidences and 1 outcomes.");
}

#[test]
fn files_give_the_commands_report() {
    let path = sample("simulated-predictions.jsonl");
    assert_eq!(Report::from_files(&[&path], &[]).unwrap().to_json(), Desk::new().ok(&["analyze", &path]));
}

/// A path that runs an action when it is looked at, by when the files before it have been opened.
struct Watched<'a>(PathBuf, &'a dyn Fn());

impl AsRef<Path> for Watched<'_> {
    fn as_ref(&self) -> &Path {
        self.1();
        &self.0
    }
}

#[test]
fn a_file_that_changes_while_it_is_read_is_refused() {
    const TABLE: &str = "p,obs\n0.5,1\n";
    // The first still reads well, and the second no longer does.
    for later in ["p,obs\n0.9,0\n0.9,0\n", ""] {
        let desk = Desk::new();
        desk.put("first", TABLE).put("second", TABLE);
        let rewrite = || _ = desk.put("first", later);
        let paths = [Watched(desk.path("first"), &|| {}), Watched(desk.path("second"), &rewrite)];
        let refusal = Report::from_files(&paths, &[]).err().unwrap().to_string();
        assert!(refusal.starts_with("first: it changed while it was being read"), "{refusal}");
    }
}
