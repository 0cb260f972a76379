//! Checks a saved report: its sources by their hashes, then every figure by computing it again.

use super::artifact::{float, record_fields};
use super::differences::{Differences, NAMED, difference};
use super::{Body, Report, VERSION};
use crate::audit::Progress;
use crate::audit::covariance::{AGGREGATES, Artifact, RATIOS};
use crate::error::{Error, Result};
use crate::import::belief;
use crate::import::detect::detect;
use crate::import::source::Source;
use crate::options::Audit;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub reproduced: bool,
    pub summary: String,
    /// What differs; or, if it is reproduced, what could not be compared.
    pub details: Vec<String>,
}

impl Verdict {
    pub fn failed(cause: &str, details: Vec<String>) -> Self {
        Self { reproduced: false, summary: format!("Not reproduced: {cause}."), details }
    }

    fn passed(how: &str) -> Self {
        Self { reproduced: true, summary: format!("The report is reproduced: {how}."), details: Vec::new() }
    }
}

/// A source under the name that the report recorded, from which series may take theirs.
struct Renamed<'a>(&'a str, &'a dyn Source);

impl Source for Renamed<'_> {
    fn name(&self) -> &str {
        self.0
    }

    fn size(&self) -> u64 {
        self.1.size()
    }

    fn open_at(&self, offset: u64) -> std::io::Result<Box<dyn std::io::Read + '_>> {
        self.1.open_at(offset)
    }

    fn is_from_folder(&self) -> bool {
        self.1.is_from_folder()
    }
}

/// `given` are the sources with their hashes, in any order and under any names.
pub fn verify(saved: &Report, given: &[(&dyn Source, &str)], progress: Progress<'_>) -> Result<Verdict> {
    let wanted: Vec<(&str, &str)> = match &saved.body {
        Body::Covariance(artifact) => vec![("the belief report", &artifact.source_sha256)],
        _ => saved.sources.iter().map(|source| (source.name.as_str(), source.sha256.as_str())).collect(),
    };
    let matching = |hash: &str| given.iter().find(|(_, own)| *own == hash).map(|(source, _)| *source);
    let missing = wanted
        .iter()
        .filter(|(_, hash)| matching(hash).is_none())
        .map(|(name, hash)| format!("No file given has the SHA-256 recorded for {name}: {hash}"));
    let strangers = given.iter().filter(|(_, own)| wanted.iter().all(|(_, hash)| hash != own));
    let problems: Vec<String> =
        missing
            .chain(strangers.map(|(source, hash)| {
                format!("{} is not a source of this report; its SHA-256 is {hash}", source.name())
            }))
            .collect();
    if !problems.is_empty() {
        return Ok(Verdict::failed("the sources differ", problems));
    }
    if let Body::Covariance(artifact) = &saved.body {
        let source = given[0].0;
        let ours = belief::read_report(source)
            .and_then(|records| Artifact::of(&records))
            .map_err(|error| error.in_file(source.name()))?;
        return Ok(compare_artifacts(artifact, &ours));
    }
    let options = saved.recorded_options()?;
    let sources: Vec<Renamed<'_>> =
        wanted.iter().filter_map(|(name, hash)| Some(Renamed(name, matching(hash)?))).collect();
    let mut ours = match (saved.audit(), sources.is_empty()) {
        (Audit::Study | Audit::Plan, true) => Report::simulated(saved.audit(), &options, progress)?,
        (_, true) => return Err(Error::input("the report is damaged: it names no source")),
        _ => {
            let contents = sources
                .iter()
                .map(|source| Ok((source as &dyn Source, detect(source, &options)?)))
                .collect::<Result<_>>();
            match contents.and_then(|contents| Report::of(contents, &options, progress)) {
                Ok(report) => report,
                Err(error) => {
                    return Ok(Verdict::failed(
                        "the sources give no report under the recorded options",
                        vec![error.to_string()],
                    ));
                }
            }
        }
    };
    ours.seal(&wanted.iter().map(|(_, hash)| (*hash).to_owned()).collect::<Vec<_>>());
    Ok(compare_reports(saved, ours))
}

fn compare_reports(saved: &Report, mut ours: Report) -> Verdict {
    ours.credence_version.clone_from(&saved.credence_version);
    let found = Differences::between(&saved.to_value(), &ours.to_value(), saved.credence_version != VERSION);
    if !found.figures.is_empty() {
        let versions = format!(
            "figures differ between the report, from Credence {}, and this Credence {VERSION}",
            saved.credence_version
        );
        return Verdict::failed(&versions, found.figures);
    }
    let passed = Verdict::passed(if saved.sources.is_empty() {
        "every figure follows from its options and seed"
    } else {
        "the sources match and every figure follows from them"
    });
    Verdict { details: found.caveats(), ..passed }
}

fn compare_artifacts(saved: &Artifact, ours: &Artifact) -> Verdict {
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
        Verdict::passed(&format!("the source matches and every figure follows from it; its means use the {sum}"))
    } else {
        Verdict::failed("figures differ", differences)
    }
}
