//! Tables of known meaning, with their columns renamed and reordered and irrelevant ones added, give
//! the same number or a question, and never another number.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// The names that a column may go by, and its cells.
type Column = (&'static [&'static str], fn(&Case) -> String);

const CHANCE: Column =
    (&["y_prob", "probability", "p", "score", "model_risk", "win_prob", "mine"], |c| c.p.to_string());
const EVENT: Column = (&["y_true", "label", "outcome", "target", "truth", "defaulted"], |c| c.bit().to_string());
const CUT: Column = (&["y_pred", "prediction", "flagged", "decision"], |c| u8::from(c.p >= 0.3).to_string());
const TRUTH: Column = (&["y_true", "label", "gold", "answer", "species"], |c| ANIMALS[c.label].to_owned());
const SAID: Column = (&["y_pred", "predicted", "prediction_label", "said"], |c| ANIMALS[c.top()].to_owned());
const TOP: Column = (&["confidence", "score", "max_prob", "sureness"], |c| c.shares[c.top()].to_string());
const SHARES: [Column; 3] = [
    (&["prob_cat", "cat"], |c| c.shares[0].to_string()),
    (&["prob_dog", "dog"], |c| c.shares[1].to_string()),
    (&["prob_sea_lion", "sea lion"], |c| c.shares[2].to_string()),
];
const IRRELEVANT: [Column; 8] = [
    (&["age", "n_tokens", "visits"], |c| (18 + (c.noise * 70.0) as u32).to_string()),
    (&["cost", "p_value", "feature_3"], |c| c.noise.to_string()),
    (&["z", "offset"], |c| (4.0 * c.noise - 2.0).to_string()),
    (&["Unnamed: 0", "index", "user_id"], |c| (c.index * 37 % 120).to_string()),
    (&["region", "source"], |c| ["north", "south", "east"][c.index % 3].to_owned()),
    (&["date", "created"], |c| format!("2026-03-{:02}", 1 + c.index % 28)),
    (&["notes", "comment"], |_| String::new()),
    (&["smoker", "is_weekend"], |c| u8::from(c.index % 5 < 2).to_string()),
];

fn styled(name: &str, style: usize) -> String {
    match style % 3 {
        0 => name.to_owned(),
        1 => name.to_uppercase().replace('_', " "),
        _ => name.replace('_', "-"),
    }
}

#[test]
fn a_rearranged_table_gives_the_same_number_or_a_question() {
    let (event, top) = (brier(|c| (c.p, c.y)), brier(|c| (c.shares[c.top()], c.top() == c.label)));
    let meanings = [
        (vec![CHANCE, EVENT], event),
        (vec![CHANCE, EVENT, CUT], event),
        (vec![TOP, TRUTH, SAID], top),
        ([&SHARES[..], &[TRUTH]].concat(), top),
        ([&SHARES[..], &[TRUTH, SAID, TOP]].concat(), top),
    ];
    let tables =
        (0..meanings.len(), prop::sample::subsequence(&IRRELEVANT[..], 0..5)).prop_flat_map(|(meaning, added)| {
            let columns = [&meanings[meaning].0[..], &added].concat();
            (Just(meaning), Just(columns).prop_shuffle(), prop::collection::vec(0..1000_usize, 12))
        });
    let config = Config {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let read = std::cell::Cell::new(0);
    let outcome = TestRunner::new(config).run(&tables, |(meaning, columns, lots)| {
        let name = |(column, &lot): (&Column, &usize)| styled(column.0[lot % column.0.len()], lots[11]);
        let header = columns.iter().zip(&lots).map(name).collect::<Vec<_>>().join(",");
        let content = table(&header, |case| columns.iter().map(|column| column.1(case)).collect::<Vec<_>>().join(","));
        match credence::analyze(&[("data", content.as_bytes())], &[]) {
            Err(question) => prop_assert!(question.to_string().contains(" --"), "{header}: {question}"),
            Ok(json) => {
                let found: Value = serde_json::from_str(&json).unwrap();
                let (series, sentence) =
                    (found["result"]["series"].as_array().unwrap(), &found["read_as"][0]["sentence"]);
                let brier = series[0]["overall"]["brier"].as_f64().unwrap();
                prop_assert!(series.len() == 1 && (brier - meanings[meaning].1).abs() < 1e-9, "{header}: {sentence}");
                read.set(read.get() + 1);
            }
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(read.get() > 36, "only {} of 60 were read without a question", read.get());
}
