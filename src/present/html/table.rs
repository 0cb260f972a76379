//! A table's rows as HTML, and the key to its columns.

use super::answer::tone_class;
use super::blocks::terms;
use crate::present::document::{Cell, Table};
use crate::present::format::shortened;
use crate::present::glossary;
use maud::{Markup, html};

/// What only the live page's rows have.
#[derive(Clone, Copy)]
pub struct LiveRows<'a> {
    /// The table's id. A row's is that, a slash and its index.
    pub id: &'a str,
    pub is_open: &'a dyn Fn(&str) -> bool,
    pub opens_rows: bool,
}

/// What the columns mean, if the glossary has any of them.
pub fn key(table: &Table<'_>) -> Option<Markup> {
    let mut seen = std::collections::BTreeSet::new();
    let columns = table.columns.iter().filter(|column| seen.insert(**column));
    let explained: Vec<_> = columns.filter_map(|&column| Some((column, glossary::meaning(column)?))).collect();
    (!explained.is_empty()).then(|| terms(explained))
}

/// The rows with these indexes, in a box that scrolls sideways and is named `label`.
pub fn rows(
    table: &Table<'_>,
    label: &str,
    indexes: impl Iterator<Item = usize>,
    live: Option<LiveRows<'_>>,
) -> Markup {
    let rows: Vec<(usize, Vec<Cell>)> = indexes.map(|index| (index, (table.row)(index))).collect();
    let class =
        |cell: &Cell| matches!(cell.content(), Cell::Number(..) | Cell::Range(..) | Cell::Exact(_)).then_some("number");
    html! {
        div.scroll role="group" tabindex="0" aria-label=(label) {
            table {
                thead { tr {
                    @for (index, column) in table.columns.iter().enumerate() {
                        th scope="col" class=[rows.first().and_then(|(_, cells)| class(cells.get(index)?))] {
                            @match glossary::meaning(column) {
                                Some(meaning) => abbr title=(meaning) { (column) },
                                None => (column),
                            }
                        }
                    }
                } }
                tbody {
                    @for (index, cells) in &rows {
                        tr { @for one in cells { td class=[class(one)] { (cell(one, *index, live)) } } }
                    }
                }
            }
        }
    }
}

fn cell(one: &Cell, row: usize, live: Option<LiveRows<'_>>) -> Markup {
    let text = |text: &str| shortened(text, 400);
    match one {
        Cell::Mark(tone, words) => html! { span class={ "mark " (tone_class(*tone)) } { (text(words)) } },
        Cell::Chain(summary, steps) => {
            let id = live.map(|live| format!("{}/{row}", live.id));
            let is_open = live.zip(id.as_ref()).is_some_and(|(live, id)| (live.is_open)(id));
            html! {
                details.chain data-opens=[&id] open[is_open] {
                    summary id=[&id] { (text(summary)) }
                    ol {
                        @for [kind, what, place] in steps {
                            li { strong { (text(kind)) } " " (text(what)) " " small { (text(place)) } }
                        }
                    }
                }
            }
        }
        Cell::Rows(content, subset) if live.is_some_and(|live| live.opens_rows) => html! {
            button.rows type="button" title={ "Show the rows: " (subset.title) }
                data-rows=(serde_json::json!(subset).to_string()) { (cell(content, row, live)) }
        },
        Cell::Rows(content, _) => cell(content, row, live),
        Cell::Text(long) if long.len() > 28 => html! { span.long { (text(long)) } },
        _ => html! { (text(&one.plain())) },
    }
}
