//! Chooses a long table's columns, and gathers its rows.

use super::answers::Answers;
use super::kind::kind_of;
use super::other_columns::{OtherValues, Purpose};
use super::variants::{Variant, VariantRows};
use crate::error::Result;
use crate::frame::{Cell, Frame, Row};
use crate::limits;
use crate::notice::{BadRow, Skips};
use crate::options::{Options, catalogue};
use crate::reading::scale::{Scale, Scales};
use crate::vocabulary;

/// The most columns that are searched for the item.
const MOST_OTHERS: usize = 40;

pub enum OutputColumn {
    Numbers(Scale),
    Words(usize),
}

/// The column that plays each role.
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
pub struct ProbeRows {
    /// The index in the frame of each row taken. Variants count their rows by their positions here.
    pub places: Vec<u32>,
    pub variants: VariantRows,
    pub numbers: Vec<f64>,

    pub codes: Vec<usize>,
    pub answers: Answers,
    /// The values of the item columns, or else of the others.
    pub gathered: Vec<OtherValues>,
}

pub fn choose(scales: Scales<'_>, options: &Options) -> Result<ProbeColumns> {
    let columns = &scales.frame.columns;
    let is_filled = |&column: &usize| scales.frame.rows(scales.rows).any(|row| !row.cell(column).is_missing());
    let variant = columns.choose(options, &catalogue::VARIANT, vocabulary::VARIANT, |_| true)?;
    let variant = variant.ok_or_else(|| columns.lacks("the variant", &catalogue::VARIANT))?;
    let output = choose_output(scales, options)?;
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
fn choose_output(scales: Scales<'_>, options: &Options) -> Result<OutputColumn> {
    let (columns, numbers) = (&scales.frame.columns, |column| OutputColumn::Numbers(scales.of(column, options)));
    let answer = || columns.choose(options, &catalogue::ANSWER, vocabulary::PROBE_ANSWER, |profile| profile.filled > 0);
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

    Ok(match is_named {
        _ if profile.numbers > 0 => numbers(column),
        true if profile.filled > 0 => OutputColumn::Words(column),
        true => numbers(column),
        false => answer()?.map_or_else(|| numbers(column), OutputColumn::Words),
    })
}

/// A row's number if it has one, and its variant.
fn read(chosen: &ProbeColumns, row: &Row<'_>) -> Result<(Option<f64>, Variant), BadRow> {
    let number = match chosen.output {
        OutputColumn::Numbers(scale) => Some(scale.read(row)?),
        OutputColumn::Words(column) => row.filled(column).map(|_| None)?,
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

    Ok((number, variant))
}

impl ProbeRows {
    pub fn gather(chosen: &ProbeColumns, frame: &Frame, rows: &[u32], skips: &mut Skips) -> Result<Self> {
        let mut all = Self::default();
        all.gathered.resize_with(chosen.items.len() + chosen.others.len(), OtherValues::default);
        for row in frame.rows(rows) {
            let Ok((number, variant)) = read(chosen, &row).map_err(|bad| skips.add(bad, row.place())) else { continue };
            all.variants.entry(variant).or_default().push(all.places.len() as u32);
            all.places.push(row.index);
            all.numbers.extend(number);
            if let OutputColumn::Words(column) = chosen.output {
                all.codes.push(all.answers.code(&row.cell(column).id(), &frame.columns[column].name)?);
            }
            for (gathered, &column) in all.gathered.iter_mut().zip(chosen.items.iter().chain(&chosen.others)) {
                gathered.push(&row.cell(column));
            }
            if all.variants.len() > 10 * limits::GROUPS {
                return Err(limits::too_many_groups("variants"));
            }
        }
        Ok(all)
    }
}
