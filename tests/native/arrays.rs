//! NumPy's files, as NumPy writes them.

use crate::formats::{fixture, zip};
use crate::support::*;
use serde_json::Value;

/// The likeliest choices have 0.7, 0.6, 0.9 and 0.8, and the second is wrong.
#[track_caller]
fn assert_figures(found: &Value) {
    let overall = &found["result"]["series"][0]["overall"];
    assert_eq!((&overall["n"], &overall["accuracy"]), (&4.into(), &0.75.into()));
    assert!((overall["brier"].as_f64().unwrap() - (0.09 + 0.36 + 0.01 + 0.04) / 4.0).abs() < 1e-15, "{overall}");
}

fn array(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn an_archive_of_arrays_is_a_table_and_its_pickles_are_passed_over() {
    let found = report(fixture("arrays.npz"), &[]);
    assert_figures(&found);
    let said = notices(&found, "array_passed_over");
    assert!(
        said.contains("“temperature”") && said.contains("“settings”: it is a NumPy array of Python objects"),
        "{said}"
    );
    assert_eq!(series(fixture("arrays.npz"), &[("where", "site=Köln")])["overall"]["accuracy"], 1.0);
}

#[test]
fn lone_arrays_stand_side_by_side_and_each_folder_is_a_run() {
    let (probs, labels) = (fixture("probs.npy"), fixture("labels.npy"));
    assert_figures(&report_of(&[("labels.npy", &labels), ("probs.npy", &probs)], &[]));
    let runs =
        zip(&[("a/probs.npy", &probs), ("a/labels.npy", &labels), ("b/probs.npy", &probs), ("b/labels.npy", &labels)]);
    let found = report(runs, &[]);
    assert_figures(&found);
    assert_eq!(found["result"]["series"].as_array().unwrap().len(), 2);
}

#[test]
fn a_report_of_arrays_verifies() {
    let desk = Desk::new();
    desk.put("probs.npy", fixture("probs.npy")).put("labels.npy", fixture("labels.npy"));
    desk.ok(&["report", "probs.npy", "labels.npy", "--output", "report.html"]);
    assert!(desk.ok(&["verify", "--strict", "report.html", "labels.npy", "probs.npy"]).contains("reproduced"));
}

#[test]
fn arrays_that_are_no_table_are_refused_by_their_cause() {
    let three = array("'|u1'", "(3,)", &[0, 1, 2]);
    for (content, words) in [
        (zip(&[("probs.npy", &fixture("probs.npy")), ("labels.npy", &three)]), "differ in length"),
        (array("'<f8'", "(3,)", &[0; 20]), "cut off or damaged"),
        (array("'<f8'", "(4294967296, 4294967296, 4)", &[]), "limit of 100 million values"),
        (array("'<c16'", "(1,)", &[0; 16]), "the type <c16"),
        (array("[('p', '<f8')]", "(1,)", &[0; 8]), "array of records"),
        (array("'|O'", "(1,)", b"\x80\x04"), "a pickle"),
        (array("'<f8'", "(0,)", &[]), "or of none"),
        (b"\x93NUMPY\x02\0\xff\xff\xff\xff{".to_vec(), "impossible length"),
    ] {
        assert_refused(content, &[], words);
    }
}
