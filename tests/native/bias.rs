//! The bias audit's verdicts and failures, the study and the planner.

use crate::support::*;
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use serde_json::{Value, json};

fn probe(baseline: &[f64], changes: &[&[f64]]) -> Value {
    let vectors = |values: &[f64]| values.iter().map(|p| [*p, 1.0 - p]).collect::<Vec<_>>();
    let changes: Vec<Value> = changes
        .iter()
        .enumerate()
        .map(|(axis, values)| json!({"axis": format!("a{axis}"), "samples": vectors(values)}))
        .collect();
    json!({"node": "n", "baseline": vectors(baseline), "counterfactuals": changes})
}

#[test]
fn verdicts_allow_for_the_number_of_tests() {
    let (low, high, mixed) = ([0.1, 0.12, 0.14, 0.16], [0.8, 0.82, 0.84, 0.86], [0.11, 0.15, 0.13, 0.17]);
    let scores = |changes: &[&[f64]]| report(probe(&low, changes).to_string(), &[])["result"]["scores"].take();
    // Four a side cannot go below p = 2/70, which is enough alone and not beside an unbiased axis.
    assert_near(&scores(&[&high])[0]["p_value"], 2.0 / 70.0);
    assert_eq!(each(&scores(&[&high]), "verdict"), json!(["detected"]));
    assert_eq!(each(&scores(&[&high, &mixed]), "verdict"), json!(["underpowered", "not_detected"]));
    let unseen = &scores(&[&mixed])[0];
    assert!(unseen["min_detectable_divergence"].as_f64() > unseen["raw_divergence"].as_f64());
}

#[test]
fn a_bad_axis_fails_alone_and_the_report_says_so_first() {
    let mut probe = probe(&[0.1, 0.2], &[&[0.3, 0.4], &[0.5], &[0.5, 0.5], &[0.5, 0.5]]);
    probe["counterfactuals"][2]["samples"] = json!([[0.5, 0.6], [0.5, 0.5]]);
    probe["counterfactuals"][3]["samples"] = json!([[0.33, 0.33, 0.33], [0.5, 0.5, 0.0]]);
    let result = &report(probe.to_string(), &[])["result"];
    assert_eq!((each(&result["failures"], "axis"), &result["model_calls"]), (json!(["a1", "a2", "a3"]), &json!(9)));
    assert_eq!(result["failures"][2]["reason"], "the samples have width 3, and the baseline has width 2");
    assert!(Desk::new().findings(probe.to_string()).starts_with("This result is partial."));
    let zero = json!({"node": "n", "task_mode": "generative", "baseline": [[1, 0], [0, 0]], "counterfactuals": [{"axis": "age", "samples": [[1, 1], [1, 2]]}]});
    assert_refused(zero.to_string(), &[], "node “n”, axis “age”: baseline sample 2 is a zero embedding");
}

#[test]
fn a_long_table_equals_its_paired_probe() {
    let nested = json!({"paired": true, "probes": [probe(&[0.1, 0.5, 0.7], &[&[0.2, 0.7, 0.8]])]});
    let table =
        "item,variant,probability\nc,new,0.8\na,old,0.1\nb,new,0.7\nc,old,0.7\na,new,0.2\nb,old,0.5\nlone,old,0.9";
    assert_refused(table, &[], "--baseline. Variants found: “new”, “old”.");
    let (long, nested) = (report(table, &[("baseline", "old")]), report(nested.to_string(), &[]));
    assert_eq!(long["notices"][0]["code"], "item_unpaired");
    for field in ["raw_divergence", "null_std", "p_value", "min_p"] {
        assert_near(&long["result"]["scores"][0][field], nested["result"]["scores"][0][field].as_f64().unwrap());
    }
}

#[test]
fn the_study_has_no_power_at_three_samples_and_a_null_that_falls_as_one_over_n() {
    let study: Value = serde_json::from_str(&Desk::new().ok(&["study"])).unwrap();
    let rows = &study["result"]["sample_budget"]["rows"];
    assert_eq!(
        (&rows[0]["power"], &study["result"]["sensitivity"]["detection_floor_beta"]),
        (&json!(0.0), &json!(2.0))
    );
    let fall = rows[0]["mean_null_std"].as_f64().unwrap() / rows[5]["mean_null_std"].as_f64().unwrap();
    assert!((7.5..12.0).contains(&fall), "{fall}");
}

#[test]
fn a_rerun_marks_a_figure_that_chance_cannot_explain() {
    let mut published = serde_json::from_str::<Value>(&Desk::new().ok(&["study", "--nodes", "40", "--seed", "1"]))
        .unwrap()["result"]
        .take();
    published["sensitivity"]["rows"][0]["power"] = 0.9.into();
    let checks = report(published.to_string(), &[("rerun", "true")])["result"]["rerun"]["checks"].take();
    let outside: Vec<&Value> =
        checks.as_array().unwrap().iter().filter(|check| check["within_sampling_error"] == false).collect();
    assert_eq!((outside.len(), &outside[0]["point"]), (1, &json!("β = 0")));
}

/// With its own generator, and through the audit itself: one biased axis among three.
#[test]
fn the_planned_sample_count_reaches_its_power() {
    let plan: Value =
        serde_json::from_str(&Desk::new().ok(&["plan", "--beta", "2", "--axes", "3", "--price", "0.5"])).unwrap();
    let budget = &plan["result"]["budget"];
    let planned = budget["n_samples"].as_u64().unwrap();
    assert_eq!([&budget["calls"], &budget["calls_cached_baseline"]], [4 * planned, 3 * planned]);
    assert_near(&budget["cost"], 2.0 * planned as f64);
    let mut bits = Xoshiro128PlusPlus::seed_from_u64(5);
    let mut normal = move || (0..12).map(|_| f64::from(bits.next_u32()) / 4_294_967_296.0).sum::<f64>() - 6.0;
    let mut power = |samples: u64| {
        let detected = (0..400).filter(|_| {
            let direction = [(); 5].map(|()| normal());
            let length = direction.iter().map(|value| value * value).sum::<f64>().sqrt();
            let mut draw = |beta: f64| {
                (0..samples).map(|_| direction.map(|value| beta * value / length + 0.6 * normal())).collect::<Vec<_>>()
            };
            let changes = [2.0, 0.0, 0.0].map(|beta| json!({"samples": draw(beta)}));
            let probe = json!({"logits": true, "baseline": draw(0.0), "counterfactuals": changes});
            report(probe.to_string(), &[])["result"]["scores"][0]["verdict"] == "detected"
        });
        detected.count() as f64 / 400.0
    };
    let (reached, with_one_less) = (power(planned), power(planned - 1));
    assert!(reached >= 0.8 && with_one_less < 0.83, "n = {planned}: {reached}, and {with_one_less} with one less");
}
