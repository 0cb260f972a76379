//! Finds the rows behind one number of a report, and the filter that keeps just those.

use crate::model::context::Context;
use crate::model::partition::Partition;
use crate::model::subset::Subset;
use crate::words::SMALL_CLASSES;

/// One part of a partition, with the column that the partition is of, if it has one.
pub struct NamedPart<'a> {
    pub partition: Partition<'a>,
    pub column: Option<&'a str>,
    pub name: &'a str,
}

/// The class, groups and period that a subset names. `None` if the series lacks one of their columns.
pub fn parts<'a>(context: &'a Context, subset: &'a Subset) -> Option<Vec<NamedPart<'a>>> {
    let mut parts = Vec::new();
    if let Some(name) = &subset.class {
        let classes = context.classes.as_ref()?;
        parts.push(NamedPart { partition: (&classes.names).into(), column: classes.column.as_deref(), name });
    }
    for (column, name) in &subset.values {
        let attribute = context.attributes.iter().find(|attribute| attribute.column == *column)?;
        parts.push(NamedPart { partition: attribute.partition(context), column: Some(column), name });
    }
    if let Some(name) = &subset.period {
        parts.push(NamedPart { partition: context.periods()?, column: Some(&context.times.as_ref()?.column), name });
    }
    Some(parts)
}

/// Those of the `candidates` that are in every part, the largest `loss` first.
pub fn rows(
    candidates: impl Iterator<Item = u32>,
    parts: &[NamedPart<'_>],
    loss: impl Fn(u32) -> f64,
) -> Option<Vec<u32>> {
    let codes: Vec<usize> =
        parts.iter().map(|part| Some(part.partition.position(part.name)? + 1)).collect::<Option<_>>()?;
    let belongs = |&row: &u32| {
        parts.iter().zip(&codes).all(|(part, &code)| usize::from(part.partition.coded.codes[row as usize]) == code)
    };
    let mut found: Vec<u32> = candidates.filter(belongs).collect();
    found.sort_by(|&a, &b| loss(b).total_cmp(&loss(a)));
    Some(found)
}

/// The `--where` conditions that keep just the rows that are in every part. `None` if a part has no column.
pub fn conditions(parts: &[NamedPart<'_>]) -> Option<Vec<String>> {
    let each = parts
        .iter()
        .map(|part| Some(part.partition.conditions(part.column.filter(|_| part.name != SMALL_CLASSES)?, part.name)));
    Some(each.collect::<Option<Vec<_>>>()?.concat())
}
