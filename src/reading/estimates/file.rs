//! Reads one table of estimates into series, and says what was taken from it.

use super::gather::{EstimateColumns, Gathered, Growing, take};
use super::labels::RowLabels;
use super::layout::{Finder, Form, Stated};
use super::vocabulary as known;
use crate::error::{Error, Result};
use crate::import::table::Columns;
use crate::model::context::{Classes, Context, Origin, Times};
use crate::model::estimates::{Bars, Estimates, StatedBars};
use crate::notice::{Notice, listed, quoted};
use crate::options::Options;
use crate::options::catalogue::{CLUSTER, SERIES, TIME};
use crate::question::Answer;
use crate::reading::File;
use crate::reading::labels::Labels;
use crate::reading::log::Log;
use crate::reading::repeats::{any_repeats, combined};
use crate::stats::rng::fingerprint;
use crate::vocabulary;
use crate::words::{self, join};

pub fn read(
    file: &mut File<'_>,
    from_truth_file: usize,
    several_files: bool,
    options: &Options,
    log: &mut Log,
) -> Result<Vec<Estimates>> {
    let plan = |columns: &Columns, _: Option<&Gathered>| {
        EstimateColumns::choose(Finder { columns, options, from_truth_file, is_probing: false }, several_files)
    };
    let (chosen, mut all, mut pass) = file.table.read(options, plan, take)?;
    let columns = &file.table.columns;
    let unplaced = pass.skips.count() - all.refused;
    let (mut series, mut empty, mut used) = (Vec::new(), Vec::new(), 0);
    for (index, one) in std::mem::take(&mut all.series).into_iter().enumerate() {
        let (value, stated) = (index / chosen.stated.len(), &chosen.stated[index % chosen.stated.len()]);
        let name = match chosen.labels.series.map(|_| all.series_names.name(value)) {
            Some(value) if chosen.stated.len() > 1 => format!("{value}: {}", stated.name),
            Some(value) => value,
            None => stated.name.clone(),
        };
        let Growing { mut bars, mut labels, forecasts, offered } = one;
        let mut rows_used = bars.len() as u64;
        if matches!(stated.form, Form::Long(_)) {
            let whole = forecasts.finish(&chosen.labels, &mut pass.skips)?;
            (bars, labels, rows_used) = (Bars::Quantiles(whole.quantiles), whole.labels, whole.rows);
        }
        if rows_used == 0 {
            empty.push(name);
            continue;
        }
        name_axes(&mut bars, stated, columns);
        labels.classes.iter_mut().for_each(|classes| classes.names = all_names(&all.classes));
        classes_as_tracks(&mut labels);
        if stated.truth.is_empty() && chosen.labels.are_anonymous() {
            // Without a truth to confirm it, one position in two files or two series is not one case.
            let origin = combined(log.read_as.len() as u64, value as u64);
            labels.items.iter_mut().for_each(|item| *item = combined(*item, origin));
        }
        if !options.is_set(&CLUSTER) && !labels.clusters.is_empty() && !any_repeats(&labels.clusters) {
            labels.clusters = Vec::new();
        }
        let time = chosen.labels.time.map(|column| &columns[column]);
        used += if index % chosen.stated.len() == 0 { rows_used } else { 0 };
        let context = Context {
            origins: vec![Origin { table: log.read_as.len() - 1, rows: labels.places.len() }],
            places: labels.places,
            classes: labels.classes.map(|names| Classes {
                column: chosen.labels.class.map(|class| columns[class].name.clone()),
                is_outcome: false,
                names,
            }),
            clusters: labels.clusters,
            tracks: labels.tracks,
            items: labels.items,
            truths: labels.truths,
            times: time.map(|column| Times {
                column: column.name.clone(),
                named: options.is_set(&TIME),
                is_dated: !column.profile.is_numeric(),
                values: labels.times,
            }),
            weights: labels.weights,
            counts: labels.counts,
            attributes: all.attributes.of(&labels.picks, &chosen.labels.attributes, columns),
            ..Context::default()
        };
        series.push(Estimates {
            name,
            source: file.name.to_string(),
            rows_skipped: unplaced + offered - rows_used,
            context,
            values: StatedBars {
                subject: stated.subject.clone(),
                rows_used,
                has_given_errors: stated.truth.is_empty(),
                bars,
            },
        });
    }
    if series.is_empty() && all.left_out > 0 && pass.skips.count() == 0 {
        let types = listed(all_names(&all.other_types));
        return Err(Error::input(format!("it has no quantiles, and only these output types: {types}")));
    } else if series.is_empty() {
        return Err(pass.nothing_usable(columns));
    }
    let used = series.iter().map(|one| one.values.rows_used).fold(used, u64::max);
    log_roles(&chosen, columns, log);
    log.sentence(&sentence(&chosen, columns), &pass.share_used(used));
    log.notice(pass.into_notices());
    log.notice((!empty.is_empty()).then(|| {
        let message = format!("No usable rows, so no series: {}.", listed(&empty));
        Notice::new("series_left_out", message).times(empty.len() as u64)
    }));
    log.notice(value_notices(&chosen, &all, columns));
    log.notice(label_notices(&chosen, &series, columns, options)?);
    Ok(series)
}

fn all_names(labels: &Labels) -> Vec<String> {
    (0..labels.len()).map(|number| labels.name(number)).collect()
}

/// Where nothing else tells tracks apart, each class may be one, as with a row for each sensor and time.
fn classes_as_tracks(labels: &mut RowLabels) {
    if let Some(classes) = labels.classes.as_ref().filter(|_| labels.tracks.is_empty()) {
        let digests: Vec<u64> =
            [0].into_iter().chain(classes.names.iter().map(|name| fingerprint([name.as_bytes()]))).collect();
        labels.tracks = classes.codes.iter().map(|&code| digests[usize::from(code)]).collect();
    }
}

fn name_axes(bars: &mut Bars, stated: &Stated, columns: &Columns) {
    let (Bars::States(states), Form::State { centre, .. }) = (&mut *bars, &stated.form) else { return };
    let name = |axis: usize| match centre[..] {
        [list] => format!("{}[{axis}]", columns[list].name),
        _ => columns[centre[axis]].name.clone(),
    };
    states.axis_names = (0..states.axes.len()).map(name).collect();
    if states.axes.len() == 1 {
        *bars = Bars::Deviations(states.axes.remove(0));
    }
}

fn log_roles(chosen: &EstimateColumns, columns: &Columns, log: &mut Log) {
    let mut roles: Vec<(&str, Option<usize>)> = Vec::new();
    for stated in &chosen.stated {
        let own = stated.roles().into_iter().chain(stated.truth.iter().map(|&column| ("actual", column)));
        let new: Vec<_> = own.map(|(role, column)| (role, Some(column))).filter(|role| !roles.contains(role)).collect();
        roles.extend(new);
    }
    let labels = &chosen.labels;
    roles.extend([("series", labels.series), ("class", labels.class), ("time", labels.time)]);
    log.roles(columns, &roles);
}

fn sentence(chosen: &EstimateColumns, columns: &Columns) -> String {
    let all = |list: &[usize]| join(list.iter().map(|&column| words::name(&columns[column].name)));
    let one = |stated: &Stated| {
        let truth = all(&stated.truth);
        let of = |centre: &[usize]| match stated.truth[..] {
            [] => format!("the error {}", all(centre)),
            _ => format!("{} about the truth {truth}", all(centre)),
        };
        match &stated.form {
            Form::Deviation { centre, spread, is_variance } => {
                let what = if *is_variance { "variance" } else { "standard deviation" };
                format!("{} as the {what} of {}", all(&[*spread]), of(&[*centre]))
            }
            Form::State { centre, covariance } => format!("{} as the covariance of {}", all(covariance), of(centre)),
            Form::Wide { levels, columns, are_bounds: true } => {
                let levels =
                    levels[..levels.len() / 2].iter().rev().map(|low| words::Format::Percent.show(1.0 - 2.0 * low));
                format!("{} as {} bounds on {truth}", all(columns), join(levels).replace(".0%", "%"))
            }
            Form::Wide { columns, .. } => format!("{} as quantiles of {truth}", all(columns)),
            Form::Long(long) => {
                format!("{} as the quantile at {} of the truth {truth}", all(&[long.value]), all(&[long.level]))
            }
        }
    };
    let others = match chosen.stated.len() {
        1 => String::new(),
        _ => format!(", and likewise for {}", join(chosen.stated[1..].iter().map(|other| words::name(&other.name)))),
    };
    let order = chosen.labels.time.map_or(String::new(), |time| format!(", in the order of {}", all(&[time])));
    one(&chosen.stated[0]) + &others + &order
}

fn value_notices(chosen: &EstimateColumns, all: &Gathered, columns: &Columns) -> Vec<Notice> {
    let mut notices: Vec<Notice> = all.classes.lookalikes("classes").into_iter().collect();
    notices.extend(all.series_names.lookalikes("series"));
    if all.left_out > 0 {
        let types = listed(all_names(&all.other_types));
        let message = format!("Only the quantiles were read. Rows of {types} were left out: {}.", all.left_out);
        notices.push(Notice::new("output_types_left_out", message).times(all.left_out));
    }
    let stated = chosen.stated.iter().flat_map(Stated::roles).map(|role| &columns[role.1].name);
    let angles: Vec<&String> = stated.filter(|name| vocabulary::has_word(name, known::ANGLE_WORDS)).collect();
    if !angles.is_empty() {
        let message =
            format!("Angles are not wrapped, so 359° is 358° away from 1°. This may affect {}.", listed(angles));
        notices.push(Notice::new("angles_not_wrapped", message));
    }
    notices
}

/// Refuses a named time column without a time, and tells of what was assumed.
fn label_notices(
    chosen: &EstimateColumns,
    series: &[Estimates],
    columns: &Columns,
    options: &Options,
) -> Result<Vec<Notice>> {
    let mut notices = Vec::new();
    // The sample holds only rows that --where keeps.
    let has_several =
        |&column: &usize| columns[column].profile.sample.windows(2).any(|two| two[0].value != two[1].value);
    if let Some(column) = chosen.labels.models.filter(has_several).map(|column| &columns[column].name) {
        let message = format!(
            "{} names several models, whose rows count together overall. --series {column} compares them.",
            quoted(column)
        );
        let offer = Answer::new("Compare the models", [(SERIES.key, column)]);
        notices.push(Notice::new("several_models", message).offering(offer));
    }
    let is_inferred = !options.is_set(&CLUSTER) && series.iter().any(|one| !one.context.clusters.is_empty());
    if let Some(column) = chosen.labels.cluster.filter(|_| is_inferred) {
        let message = format!(
            "Rows with the same {} are not independent, and count as one cluster. --cluster \"\" turns that off.",
            quoted(&columns[column].name)
        );
        notices.push(Notice::new("clusters_inferred", message));
    }
    let times = || series.iter().flat_map(|one| one.context.time_values());
    let timeless = times().filter(|time| time.is_nan()).count();
    if let Some(column) = chosen.labels.time.filter(|_| timeless > 0) {
        let name = quoted(&columns[column].name);
        if options.is_set(&TIME) && timeless == times().count() {
            return Err(Error::input(format!("--time names {name}, which holds neither numbers nor dates"))
                .remedy("Write dates year first, as in 2026-03-07 or 2026-03-07T12:30:00Z."));
        }
        let timeless = (timeless / chosen.stated.len()).max(1);
        let message = format!("Rows without a time in {name}, which were put after the others: {timeless}.");
        notices.push(Notice::new("no_time", message).times(timeless as u64));
    }
    Ok(notices)
}
