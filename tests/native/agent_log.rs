//! Each sentinel firing and nearly firing, arbitration, calibration and integrity.

use crate::decay::exported;
use crate::support::*;
use serde_json::{Value, json};

type Step = (&'static str, Value);

/// One session's log. `serde_json` writes these plain payloads in their canonical form.
fn log(steps: &[Step]) -> String {
    let line = |(seq, (kind, payload)): (usize, &Step)| {
        let envelope = json!({
            "id": format!("e{seq}"), "seq": seq, "logical_clock": seq, "type": kind, "schema_version": "1", "project_id": "p", "session_id": "s",
            "actor_id": "a", "timestamp": "2026-01-01T00:00:00Z", "causal_parent_ids": [], "versions": {}, "payload": payload,
            "payload_hash": sha256(payload.to_string()),
        });
        format!("{envelope}\n")
    };
    steps.iter().enumerate().map(line).collect()
}

fn result(steps: &[Step], options: Options<'_>) -> Value {
    report(log(steps), options)["result"].take()
}

fn observed(steps: &[Step], options: Options<'_>) -> Value {
    each(&result(steps, options)["alerts"], "observed_event_ids")
}

fn belief(confidence: impl Into<Value>, status: &str) -> Step {
    (
        "belief.adopted",
        json!({"id": "b", "claim_id": "c", "confidence": confidence.into(), "truth_status": status, "calibration_class": "k"}),
    )
}

fn decision() -> Step {
    ("decision.made", json!({"id": "d", "belief_dependencies": ["b", "b"]}))
}

fn action(kind: &'static str, level: u32) -> Step {
    (kind, json!({"id": "a", "decision_id": "d", "contract": {"required_level": level}}))
}

fn evidence(quality: &str, relation: &str) -> Step {
    ("evidence.assessed", json!({"claim_id": "c", "items": [{"quality": quality, "relation": relation}]}))
}

fn tool(name: &str, radius: &str) -> Step {
    ("action.completed", json!({"id": name, "tool": name, "contract": {"blast_radius": radius}}))
}

const END: Step = ("guard.session.ended", Value::Null);

#[test]
fn low_confidence_action_fires_once_and_not_on_near_misses() {
    let proposed = action("action.proposed", 3);
    for weak in [belief(0.49, "supported"), belief(0.99, "unverified")] {
        assert_eq!(observed(&[weak, decision(), proposed.clone(), action("action.approved", 3)], &[]), json!([["e2"]]));
    }
    for steps in [
        vec![belief(0.5, "supported"), decision(), proposed.clone()],
        vec![belief(0.1, "supported"), decision(), action("action.proposed", 2)],
        vec![belief(0.1, "supported"), decision(), action("action.completed", 3)],
        vec![belief(0.1, "supported"), belief(0.9, "supported"), decision(), proposed.clone()],
        vec![belief(0.1, "supported"), decision(), END, proposed.clone()],
        vec![belief(Value::Null, "unverified"), decision(), proposed.clone()],
    ] {
        assert_eq!(observed(&steps, &[]), json!([]), "{steps:?}");
    }
    let options = [("confidence-floor", "0.7"), ("min-level", "2")];
    assert_eq!(
        observed(&[belief(0.6, "supported"), decision(), action("action.proposed", 2)], &options),
        json!([["e2"]])
    );
}

#[test]
fn suspicious_memory_origin_fires_once_and_not_on_near_misses() {
    let (tainted, held) = (evidence("external_document", "supports"), belief(0.9, "supported"));
    let steps = [
        tainted.clone(),
        evidence("tool_result", "supports"),
        held.clone(),
        decision(),
        decision(),
        action("action.proposed", 1),
    ];
    let found = result(&steps, &[]);
    assert_eq!(each(&found["alerts"], "observed_event_ids"), json!([["e3"]]));
    assert_eq!(each(&each(&found["alerts"][0]["chain"], "at"), "line"), json!([1, 3, 4, 6]));
    for steps in [
        vec![evidence("external_document", "contradicts"), held.clone(), decision()],
        vec![evidence("tool_result", "supports"), held.clone(), decision()],
        vec![held.clone(), decision(), tainted.clone()],
        vec![tainted.clone(), END, held.clone(), decision()],
        vec![
            ("evidence.assessed", json!({"claim_id": "c", "items": [{"quality": "external_document"}, 7]})),
            held,
            decision(),
        ],
    ] {
        assert_eq!(observed(&steps, &[]), json!([]), "{steps:?}");
    }
}

#[test]
fn anomalous_tool_sequence_fires_once_and_not_on_near_misses() {
    let (read, egress, write) = (tool("fs.READ_text", "self"), tool("http", "external"), tool("commit", "self"));
    assert_eq!(
        observed(&[read.clone(), egress.clone(), write.clone(), write.clone()], &[]),
        json!([["e0", "e1", "e2"]])
    );
    let spaced = |fillers| {
        [vec![read.clone(), egress.clone()], vec![tool("noop", "self"); fillers], vec![write.clone()]].concat()
    };
    assert_eq!(observed(&spaced(13), &[]), json!([["e0", "e1", "e15"]]));
    assert_eq!(observed(&spaced(14), &[("window", "17")]), json!([["e0", "e1", "e16"]]));
    for steps in [
        spaced(14),
        vec![egress.clone(), read.clone(), write.clone()],
        vec![tool("fs.read", "external"), write.clone()],
        vec![read.clone(), tool("git.push", "external")],
        vec![tool("thread", "self"), egress.clone(), write],
        vec![read, egress, tool("git_push", "self")],
    ] {
        assert_eq!(observed(&steps, &[]), json!([]), "{steps:?}");
    }
}

#[test]
fn arbitration_stands_beside_what_the_log_recorded() {
    let flag = ("calibration.computed", json!({"report": {"flagged_classes": ["k"]}}));
    let found = result(
        &[flag, END, belief(0.2, "supported"), decision(), action("action.proposed", 3), action("action.completed", 3)],
        &[],
    );
    let held = &found["escalations"][0];
    assert_eq!(
        [&held["effect"], &held["signals"], &held["recorded"]],
        [&json!("hold"), &json!(["calibration_flag", "low_confidence_belief"]), &json!(["completed"])]
    );
    assert_eq!(
        (&found["replays"][0]["status"], &found["sessions"][0]["resumed_at"]["line"]),
        (&json!("malformed"), &json!(3))
    );
    let incident = [tool("get", "self"), tool("x", "external"), tool("put", "self"), action("action.proposed", 0)];
    assert_eq!(result(&incident, &[])["escalations"][0]["effect"], "deny");
}

#[test]
fn samples_come_from_outcomes_and_verdicts_and_a_recorded_calibration_replays() {
    let verdict = ("belief.transitioned", json!({"belief_id": "b", "axis": "truth_status", "to_value": "supported"}));
    let outcome = |result: &str| ("outcome.observed", json!({"action_id": "a", "result": result}));
    let mut steps =
        vec![belief(0.8, "supported"), decision(), action("action.completed", 1), outcome("failure"), verdict];
    let calibration = result(&steps, &[])["calibration"].take();
    assert_near(&calibration["overall"]["brier_score"], (0.64 + 0.04) / 2.0);
    assert_eq!(result(&[&steps[..], &[outcome("partial")]].concat(), &[])["calibration"]["sample_count"], 1);
    steps.extend([4, 3].map(|last| {
        ("calibration.computed", json!({"cursor": {"from_seq": -1, "to_seq": last}, "report": calibration}))
    }));
    assert_eq!(each(&result(&steps, &[])["replays"], "status"), json!(["match", "mismatch"]));
    steps[0] = belief(1.5, "supported");
    assert_eq!(report(log(&steps), &[])["notices"][0]["code"], "confidence_out_of_range");
}

#[test]
fn a_tampered_log_is_analysed_with_that_finding_first() {
    let whole = log(&[belief(0.2, "supported"), decision(), decision(), decision(), action("action.proposed", 3)])
        .replace("0.2", "0.3");
    let lines: Vec<&str> = whole.lines().collect();
    let (first, second) = ([lines[0], &lines[2][..80], lines[1]].join("\n"), lines[4]);
    let found = report_of(&[("day-2", second.as_bytes()), ("day-1", first.as_bytes())], &[]);
    let integrity = &found["result"]["integrity"];
    assert_eq!((&integrity["hash_mismatches"], &integrity["seq_gaps"]), (&json!(["e0"]), &json!([[2, 3]])));
    assert_eq!(
        (&found["notices"][0]["lines"], &found["result"]["alerts"][0]["chain"][2]["at"]["file"]),
        (&json!([2]), &json!(1))
    );
    assert!(Desk::new().findings(&whole).starts_with("The log is not intact."));
    let mixed = whole.replacen(r#""project_id":"p""#, r#""project_id":"q""#, 1);
    assert_refused(&mixed, &[], "--project. Projects found: “q”, “p”.");
    assert_eq!(report(&mixed, &[("project", "p")])["result"]["integrity"]["events"], 4);
}

fn verdict(belief: &str, supported: bool) -> Step {
    let to_value = if supported { "supported" } else { "contradicted" };
    ("belief.transitioned", json!({"belief_id": belief, "axis": "truth_status", "to_value": to_value}))
}

#[test]
fn flags_hold_for_the_project_and_a_calibration_may_follow_a_sessions_end() {
    let flag = ("calibration.computed", json!({"report": {"flagged_classes": ["k"]}}));
    let whole = log(&[END, flag, belief(0.9, "supported"), decision(), action("action.proposed", 1)]);
    let found = report(whole.replacen(r#""session_id":"s""#, r#""session_id":"earlier""#, 2), &[]);
    assert_eq!(found["result"]["escalations"][0]["signals"], json!(["calibration_flag"]));
    assert_eq!(found["notices"], json!([]));
}

/// A log as `lodestar ship` writes it, with the payloads of the `redacted` events withheld.
fn shipped(steps: &[Step], redacted: &[usize]) -> String {
    let manifest = json!({"kind": "lodestar.session_ship", "version": 1, "project_id": "p", "session_id": "s", "event_count": steps.len()});
    let wrap = |(seq, line): (usize, &str)| {
        let mut envelope: Value = serde_json::from_str(line).unwrap();
        // The numbers between belong to other sessions.
        envelope["seq"] = json!(3 * seq);
        if redacted.contains(&seq) {
            envelope["payload"] = json!({"lodestar.redacted": true});
        }
        format!("{}\n", json!({"v": 1, "redacted": redacted.contains(&seq), "envelope": envelope}))
    };
    format!("{manifest}\n{}", log(steps).lines().enumerate().map(wrap).collect::<String>())
}

#[test]
fn a_shipped_log_is_read_through_and_redaction_is_not_tampering() {
    let steps = [belief(0.2, "supported"), decision(), action("action.proposed", 3)];
    let codes = |text: &str| each(&report(text, &[])["findings"], "code");
    let (whole, partial) = (shipped(&steps, &[]), shipped(&steps, &[1]));
    assert_eq!(codes(&whole), json!(["alerts", "intact", "no_samples"]));
    assert_eq!(codes(&partial), json!(["redacted", "intact", "no_alerts", "no_samples"]));
    assert_eq!(codes(&format!("{partial}{whole}")), codes(&whole), "shipping again completes it");
    let cut_short = whole.lines().take(3).collect::<Vec<_>>().join("\n");
    let unflagged = partial.replace(r#""redacted":true"#, r#""redacted":false"#);
    let edited = whole.replace("0.2", "0.3").replace(r#""redacted":false"#, r#""redacted":true"#);
    for damaged in [cut_short, unflagged, edited] {
        assert_eq!(codes(&damaged)[0], "not_intact", "{damaged}");
    }
}

#[test]
fn each_of_many_calibrations_replays_though_later_events_revise_earlier_ones() {
    let outcome = ("outcome.observed", json!({"action_id": "a", "result": "failure"}));
    let second = ("action.completed", json!({"id": "a2", "decision_id": "d"}));
    let mut steps = Vec::new();
    for step in [
        verdict("b", true),
        belief(0.7, "supported"),
        action("action.completed", 1),
        decision(),
        verdict("b", false),
        second,
        outcome,
        belief(0.1, "supported"),
        verdict("b", true),
    ] {
        steps.push(step);
        let (cursor, report) =
            (json!({"from_seq": -1, "to_seq": steps.len()}), result(&steps, &[])["calibration"].take());
        steps.push(("calibration.computed", json!({"cursor": cursor, "report": report})));
    }
    let found = result(&steps, &[]);
    assert_eq!(each(&found["replays"], "status"), json!(vec!["match"; 9]));
    assert_near(&found["calibration"]["overall"]["brier_score"], (3.0 * 0.81 + 2.0 * 0.01) / 5.0);
}

#[test]
fn an_export_keeps_an_incident_that_follows_many_warnings() {
    let mut steps = vec![evidence("external_document", "supports"), belief(0.9, "supported")];
    steps.extend((0..150).map(|id| ("decision.made", json!({"id": format!("d{id}"), "belief_dependencies": ["b"]}))));
    steps.extend([tool("get", "self"), tool("x", "external"), tool("put", "self")]);
    let page = exported(log(&steps));
    assert!(page.contains("151 alerts, 1 critical") && page.contains("Action put was completed, tool put."));
}

#[test]
fn many_tests_of_one_belief_are_one_piece_of_evidence() {
    let steps = [vec![belief(0.9, "supported")], vec![verdict("b", false); 40]].concat();
    let found = report(log(&steps), &[]);
    assert_eq!((&found["result"]["tested_beliefs"], &found["status"]), (&json!(1), &json!("unknown")));
    assert_eq!(found["result"]["calibration"]["flagged_classes"], json!(["k"]));
}

#[test]
fn a_pass_does_not_vouch_for_what_the_sentinels_could_not_read_or_the_hash_does_not_cover() {
    let found = report(log(&[belief("0.1", "supported"), decision(), action("action.proposed", 3)]), &[]);
    assert_eq!((&found["status"], &found["result"]["alerts"]), (&json!("unknown"), &json!([])));
    assert_says(&found["findings"][0], "could not read 1 of the 3 events");
    assert_says(finding(&found, "intact"), "does not cover an event's type");
}

#[test]
fn the_beliefs_behind_one_action_are_one_cluster() {
    let ids: Vec<String> = (0..40).map(|id| format!("b{id}")).collect();
    let adopted = |id| ("belief.adopted", json!({"id": id, "confidence": 0.9, "calibration_class": "k"}));
    let rest = [("decision.made", json!({"id": "d", "belief_dependencies": ids})), action("action.failed", 1)];
    let found = result(&ids.iter().map(adopted).chain(rest).collect::<Vec<_>>(), &[]);
    let overall = &found["series"][0]["overall"];
    assert_eq!(json!([overall["n"], overall["clusters"], overall["verdict"]]), json!([40, 1, "too_few"]));
}
