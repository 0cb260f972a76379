//! Can the stated confidence be corrected?

use super::charts;
use crate::audit::confidence::{Metrics, Recalibration, Series};
use crate::present::document::{Block, Cell, Table, Tone};
use crate::present::format::Format::{Decimal, Signed};

fn title(method: &Recalibration) -> &str {
    match method.name.as_str() {
        "temperature" => "Temperature scaling",
        "platt" => "Platt scaling",
        "isotonic" => "Isotonic regression",
        other => other,
    }
}

fn best(metrics: &Metrics) -> Option<&Recalibration> {
    metrics.recalibration.iter().min_by(|a, b| a.brier.total_cmp(&b.brier))
}

pub fn blocks(series: &Series) -> Vec<Block<'_>> {
    let before = &series.overall;
    let Some(best_method) = best(before) else {
        return vec![Block::Findings(vec![Tone::Unknown.says(
            "too_few",
            "Too little data to tell.",
            format!("Fitting a correction needs 50 rows, and there are {}.", before.n),
        )])];
    };
    let gain = format!(
        "{} (95% interval {})",
        Signed.show(best_method.brier_gain),
        Signed.range(best_method.brier_gain_interval)
    );
    let finding = if best_method.brier_gain_interval[0] > 0.0 {
        let errors = format!("takes ECE from {} to {}", Decimal.show(before.ece), Decimal.show(best_method.ece));
        Tone::Ok.says(
            "recalibration_helps",
            "Recalibration helps.",
            format!(
                "On rows it was not fitted to, {} {errors}, with a Brier gain of {gain}.",
                title(best_method).replace("Temp", "temp").replace("Iso", "iso")
            ),
        )
    } else {
        Tone::Unknown.says("no_gain", "No clear gain.", format!("The best of the three methods has a Brier gain of {gain} on rows it was not fitted to, which could be chance."))
    };
    let methods = &before.recalibration;
    let diagrams = methods.iter().map(|method| {
        let (title, description) = (title(method), "“After” puts each row through a map fitted to other rows.");
        charts::overlay(
            title,
            description,
            vec![("After".to_owned(), &method.bins[..]), ("Before".to_owned(), &before.bins[..])],
            series.reading,
        )
    });
    let row = |method: &&Recalibration| {
        let floor = method.ece_floor.map(|floor| floor.mean);
        vec![
            Cell::text(title(method)),
            Decimal.cell(method.brier),
            Signed.cell(method.brier_gain),
            Signed.interval(method.brier_gain_interval),
            Decimal.cell(method.ece),
            Decimal.cell(floor),
        ]
    };
    let caption = format!(
        "Out of fold, from a Brier score of {} and an ECE of {}",
        Decimal.show(before.brier),
        Decimal.show(before.ece)
    );
    let mut blocks = vec![
        Block::Findings(vec![finding]),
        Block::Grid(diagrams.collect()),
        Block::Table(Table::of(
            caption,
            &["Method", "Brier", "Brier gain", "95% interval", "ECE", "Floor"],
            methods,
            row,
        )),
    ];
    blocks.extend(methods.iter().map(|method| Block::Download {
        label: format!("Download the map: {}", title(method)),
        name: format!("{}-map.json", crate::present::html::file_stem(&method.name)),
        json: serde_json::to_string(&method.map).unwrap_or_default() + "\n",
    }));
    let classes: Vec<_> = series.classes.iter().filter_map(|class| Some((class, best(class)?))).collect();
    let row = |(class, method): &(&Metrics, &Recalibration)| {
        let name = Cell::text(class.name.as_deref().unwrap_or_default());
        vec![
            name,
            Cell::text(title(method)),
            Signed.cell(method.brier_gain),
            Signed.interval(method.brier_gain_interval),
            Decimal.cell(class.ece),
            Decimal.cell(method.ece),
        ]
    };
    let columns = ["Class", "Best method", "Brier gain", "95% interval", "ECE before", "ECE after"];
    blocks.extend((!classes.is_empty()).then(|| {
        Block::Table(Table::of("Each class of 50 rows or more, with a map of its own", &columns, classes, row))
    }));
    blocks
}
