//! Error bars that are right on average, and rows that are hard.

use super::{errors, normal, overall, student, table};
use crate::support::*;
use serde_json::json;

#[test]
fn error_bars_must_hold_for_each_stated_width_estimate_and_horizon() {
    // Three rows in five have errors of 0.6 times their deviation and the others of 1.4, which is right on average.
    for (by, stated) in [
        ("width", (|part| format!("0,{},1", 5 - part)) as fn(usize) -> String),
        ("estimate", |part| format!("{},1,1", 100 * part)),
        ("horizon", |part| format!("0,1,{part}")),
    ] {
        let content =
            table("y,mean,sd,horizon", errors(&mut Dice::new(1), 2000, 0.0).into_iter().enumerate(), |(row, z)| {
                let (stated, factor) = (stated(row % 5), if row % 5 < 3 { 0.6 } else { 1.4 });
                let numbers: Vec<f64> = stated.split(',').map(|number| number.parse().unwrap()).collect();
                format!("{:.4},{stated}", numbers[0] + factor * numbers[1] * z)
            });
        let found = report(content, &[]);
        let series = &found["result"]["series"][0];
        assert_eq!((&found["status"], each(&series["strata"], "by")), (&json!("problem"), json!([by])));
        let verdicts = each(&series["strata"][0]["rows"], "verdict");
        assert_eq!(verdicts[if by == "width" { 0 } else { 4 }], "too_narrow", "{by}");
        assert_says(finding(&found, "stratum_off"), "the error bars are too narrow");
    }
}

#[test]
fn measurements_of_a_truth_that_hardly_varies_are_not_cut_by_their_estimate() {
    let mut dice = Dice::new(2);
    let content = table("y,estimate,sd", 0..2000, |_| {
        let truth = 0.5 * normal(&mut dice);
        format!("{truth:.3},{:.3},1", truth + normal(&mut dice))
    });
    assert_eq!(report(content, &[])["status"], "ok");
}

#[test]
fn advice_is_for_the_part_that_is_off() {
    let found = report(std::fs::read(sample("simulated-regression.csv")).unwrap(), &[]);
    assert_says(&found["findings"][0], "No one factor mends them: widen “farm” by 2.1; the others hold.");
    assert!(finding(&found, "stratum_off").is_null());
}

#[test]
fn heavy_tails_with_the_right_variance_are_no_fault_of_the_width() {
    let mut dice = Dice::new(3);
    let mut heavy = |rows: usize, scale: f64| {
        report(table("error,std", 0..rows, |_| format!("{:.4},1", scale * student(&mut dice, 3))), &[])
    };
    assert!((0..100).filter(|_| heavy(300, 1.0)["status"] == "problem").count() <= 7);
    let ample = heavy(20_000, 1.0);
    assert_eq!((&ample["status"], &finding(&ample, "shape")["tone"]), (&json!("ok"), &json!("note")));
    assert_eq!([0.5, 2.0].map(|scale| heavy(1000, scale)["findings"][0]["code"].take()), ["too_wide", "too_narrow"]);
}

#[test]
fn the_order_of_a_sorted_or_stacked_file_is_no_memory() {
    let mut dice = Dice::new(4);
    let mut row = |group: f64| {
        let (estimate, error) = (2.0 * normal(&mut dice), 1.5 * normal(&mut dice) + group - 1.0);
        [estimate + error, estimate, error, group]
    };
    let mut rows: Vec<[f64; 4]> = (0..600).map(|at| row(f64::from(at % 3))).collect();
    let keys: [fn(&[f64; 4]) -> f64; 6] =
        [|row| row[3], |row| row[0], |row| -row[0], |row| row[2], |row| -row[2].abs(), |row| 100.0 * row[3] + row[2]];
    for (case, key) in keys.into_iter().enumerate() {
        rows.sort_by(|a, b| key(a).total_cmp(&key(b)));
        let found =
            overall(table("y,mean,sd,shop", &rows, |[y, mean, _, shop]| format!("{y:.4},{mean:.4},1,s{shop}")), &[]);
        assert!(found["verdict"] == "too_narrow" && found["effective_n"].as_f64() > Some(400.0), "{case}: {found}");
    }
}

#[test]
fn a_position_that_only_rises_keeps_the_memory_of_its_errors() {
    let all = errors(&mut Dice::new(5), 2000, 0.95).into_iter().enumerate();
    let found = series(table("y,mean,sd", all, |(row, z)| format!("{row},{:.4},1", row as f64 - z)), &[]);
    assert!(found["is_sorted"] == false && found["overall"]["effective_n"].as_f64() < Some(200.0));
}

#[test]
fn crossed_quantiles_are_judged_as_stated() {
    // The second row's bounds cross and hold nothing. The third's median lies outside bounds that hold.
    let wide = "y,q0.05,q0.5,q0.95\n0,-1,0,1\n0,1,0,-1\n0,-1,3,2\n5,-1,0,1\n";
    let long = table("case,y,quantile,value", wide.lines().skip(1).enumerate(), |(case, line)| {
        let cells: Vec<&str> = line.split(',').collect();
        [("0.05", 1), ("0.5", 2), ("0.95", 3)]
            .map(|(level, at)| format!("c{case},{},{level},{}", cells[0], cells[at]))
            .join("\n")
    });
    for content in [wide, &long] {
        let found = report(content, &[]);
        let metrics = &found["result"]["series"][0]["overall"];
        assert_eq!((&metrics["n"], &metrics["coverage"][0]["share"]), (&json!(4), &json!(0.5)));
        assert_near(&metrics["pinball"], (0.1 + 1.9 + 1.65 + 6.6) / 12.0);
        assert_says(finding(&found, "crossed"), "2 of 4 rows");
    }
    assert_refused("y,lower_90,upper_90\n0,1,-1\n0,2,-2\n", &[], "above the upper one");
}

#[test]
fn an_infinite_bound_covers_and_its_report_opens_again() {
    let desk = Desk::new();
    let json =
        r#"{"y": [9, 9, -9, 9], "lower_90": [-Infinity, 0, 0, 0], "upper_90": [Infinity, Infinity, Infinity, 1]}"#;
    for content in ["y,lower_90,upper_90\n9,-inf,inf\n9,0,Inf\n-9,0,inf\n9,0,1\n", json] {
        let metrics = overall(content, &[]);
        assert_eq!(
            json!([metrics["n"], metrics["coverage"][0]["share"], metrics["interval_score"]]),
            json!([4, 0.5, null])
        );
        desk.put("in", content).ok(&["report", "in", "--output", "report.html"]);
        desk.ok(&["verify", "report.html", "in"]);
    }
}

#[test]
fn rows_of_no_width_are_judged_apart() {
    let honest = errors(&mut Dice::new(6), 600, 0.0);
    for (header, stated, certain) in [("y,mean,sd", "0,1", "0,0"), ("y,lower_90,upper_90", "-1.645,1.645", "0,0")] {
        for (truth, status, missed) in [(0, "ok", 0), (3, "problem", 30)] {
            let content =
                table(header, &honest, |z| format!("{z:.3},{stated}")) + &format!("{truth},{certain}\n").repeat(30);
            let found = report(content, &[]);
            let series = &found["result"]["series"][0];
            assert_eq!(
                json!([found["status"], series["overall"]["n"], series["no_width"]]),
                json!([status, 600, {"n": 30, "missed": missed}])
            );
        }
    }
}

#[test]
fn a_level_column_holds_for_its_row() {
    let content = "y,lower,upper,level\n0,-1,1,50\n2,-1,1,50\n2,-3,3,95\n";
    for options in [&[][..], &[("level", "0.95")]] {
        let coverage = overall(content, options)["coverage"].take();
        assert_eq!([each(&coverage, "level"), each(&coverage, "share")], [json!([0.5, 0.95]), json!([0.5, 1.0])]);
    }
}

#[test]
fn axes_that_a_covariance_marks_as_unused_are_left_out() {
    let content = "estimate,truth,covariance\n".to_owned() + &"[0 0 0 0],[2 7 3 1],[4 0 0 0 0 0 0 9 0 1e6]\n".repeat(3);
    let found = series(content, &[]);
    assert_eq!(each(&found["axes"], "name"), json!(["estimate[0]", "estimate[2]"]));
    assert_near(&found["overall"]["nees"], 2.0);
}

#[test]
fn forecasts_of_the_future_are_no_bad_rows() {
    let all = errors(&mut Dice::new(7), 900, 0.0).into_iter().enumerate();
    let line = |(t, z): (usize, f64)| if t < 600 { format!("{t},{z:.3},0,1") } else { format!("{t},,0,1") };
    let found = report(table("t,y,mean,sd", all, line), &[]);
    assert_eq!((&found["status"], &notice(&found, "outcome_pending")["count"]), (&json!("ok"), &json!(300)));
}

#[test]
fn each_quantile_must_be_in_its_place() {
    let with = |median: f64, top: f64| {
        let rows = errors(&mut Dice::new(7), 2000, 0.0).into_iter();
        report(table("y,q0.1,q0.5,q0.9,q0.99", rows, |z| format!("{z:.4},-1.2816,{median},1.2816,{top}")), &[])
    };
    assert_eq!(with(0.0, 2.3263)["status"], "ok");
    for (found, level) in [(with(1.2, 2.3263), "50%"), (with(0.0, 1.3), "99%")] {
        assert_eq!(found["status"], "problem");
        assert_says(&found["findings"][0], &format!("The truth is below the {level} quantile"));
    }
}

#[test]
fn bounds_that_are_all_open_on_one_side_are_error_bars() {
    let with = |upper: f64| {
        let rows = errors(&mut Dice::new(8), 2000, 0.0).into_iter();
        report(table("y,lower,upper,level", rows, |z| format!("{z:.4},-inf,{upper},0.9")), &[])["status"].take()
    };
    assert_eq!([with(1.2816), with(0.0)], ["ok", "problem"]);
}

#[test]
fn the_gate_fails_new_rows_that_state_no_uncertainty_and_miss() {
    let rows = |model: &str, certain: usize| -> String {
        let row = |(id, z): (usize, f64)| format!("{model},{id},{z:.4},0,{}\n", u8::from(id >= certain));
        errors(&mut Dice::new(9), 2000, 0.0).into_iter().enumerate().map(row).collect()
    };
    let status = |old: usize, new: usize| {
        let content = format!("model,id,y,mean,sd\n{}{}", rows("old", old), rows("new", new));
        report(content, &[("series", "model"), ("against", "old")])["status"].take()
    };
    assert_eq!([status(0, 100), status(100, 100), status(100, 0)], ["problem", "ok", "ok"]);
}
