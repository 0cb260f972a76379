//! Decoded sources give the report that a fresh reading would, or decline. Under test, a table is large from 1 MiB.

use super::analysis::{Analysis, DecodedSources};
use crate::import::source::Source;
use crate::model::subset::Subset;
use crate::options::Options;
use crate::reading::detect::detect_each;
use crate::reading::log::Log;

fn options(settings: &[(&str, &str)]) -> Options {
    let mut options = Options::default();
    options.set_all(settings).unwrap();
    options
}

fn read(file: &dyn Source, options: &Options) -> (Analysis, DecodedSources) {
    let (sources, mut decoded) = (detect_each(&[file], options).unwrap(), None);
    (Analysis::read(sources, options, &mut Log::default(), &mut decoded).unwrap(), decoded.unwrap())
}

fn report(analysis: &Analysis, options: &Options) -> serde_json::Value {
    analysis.run(options, None, &|_| {}).unwrap().to_value()
}

/// 3,000 rows, three for each question. Every tenth states 90% and is wrong, and the others 60% and are right.
fn replies() -> String {
    let row = |row: usize| {
        let (stated, padding) = (if row.is_multiple_of(10) { 90 } else { 60 }, "and so on ".repeat(40));
        let texts = format!(r#""trace": "{row} {padding}", "response": "{row} {padding} Confidence: {stated}%""#);
        format!(r#"{{"id": "q{}", "half": {}, {texts}, "correct": {}}}"#, row / 3, row / 1500, stated == 60) + "\n"
    };
    (0..3000).map(row).collect()
}

#[test]
fn a_large_table_gives_up_its_prose_and_keeps_its_figures() {
    let text = replies();
    let file = ("run.jsonl", text.as_bytes());
    let (analysis, plain) = (read(&file, &options(&[])).0, options(&[]));
    let found = report(&analysis, &plain);
    let overall = &found["result"]["series"][0]["overall"];
    assert_eq!((&overall["n"], &overall["clusters"]), (&3000.into(), &1000.into()));
    assert!((overall["mean_confidence"].as_f64().unwrap() - 0.63).abs() < 1e-12);
    assert!(found["notices"][0]["message"].as_str().unwrap().contains("not kept: “trace”."));
    // The rows behind a number still show all their text.
    let subset = Subset { series: "stated_confidence".to_owned(), ..Subset::default() };
    let (rows, _) = analysis.rows_behind(&[&file], &plain, &subset, 299..300).unwrap();
    assert_eq!((rows.rows[0].line, &rows.rows[0].cells[0]), (2991, &"q996".to_owned()));
    assert!(rows.rows[0].cells[2].starts_with("2990 and so on") && rows.rows[0].cells[3].ends_with("90%"));
}

#[test]
fn a_filter_is_served_from_the_frame_and_a_column_that_was_given_up_is_not() {
    let text = replies();
    let file = ("run.jsonl", text.as_bytes());
    let decoded = read(&file, &options(&[])).1;
    for settings in [&[("where", "half=1")][..], &[("where", "id=q7"), ("cluster", "")], &[("class", "half")]] {
        let options = options(settings);
        let again = decoded.read(&options, &mut Log::default()).unwrap().unwrap();
        assert_eq!(report(&again, &options), report(&read(&file, &options).0, &options), "{settings:?}");
    }
    for setting in [("cluster", "trace"), ("where", "trace=x"), ("rows", "other")] {
        assert!(decoded.read(&options(&[setting]), &mut Log::default()).is_none(), "{setting:?}");
    }
}
