//! How often a report has a problem, on simulated errors whose truth is known.

use super::{errors, in_form, normal, student, table};
use crate::rates::Statuses;
use crate::support::*;

/// A table whose errors are `scale` times their stated size.
type Simulate = fn(&mut Dice, f64) -> String;

fn form(dice: &mut Dice, n: usize, memory: f64, scale: f64, form: usize) -> String {
    in_form(&errors(dice, n, memory).iter().map(|z| scale * z).collect::<Vec<_>>(), form)
}

fn drift_under_noise(dice: &mut Dice, scale: f64) -> String {
    let slow = errors(dice, 500, 0.99);
    table("error,std", slow, |z| format!("{:.4},{}", scale * (z + normal(dice)), 2.0_f64.sqrt()))
}

fn heavy_tails(dice: &mut Dice, n: usize, degrees: u32, scale: f64) -> String {
    table("error,std", 0..n, |_| format!("{:.4},1", scale * student(dice, degrees)))
}

/// Estimates and deviations that vary, at one of eight horizons, beside columns that mean nothing.
fn forecasts(dice: &mut Dice, scale: f64, degrees: Option<u32>, is_sorted: bool) -> String {
    let row = |row: usize| {
        let (estimate, deviation) = (3.0 * normal(dice), (0.5 * normal(dice)).exp());
        let error = scale * deviation * if let Some(degrees) = degrees { student(dice, degrees) } else { normal(dice) };
        let others = format!("{},k{},{:.1}", row % 8, (4.0 * dice.uniform()) as u8, 99.0 * dice.uniform());
        (estimate + error, format!("{estimate:.3},{deviation:.3},{others}"))
    };
    let mut rows: Vec<_> = (0..1500).map(row).collect();
    if is_sorted {
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    table("y,mean,sd,horizon,kind,size", rows, |(truth, rest)| format!("{truth:.3},{rest}"))
}

fn clusters(dice: &mut Dice, scale: f64) -> String {
    let shared = errors(dice, 12, 0.0);
    table("id,error,std", 0..120, |row| {
        format!("{},{:.4},5", row % 12, scale * (4.0 * shared[row % 12] + 3.0 * normal(dice)))
    })
}

fn sensors(dice: &mut Dice, scale: f64) -> String {
    let all: Vec<Vec<f64>> = (0..10).map(|_| errors(dice, 100, 0.9)).collect();
    table("t,class,error,std", 0..1000, |row| {
        format!("{},s{},{:.4},1", row / 10, row % 10, scale * all[row % 10][row / 10])
    })
}

fn states(dice: &mut Dice, scale: f64) -> String {
    let axes = [(); 3].map(|()| errors(dice, 500, 0.9));
    let line = |row: usize| {
        let [x, y, z] = axes.each_ref().map(|axis| scale * axis[row]);
        format!("[0 0 0],[{x:.3} {:.3} {z:.3}],[1 1 0 2 0 1]", x + y)
    };
    table("estimate,truth,covariance", 0..500, line)
}

/// The errors in a `form`, with two attributes and a day for every `each` rows. `more` gives further columns.
fn described(errors: &[f64], form: usize, each: usize, more: (&str, &mut dyn FnMut(usize) -> String)) -> String {
    let (plain, mut dice) = (in_form(errors, form), Dice::new(errors[0].to_bits()));
    let (header, lines) = plain.split_once('\n').unwrap();
    table(&format!("day,plan,shop,{header}{}", more.0), lines.lines().enumerate(), |(row, line)| {
        let (day, plan) = (row / each, (3.0 * dice.uniform()) as u8);
        // A shop lasts for 25 rows, so it shares what the errors remember.
        format!("2026-{:02}-{:02},p{plan},s{},{line}{}", 1 + day / 28, 1 + day % 28, row / 25 % 5, more.1(row))
    })
}

fn scaled(dice: &mut Dice, n: usize, memory: f64, scale: f64) -> Vec<f64> {
    errors(dice, n, memory).iter().map(|z| scale * z).collect()
}

fn parts(dice: &mut Dice, memory: f64, scale: f64, form: usize) -> String {
    described(&scaled(dice, 1200, memory, scale), form, 40, ("", &mut |_| String::new()))
}

fn weighted_parts(dice: &mut Dice, memory: f64, scale: f64, form: usize) -> String {
    let errors = scaled(dice, 1200, memory, scale);
    described(&errors, form, 40, (",sample_weight", &mut |_| format!(",{:.4}", normal(dice).exp())))
}

fn clustered_parts(dice: &mut Dice, scale: f64) -> String {
    let (shared, weights) = (errors(dice, 120, 0.0), errors(dice, 120, 0.0));
    let all: Vec<f64> = (0..1200).map(|row| scale * (0.8 * shared[row / 10] + 0.6 * normal(dice))).collect();
    described(&all, 0, 40, (",id,sample_weight", &mut |row| format!(",{},{:.4}", row / 10, weights[row / 10].exp())))
}

fn heavy_tailed_parts(dice: &mut Dice, degrees: u32, scale: f64) -> String {
    described(
        &(0..1200).map(|_| scale * student(dice, degrees)).collect::<Vec<_>>(),
        0,
        40,
        ("", &mut |_| String::new()),
    )
}

/// Only one in five of the errors beyond 1.5 is kept, with five times the weight.
fn thinned(dice: &mut Dice, scale: f64, form: usize) -> String {
    let mut kept = errors(dice, 1200, 0.0);
    kept.retain(|z| z.abs() < 1.5 || dice.chance(0.2));
    let all: Vec<f64> = kept.iter().map(|z| scale * z).collect();
    described(&all, form, 40, (",sample_weight", &mut |row| if kept[row].abs() < 1.5 { ",1" } else { ",5" }.to_owned()))
}

fn tally(dice: &mut Dice, scale: f64) -> String {
    let mut counts = std::collections::BTreeMap::<i64, u64>::new();
    scaled(dice, 2000, 0.0, scale).iter().for_each(|z| *counts.entry((z * 20.0).round() as i64).or_default() += 1);
    table("error,std,count", counts, |(step, count)| format!("{},1,{count}", step as f64 / 20.0))
}

const SCENARIOS: [(&str, Simulate); 30] = [
    ("200 independent errors", |dice, scale| form(dice, 200, 0.0, scale, 0)),
    ("2,000 errors, memory 0.95", |dice, scale| form(dice, 2000, 0.95, scale, 0)),
    ("3,000 errors, memory 0.9965", |dice, scale| form(dice, 3000, 0.9965, scale, 0)),
    ("50 errors, memory 0.99", |dice, scale| form(dice, 50, 0.99, scale, 0)),
    ("500 errors, half of them a drift with memory 0.99", drift_under_noise),
    ("300 errors of Student's t with 5 degrees of freedom", |dice, scale| heavy_tails(dice, 300, 5, scale)),
    ("300 with 3 degrees", |dice, scale| heavy_tails(dice, 300, 3, scale)),
    ("50 with 3 degrees", |dice, scale| heavy_tails(dice, 50, 3, scale)),
    ("1,500 forecasts of varied width and horizon, beside other columns", |dice, scale| {
        forecasts(dice, scale, None, false)
    }),
    ("The same, sorted by their truth", |dice, scale| forecasts(dice, scale, None, true)),
    ("The same, with 3 degrees of freedom", |dice, scale| forecasts(dice, scale, Some(3), false)),
    ("12 clusters of 10", clusters),
    ("10 sensors as classes, 100 times, memory 0.9", sensors),
    ("500 states of 3 dimensions, memory 0.9", states),
    ("200 independent 90% bounds", |dice, scale| form(dice, 200, 0.0, scale, 1)),
    ("1,000 sets of 5 quantiles, memory 0.9", |dice, scale| form(dice, 1000, 0.9, scale, 2)),
    ("100 sets of 5 quantiles, memory 0.99", |dice, scale| form(dice, 100, 0.99, scale, 2)),
    ("2,000 independent errors, tallied in a sorted table of counts", tally),
    ("Parts: independent errors", |dice, scale| parts(dice, 0.0, scale, 0)),
    ("Parts: memory 0.9", |dice, scale| parts(dice, 0.9, scale, 0)),
    ("Parts: memory 0.99", |dice, scale| parts(dice, 0.99, scale, 0)),
    ("Parts: quantiles, memory 0.9", |dice, scale| parts(dice, 0.9, scale, 2)),
    ("Parts: Student's t with 5 degrees of freedom", |dice, scale| heavy_tailed_parts(dice, 5, scale)),
    ("Parts: with 3 degrees", |dice, scale| heavy_tailed_parts(dice, 3, scale)),
    ("Parts: log-normal weights", |dice, scale| weighted_parts(dice, 0.0, scale, 0)),
    ("Parts: log-normal weights, memory 0.9", |dice, scale| weighted_parts(dice, 0.9, scale, 0)),
    ("Parts: log-normal weights, 90% bounds", |dice, scale| weighted_parts(dice, 0.0, scale, 1)),
    ("Parts: 120 clusters of 10, with log-normal weights", clustered_parts),
    ("Parts: large errors thinned and weighted up", |dice, scale| thinned(dice, scale, 0)),
    ("Parts: the same, as 90% bounds", |dice, scale| thinned(dice, scale, 1)),
];

fn statuses(simulate: Simulate, scale: f64, trials: u64) -> Statuses {
    Statuses::of(trials, |dice| {
        let content = simulate(dice, scale);
        let parts = [("attribute", "plan"), ("attribute", "shop"), ("time", "day")];
        report(&content, if content.starts_with("day,") { &parts } else { &[] })
    })
}

#[test]
fn honest_error_bars_seldom_have_a_problem_and_narrow_ones_do() {
    let total =
        |scale, trials| SCENARIOS.iter().map(|&(_, simulate)| statuses(simulate, scale, trials).problems).sum::<u64>();
    assert!(total(1.0, 5) <= 8);
    assert!(total(4.0, 1) >= 28);
}

#[test]
#[ignore = "takes minutes; scripts/rates runs it"]
fn table_of_rates() {
    for (name, simulate) in SCENARIOS {
        let [some, much] = [1.3, 2.0].map(|scale| statuses(simulate, scale, 50).found());
        println!("| {name} | {} | {some} | {much} |", statuses(simulate, 1.0, 300).of_honest_data());
    }
}
