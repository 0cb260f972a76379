//! A truth's value between two of its rows.

use super::{Cell, Frame, Numeral, Row, list_item};

/// A column is smooth if its change from row to row typically changes by less than this share of itself.
const SMOOTH: f64 = 0.5;
/// A step this many times the usual one is a jump, as where an angle wraps.
const JUMP: f64 = 10.0;
/// The rows on which that is judged.
const JUDGED: usize = 2000;

/// A column whose values move smoothly with time.
pub struct Smooth {
    column: usize,
    largest_step: f64,
}

fn is_list(cell: &Cell<'_>) -> bool {
    matches!(cell, Cell::Numbers(_) | Cell::List(_) | Cell::Text(_) if cell.bytes().starts_with(b"["))
}

fn values(row: &Row<'_>, column: usize) -> Vec<f64> {
    match row.cell(column) {
        Cell::Numbers(list) => list.to_vec(),
        cell if is_list(&cell) => {
            let text = cell.bytes();
            let items = text.split(|byte| b"[], ".contains(byte)).filter(|item| !item.is_empty());
            items.map(list_item).collect::<Option<_>>().unwrap_or_default()
        }
        cell => cell.number().map(|number| number.value).into_iter().collect(),
    }
}

fn difference(from: &[f64], to: &[f64]) -> Vec<f64> {
    from.iter().zip(to).map(|(from, to)| to - from).collect()
}

fn size(values: &[f64]) -> f64 {
    values.iter().map(|value| value.abs()).fold(0.0, f64::max)
}

fn median_size(steps: &[Vec<f64>]) -> Option<f64> {
    // A vehicle may stand still for most of a run.
    let mut sizes: Vec<f64> = steps.iter().map(|step| size(step)).filter(|&size| size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).copied()
}

impl Smooth {
    /// `rows` are in the order of time. Counts and labels have no values in between, and noise gains nothing.
    pub fn of(frame: &Frame, column: usize, rows: &[u32]) -> Option<Self> {
        let profile = &frame.columns[column].profile;
        let judged = &rows[rows.len().saturating_sub(JUDGED) / 2..][..rows.len().min(JUDGED)];
        let all: Vec<Vec<f64>> = frame.rows(judged).map(|row| values(&row, column)).collect();
        let changes = |all: &[Vec<f64>]| all.windows(2).map(|two| difference(&two[0], &two[1])).collect::<Vec<_>>();
        let steps = changes(&all);
        let (step, bend) = (median_size(&steps)?, median_size(&changes(&steps)).unwrap_or(0.0));
        let is_measured = profile.numbers > profile.wholes || profile.lists > 0;
        (is_measured && steps.len() > 1 && bend < SMOOTH * step).then_some(Self { column, largest_step: JUMP * step })
    }

    /// The cell at this `share` of the way between two rows. `list` is room for its values.
    pub fn between<'a>(&self, rows: [Row<'_>; 2], share: f64, list: &'a mut Vec<f64>) -> Option<Cell<'a>> {
        let [from, to] = rows.map(|row| values(&row, self.column));
        let step =
            Some(difference(&from, &to)).filter(|step| from.len() == to.len() && size(step) <= self.largest_step)?;
        *list = from.iter().zip(step).map(|(from, step)| from + share * step).collect();
        let first = *list.first()?;
        if is_list(&rows[0].cell(self.column)) {
            Some(Cell::Numbers(list))
        } else {
            Numeral::binary(first).map(Cell::Number)
        }
    }
}
