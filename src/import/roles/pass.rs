//! Passes over a table's rows: one to learn its columns, and then as many as a reader needs.

use super::filter::Filter;
use crate::error::{Error, Result};
use crate::import::notice::{BadRow, Notice, Skips, cut_short, listed};
use crate::import::table::{Columns, Preview, Profile, Row, Table};
use crate::options::{Options, catalogue};

/// Rows that are profiled to choose the columns, and rows that the column picker shows.
const PROFILED: u64 = 1000;
const SHOWN: usize = 6;
/// More passes than any plan needs to settle.
const PASSES: usize = 6;

/// Why a reader did not take a row.
pub enum Refusal {
    Row(BadRow),
    File(Error),
}

impl From<BadRow> for Refusal {
    fn from(bad: BadRow) -> Self {
        Self::Row(bad)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::File(error)
    }
}

/// What a pass over the rows left out.
#[derive(Default)]
pub struct Pass {
    pub skips: Skips,
    rows: u64,
    filtered_out: u64,
    filters: Vec<String>,
    doubtful: Vec<u64>,
}

impl Pass {
    /// The refusal of a table that gave nothing.
    pub fn nothing_usable(&self, columns: &Columns) -> Error {
        let cause = match self.skips.main_cause() {
            Some(cause) => format!("no row is usable: {cause}"),
            None if self.rows == 0 => "it is empty: there are no rows".to_owned(),
            None if self.filtered_out == self.rows => format!("no row matches --where {}", listed(&self.filters)),
            None => "no row is usable".to_owned(),
        };
        Error::unclear(cause).remedy(columns.found())
    }

    pub fn into_notices(self) -> impl Iterator<Item = Notice> {
        let message = format!(
            "{} of {} rows do not match {} and were left out.",
            self.filtered_out,
            self.rows,
            listed(&self.filters)
        );
        let filtered = (self.filtered_out > 0).then(|| Notice::new("rows_filtered", message).times(self.filtered_out));
        let message = "A quoted field runs over several lines that look like rows. If its quote is a stray one, those rows were not read.";
        let swallowed = (!self.doubtful.is_empty()).then(|| Notice::new("rows_in_quotes", message).at(&self.doubtful));
        swallowed.into_iter().chain(self.skips.into_notices()).chain(filtered)
    }
}

impl Table<'_> {
    /// Reads the first rows, to learn the columns.
    pub fn profile(&mut self) -> Result<()> {
        let (mut profiles, mut rows, mut pass) = (Vec::<Profile>::new(), Vec::new(), Pass::default());
        self.each(&mut |row, place| {
            match row {
                Ok(row) => {
                    profiles.resize(row.columns.len(), Profile::default());
                    profiles.iter_mut().enumerate().for_each(|(column, profile)| profile.add(&row.cell(column)));
                    if rows.len() < SHOWN {
                        rows.push((0..profiles.len()).map(|column| cut_short(&row.cell(column).text(), 40)).collect());
                    }
                }
                Err(bad) => pass.skips.add(bad, place),
            }
            Ok(place.row < PROFILED)
        })?;
        if rows.is_empty() {
            return Err(pass.nothing_usable(&self.columns));
        }
        self.columns.0.iter_mut().zip(profiles).for_each(|(column, profile)| column.profile = profile);
        self.preview = Preview {
            columns: self.columns.0.iter().map(|column| column.name.clone()).collect(),
            rows,
            projects: Vec::new(),
        };
        Ok(())
    }

    /// Chooses columns with `plan`, then gives each row that passes `--where` to `take`.
    ///
    /// A JSON field can first appear anywhere, and a scale shows only in the whole column. So `plan` is
    /// asked again with what the pass gathered, and if it changes its mind the rows are read again.
    pub fn read<P: PartialEq, S: Default>(
        &mut self,
        options: &Options,
        plan: impl Fn(&Columns, Option<&S>) -> Result<P>,
        take: impl Fn(&P, &mut S, &Row<'_>) -> Result<(), Refusal>,
    ) -> Result<(P, S, Pass)> {
        let filters = options.texts(&catalogue::WHERE);
        let plan = |columns: &Columns, seen: Option<&S>| Ok((plan(columns, seen)?, Filter::new(&filters, columns)?));
        let mut chosen: Result<_> = plan(&self.columns, None);
        if chosen.is_err() && self.may_gain_columns() {
            self.each(&mut |_, _| Ok(true))?;
            chosen = plan(&self.columns, None);
        }
        let mut chosen = chosen?;
        for _ in 0..PASSES {
            let (mut state, mut pass) = (S::default(), Pass { filters: filters.clone(), ..Pass::default() });
            self.each(&mut |row, place| {
                pass.rows += 1;
                let taken = row.map_err(Refusal::Row).and_then(|row| {
                    let kept = chosen.1.keeps(&row);
                    pass.filtered_out += u64::from(!kept);
                    if kept { take(&chosen.0, &mut state, &row) } else { Ok(()) }
                });
                match taken {
                    Ok(()) => {}
                    Err(Refusal::Row(bad)) => pass.skips.add(bad, place),
                    Err(Refusal::File(error)) => {
                        return Err(if place.line > 0 { error.at_line(place.line) } else { error });
                    }
                }
                Ok(true)
            })?;
            let again = plan(&self.columns, Some(&state))?;
            if again == chosen {
                return Ok((chosen.0, state, Pass { doubtful: std::mem::take(&mut self.doubtful), ..pass }));
            }
            chosen = again;
        }
        Err(Error::input("it changed while it was being read"))
    }
}
