//! Chooses a long table's columns, and gathers its rows.

use super::answers::Answers;
use super::kind::kind_of;
use super::other_columns::{OtherValues, Purpose};
use super::variants::{Variant, VariantRows};
use crate::error::Result;
use crate::import::table::{Cell, Columns, Row};
use crate::limits;
use crate::notice::BadRow;
use crate::options::{Options, catalogue};
use crate::reading::pass::Refusal;
use crate::reading::scale::{Scale, Spreads};
use crate::vocabulary;

pub const ANSWER: vocabulary::Field = &["answer", "decision"];
/// The most columns that are searched for the item.
const MOST_OTHERS: usize = 40;

#[derive(PartialEq)]
pub enum OutputColumn {
    Numbers(Scale),
    Words(usize),
}

/// The column that plays each role.
#[derive(PartialEq)]
pub struct ProbeColumns {
    pub variant: usize,
    pub output: OutputColumn,
    pub node: Option<usize>,
    pub axis: Option<usize>,
    pub kind: Option<usize>,
    /// Those that `--item` names, or the one called item.
    pub items: Vec<usize>,
    /// Without `items`, the columns to search.
    pub others: Vec<usize>,
}

#[derive(Default)]
pub struct Seen {
    pub variants: VariantRows,
    pub numbers: Vec<f64>,
    pub places: Vec<u32>,
    pub spreads: Spreads,
    pub codes: Vec<usize>,
    pub answers: Answers,
    /// The values of the item columns, or else of the others.
    pub gathered: Vec<OtherValues>,
    /// For each column, whether any row has a value in it.
    filled: Vec<bool>,
}

pub fn choose(columns: &Columns, seen: Option<&Seen>, options: &Options) -> Result<ProbeColumns> {
    let is_filled = |&column: &usize| {
        seen.map_or(columns[column].profile.filled > 0, |seen| seen.filled.get(column) == Some(&true))
    };
    let variant = columns.choose(options, &catalogue::VARIANT, vocabulary::VARIANT, |_| true)?;
    let variant = variant.ok_or_else(|| columns.lacks("the variant", &catalogue::VARIANT))?;
    let output = choose_output(columns, seen, options)?;
    let (node, axis, kind) =
        (columns.first(vocabulary::NODE).filter(is_filled), columns.first(vocabulary::AXIS), columns.first(&["kind"]));
    let named = options.texts(&catalogue::ITEM);
    let mut items: Vec<usize> = if named.is_empty() {
        columns.first(vocabulary::ITEM).filter(is_filled).into_iter().collect()
    } else {
        let names = named.iter().filter(|name| !name.is_empty());
        names.map(|name| columns.named(name, &catalogue::ITEM)).collect::<Result<_>>()?
    };
    items.sort_unstable();
    items.dedup();
    let (OutputColumn::Numbers(Scale { column: output_column, .. }) | OutputColumn::Words(output_column)) = output;
    let taken = [Some(variant), Some(output_column), node, axis, kind, columns.top_level(vocabulary::COUNT)];
    let is_free =
        |&column: &usize| !taken.contains(&Some(column)) && Purpose::of(&columns[column].name) != Purpose::Result;
    let others = (0..if items.is_empty() { columns.len() } else { 0 }).filter(is_free).take(MOST_OTHERS).collect();
    Ok(ProbeColumns { variant, output, node, axis, kind, items, others })
}

/// A column of numbers if there is one, and else a column of words.
fn choose_output(columns: &Columns, seen: Option<&Seen>, options: &Options) -> Result<OutputColumn> {
    let numbers = |column| OutputColumn::Numbers(Scale::of(columns, column, seen.map(|seen| &seen.spreads), options));
    let answer = || columns.choose(options, &catalogue::ANSWER, ANSWER, |profile| profile.filled > 0);
    let probability = if options.is_set(&catalogue::ANSWER) {
        None
    } else {
        columns.choose(options, &catalogue::PROBABILITY, vocabulary::PROBABILITY, |profile| {
            profile.mostly(profile.numbers)
        })?
    };
    let Some(column) = probability else {
        let column =
            answer()?.ok_or_else(|| columns.lacks("the probability or the answer", &catalogue::PROBABILITY))?;
        let profile = &columns[column].profile;
        let is_measured = profile.mostly(profile.fractions) && !options.is_set(&catalogue::ANSWER);
        return Ok(if is_measured { numbers(column) } else { OutputColumn::Words(column) });
    };
    let (profile, is_named) = (&columns[column].profile, options.is_set(&catalogue::PROBABILITY));
    let fills_later = seen.is_some_and(|seen| profile.filled == 0 && seen.filled.get(column) == Some(&true));
    Ok(match is_named {
        _ if profile.numbers > 0 || fills_later => numbers(column),
        true if profile.filled > 0 => OutputColumn::Words(column),
        true => numbers(column),
        false => answer()?.map_or_else(|| numbers(column), OutputColumn::Words),
    })
}

pub fn take(chosen: &ProbeColumns, seen: &mut Seen, row: &Row<'_>) -> Result<(), Refusal> {
    seen.filled.resize(row.columns.len(), false);
    for (column, filled) in seen.filled.iter_mut().enumerate() {
        *filled = *filled || !row.cell(column).is_missing();
    }
    let (number, word) = match chosen.output {
        OutputColumn::Numbers(scale) => (Some(scale.read(row, &mut seen.spreads, 1)?), None),
        OutputColumn::Words(column) => (None, Some((row.filled(column)?, &row.columns[column].name))),
    };
    let text = |cell: Cell<'_>| cell.text().into_owned();
    let kind = kind_of(Some(&row.optional(chosen.kind).text()))
        .map_err(|_| BadRow::field("kind", "is neither explicit nor proxy"))?;
    let variant = Variant {
        node: chosen.node.map_or(Ok(String::new()), |column| row.filled(column).map(text))?,
        axis: text(row.optional(chosen.axis)),
        kind,
        name: text(row.filled(chosen.variant)?),
    };
    chosen.items.iter().try_for_each(|&column| row.filled(column).map(drop))?;

    seen.variants.entry(variant).or_default().push((seen.numbers.len() + seen.codes.len()) as u32);
    seen.places.push(row.place.row as u32 - 1);
    seen.numbers.extend(number);
    if let Some((cell, column)) = word {
        seen.codes.push(seen.answers.code(&cell.id(), column)?);
    }
    seen.gathered.resize_with(chosen.items.len() + chosen.others.len(), OtherValues::default);
    for (gathered, &column) in seen.gathered.iter_mut().zip(chosen.items.iter().chain(&chosen.others)) {
        gathered.push(&row.cell(column));
    }
    if seen.variants.len() > 10 * limits::GROUPS { Err(limits::too_many_groups("variants").into()) } else { Ok(()) }
}
