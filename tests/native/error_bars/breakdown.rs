//! Error bars with weights and counts, and their groups, slices and periods.

use super::{errors, in_form, overall, table};
use crate::support::*;
use serde_json::{Value, json};

/// Errors under a deviation of 1, each with a weight or a count.
const MASSED: [(f64, u32); 5] = [(1.0, 1), (-2.0, 4), (0.5, 2), (3.0, 1), (-0.25, 2)];

/// Every figure that is a plain average, in the metrics and in the charts.
fn estimates(series: &Value) -> Vec<f64> {
    let (metrics, picture) = (&series["overall"], &series["pictures"][0]);
    let own = ["nees", "offset", "crps", "pinball", "interval_score"].map(|key| metrics[key].clone());
    let lists = [
        own.into_iter().collect(),
        each(&metrics["coverage"], "share"),
        each(&metrics["coverage"], "mean_width"),
        each(&each(&metrics["coverage"], "test"), "widen"),
        each(&picture["histogram"], "share"),
        each(&picture["spread"], "actual"),
    ];
    lists.iter().flat_map(|list| list.as_array().unwrap()).filter_map(Value::as_f64).collect()
}

#[test]
fn weights_and_counts_give_the_estimates_of_repeated_rows() {
    let repeated: Vec<f64> = MASSED.iter().flat_map(|&(error, times)| vec![error; times as usize]).collect();
    for form in 0..3 {
        let (wanted, plain) = (series(in_form(&repeated, form), &[]), in_form(&MASSED.map(|row| row.0), form));
        for (column, unit, n) in [("sample_weight", 1.0, 5), ("sample_weight", 1024.0, 5), ("count", 1.0, 10)] {
            let (header, lines) = plain.split_once('\n').unwrap();
            let line = |(line, (_, mass)): (&str, (f64, u32))| format!("{line},{}", f64::from(mass) * unit);
            let found = series(table(&format!("{header},{column}"), lines.lines().zip(MASSED), line), &[]);
            assert_eq!(found["overall"]["n"], n);
            assert_eq!(estimates(&found).len(), estimates(&wanted).len());
            estimates(&found)
                .into_iter()
                .zip(estimates(&wanted))
                .for_each(|(got, want)| assert_near(&json!(got), want));
        }
    }
    // (1 + 4 × 4 + 2 × 0.25 + 9 + 2 × 0.0625) / 10
    let named = table("error,std,w", MASSED, |(error, weight)| format!("{error},1,{weight}"));
    assert_near(&overall(named, &[("weight", "w")])["nees"], 2.6625);
}

#[test]
fn unequal_weights_cost_rows_and_counts_add_them() {
    let errors = errors(&mut Dice::new(3), 1000, 0.0);
    let effective = |column: &str, mass: fn(usize) -> u64| {
        let line = |(row, error): (usize, &f64)| format!("{error:.4},1,{}", mass(row));
        let content = table(&format!("error,std,{column}"), errors.iter().enumerate(), line);
        overall(content, &[])["effective_n"].as_f64().unwrap()
    };
    // Kish's size for 900 weights of 1 and 100 of 11 is 2,000² / 13,000.
    let kept = effective("sample_weight", |row| if row % 10 == 0 { 11 } else { 1 }) / effective("sample_weight", |_| 7);
    assert!((kept - 4.0 / 13.0).abs() < 1e-9, "{kept}");
    assert_eq!(effective("count", |_| 1_000_000_000), 1e12);
}

#[test]
fn a_comparison_is_weighted() {
    // The intervals hold, so each score is the width: a is 2 narrower in the heavy row, and 1 wider in the others.
    let file = |widths: [f64; 3]| {
        let line = |(id, weight): (usize, u32)| format!("{id},0,{},{},{weight}", -widths[id] / 2.0, widths[id] / 2.0);
        table("id,y,lower_90,upper_90,sample_weight", [8, 1, 1].into_iter().enumerate(), line)
    };
    let files = [("a.csv", file([2.0, 3.0, 3.0])), ("b.csv", file([4.0, 2.0, 2.0]))];
    let report = report_of(&files.each_ref().map(|(name, text)| (*name, text.as_bytes())), &[("against", "b.csv")]);
    assert_near(&report["result"]["comparisons"][0]["difference"], -1.4);
    assert_near(&report["result"]["gate"]["series"][0]["overall"]["difference"], -1.4 / 3.6);
}

#[test]
fn blanks_are_a_group_and_a_small_group_is_not_listed() {
    let zone =
        |row: usize| ["north", "north", "", "north", ""].get(row % 6).unwrap_or(if row < 24 { &"isles" } else { &"" });
    let bars =
        table("zone,error,std", 0..30, |row| format!("{},{},2", zone(row), if zone(row).is_empty() { 3 } else { 1 }));
    let grouping = &series(bars, &[("attribute", "zone")])["groups"][0];
    assert_eq!(each(&grouping["rows"], "name"), json!(["(blank)", "north"]));
    assert_eq!((each(&grouping["rows"], "n"), each(&grouping["rows"], "nees")), (json!([11, 15]), json!([2.25, 0.25])));
    assert_eq!(grouping["groups_left_out"], 1);

    let line = |row: usize| format!("{},0.9,{}", ["a", ""][row % 2], u8::from(row % 20 > 1 && row % 4 != 1));
    let found = series(table("zone,confidence,correct", 0..800, line), &[("attribute", "zone")]);
    assert_eq!(found["slices"][0]["where"], json!(["zone=(blank)"]));
}

/// 2,400 rows over twelve days, in one of the three forms. Those that are `faulty` have errors twice as large.
fn planted(form: usize, faulty: fn(usize) -> bool) -> String {
    let honest = errors(&mut Dice::new(5), 2400, 0.0);
    let errors: Vec<f64> = honest.iter().enumerate().map(|(row, z)| if faulty(row) { 2.0 * z } else { *z }).collect();
    let plain = in_form(&errors, form);
    let (header, lines) = plain.split_once('\n').unwrap();
    table(&format!("day,t,plan,shop,{header}"), lines.lines().enumerate(), |(row, line)| {
        format!("2026-03-{:02},{row},{},{},{line}", 1 + row / 200, ["free", "paid"][row % 2], ["a", "b", "c"][row % 3])
    })
}

#[test]
fn a_fault_in_a_group_or_a_slice_is_found() {
    for form in 0..3 {
        let named = [("attribute", "plan"), ("attribute", "shop")];
        let found = report(planted(form, |row| row % 3 == 2), &named[1..]);
        assert_eq!(finding(&found, "group_off")["lead"], "Off in 1 of 3 groups: “c”.");
        let content = planted(form, |row| row % 6 == 0);
        let (asked, unasked) = (report(&content, &named), report(&content, &[]));
        for (found, tone) in [(asked, "problem"), (unasked, "unknown")] {
            let slices = &found["result"]["series"][0]["slices"];
            assert_eq!(each(slices, "where"), json!([["plan=free", "shop=a"]]), "form {form}");
            assert_eq!((&slices[0]["n"], &slices[0]["verdict"]), (&json!(400), &json!("too_narrow")));
            assert_eq!(finding(&found, "slice_off")["tone"], tone);
        }
        // A fault of the whole is no slice.
        assert_eq!(series(planted(form, |_| true), &named)["slices"], json!([]));
    }
}

#[test]
fn a_fault_in_time_is_found_if_the_time_is_named() {
    for form in 0..3 {
        let lead =
            |faulty, time, code| finding(&report(planted(form, faulty), &[("time", time)]), code)["lead"].clone();
        assert_eq!(lead(|row| row >= 1600, "day", "drift"), "Too narrow since 2026-03-09.");
        assert_eq!(lead(|row| row >= 1680, "t", "drift"), "Too narrow since “t” = 1680.");
        assert_eq!(lead(|row| row / 200 == 4, "day", "period_off"), "Off in 1 of 12 periods: “2026-03-05”.");
    }
    assert_eq!(series(planted(0, |_| false), &[])["periods"], json!([]));
}

#[test]
fn the_export_shows_periods_slices_and_groups_and_verifies() {
    let desk = Desk::new();
    desk.put("bars.csv", planted(0, |row| row % 6 == 0));
    desk.ok(&[
        "report",
        "bars.csv",
        "--attribute",
        "plan",
        "--attribute",
        "shop",
        "--time",
        "day",
        "--output",
        "bars.html",
    ]);
    let page = std::fs::read_to_string(desk.path("bars.html")).unwrap();
    for words in ["Widening factor over time", "Every slice", "By plan × shop", "Actual over stated error, by group"] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains("data-rows=") && !page.contains("Selection rates"));
    desk.ok(&["verify", "bars.html", "bars.csv"]);
}
