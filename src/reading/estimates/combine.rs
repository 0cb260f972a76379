//! Sets the series of several files side by side, or pools them.

use crate::error::{Error, Result};
use crate::limits;
use crate::model::coded::Coded;
use crate::model::context::Classes;
use crate::model::estimates::Estimates;
use crate::options::Options;
use crate::options::catalogue::{CLASS, POOL, SERIES};
use crate::reading::labels::make_distinct;
use crate::reading::repeats::combined;
use indexmap::IndexMap;

/// The most classes over all series.
const PARTS: usize = 2 * limits::GROUPS;

pub fn combine(mut files: Vec<Vec<Estimates>>, options: &Options) -> Result<Vec<Estimates>> {
    if files.len() > 1 && options.flag(&POOL) {
        files = vec![pool(files, options)?];
    } else if files.len() > 1 {
        for series in &mut files {
            let is_alone = series.len() == 1 && !options.is_set(&SERIES);
            for one in series {
                one.name = if is_alone { one.source.clone() } else { format!("{}: {}", one.source, one.name) };
            }
        }
    }
    let mut all: Vec<Estimates> = files.into_iter().flatten().collect();
    make_distinct(all.iter_mut().map(|one| &mut one.name));
    let parts = |one: &Estimates| one.context.classes.as_ref().map_or(1, |classes| classes.names.names.len().max(1));
    if all.iter().map(parts).sum::<usize>() > PARTS {
        return Err(Error::input("series times classes come to more than the limit of 20,000")
            .remedy("Keep fewer with --where, or turn the classes off with --class \"\"."));
    }
    Ok(all)
}

/// Joins the files end to end, with a class a file. Files with several series are joined series by series.
fn pool(mut files: Vec<Vec<Estimates>>, options: &Options) -> Result<Vec<Estimates>> {
    files.sort_by(|a, b| a[0].source.cmp(&b[0].source));
    let mut classes: Vec<String> = files.iter().map(|series| series[0].source.clone()).collect();
    make_distinct(classes.iter_mut());
    let by_name = files.iter().any(|series| series.len() > 1) || options.is_set(&SERIES);
    let mut pooled = IndexMap::<String, Estimates>::new();
    for ((series, class), file) in files.into_iter().zip(&classes).zip(1_u64..) {
        for mut one in series {
            let (rows, labels) = (one.values.bars.len(), &mut one.context);
            if !options.is_set(&CLASS) {
                labels.classes =
                    Some(Classes { column: None, is_outcome: false, names: Coded::constant(Some(class), rows) });
            }
            if labels.tracks.is_empty() {
                labels.tracks = vec![file; rows];
                labels.clusters.iter_mut().for_each(|cluster| *cluster = combined(*cluster, file));
            }
            if !by_name {
                "pooled".clone_into(&mut one.name);
            }
            let Some(whole) = pooled.get_mut(&one.name) else {
                pooled.insert(one.name.clone(), one);
                continue;
            };
            whole.values.bars.append(one.values.bars).ok_or_else(|| {
                Error::input("its error bars have another form or other levels than those that it is pooled with")
                    .in_file(&one.source)
                    .remedy("Leave out --pool to give each file a series.")
            })?;
            whole.context.append(one.context, limits::GROUPS).ok_or_else(|| limits::too_many_groups("classes"))?;
            whole.rows_skipped += one.rows_skipped;
            whole.values.rows_used += one.values.rows_used;
        }
    }
    Ok(pooled.into_values().collect())
}
