//! Files as people save them give the clean result, or a message that names the cause.

use crate::support::*;
use serde_json::json;

const CLEAN: &str = "confidence,correct,class\n0.9,1,café\n0.25,0,café\n0.6,0,b\n1,1,b\n";

#[test]
fn every_spelling_of_a_table_gives_the_clean_result() {
    let clean = series(CLEAN, &[]);
    assert_near(&clean["overall"]["brier"], (0.01 + 0.0625 + 0.36) / 4.0);
    let rows = [("0.9", true, "café"), ("0.25", false, "café"), ("0.6", false, "b"), ("1", true, "b")];
    let objects = rows.map(|(p, y, class)| format!(r#"{{"confidence": {p}, "correct": {y}, "class": "{class}"}}"#));
    let keyed = |values: [&str; 4]| {
        format!(r#"{{"0": {}, "1": {}, "2": {}, "3": {}}}"#, values[0], values[1], values[2], values[3])
    };
    let lists = r#"[0.9, true, "café"], [0.25, false, "café"], [0.6, false, "b"], [1, true, "b"]"#;
    let texts = [
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("sep=;\n{}", CLEAN.replace(',', ";").replace('.', ",")),
        format!("Results, by class, March\n,,\n{CLEAN}\n,,\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(",café", ", \"café\""),
        CLEAN.replacen("0.6", "confidence,correct,class\n0.6", 1),
        "| Confidence (%) | Is Correct | Class |\n|---|---|---|\n| 90 | Yes | café |\n| 25 | no | café |\n| 60 | FAIL | b |\n| 100 | pass | b |".into(),
        ",CONF,success,task\n0,90%,1.0,café\n1,\"25,0 %\",0.0,café\n2,6e-1,0,b\n3,1,TRUE,b".into(),
        "confidence correct class\n\"r1\" 0.9 1 café\n\"r2\" 0.25 0 café\n\"r3\" 0.6 0 b\n\"r4\" 1 1 b".into(),
        objects.join("\n"),
        objects.join(""),
        objects.join("\r\n\r\n").replace(", ", ",\n  "),
        format!("[{},]", objects.join(",")),
        format!(r#"{{"meta": {{"tags": [{{"x": 1}}]}}, "run": {{"rows": [{}]}}}}"#, objects.join(",")),
        keyed(objects.each_ref().map(String::as_str)),
        objects.join("\n").replace(r#""confidence": "#, r#""m": {"prob": "#).replace(r#", "correct"#, r#"}, "correct"#),
        objects.join("\n").replacen("confidence", "Confidence", 1).replace('é', "\\u00e9"),
        format!(r#"{{"data": [{lists}], "columns": ["confidence", "correct", "class"]}}"#),
        format!(r#"[["confidence", "correct", "class"], {lists}]"#),
        r#"{"p": [0.9, 0.25, 0.6, 1], "correct": [1, 0, 0, 1], "class": ["café", "café", "b", "b"], "shape": [4]}"#.into(),
        format!(r#"{{"p": {}, "correct": {}, "class": {}}}"#, keyed(["0.9", "0.25", "0.6", "1"]), keyed(["1", "0", "0", "1"]), keyed([r#""café""#, r#""café""#, r#""b""#, r#""b""#])),
    ];
    let wide =
        |mark: &str, order: fn(u16) -> [u8; 2]| format!("{mark}{CLEAN}").encode_utf16().flat_map(order).collect();
    let bytes = [
        wide("\u{feff}", u16::to_le_bytes),
        wide("\u{feff}", u16::to_be_bytes),
        CLEAN.chars().map(|c| c as u8).collect(),
        gzip(CLEAN.as_bytes()),
    ];
    for variant in texts.map(String::into_bytes).into_iter().chain(bytes) {
        let mut found = series(&variant, &[]);
        found["name"] = clean["name"].clone();
        assert_eq!(found, clean, "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn a_late_accent_is_read_in_either_encoding_and_unmarked_utf16_is_refused() {
    let start = format!("p,correct,count,class\n{}0.5,1,5,", "0.5,1,1,plain\n".repeat(50_000));
    for last in ["“café” €".as_bytes(), b"\x93caf\xe9\x94 \x80"] {
        assert_eq!(
            each(&series([start.as_bytes(), last].concat(), &[])["classes"], "name"),
            json!(["plain", "“café” €"])
        );
    }
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let unmarked: Vec<u8> = CLEAN.encode_utf16().flat_map(order).collect();
        assert_refused(unmarked, &[], "UTF-16 text without its byte-order mark");
    }
}

#[test]
fn bad_rows_are_counted_with_their_cause_and_lines() {
    let found = report(
        "p,correct,note\r\n0.5,1,\"two\r\nlines\"\r\n\r\nNA,1\r\n0.5,1.5\r\n7,1\r\n0,5,1,x\r\n0.4,0\r\nNA,0",
        &[],
    );
    assert_eq!(found["result"]["series"][0]["rows_skipped"], 5);
    assert_eq!(each(&found["notices"], "lines"), json!([[8], [6], [5, 10], [7]]));
    assert_eq!(found["notices"][1]["message"], "1 row was skipped: “correct” is neither yes nor no (first: “1.5”).");
}

#[test]
fn a_torn_line_costs_only_itself() {
    let found = report(
        "dence\": 1}\n{\"p\": 0.5, \"obs\": 1}\n{\"p\":\n{\"p\": 0.7, \"obs\": 0}\n{\"p\": NaN, \"obs\": 0}\n{\"p\": 0.",
        &[],
    );
    assert_eq!(found["result"]["series"][0]["overall"]["n"], 2);
    assert_eq!(each(&found["notices"], "lines"), json!([[1, 3, 6], [5]]));
}

#[test]
fn a_field_or_a_scale_that_shows_late_still_counts() {
    let late = "{\"p\": 0.5, \"correct\": 1}\n".repeat(1500) + "{\"p\": 0.5, \"correct\": 1, \"synthetic\": true}";
    assert_eq!(series(late, &[])["synthetic_excluded"], 1);
    let sorted = format!("p,correct\n{}{}", "1,0\n".repeat(1200), "81,1\n".repeat(1800));
    assert_near(&series(sorted, &[])["overall"]["mean_confidence"], 0.49);
}

#[test]
fn lookalikes_are_not_taken_for_counts_headers_or_rows() {
    for content in [
        "{\"p\": 0.9, \"obs\": 1, \"tokens\": {\"count\": 512}}\n{\"p\": 0.5, \"obs\": 0}",
        "guess,truth,rating,ok\nsuccess,outcome,0.9,1\nx,y,0.5,0",
        r#"{"rain": {"a": 1, "b": 0}, "model": {"a": 0.9, "b": 0.5}}"#,
        r#"{"task": "x", "score": 0.1, "results": [{"p": 0.9, "y": 1}, {"p": 0.5, "y": 0}]}"#,
        "p\tobs\tnote\n\"r1\"\t0.9\t1\t\n\"r2\"\t0.5\t0\tx",
    ] {
        let overall = &series(content, &[])["overall"];
        assert_eq!((&overall["n"], &overall["mean_confidence"]), (&json!(2), &json!(0.7)), "{content}");
    }
    let notice = &report("q\tp\tobs\nx\t0.5\t1\n\"To be\t0.9\t1\nb\t0.8\t0\nsize 5\"\t0.6\t1", &[])["notices"][0];
    assert_eq!((&notice["code"], &notice["lines"]), (&json!("rows_in_quotes"), &json!([3])));
}

#[test]
fn the_better_name_wins_and_filters_combine() {
    let row = r#"{"score": 0.1, "a": {"confidence": 0.2}, "confidence": 0.3, "label": "cat", "outcome": 1}"#;
    assert_near(&series(row, &[])["overall"]["mean_confidence"], 0.3);
    let kept = series(CLEAN, &[("where", "Class=b"), ("where", "class=café"), ("where", "correct=true")]);
    assert_near(&kept["overall"]["mean_confidence"], 0.95);
}

#[test]
fn what_cannot_be_read_is_refused_by_its_cause() {
    let cases: &[(&[u8], &str)] = &[
        (b" \n", "data: it is empty."),
        (b"[]", "it is empty"),
        (&gzip(CLEAN.as_bytes())[..30], "gzip data is cut off"),
        (b"<!DOCTYPE html><table>", "finished report"),
        (b"a,b\nx,y\n", "Columns found: “a”, “b”."),
        (b"p,correct\n1,0\n4,1\n5,1\n", "--scale"),
        (b"prob,score,correct\n0.1,0.2,1\n", "“prob”, “score”. Choose one with --confidence."),
        (b"p,correct\ntall,1\n", "no row is usable: “p” is not a number (first: “tall”), at line 2"),
        (b"p,correct,text\n0.5,1,\"open\n0.5,1,x\n0.5,1,y\n", "line 2: a quote opens here"),
        (b"{\"rows\": [{\"p\": 0.5, \"obs\": 1},\n{\"p\"", "line 2: the JSON is cut off"),
        (b"{'p': 0.5}", "double quotes"),
        (br#"{"p": [0.1, 0.2], "obs": [1]}"#, "differ in length"),
        (
            br#"{"train": [{"p": 0.1, "obs": 1}], "test": [{"p": 0.2, "obs": 1}]}"#,
            "“train”, “test”. Choose one with --rows.",
        ),
    ];
    cases.iter().for_each(|(content, words)| assert_refused(content, &[], words));
    assert_refused(CLEAN, &[("where", "class=z")], "no row matches --where “class=z”");
    assert_near(&series(cases[12].0, &[("rows", "test")])["overall"]["mean_confidence"], 0.2);
    assert_near(&series(cases[5].0, &[("scale", "5")])["overall"]["mean_confidence"], 2.0 / 3.0);
}

#[test]
fn a_name_that_says_percent_settles_small_values_or_is_pointed_out() {
    let rare = report("prob (%),outcome\n0.5,0\n0.2,0\n0.8,0\n2.5,1\n", &[]);
    assert_near(&rare["result"]["series"][0]["overall"]["mean_confidence"], 0.01);
    assert_eq!(each(&rare["notices"], "code"), json!(["percent_scale"]));
    let shares = report("prob (%),outcome\n0.5,0\n0.7,1\n", &[]);
    assert_near(&shares["result"]["series"][0]["overall"]["mean_confidence"], 0.6);
    assert_eq!(each(&shares["notices"], "code"), json!(["share_scale"]));
    assert_eq!(report("prob (%),outcome\n50%,0\n70%,1\n", &[])["notices"], json!([]));
}

#[test]
fn shares_among_percentages_are_pointed_out() {
    let said = |table: &str| report(table, &[])["notices"][0]["message"].to_string();
    assert!(said("p,correct\n90,1\n0.85,1\n70,0\n95,1\n0.6,0").contains("read as under 1%: 2."));
    assert!(!said("p,correct\n90,1\n0.85,0\n7,0\n95,1\n12,0").contains("under 1%"));
}

#[test]
fn classes_that_look_alike_stay_apart_with_a_notice() {
    let found = report(
        format!(
            "p,correct,class\n{}",
            "0.5,1,Law\n0.5,0,law\n0.5,1,a b\n0.5,1,a\u{a0}b\n0.5,1,7\n0.5,1,7.0\n0.5,1,c\n".repeat(5)
        ),
        &[],
    );
    assert_eq!(each(&found["result"]["series"][0]["classes"], "n"), json!([5, 5, 5, 5, 5, 5, 5]));
    assert_eq!((&found["notices"][0]["code"], &found["notices"][0]["count"]), (&json!("similar_names"), &json!(6)));
}

#[test]
fn a_fence_or_comment_above_a_json_document_is_named() {
    for text in ["```json\n[\n  {\"p\": 0.5, \"obs\": 1}\n]\n```", "// run 7\n{\"p\": [0.5],\n\"obs\": [1]}"] {
        assert_refused(text, &[], "a comment or a code fence stands above the JSON");
    }
    assert_near(&series("# run 7\np,obs\n0.5,1", &[])["overall"]["brier"], 0.25);
}

#[test]
fn an_accent_written_in_two_ways_gets_the_same_notice() {
    let found = report("p,correct,class\n0.5,1,caf\u{e9}\n0.5,0,cafe\u{301}\n0.5,0,cafe", &[]);
    assert_eq!((&found["notices"][0]["code"], &found["notices"][0]["count"]), (&json!("similar_names"), &json!(2)));
}
