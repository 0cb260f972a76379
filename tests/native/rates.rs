//! How often a confidence report has each status, on simulated data whose truth is known.

use crate::support::*;
use rayon::prelude::*;
use serde_json::Value;

/// How many of some reports have each status.
pub struct Statuses {
    trials: u64,
    pub problems: u64,
    decisions: u64,
    passes: u64,
}

impl Statuses {
    /// Of a report for each seed.
    pub fn of(trials: u64, simulate: impl Fn(&mut Dice) -> Value + Sync) -> Self {
        let kind = |seed: u64| {
            let found = simulate(&mut Dice::new(seed));
            [found["status"] == "problem", found["findings"][0]["answers"].is_array(), found["status"] == "ok"]
        };
        let all: Vec<[bool; 3]> = (0..trials).into_par_iter().map(kind).collect();
        let [problems, decisions, passes] = [0, 1, 2].map(|kind| all.iter().filter(|one| one[kind]).count() as u64);
        Self { trials, problems, decisions, passes }
    }

    fn percent(&self, count: u64) -> f64 {
        100.0 * count as f64 / self.trials as f64
    }

    /// As three cells of a table.
    pub fn of_honest_data(&self) -> String {
        let [problems, decisions, passes] =
            [self.problems, self.decisions, self.passes].map(|count| self.percent(count));
        format!("{problems:.1}% | {decisions:.1}% | {passes:.0}%")
    }

    pub fn found(&self) -> String {
        format!("{:.0}%", self.percent(self.problems))
    }
}

/// `rows` stated numbers from `low` to `high`, each after `head`. `truth` gives the real chance for each.
fn rows(dice: &mut Dice, rows: usize, [low, high]: [f64; 2], head: &str, truth: impl Fn(f64) -> f64) -> String {
    let row = |_| {
        let p = low + (high - low) * dice.uniform();
        format!("{head}{p:.4},{}\n", dice.chance(truth(p)))
    };
    (0..rows).map(row).collect()
}

const USUAL: [f64; 2] = [0.3, 0.98];

fn plain(dice: &mut Dice, n: usize, range: [f64; 2], truth: fn(f64) -> f64) -> Value {
    report(format!("confidence,correct\n{}", rows(dice, n, range, "", truth)), &[])
}

/// So many values of a column, of which the first is too confident by `excess`.
fn split(dice: &mut Dice, column: &str, [values, each]: [usize; 2], excess: f64) -> Value {
    let part = |at: usize| rows(dice, each, USUAL, &format!("v{at},"), |p| p - if at == 0 { excess } else { 0.0 });
    report(format!("x,confidence,correct\n{}", (0..values).map(part).collect::<String>()), &[(column, "x")])
}

/// Nine answers in ten share the luck of their question.
fn repeats(dice: &mut Dice, questions: usize, times: usize, excess: f64) -> Value {
    let question = |id: usize| {
        let (p, luck) = (dice.confidence(), dice.uniform());
        let answer = |_| format!("{id},{p},{}\n", if dice.chance(0.9) { luck } else { dice.uniform() } < p - excess);
        (0..times).map(answer).collect::<String>()
    };
    report(format!("id,confidence,correct\n{}", (0..questions).map(question).collect::<String>()), &[])
}

/// 4,000 events with three attributes of four values, and one of numbers. One slice is too high by `excess`.
fn attributes(dice: &mut Dice, excess: f64, options: Options<'_>) -> Value {
    let row = |_| {
        let [a, b, c, d] = [4.0, 4.0, 4.0, 90.0].map(|values| (values * dice.uniform()) as u8);
        rows(dice, 1, USUAL, &format!("v{a},v{b},v{c},{d},"), |p| p - if a + b == 0 { excess } else { 0.0 })
    };
    report(format!("a,b,c,d,y_prob,y_true\n{}", (0..4000).map(row).collect::<String>()), options)
}

const NAMED: Options<'static> = &[("attribute", "a"), ("attribute", "b"), ("attribute", "c"), ("attribute", "d")];

fn rounded(dice: &mut Dice) -> Value {
    let row = |_| {
        let p = dice.uniform();
        format!("{p:.1},{}\n", dice.chance(p))
    };
    report(format!("y_prob,y_true\n{}", (0..5000).map(row).collect::<String>()), &[])
}

fn sure_answers(dice: &mut Dice) -> Value {
    let all = [rows(dice, 2000, USUAL, "", |p| p), rows(dice, 1000, [0.99, 0.999], "", |p| 1.0 - 10.0 * (1.0 - p))];
    report(format!("confidence,correct\n{}", all.concat()), &[])
}

type Scenario = (&'static str, fn(&mut Dice) -> Value);

const HONEST: [Scenario; 15] = [
    ("30 rows", |dice| plain(dice, 30, USUAL, |p| p)),
    ("100 rows", |dice| plain(dice, 100, USUAL, |p| p)),
    ("200 rows", |dice| plain(dice, 200, USUAL, |p| p)),
    ("400 rows", |dice| plain(dice, 400, USUAL, |p| p)),
    ("2,000 rows", |dice| plain(dice, 2000, USUAL, |p| p)),
    ("200 rows from 0.95 to 0.999", |dice| plain(dice, 200, [0.95, 0.999], |p| p)),
    ("400 rows from 0.002 to 0.02", |dice| plain(dice, 400, [0.002, 0.02], |p| p)),
    ("8,000 such rows", |dice| plain(dice, 8000, [0.002, 0.02], |p| p)),
    ("5,000 rows from 0 to 1, rounded to tenths", rounded),
    ("57 classes of 100 rows", |dice| split(dice, "class", [57, 100], 0.0)),
    ("8 series of 500 rows", |dice| split(dice, "series", [8, 500], 0.0)),
    ("100 questions, 5 times each", |dice| repeats(dice, 100, 5, 0.0)),
    ("12 questions, 10 times each", |dice| repeats(dice, 12, 10, 0.0)),
    ("4,000 rows beside 4 other columns", |dice| attributes(dice, 0.0, &[])),
    ("The same, named as attributes", |dice| attributes(dice, 0.0, NAMED)),
];

const FAULTY: [Scenario; 8] = [
    ("400 rows, 10 points too high", |dice| plain(dice, 400, USUAL, |p| p - 0.1)),
    ("2,000 rows, 7 points too high", |dice| plain(dice, 2000, USUAL, |p| p - 0.07)),
    ("500 rows, twice too extreme both ways", |dice| plain(dice, 500, [0.02, 0.98], |p| 0.25 + p / 2.0)),
    ("The 8,000 rows, with twice their stated rate", |dice| plain(dice, 8000, [0.002, 0.02], |p| 2.0 * p)),
    ("3,000 rows, of which the surest 1,000 are wrong ten times too often", sure_answers),
    ("One of the 57 classes, 30 points too high", |dice| split(dice, "class", [57, 100], 0.3)),
    ("The 100 questions, 20 points too high", |dice| repeats(dice, 100, 5, 0.2)),
    ("A named slice of 250 of the 4,000 rows, 25 points too high", |dice| attributes(dice, 0.25, NAMED)),
];

#[test]
fn honest_confidence_seldom_has_a_problem_and_faults_are_found() {
    let problems =
        |all: &[Scenario], trials| all.iter().map(|(_, simulate)| Statuses::of(trials, simulate).problems).sum::<u64>();
    assert!(problems(&HONEST, 4) <= 5);
    assert!(problems(&FAULTY, 2) >= 15);
}

#[test]
#[ignore = "takes minutes; scripts/rates runs it"]
fn table_of_rates() {
    HONEST
        .iter()
        .for_each(|(name, simulate)| println!("| {name} | {} |", Statuses::of(300, simulate).of_honest_data()));
    FAULTY.iter().for_each(|(name, simulate)| println!("| {name} | {} |", Statuses::of(300, simulate).found()));
}
