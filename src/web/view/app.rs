//! The frame of the page: its routes, and the drop and paste that work anywhere on it.

use super::masthead::Masthead;
use super::picker::Pickers;
use super::report::ReportView;
use super::status::Status;
use super::study::StudyView;
use super::welcome::Welcome;
use crate::options::Audit;
use crate::web::client::Client;
use crate::web::protocol::Task;
use crate::web::state::{Route, State};
use crate::web::{hosted, intake};
use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;

#[component]
pub fn App() -> impl IntoView {
    let state = State::new();
    let dragging = RwSignal::new(false);
    take_drops(state, dragging);
    take_pastes(state);
    follow_link(state);
    window_event_listener(ev::hashchange, move |_| follow_link(state));
    Effect::new(move || {
        state.phase();
        state.publish();
    });
    Client::warm_up();
    let route = Memo::new(move |_| state.route.get());
    Effect::new(move || Client::rehearse(if route.get() == Route::Study { Task::Study } else { Task::Files }));
    let active = Memo::new(move |_| state.active.get());
    view! {
        <Masthead state />
        <main>
            <Status state />
            <Pickers state />
            {move || match (route.get(), active.get()) {
                (Route::Study, _) => view! { <StudyView state /> }.into_any(),
                (Route::Home, Some(session)) => view! { <ReportView state session /> }.into_any(),
                (Route::Home, None) => view! { <Welcome state /> }.into_any(),
            }}
        </main>
        <div class="drop" aria-hidden="true" hidden=move || !dragging.get()>"Drop to open"</div>
    }
}

fn follow_link(state: State) {
    let hash = window().location().hash().unwrap_or_default();
    let (path, query) = hash.split_once('?').unwrap_or((&hash, ""));
    state.route.set(if path == "#/study" { Route::Study } else { Route::Home });
    if let Some(path) = hash.strip_prefix("#/open/") {
        return hosted::open(state, path);
    }
    for (key, value) in query.split('&').filter_map(|pair| pair.split_once('=')) {
        let set = Audit::Plan
            .specs()
            .find(|spec| spec.key == key)
            .and_then(|spec| state.plan.draft.try_update(|draft| draft.set(spec, &[value.to_owned()])));
        if let Some(Err(error)) = set {
            state.fail(error);
        }
    }
    if !query.is_empty() {
        leptos::task::spawn_local(async {
            super::drawn().await;
            super::focus("planner");
        });
    }
}

fn take_drops(state: State, dragging: RwSignal<bool>) {
    window_event_listener(ev::dragover, move |event| {
        event.prevent_default();
        dragging.set(true);
    });
    window_event_listener(ev::dragleave, move |event| dragging.set(event.related_target().is_some()));
    window_event_listener(ev::drop, move |event| {
        event.prevent_default();
        dragging.set(false);
        intake::open(state, intake::listed(event.data_transfer().and_then(|data| data.files())));
    });
}

fn take_pastes(state: State) {
    window_event_listener(ev::paste, move |event| {
        let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
        let typing = target.is_some_and(|target| target.matches("textarea, input:not([type=file])").unwrap_or(false));
        let Some(data) = event.unchecked_ref::<web_sys::ClipboardEvent>().clipboard_data().filter(|_| !typing) else {
            return;
        };
        // A spreadsheet puts a picture of its cells beside their text.
        let (text, files) = (data.get_data("text/plain").unwrap_or_default(), intake::listed(data.files()));
        if !text.trim().is_empty() && files.iter().all(|file| file.type_().starts_with("image/")) {
            intake::open_bytes(state, "pasted text", text.as_bytes());
        } else {
            intake::open(state, files);
        }
    });
}
