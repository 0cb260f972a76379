//! Blocks for a page without scripts: long tables are cut short, and a menu shows its first views.

use super::blocks::{caption, drawing, facts, file_name, is_small_grid, terms, titled};
use super::text::file_stem;
use super::{answer, table};
use crate::present::csv;
use crate::present::document::{Block, Table};
use crate::present::format::count;
use maud::{Markup, html};

const ROWS: usize = 100;

/// `series` is the one that these blocks are about, in a report of several.
pub fn blocks(list: &[Block<'_>], series: Option<&str>) -> Markup {
    html! { @for one in list { (block(one, series)) } }
}

pub fn block(block: &Block<'_>, series: Option<&str>) -> Markup {
    match block {
        Block::Heading(text) => html! { h4 { (text) } },
        Block::Text(text) => html! { p { (text) } },
        Block::Note(text) => html! { p.note { (text) } },
        Block::Findings(list) => answer::findings(list),
        Block::Facts(list) => facts(list),
        Block::Terms(list) => terms(list.iter().map(|(term, meaning)| (term.as_str(), meaning.as_str()))),
        Block::Figure(figure) => html! {
            figure.wide[figure.chart.wide] {
                figcaption { (caption(figure, series)) }
                div { (drawing(figure, series, false)) }
                div.under { details { summary { "Table of this chart" } (cut_short(&figure.twin, series)) } }
            }
        },
        Block::Table(table) => cut_short(table, series),
        Block::Grid(list) => html! { div.grid.small[is_small_grid(list.len())] { (blocks(list, series)) } },
        Block::Explorer(explorer) => html! {
            @for choice in (explorer.initial..explorer.choices.len()).take(explorer.exported) {
                p.choice { (explorer.label) ": " strong { (explorer.choices[choice]) } }
                (blocks(&(explorer.view)(choice), explorer.series(choice).or(series)))
            }
        },
        Block::Download { label, name, json } => data_link(label, &file_name(name, series), "application/json", json),
        Block::Action(_) => html! {},
    }
}

fn cut_short(table: &Table<'_>, series: Option<&str>) -> Markup {
    let (caption, shown) = (titled(&table.caption, series), table.length.min(ROWS.max(table.kept)));
    html! {
        div.table {
            div.above { strong { (caption) } }
            (table::rows(table, &caption, 0..shown, None))
            @if shown < table.length {
                p.pager {
                    "The first " (count(shown)) " of " (count(table.length)) " rows. Open this file in Credence for the rest."
                }
            }
            div.under {
                @if let Some(key) = table::key(table) { details { summary { "What the columns mean" } (key) } }
                @if shown == table.length {
                    @let name = file_name(&(file_stem(&table.caption) + ".csv"), series);
                    (data_link("Download CSV", &name, "text/csv", &csv::write(table)))
                }
            }
        }
    }
}

/// A link that saves `content` without any script.
fn data_link(label: &str, name: &str, media: &str, content: &str) -> Markup {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b".,-_:".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    let content: String = content.bytes().map(encode).collect();
    html! { a.tool download=(name) href={ "data:" (media) ";charset=utf-8," (content) } { (label) } }
}
