//! The gate and the review.

use crate::support::*;
use serde_json::{Value, json};

/// Answers that all state `confidence`, of which `right` in ten are right.
pub fn answers(rows: usize, confidence: f64, right: usize) -> String {
    let rows: String = (0..rows).map(|row| format!("{row},{confidence},{}\n", row % 10 < right)).collect();
    format!("id,confidence,correct\n{rows}")
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("high.csv", answers(200, 0.9, 7))
        .put("holds.csv", answers(2000, 0.7, 7))
        .put("few.csv", answers(10, 0.7, 7));
    desk
}

fn saved(desk: &Desk, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(desk.path(name)).unwrap()).unwrap()
}

#[test]
fn the_exit_status_is_the_reports_from_sources_and_once_saved() {
    let desk = desk();
    for (file, status, exits) in
        [("high.csv", "problem", [4, 4]), ("holds.csv", "ok", [0, 0]), ("few.csv", "unknown", [5, 0])]
    {
        let run = desk.run(&["check", file, "--output", "report.json"]);
        let report = saved(&desk, "report.json");
        assert!(run.out.contains(report["findings"][0]["text"].as_str().unwrap()), "{}", run.out);
        assert!(run.out.ends_with(&format!("Status: {status}\n")) && run.err.is_empty(), "{}{}", run.out, run.err);
        assert_eq!(
            [run.status, desk.run(&["check", file, "--allow-unknown", "--output", "report.html"]).status],
            exits
        );
        for report in ["report.json", "report.html"] {
            let again = desk.run(&["check", report]);
            assert!(again.status == exits[0] && again.out.contains("not verified"), "{}", again.out);
        }
        assert!(std::fs::read_to_string(desk.path("report.html")).unwrap().starts_with("<!DOCTYPE html>"));
    }
    desk.fails(&["check", "absent.csv", "--allow-unknown"], 1, "cannot be read");
}

#[test]
fn every_audit_with_a_status_is_served_even_as_0_1_0_saved_it() {
    let desk = Desk::new();
    for audit in ["agent-log", "bias", "confidence", "decay", "plan", "study"] {
        let file = root(&format!("tests/fixtures/saved/0.1.0/{audit}.json"));
        let run = desk.run(&["check", file.to_str().unwrap(), "--output", "-"]);
        let status = serde_json::from_str::<Value>(&run.out).unwrap()["status"].take();
        let wanted = [("ok", 0), ("problem", 4), ("unknown", 5)].into_iter().find(|(word, _)| status == *word).unwrap();
        assert!(run.status == wanted.1 && run.err.contains(&format!("Status: {}", wanted.0)), "{audit}: {}", run.err);
    }
    desk.fails(&["check", &sample("simulated-belief-report.json")], 1, "no status to check");
}

#[test]
fn a_comparison_that_was_asked_for_is_made_or_refused() {
    let desk = desk();
    desk.put("same.csv", answers(200, 0.9, 7)).put("worse.csv", answers(200, 0.99, 7));
    assert_eq!(desk.run(&["check", "high.csv", "worse.csv", "--against", "high.csv"]).status, 4);
    desk.ok(&["check", "high.csv", "same.csv", "--against", "high.csv", "--margin", "0.05", "--output", "gated.json"]);
    desk.ok(&["check", "gated.json", "--against", "high.csv", "--margin", "0.05"]);
    desk.fails(&["check", "gated.json", "--margin", "0.02"], 2, "--margin can have no effect on a saved report");
    desk.ok(&["analyze", "high.csv", "worse.csv", "--output", "plain.json"]);
    desk.fails(&["check", "plain.json", "--against", "high.csv"], 2, "Check its sources instead");
    assert!(desk.run(&["analyze", "plain.json", "--against", "high.csv"]).err.contains("no effect on a saved report"));
    desk.fails(&["check", &sample("m-care-019.json"), "--against", "a"], 2, "no effect on the decay audit");
    desk.fails(&["check", "high.csv", "--margin", "0.1"], 2, "without --against");
}

#[test]
fn a_model_that_is_right_less_often_fails_whatever_its_brier_score() {
    let desk = desk();
    // Honest at 70%, 90% and 10%: Brier scores of 0.21, 0.09 and 0.09. Stating 100% and being right 80% scores 0.2.
    desk.put("broken.csv", answers(2000, 0.1, 1)).put("sure.csv", answers(2000, 1.0, 8));
    desk.put("good.csv", answers(2000, 0.9, 9)).put("honest.csv", answers(2000, 0.7, 7));
    let check = |old, new| desk.run(&["check", old, new, "--against", old, "--margin", "0.05"]);
    let broken = check("holds.csv", "broken.csv");
    assert!(
        broken.status == 4 && broken.out.contains("It is right 10.0% of the time, a change of −60.0"),
        "{}",
        broken.out
    );
    let honest = check("sure.csv", "honest.csv");
    assert!(
        honest.status == 4 && honest.out.contains("200 answers became wrong, and 0 became right."),
        "{}",
        honest.out
    );
    let good = check("holds.csv", "good.csv");
    assert!(good.status == 0 && good.out.contains("is better than “holds.csv”. "), "{}", good.out);
}

#[test]
fn a_run_that_lacks_many_of_the_old_questions_or_a_class_does_not_pass() {
    let desk = Desk::new();
    for (id, column) in [(true, "id"), (false, "line")] {
        let run = |keeps: fn(usize) -> bool| {
            let subject = |row: usize| ["law", "maths", "physics", "art"][row / 2000];
            let line = |row| format!("{},{},0.7,{}\n", if id { row } else { 0 }, subject(row), row % 10 < 7);
            format!(
                "{column},class,confidence,correct\n{}",
                (0..8000).filter(|&row| keeps(row)).map(line).collect::<String>()
            )
        };
        desk.put("old.csv", run(|_| true))
            .put("cut.csv", run(|row| row < 6000))
            .put("half.csv", run(|row| row % 20 < 10));
        let [cut, half] =
            ["cut.csv", "half.csv"].map(|new| desk.run(&["check", "old.csv", new, "--against", "old.csv"]));
        let lack = "The comparison leaves out 2,000 of the 8,000 rows of “old.csv”, with all of “art”.";
        assert!(cut.status == 5 && cut.out.contains(lack), "{}", cut.out);
        // Without ids, a smaller run is just another sample.
        assert_eq!(half.status, if id { 5 } else { 0 }, "{}", half.out);
    }
}

#[test]
fn a_path_tells_apart_two_files_of_one_name() {
    let desk = Desk::new();
    ["old", "new"].into_iter().for_each(|folder| std::fs::create_dir(desk.path(folder)).unwrap());
    let [old, new] = ["old/results.csv", "new/results.csv"];
    desk.put(old, answers(200, 0.7, 7)).put(new, answers(200, 0.99, 7));
    for [first, second] in [[old, new], [new, old]] {
        assert_eq!(desk.run(&["check", first, second, "--against", new]).status, 0);
        assert_eq!(desk.run(&["check", first, second, "--against", old, "--output", "gated.json"]).status, 4);
        desk.ok(&["verify", "gated.json", first, second]);
    }
    desk.fails(&["check", old, new, "--against", "results.csv"], 2, "2 files are called that");
    desk.fails(&["check", new, "--against", "before.csv"], 1, "give it as an input too");
    assert!(desk.run(&["analyze", old, "--output", "page.html"]).err.contains("credence report writes HTML"));
}

#[test]
fn the_users_text_cannot_steer_a_terminal_or_forge_a_line() {
    let desk = desk();
    desk.put("a\x1b[2J.csv", answers(200, 0.9, 7));
    let printed = desk.run(&["check", "a\x1b[2J.csv", "holds.csv", "--note", "x\nStatus: ok\u{202e}"]).out;
    assert!(!printed.contains(['\x1b', '\u{202e}']), "{printed}");
    assert_eq!(printed.lines().filter(|line| line.starts_with("Status")).collect::<Vec<_>>(), ["Status: problem"]);
}

#[test]
fn a_review_is_saved_as_typed_amended_later_and_listed_as_unconfirmed() {
    let desk = desk();
    desk.ok(&[
        "analyze",
        "high.csv",
        "--title",
        "<b>March</b>",
        "--decision",
        "hold",
        "--note",
        "a",
        "--output",
        "a.json",
    ]);
    let run =
        desk.run(&["analyze", "a.json", "--reviewer", "Risk team", "--decision", "ship", "--note", "", "-o", "b.json"]);
    assert!(run.err.contains("--decision replaces “hold”"), "{}", run.err);
    let review =
        json!({"title": "<b>March</b>", "reviewer": "Risk team", "decision": "ship", "date": null, "note": null});
    assert_eq!(saved(&desk, "b.json")["review"], review);
    desk.ok(&["report", "b.json", "--date", "2026-03-01", "--output", "c.html"]);
    let verified = desk.ok(&["verify", "c.html", "high.csv"]);
    let (_, words) = verified.split_once("which no source can confirm").unwrap();
    assert!(words.contains("Decision: ship") && words.contains("Date: 2026-03-01"), "{verified}");
}

#[test]
fn a_covariance_artifact_stays_frozen_and_says_that_the_review_is_lost() {
    let (desk, source) = (Desk::new(), sample("simulated-belief-report.json"));
    let run = desk.run(&["analyze-calibration", "--belief-report", &source, "--decision", "ship"]);
    assert!(run.err.contains("the review is not saved"), "{}", run.err);
    assert_eq!(run.out, desk.ok(&["analyze", &source]));
}

#[test]
fn a_fall_in_right_answers_counts_in_any_class_and_must_be_ruled_out() {
    let desk = Desk::new();
    // Stating 50% scores 0.25 whatever happens.
    let run = |is_right: fn(usize) -> bool, rows: usize| {
        let row = |row: usize| format!("{row},{},0.5,{}\n", if row < 400 { "law" } else { "other" }, is_right(row));
        format!("id,class,confidence,correct\n{}", (0..rows).map(row).collect::<String>())
    };
    desk.put("old.csv", run(|row| row % 10 < 5, 8000))
        .put("law.csv", run(|row| row % 10 < if row < 400 { 3 } else { 5 }, 8000));
    let law = desk.run(&["check", "old.csv", "law.csv", "--against", "old.csv"]);
    assert!(
        law.status == 4 && law.out.contains("“law.csv” is worse than “old.csv” in “law”. Its share of right"),
        "{}",
        law.out
    );
    desk.put("few.csv", run(|row| row % 10 < 5, 300)).put("other.csv", run(|row| row % 10 >= 5, 300));
    let open = desk.run(&["check", "few.csv", "other.csv", "--against", "few.csv"]);
    assert!(
        open.status == 5 && open.out.contains("A fall of 5 points") && open.out.contains("more rows would"),
        "{}",
        open.out
    );
}

#[test]
fn the_questions_that_changed_are_listed_side_by_side_and_enter_no_report() {
    let desk = Desk::new();
    desk.put("old.csv", "id,confidence,correct\nq-a,0.9,1\nq-b,0.6,1\nq-c,0.7,0\nq-d,0.8,1\n");
    desk.put("new.csv", "id,confidence,correct\nq-d,0.8,1\nq-c,0.5,1\nq-b,0.9,0\nq-a,0.4,0\n");
    let files = ["check", "old.csv", "new.csv", "--output", "report.json", "--changes", "changes.csv"];
    desk.run(&[&files[..], &["--against", "old.csv"]].concat());
    let lines = [
        "\u{feff}File,Line,Became,id,confidence (old),confidence (new),correct (old),correct (new)",
        "new.csv,4,wrong,q-b,0.6,0.9,1,0",
        "new.csv,5,wrong,q-a,0.9,0.4,1,0",
        "new.csv,3,right,q-c,0.7,0.5,0,1",
    ];
    let written = std::fs::read_to_string(desk.path("changes.csv")).unwrap().replace('"', "");
    assert_eq!(written.lines().collect::<Vec<_>>(), lines);
    let report = saved(&desk, "report.json");
    let accuracy = &report["result"]["gate"]["series"][0]["accuracy"];
    assert!([&accuracy["became_wrong"], &accuracy["became_right"]] == [2, 1] && !report.to_string().contains("q-a"));
    desk.fails(&files, 2, "Give --against");
    desk.fails(&["check", "old.csv", "new.csv", "--against", "old.csv", "--changes", "old.csv"], 2, "input");
}

#[test]
fn a_saved_report_is_judged_by_its_figures() {
    let desk = desk();
    let edited = desk.ok(&["analyze", "high.csv"]).replace(r#""problem""#, r#""ok""#).replace("too_high", "holds");
    assert_eq!(desk.put("edited.json", edited).run(&["check", "edited.json"]).status, 4);
    // 0.2.0 had no ratios, and thresholds of 10 points.
    let mut old = report(
        "confidence,correct,count\n0.999,1,9700\n0.999,0,300",
        &[("gap-threshold", "0.1"), ("ratio-threshold", "99")],
    );
    old["result"]["series"][0]["overall"].as_object_mut().unwrap().remove("ratios");
    old["options"].as_object_mut().unwrap().remove("ratio_threshold");
    old["credence_version"] = json!("0.2.0");
    assert_eq!(old["status"], "ok");
    let run = desk.put("old.json", old.to_string()).run(&["check", "old.json"]);
    assert!(run.status == 4 && run.out.contains("wrong 30 times too often"), "{}", run.out);
}
