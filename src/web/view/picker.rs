//! The column picker, over a preview of a table's first rows.

use super::controls::Controls;
use super::status::Problem;
use crate::import::Preview;
use crate::options::{Audit, Spec};
use crate::present::html::printable;
use crate::web::protocol::Failure;
use crate::web::session::Session;
use crate::web::state::State;
use leptos::prelude::*;

/// The most columns that are shown and offered.
const COLUMNS: usize = 200;

/// A picker for each file that could not be read without help.
#[component]
pub fn Pickers(state: State) -> impl IntoView {
    view! {
        <For each=move || state.unclear.get() key=|(session, _)| session.id let:waiting>
            <Unclear state session=waiting.0 />
        </For>
    }
}

#[component]
fn Unclear(state: State, session: Session) -> impl IntoView {
    let failure = Memo::new(move |_| {
        state
            .unclear
            .with(|waiting| waiting.iter().find(|(own, _)| *own == session).map(|(_, failure)| failure.clone()))
    });
    let table = Memo::new(move |_| {
        let Failure { audit, preview, .. } = failure.get()?;
        Some((session.draft.with(|draft| draft.audit()).or(audit).unwrap_or(Audit::Confidence), preview))
    });
    let title = NodeRef::<leptos::html::H2>::new();
    Effect::new(move || _ = title.get().map(|title| title.focus()));
    let retry = move |_| {
        state.begin();
        session.run(state);
    };
    let give_up = move |_| {
        state.begin();
        state.close(session);
    };
    view! {
        <section class="picker">
            <h2 tabindex="-1" node_ref=title>"How should this be read?"</h2>
            <div class="error" role="alert">{move || failure.get().map(|failure| view! { <Problem error=failure.error /> })}</div>
            {move || table.get().map(|(audit, preview)| view! { <Columns state session audit preview live=false /> })}
            <p class="actions">
                <button type="button" class="primary" on:click=retry>"Analyse"</button>
                <button type="button" on:click=give_up>"Discard"</button>
            </p>
        </section>
    }
}

/// The preview, and the options that decide how a file is read.
#[component]
pub fn Columns(state: State, session: Session, audit: Audit, preview: Option<Preview>, live: bool) -> impl IntoView {
    let mut specs: Vec<&'static Spec> = audit.reading_specs().collect();
    if specs.is_empty() {
        specs.push(&crate::options::catalogue::AUDIT);
    }
    let Preview { mut columns, rows, projects } = preview.unwrap_or_default();
    columns.truncate(COLUMNS);
    let row = |row: Vec<String>| view! { <tr>{(0..columns.len()).map(|column| view! { <td>{row.get(column).map(|cell| printable(cell))}</td> }).collect_view()}</tr> };
    let heading = |name: &String| view! { <th scope="col">{if name.is_empty() { "(unnamed)".to_owned() } else { printable(name) }}</th> };
    let table = (!columns.is_empty()).then(|| view! {
        <div class="scroll preview" role="group" tabindex="0" aria-label="The first rows of the file">
            <table><thead><tr>{columns.iter().map(heading).collect_view()}</tr></thead><tbody>{rows.into_iter().map(row).collect_view()}</tbody></table>
        </div>
    });
    let names = if projects.is_empty() { columns } else { projects };
    view! { {table} <Controls state session specs names live /> }
}
