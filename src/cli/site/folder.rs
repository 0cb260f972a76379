//! The site's folder: what is there already, which of it `site` may replace, and the names that new reports get.

use crate::cli::input::Input;
use crate::cli::output::{replace_all, unwritable, warn};
use crate::error::{Error, Result};
use crate::options::Options;
use crate::present::html::{file_stem, page};
use crate::present::site::{self, Entry, INDEX_MARKS};
use crate::reading::detect::detect;
use crate::report::Report;
use crate::words::plural;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

const INDEX: &str = "index.html";
const MANIFEST: &str = "manifest.json";
const GENERATOR: &str = "credence site";
const JSON_ENDING: &str = ".report.json";
const SEAL: &str = r#"<meta name="credence-page-sha256""#;
/// `credence` is the dashboard's single file.
const RESERVED: [&str; 3] = ["index", "manifest", "credence"];

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    reports: Vec<Listed>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Listed {
    title: String,
    path: String,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

pub struct Site {
    folder: PathBuf,
    /// The manifest as it was found.
    earlier: Manifest,
    add: bool,
    entries: Vec<Entry>,
    /// The new files, by name.
    files: Vec<(String, String)>,
}

impl Site {
    /// Fails if the folder cannot be written, or its index or manifest is someone else's. `add` keeps its reports.
    pub fn open(folder: &Path, add: bool) -> Result<Self> {
        let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        tempfile::tempfile_in(nearest).map_err(|error| unwritable(folder, &error))?;
        let has_index = is_there(&folder.join(INDEX));
        if has_index && !is_index(&folder.join(INDEX)) {
            return Err(foreign(folder, INDEX));
        }
        let earlier = match fs::read(folder.join(MANIFEST)).map(|text| serde_json::from_slice::<Manifest>(&text)) {
            // A manifest beside our own index is ours, even if it names no generator. The dashboard comes with an empty one.
            Ok(Ok(manifest)) if add || has_index || manifest.is_generated() || manifest.is_empty() => manifest,
            _ if is_there(&folder.join(MANIFEST)) => return Err(foreign(folder, MANIFEST)),
            _ if add && has_index => {
                return Err(Error::input(format!(
                    "the site has lost its {MANIFEST}, so --add cannot tell what to keep"
                ))
                .in_file(&folder.to_string_lossy())
                .remedy(format!("Give its *{JSON_ENDING} files as inputs, without --add.")));
            }
            _ => Manifest::default(),
        };
        let kept = earlier.reports.iter().filter(|_| add).filter_map(|listed| reopen(folder, listed).transpose());
        let entries = kept.collect::<Result<_>>()?;
        Ok(Self { folder: folder.to_owned(), earlier, add, entries, files: Vec::new() })
    }

    /// Whether an input is only there because the site lies inside a folder of sources.
    pub fn is_own_file(&self, input: &Input) -> bool {
        let (Some(folder), Some(path)) = (input.folder(), input.path()) else { return false };
        let is_site = |path: &Path| same_file::is_same_file(path, &self.folder).unwrap_or(false);
        let is_listed = || self.earlier.reports.iter().any(|listed| listed.files().any(|file| path.ends_with(file)));
        let is_frame = path.ends_with(INDEX) || path.ends_with(MANIFEST);
        (is_frame || (!is_site(folder) && is_listed())) && path.parent().is_some_and(is_site)
    }

    /// Lists a report, under a name that costs no other file its place. One that is listed already is not repeated.
    pub fn put(&mut self, report: Report, title: String, stem: &str, inputs: &[Input]) {
        let (html, json) = (page::report(&report), report.to_json());
        if self.entries.iter().any(|entry| entry.report.findings == report.findings && entry.report.to_json() == json) {
            return;
        }
        let plain = file_stem(stem);
        let date = report.review.date.as_deref();
        let dated = date.map(|date| format!("{plain}-{}", file_stem(date)));
        let mut stems = [plain.clone()].into_iter().chain(dated).chain((2..).map(|copy| format!("{plain}-{copy}")));
        let names = |stem: &str| [format!("{stem}.html"), format!("{stem}{JSON_ENDING}")];
        let is_free = |stem: &String| {
            !RESERVED.contains(&stem.as_str())
                && names(stem).iter().zip([&html, &json]).all(|(name, text)| self.may_write(name, text, date, inputs))
        };
        let [page, path] = names(&stems.find(is_free).unwrap_or_default());
        self.files.extend([(page.clone(), html), (path.clone(), json)]);
        let title = report.review.title.clone().filter(|title| !title.trim().is_empty()).unwrap_or(title);
        self.entries.push(Entry { report, title, path, page: Some(page) });
    }

    fn may_write(&self, name: &str, text: &str, date: Option<&str>, inputs: &[Input]) -> bool {
        let path = self.folder.join(name);
        if self.entries.iter().any(|entry| entry.path == name || entry.page.as_deref() == Some(name)) {
            return false;
        }
        // A report reviewed on another date is a record of its own, even if `--add` was forgotten.
        let is_superseded = |listed: &Listed| listed.date().is_none_or(|earlier| Some(earlier) == date);
        let was_written = || {
            self.earlier.reports.iter().any(|listed| listed.files().any(|file| file == name) && is_superseded(listed))
                && is_own_report(&path)
        };
        !is_there(&path)
            || (path.is_file() && fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()))
            || (!self.add && was_written() && !inputs.iter().any(|input| input.is_file(&path)))
    }

    pub fn write(mut self) -> Result<()> {
        site::newest_first(&mut self.entries);
        let listed: BTreeSet<&str> = self.entries.iter().map(|entry| entry.path.as_str()).collect();
        let dropped = self.earlier.reports.iter().filter(|earlier| !listed.contains(earlier.path.as_str())).count();
        if dropped > 0 && !self.add {
            let reports = plural(dropped, "earlier report");
            warn(&format!("the index no longer lists {reports}; the files stay. --add keeps what a site has."));
        }
        let mut manifest = Manifest {
            reports: self.entries.iter().map(|entry| self.listed(entry)).collect(),
            rest: std::mem::take(&mut self.earlier.rest),
        };
        manifest.rest.insert("generator".to_owned(), GENERATOR.into());
        self.files.push((MANIFEST.to_owned(), format!("{:#}\n", json!(manifest))));
        self.files.push((INDEX.to_owned(), site::index(&self.entries)));
        fs::create_dir_all(&self.folder).map_err(|error| unwritable(&self.folder, &error))?;
        replace_all(&self.files.iter().map(|(name, text)| (self.folder.join(name), text)).collect::<Vec<_>>())
    }

    /// An entry as the manifest has it. Keys that someone added to a kept one stay.
    fn listed(&self, Entry { report, title, path, page }: &Entry) -> Listed {
        let kept = self.earlier.reports.iter().find(|listed| self.add && listed.path == *path);
        let mut rest = kept.map(|listed| listed.rest.clone()).unwrap_or_default();
        let worst = report
            .findings
            .first()
            .map(|one| json!({"tone": one.tone, "lead": one.lead, "text": one.text, "asks": one.awaits_decision()}));
        let keys = [
            ("page", json!(page)),
            ("audit", json!(report.audit())),
            ("status", json!(report.status())),
            ("finding", json!(worst)),
            ("date", json!(report.review.date)),
            ("decision", json!(report.review.decision)),
            ("reviewer", json!(report.review.reviewer)),
        ];
        rest.extend(keys.map(|(key, value)| (key.to_owned(), value)));
        Listed { title: title.clone(), path: path.clone(), rest }
    }
}

impl Manifest {
    fn is_generated(&self) -> bool {
        self.rest.get("generator").is_some_and(|generator| generator == GENERATOR)
    }

    fn is_empty(&self) -> bool {
        self.reports.is_empty() && self.rest.is_empty()
    }
}

impl Listed {
    fn date(&self) -> Option<&str> {
        self.rest.get("date")?.as_str()
    }

    fn page(&self) -> Option<String> {
        self.path.strip_suffix(JSON_ENDING).map(|stem| format!("{stem}.html"))
    }

    fn files(&self) -> impl Iterator<Item = String> {
        self.page().into_iter().chain([self.path.clone()])
    }
}

/// Whether the file is an index that `site` wrote, in this version or an earlier one.
pub fn is_index(path: &Path) -> bool {
    path.is_file() && fs::read_to_string(path).is_ok_and(|page| INDEX_MARKS.iter().all(|mark| page.contains(mark)))
}

/// True of a broken link too.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn foreign(folder: &Path, name: &str) -> Error {
    let elsewhere = folder.join("reports");
    Error::usage("credence site did not write this file, and will not replace it")
        .in_file(&folder.join(name).to_string_lossy())
        .remedy(format!("Give the site a folder of its own, such as {}.", elsewhere.display()))
}

fn read(path: &Path) -> Result<Report> {
    let file = if path.is_file() { Input::all([path].into_iter())?.pop() } else { None };
    let file = file.ok_or_else(|| Error::input("it is not a file").in_file(&path.to_string_lossy()))?;
    Report::reopen(&file, &detect(&file, &Options::default())?)
}

/// Whether a listed file is still a report. The page of a large covariance artifact carries no data, but has its seal.
fn is_own_report(path: &Path) -> bool {
    read(path).is_ok() || (path.is_file() && fs::read_to_string(path).is_ok_and(|page| page.contains(SEAL)))
}

/// A listed report, or `None` if its file has been deleted, which is how a report is taken off a site.
fn reopen(folder: &Path, listed: &Listed) -> Result<Option<Entry>> {
    if Path::new(&listed.path).components().any(|part| matches!(part, Component::RootDir | Component::Prefix(_))) {
        return Err(Error::input(format!("the path {} is not relative", listed.path)).in_file(MANIFEST));
    }
    let path = folder.join(&listed.path);
    if !is_there(&path) {
        warn(&format!("{} is gone, so it is no longer listed.", path.display()));
        return Ok(None);
    }
    let report = read(&path)?;
    let page = listed.page().filter(|page| folder.join(page).is_file());
    Ok(Some(Entry { report, title: listed.title.clone(), path: listed.path.clone(), page }))
}
