//! The worker's side of the conversation.

mod engine;
mod file;
mod rehearsal;

use super::protocol::{Failure, Message, Reply, Request};
use crate::error::Error;
use crate::report::sha256;
use engine::Engine;
use file::Sliced;
use js_sys::{Array, Uint8Array};
use std::cell::{Cell, RefCell};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope};

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(message: &Message, blob: &JsValue) {
    let _ = scope().post_message(&Array::of2(&serde_json::to_string(message).unwrap_or_default().into(), blob));
}

/// Tells the page how far a stage has come, at most ten times a second.
fn report_progress(stage: &str, share: f64) {
    thread_local!(static LAST: Cell<f64> = const { Cell::new(0.0) });
    let now = js_sys::Date::now();
    if now - LAST.get() > 100.0 {
        LAST.set(now);
        post(&Message::Progress(stage.to_owned(), share), &JsValue::NULL);
    }
}

/// `public/worker.js` calls this for one request at a time, in order.
#[wasm_bindgen]
pub fn answer(message: Array) {
    thread_local!(static ENGINE: RefCell<Engine> = RefCell::default());
    let mut content = None;
    let reply = ENGINE.with_borrow_mut(|engine| reply(engine, &message, &mut content));
    // A blob reaches the page without its thread having to copy it.
    let blob =
        content.and_then(|text| Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(text.as_bytes()))).ok());
    post(&Message::Done(reply), &blob.into());
}

fn reply(engine: &mut Engine, message: &Array, content: &mut Option<String>) -> Result<Reply, Failure> {
    let request = serde_json::from_str(&message.get(0).as_string().unwrap_or_default())
        .map_err(|error| Error::input(error.to_string()))?;
    let files = Sliced::all(&message.get(1).unchecked_into());
    Ok(match request {
        Request::Rehearse(task, round) => {
            rehearsal::run(task, round);
            Reply::Computed
        }
        Request::Hash => Reply::Hashes(files.iter().map(|file| sha256(file)).collect::<Result<_, _>>()?),
        Request::Sort => Reply::Groups(engine::sort(&files)),
        Request::Share(options, share, shares) => Reply::Text(engine::simulate(&options, share, shares)),
        Request::Compute(job, shares) => {
            engine.compute(&job, &files, &shares)?;
            Reply::Computed
        }
        Request::Ask(job, question) => {
            engine.compute(&job, &files, &[])?;
            engine.ask(&job, question, &files, content)?
        }
    })
}
