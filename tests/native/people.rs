//! Nobody is named unasked.

use crate::support::*;
use serde_json::{Value, json};

/// Twelve values of `column`, on 100 answers each. Those with the first are far too confident.
fn table(column: &str, value: impl Fn(usize) -> String) -> String {
    let row = |row: usize| {
        format!("\"{}\",0.8,{}\n", value(row % 12), row / 12 % 10 < if row.is_multiple_of(12) { 3 } else { 8 })
    };
    format!("{column},confidence,correct\n{}", (0..1200).map(row).collect::<String>())
}

const NAMES: [&str; 12] = [
    "Maria Rossi",
    "Tunde Bello",
    "John Park",
    "Ilse Vogt",
    "Priya Nair",
    "Oisin Ward",
    "Sara Holm",
    "Teo Marin",
    "Wei Lin",
    "Bao Tran",
    "Yara Saad",
    "Niko Laine",
];

#[test]
fn people_ids_and_free_text_enter_no_report_whatever_their_column_is_called() {
    let values: [fn(usize) -> String; 6] = [
        |at| format!("someone{at}@mail.example"),
        |at| format!("+1 202 555 01{at:02}"),
        |at| NAMES[at].to_owned(),
        |at| format!("请帮我查一下第{at}个包裹现在到了哪里"),
        |at| format!("ac9e1f7b-52d0-4c1e-9a55-0d3f{at:08}"),
        |at| format!("Decide whether the claim of case {at} should be paid"),
    ];
    for (value, column) in values.iter().flat_map(|value| ["task", "model", "x"].map(|column| (value, column))) {
        let found = report(table(column, value), &[]);
        assert!(!found.to_string().contains(&value(0)), "{column}: {}", value(0));
        assert!(notices(&found, "personal_columns").contains(column), "{column}: {}", value(0));
    }
    let handles = table("annotator", |at| format!("zq{}", ["x", "y", "z"][at % 3].repeat(1 + at / 3)));
    assert!(!report(handles, &[]).to_string().contains("zqx"));
    assert!(report(table("x", |at| format!("shop {at}")), &[]).to_string().contains("x=shop 0"));
}

#[test]
fn such_a_column_is_used_once_it_is_named_and_the_export_says_so() {
    let desk = Desk::new();
    desk.put("in.csv", table("email", |at| format!("someone{at}@mail.example")));
    for flag in ["--class", "--attribute", "--series"] {
        let page = desk.ok(&["report", "in.csv", flag, "email", "--output", "-"]);
        assert!(page.contains("someone0@") && page.contains("This report holds values of “email”"), "{flag}");
    }
}

#[test]
fn error_bars_and_decay_name_nobody_either() {
    let errors: String =
        (0..300).map(|row| format!("p{}@mail.example,{},1\n", row % 3, (row * 7 % 11) as f64 / 3.0)).collect();
    let turns: String =
        (0..60).map(|row| format!("p{}@mail.example,c{},{},grounded\n", row % 2, row % 6, row / 6)).collect();
    for content in [format!("group,error,std\n{errors}"), format!("group,conversation,turn,label\n{turns}")] {
        assert!(!report(content, &[]).to_string().contains("@mail"));
    }
}

#[test]
fn a_prompt_that_repeats_is_a_cluster() {
    let found = series(table("task", |at| format!("Decide whether the claim of case {at} should be paid")), &[]);
    assert_eq!((&found["overall"]["clusters"], &found["classes"]), (&json!(12), &json!([])));
}

#[test]
fn small_classes_are_judged_together_and_small_periods_are_not_listed() {
    let rare: String = (0..30).map(|class| format!("2026-01-{:02},rare {class},0.9,0,2\n", 2 + class)).collect();
    let content =
        format!("day,class,confidence,correct,count\n2026-01-01,usual,0.7,1,7000\n2026-01-01,usual,0.7,0,3000\n{rare}");
    let found = report(content, &[("time", "day")]);
    let series: &Value = &found["result"]["series"][0];
    assert_eq!(each(&series["classes"], "name"), json!(["(small classes)", "usual"]));
    assert_eq!((&series["classes"][0]["n"], &series["classes"][0]["verdict"]), (&json!(60), &json!("too_high")));
    assert_eq!((each(&series["periods"], "name"), &series["drift"]["since"]["n"]), (json!(["2026-01-01"]), &json!(60)));
    assert!(!found.to_string().contains("rare"));
}

#[test]
fn a_horizon_and_a_bad_value_name_nobody() {
    let rows: String = (0..600).map(|row| format!("{},0,1,{}\n", row % 7 - 3, NAMES[row as usize % 12])).collect();
    assert!(!report(format!("y,mean,sd,horizon\n{rows}"), &[]).to_string().contains(NAMES[0]));
    let with = |value: &str| report(format!("{}shop 1,{value},1\n", table("x", |at| format!("shop {at}"))), &[]);
    assert!(!with("ask maria@mail.example").to_string().contains("maria"));
    assert!(notices(&with("unsure"), "row_skipped").contains("unsure"));
}

#[test]
fn seasons_and_versions_are_labels() {
    let values: [fn(usize) -> String; 2] = [|at| format!("{}-{}", 2011 + at, 2012 + at), |at| format!("1.2.0.{at}")];
    for value in values {
        assert!(report(table("x", value), &[]).to_string().contains(&format!("x={}", value(0))));
    }
}
