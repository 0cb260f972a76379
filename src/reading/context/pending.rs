//! Rows whose outcome lies in the future. They are not bad rows, and do not count against the rest.

use super::rows::SeriesRows;
use super::{ContextColumns, time_column};
use crate::frame::{Cell, Frame};
use crate::notice::Notice;
use crate::vocabulary;

fn says_pending(cell: &Cell<'_>) -> bool {
    matches!(cell, Cell::Text(text) if vocabulary::PENDING.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text)))
}

impl ContextColumns {
    /// Takes those rows out, and tells of them. Credence reads no clock, so a row is in the future if its `outcomes` say
    /// so, or are missing and no later row has one. Blanks at the end of a file without times may be a failed run's.
    /// `words_are_labels` if a word such as “open” could be an outcome of its own.
    pub fn set_aside_pending(
        &self,
        frame: &Frame,
        split: &mut [SeriesRows],
        outcomes: &[usize],
        words_are_labels: bool,
    ) -> Option<Notice> {
        let says_so = |cell: &Cell<'_>| !words_are_labels && says_pending(cell);
        let (&first, columns) = (outcomes.first()?, &frame.columns);
        let profile = &columns[first].profile;
        (profile.filled < frame.len() || profile.count(says_so) > 0).then_some(())?;
        let time = self.time.or_else(|| time_column(columns, vocabulary::TIME, |_| true));
        let moment = |row: u32| frame.row(row).optional(time).moment();
        let is_blank = |row: u32| outcomes.iter().all(|&column| frame.row(row).cell(column).is_missing());
        let is_said = |row: u32| says_so(&frame.row(row).cell(first));
        let resolved = split.iter().flat_map(|one| &one.rows).filter(|&&row| !is_blank(row) && !is_said(row));
        let span =
            resolved.filter_map(|&row| moment(row)).map(|at| [at; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let is_late = |row: u32| span.zip(moment(row)).is_some_and(|([first, last], at)| at >= last && at > first);
        let mut count = 0;
        for SeriesRows { rows, .. } in split {
            let before = rows.len();
            rows.retain(|&row| !(is_said(row) || (is_blank(row) && is_late(row))));
            count += (before - rows.len()) as u64;
        }
        Notice::counting(
            "outcome_pending",
            count,
            format!("Rows whose outcome is not yet known, which were left out: {count}."),
        )
    }
}
