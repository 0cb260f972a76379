//! The command's arguments, input and output.

use crate::support::*;
use std::io::Write;
use std::process::Stdio;

#[test]
fn the_report_is_canonical_and_names_no_folder() {
    let desk = Desk::new();
    let json = desk.put("in.csv", "p,obs\n0.5,1").ok(&["analyze", desk.path("in.csv").to_str().unwrap()]);
    let report: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json, format!("{report:#}\n"));
    // From sha256sum.
    let source = serde_json::json!({"name": "in.csv", "bytes": 11, "sha256": "9470b64f27e3e92faa8756d1ac3e78a620347174cfce28c2795410075d28ae9f"});
    assert_eq!(report["sources"][0], source);
}

#[test]
fn standard_input_is_a_source() {
    let desk = Desk::new();
    let mut child = desk
        .command(env!("CARGO_BIN_EXE_credence"))
        .args(["analyze", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(b"p,obs\n90,1").unwrap();
    assert_eq!(
        child.wait_with_output().unwrap().stdout,
        desk.put("stdin", "p,obs\n90,1").ok(&["analyze", "stdin"]).as_bytes()
    );
}

#[test]
fn exit_statuses_tell_input_from_usage_and_no_file_is_lost() {
    let desk = Desk::new();
    desk.put("in", "p,obs\n0.5,1").put("out", "precious");
    desk.fails(&["analyze", "absent", "--output", "out"], 1, "absent: it cannot be read");
    desk.fails(&["analyze", "in", &sample("m-care-019.json")], 1, "One report holds one audit");
    desk.fails(&["analyze", "in", "--output", "no/folder"], 1, "cannot be written");
    desk.fails(&["analyze", "in", "--bins", "1001"], 2, "from 1 to 1000");
    desk.fails(&["analyze", "in", "--output", "./in"], 2, "would replace the input");
    desk.fails(&["analyze", "in", "--unknown"], 2, "--unknown");
    assert_eq!(std::fs::read_to_string(desk.path("out")).unwrap(), "precious");
    assert!(
        desk.run(&["analyze", "in", "--window", "5"]).err.contains("--window has no effect on the confidence audit")
    );
}

#[test]
fn an_option_that_takes_no_value_is_heeded() {
    let desk = Desk::new();
    desk.put("a.csv", "confidence,correct,synthetic\n0.9,1,false\n0.8,0,true");
    assert!(desk.ok(&["analyze", "a.csv"]).contains(r#""synthetic_excluded": 1"#));
    assert!(desk.ok(&["analyze", "a.csv", "--include-synthetic"]).contains(r#""synthetic_excluded": 0"#));
}
