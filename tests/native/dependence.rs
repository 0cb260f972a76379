//! Clusters, weights, and the error rate of a whole report.

use crate::support::*;
use serde_json::{Value, json};

/// Independent answers, as rows of `confidence,correct` with `rest` after each.
fn answers(dice: &mut Dice, rows: usize, excess: f64, rest: &str) -> String {
    let row = |_| {
        let p = dice.confidence();
        format!("{p},{}{rest}\n", dice.chance(p - excess))
    };
    (0..rows).map(row).collect()
}

/// Questions asked several times. Nine answers in ten share their question's luck.
fn epochs(dice: &mut Dice, questions: usize, epochs: usize, excess: f64) -> String {
    let mut table = "id,confidence,correct\n".to_owned();
    for question in 0..questions {
        let (p, luck) = (dice.confidence(), dice.uniform());
        for _ in 0..epochs {
            let draw = if dice.chance(0.9) { luck } else { dice.uniform() };
            table += &format!("q{question},{p},{}\n", draw < p - excess);
        }
    }
    table
}

fn classes(dice: &mut Dice, count: usize, excess: f64) -> String {
    let class = |class| answers(dice, 45, if class == 7 { excess } else { 0.0 }, &format!(",c{class}"));
    "confidence,correct,class\n".to_owned() + &(0..count).map(class).collect::<String>()
}

/// How many of `runs` reports have a problem.
fn problems(runs: u64, table: impl Fn(&mut Dice) -> String) -> usize {
    (0..runs).filter(|&seed| report(table(&mut Dice::new(seed)), &[])["status"] == "problem").count()
}

#[test]
fn honest_reports_seldom_have_a_problem() {
    // Each bound is one that a true rate of 5% would pass 97 times in 100.
    assert!(problems(100, |dice| "confidence,correct\n".to_owned() + &answers(dice, 45, 0.0, "")) <= 9);
    assert!(problems(60, |dice| epochs(dice, 100, 5, 0.0)) <= 6);
    assert!(problems(100, |dice| epochs(dice, 12, 10, 0.0)) <= 9);
    assert!(problems(12, |dice| classes(dice, 57, 0.0)) <= 2);
}

#[test]
fn planted_faults_are_found() {
    assert!(problems(20, |dice| "confidence,correct\n".to_owned() + &answers(dice, 400, 0.1, "")) >= 17);
    assert!(problems(20, |dice| epochs(dice, 100, 5, 0.2)) >= 17);
    let found = series(classes(&mut Dice::new(1), 57, 0.45), &[]);
    let off = found["classes"].as_array().unwrap().iter().filter(|class| class["verdict"] == "too_high");
    assert_eq!(off.map(|class| &class["name"]).collect::<Vec<_>>(), ["c7"]);
}

fn width(interval: &Value) -> f64 {
    interval[1].as_f64().unwrap() - interval[0].as_f64().unwrap()
}

#[test]
fn copies_of_every_row_change_no_estimate_and_narrow_nothing() {
    let rows = answers(&mut Dice::new(3), 300, 0.0, "");
    let table = |copies| {
        let rows = rows.lines().enumerate().map(|(id, row)| format!("{id},{row}\n").repeat(copies));
        "id,confidence,correct\n".to_owned() + &rows.collect::<String>()
    };
    let (once, clustered, unaware) =
        (series(table(1), &[]), series(table(8), &[]), series(table(8), &[("cluster", "")]));
    assert_eq!((&clustered["overall"]["n"], &clustered["overall"]["clusters"]), (&json!(2400), &json!(300)));
    for key in ["gap", "brier", "ece", "auroc"] {
        assert_near(&clustered["overall"][key], once["overall"][key].as_f64().unwrap());
    }
    let sizes = |series: &Value| {
        let (overall, band) = (&series["overall"], &series["overall"]["corp"]["band"][20]);
        let point = &series["coverage"]["points"][0];
        [
            width(&overall["gap_interval"]),
            width(&overall["brier_interval"]),
            width(&overall["bins"][2]["interval"]),
            overall["ece_floor"]["mean"].as_f64().unwrap(),
            band[2].as_f64().unwrap() - band[1].as_f64().unwrap(),
            point["accuracy"].as_f64().unwrap() - point["lower_bound"].as_f64().unwrap(),
        ]
    };
    for ((once, clustered), unaware) in sizes(&once).into_iter().zip(sizes(&clustered)).zip(sizes(&unaware)) {
        assert!((0.8..1.25).contains(&(clustered / once)) && unaware < 0.7 * once, "{once}, {clustered}, {unaware}");
    }
}

#[test]
fn weights_weigh_every_estimate_and_n_stays_the_rows() {
    let overall = &series("y_prob,y_true,sample_weight\n0.8,1,3\n0.6,0,1\n0.4,1,0.5\n0.2,0,0.5", &[])["overall"];
    assert_eq!(overall["n"], 4);
    assert_near(&overall["accuracy"], 3.5 / 5.0);
    assert_near(&overall["brier"], (3.0 * 0.04 + 0.36 + 0.5 * 0.36 + 0.5 * 0.04) / 5.0);
    assert_near(&overall["log_loss"], -(3.5 * 0.8f64.ln() + 1.5 * 0.4f64.ln()) / 5.0);
    // Of the weighted pairs of a hit and a miss, only 0.4 against 0.6 is in the wrong order.
    assert_near(&overall["auroc"], 1.0 - 0.5 / (3.5 * 1.5));
    assert_eq!(each(&overall["bins"], "n"), json!([1, 1, 1, 1]));
}

#[test]
fn a_few_heavy_rows_leave_little_evidence() {
    let table =
        |heavy| format!("p,correct,count,sample_weight\n0.9,1,899,1\n0.9,0,99,1\n0.9,0,1,{heavy}\n0.9,1,1,{heavy}");
    assert_eq!(series(table(1), &[])["overall"]["verdict"], "holds");
    assert_eq!(series(table(500), &[])["overall"]["verdict"], "too_few");
}

#[test]
fn the_order_of_clustered_and_weighted_rows_changes_nothing() {
    let mut dice = Dice::new(5);
    let mut rows: Vec<String> =
        (0..400).map(|row| format!("{},{},{}", row % 90, 1 + row % 7, answers(&mut dice, 1, 0.0, ""))).collect();
    let result = |rows: &[String]| {
        report(format!("id,sample_weight,confidence,correct\n{}", rows.concat()), &[])["result"].take()
    };
    let before = result(&rows);
    rows.sort();
    assert_eq!(result(&rows), before);
}

#[test]
fn classes_chosen_by_the_outcome_get_no_verdict() {
    let found = report("y_prob,y_true,count\n0.7,1,700\n0.7,0,300", &[("class", "y_true")]);
    assert_eq!(each(&found["result"]["series"][0]["classes"], "verdict"), json!([null, null]));
    assert_eq!(found["status"], "ok");
    assert!(each(&found["findings"], "code").as_array().unwrap().contains(&json!("classes_by_outcome")));
}

#[test]
fn the_best_of_many_is_named_only_if_it_beats_the_next() {
    let advice = |blur: f64| {
        let mut dice = Dice::new(2);
        let row = |_| {
            let p = dice.confidence();
            let blurred = [0.3, 0.3, 0.3, 0.3, 0.3, 0.3, blur, 0.02]
                .map(|blur| format!("{:.3}", (p + blur * (2.0 * dice.uniform() - 1.0)).clamp(0.01, 0.99)));
            format!("{},{}\n", blurred.join(","), dice.chance(p))
        };
        let mut found = report("a,b,c,d,e,f,g,h,outcome\n".to_owned() + &(0..1500).map(row).collect::<String>(), &[]);
        assert!(
            found["result"]["comparisons"].as_array().unwrap().iter().any(|pair| pair["a"] == "g" && pair["b"] == "h")
        );
        let findings = found["findings"].as_array_mut().unwrap();
        findings.iter_mut().find(|finding| finding["evidence"] == "comparison").unwrap()["code"].take()
    };
    assert_eq!([advice(0.02), advice(0.3)], ["no_best_series", "best_series"]);
}

/// Two runs on the same questions in 57 classes. In the new one, class 7 states `worse` too much.
fn two_runs(seed: u64, worse: f64) -> Value {
    let mut dice = Dice::new(seed);
    let chances: Vec<f64> = (0..57 * 40).map(|_| dice.confidence() - 0.3).collect();
    let [old, new] = [0.0, worse].map(|worse| {
        let row = |(id, &p): (usize, &f64)| {
            let stated = if id % 57 == 7 && worse > 0.0 { worse } else { p };
            format!("{id},c{},{stated:.3},{}\n", id % 57, dice.chance(p))
        };
        "id,class,confidence,correct\n".to_owned() + &chances.iter().enumerate().map(row).collect::<String>()
    });
    report_of(&[("old", old.as_bytes()), ("new", new.as_bytes())], &[("against", "old")])
}

#[test]
fn the_gate_passes_equal_models_and_fails_one_worse_class() {
    assert!((0..12).filter(|&seed| two_runs(seed, 0.0)["status"] == "problem").count() <= 2);
    let worse = two_runs(1, 0.99);
    assert_eq!((&worse["status"], &worse["findings"][0]["code"]), (&json!("problem"), &json!("regression")));
    assert!(worse["findings"][0]["lead"].as_str().unwrap().ends_with("in “c7”."));
}

#[test]
fn a_fault_that_both_series_share_does_not_fail_the_gate() {
    let table = "id,confidence,correct\n".to_owned()
        + &(0..2000).map(|id| format!("{id},0.9,{}\n", id % 2)).collect::<String>();
    let files = [("old", table.as_bytes()), ("new", table.as_bytes())];
    assert_eq!(report_of(&files, &[])["status"], "problem");
    let gated = report_of(&files, &[("against", "runs/old")]);
    assert_eq!((&gated["status"], &gated["findings"][0]["code"]), (&json!("ok"), &json!("no_regression")));
    assert!(credence::analyze(&files, &[("against", "older")]).unwrap_err().to_string().contains("“old”, “new”"));
}
