//! Checks a saved report: its sources by their hashes, then every figure by computing it again.

use super::artifact::{float, record_fields};
use super::conclude::copy_conclusions;
use super::differences::{Differences, NAMED, difference};
use super::saved::concluded;
use super::{Body, Report, SourceInfo, VERSION};
use crate::audit::Progress;
use crate::audit::covariance::{AGGREGATES, Artifact, RATIOS};
use crate::error::{Error, Result};
use crate::import::belief;
use crate::import::source::Source;
use crate::options::{Audit, Options, catalogue::FOR_FILE, keeps_recorded_columns};
use crate::reading::detect::{Content, detect, detect_each};
use crate::reading::log::ReadAs;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verification {
    pub reproduced: bool,
    pub summary: String,
    /// What differs; or, if it is reproduced, what could not be compared.
    pub details: Vec<String>,
    /// The review, as lines. These are the reviewer's words, which no source can confirm.
    pub review: Vec<String>,
}

impl Verification {
    pub fn failed(cause: &str, details: Vec<String>) -> Self {
        Self { reproduced: false, summary: format!("Not reproduced: {cause}."), details, review: Vec::new() }
    }

    fn passed(how: &str) -> Self {
        Self {
            reproduced: true,
            summary: format!("The report is reproduced: {how}."),
            details: Vec::new(),
            review: Vec::new(),
        }
    }
}

/// A source as the report recorded it: series may take its name, and a folder's files have rules of their own.
struct Renamed<'a>(&'a SourceInfo, &'a dyn Source);

impl Source for Renamed<'_> {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn size(&self) -> u64 {
        self.1.size()
    }

    fn open_at(&self, offset: u64) -> std::io::Result<Box<dyn std::io::Read + '_>> {
        self.1.open_at(offset)
    }

    fn is_from_folder(&self) -> bool {
        self.0.from_folder
    }
}

/// `given` are the sources with their hashes, in any order and under any names.
pub fn verify(saved: &Report, given: &[(&dyn Source, &str)], progress: Progress<'_>) -> Result<Verification> {
    let wanted: Vec<(&str, &str)> = match &saved.body {
        Body::Covariance(artifact) => vec![("the belief report", &artifact.source_sha256)],
        _ => saved.sources.iter().map(|source| (source.name.as_str(), source.sha256.as_str())).collect(),
    };
    let matching = |hash: &str| given.iter().find(|(_, own)| *own == hash).map(|(source, _)| *source);
    let missing = wanted
        .iter()
        .filter(|(_, hash)| matching(hash).is_none())
        .map(|(name, hash)| format!("No file given has the SHA-256 recorded for {name}: {hash}"));
    // A folder may have gained files that hold no rows, such as the report itself.
    let matters = |source: &dyn Source| {
        !source.is_from_folder() || matches!(detect(source, &Options::default()), Ok(Content::Table(..)))
    };
    let strangers = given.iter().filter(|(source, own)| wanted.iter().all(|(_, hash)| hash != own) && matters(*source));
    let problems: Vec<String> =
        missing
            .chain(strangers.map(|(source, hash)| {
                format!("{} is not a source of this report; its SHA-256 is {hash}", source.name())
            }))
            .collect();
    if !problems.is_empty() {
        return Ok(Verification::failed("the sources differ", problems));
    }
    if let Body::Covariance(artifact) = &saved.body {
        let source = matching(&artifact.source_sha256).unwrap_or(given[0].0);
        let ours = belief::read_report(source)
            .and_then(|records| Artifact::of(&records))
            .map_err(|error| error.in_file(source.name()))?;
        return Ok(compare_artifacts(artifact, &ours));
    }
    let options = saved.recorded_options()?;
    let sources: Vec<Renamed<'_>> =
        saved.sources.iter().filter_map(|info| Some(Renamed(info, matching(&info.sha256)?))).collect();
    let mut ours = match (saved.audit(), sources.is_empty()) {
        (Audit::Study | Audit::Plan, true) => Report::simulated(saved.audit(), &options, progress)?,
        (_, true) => return Err(Error::input("the report is damaged: it names no source")),
        _ => match recompute(saved, &sources, options, progress) {
            Ok(report) => report,
            Err(error) => {
                let details = [error.to_string()].into_iter().chain(correction(saved)).collect();
                return Ok(Verification::failed("the sources give no report under the recorded options", details));
            }
        },
    };
    ours.seal(&wanted.iter().map(|(_, hash)| (*hash).to_owned()).collect::<Vec<_>>());
    compare_reports(saved, ours)
}

fn recompute(saved: &Report, sources: &[Renamed<'_>], mut options: Options, progress: Progress<'_>) -> Result<Report> {
    let sources: Vec<&dyn Source> = sources.iter().map(|source| source as &dyn Source).collect();
    let compute = |options: &Options| Report::of(detect_each(&sources, options)?, options, progress);
    let ours = compute(&options)?;
    /// The columns of a file that were read as shares from 0 to 1.
    fn stated(file: &ReadAs) -> Vec<&str> {
        let shares = file.columns.iter().filter(|role| role.role == "confidence" && role.scale == Some(1.0));
        shares.map(|role| role.column.as_str()).collect()
    }
    let narrowed = saved
        .read_as
        .iter()
        .zip(&ours.read_as)
        .filter(|(recorded, today)| keeps_recorded_columns(&stated(recorded), &stated(today)));
    let named: Vec<String> = narrowed
        .flat_map(|(file, _)| stated(file).into_iter().map(|column| format!("{}:confidence={column}", file.source)))
        .collect();
    if named.is_empty() || saved.options.contains_key(FOR_FILE.key) {
        return Ok(ours);
    }
    options.set(&FOR_FILE, &named)?;
    compute(&options)
}

/// What a failure means for a report from an earlier version.
fn correction(saved: &Report) -> Option<String> {
    let parts = |version: &str| version.split('.').map(|part| part.parse::<u64>().unwrap_or(0)).collect::<Vec<_>>();
    (parts(&saved.credence_version) < parts(VERSION)).then(|| {
        format!("Unless the report was edited, this later version corrects a result that Credence {} got wrong. Make the report again.", saved.credence_version)
    })
}

fn compare_reports(saved: &Report, mut ours: Report) -> Result<Verification> {
    ours.credence_version.clone_from(&saved.credence_version);
    ours.review = saved.review.clone();
    let (theirs, mut ours, other_version) = (saved.to_value(), ours.to_value(), saved.credence_version != VERSION);
    if other_version {
        // Today's conclusions may rest on figures that it lacks. Its own must follow from those that it has.
        copy_conclusions(&mut ours, concluded(&theirs)?);
    }
    let found = Differences::between(&theirs, &ours, other_version);
    if !found.figures.is_empty() {
        let versions = format!(
            "figures differ between the report, from Credence {}, and this Credence {VERSION}",
            saved.credence_version
        );
        return Ok(Verification::failed(&versions, found.figures.into_iter().chain(correction(saved)).collect()));
    }
    let passed = Verification::passed(if saved.sources.is_empty() {
        "every figure follows from its options and seed"
    } else {
        "the sources match and every figure follows from them"
    });
    let review = saved.review.filled().into_iter().map(|(field, text)| format!("{}: {text}", field.label)).collect();
    Ok(Verification { details: found.caveats(), review, ..passed })
}

fn compare_artifacts(saved: &Artifact, ours: &Artifact) -> Verification {
    let means = |artifact: &Artifact| artifact.aggregates.map(|[.., mean]| float(mean));
    let naive = [0, 1].map(|ratio| float(ours.naive_mean(ratio)));
    let added_naively = means(saved) != means(ours) && means(saved) == naive;
    let mut differences = Vec::new();
    for (ratio, name) in RATIOS.iter().enumerate() {
        for (index, aggregate) in
            AGGREGATES.iter().enumerate().filter(|(_, aggregate)| !(added_naively && **aggregate == "mean"))
        {
            let [saved, ours] = [saved, ours].map(|artifact| float(artifact.aggregates[ratio][index]));
            differences.extend((saved != ours).then(|| difference(&format!("{name}_{aggregate}"), &saved, &ours)));
        }
    }
    let totals = [saved, ours].map(|artifact| artifact.rows.len().to_string());
    differences.extend((totals[0] != totals[1]).then(|| difference("total_records", &totals[0], &totals[1])));
    let records = saved.rows.iter().zip(&ours.rows).enumerate().flat_map(|(index, (saved, ours))| {
        let fields = record_fields(saved).into_iter().zip(record_fields(ours)).filter(|(saved, ours)| saved != ours);
        fields.map(move |((key, saved), (_, ours))| difference(&format!("records[{index}].{key}"), &saved, &ours))
    });
    differences.extend(records.take(NAMED));
    let sum = match (added_naively, means(ours) == naive) {
        (true, _) => "plain sum of Python 3.11 and earlier",
        (false, true) => "sum on which Python 3.11 and 3.12 agree",
        (false, false) => "compensated sum of Python 3.12 and later",
    };
    if differences.is_empty() {
        Verification::passed(&format!("the source matches and every figure follows from it; its means use the {sum}"))
    } else {
        Verification::failed("figures differ", differences)
    }
}
