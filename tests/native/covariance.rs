//! The covariance artifact, and the errors that stop one from being written.

use crate::support::*;

fn record(position: &str, trace: &str) -> String {
    format!(
        r#"{{"timestamp_ns": 1, "position_error_norm_m": {position}, "orientation_error_rad": 0.5, "covariance_available": true, "covariance_trace": {trace}}}"#
    )
}

fn belief(records: &[String]) -> String {
    format!("{{\"report\": {{\"records\": [\n{}]}}, \"schema_version\": \"1\"}}", records.join(",\n"))
}

/// The expected bytes were written by `ghost analyze-calibration` 0.2.5 under Python 3.12.
#[test]
fn the_artifact_equals_that_of_ghost() {
    let ours = Desk::new().ok(&[
        "analyze-calibration",
        "--belief-report",
        root("tests/fixtures/sources/belief-edges.json").to_str().unwrap(),
    ]);
    assert_eq!(ours, std::fs::read_to_string(root("tests/fixtures/saved/0.1.0/covariance.json")).unwrap());
}

#[test]
fn a_bad_report_names_the_record_and_leaves_no_file() {
    let good = record("1", "4");
    for (content, words) in [
        (
            belief(&[good.clone(), good.replace("covariance_trace", "other")]),
            "line 3: record 2 (records[1]): covariance_trace is missing",
        ),
        (belief(&[record("NaN", "4")]), "position_error_norm_m must be a finite number"),
        (belief(&[good.replace(": 1,", ": 1.5,")]), "timestamp_ns must be an integer"),
        (
            belief(&[good.clone(), record("1e308", "1e-300")]),
            "record 2 (records[1]): its ratio of error to √trace overflows",
        ),
        (belief(&[record("1e308", "1"), record("1e308", "1")]), "the sum for the mean overflows"),
        (belief(&[good.clone(), good.clone()])[..200].to_owned(), "record 2 (records[1]): the JSON is cut off"),
        (belief(&["{}".to_owned()]).replace("\"1\"}", "\"2\"}"), "its schema_version is \"2\""),
    ] {
        let desk = Desk::new();
        desk.put("in", content).fails(&["analyze-calibration", "--belief-report", "in", "--output", "out"], 1, words);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn verification_accepts_either_pythons_mean_and_says_which() {
    let desk = Desk::new();
    let artifact = desk.put("in", belief(&vec![record("0.1", "1"); 10])).ok(&["analyze", "in"]);
    assert!(desk.put("new", &artifact).ok(&["verify", "new", "in"]).contains("Python 3.12 and later"));
    let with_mean = |mean: &str| artifact.replace("ratio_mean\": 0.1,", &format!("ratio_mean\": {mean},"));
    assert!(
        desk.put("old", with_mean("0.09999999999999999"))
            .ok(&["verify", "old", "in"])
            .contains("Python 3.11 and earlier")
    );
    desk.put("odd", with_mean("0.10000000000000002")).fails(&["verify", "odd", "in"], 3, "ratio_mean");
    for (from, to, words) in [
        ("\"total_records\": 10", "\"total_records\": 9", "do not add up"),
        ("sha256\": \"", "sha256\": \"A", "64 lowercase hex"),
        ("version\": 1", "version\": 2", "analysis_version"),
    ] {
        desk.put("bad", artifact.replace(from, to)).fails(&["verify", "bad", "in"], 1, words);
    }
}

#[test]
fn a_large_artifact_is_left_out_of_its_page_which_says_so() {
    let desk = Desk::new();
    let html = desk.put("in", belief(&vec![record("1", "4"); 1001])).ok(&["report", "in", "--output", "-"]);
    assert!(html.contains("too many to embed") && html.contains("mixed units") && !html.contains("<script"));
}
