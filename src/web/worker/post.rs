//! Sends messages from a worker to the page.

use crate::web::protocol::Message;
use js_sys::Array;
use std::cell::Cell;
use wasm_bindgen::prelude::*;
use web_sys::DedicatedWorkerGlobalScope;

pub fn post(message: &Message, blob: &JsValue) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let _ = scope.post_message(&Array::of2(&serde_json::to_string(message).unwrap_or_default().into(), blob));
}

/// Tells the page how far a stage has come, at most ten times a second.
pub fn report_progress(stage: &str, share: f64) {
    thread_local!(static LAST: Cell<f64> = const { Cell::new(0.0) });
    let now = js_sys::Date::now();
    if now - LAST.get() > 100.0 {
        LAST.set(now);
        post(&Message::Progress(stage.to_owned(), share), &JsValue::NULL);
    }
}
