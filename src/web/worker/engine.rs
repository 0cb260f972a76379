//! Answers the page's requests, keeping the parsed data and the latest report.

use super::file::Sliced;
use super::report_progress;
use crate::audit::study;
use crate::error::{Error, Result};
use crate::import::Preview;
use crate::import::detect::{Content, detect};
use crate::import::log::Log;
use crate::import::source::Source;
use crate::options::{Audit, Options};
use crate::present::html::{self, live, page, seal};
use crate::report::verify::verify;
use crate::report::{Analysis, Body, Report};
use crate::web::protocol::{Failure, Job, Question, Reply, Saved, Shown, Task};

#[derive(Default)]
pub struct Engine {
    /// With the options that it was read under.
    parsed: Option<(Options, Analysis, Option<Preview>)>,
    latest: Option<Latest>,
}

struct Latest {
    options: Options,
    report: Report,
    saved: Option<Saved>,
}

fn computing(share: f64) {
    report_progress("Computing", share);
}

/// One of several shares of a study, as JSON.
pub fn simulate(options: &Options, share: usize, shares: usize) -> String {
    let options = options.typed();
    let scored = study::simulate(&study::Config::of(&options), options.seed, share, shares, &computing);
    serde_json::to_string(&scored).unwrap_or_default()
}

impl Engine {
    /// Makes the job's report the latest, unless it is already.
    pub fn compute(&mut self, job: &Job, files: &[Sliced], shares: &[String]) -> Result<(), Failure> {
        let options = &job.options;
        if self.latest.as_ref().is_some_and(|latest| latest.options == *options) {
            return Ok(());
        }
        let (report, saved) = match job.task {
            Task::Study if !shares.is_empty() => {
                let shares: Vec<_> =
                    shares.iter().map(|share| serde_json::from_str(share).unwrap_or_default()).collect();
                (Report::new(Body::Study(study::assemble(study::Config::of(&options.typed()), &shares)), options), None)
            }
            Task::Study => (Report::simulated(Audit::Study, options, &computing)?, None),
            Task::Plan => (
                Report::simulated(Audit::Plan, options, &|share| report_progress("Trying a sample count", share))?,
                None,
            ),
            Task::Files | Task::Verify => self.open(files, options)?,
        };
        self.latest = Some(Latest { options: options.clone(), report, saved });
        Ok(())
    }

    fn open(&mut self, files: &[Sliced], options: &Options) -> Result<(Report, Option<Saved>), Failure> {
        if let Some((_, analysis, _)) = self.parsed.as_ref().filter(|(read_under, ..)| read_under.reads_like(options)) {
            return Ok((analysis.run(options, self.latest.as_ref().map(|latest| &latest.report), &computing)?, None));
        }
        let contents: Vec<Result<Content<'_>>> = files.iter().map(|file| detect(file, options)).collect();
        // A report's sources may need its recorded options before they can be read at all.
        let mut readable =
            contents.iter().enumerate().filter_map(|(file, content)| Some((file, content.as_ref().ok()?)));
        if let Some((file, content)) = readable.find(|(_, content)| content.audit().is_none()) {
            let report = Report::reopen(&files[file], content)?;
            let needs_sources = !report.sources.is_empty() || report.audit() == Audit::Covariance;
            let sizes = report.sources.iter().map(|source| source.bytes).collect();
            return Ok((report, Some(Saved { file, needs_sources, sizes, verdict: None })));
        }
        let contents: Vec<Content<'_>> = contents.into_iter().collect::<Result<_>>()?;
        let (audit, mut log) = (contents.first().and_then(Content::audit), Log::default());
        // The old data goes first, so that two copies are never held. It can be read again.
        (self.parsed, self.latest) = (None, None);
        let read =
            Analysis::read(files.iter().map(|file| file as &dyn Source).zip(contents).collect(), options, &mut log);
        let analysis = read.map_err(|error| Failure { error, audit, preview: log.preview.clone() })?;
        let report = analysis.run(options, None, &computing)?;
        self.parsed = Some((options.clone(), analysis, log.preview));
        Ok((report, None))
    }

    /// `content` receives the text of a file to download.
    pub fn ask(
        &mut self,
        job: &Job,
        question: Question,
        files: &[Sliced],
        content: &mut Option<String>,
    ) -> Result<Reply> {
        let gone = || Error::input("that part of the report is no longer there");
        let Latest { report, saved, .. } = self.latest.as_mut().ok_or_else(gone)?;
        match saved {
            None => report.seal(&job.hashes),
            Some(Saved { file, verdict: verdict @ None, .. }) if files.len() > 1 || job.task == Task::Verify => {
                let mut sources: Vec<(&dyn Source, &str)> =
                    files.iter().zip(&job.hashes).map(|(file, hash)| (file as _, hash.as_str())).collect();
                sources.remove(*file);
                *verdict = Some(seal::check(verify(report, &sources, &computing)?, report, &files[*file])?);
            }
            Some(_) => {}
        }
        let unhashed = saved.is_none() && job.hashes.len() < files.len();
        if let Some((_, analysis, _)) = self.parsed.as_ref().filter(|_| !matches!(question, Question::Show)) {
            analysis.finish(report, &job.options, &computing);
        }
        let stem = files
            .first()
            .map_or(report.audit().label(), |file| file.name().rsplit_once('.').map_or(file.name(), |(stem, _)| stem));
        let stem = html::file_stem(stem.trim_end_matches(".report"));
        let (name, text) = match question {
            Question::Show | Question::Finish => {
                let reopened = saved.as_ref().map(|saved| files[saved.file].name().to_owned());
                return Ok(Reply::Shown(Box::new(Shown {
                    audit: report.audit(),
                    subject: html::printable(&reopened.unwrap_or_else(|| html::subject(report))),
                    parts: live::parts(report),
                    pending: report.pending || unhashed,
                    preview: self.parsed.as_ref().and_then(|(.., preview)| preview.clone()),
                    reading: live::reading(report),
                    saved: saved.clone(),
                })));
            }
            Question::View { path, position, filter } => {
                return live::view(report, &path, position, &filter).map(Reply::Text).ok_or_else(gone);
            }
            Question::File(path) => live::file(report, &path).ok_or_else(gone)?,
            Question::Json | Question::Html if unhashed => {
                return Err(Error::input("the file's hash is not known yet").remedy("Try the download again."));
            }
            Question::Json => (format!("{stem}.report.json"), report.to_json()),
            Question::Html => (format!("{stem}.report.html"), page::report(report)),
        };
        *content = Some(text);
        Ok(Reply::File(name))
    }
}

/// One saved report takes all the other files as its sources. Otherwise files of rows are grouped
/// by audit, and any other file stands alone, as does one that cannot be read.
pub fn sort(files: &[Sliced]) -> Vec<Vec<usize>> {
    let kind = |file: &Sliced| {
        detect(file, &Options::default()).ok().map(|content| (content.audit(), matches!(content, Content::Table(..))))
    };
    let kinds: Vec<Option<(Option<Audit>, bool)>> = files.iter().map(kind).collect();
    if kinds.iter().filter(|kind| matches!(kind, Some((None, _)))).count() == 1 {
        return vec![(0..files.len()).collect()];
    }
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (file, kind) in kinds.iter().enumerate() {
        match groups.iter_mut().find(|group| matches!(kind, Some((_, true))) && kinds[group[0]] == *kind) {
            Some(group) => group.push(file),
            None => groups.push(vec![file]),
        }
    }
    groups
}
