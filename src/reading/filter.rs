//! The conditions that `--where` puts on rows.

use super::times;
use crate::error::{Error, Result};
use crate::import::table::{Cell, Columns, Row};
use crate::notice::{listed, quoted};
use crate::options::catalogue::WHERE;
use crate::question::Question;
use std::cmp::Ordering::{self, Equal, Greater, Less};

#[derive(PartialEq)]
enum Test {
    /// The cell is one of these.
    Among(Vec<String>),
    Not(String),
    /// The cell, as a number or else as a date, stands in one of these orders to the bound.
    Ordered {
        bound: f64,
        dated: bool,
        orders: &'static [Ordering],
    },
}

#[derive(PartialEq)]
struct Condition {
    column: usize,
    test: Test,
    /// As the reviewer typed it. Equalities on one column make one condition.
    typed: Vec<String>,
}

/// Conditions that must all hold.
#[derive(PartialEq)]
pub struct Filter(Vec<Condition>);

/// Which conditions some row has met, one bit each. Any past the 64th share the last.
#[derive(Clone, Copy, Default)]
pub struct Met(u64);

fn bit(condition: usize) -> u64 {
    1 << condition.min(63)
}

/// Each way to cut a condition into a name, an operator and a value. A column's name may hold an operator.
fn cuts(typed: &str) -> impl Iterator<Item = [&str; 3]> {
    typed.match_indices(['!', '<', '>', '=']).filter_map(|(at, _)| {
        let operator =
            ["!=", "<=", ">=", "==", "<", ">", "="].into_iter().find(|sign| typed[at..].starts_with(sign))?;
        Some([typed[..at].trim(), operator, &typed[at + operator.len()..]])
    })
}

impl Condition {
    fn parse(typed: &str, columns: &Columns) -> Result<Self> {
        let known = cuts(typed).find(|[name, ..]| columns.0.iter().any(|column| column.name == *name));
        let [name, operator, value] = known.or_else(|| cuts(typed).next()).unwrap_or([typed, "=", ""]);
        let column = columns.named(name, &WHERE)?;
        let orders: &[Ordering] = match operator {
            "<" => &[Less],
            "<=" => &[Less, Equal],
            ">" => &[Greater],
            ">=" => &[Greater, Equal],
            _ => &[],
        };
        let cell = Cell::from_text(value.as_bytes());
        let test = match (operator, cell.number()) {
            ("=" | "==", _) => Test::Among(vec![value.to_owned()]),
            ("!=", _) => Test::Not(value.to_owned()),
            (_, Some(number)) => Test::Ordered { bound: number.value, dated: false, orders },
            (_, None) => {
                let cause = || format!("--where {} needs a number or a date after {operator}", quoted(typed));
                Test::Ordered {
                    bound: times::seconds(&cell).ok_or_else(|| Error::usage(cause()))?,
                    dated: true,
                    orders,
                }
            }
        };
        Ok(Self { column, test, typed: vec![typed.to_owned()] })
    }

    fn holds(&self, row: &Row<'_>) -> bool {
        let cell = row.cell(self.column);
        let is = |value: &String| cell.same(&Cell::from_text(value.as_bytes()));
        match &self.test {
            Test::Among(values) => values.iter().any(is),
            Test::Not(value) => !is(value),
            Test::Ordered { bound, dated, orders } => {
                let value = if *dated { times::seconds(&cell) } else { cell.number().map(|number| number.value) };
                // A day stands for all of its times, so that `<=2026-03-07` keeps that day's noon.
                let by_day = *dated && !self.typed[0].contains(':');
                let value = value.map(|value| if by_day { (value / 86_400.0).floor() * 86_400.0 } else { value });
                value.and_then(|value| value.partial_cmp(bound)).is_some_and(|order| orders.contains(&order))
            }
        }
    }
}

impl Filter {
    pub fn new(typed: &[String], columns: &Columns) -> Result<Self> {
        typed.iter().map(|typed| Condition::parse(typed, columns)).collect::<Result<_>>().map(Self::of)
    }

    /// For an answer key or a truth file, which is not filtered by a column that it lacks.
    pub fn where_possible(typed: &[String], columns: &Columns) -> Self {
        Self::of(typed.iter().filter_map(|typed| Condition::parse(typed, columns).ok()).collect())
    }

    fn of(conditions: Vec<Condition>) -> Self {
        let mut all = Vec::<Condition>::new();
        for new in conditions {
            let equality = |old: &&mut Condition| old.column == new.column && matches!(old.test, Test::Among(_));
            match (all.iter_mut().find(equality), &new.test) {
                (Some(Condition { test: Test::Among(values), typed, .. }), Test::Among(more)) => {
                    values.extend_from_slice(more);
                    typed.extend(new.typed);
                }
                _ => all.push(new),
            }
        }
        Self(all)
    }

    #[inline(always)]
    pub fn keeps(&self, row: &Row<'_>, met: &mut Met) -> bool {
        let mut keeps = true;
        for (index, condition) in self.0.iter().enumerate() {
            let holds = condition.holds(row);
            met.0 |= if holds { bit(index) } else { 0 };
            keeps &= holds;
        }
        keeps
    }

    /// The refusal of a table of which no row was kept. It names the first condition that no row met.
    pub fn nothing_matches(&self, met: Met, columns: &Columns) -> Error {
        let Some((_, unmet)) = self.0.iter().enumerate().find(|(index, _)| met.0 & bit(*index) == 0) else {
            let typed = listed(self.0.iter().flat_map(|condition| &condition.typed));
            return Error::unclear(format!("no row matches --where {typed} all at once, though each matches some"))
                .asking(Question::open(WHERE.key));
        };
        let column = &columns[unmet.column];
        let (name, mut values) = (quoted(&column.name), column.profile.values.clone());
        values.truncate(if column.profile.has_many_values() { 8 } else { 40 });
        let some = if values.len() < column.profile.values.len() { "Some values" } else { "Values" };
        Error::unclear(format!("no row matches --where {}", listed(&unmet.typed)))
            .remedy(format!("{some} of {name}: {}.", listed(&values)))
            .asking(Question::open(WHERE.key))
    }
}
