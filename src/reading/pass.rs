//! Passes over a table's rows: one to learn its columns, and then as many as a reader needs.

use super::filter::{Filter, Met};
use super::survey::Survey;
use crate::error::{Error, Result};
use crate::import::table::{Columns, Preview, Row, Table};
use crate::notice::{BadRow, Notice, Skips, cut_short, listed};
use crate::options::{Options, catalogue};
use crate::words;

/// The rows that give a first guess at the columns, and the rows of the preview.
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
    /// Why `--where` kept no row, if it kept none.
    unmatched: Option<Error>,
    doubtful: Vec<u64>,
}

impl Pass {
    /// The refusal of a table that gave nothing.
    pub fn nothing_usable(&self, columns: &Columns) -> Error {
        let unusable = |cause| Error::unclear(cause).remedy(columns.found());
        match (&self.unmatched, self.skips.main_cause()) {
            (Some(unmatched), _) => unmatched.clone(),
            (None, Some(cause)) => unusable(format!("no row is usable: {cause}")),
            (None, None) if self.rows == 0 => Error::input("it is empty: there are no rows"),
            (None, None) => unusable("no row is usable".to_owned()),
        }
    }

    /// "16,494 of 16,810 rows", or "16,810 rows" if all were used.
    pub fn share_used(&self, used: u64) -> String {
        let all = words::plural(self.rows, "row");
        if used < self.rows { format!("{} of {all}", words::count(used)) } else { all }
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
    /// Reads the first rows, for a preview and a first guess at the columns.
    pub fn profile(&mut self) -> Result<()> {
        let (mut survey, mut rows, mut skips) = (Survey::default(), Vec::new(), Skips::default());
        self.each(&mut |row, place| {
            match row {
                Ok(row) => {
                    survey.add(&row, true, 1);
                    if rows.len() < SHOWN {
                        rows.push(
                            (0..row.columns.len()).map(|column| cut_short(&row.cell(column).text(), 40)).collect(),
                        );
                    }
                }
                Err(bad) => skips.add(bad, place),
            }
            Ok(place.row < PROFILED || rows.is_empty())
        })?;
        if rows.is_empty() {
            return Err(Pass { skips, ..Pass::default() }.nothing_usable(&self.columns));
        }
        survey.finish(&mut self.columns);

        self.preview = Preview {
            columns: self.columns.0.iter().map(|column| column.name.clone()).collect(),
            rows,
            projects: Vec::new(),
        };
        Ok(())
    }

    /// Chooses columns with `plan`, then gives each row that passes `--where` to `take`.
    ///
    /// The first rows only give a guess. The first pass profiles the whole table, and `plan` is asked again
    /// with what `take` gathered. If it changes its mind, the rows are read again.
    pub fn read<P: PartialEq, S: Default>(
        &mut self,
        options: &Options,
        plan: impl Fn(&Columns, Option<&S>) -> Result<P>,
        take: impl Fn(&P, &mut S, &Row<'_>) -> Result<(), Refusal>,
    ) -> Result<(P, S, Pass)> {
        let filters = options.texts(&catalogue::WHERE);
        let plan = |columns: &Columns, seen: Option<&S>| Ok((plan(columns, seen)?, Filter::new(&filters, columns)?));
        let mut profiled = false;
        let mut chosen: Result<_> = plan(&self.columns, None);
        if chosen.is_err() {
            self.profile_every_row(&filters)?;
            (profiled, chosen) = (true, plan(&self.columns, None));
        }
        let mut chosen = chosen?;
        for _ in 0..PASSES {
            let (mut state, mut pass) = (S::default(), Pass { filters: filters.clone(), ..Pass::default() });
            let (mut survey, mut met) =
                ((!profiled).then(|| Survey::beside_reader(&self.columns, options)), Met::default());
            let mut any_kept = false;
            self.each(&mut |row, place| {
                pass.rows += 1;
                let taken = row.map_err(Refusal::Row).and_then(|row| {
                    let kept = chosen.1.keeps(&row, &mut met);
                    pass.filtered_out += u64::from(!kept);
                    any_kept |= kept;
                    let taken = if kept { take(&chosen.0, &mut state, &row) } else { Ok(()) };
                    if let Some(survey) = &mut survey {
                        survey.offer(&row, kept, taken.is_err());
                    }
                    taken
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
            survey.into_iter().for_each(|survey| survey.finish(&mut self.columns));
            profiled = true;
            if !any_kept && pass.filtered_out > 0 {
                pass.unmatched = Some(chosen.1.nothing_matches(met, &self.columns));
            }
            let again = plan(&self.columns, Some(&state)).map_err(|error| pass.unmatched.clone().unwrap_or(error))?;
            if again == chosen {
                return Ok((chosen.0, state, Pass { doubtful: std::mem::take(&mut self.doubtful), ..pass }));
            }
            chosen = again;
        }
        Err(Error::input("it changed while it was being read"))
    }

    /// Profiles the whole table, so that no question rests on its first rows.
    fn profile_every_row(&mut self, filters: &[String]) -> Result<()> {
        let (mut survey, filter) = (Survey::default(), Filter::where_possible(filters, &self.columns));
        self.each(&mut |row, _| {
            row.into_iter().for_each(|row| survey.add(&row, filter.keeps(&row, &mut Met::default()), 1));
            Ok(true)
        })?;
        survey.finish(&mut self.columns);
        Ok(())
    }
}
