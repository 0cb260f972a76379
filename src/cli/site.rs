//! A static site: an index, and for each file its report as HTML and JSON.

use super::input::Input;
use super::output::{protect, unwritable, write};
use crate::error::Result;
use crate::import::source::Source;
use crate::options::Options;
use crate::present::html::{file_stem, page};
use serde_json::json;
use std::collections::BTreeSet;
use std::path::Path;

/// Nothing is written until every report has been made.
pub fn build(inputs: &[Input], options: &Options, folder: &Path) -> Result<()> {
    let mut taken: BTreeSet<String> = ["index", "manifest", "credence"].map(str::to_owned).into();
    let (mut files, mut entries, mut listed) = (Vec::new(), Vec::new(), Vec::new());
    for input in inputs {
        let report = super::open(std::slice::from_ref(input), options)?;
        let plain = file_stem(input.name().rsplit_once('.').map_or(input.name(), |(stem, _)| stem));
        let mut stem = plain.clone();
        for copy in 2.. {
            if taken.insert(stem.clone()) {
                break;
            }
            stem = format!("{plain}-{copy}");
        }
        let (html, json) = (format!("{stem}.html"), format!("{stem}.report.json"));
        entries.push(page::index_entry(&report, input.name(), &html));
        listed.push(json!({"title": input.name(), "path": json}));
        files.extend([(html, page::report(&report)), (json, report.to_json())]);
    }
    files.push(("manifest.json".to_owned(), format!("{:#}\n", json!({"reports": listed}))));
    files.push(("index.html".to_owned(), page::index(&entries)));
    files.iter().try_for_each(|(name, _)| protect(inputs, &folder.join(name)))?;
    std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    files.iter().try_for_each(|(name, text)| write(Some(&folder.join(name)), text))
}
