//! The columns beside the number and the outcome: class, series, count, weight, ids, time and attributes.

use super::attributes::{AttributeChoice, Attributes, NameColumn};
use super::picked;
use crate::error::{Error, Result};
use crate::import::labels::Labels;
use crate::import::log::Log;
use crate::import::names;
use crate::import::notice::{BadRow, Notice, listed, quoted};
use crate::import::roles::repeats::{any_repeats, combined, digest};
use crate::import::roles::times;
use crate::import::table::{Columns, Row};
use crate::model::predictions::Rows;
use crate::options::{Options, catalogue};

#[derive(PartialEq)]
pub struct ContextColumns {
    pub class: Option<usize>,
    pub series: Option<usize>,
    /// A column that names several models, whose rows are not told apart as series.
    pub models: Option<usize>,
    pub count: Option<usize>,
    pub weight: Option<usize>,
    pub synthetic: Option<usize>,
    pub authority: Option<usize>,
    pub id: Option<usize>,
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
    pub fn choose(columns: &Columns, options: &Options) -> Result<Self> {
        let fixtures = |field| columns.first(field).filter(|_| !options.flag(&catalogue::INCLUDE_SYNTHETIC));
        let finds_clusters = !options.is_set(&catalogue::CLUSTER);
        let several =
            |&column: &usize| columns[column].profile.values.len() > 1 && columns[column].profile.fractions == 0;
        let models = columns.matches(names::MODEL).into_iter().find(several);
        let models = models.filter(|_| !options.is_set(&catalogue::SERIES));
        let series = columns.optional(options, &catalogue::SERIES, None)?;
        let class = columns.first(names::CLASS).filter(|&class| Some(class) != series);
        let cluster = columns.optional(options, &catalogue::CLUSTER, columns.first(names::QUESTION))?;
        Ok(Self {
            class: columns.optional(options, &catalogue::CLASS, class.or(models))?,
            series,
            models,
            count: columns.optional(options, &catalogue::COUNT, columns.top_level(names::COUNT))?,
            weight: columns.optional(options, &catalogue::WEIGHT, columns.first(names::SAMPLE_WEIGHT))?,
            synthetic: fixtures(names::SYNTHETIC),
            authority: fixtures(names::AUTHORITY),
            id: columns.first(names::ID),
            repeat: columns.first(names::REPEAT).filter(|_| finds_clusters || cluster.is_some()),
            cluster,
            finds_clusters,
            time: columns.optional(options, &catalogue::TIME, None)?,
            attributes: AttributeChoice::Named(Vec::new()),
        })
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
    repeats: Vec<u64>,
    clusters: Vec<u64>,
    times: Vec<f64>,
    attributes: Attributes,
}

/// A series' rows, still without numbers and outcomes.
pub struct Picked {
    pub rows: Rows,
    /// The column behind `rows.clusters`, if it was found by its name. It only counts if its values repeat.
    pub possible_cluster: Option<usize>,
}

impl Context {
    /// Takes a row, and gives its index. `label` is a digest of its true label.
    #[inline(always)]
    pub fn push(
        &mut self,
        chosen: &ContextColumns,
        row: &Row<'_>,
        (count, weight): (u64, f64),
        label: impl Fn() -> u64,
    ) -> Result<u32> {
        self.places.push(row.place.row as u32);
        if let Some(class) = chosen.class {
            self.classes.push(&row.cell(class), "classes", &label)?;
        }
        if chosen.count.is_some() {
            self.counts.push(count);
        }
        if chosen.weight.is_some() {
            self.weights.push(weight);
        }
        for (column, digests) in
            [(chosen.id, &mut self.ids), (chosen.repeat, &mut self.repeats), (chosen.cluster, &mut self.clusters)]
        {
            if let Some(column) = column {
                digests.push(digest(&row.cell(column)));
            }
        }
        if let Some(time) = chosen.time {
            self.times.push(times::seconds(&row.cell(time)).unwrap_or(f64::NAN));
        }
        self.attributes.push(&chosen.attributes, row, label)?;
        Ok(self.places.len() as u32 - 1)
    }

    pub fn pick(&self, picks: &[u32], chosen: &ContextColumns, columns: &Columns) -> Picked {
        let (ids, units) = (picked(&self.ids, picks), picked(&self.clusters, picks));
        let by_id = chosen.finds_clusters && !ids.is_empty() && !any_repeats(&units);
        let clusters = if by_id { ids.clone() } else { units.clone() };
        let mut items = if ids.is_empty() { units.clone() } else { ids };
        // An id that is unique pairs alone, so that two checkpoints pair although their epochs differ.
        if !self.repeats.is_empty() && any_repeats(&items) {
            items.iter_mut().zip(picks).for_each(|(item, &row)| *item = combined(*item, self.repeats[row as usize]));
        }
        if !by_id && !self.ids.is_empty() && !units.is_empty() && any_repeats(&items) {
            items.iter_mut().zip(units).for_each(|(item, unit)| *item = combined(*item, unit));
        }
        let rows = Rows {
            counts: picked(&self.counts, picks),
            weights: picked(&self.weights, picks),
            classes: chosen.class.map(|_| self.classes.coded(picks)),
            clusters,
            items,
            times: picked(&self.times, picks),
            attributes: self.attributes.of(picks, &chosen.attributes, columns),
            places: picked(&self.places, picks),
            ..Rows::default()
        };
        Picked {
            rows,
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
            notices.push(Notice::new("several_models", message).times(models.len() as u64));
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
