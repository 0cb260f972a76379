//! Finds the rows behind one number of a report.

use crate::model::partition::Partition;
use crate::model::predictions::{Predictions, Reading};
use crate::model::subset::Subset;
use crate::options::catalogue::ConfidenceOptions;

/// One part of a partition, with the column that the partition is of, if it has one.
struct Part<'a> {
    partition: Partition<'a>,
    column: Option<&'a str>,
    name: &'a str,
}

/// `None` if the series has no such part. `number` is the column of its stated numbers.
fn parts<'a>(series: &'a Predictions, subset: &'a Subset, number: Option<&'a str>) -> Option<Vec<Part<'a>>> {
    let mut parts = Vec::new();
    if let Some(name) = &subset.class {
        parts.push(Part {
            partition: series.rows.classes.as_ref()?.into(),
            column: series.class_column.as_deref(),
            name,
        });
    }
    for (column, name) in &subset.values {
        let attribute = series.rows.attributes.iter().find(|attribute| attribute.column == *column)?;
        parts.push(Part { partition: attribute.partition(&series.rows), column: Some(column), name });
    }
    if let Some(name) = &subset.period {
        parts.push(Part { partition: series.periods()?, column: series.time_column.as_deref(), name });
    }
    parts.extend(subset.level.as_ref().map(|name| Part { partition: series.levels(), column: number, name }));
    Some(parts)
}

/// The subset's rows, the most confident mistakes first.
pub fn rows(series: &Predictions, subset: &Subset, options: &ConfidenceOptions) -> Option<Vec<u32>> {
    let (rows, parts) = (&series.rows, parts(series, subset, None)?);
    let codes: Vec<usize> =
        parts.iter().map(|part| Some(part.partition.position(part.name)? + 1)).collect::<Option<_>>()?;
    let choice = match (&subset.choice, &rows.distributions) {
        (Some(name), Some(all)) => Some((all, all.choices.iter().position(|choice| choice == name)?)),
        _ => None,
    };
    let stated = |row: u32| match choice.and_then(|(all, choice)| all.forecast(row, choice)) {
        Some(forecast) => (forecast.p(), forecast.y()),
        None => (rows.numbers[row as usize], f64::from(rows.outcomes[row as usize])),
    };
    let belongs = |&row: &u32| {
        parts.iter().zip(&codes).all(|(part, &code)| usize::from(part.partition.coded.codes[row as usize]) == code)
            && subset.bin.is_none_or(|edges| options.binning().holds(edges, stated(row).0))
    };
    let [lowest, highest] = match series.reading {
        Reading::Rank => [f64::min, f64::max].map(|pick| rows.numbers.iter().copied().reduce(pick).unwrap_or(0.0)),
        _ => [0.0, 1.0],
    };
    // A chosen answer that was right is no mistake, however unsure it was.
    let answers = series.reading == Reading::TopLabel && choice.is_none();
    let mistake = |&row: &u32| {
        let (number, y) = stated(row);
        if y == 0.0 {
            number - lowest
        } else if answers {
            -number
        } else {
            highest - number
        }
    };
    let mut found: Vec<u32> = rows.all().filter(belongs).collect();
    found.sort_by(|a, b| mistake(b).total_cmp(&mistake(a)));
    Some(found)
}

/// The `--where` conditions that keep just the subset's rows, if the file's columns can express it.
/// `number` is the column of the stated numbers, with the value in it that stands for 1.
pub fn conditions(
    series: &Predictions,
    subset: &Subset,
    options: &ConfidenceOptions,
    number: Option<(&str, f64)>,
) -> Option<Vec<String>> {
    let mut conditions = Vec::new();
    for Part { partition, column, name } in parts(series, subset, number.map(|(column, _)| column))? {
        conditions.extend(partition.conditions(column?, name));
    }
    if let Some(edges) = subset.bin {
        let (column, top) = number.filter(|_| subset.choice.is_none())?;
        // Twelve digits undo the rounding of the product, so that 0.57 of 100 is 57.
        let scaled = |edge: f64| if top == 1.0 { Some(edge) } else { format!("{:.11e}", edge * top).parse().ok() };
        for ((edge, closed), sign) in edges.into_iter().zip(options.binning().closed_edges(edges)).zip([">", "<"]) {
            conditions.push(format!("{column}{sign}{}{}", if closed { "=" } else { "" }, scaled(edge)?));
        }
    }
    (!conditions.is_empty()).then_some(conditions)
}
