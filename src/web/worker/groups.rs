//! Decides which of the files that came together belong in one report.

use super::file::Sliced;
use crate::import::detect::{Content, detect};
use crate::options::{Audit, Options};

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
