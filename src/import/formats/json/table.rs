//! JSON rows as the rows of a table.

use super::layout::Layout;
use super::rows;
use crate::error::{Fault, Result};
use crate::frame::Columns;
use crate::import::formats::glimpse::Glimpse;
use crate::import::json::{Node, Tape};
use crate::import::source::Shared;
use crate::import::table::{Flattener, RawRow, Rows, Values, Visit, VisitLine};
use crate::notice::{BadRow, Place};
use crate::options::{Options, catalogue};

pub struct JsonRows<'a> {
    source: Shared<'a>,
    layout: Layout,
    flattener: Flattener,
}

impl<'a> JsonRows<'a> {
    /// The source's rows, if it is JSON.
    pub(super) fn of(glimpse: &Glimpse<'a>, options: &Options) -> Result<Option<Self>> {
        let start = glimpse.start();
        let opens_list = |rest: &[u8]| rest.trim_ascii_start().first().is_none_or(|next| b"{[]\"".contains(next));
        let layout = match glimpse.outline()?.map(|outline| (outline, &outline.broken)) {
            Some((outline, None)) => Layout::of(outline, options.text(&catalogue::ROWS).as_deref())?,
            Some((_, Some(error))) if error.fault() != Fault::Syntax => return Err(error.clone()),
            _ if start.strip_prefix(b"[").is_some_and(opens_list) || has_json_lines(start) => {
                Layout::Sequence { spans_lines: false }
            }
            Some((_, Some(error))) => return Err(error.clone()),
            None => return Ok(None),
        };
        Ok(Some(Self { source: glimpse.source.clone(), layout, flattener: Flattener::default() }))
    }

    /// The source's rows, if it is JSON that may have one of these keys in a row. For a tool's format, which leaves
    /// any fault of the JSON for the plain JSON format to report.
    pub fn with_keys(glimpse: &Glimpse<'a>, options: &Options, keys: &[&str]) -> Option<Self> {
        let rows = Self::of(glimpse, options).ok()??;
        // A look at one row of this layout would read the whole file.
        let Layout::Columns(path) = &rows.layout else { return Some(rows) };
        let found = glimpse.outline().ok()??.under(path).any(|(key, _)| keys.contains(&key));
        found.then_some(rows)
    }

    /// Shows `look` the objects among the first `count` rows, for as long as it answers true.
    pub fn look(&self, count: u64, mut look: impl FnMut(Node<'_>) -> bool) {
        let mut seen = 0;
        _ = rows::each(&*self.source, &self.layout, false, &mut |node, _| {
            seen += 1;
            Ok(node.map_or(true, &mut look) && seen < count)
        });
    }

    /// Gives `visit` each row's object, once its fields have their columns.
    #[inline]
    pub(super) fn each_object(
        &mut self,
        columns: &mut Columns,
        mut visit: impl FnMut(Result<Node<'_>, BadRow>, &Flattener, &Columns, Place) -> Result<bool>,
    ) -> Result<()> {
        let mut place = Place::default();
        rows::each(&*self.source, &self.layout, false, &mut |node, line| {
            let place = place.advance(line)?;
            if let Ok(node) = node {
                self.flattener.take(node, columns);
            }
            visit(node, &self.flattener, columns, place)
        })
    }
}

impl Rows for JsonRows<'_> {
    fn describe(&self) -> String {
        self.layout.describe()
    }

    fn each(&mut self, columns: &mut Columns, visit: &mut Visit<'_>) -> Result<()> {
        self.each_object(columns, |node, flattener, columns, place| {
            let row = |node| RawRow { columns, values: Values::Json(node, flattener), decimal_comma: false };
            visit(node.map(row), place)
        })
    }

    fn each_line(&self, visit: &mut VisitLine<'_>) -> Option<Result<()>> {
        let mut place = Place::default();
        Some(rows::each(&*self.source, &self.layout, true, &mut |node, line| {
            visit(node, place.advance(line)?).map(|()| true)
        }))
    }

    fn may_gain_columns(&self) -> bool {
        true
    }
}

/// Whether whole objects, one a line, follow a first line that is torn or is a title.
fn has_json_lines(head: &[u8]) -> bool {
    let lines = head.split(|&byte| byte == b'\n' || byte == b'\r').filter(|line| !line.is_empty());
    lines.skip(1).take(20).any(|line| line.starts_with(b"{\"") && Tape::default().whole(line).is_some())
}
