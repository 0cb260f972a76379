//! The columns beside the number and the outcome: class, series, count, weight, ids, time and attributes.

use super::attributes::{AttributeChoice, Attributes, NameColumn, picked};
use crate::error::{Error, Result};
use crate::import::table::{Cell, Columns, Meaning, Row};
use crate::model::context::{Classes, Context as Rows, Times};
use crate::notice::{BadRow, Notice, listed, quoted};
use crate::options::{Options, catalogue};
use crate::question::Answer;
use crate::reading::labels::Labels;
use crate::reading::log::Log;
use crate::reading::repeats::{any_repeats, combined, digest};
use crate::reading::times;
use crate::vocabulary;

#[derive(PartialEq)]
pub struct ContextColumns {
    pub class: Option<usize>,
    pub series: Option<usize>,
    /// Whether a tool's format gave the series column, which a row may then leave empty.
    pub series_is_optional: bool,
    /// A column that names several models, whose rows are not told apart as series.
    pub models: Option<usize>,
    pub count: Option<usize>,
    pub weight: Option<usize>,
    pub synthetic: Option<usize>,
    pub authority: Option<usize>,
    pub id: Option<usize>,
    /// A digest of the item itself, which tells the items of two tasks apart where their ids do not.
    pub item: Option<usize>,
    /// The question, the true label and the task, which do the same in an ordinary table.
    contents: [Option<usize>; 3],
    /// Counts the repeats of one id.
    pub repeat: Option<usize>,
    /// The column that `--cluster` names, or else a `question_id`.
    pub cluster: Option<usize>,
    /// Whether an id that repeats marks a cluster.
    pub finds_clusters: bool,
    pub time: Option<usize>,
    pub attributes: AttributeChoice,
}

impl ContextColumns {
    pub fn choose(columns: &Columns, meaning: &Meaning, options: &Options) -> Result<Self> {
        let is_tool_log = !meaning.confidence.is_empty();
        // In a tool's log, nested fields are the task's own data, and no instructions to the audit.
        let by_name = |field| if is_tool_log { columns.top_level(field) } else { columns.first(field) };
        let meant = |name: &Option<String>| columns.0.iter().position(|column| Some(&column.name) == name.as_ref());
        let fixtures =
            |field| columns.first(field).filter(|_| !is_tool_log && !options.flag(&catalogue::INCLUDE_SYNTHETIC));
        let finds_clusters = !options.is_set(&catalogue::CLUSTER);
        let names_several = |column: usize| {
            let profile = &columns[column].profile;
            profile.values.len() > 1 && profile.fractions == 0 && !(is_tool_log && columns[column].name.contains('.'))
        };
        let models = columns.matches_among(vocabulary::MODEL, names_several).first().copied();
        let models = models.filter(|_| !options.is_set(&catalogue::SERIES));
        // An empty --series turns off the models' class, and leaves a tool's own series as they are.
        let named_series = columns.optional(options, &catalogue::SERIES, None)?;
        let class = by_name(vocabulary::CLASS).filter(|&class| Some(class) != named_series);
        let cluster = columns.optional(
            options,
            &catalogue::CLUSTER,
            meant(&meaning.cluster).or(by_name(vocabulary::QUESTION)),
        )?;
        let (id, repeat) = if is_tool_log {
            (meant(&meaning.id), meant(&meaning.repeat))
        } else {
            (columns.first(vocabulary::ID), columns.first(vocabulary::REPEAT))
        };
        Ok(Self {
            class: columns.optional(options, &catalogue::CLASS, class.or(models))?,
            series: named_series.or(meant(&meaning.series)),
            series_is_optional: named_series.is_none(),
            models,
            count: columns.optional(options, &catalogue::COUNT, columns.top_level(vocabulary::COUNT))?,
            weight: columns.optional(options, &catalogue::WEIGHT, by_name(vocabulary::SAMPLE_WEIGHT))?,
            synthetic: fixtures(vocabulary::SYNTHETIC),
            authority: fixtures(vocabulary::AUTHORITY),
            id: id.or_else(|| by_name(vocabulary::OTHER_IDS).filter(|_| finds_clusters)),
            item: meant(&meaning.item).filter(|&item| Some(item) != id),
            contents: [None; 3],
            repeat,
            cluster,
            finds_clusters,
            time: columns.optional(options, &catalogue::TIME, None)?,
            attributes: AttributeChoice::Named(Vec::new()),
        })
    }

    /// Also keeps what each row is about, to check its pairing with the rows of another file.
    pub fn find_contents(&mut self, columns: &Columns, meaning: &Meaning) {
        let is_label = |column: usize| columns[column].last_part() != "label" && columns[column].profile.fractions == 0;
        if self.id.is_some() && self.item.is_none() {
            let label = columns.matches_among(vocabulary::TRUE_LABEL, is_label).first().copied();
            let task = columns.top_level(&["task", "dataset", "benchmark"]).filter(|_| meaning.confidence.is_empty());
            self.contents = [columns.first(&["question"]), label, task];
        }
    }

    pub fn in_use(&self) -> impl Iterator<Item = usize> {
        let Self { class, series, count, weight, synthetic, id, repeat, cluster, time, .. } = *self;
        [class, series, count, weight, synthetic, id, repeat, cluster, time].into_iter().flatten()
    }

    /// Whether a row is a test fixture.
    #[inline]
    pub fn is_synthetic(&self, row: &Row<'_>) -> Result<bool, BadRow> {
        let marker = self.synthetic.filter(|&column| !row.cell(column).is_missing());
        let marked = marker.map_or(Ok(false), |column| row.boolean(column))?;
        Ok(marked || row.optional(self.authority).bytes().eq_ignore_ascii_case(b"synthetic"))
    }

    #[inline]
    pub fn weight(&self, row: &Row<'_>) -> Result<f64, BadRow> {
        let Some(column) = self.weight else { return Ok(1.0) };
        let usable = |value: &f64| *value == 0.0 || (1e-100..1e100).contains(value);
        row.get(column, "is not a weight of zero or more", |cell| {
            cell.number().map(|number| number.value).filter(usable)
        })
    }

    /// Records the roles. The id is one only if it `pairs` rows.
    pub fn log(&self, columns: &Columns, pairs: bool, log: &mut Log) {
        log.roles(
            columns,
            &[
                ("class", self.class),
                ("count", self.count),
                ("synthetic", self.synthetic),
                ("authority", self.authority),
                ("id", self.id.filter(|_| pairs)),
                ("weight", self.weight),
                ("cluster", self.cluster.filter(|_| !self.finds_clusters)),
                ("time", self.time),
            ],
        );
        self.attributes.named().for_each(|column| log.roles(columns, &[("attribute", Some(column))]));
    }
}

/// The context of every row taken from one table. Each series picks its own rows from it.
#[derive(Default)]
pub struct Context {
    pub classes: NameColumn,
    pub series: Labels,
    places: Vec<u32>,
    counts: Vec<u64>,
    weights: Vec<f64>,
    ids: Vec<u64>,
    items: Vec<u64>,
    contents: [Vec<u64>; 3],
    repeats: Vec<u64>,
    clusters: Vec<u64>,
    times: Vec<f64>,
    attributes: Attributes,
}

/// Digests of what each row is about. Those that the table does not give are empty.
pub struct Contents {
    pub questions: Vec<u64>,
    pub labels: Vec<u64>,
    pub tasks: Vec<u64>,
}

/// A series' rows, still without numbers and outcomes.
pub struct Picked {
    pub rows: Rows,
    /// The column behind `rows.clusters`, if it was found by its name. It only counts if its values repeat.
    pub possible_cluster: Option<usize>,
    pub contents: Contents,
}

impl Context {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Takes a row, and gives its index. `label` is a digest of its true label.
    #[inline(always)]
    pub fn push(
        &mut self,
        chosen: &ContextColumns,
        row: &Row<'_>,
        (count, weight): (u64, f64),
        label: impl Fn() -> u64,
    ) -> Result<u32> {
        self.places.push(row.place.row as u32 - 1);
        if let Some(class) = chosen.class {
            self.classes.push(&row.cell(class), "classes", &label)?;
        }
        if chosen.count.is_some() {
            self.counts.push(count);
        }
        if chosen.weight.is_some() {
            self.weights.push(weight);
        }
        if let Some(id) = chosen.id {
            self.ids.push(digest(&row.cell(id)));
            self.items.extend(chosen.item.map(|item| digest(&row.cell(item))));
            for (column, digests) in chosen.contents.iter().zip(&mut self.contents) {
                let content = |cell: Cell<'_>| cell.boolean().map_or_else(|| digest(&cell), |yes| 1 + u64::from(yes));
                digests.extend(column.map(|column| content(row.cell(column))));
            }
        }
        if let Some(repeat) = chosen.repeat {
            self.repeats.push(digest(&row.cell(repeat)));
        }
        if let Some(cluster) = chosen.cluster {
            self.clusters.push(digest(&row.cell(cluster)));
        }
        if let Some(time) = chosen.time {
            self.times.push(times::seconds(&row.cell(time)).unwrap_or(f64::NAN));
        }
        self.attributes.push(&chosen.attributes, row, label)?;
        Ok(self.places.len() as u32 - 1)
    }

    pub fn pick(&self, picks: &[u32], chosen: &ContextColumns, columns: &Columns) -> Picked {
        let (mut ids, units) = (picked(&self.ids, picks), picked(&self.clusters, picks));
        ids.iter_mut().zip(picked(&self.items, picks)).for_each(|(id, item)| *id = combined(*id, item));
        let by_id = chosen.finds_clusters && !ids.is_empty() && !any_repeats(&units);
        let clusters = if by_id { ids.clone() } else { units.clone() };
        let mut items = if ids.is_empty() && chosen.finds_clusters { units.clone() } else { ids };
        // An id that is unique pairs alone, so that two checkpoints pair although their epochs differ. Without
        // clusters, repeats do not pair at all, as in 0.1.0.
        for more in
            [picked(&self.repeats, picks), units].iter().filter(|_| chosen.finds_clusters || chosen.cluster.is_some())
        {
            if !more.is_empty() && any_repeats(&items) {
                items.iter_mut().zip(more).for_each(|(item, &more)| *item = combined(*item, more));
            }
        }
        let [questions, labels, tasks] = self.contents.each_ref().map(|digests| picked(digests, picks));
        let rows = Rows {
            counts: picked(&self.counts, picks),
            weights: picked(&self.weights, picks),
            classes: chosen.class.map(|class| Classes {
                column: Some(columns[class].name.clone()),
                is_outcome: false,
                names: self.classes.coded(picks),
            }),
            clusters,
            items,
            times: chosen.time.map(|time| Times {
                column: columns[time].name.clone(),
                named: true,
                is_dated: true,
                values: picked(&self.times, picks),
            }),
            attributes: self.attributes.of(picks, &chosen.attributes, columns),
            places: picked(&self.places, picks),
            ..Rows::default()
        };
        Picked {
            rows,
            contents: Contents { questions, labels, tasks },
            possible_cluster: if by_id { chosen.id } else { chosen.cluster.filter(|_| chosen.finds_clusters) },
        }
    }

    /// Refuses a time column without a time, and tells of what was assumed.
    pub fn notices(&self, chosen: &ContextColumns, columns: &Columns, options: &Options) -> Result<Vec<Notice>> {
        let mut notices: Vec<Notice> = self.classes.names.lookalikes("classes").into_iter().collect();
        notices.extend(self.series.lookalikes("series"));
        if let Some(column) = chosen.models.map(|column| &columns[column]) {
            let mut models = column.profile.values.clone();
            models.sort();
            let message = format!(
                "{} names several models, whose rows count together overall: {}. --series {} compares them.",
                quoted(&column.name),
                listed(&models),
                column.name
            );
            let offer = Answer::new("Compare the models", [(catalogue::SERIES.key, &column.name)]);
            notices.push(Notice::new("several_models", message).times(models.len() as u64).offering(offer));
        }
        if let Some(column) = chosen.weight.filter(|_| !options.is_set(&catalogue::WEIGHT)) {
            let message =
                format!("The rows are weighted by {}. --weight \"\" turns that off.", quoted(&columns[column].name));
            notices.push(Notice::new("weights_inferred", message));
        }
        let timeless = self.times.iter().filter(|time| time.is_nan()).count();
        if let Some(column) = chosen.time.map(|column| &columns[column]).filter(|_| timeless > 0) {
            let name = quoted(&column.name);
            if timeless == self.times.len() {
                let example = listed(column.profile.values.first());
                return Err(Error::input(format!("--time names {name}, which holds no dates (first: {example})"))
                    .remedy("Write them year first, as in 2026-03-07 or 2026-03-07T12:30:00Z, or as Unix time."));
            }
            let message = format!("Rows without a date in {name}, which count in no period: {timeless}.");
            notices.push(Notice::new("no_time", message).times(timeless as u64));
        }
        Ok(notices)
    }
}
