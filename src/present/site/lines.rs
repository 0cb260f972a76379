//! Which figures of different reports belong on one line.

use super::entry::Entry;
use super::measures::{self, Figure};
use crate::present::chart::{BLUE, INKS, Ink};
use crate::present::html::answer::subject;
use chrono::NaiveDate;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// A figure with the dated report that it comes from.
pub struct Point<'a> {
    pub entry: &'a Entry,
    pub day: NaiveDate,
    pub figure: Figure,
    /// What it shares with the same series in other reports.
    line: String,
}

pub struct Line<'a> {
    /// Empty for the only line.
    pub legend: &'a str,
    pub ink: Ink,
    /// Oldest first.
    pub points: Vec<&'a Point<'a>>,
    /// Whether the points follow one thing through time, and so may be joined.
    pub is_joined: bool,
}

/// How the reports of one audit are told apart, in all of its charts.
pub enum Scheme {
    /// Each date has one series. Files are often named after their week, so the names need not agree.
    Single,
    /// Few enough names for each to keep its ink.
    Named(Vec<String>),
    /// Each chart picks among the names that come again.
    Crowded,
}

/// `entries` are newest first, and so are their points.
pub fn points<'a>(entries: &[&'a Entry]) -> Vec<Point<'a>> {
    let dated = entries.iter().filter_map(|&entry| Some((entry, entry.day()?)));
    let own = |(entry, day): (&'a Entry, NaiveDate)| {
        measures::figures(&entry.report).into_iter().map(move |figure| Point {
            entry,
            day,
            figure,
            line: String::new(),
        })
    };
    let mut points: Vec<Point<'a>> = dated.flat_map(own).collect();
    // Two models' files both have a series called after its column. Then the files' names or the reports' titles
    // tell them apart: whichever leaves fewer clashes, and then fewer lines.
    let of_series = |point: &Point<'_>| point.figure.series.clone();
    let by_file = |point: &Point<'_>| format!("{}: {}", subject(&point.entry.report), point.figure.series);
    let by_title = |point: &Point<'_>| format!("{}: {}", point.entry.title, point.figure.series);
    let namings = [of_series, by_file, by_title].map(|name| points.iter().map(name).collect::<Vec<_>>());
    let merit = |names: &Vec<String>| {
        let places = points.iter().zip(names).map(|(point, name)| (point.day, point.figure.measure.name, name));
        (Reverse(places.collect::<BTreeSet<_>>().len()), names.iter().collect::<BTreeSet<_>>().len())
    };
    let names = namings.into_iter().min_by_key(merit).unwrap_or_default();
    points.iter_mut().zip(names).for_each(|(point, name)| point.line = name);
    points
}

pub fn days<'a>(points: impl IntoIterator<Item = &'a Point<'a>>) -> BTreeSet<NaiveDate> {
    points.into_iter().map(|point| point.day).collect()
}

impl Scheme {
    pub fn of(points: &[Point<'_>]) -> Self {
        let places: BTreeSet<_> = points.iter().map(|point| (point.day, point.figure.measure.name)).collect();
        let names: BTreeSet<&String> = points.iter().map(|point| &point.line).collect();
        if places.len() == points.len() {
            Self::Single
        } else if names.len() <= INKS {
            Self::Named(names.into_iter().cloned().collect())
        } else {
            Self::Crowded
        }
    }

    /// The lines of one measure's points, and how many series have no room.
    pub fn lines<'a>(&self, points: &'a [Point<'a>]) -> (Vec<Line<'a>>, usize) {
        let mut by_name: BTreeMap<&str, Vec<&Point<'_>>> = BTreeMap::new();
        points.iter().rev().for_each(|point| by_name.entry(&point.line).or_default().push(point));
        match self {
            Self::Single => (vec![Line::new("", BLUE, points.iter().rev().collect())], 0),
            Self::Named(names) => {
                let ink = |name: &str| Ink::Series(names.iter().position(|own| own == name).unwrap_or(0));
                (by_name.into_iter().map(|(name, own)| Line::new(name, ink(name), own)).collect(), 0)
            }
            Self::Crowded => most_pressing(by_name),
        }
    }
}

impl<'a> Line<'a> {
    fn new(legend: &'a str, ink: Ink, points: Vec<&'a Point<'a>>) -> Self {
        Self { legend, ink, is_joined: days(points.iter().copied()).len() == points.len(), points }
    }
}

/// Lines for the names that come again: first those still being reported, then those most surely amiss.
/// The names that come once are drawn together in grey.
fn most_pressing<'a>(by_name: BTreeMap<&'a str, Vec<&'a Point<'a>>>) -> (Vec<Line<'a>>, usize) {
    let (mut recurring, once): (Vec<_>, Vec<_>) =
        by_name.into_iter().partition(|(_, own)| days(own.iter().copied()).len() > 1);
    let urgency = |own: &[&Point<'_>]| own.last().map(|last| (last.day, last.figure.beyond_ideal()));
    recurring.sort_by(|(_, a), (_, b)| urgency(b).partial_cmp(&urgency(a)).unwrap_or(std::cmp::Ordering::Equal));
    let left_out = recurring.len().saturating_sub(INKS);
    let mut lines: Vec<Line<'a>> =
        recurring.into_iter().zip(0..INKS).map(|((name, own), ink)| Line::new(name, Ink::Series(ink), own)).collect();
    if !once.is_empty() {
        let points = once.into_iter().flat_map(|(_, own)| own).collect();
        lines.push(Line { legend: "Series with one date", ink: Ink::Grey, points, is_joined: false });
    }
    (lines, left_out)
}
