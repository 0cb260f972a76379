//! Audits the files named on the command line, or else some made-up answers.
//!
//! `cargo run --example audit -- public/samples/simulated-predictions.jsonl`

use credence::{Error, Report, Tone};

fn main() -> Result<(), Error> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let report = if paths.is_empty() {
        // It says 90% every time, and is right seven times in ten.
        let right: Vec<bool> = (0..200).map(|answer| answer % 10 < 7).collect();
        Report::from_slices(&[0.9; 200], &right, &[])?
    } else {
        Report::from_files(&paths, &[])?
    };
    for series in report.metrics() {
        println!(
            "{}: says {:.3}, is right {:.3}, over {} rows",
            series.name, series.mean_confidence, series.accuracy, series.n
        );
    }
    for finding in report.findings().iter().filter(|finding| finding.tone != Tone::Note) {
        println!("{}: {}", finding.code, finding.text);
    }
    println!("Status: {:?}", report.status());
    Ok(())
}
