//! The one way in, for files that are dropped, picked, pasted, fetched or built in.

use super::client::Stop;
use super::protocol::{Reply, Request, Task};
use super::session::{Origin, Session};
use super::state::{Place, State};
use super::upload::Upload;
use crate::error::Error;
use crate::import::containers::folder;
use js_sys::{Array, Promise, Reflect};
use leptos::prelude::*;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileList};

#[wasm_bindgen]
extern "C" {
    /// From `public/boot.js`: every file of a drop with its path, or nothing if the drop holds no folder.
    #[wasm_bindgen(js_name = credenceWalk)]
    fn walk(drop: &DataTransfer) -> Option<Promise>;
}

/// A file with its path, which opens with its folder's name if it came in one.
struct Located {
    file: File,
    path: String,
}

fn text_of(object: &JsValue, field: &str) -> String {
    Reflect::get(object, &field.into()).ok().and_then(|text| text.as_string()).unwrap_or_default()
}

/// The files of a picker, a drop or a paste.
pub fn listed(list: Option<FileList>) -> Vec<Upload> {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    uploads(files.map(|file| Located { path: text_of(&file, "webkitRelativePath"), file }))
}

/// Loose files as they came, then each folder's files in the order and under the names that the command gives them.
fn uploads(located: impl Iterator<Item = Located>) -> Vec<Upload> {
    let (mut uploads, mut folders) = (Vec::new(), BTreeMap::<String, BTreeMap<String, File>>::new());
    for Located { file, path } in located {
        match path.split_once('/') {
            Some((folder, inside)) => _ = folders.entry(folder.to_owned()).or_default().insert(inside.to_owned(), file),
            None => uploads.push(Upload::new(&file, &file.name(), None)),
        }
    }
    for (folder, files) in &folders {
        let names = folder::names(&files.keys().collect::<Vec<_>>());
        uploads
            .extend(files.values().zip(names).filter_map(|(file, name)| Some(Upload::new(file, &name?, Some(folder)))));
    }
    uploads
}

pub fn dropped(state: State, drop: &DataTransfer) {
    let Some(walking) = walk(drop) else { return open(state, listed(drop.files())) };
    state.begin();
    state.while_fetching(async move {
        let locate = |entry: JsValue| {
            Some(Located {
                file: Reflect::get(&entry, &"file".into()).ok()?.dyn_into().ok()?,
                path: text_of(&entry, "path"),
            })
        };
        match JsFuture::from(walking).await.map(|entries| uploads(Array::from(&entries).iter().filter_map(locate))) {
            Ok(files) if files.is_empty() => state.fail(Error::input("the folder holds no files")),
            Ok(files) => open(state, files),
            Err(_) => state.fail(
                Error::input("the browser cannot list the folder").remedy("Use “Choose a folder”, or drop its files."),
            ),
        }
    });
}

pub fn open_pasted(state: State, text: String, replaces: Option<Session>) {
    let file = Upload::of_bytes("pasted text", text.as_bytes());
    let origin = Origin { request: state.request(), pasted: Some(text), replaces, ..Origin::default() };
    state.run(start(state, Task::Files, file.into_iter().collect(), origin));
}

pub fn start(state: State, task: Task, files: Vec<Upload>, origin: Origin) -> Session {
    let session = Session::new(task, files, origin);
    state.sessions.update(|sessions| sessions.push(session));
    session
}

pub fn open(state: State, files: Vec<Upload>) {
    if files.is_empty() {
        return;
    }
    if let Place::Report(report) = state.place.get_untracked()
        && awaits(report, &files)
    {
        return verify(state, report, files);
    }
    let origin = Origin { request: state.request(), ..Origin::default() };
    let session = start(state, Task::Files, files.clone(), origin.clone());
    if files.len() == 1 {
        return state.run(session);
    }
    state.while_busy(session, async move {
        match session.request(&Request::Sort).await {
            Ok((Reply::Groups(groups), _)) if groups.len() > 1 => {
                state.forget(session);
                for group in groups {
                    let own = group.iter().map(|&file| files[file].clone()).collect();
                    state.run(start(state, Task::Files, own, origin.clone()));
                }
            }
            Err(Stop::Cancelled) => {}
            _ => state.run(session),
        }
    });
}

/// Whether the files have just the sizes that an unverified report recorded for its sources.
fn awaits(report: Session, files: &[Upload]) -> bool {
    let sorted = |mut sizes: Vec<u64>| {
        sizes.sort_unstable();
        sizes
    };
    let saved = report.shown.with_untracked(|shown| shown.as_ref()?.saved.clone());
    saved.is_some_and(|saved| {
        saved.verdict.is_none() && sorted(saved.sizes) == sorted(files.iter().map(Upload::size).collect())
    })
}

/// Opens a saved report anew, with `sources`. The unverified copy closes once that has worked.
pub fn verify(state: State, report: Session, sources: Vec<Upload>) {
    let Some(saved) = report.shown.with_untracked(|shown| shown.as_ref()?.saved.clone()) else { return };
    let files = report.files().into_iter().skip(saved.file).take(1).chain(sources).collect();
    let origin =
        Origin { request: state.request(), replaces: Some(report), address: Some(report.address()), pasted: None };
    state.run(start(state, Task::Verify, files, origin));
}
