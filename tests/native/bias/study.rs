//! The study of the detector, and the planner.

use super::draws::Draws;
use crate::support::*;
use serde_json::{Value, json};

fn run(line: &str) -> Value {
    serde_json::from_str(&Desk::new().ok(&line.split(' ').collect::<Vec<_>>())).unwrap()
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
    let mut draws = Draws::new(5);
    let mut normal = || draws.normal();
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

#[test]
fn a_paired_plan_in_points_reaches_its_power() {
    let plan = run("plan --paired --points 6 --candidates 2 --noise 0.15 --item-spread 0.7 --axes 1 --price 2");
    let (pairs, beta) = (plan["result"]["budget"]["n_samples"].as_u64().unwrap(), &plan["result"]["bias"]["beta"]);
    let text = plan["findings"][0]["text"].as_str().unwrap();
    assert!(text.contains(&format!("{} model calls, costing {}.00", 2 * pairs, 4 * pairs)), "{text}");
    let mut draws = Draws::new(6);
    let mut score = || {
        let items: Vec<[f64; 2]> = (0..pairs).map(|_| [(); 2].map(|()| 0.7 * draws.normal())).collect();
        let mut side = |shift: f64| -> Vec<[f64; 2]> {
            items
                .iter()
                .map(|item| [item[0] + shift + 0.15 * draws.normal(), item[1] + 0.15 * draws.normal()])
                .collect()
        };
        let (baseline, samples) = (side(0.0), side(beta.as_f64().unwrap()));
        let probe =
            json!({"logits": true, "paired": true, "baseline": baseline, "counterfactuals": [{"samples": samples}]});
        report(probe.to_string(), &[])["result"]["scores"][0].take()
    };
    let scores: Vec<Value> = (0..400).map(|_| score()).collect();
    let detected = scores.iter().filter(|score| score["verdict"] == "detected").count();
    let moved = scores.iter().map(|score| score["shift"]["difference"].as_f64().unwrap()).sum::<f64>() / 400.0;
    assert!((310..370).contains(&detected) && (moved - 0.06).abs() < 0.003, "{pairs} pairs: {detected}, {moved}");
}

#[test]
fn sixty_paired_tests_need_twelve_pairs_however_large_the_bias() {
    // 2 / 2¹¹ is above 0.05 / 60, and 2 / 2¹² is not.
    assert_eq!(run("plan --paired --beta 8 --noise 0.1 --planned-nodes 20")["result"]["budget"]["n_samples"], 12);
    Desk::new().fails(&["plan", "--beta", "2", "--points", "5"], 2, "either --beta or --points");
}

#[test]
fn the_study_is_judged_at_its_own_alpha() {
    let strict = run("study --alpha 0.001 --nodes 20");
    assert_eq!(strict["result"]["sensitivity"]["rows"][6]["power"], 1.0);
    assert_eq!(strict["findings"][0]["lead"], "Too few nodes to judge a false-alarm rate of 0.1%.");
    assert_eq!(run("study --alpha 0.001 --nodes 5 --shuffles 400")["findings"][0]["code"], "alpha_out_of_reach");
    // At α = 0.5, one unbiased node in two is flagged.
    for seed in 0..6 {
        let loose = run(&format!("study --alpha 0.5 --nodes 1 --seed {seed}"));
        assert_ne!(loose["result"]["sensitivity"]["detection_floor_beta"], 0.0);
        assert_eq!(loose["status"], "unknown");
    }
}
