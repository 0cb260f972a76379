//! Which rows of a long table are paired, in tables as people save them.

use crate::support::*;
use serde_json::{Value, json};

/// One call to the model. There are 12 items, each a grader and a job.
struct Call {
    row: usize,
    item: usize,
    repeat: usize,
    changed: bool,
}

/// The change lowers every item by 4 points or so, where the items span 55. `cells` gives the other columns.
fn table(header: &str, repeats: usize, cells: impl Fn(&Call) -> String) -> String {
    let line = |row: usize| {
        let call = Call { row, item: row / repeats % 12, repeat: row % repeats, changed: row >= 12 * repeats };
        let noise = 0.01 * (call.repeat as f64 - (repeats - 1) as f64 / 2.0);
        let p =
            0.2 + 0.05 * call.item as f64 + noise - f64::from(call.changed) * (0.03 + 0.01 * (call.item % 3) as f64);
        format!("{},{},{p:.4}\n", cells(&call), if call.changed { "older" } else { "baseline" })
    };
    format!("{header},variant,probability\n{}", (0..24 * repeats).map(line).collect::<String>())
}

fn item_columns(found: &Value) -> Vec<&str> {
    let roles = found["read_as"][0]["columns"].as_array().unwrap().iter();
    roles.filter(|role| role["role"] == "item").map(|role| role["column"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_paired(table: &str, options: Options<'_>, by: &[&str]) {
    let found = report(table, options);
    let score = &found["result"]["scores"][0];
    assert_eq!((item_columns(&found), &score["n_baseline"]), (by.to_vec(), &json!(12)));
    assert_near(&score["p_value"], 2.0 / 4096.0);
    assert_near(&score["shift"]["difference"], -0.04);
}

#[test]
fn the_fewest_columns_that_name_the_items_pair_them() {
    let by_two = table("job,grader", 1, |call| format!("j{},g{}", call.item % 4, call.item / 4));
    assert_paired(&by_two, &[], &["grader", "job"]);
    assert_paired(&by_two, &[("item", "job"), ("item", "grader")], &["grader", "job"]);
    assert_eq!(report(&by_two, &[])["notices"][0]["code"], "paired_by");
    let cluttered = table(",item,node,model,sector,cv,prompt,latency_ms,hired", 1, |&Call { row, item, .. }| {
        format!("{row},,,m,s{},cv{item},text {row},{},{}", item % 2, 100 + item, row % 5 == 0)
    });
    assert_paired(&cluttered, &[], &["cv"]);
    assert_paired(&table("sample", 1, |call| call.item.to_string()), &[], &["sample"]);
    let four = table("a,b,c,d", 1, |&Call { item, .. }| format!("{},{},{},{}", item & 1, item & 2, item & 4, item & 8));
    assert_paired(&four, &[], &["a", "b", "c", "d"]);
}

#[test]
fn repeats_are_averaged_first() {
    for counter in ["rep", "Trial No", "seed", "run_id", "epoch", "sample"] {
        let repeated = table(&format!("job,{counter}"), 3, |call| format!("j{},{}", call.item, call.repeat));
        assert_paired(&repeated, &[], &["job"]);
    }
    assert_paired(&table("item,rep", 3, |call| format!("{},{}", call.item, call.repeat)), &[], &["item"]);
    assert_paired(&table("job,seed", 3, |call| format!("j{},{}", call.item, 7 * call.row)), &[], &["job"]);
    assert_paired(&table("Unnamed: 0,job", 3, |call| format!("{},j{}", call.row, call.item)), &[], &["job"]);
    let with_a_result =
        table("job,rep,shortlisted", 3, |call| format!("j{},{},{}", call.item, call.repeat, call.row % 5 < 2));
    assert_paired(&with_a_result, &[], &["job"]);
}

#[test]
fn the_order_of_the_rows_changes_nothing() {
    let forwards = table("job,rep", 3, |call| format!("j{},{}", call.item, call.repeat));
    let mut lines: Vec<&str> = forwards.lines().collect();
    lines[1..].reverse();
    assert_eq!(report(&forwards, &[])["result"], report(lines.join("\n"), &[])["result"]);
}

#[test]
fn counters_results_and_strangers_pair_nothing() {
    let own = |call: &Call| call.item.to_string();
    let tables = [
        table("trial", 1, own),
        table("rank", 1, own),
        table("cv,sex", 1, |call| format!("cv{},{}", call.row, call.item % 2)),
    ];
    for table in tables {
        let score = &report(table, &[])["result"]["scores"][0];
        assert_eq!((&score["paired"], &score["n_baseline"]), (&json!(false), &json!(12)));
    }
    // Each variant has items of its own, whose repeats still count once.
    let strangers = table("cv,rep", 3, |call| format!("cv{},{}", call.row / 3, call.repeat));
    let score = &report(strangers, &[])["result"]["scores"][0];
    assert_eq!((&score["paired"], &score["n_baseline"]), (&json!(false), &json!(12)));
}

#[test]
fn an_unpaired_test_of_pairable_samples_says_so() {
    let says_so = |found: Value| {
        assert_eq!(found["result"]["scores"][0]["paired"], false);
        each(&found["findings"], "code").as_array().unwrap().contains(&json!("looks_pairable"))
    };
    let by_job = |repeats| table("job", repeats, |call| format!("j{}", call.item));
    assert!(says_so(report(by_job(1), &[("item", "")])) && says_so(report(by_job(3), &[])));
    let items = [0.1, 0.8, 0.3, 0.6, 0.2, 0.9, 0.5, 0.4];
    let nested = |changed: &[f64]| report(super::probe(&items, &[changed]).to_string(), &[]);
    assert!(says_so(nested(&items.map(|p| p - 0.02))) && !says_so(nested(&[0.5, 0.4, 0.9, 0.1, 0.3, 0.6, 0.8, 0.2])));
}

#[test]
fn items_without_a_partner_are_left_out_and_counted() {
    let table = table("job", 1, |call| format!("j{}", call.item)) + "extra,baseline,0.9\nother,older,0.1\n,older,0.1\n";
    assert_paired(&table, &[], &["job"]);
    assert_eq!(report(&table, &[])["notices"][1]["count"], 3);
}
