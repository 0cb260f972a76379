//! The top of the page: its name, the file picker, and a tab for each open report.

use crate::web::intake;
use crate::web::state::{Route, State};
use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

#[component]
pub fn Masthead(state: State) -> impl IntoView {
    let at_home = move || state.route.get() == Route::Home;
    let current = |here: bool| here.then_some("page");
    view! {
        <header class="masthead">
            <h1>"Credence"</h1>
            <nav aria-label="Views">
                <a href="#/" aria-current=move || current(at_home() && state.active.get().is_none()) on:click=move |_| state.active.set(None)>"Start"</a>
                <a href="#/study" aria-current=move || current(!at_home())>"Study and planner"</a>
            </nav>
            <FileButton label="Open files" primary=false open=Box::new(move |files| intake::open(state, files)) />
            <nav class="tabs" aria-label="Open reports" hidden=move || state.reports.with(Vec::is_empty)>
                <For each=move || state.reports.get() key=|session| session.id let:session>
                    <span>
                        <button type="button" aria-current=move || current(at_home() && state.active.get() == Some(session)) on:click=move |_| state.show(Some(session))>
                            {session.name()}
                        </button>
                        <button type="button" aria-label=format!("Close {}", session.name()) on:click=move |_| state.close(session)>"×"</button>
                    </span>
                </For>
            </nav>
        </header>
    }
}

#[component]
pub fn FileButton(label: &'static str, primary: bool, open: Box<dyn Fn(Vec<File>)>) -> impl IntoView {
    let picked = move |event| {
        let input: HtmlInputElement = event_target(&event);
        open(intake::listed(input.files()));
        // Otherwise picking the same file again would not count as a change.
        input.set_value("");
    };
    view! { <label class="button" class:primary=primary>{label}<input type="file" multiple class="unseen" on:change=picked /></label> }
}
