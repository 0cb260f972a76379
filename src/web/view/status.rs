//! Progress with Cancel, and errors.

use crate::error::Error;
use crate::options::in_page_words;
use crate::present::html::printable;
use crate::web::session::Session;
use crate::web::state::State;
use leptos::prelude::*;

#[component]
pub fn Status(state: State) -> impl IntoView {
    let busy = move || {
        let mut busy = state.busy.get();
        busy.sort_by_key(|session| session.id);
        busy.dedup();
        busy
    };
    let alert = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || {
        if let Some(alert) = alert.get().filter(|_| !state.errors.with(Vec::is_empty)) {
            alert.scroll_into_view_with_bool(false);
        }
    });
    view! {
        <div class="work" role="status">
            <For each=busy key=|session| session.id let:session><Work session /></For>
        </div>
        <div role="alert" node_ref=alert>
            {move || state.errors.get().into_iter().map(|error| view! { <div class="error"><Problem error /></div> }).collect_view()}
        </div>
        <Show when=move || !state.errors.with(Vec::is_empty)>
            <p class="dismiss"><button type="button" class="tool" on:click=move |_| state.begin()>"Dismiss"</button></p>
        </Show>
    }
}

#[component]
fn Work(session: Session) -> impl IntoView {
    let stage = Memo::new(move |_| session.progress.with(|(stage, _)| stage.clone()));
    let share = move || session.progress.with(|(_, share)| *share);
    // Work that is over in a moment should not flash a bar.
    let early = RwSignal::new(true);
    set_timeout(move || _ = early.try_set(false), std::time::Duration::from_millis(150));
    view! {
        <div class:early=early>
            <span>{session.name()} ": " {move || stage.get().to_lowercase()}</span>
            <progress aria-label="Progress" max="1" value=share></progress>
            <span aria-hidden="true" class="share">{move || share().map(|share| format!("{:.0}%", 100.0 * share))}</span>
            <button type="button" on:click=move |_| session.cancel()>"Cancel"</button>
        </div>
    }
}

/// An error's file and line, its cause and its remedy.
#[component]
pub fn Problem(error: Error) -> impl IntoView {
    let place = printable(&error.place().unwrap_or_else(|| "That did not work".to_owned()));
    let remedy = error.0.remedy.as_deref().map(|remedy| view! { <p>{printable(&in_page_words(remedy))}</p> });
    view! { <p><strong>{place} ": "</strong> {printable(&in_page_words(&error.0.cause))} "."</p> {remedy} }
}
