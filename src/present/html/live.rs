//! What the live page asks for: the report's parts, another view of one block, or a block as a file.

use super::{Writer, file_stem, table};
use crate::present::document::Block;
use crate::present::{csv, present, provenance};
use crate::report::Report;

const LIVE: Writer = Writer { live: true };

pub fn parts(report: &Report) -> Vec<String> {
    LIVE.parts(&present(report), report)
}

/// How the first file was read, as plain text.
pub fn reading(report: &Report) -> String {
    report.read_as.first().map_or(String::new(), |file| super::printable(&provenance::reading(file)))
}

/// The block that a `data-path` attribute names.
fn find<'a>(report: &'a Report, path: &str) -> Option<Block<'a>> {
    let mut steps = path.split('/').map_while(|step| step.parse::<usize>().ok());
    let section = Block::Grid(present(report).sections.into_iter().nth(steps.next()?)?.blocks);
    steps.try_fold(section, |block, step| match block {
        Block::Grid(blocks) => blocks.into_iter().nth(step),
        Block::Explorer(explorer) => (step < explorer.choices.len()).then(|| Block::Grid((explorer.view)(step))),
        Block::Figure(figure) => Some(Block::Table(figure.twin)),
        _ => None,
    })
}

/// A table's page or an explorer's choice.
pub fn view(report: &Report, path: &str, position: usize, filter: &str) -> Option<String> {
    match find(report, path)? {
        Block::Table(rows) => Some(table::page(&rows, position, filter)),
        Block::Explorer(explorer) if position < explorer.choices.len() => {
            Some(LIVE.blocks(&(explorer.view)(position), &format!("{path}/{position}")))
        }
        _ => None,
    }
}

/// A block's file name and content.
pub fn file(report: &Report, path: &str) -> Option<(String, String)> {
    match find(report, path)? {
        Block::Table(rows) => Some((file_stem(&rows.caption) + ".csv", csv::write(&rows))),
        Block::Figure(figure) => {
            Some((file_stem(&figure.title) + ".svg", figure.chart.svg_file(&figure.title, &figure.description)))
        }
        Block::Download { name, json, .. } => Some((name, json)),
        _ => None,
    }
}
