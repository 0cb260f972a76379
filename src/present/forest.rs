//! A chart of named estimates with their intervals, one under another.

use super::chart::{Axis, BLUE, Chart, Ink, Mark, RED};
use super::document::{Block, Cell, Table};
use super::format::{Format, count_cell};
use crate::model::subset::Subset;
use crate::stats::interval::Interval;

/// The most estimates in one chart.
const ROWS: usize = 24;

pub struct Estimate {
    pub name: String,
    pub n: u64,
    pub value: f64,
    pub interval: Interval,
    pub alarming: bool,
    pub rows: Option<Subset>,
}

pub struct Plot {
    pub title: String,
    pub description: String,
    /// What the names are of, and what is measured, as the heads of columns.
    pub kind: &'static str,
    pub measure: &'static str,
    pub axis: &'static str,
    pub format: Format,
    /// A value to mark with a dashed line, and its name.
    pub line: Option<(f64, &'static str)>,
    /// What the alarming estimates have in common.
    pub alarm: &'static str,
}

impl Plot {
    /// Draws the first estimates, sorted by their value.
    pub fn draw<'a>(self, mut estimates: Vec<Estimate>) -> Block<'a> {
        let Self { title, mut description, kind, measure, axis, format, line, alarm } = self;
        if estimates.len() > ROWS {
            description += &format!(" {ROWS} of {} are shown, any marked ones among them first.", estimates.len());
        }
        estimates.sort_by_key(|estimate| !estimate.alarming);
        estimates.truncate(ROWS);
        estimates.sort_by(|a, b| b.value.total_cmp(&a.value));
        let axis =
            Axis::linear(axis, estimates.iter().flat_map(|estimate| estimate.interval).chain(line.map(|(at, _)| at)));
        let axis = match format {
            Format::Points => axis.points(),
            Format::Percent => axis.percent(),
            _ => axis,
        };
        let mut chart = Chart::new(axis, Axis::names("", estimates.iter().map(|estimate| &estimate.name)));
        if let Some((at, name)) = line {
            chart.add(Mark::Dashes(chart.upright(at)), Ink::Grey, name);
        }
        let placed = || estimates.iter().zip(0..).map(|(estimate, y)| (estimate, f64::from(y)));
        for (alarming, ink, legend) in
            [(false, BLUE, format!("{measure}, with its 95% interval")), (true, RED, alarm.to_owned())]
        {
            let own = || placed().filter(|(estimate, _)| estimate.alarming == alarming);
            if own().next().is_some() {
                chart.add(
                    Mark::Whiskers(own().map(|(estimate, y)| estimate.interval.map(|x| (x, y))).collect()),
                    ink,
                    "",
                );
                chart.add(Mark::Dots(own().map(|(estimate, y)| (estimate.value, y)).collect()), ink, legend);
            }
        }
        for (estimate, y) in placed() {
            let text =
                format!("{}: {} ({})", estimate.name, format.show(estimate.value), format.range(estimate.interval));
            match &estimate.rows {
                Some(rows) => chart.hover_opening((estimate.value, y), text, rows.clone()),
                None => chart.hover((estimate.value, y), text),
            }
        }
        let row = move |estimate: &Estimate| {
            let rows = estimate.rows.iter().fold(count_cell(estimate.n), |cell, rows| cell.opening(rows.clone()));
            vec![Cell::text(&estimate.name), rows, format.cell(estimate.value), format.interval(estimate.interval)]
        };
        let twin = Table::of(&title, &[kind, "Rows", measure, "95% interval"], estimates, row);
        Block::figure(title, description, chart, twin)
    }
}
