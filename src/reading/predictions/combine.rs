//! Sets the series of several files side by side: names them, pools them, and settles pairs and clusters.

use super::context::Contents;
use super::file::{FileSeries, TableSeries};
use super::gather::check_size;
use super::levels;
use crate::error::{Error, Result};
use crate::limits;
use crate::model::coded::Coded;
use crate::model::context::{Classes, Context as Rows};
use crate::model::predictions::Predictions;
use crate::notice::{Notice, quoted};
use crate::options::{Options, catalogue};
use crate::question::Question;
use crate::reading::labels::make_distinct;
use crate::reading::log::Log;
use crate::reading::repeats::{any_repeats, combined};
use crate::stats::rng::fingerprint;
use foldhash::HashMap;
use indexmap::IndexMap;

/// How many different sets of items a file is compared with.
const COMPARED: usize = 8;

pub fn combine(mut files: Vec<FileSeries>, options: &Options, log: &mut Log) -> Result<Vec<Predictions>> {
    let pools_all = options.flag(&catalogue::POOL);
    separate_tasks(&mut files, pools_all, log);
    let mut groups = IndexMap::<(Option<usize>, Option<String>), Vec<FileSeries>>::new();
    for (index, file) in files.into_iter().enumerate() {
        let run = file.meaning.series_name.clone().filter(|_| !pools_all);
        groups.entry(((!pools_all && !file.meaning.part_of_run).then_some(index), run)).or_default().push(file);
    }
    let mut names = HashMap::<Option<String>, usize>::default();
    groups.values().for_each(|group| *names.entry(group[0].meaning.series_name.clone()).or_default() += 1);
    let (several, mut all, mut tables) = (groups.len() > 1, Vec::<TableSeries>::new(), 0);
    for ((alone, _), mut group) in groups {
        let (source, model) = (group[0].source.clone(), group[0].meaning.series_name.clone());
        let title = match model.clone().filter(|_| group.iter().all(|file| file.meaning.series_name == model)) {
            Some(name) if names[&model] > 1 => Some(format!("{name} ({source})")),
            Some(name) => Some(name),
            None if alone.is_none() && group.len() > 1 => Some("pooled".to_owned()),
            None => several.then_some(source),
        };
        let (first, is_pooled) = (tables, alone.is_none() && (group.len() > 1 || !pools_all));
        let mut series = if is_pooled { pool(group, options)? } else { group.remove(0).series };
        let only = series.len() == 1;
        for TableSeries { predictions, value, .. } in &mut series {
            if let Some(title) = &title {
                predictions.name = if only { title.clone() } else { format!("{title}: {}", predictions.name) };
            }
            predictions.context.table = (!is_pooled).then_some(first + *value);
            tables = tables.max(first + *value + 1);
        }
        all.extend(series);
    }
    make_distinct(all.iter_mut().map(|one| &mut one.predictions.name));
    let classes = |one: &TableSeries| {
        one.predictions.context.classes.as_ref().map_or(1, |classes| classes.names.names.len().max(1))
    };
    check_size(all.iter().map(classes).sum(), 1)?;
    settle_clusters(&mut all, log);
    Ok(all.into_iter().map(|one| one.predictions).collect())
}

/// Keeps the clusters that were found by a column's name only if one of them has several rows.
fn settle_clusters(all: &mut [TableSeries], log: &mut Log) {
    let mut columns = std::collections::BTreeSet::new();
    for TableSeries { predictions, possible_cluster, .. } in all {
        match possible_cluster {
            Some(column) if any_repeats(&predictions.context.clusters) => _ = columns.insert(column.clone()),
            Some(_) => predictions.context.clusters = Vec::new(),
            None => {}
        }
    }
    log.notices.extend(columns.into_iter().map(|column| {
        let message = format!(
            "Rows with the same {} are not independent, and count as one cluster. --cluster \"\" turns that off.",
            quoted(&column)
        );
        Notice::new("clusters_inferred", message)
    }));
}

/// Whether rows with the same id mostly have the same question, label or task, as far as both files say.
fn same_items(one: &TableSeries, other: &TableSeries) -> bool {
    let rows: HashMap<u64, usize> =
        one.predictions.context.items.iter().copied().zip(0..).filter(|entry| entry.0 != 0).collect();
    let pairs: Vec<(usize, usize)> = other
        .predictions
        .context
        .items
        .iter()
        .zip(0..)
        .filter_map(|(item, row)| Some((*rows.get(item)?, row)))
        .collect();
    let agree = |own: &[u64], theirs: &[u64]| {
        let known = pairs
            .iter()
            .filter_map(|&(a, b)| Some((*own.get(a)?, *theirs.get(b)?)))
            .filter(|pair| pair.0 != 0 && pair.1 != 0);
        let (all, differing) =
            known.fold((0, 0), |(all, differing), (a, b)| (all + 1, differing + usize::from(a != b)));
        differing * 5 <= all
    };
    let (Contents { questions, labels, tasks }, theirs) = (&one.contents, &other.contents);
    agree(questions, &theirs.questions) && agree(labels, &theirs.labels) && agree(tasks, &theirs.tasks)
}

/// Makes the ids of different tasks differ, so that rows which merely have the same number are not taken as one item.
fn separate_tasks(files: &mut [FileSeries], pools_all: bool, log: &mut Log) {
    let mut firsts = Vec::<usize>::new();
    let mut salts = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let pooled_task = file.meaning.task.as_ref().filter(|_| pools_all || file.meaning.part_of_run);
        if let Some(task) = pooled_task {
            salts.push(Some(fingerprint([task.as_bytes()])));
        } else if firsts.iter().any(|&first| same_items(&files[first].series[0], &file.series[0])) {
            let first = firsts.iter().find(|&&first| same_items(&files[first].series[0], &file.series[0]));
            salts.push(first.and_then(|&first| salts[first]));
        } else {
            salts.push(firsts.first().map(|_| index as u64));
            if let Some(&first) = firsts.first().filter(|_| !pools_all) {
                let message = format!(
                    "Its ids stand for other items than those of {}, so the rows are not paired.",
                    quoted(&files[first].source)
                );
                log.notices
                    .push(Notice { source: Some(file.source.clone()), ..Notice::new("different_items", message) });
            }
            firsts.extend((firsts.len() < COMPARED).then_some(index));
        }
    }
    for (file, salt) in files.iter_mut().zip(salts) {
        let Some(salt) = salt else { continue };
        for one in &mut file.series {
            let Rows { items, clusters, .. } = &mut one.predictions.context;
            let found = one.possible_cluster.is_some();
            items.iter_mut().chain(clusters.iter_mut().filter(|_| found)).for_each(|id| *id = combined(*id, salt));
        }
    }
}

/// The total weight of some rows.
fn mass(rows: &Rows) -> f64 {
    rows.all().map(|row| rows.count(row) as f64 * rows.weights.get(row as usize).unwrap_or(&1.0)).sum()
}

/// Joins the files end to end, with a class a file. Files with several series are joined series by series.
fn pool(mut files: Vec<FileSeries>, options: &Options) -> Result<Vec<TableSeries>> {
    files.sort_by(|a, b| a.source.cmp(&b.source));
    let mut classes: Vec<String> =
        files.iter().map(|file| file.meaning.task.as_ref().unwrap_or(&file.source).clone()).collect();
    make_distinct(classes.iter_mut());
    if classes.len() > limits::GROUPS {
        return Err(limits::too_many_groups("classes"));
    }
    let by_name = files.iter().any(|file| file.series.len() > 1)
        || options.text(&catalogue::SERIES).is_some_and(|name| !name.is_empty());
    let mut pooled = IndexMap::<String, (TableSeries, f64)>::new();
    for (file, class) in files.into_iter().zip(classes) {
        for mut one in file.series {
            let own = &mut one.predictions;
            if !options.is_set(&catalogue::CLASS) {
                own.context.classes = Some(Classes {
                    column: None,
                    is_outcome: false,
                    names: Coded::constant(Some(&class), own.context.len()),
                });
            }
            let (name, added) = (if by_name { own.name.clone() } else { String::new() }, mass(&own.context));
            let Some((all, so_far)) = pooled.get_mut(&name) else {
                pooled.insert(name, (one, added));
                continue;
            };
            let (mut own, whole) = (one.predictions, &mut all.predictions);
            if own.values.reading != whole.values.reading
                || own.values.level_words.is_empty() != whole.values.level_words.is_empty()
            {
                return Err(Error::unclear(
                    "its number is read in another way than those of the files that it is pooled with",
                )
                .in_file(&file.source)
                .remedy("If they all mean the same, say which with --reading event or --reading top_label.")
                .asking(Question::among(catalogue::READING.key, ["event", "top_label"])));
            }
            levels::unite(whole, &mut own);
            let both = whole.values.multiclass_brier.zip(own.values.multiclass_brier);
            whole.values.multiclass_brier =
                both.map(|(before, more)| (before * *so_far + more * added) / (*so_far + added));
            *so_far += added;
            whole.rows_skipped += own.rows_skipped;
            whole.values.synthetic_excluded =
                whole.values.synthetic_excluded.saturating_add(own.values.synthetic_excluded);
            whole.values.append(own.values);
            whole
                .context
                .append(own.context, limits::GROUPS)
                .ok_or_else(|| limits::too_many_groups("classes or groups"))?;
            all.possible_cluster = all.possible_cluster.take().or(one.possible_cluster);
        }
    }
    Ok(pooled.into_values().map(|(series, _)| series).collect())
}
