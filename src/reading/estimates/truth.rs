//! Adds the columns of a truth file to the rows that they are the truth of. Times match the nearest.

use super::numbers::moment;
use super::vocabulary::{self as known, matches};
use crate::error::{Error, Result};
use crate::import::table::{Cell, Cells, Columns, Row, Rows, Table, Values, Visit};
use crate::notice::{BadRow, Notice, listed};
use crate::options::Options;
use crate::options::catalogue::{ACTUAL, ON, TIME, WHERE};
use crate::question::Question;
use crate::reading::filter::{Filter, Met};
use crate::reading::join::{Matched, joined_notices, named_columns, shared_columns};
use crate::reading::repeats::{combined, digest};
use crate::vocabulary;
use foldhash::HashMap;

/// The columns that match a row to its truth: those that must be equal, and a time.
#[derive(Clone)]
pub struct Keys {
    equal: Vec<Matched>,
    time: Option<Matched>,
}

/// The best-named column of times.
pub fn time_column(columns: &Columns, field: vocabulary::Field, eligible: impl Fn(usize) -> bool) -> Option<usize> {
    let is_time = |column: usize| {
        let profile = &columns[column].profile;
        eligible(column) && profile.count(|cell| moment(cell).is_some()) * 2 > profile.count(|_| true)
    };
    matches(columns, field, is_time).first().copied()
}

impl Keys {
    /// The columns that `--on` names, or else those that both tables have and that are not among the `stated` ones.
    pub fn of(own: &Columns, stated: &[usize], truth: &Columns, options: &Options) -> Result<Self> {
        let mut equal = named_columns(own, truth, options)?;
        let has_fractions = |pair: &Matched| own[pair.0].profile.numbers > own[pair.0].profile.wholes;
        let told_time = options.text(&TIME).and_then(|name| own.named(&name, &TIME).ok());
        let is_time = |pair: &Matched| {
            told_time == Some(pair.0) || time_column(own, known::TIME, |column| column == pair.0).is_some()
        };
        if equal.is_empty() {
            let actual: Vec<String> = options.texts(&ACTUAL).iter().map(|name| vocabulary::normal(name)).collect();
            let is_value = |pair: &Matched| {
                let fields = [known::TRUTH, known::TRUTH_ALONE, known::QUANTILE_LEVEL, &["output_type", "y"]];
                let name = &own[pair.0].normal;
                stated.contains(&pair.0)
                    || actual.contains(name)
                    || fields.iter().any(|field| vocabulary::position(field, name).is_some())
                    || vocabulary::is_index(&own[pair.0].name)
            };
            equal = shared_columns(own, truth);
            equal.retain(|pair| !is_value(pair) && (is_time(pair) || !has_fractions(pair)));
            if !equal.iter().any(is_time) {
                let own_time = told_time.or_else(|| time_column(own, known::TIME, |_| true));
                equal.extend(own_time.zip(time_column(truth, known::TIME, |_| true)));
            }
        }
        if equal.is_empty() {
            let possible: Vec<&String> = shared_columns(own, truth).iter().map(|pair| &own[pair.0].name).collect();
            return Err(Error::unclear("it is not clear which column matches its rows to those of the truth file")
                .remedy(format!("Name it with --on, or with --on COLUMN=TRUTH_COLUMN. Shared: {}.", listed(&possible)))
                .asking(Question::among(ON.key, possible)));
        }
        let time = equal.iter().position(is_time).or_else(|| equal.iter().position(has_fractions));
        Ok(Self { time: time.map(|at| equal.remove(at)), equal })
    }

    fn all(&self) -> impl Iterator<Item = Matched> {
        self.equal.iter().copied().chain(self.time)
    }

    /// The names of the truth file's columns among them.
    pub fn names(&self, truth: &Columns) -> Vec<String> {
        self.all().map(|pair| truth[pair.1].name.clone()).collect()
    }

    /// A digest of a row's equal columns, and its time. `side` picks its table's column from a pair.
    fn place(&self, row: &Row<'_>, side: fn(Matched) -> usize) -> Option<(u64, f64)> {
        let group = self.equal.iter().fold(1, |group, &pair| combined(group, digest(&row.cell(side(pair)))));
        Some((group, self.time.map_or(Some(0.0), |pair| moment(&row.cell(side(pair))))?))
    }
}

/// The median distance between neighbouring times, or infinity if there is only one.
fn step(mut times: Vec<f64>) -> f64 {
    times.sort_unstable_by(f64::total_cmp);
    let mut steps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0).collect();
    let middle = steps.len().saturating_sub(1) / 2;
    if steps.is_empty() { f64::INFINITY } else { *steps.select_nth_unstable_by(middle, f64::total_cmp).1 }
}

/// The truth file's rows with the same equal columns.
#[derive(Default)]
struct Group {
    /// Each one's time and number, by time.
    rows: Vec<(f64, usize)>,
    /// How far away a time may be.
    reach: f64,
}

impl Group {
    fn nearest(&self, time: f64) -> Option<usize> {
        let after = self.rows.partition_point(|row| row.0 < time);
        let around = &self.rows[after.saturating_sub(1)..(after + 1).min(self.rows.len())];
        let nearest = around.iter().min_by(|a, b| (a.0 - time).abs().total_cmp(&(b.0 - time).abs()))?;
        ((nearest.0 - time).abs() <= self.reach).then_some(nearest.1)
    }
}

/// The truth file's cells, end to end.
struct Kept {
    width: usize,
    bytes: Vec<u8>,
    /// Where each cell starts, and where the last one ends.
    starts: Vec<usize>,
}

impl Kept {
    fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        let at = row * self.width + column;
        Cell::from_text(&self.bytes[self.starts[at]..self.starts[at + 1]])
    }
}

struct WithTruth<'a> {
    table: Table<'a>,
    keys: Keys,
    truth_name: String,
    groups: HashMap<u64, Group>,
    kept: Kept,
    is_matched: Vec<bool>,
}

/// A table with the truth file's other columns in front of its own, and how many those are.
pub fn attach<'a>(
    mut table: Table<'a>,
    truth: &mut Table<'_>,
    truth_name: &str,
    keys: &Keys,
    options: &Options,
) -> Result<(Table<'a>, usize)> {
    let is_added = |&column: &usize| {
        let is_about_output = truth.columns[column].normal.starts_with("outputtype");
        // A label that both files have would make its name ambiguous.
        let profile = &truth.columns[column].profile;
        let is_twin = profile.numbers + profile.lists == 0
            && profile.values.iter().all(|value| !value.contains('['))
            && table.columns.0.iter().any(|own| own.normal == truth.columns[column].normal);
        keys.all().all(|pair| pair.1 != column) && !is_about_output && !is_twin
    };
    let added: Vec<usize> = (0..truth.columns.len()).filter(is_added).collect();
    if added.is_empty() {
        return Err(truth.columns.lacks("the truth", &ACTUAL).in_file(truth_name));
    }
    let own_names = table.columns.0.iter().map(|own| own.name.clone());
    let names: Vec<String> = added.iter().map(|&column| truth.columns[column].name.clone()).chain(own_names).collect();
    let (mut groups, kept) = read_truth(truth, keys, &added, options).map_err(|error| error.in_file(truth_name))?;
    if keys.time.is_some() {
        let mut own = HashMap::<u64, Vec<f64>>::default();
        table.each(&mut |row, _| {
            let place = row.ok().and_then(|row| keys.place(&row, |pair| pair.0));
            place.into_iter().for_each(|(group, time)| own.entry(group).or_default().push(time));
            Ok(true)
        })?;
        for (id, group) in &mut groups {
            // The shorter of the two steps counts. A truth that is further away would add the motion to the error.
            let step = step(group.rows.iter().map(|row| row.0).collect()).min(step(own.remove(id).unwrap_or_default()));
            group.reach = if step.is_finite() { step * 0.500_001 } else { 0.0 };
        }
    }
    let (position, is_matched) = (table.position, vec![false; kept.starts.len() / added.len() + 1]);
    let rows = WithTruth { table, keys: keys.clone(), truth_name: truth_name.to_owned(), groups, kept, is_matched };
    let mut joined = Table::new(rows, &names);
    joined.position = position;
    joined.profile()?;
    // The first rows may all be unmatched, which would leave the truth's columns looking empty.
    for (column, &source) in joined.columns.0.iter_mut().zip(&added).filter(|(own, _)| own.profile.filled == 0) {
        column.profile = truth.columns[source].profile.clone();
    }
    Ok((joined, added.len()))
}

fn read_truth(
    truth: &mut Table<'_>,
    keys: &Keys,
    added: &[usize],
    options: &Options,
) -> Result<(HashMap<u64, Group>, Kept)> {
    let filter = Filter::where_possible(&options.texts(&WHERE), &truth.columns);
    let output_type = truth.columns.first(&["output_type"]);
    let compared: Vec<usize> =
        (0..added.len()).filter(|&at| !vocabulary::is_index(&truth.columns[added[at]].name)).collect();
    let (mut groups, mut lines) = (HashMap::<u64, Group>::default(), Vec::new());
    let mut kept = Kept { width: added.len(), bytes: Vec::new(), starts: vec![0] };
    truth.each(&mut |row, place| {
        let is_other_type = |row: &Row<'_>| matches!(row.optional(output_type).bytes(), b"pmf" | b"cdf");
        let row = row.ok().filter(|row| !is_other_type(row));
        if let Some(((group, time), row)) = row.and_then(|row| Some((keys.place(&row, |pair| pair.1)?, row))) {
            groups.entry(group).or_default().rows.push((time, lines.len()));
            lines.push((place.line, filter.keeps(&row, &mut Met::default())));
            for &column in added {
                kept.bytes.extend_from_slice(row.cell(column).bytes());
                kept.starts.push(kept.bytes.len());
            }
        }
        Ok(true)
    })?;
    let mut clash: Option<usize> = None;
    for group in groups.values_mut() {
        // Of two rows for one time, the one that --where keeps comes first, and stays.
        group.rows.sort_by(|a, b| a.0.total_cmp(&b.0).then(lines[b.1].1.cmp(&lines[a.1].1)));
        group.rows.dedup_by(|later, first| {
            let differ = || compared.iter().any(|&at| !kept.cell(first.1, at).same(&kept.cell(later.1, at)));
            if later.0 == first.0 && lines[later.1].1 && differ() {
                clash = Some(clash.map_or(later.1, |earlier| earlier.min(later.1)));
            }
            later.0 == first.0
        });
    }
    let Some(row) = clash else { return Ok((groups, kept)) };
    let error = Error::unclear(format!("two different rows have the same {}", listed(keys.names(&truth.columns))))
        .remedy("Name every column that matches the rows with --on, or keep one of them with --where.")
        .asking(Question::open(ON.key));
    Err(if lines[row].0 > 0 { error.at_line(lines[row].0) } else { error })
}

struct JoinedRow<'a> {
    own: &'a Row<'a>,
    kept: &'a Kept,
    truth: Option<usize>,
    keys: &'a Keys,
}

impl Cells for JoinedRow<'_> {
    fn cell(&self, column: usize) -> Cell<'_> {
        match column.checked_sub(self.kept.width) {
            Some(own) => self.own.cell(own),
            None => self.truth.map_or(Cell::Missing, |row| self.kept.cell(row, column)),
        }
    }

    fn why_missing(&self, column: usize) -> Option<BadRow> {
        if let Some(own) = column.checked_sub(self.kept.width) {
            return self.own.why_missing(own);
        }
        let key = || listed(self.keys.all().map(|pair| self.own.cell(pair.0).text().into_owned()));
        self.truth.is_none().then(|| BadRow::whole("has no match in the truth file").like(key()))
    }
}

impl Rows for WithTruth<'_> {
    fn describe(&self) -> String {
        self.table.describe()
    }

    fn each(&mut self, columns: &mut Columns, visit: &mut Visit<'_>) -> Result<()> {
        let Self { table, keys, groups, kept, is_matched, .. } = self;
        table.each(&mut |own, place| {
            let own = match own {
                Ok(own) => own,
                Err(bad) => return visit(Err(bad), place),
            };
            own.columns.0[columns.len() - kept.width..].iter().for_each(|new| _ = columns.push(&new.name));
            let truth = keys.place(&own, |pair| pair.0).and_then(|(group, time)| groups.get(&group)?.nearest(time));
            truth.into_iter().for_each(|row| is_matched[row] = true);
            let values = Values::Other(&JoinedRow { own: &own, kept, truth, keys });
            visit(Ok(Row { place, columns, values, decimal_comma: own.decimal_comma }), place)
        })
    }

    fn may_gain_columns(&self) -> bool {
        self.table.may_gain_columns()
    }

    fn notices(&self) -> Vec<Notice> {
        let unmatched =
            self.groups.values().flat_map(|group| &group.rows).filter(|row| !self.is_matched[row.1]).count();
        joined_notices(&self.table, &self.truth_name, unmatched)
    }

    fn doubtful(&self) -> Vec<u64> {
        self.table.doubtful.clone()
    }
}
