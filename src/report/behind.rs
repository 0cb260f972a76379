//! The rows behind a number, for the live page. They are read from the sources again, and enter no report.

use super::analysis::Analysis;
use crate::audit::confidence::behind;
use crate::error::{Error, Result};
use crate::import::source::Source;
use crate::model::Dataset;
use crate::model::predictions::Predictions;
use crate::model::subset::Subset;
use crate::options::{Options, catalogue};
use crate::reading;
use crate::reading::detect::detect_each;
use crate::reading::predictions::source_rows::{RowAddress, SourceRows};
use std::ops::Range;

impl Analysis {
    fn series_of(&self, subset: &Subset) -> Option<&Predictions> {
        let Dataset::Predictions(all) = &self.dataset else { return None };
        all.iter().find(|series| series.name == subset.series)
    }

    /// Some of a subset's rows, the most confident mistakes first, and how many it has in all.
    pub fn rows_behind(
        &self,
        sources: &[&dyn Source],
        options: &Options,
        subset: &Subset,
        range: Range<usize>,
    ) -> Result<(SourceRows, usize)> {
        let found = self
            .series_of(subset)
            .and_then(|series| Some((&series.rows, behind::rows(series, subset, &options.typed())?)));
        let (rows, found) = found.ok_or_else(|| Error::input("this report has no rows to show for that"))?;
        let ends: Vec<usize> = rows
            .origins
            .iter()
            .scan(0, |end, origin| {
                *end += origin.rows;
                Some(*end)
            })
            .collect();
        let address = |&row: &u32| {
            let origin = rows.origins[ends.partition_point(|&end| end <= row as usize)];
            RowAddress { table: origin.table, place: rows.places[row as usize] }
        };
        let wanted: Vec<RowAddress> = found.iter().take(range.end).skip(range.start).map(address).collect();
        Ok((reading::source_rows(detect_each(sources, options)?, options, &wanted)?, found.len()))
    }

    /// The whole of a `--where` that keeps just a subset's rows. `None` if the file's columns cannot express it.
    pub fn conditions(&self, options: &Options, subset: &Subset) -> Option<Vec<String>> {
        let series = self.series_of(subset)?;
        let roles = &self.log.read_as.get(series.rows.origins.first()?.table)?.columns;
        let stated: Vec<_> = roles.iter().filter(|role| role.role == "confidence").collect();
        let own = stated
            .iter()
            .filter(|role| stated.len() == 1 || series.name.ends_with(&role.column))
            .max_by_key(|role| role.column.len());
        let added = behind::conditions(
            series,
            subset,
            &options.typed(),
            own.map(|role| (role.column.as_str(), role.scale.unwrap_or(1.0))),
        )?;
        // Equalities on one column are alternatives, so an earlier one would let other rows back in.
        let column = |condition: &str| {
            Some(condition.split_once('=')?.0.trim().to_owned()).filter(|column| !column.ends_with(['<', '>', '!']))
        };
        let replaced =
            |old: &String| added.iter().any(|new| new == old || (column(new).is_some() && column(new) == column(old)));
        let kept: Vec<String> = options.texts(&catalogue::WHERE).into_iter().filter(|old| !replaced(old)).collect();
        Some([kept, added].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reading::log::Log;

    const FILE: (&str, &[u8]) =
        ("a.csv", b"class,confidence,correct\nx,95,yes\ny,92,no\nx,55,no\nx,91,no\nx,99,no\nz,50,no\n");

    fn opened(subset: Subset) -> (Vec<u64>, Option<Vec<String>>) {
        let mut options = Options::default();
        options.set_all(&[("where", "class=x"), ("where", "class=y")]).unwrap();
        let analysis = Analysis::read(detect_each(&[&FILE], &options).unwrap(), &options, &mut Log::default()).unwrap();
        let subset = Subset { series: "confidence".to_owned(), ..subset };
        let (found, total) = analysis.rows_behind(&[&FILE], &options, &subset, 0..usize::MAX).unwrap();
        assert_eq!((found.columns.len(), found.rows.len()), (3, total));
        (found.rows.iter().map(|row| row.line).collect(), analysis.conditions(&options, &subset))
    }

    #[test]
    fn a_bin_opens_its_most_confident_mistakes_first_and_filters_on_the_files_scale() {
        let (lines, filter) = opened(Subset { bin: Some([0.9, 1.0]), ..Subset::default() });
        assert_eq!(lines, [6, 3, 5, 2]);
        assert_eq!(filter.unwrap(), ["class=x", "class=y", "confidence>=90", "confidence<=100"]);
    }

    #[test]
    fn keeping_a_class_replaces_the_classes_kept_before() {
        let (lines, filter) = opened(Subset { class: Some("y".to_owned()), ..Subset::default() });
        assert_eq!((lines, filter.unwrap()), (vec![3], vec!["class=y".to_owned()]));
    }
}
