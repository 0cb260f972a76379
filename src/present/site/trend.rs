//! The reports of one audit as charts: over their review dates, or side by side if they have no two dates.

use super::entry::Entry;
use super::measures::{self, Figure, Measure};
use crate::audit::finding::Tone;
use crate::options::Audit;
use crate::present::chart::{Axis, BLUE, Chart, INKS, Ink, Mark};
use crate::present::document::{Block, Cell, Table};
use crate::present::forest::{Estimate, Plot};
use crate::present::format::{Format, count_cell, plural};
use chrono::{Datelike, NaiveDate};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// The least distance between two dates on the axis, as a share of its length.
const TICK_SPACING: f64 = 0.26;
/// How far apart the lines stand on one date, as a share of the axis, so that their intervals do not hide each other.
const DODGE: f64 = 0.008;

pub struct Charts<'a> {
    pub title: String,
    pub blocks: Vec<Block<'a>>,
}

/// A figure with the report that it comes from.
struct Point<'a> {
    entry: &'a Entry,
    day: NaiveDate,
    figure: Figure,
}

/// The points that one line joins, oldest first. A line without a name runs through whichever series each date has.
struct Line<'a, 'b> {
    name: &'b str,
    points: Vec<&'b Point<'a>>,
}

/// `entries` are newest first. `None` if there is nothing to set beside anything else.
pub fn charts<'a>(audit: Audit, entries: &[&'a Entry]) -> Option<Charts<'a>> {
    let trends: Vec<Block<'a>> = measures::ALL.iter().filter_map(|measure| over_time(measure, entries)).collect();
    if trends.is_empty() {
        let block = measures::ALL.iter().find_map(|measure| side_by_side(measure, entries))?;
        return Some(Charts { title: format!("{}s side by side", audit.label()), blocks: vec![block] });
    }
    let mut blocks = vec![Block::Grid(trends)];
    let undated = entries.iter().filter(|entry| entry.day().is_none()).count();
    if undated > 0 {
        blocks.push(Block::Note(format!(
            "Not charted: {} without a date such as 2026-03-01.",
            plural(undated, "report")
        )));
    }
    Some(Charts { title: format!("{}s over time", audit.label()), blocks })
}

fn figures<'a>(measure: &Measure, entries: &[&'a Entry]) -> Vec<(&'a Entry, Figure)> {
    let all =
        entries.iter().flat_map(|&entry| measures::figures(&entry.report).into_iter().map(move |one| (entry, one)));
    all.filter(|(_, figure)| figure.measure.name == measure.name).collect()
}

fn days<'a, 'b: 'a>(points: impl IntoIterator<Item = &'a Point<'b>>) -> BTreeSet<NaiveDate> {
    points.into_iter().map(|point| point.day).collect()
}

fn over_time<'a>(measure: &'static Measure, entries: &[&'a Entry]) -> Option<Block<'a>> {
    let dated = figures(measure, entries).into_iter();
    let points: Vec<Point<'a>> =
        dated.filter_map(|(entry, figure)| Some(Point { entry, day: entry.day()?, figure })).collect();
    let dates = days(&points);
    if dates.len() < 2 {
        return None;
    }
    let (lines, left_out) = lines(&points);
    let drawn = || lines.iter().flat_map(|line| &line.points).map(|point| &point.figure);
    let values = drawn().flat_map(|figure| figure.interval.into_iter().flatten().chain([figure.value]));
    let y = Axis::linear(measure.axis, values.chain(measure.ideal.map(|(at, _)| at)));
    let y = match measure.format {
        Format::Points => y.points(),
        Format::Percent => y.percent(),
        _ => y,
    };
    let mut chart = Chart::new(date_axis(&dates), y);
    if let Some((at, name)) = measure.ideal {
        chart.level(at, name);
    }
    let [first, last] = chart.x.ends();
    for (index, line) in lines.iter().enumerate() {
        let offset = (index as f64 - (lines.len() - 1) as f64 / 2.0) * DODGE * (last - first);
        draw(&mut chart, line, if lines.len() == 1 { BLUE } else { Ink::Series(index) }, offset, lines.len() > 1);
    }
    let mut description = format!("{} Bars are 95% intervals.", measure.meaning);
    if left_out > 0 {
        description += &format!(" The table has {}.", plural(left_out, "more series|more series"));
    }
    let format = measure.format;
    let row = move |Point { entry, day, figure }: &Point<'a>| {
        vec![
            Cell::text(day.to_string()),
            Cell::text(&entry.title),
            Cell::text(&figure.series),
            count_cell(figure.n),
            format.cell(figure.value),
            format.interval(figure.interval),
        ]
    };
    let columns = ["Date", "Report", "Series", "n", measure.name, "95% interval"];
    let (title, rows) = (format!("{} by review date", measure.name), points.len());
    let twin = Table::of(&title, &columns, points, row).keeping(rows);
    Some(Block::figure(title, description, chart, twin))
}

/// The lines to draw, and how many series have no room.
///
/// Files are often named after their week, so a name need not come again. With one figure a date there is one line.
/// Otherwise each name that comes again has its own, and the rest are gathered without one.
fn lines<'a, 'b>(points: &'b [Point<'a>]) -> (Vec<Line<'a, 'b>>, usize) {
    let mut by_name: BTreeMap<&str, Vec<&Point<'a>>> = BTreeMap::new();
    points.iter().rev().for_each(|point| by_name.entry(&point.figure.series).or_default().push(point));
    let is_single = days(points).len() == points.len();
    let (mut named, mut rest) = (Vec::new(), Vec::new());
    for (name, own) in by_name {
        if !is_single && days(own.iter().copied()).len() > 1 {
            named.push(Line { name, points: own });
        } else {
            rest.extend(own);
        }
    }
    rest.sort_by_key(|point| point.day);
    let room = INKS - usize::from(!rest.is_empty());
    let left_out = named.len().saturating_sub(room);
    // Those still being reported keep their place, and then those furthest from where they should be.
    let amiss = |figure: &Figure| figure.measure.ideal.map_or(0.0, |(at, _)| (figure.value - at).abs());
    named.sort_by_key(|line| line.points.last().map(|last| Reverse((last.day, amiss(&last.figure).to_bits()))));
    named.truncate(room);
    named.sort_by_key(|line| line.name);
    named.extend((!rest.is_empty()).then_some(Line { name: "", points: rest }));
    (named, left_out)
}

fn draw(chart: &mut Chart, line: &Line<'_, '_>, ink: Ink, offset: f64, among_others: bool) {
    let x = |point: &Point<'_>| f64::from(point.day.num_days_from_ce()) + offset;
    let placed: Vec<(f64, f64)> = line.points.iter().map(|point| (x(point), point.figure.value)).collect();
    let whiskers = line.points.iter().filter_map(|point| Some(point.figure.interval?.map(|y| (x(point), y))));
    chart.add(Mark::Whiskers(whiskers.collect()), ink, "");
    let is_leftovers = among_others && line.name.is_empty();
    if !is_leftovers && days(line.points.iter().copied()).len() == placed.len() {
        chart.add(Mark::Line(placed.clone()), ink, "");
    }
    chart.add(Mark::Dots(placed.clone()), ink, if is_leftovers { "Other series" } else { line.name });
    for (Point { entry, day, figure }, at) in line.points.iter().zip(placed) {
        let format = figure.measure.format;
        let interval = figure.interval.map_or(String::new(), |interval| format!(" ({})", format.range(interval)));
        chart.hover(at, format!("{day}, {}: {}{interval}", label(entry, figure), format.show(figure.value)));
    }
}

/// Time to scale, marked at as many of the dates as fit, from the latest back.
fn date_axis(dates: &BTreeSet<NaiveDate>) -> Axis {
    let number = |day: &NaiveDate| f64::from(day.num_days_from_ce());
    let [first, last] = [dates.first(), dates.last()].map(|day| day.map_or(0.0, number));
    let margin = 0.08 * (last - first);
    let mut axis = Axis::linear("Review date", [first, last]).between(first - margin, last + margin);
    axis.ticks.clear();
    for day in dates.iter().rev() {
        if axis
            .ticks
            .last()
            .is_none_or(|(later, _)| later - number(day) >= TICK_SPACING * (last - first + 2.0 * margin))
        {
            axis.ticks.push((number(day), day.to_string()));
        }
    }
    axis.ticks.reverse();
    axis
}

fn label(entry: &Entry, figure: &Figure) -> String {
    if figure.series == entry.title { entry.title.clone() } else { format!("{}, {}", entry.title, figure.series) }
}

fn side_by_side<'a>(measure: &'static Measure, entries: &[&'a Entry]) -> Option<Block<'a>> {
    let figures = figures(measure, entries);
    let reports: BTreeSet<&str> = figures.iter().map(|(entry, _)| entry.path.as_str()).collect();
    let titles: BTreeSet<&str> = figures.iter().map(|(entry, _)| entry.title.as_str()).collect();
    let estimates = figures.iter().filter_map(|(entry, figure)| {
        let is_alone = reports.len() == figures.len() && titles.len() == reports.len();
        Some(Estimate {
            name: if is_alone { entry.title.clone() } else { label(entry, figure) },
            n: figure.n?,
            value: figure.value,
            interval: figure.interval?,
            alarming: entry.report.status() == Some(Tone::Problem),
            rows: None,
        })
    });
    let estimates: Vec<Estimate> = estimates.collect();
    let plot = Plot {
        title: format!("{} by report", measure.name),
        description: format!("{} Reports with different review dates are charted over time.", measure.meaning),
        kind: "Report",
        measure: measure.name,
        axis: measure.axis,
        format: measure.format,
        line: measure.ideal,
        alarm: "From a report with a problem",
    };
    (reports.len() > 1 && estimates.len() > 1).then(|| plot.draw(estimates))
}
