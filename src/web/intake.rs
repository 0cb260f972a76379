//! The one way in, for files that are dropped, picked, pasted, fetched or built in.

use super::protocol::{Reply, Request, Task};
use super::session::Session;
use super::state::State;
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use web_sys::{File, FileList};

pub fn listed(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect()
}

pub fn file_of(name: &str, bytes: &[u8]) -> Option<File> {
    File::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)), name).ok()
}

pub fn open_bytes(state: State, name: &str, bytes: &[u8]) {
    open(state, file_of(name, bytes).into_iter().collect());
}

pub fn open(state: State, files: Vec<File>) {
    if files.is_empty() {
        return;
    }
    if let Some(report) = state.active.get_untracked().filter(|report| awaits(*report, &files)) {
        return verify(state, report, files);
    }
    state.begin();
    let session = Session::new(Task::Files, files);
    if session.files().len() == 1 {
        return session.run(state);
    }
    session.while_busy(state, async move {
        match session.request(&Request::Sort).await {
            Ok((Reply::Groups(groups), _)) if groups.len() > 1 => {
                let files = session.files();
                session.discard();
                groups.iter().for_each(|group| {
                    Session::new(Task::Files, group.iter().map(|&file| files[file].clone()).collect()).run(state)
                });
            }
            Err(super::client::Stop::Cancelled) => {}
            _ => session.run(state),
        }
    });
}

/// Whether the files have just the sizes that an unverified report recorded for its sources.
fn awaits(report: Session, files: &[File]) -> bool {
    let sorted = |mut sizes: Vec<u64>| {
        sizes.sort_unstable();
        sizes
    };
    let saved = report.shown.with_untracked(|shown| shown.as_ref()?.saved.clone());
    saved.is_some_and(|saved| {
        saved.verdict.is_none() && sorted(saved.sizes) == sorted(files.iter().map(|file| file.size() as u64).collect())
    })
}

/// Opens a saved report anew, with `sources`. The unverified copy closes once that has worked.
pub fn verify(state: State, report: Session, sources: Vec<File>) {
    let Some(saved) = report.shown.with_untracked(|shown| shown.as_ref()?.saved.clone()) else { return };
    state.begin();
    let checked =
        Session::new(Task::Verify, report.files().into_iter().skip(saved.file).take(1).chain(sources).collect());
    checked.replaces(report).run(state);
}
