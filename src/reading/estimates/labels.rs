//! The columns beside the numbers: series, class, cluster, time, and what pairs a row with another series'.

use super::layout::Finder;
use super::numbers::moment;
use super::truth::time_column;
use super::vocabulary as known;
use crate::error::Result;
use crate::import::table::Row;
use crate::model::coded::Coded;

use crate::options::Spec;
use crate::options::catalogue::{CLASS, CLUSTER, SERIES, TIME};
use crate::options::catalogue::{COUNT, WEIGHT};
use crate::reading::labels::Labels;
use crate::reading::predictions::attributes::{AttributeChoice, Attributes};
use crate::reading::repeats::{combined, digest};
use crate::vocabulary;

#[derive(PartialEq)]
pub struct LabelColumns {
    pub series: Option<usize>,
    pub class: Option<usize>,
    /// A column that names several models, whose rows are not told apart as series.
    pub models: Option<usize>,
    pub cluster: Option<usize>,
    pub time: Option<usize>,
    id: Option<usize>,
    track: Option<usize>,
    sub_tracks: Vec<usize>,
    /// Whether the report has several series, whose rows may pair.
    pairs: bool,
    pub weight: Option<usize>,
    pub count: Option<usize>,
    pub attributes: AttributeChoice,
}

#[derive(Default)]
pub struct RowLabels {
    pub classes: Option<Coded>,
    pub clusters: Vec<u64>,
    pub tracks: Vec<u64>,
    pub times: Vec<f64>,
    pub items: Vec<u64>,
    pub truths: Vec<u64>,
    pub places: Vec<u32>,
    pub picks: Vec<u32>,
    pub weights: Vec<f64>,
    pub counts: Vec<u64>,
}

/// What one row says beside its numbers.
#[derive(Clone, Copy)]
pub struct RowLabel {
    class: u16,
    cluster: u64,
    track: u64,
    time: f64,
    item: u64,
    place: u32,
    pick: u32,
    weight: f64,
    count: u64,
}

impl LabelColumns {
    /// `used` are the columns of the numbers.
    pub fn choose(finder: Finder<'_>, used: &[usize], several_series: bool) -> Result<Self> {
        let (columns, options) = (finder.columns, finder.options);
        let is_free = |column: usize| !used.contains(&column) && !finder.is_ignored(column);
        let optional = |spec: &Spec, usual: Option<usize>| match options.text(spec) {
            Some(name) if !name.is_empty() => finder.named(spec, finder.own()).map(|named| named.first().copied()),
            _ => columns.optional(options, spec, usual),
        };
        let series = optional(&SERIES, None)?;
        let is_own = |column: usize| is_free(column) && finder.own().contains(&column) && Some(column) != series;
        let first = |field| columns.matches_among(field, is_own).first().copied();
        let models = first(vocabulary::MODEL).filter(|&column| columns[column].profile.values.len() > 1);
        let class =
            first(vocabulary::CLASS).or_else(|| columns.matches_among(vocabulary::CLASS, is_free).first().copied());
        let unnamed_models = models.filter(|_| !options.is_set(&SERIES));
        let class = optional(&CLASS, class.filter(|&class| Some(class) != series).or(unnamed_models))?;
        let time =
            time_column(columns, known::TIME, is_own).or_else(|| time_column(columns, known::LOOSE_TIME, is_own));
        let time = optional(&TIME, time)?;
        let id = first(vocabulary::ID)
            .or_else(|| first(vocabulary::QUESTION))
            .or_else(|| first(&["sample_id", "example_id"]));
        let track = first(known::TRACK);
        let is_kind = |&column: &usize| !columns[column].profile.has_many_values();
        let sub_tracks = known::SUB_TRACK.iter().filter_map(|name| first(std::slice::from_ref(name))).filter(is_kind);
        let weight = optional(&WEIGHT, first(vocabulary::SAMPLE_WEIGHT))?;
        let count = optional(&COUNT, first(vocabulary::COUNT))?;
        let mut taken: Vec<usize> = (0..columns.len()).filter(|&column| !is_free(column)).collect();
        taken.extend([series, class, time, id, weight, count].into_iter().flatten());
        taken.sort_unstable();
        Ok(Self {
            weight,
            count,
            attributes: AttributeChoice::of(columns, taken, None, options)?,
            series,
            class,
            models: unnamed_models,
            cluster: optional(&CLUSTER, first(vocabulary::QUESTION).or(id))?,
            time,
            id,
            track,
            sub_tracks: sub_tracks.chain(models).chain(first(vocabulary::REPEAT).filter(|_| id.is_some())).collect(),
            pairs: several_series || series.is_some(),
        })
    }

    /// Whether nothing but its position tells which case a row is.
    pub fn are_anonymous(&self) -> bool {
        self.id.is_none() && self.time.is_none() && self.track.is_none()
    }

    fn has_tracks(&self) -> bool {
        self.track.is_some() || !self.sub_tracks.is_empty()
    }

    /// `number` counts the rows of its series, and pairs it if nothing else does.
    #[inline]
    pub fn read(
        &self,
        row: &Row<'_>,
        (classes, attributes): (&mut Labels, &mut Attributes),
        number: u64,
    ) -> Result<RowLabel> {
        let class = row.optional(self.class);
        let class = if class.is_missing() { 0 } else { 1 + classes.group(&class, "classes")? as u16 };
        let time = self.time.and_then(|column| moment(&row.cell(column))).unwrap_or(f64::NAN);
        let mut label = RowLabel {
            class,
            cluster: digest(&row.optional(self.cluster)),
            track: 0,
            time,
            item: 0,
            pick: attributes.rows as u32,
            weight: self.weight.and_then(|column| row.cell(column).number()).map_or(1.0, |number| number.value),
            count: self.count.and_then(|column| row.count(column).ok()).unwrap_or(1),
            place: row.place.row as u32 - 1,
        };
        if self.has_tracks() {
            // The upper half keeps the tracks of one place next to each other.
            let kinds = self.sub_tracks.iter().fold(1, |kinds, &column| combined(kinds, digest(&row.cell(column))));
            label.track = digest(&row.optional(self.track)) << 32 | kinds >> 32;
        }
        if self.pairs {
            label.item = match digest(&row.optional(self.id)) {
                0 if time.is_nan() && self.track.is_none() => number,
                id => combined(combined(id.max(1), label.track), time.to_bits()),
            };
        }
        attributes.push(&self.attributes, row, || 0)?;
        Ok(label)
    }

    /// Adds a row's label to those of its series. `truth` is a digest of its true value, or 0.
    #[inline]
    pub fn push(&self, label: RowLabel, truth: u64, labels: &mut RowLabels) {
        labels.places.push(label.place);
        labels.picks.push(label.pick);
        labels.weights.extend(self.weight.map(|_| label.weight));
        labels.counts.extend(self.count.map(|_| label.count));
        if self.class.is_some() {
            labels.classes.get_or_insert_with(Coded::default).codes.push(label.class);
        }
        if self.cluster.is_some() {
            labels.clusters.push(label.cluster);
        }
        if self.has_tracks() {
            labels.tracks.push(label.track);
        }
        if self.time.is_some() {
            labels.times.push(label.time);
        }
        if self.pairs {
            labels.items.push(label.item);
            labels.truths.push(truth);
        }
    }
}
