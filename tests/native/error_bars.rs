//! The error-bars audit: its figures, its verdicts and its report.

mod breakdown;
mod rates;
mod reading;
mod stakes;

use crate::support::*;
use serde_json::{Value, json};

/// Six rows of truth, mean and deviation, on which outside tools were run.
const ROWS: [[f64; 3]; 6] =
    [[10.0, 9.0, 1.0], [12.5, 13.0, 0.5], [7.0, 7.0, 2.0], [3.2, 5.0, 1.5], [-1.0, -4.5, 1.25], [8.0, 8.4, 0.8]];

fn table<T>(header: &str, rows: impl IntoIterator<Item = T>, line: impl FnMut(T) -> String) -> String {
    [header.to_owned()].into_iter().chain(rows.into_iter().map(line)).map(|line| line + "\n").collect()
}

fn six_rows(header: &str) -> String {
    table(header, ROWS, |[y, mean, sd]| format!("{y},{mean},{sd}"))
}

fn overall(content: impl AsRef<[u8]>, options: Options<'_>) -> Value {
    series(content, options)["overall"].take()
}

fn normal(dice: &mut Dice) -> f64 {
    (-2.0 * (1.0 - dice.uniform()).ln()).sqrt() * (std::f64::consts::TAU * dice.uniform()).cos()
}

/// Student's t, scaled to a variance of 1.
fn student(dice: &mut Dice, degrees: u32) -> f64 {
    normal(dice) / ((0..degrees).map(|_| normal(dice).powi(2)).sum::<f64>() / f64::from(degrees - 2)).sqrt()
}

/// Standard normal errors that keep `memory` of the one before.
fn errors(dice: &mut Dice, n: usize, memory: f64) -> Vec<f64> {
    let mut z = normal(dice);
    let next = || {
        z = memory * z + (1.0 - memory * memory).sqrt() * normal(dice);
        z
    };
    std::iter::repeat_with(next).take(n).collect()
}

/// The same errors under a deviation of 1, and under 90% bounds and quantiles that say as much.
fn three_forms(errors: &[f64]) -> [String; 3] {
    [0, 1, 2].map(|form| in_form(errors, form))
}

fn in_form(errors: &[f64], form: usize) -> String {
    let (header, stated) = [
        ("y,mean,sd", "0,1"),
        ("y,lower_90,upper_90", "-1.645,1.645"),
        ("y,q0.05,q0.25,q0.5,q0.75,q0.95", "-1.645,-0.6745,0,0.6745,1.645"),
    ][form];
    table(header, errors, |error| format!("{error:.4},{stated}"))
}

#[test]
fn a_deviation_agrees_with_scoringrules_and_uncertainty_toolbox() {
    // crps_normal of scoringrules 0.10.0; crps_gaussian and get_proportion_in_interval of uncertainty-toolbox 0.1.1.
    let metrics = overall(six_rows("y_true,y_pred,y_std"), &[]);
    assert_near(&metrics["crps"], 0.925_810_588_332_523_7);
    assert_near(&metrics["nees"], 11.53 / 6.0);
    assert_eq!(each(&metrics["coverage"], "level"), json!([0.5, 0.8, 0.9, 0.95, 0.99]));
    assert_eq!(each(&metrics["coverage"], "share"), json!([2.0, 5.0, 5.0, 5.0, 5.0].map(|inside| inside / 6.0)));
    assert_near(&metrics["coverage"][3]["mean_width"], 2.0 * 1.959_963_984_540_054 * 7.05 / 6.0);
    assert!(metrics["pinball"].is_null() && metrics["interval_score"].is_null());
}

#[test]
fn bounds_and_quantiles_agree_with_scoringrules() {
    // interval_score and quantile_score of scoringrules 0.10.0. Two truths lie on a bound, and count as inside.
    let line = |[y, mean, sd]: [f64; 3]| format!("{y},{},{mean},{}", mean - sd, mean + sd);
    let bounds = overall(table("y,lower,yhat,upper", ROWS, line), &[("level", "0.8")]);
    assert_near(&bounds["interval_score"], 6.6);
    assert_near(&bounds["coverage"][0]["share"], 4.0 / 6.0);
    let quantiles = overall(table("y,p10,p50,p90", ROWS, line), &[]);
    assert_near(&quantiles["pinball"], 0.42);
    assert_eq!(quantiles["coverage"][0]["level"], 0.8);
    assert!([&bounds, &quantiles].iter().all(|metrics| metrics["nees"].is_null() && metrics["crps"].is_null()));
}

#[test]
fn each_fault_has_its_verdict_in_every_form() {
    let honest = errors(&mut Dice::new(1), 8000, 0.0);
    for (rows, scale, offset, verdict) in [
        (1000, 1.0, 0.0, "holds"),
        (1000, 2.0, 0.0, "too_narrow"),
        (1000, 0.5, 0.0, "too_wide"),
        (1000, 1.0, 1.5, "off_centre"),
        (8000, 1.06, 0.0, "slight"),
        (12, 1.0, 0.0, "too_few"),
    ] {
        let errors: Vec<f64> = honest[..rows].iter().map(|z| scale * z + offset).collect();
        for form in three_forms(&errors) {
            assert_eq!(overall(&form, &[])["verdict"], verdict, "{}", &form[..20]);
        }
    }
}

#[test]
fn the_finding_says_how_often_and_how_much_wider() {
    let errors: Vec<f64> = errors(&mut Dice::new(2), 4000, 0.0).iter().map(|z| 2.0 * z).collect();
    for form in three_forms(&errors) {
        let text = report(form, &[])["findings"][0]["text"].as_str().unwrap().to_owned();
        assert!(text.starts_with("The error bars are too narrow. The 90% intervals hold "), "{text}");
        assert!(text.contains("They should be about twice as wide.") && text.len() < 280, "{text}");
    }
}

#[test]
fn a_filter_that_goes_wrong_halfway_is_not_excused_as_memory() {
    let mut errors = errors(&mut Dice::new(3), 2000, 0.0);
    errors[1000..].iter_mut().for_each(|z| *z *= 2.0);
    assert_eq!(overall(&three_forms(&errors)[0], &[])["verdict"], "too_narrow");
}

#[test]
fn rows_count_in_the_order_of_their_time() {
    let errors = errors(&mut Dice::new(4), 1001, 0.95);
    let line = |row: usize| format!("2026-03-07T12:00:{:05.2}Z,{},1", row as f64 / 100.0, errors[row]);
    let ordered = series(table("time,error,std", 0..1001, line), &[]);
    assert_eq!(series(table("time,error,std", (0..1001).map(|row| row * 383 % 1001), line), &[]), ordered);
    assert!(ordered["overall"]["effective_n"].as_f64().unwrap() < 100.0);
}

#[test]
fn a_repeated_id_is_one_cluster_and_changes_no_estimate() {
    let errors = errors(&mut Dice::new(5), 101, 0.0);
    let rows = table("id,error,std", 0..505, |row| format!("q{},{},1", row % 101, errors[row % 101]));
    let (clustered, apart) = (overall(&rows, &[]), overall(&rows, &[("cluster", "")]));
    assert_eq!((&clustered["clusters"], &clustered["nees"]), (&json!(101), &apart["nees"]));
    assert!(clustered["effective_n"].as_f64().unwrap() < 101.1 && apart["clusters"].is_null());
}

#[test]
fn a_faulty_class_is_named_wherever_its_rows_stand() {
    let errors = errors(&mut Dice::new(6), 900, 0.0);
    let line = |row: usize| format!("c{},{},1", row / 300, errors[row] * if row >= 600 { 2.0 } else { 1.0 });
    let series = series(table("class,error,std", 0..900, line), &[]);
    assert_eq!(each(&series["classes"], "verdict"), json!(["holds", "holds", "too_narrow"]));
    assert!(series["overall"]["effective_n"].as_f64().unwrap() > 450.0);
}

#[test]
fn axes_that_are_off_in_opposite_ways_do_not_cancel() {
    let mut dice = Dice::new(7);
    let row = |_| {
        let truth = [1.35 * normal(&mut dice), 0.42 * normal(&mut dice)];
        json!({"estimate": [0, 0], "truth": truth, "covariance": [1, 0, 1]})
    };
    let report = report((0..600).map(row).collect::<Value>().to_string(), &[]);
    assert_eq!(each(&report["result"]["series"][0]["axes"], "verdict"), json!(["too_narrow", "too_wide"]));
    assert_eq!(report["findings"][0]["code"], "axis_off");
}

#[test]
fn a_truth_on_a_bound_does_not_make_counts_too_wide() {
    let mut dice = Dice::new(8);
    let counts = table("y,q0.1,q0.5,q0.9", 0..400, |_| format!("{},0,0,0", 2 * u8::from(dice.chance(0.05))));
    assert_eq!(report(counts, &[])["status"], "ok");
}

/// Forecasts of the same truths, with this much noise added to the estimates, in units of `unit`.
fn forecasts(noise: f64, unit: f64, rows: impl Iterator<Item = usize>) -> String {
    let [truths, extra] = [9, 10].map(|seed| errors(&mut Dice::new(seed), 500, 0.0));
    let line =
        |row: usize| format!("{row},{},{},{}", unit * truths[row], unit * noise * extra[row], unit * noise.hypot(1.0));
    table("id,y_true,y_pred,y_std", rows, line)
}

#[test]
fn series_pair_on_their_ids_and_the_margin_is_a_share_of_the_score() {
    let desk = Desk::new();
    for unit in [1e-4, 1e4] {
        desk.put("old.csv", forecasts(0.0, unit, 0..500)).put("new.csv", forecasts(0.7, unit, (20..500).rev()));
        let check =
            |against, margin| desk.run(&["check", "old.csv", "new.csv", "--against", against, "--margin", margin]);
        assert_eq!(
            [check("old.csv", "0.02"), check("old.csv", "0.5"), check("new.csv", "0.02")].map(|run| run.status),
            [4, 0, 0]
        );
    }
    let report: Value = serde_json::from_str(&desk.ok(&["analyze", "old.csv", "new.csv"])).unwrap();
    assert_eq!(report["result"]["comparisons"][0]["n_paired"], 480);
    assert!(each(&report["findings"], "lead").as_array().unwrap().contains(&json!("“old.csv” scores best.")));
}

#[test]
fn rows_pair_by_position_only_if_their_truths_agree() {
    let [a, b] = [11, 12].map(|seed| three_forms(&errors(&mut Dice::new(seed), 50, 0.0))[0].clone());
    for [a, b] in [[&a[..], &b], ["error,std\n1,1\n-2,1\n"; 2]] {
        let report = report_of(&[("a", a.as_bytes()), ("b", b.as_bytes())], &[]);
        assert_eq!(report["result"]["comparisons"][0]["paired"], false);
    }
}

#[test]
fn the_result_does_not_grow_with_the_rows() {
    let lines =
        |rows| format!("{:#}", series(&three_forms(&errors(&mut Dice::new(13), rows, 0.0))[0], &[])).lines().count();
    assert_eq!(lines(1000), lines(10_000));
}

#[test]
fn every_form_exports_reopens_and_verifies() {
    let desk = Desk::new();
    let state = "{\"estimate\":[0,0],\"truth\":[1,2],\"covariance\":[4,2,3]}\n".repeat(3);
    let samples = ["regression", "trajectory"]
        .map(|name| std::fs::read_to_string(sample(&format!("simulated-{name}.csv"))).unwrap());
    let extremes = ["error,std\n0,1\n".to_owned(), "y,p5,p95\n3,1,1\n4,1,1\n".to_owned(), state];
    for source in three_forms(&errors(&mut Dice::new(14), 60, 0.0)).into_iter().chain(samples).chain(extremes) {
        desk.put("source", &source).ok(&["analyze", "source", "--output", "saved.json"]);
        desk.ok(&["report", "saved.json", "--output", "reopened.html"]);
        desk.ok(&["verify", "reopened.html", "source"]);
        let page = std::fs::read_to_string(desk.path("reopened.html")).unwrap();
        assert!(page.matches("<figure").count() >= 4 && page.contains("Angles are not wrapped"));
        assert_eq!(desk.put("source", source + "\n\n").run(&["verify", "saved.json", "source"]).status, 3);
    }
}
