//! Tables as HTML: paged and searchable on the live page, cut short in an export.

use super::blocks::{button, terms};
use super::{Writer, data_link, escape, file_stem};
use crate::present::document::{Cell, Table};
use crate::present::format::{count, shortened};
use crate::present::{csv, glossary};

const PAGE: usize = 25;
const EXPORTED: usize = 100;

impl Writer {
    pub(super) fn table(self, table: &Table<'_>, path: &str) -> String {
        let mut explained: Vec<_> =
            table.columns.iter().filter_map(|&column| Some((column, glossary::meaning(column)?))).collect();
        let mut seen = std::collections::BTreeSet::new();
        explained.retain(|(column, _)| seen.insert(*column));
        let key = if explained.is_empty() {
            String::new()
        } else {
            format!("<details><summary>What the columns mean</summary>{}</details>", terms(explained.into_iter()))
        };
        let caption = escape(&table.caption);
        let (search, body, download) = if self.live {
            let search =
                format!(r#"<label>Filter <input type="search" data-filter aria-label="Filter: {caption}"></label>"#);
            (
                if table.length > PAGE { search } else { String::new() },
                page(table, 0, ""),
                button("Download CSV", "file", path),
            )
        } else if table.length > EXPORTED {
            let note = format!(
                r#"<p class="pager">The first {EXPORTED} of {} rows. Open this file in Credence for the rest.</p>"#,
                count(table.length)
            );
            (String::new(), rows(table, 0..EXPORTED) + &note, String::new())
        } else {
            (
                String::new(),
                rows(table, 0..table.length),
                data_link("Download CSV", &(file_stem(&table.caption) + ".csv"), "text/csv", &csv::write(table)),
            )
        };
        format!(
            r#"<div class="table" data-path="{path}"><div class="above"><strong>{caption}</strong>{search}</div><div data-view>{body}</div><div class="under">{key}{download}</div></div>"#
        )
    }
}

/// One page of the rows that hold every word of `filter`.
pub(super) fn page(table: &Table<'_>, number: usize, filter: &str) -> String {
    let words: Vec<String> = filter.split_whitespace().map(str::to_lowercase).collect();
    let matches = |&index: &usize| {
        let text = (table.row)(index).iter().map(Cell::plain).collect::<Vec<_>>().join(" ").to_lowercase();
        // "#12" names one row, and must not find "#120".
        words.iter().all(|word| {
            if word.starts_with('#') { text.split(' ').any(|own| own == word) } else { text.contains(word) }
        })
    };
    let found: Option<Vec<usize>> = (!words.is_empty()).then(|| (0..table.length).filter(matches).collect());
    let total = found.as_ref().map_or(table.length, Vec::len);
    let last = total.saturating_sub(1) / PAGE;
    let number = number.min(last);
    let shown = number * PAGE..((number + 1) * PAGE).min(total);
    let body = rows(table, shown.clone().map(|position| found.as_ref().map_or(position, |found| found[position])));
    if found.is_none() && last == 0 {
        return body;
    }
    let step = |label: &str, to: usize| {
        format!(
            r#"<button type="button" class="tool" data-page="{to}" data-step="{label}"{}>{label}</button>"#,
            if to == number { r#" aria-disabled="true""# } else { "" }
        )
    };
    let steps = [
        step("First", 0),
        step("Previous", number.saturating_sub(1)),
        step("Next", (number + 1).min(last)),
        step("Last", last),
    ]
    .concat();
    let place = if total == 0 {
        "No row matches.".to_owned()
    } else {
        format!("Rows {} to {} of {}", count(shown.start + 1), count(shown.end), count(total))
    };
    format!(r#"{body}<p class="pager"><span role="status">{place}</span>{}</p>"#, if last > 0 { &steps } else { "" })
}

fn rows(table: &Table<'_>, indexes: impl Iterator<Item = usize>) -> String {
    let rows: Vec<Vec<Cell>> = indexes.map(&table.row).collect();
    let class = |cell: Option<&Cell>| {
        if matches!(cell, Some(Cell::Number(..) | Cell::Range(..) | Cell::Exact(_))) {
            r#" class="number""#
        } else {
            ""
        }
    };
    let heading = |(index, column): (usize, &&str)| {
        let text = glossary::meaning(column).map_or(escape(column), |meaning| {
            format!(r#"<abbr title="{}">{}</abbr>"#, escape(meaning), escape(column))
        });
        format!(r#"<th scope="col"{}>{text}</th>"#, class(rows.first().and_then(|row| row.get(index))))
    };
    let head: String = table.columns.iter().enumerate().map(heading).collect();
    let row = |row: &Vec<Cell>| {
        format!(
            "<tr>{}</tr>",
            row.iter().map(|one| format!("<td{}>{}</td>", class(Some(one)), cell(one))).collect::<String>()
        )
    };
    let (label, body) = (escape(&table.caption), rows.iter().map(row).collect::<String>());
    format!(
        r#"<div class="scroll" role="group" tabindex="0" aria-label="{label}"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"#
    )
}

fn cell(cell: &Cell) -> String {
    let text = |text: &str| escape(&shortened(text, 400));
    match cell {
        Cell::Mark(tone, words) => format!(r#"<span class="mark {}">{}</span>"#, tone.class(), text(words)),
        Cell::Chain(summary, steps) => {
            let step = |[kind, what, place]: &[String; 3]| {
                format!("<li><strong>{}</strong> {} <small>{}</small></li>", text(kind), text(what), text(place))
            };
            format!(
                r#"<details class="chain"><summary>{}</summary><ol>{}</ol></details>"#,
                text(summary),
                steps.iter().map(step).collect::<String>()
            )
        }
        Cell::Text(long) if long.len() > 28 => format!(r#"<span class="long">{}</span>"#, text(long)),
        _ => text(&cell.plain()),
    }
}
