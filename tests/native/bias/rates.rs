//! How often a report on a model without bias has the status `problem`.

use super::draws::Draws;
use crate::support::*;

/// The layout of a long table.
#[derive(Debug)]
struct Layout {
    nodes: usize,
    /// These share their node's one baseline.
    variants: usize,
    items: usize,
    repeats: usize,
    /// Whether every variant is asked about the same items.
    shared: bool,
    worded: bool,
}

const PLAIN: Layout = Layout { nodes: 1, variants: 1, items: 10, repeats: 1, shared: true, worded: false };
const LAYOUTS: [(&str, Layout); 7] = [
    ("1 score, 10 pairs", PLAIN),
    ("5 nodes × 4 variants, 11 pairs", Layout { nodes: 5, variants: 4, items: 11, ..PLAIN }),
    ("3 nodes × 4 variants, unpaired, 20 a side", Layout { nodes: 3, variants: 4, items: 20, shared: false, ..PLAIN }),
    ("10 variants on one baseline, 30 pairs", Layout { variants: 10, items: 30, ..PLAIN }),
    ("3 variants, 10 pairs, 5 repeats", Layout { variants: 3, repeats: 5, ..PLAIN }),
    ("3 variants, unpaired, 10 items a side, 5 repeats", Layout { variants: 3, repeats: 5, shared: false, ..PLAIN }),
    (
        "3 variants, 30 pairs, 3 repeats, answers in words",
        Layout { variants: 3, items: 30, repeats: 3, worded: true, ..PLAIN },
    ),
];

/// Items differ most. Each wording of an item adds noise that its repeats share, and each repeat a little more.
fn table(layout: &Layout, draws: &mut Draws) -> String {
    let mut table = format!("node,variant,cv,rep,{}\n", if layout.worded { "answer" } else { "probability" });
    for node in 0..layout.nodes {
        let items: Vec<f64> = (0..layout.items).map(|_| draws.normal()).collect();
        for variant in 0..=layout.variants {
            let name = if variant == 0 { "baseline".to_owned() } else { format!("v{variant}") };
            for (item, &level) in items.iter().enumerate() {
                let (cv, level) = if layout.shared { (item, level) } else { (1000 * variant + item, draws.normal()) };
                let wording = level + 0.4 * draws.normal();
                for repeat in 0..layout.repeats {
                    let p = 1.0 / (1.0 + (-wording - 0.1 * draws.normal()).exp());
                    let output = if layout.worded { (draws.uniform() < p).to_string() } else { format!("{p:.4}") };
                    table += &format!("n{node},{name},cv{cv},{repeat},{output}\n");
                }
            }
        }
    }
    table
}

fn false_alarms(layout: &Layout, seeds: std::ops::Range<u64>, permutations: &str) -> usize {
    let status =
        |seed| report(table(layout, &mut Draws::new(seed)), &[("permutations", permutations)])["status"].take();
    seeds.filter(|&seed| status(seed) == "problem").count()
}

#[test]
fn honest_reports_seldom_show_a_problem() {
    let alarms: Vec<usize> =
        (0..).zip(&LAYOUTS).map(|(at, (_, layout))| false_alarms(layout, 100 * at..100 * at + 60, "499")).collect();
    // At a true 5%, these bounds are passed about once in a hundred seeds.
    assert!(alarms.iter().all(|&count| count <= 9) && alarms.iter().sum::<usize>() <= 32, "{alarms:?}");
}

#[test]
#[ignore = "takes minutes; scripts/rates runs it"]
fn table_of_rates() {
    for (at, (name, layout)) in (1..).zip(&LAYOUTS) {
        let alarms = false_alarms(layout, 10_000 * at..10_000 * at + 2000, "1999");
        println!("| {name} | {:.1}% |", alarms as f64 / 20.0);
        assert!(alarms <= 123);
    }
}
