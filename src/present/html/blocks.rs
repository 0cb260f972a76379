//! Each kind of block as HTML.

use super::{Writer, data_link, escape, findings};
use crate::present::chart::{Chart, Ink, Mark};
use crate::present::document::{Action, Block, Explorer, Fact, Figure};
use crate::present::format::shortened;
use crate::present::glossary;

impl Writer {
    pub(super) fn blocks(self, blocks: &[Block<'_>], path: &str) -> String {
        blocks.iter().enumerate().map(|(index, block)| self.block(block, &format!("{path}/{index}"))).collect()
    }

    fn block(self, block: &Block<'_>, path: &str) -> String {
        match block {
            Block::Heading(text) => format!("<h4>{}</h4>", escape(text)),
            Block::Text(text) => format!("<p>{}</p>", escape(text)),
            Block::Note(text) => format!(r#"<p class="note">{}</p>"#, escape(text)),
            Block::Findings(list) => findings(list),
            Block::Facts(facts) => format!(r#"<dl class="facts">{}</dl>"#, facts.iter().map(fact).collect::<String>()),
            Block::Terms(list) => terms(list.iter().map(|(term, meaning)| (term.as_str(), meaning.as_str()))),
            Block::Figure(figure) => self.figure(figure, path),
            Block::Table(table) => self.table(table, path),
            Block::Grid(blocks) => format!(
                r#"<div class="grid{}">{}</div>"#,
                if blocks.len() > 4 || blocks.len() == 3 { " small" } else { "" },
                self.blocks(blocks, path)
            ),
            Block::Explorer(explorer) => self.explorer(explorer, path),
            Block::Download { label, .. } if self.live => button(label, "file", path),
            Block::Download { label, name, json } => data_link(label, name, "application/json", json),
            Block::Action(_) if !self.live => String::new(),
            Block::Action(Action::Link { label, to }) => {
                format!(r#"<p><a class="button" href="{}">{label}</a></p>"#, escape(to))
            }
            Block::Action(Action::Switch { label, option }) => {
                format!(r#"<p><button type="button" class="primary" data-switch="{option}">{label}</button></p>"#)
            }
        }
    }

    fn figure(self, Figure { title, description, chart, twin }: &Figure<'_>, path: &str) -> String {
        let alternative = format!("{title}. {description}");
        // A wide chart is drawn twice, as its text would be too small if it shrank to a phone's width.
        let drawing = match chart.wide {
            true => format!(
                r#"<div class="roomy">{}</div><div class="narrow">{}</div>"#,
                chart.svg(&alternative, true),
                chart.svg(&alternative, false)
            ),
            false => chart.svg(&alternative, false),
        };
        format!(
            r#"<figure{}><figcaption><strong>{}</strong> {}</figcaption>{drawing}{}<div class="under"><details><summary>Table of this chart</summary>{}</details>{}</div></figure>"#,
            if chart.wide { r#" class="wide""# } else { "" },
            escape(title),
            escape(description),
            legend(chart),
            self.table(twin, &format!("{path}/0")),
            if self.live { button("Download SVG", "file", path) } else { String::new() },
        )
    }

    fn explorer(self, explorer: &Explorer<'_>, path: &str) -> String {
        let Explorer { label, choices, initial, .. } = explorer;
        let view = |choice: usize| self.blocks(&(explorer.view)(choice), &format!("{path}/{choice}"));
        if !self.live {
            let shown = (*initial..choices.len()).take(explorer.exported);
            return shown
                .map(|choice| {
                    format!(
                        r#"<p class="choice">{label}: <strong>{}</strong></p>{}"#,
                        escape(&choices[choice]),
                        view(choice)
                    )
                })
                .collect();
        }
        let control = if explorer.slider {
            let spoken = escape(&choices.join("|"));
            format!(
                r#"<input type="range" min="0" max="{}" value="{initial}" data-choose="{spoken}" aria-valuetext="{}">"#,
                choices.len() - 1,
                escape(&choices[*initial])
            )
        } else {
            let options = choices.iter().enumerate().map(|(index, choice)| {
                format!(r#"<option value="{index}">{}</option>"#, escape(&shortened(choice, 60)))
            });
            format!("<select data-choose>{}</select>", options.collect::<String>())
        };
        format!(
            r#"<div data-path="{path}"><label class="choice">{label} {control}</label><div data-view>{}</div></div>"#,
            view(*initial)
        )
    }
}

/// A button that asks the worker for something about the block at `path`.
pub(super) fn button(label: &str, action: &str, path: &str) -> String {
    format!(r#"<button type="button" class="tool" data-{action}="{path}">{}</button>"#, escape(label))
}

pub(super) fn terms<'a>(list: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let items: String = list
        .map(|(term, meaning)| format!("<div><dt>{}</dt><dd>{}</dd></div>", escape(term), escape(meaning)))
        .collect();
    format!(r#"<dl class="terms">{items}</dl>"#)
}

fn fact(Fact { label, value, detail }: &Fact) -> String {
    let meaning = glossary::meaning(label)
        .map_or(String::new(), |meaning| format!(r#"<dd class="meaning">{}</dd>"#, escape(meaning)));
    format!(
        r#"<div><dt>{}</dt><dd class="value">{}</dd><dd>{}</dd>{meaning}</div>"#,
        escape(label),
        escape(value),
        escape(detail)
    )
}

fn legend(chart: &Chart) -> String {
    let entries = chart.layers.iter().filter(|layer| !layer.legend.is_empty()).map(|layer| {
        let shape = match layer.mark {
            Mark::Dots(_) => "dot",
            Mark::Rings(_) => "ring",
            Mark::Dashes(_) => "dashes",
            Mark::Band(_) => "band",
            Mark::Area(_) | Mark::Bars(_) => "area",
            Mark::Line(_) | Mark::Whiskers(_) | Mark::Labels(_) => "line",
        };
        let ink = match layer.ink {
            Ink::Series(index) => format!("ink-{index}"),
            Ink::Grey => "ink-grey".to_owned(),
            Ink::Black => "ink-black".to_owned(),
        };
        format!(r#"<li><span class="key {shape} {ink}"></span>{}</li>"#, escape(&shortened(&layer.legend, 60)))
    });
    Some(entries.collect::<String>())
        .filter(|entries| !entries.is_empty())
        .map_or(String::new(), |entries| format!(r#"<ul class="legend">{entries}</ul>"#))
}
