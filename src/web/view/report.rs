//! An open report: its heading, downloads and options, around the body that `present` wrote.

use super::body::Body;
use super::controls::Controls;
use super::picker::Columns;
use super::verification::Verification;
use crate::options::{Audit, Spec, catalogue};
use crate::web::protocol::{Question, Shown, Task};
use crate::web::session::Session;
use crate::web::state::State;
use leptos::prelude::*;

#[component]
pub fn ReportView(state: State, session: Session) -> impl IntoView {
    let field = move |read: fn(&Shown) -> String| {
        move || session.shown.with(|shown| shown.as_ref().map(read).unwrap_or_default())
    };
    let (json, html) = if session.task == Task::Plan {
        ("Save the plan as JSON", "Save the plan as HTML")
    } else {
        ("Download JSON", "Download HTML report")
    };
    let stale =
        move || session.draft.get() != session.applied.get() && !state.busy.with(|busy| busy.contains(&session));
    let restore = move |_| {
        state.begin();
        session.draft.set(session.applied.get_untracked());
    };
    view! {
        <article class="report">
            <div class="title">
                <div>
                    <h2 id=format!("report-{}", session.id) tabindex="-1">{field(|shown| shown.audit.label().to_owned())}</h2>
                    <p class="subject">{field(|shown| shown.subject.clone())}</p>
                </div>
                <p class="actions">
                    <button type="button" on:click=move |_| session.download(state, Question::Json)>{json}</button>
                    <button type="button" on:click=move |_| session.download(state, Question::Html)>{html}</button>
                </p>
            </div>
            <Verification state session />
            {(session.task == Task::Files).then(|| view! { <Panels state session /> })}
            <Show when=stale>
                <p class="note">"This report still uses the earlier options. " <button type="button" class="tool" on:click=restore>"Restore them"</button></p>
            </Show>
            <Body state session />
        </article>
    }
}

/// A saved report has neither panel: without its sources nothing can be computed again.
#[component]
fn Panels(state: State, session: Session) -> impl IntoView {
    let table = Memo::new(move |_| {
        session.shown.with(|shown| {
            shown.as_ref().filter(|shown| shown.saved.is_none()).map(|shown| (shown.audit, shown.preview.clone()))
        })
    });
    let reading = move || session.shown.with(|shown| shown.as_ref().map(|shown| shown.reading.clone()));
    let columns = move || {
        let (shown, preview) = table.get().filter(|(audit, _)| audit.reading_specs().next().is_some())?;
        let audit = Memo::new(move |_| session.draft.with(|draft| draft.audit()).unwrap_or(shown));
        Some(view! {
            <details class="panel">
                <summary>"Columns and filters" <small>{reading}</small></summary>
                {move || view! { <Columns state session audit=audit.get() preview=preview.clone() live=true /> }}
            </details>
        })
    };
    let options = move || {
        let (audit, _) = table.get()?;
        // A published study brings its own settings.
        let applies =
            |spec: &&Spec| audit != Audit::Study || [catalogue::RERUN.key, catalogue::SEED.key].contains(&spec.key);
        let specs: Vec<&'static Spec> = audit.analysis_specs().filter(applies).collect();
        let hint = specs.iter().take(4).map(|spec| spec.label).collect::<Vec<_>>().join(" · ")
            + if specs.len() > 4 { " · …" } else { "" };
        (!specs.is_empty()).then(|| view! {
            <details class="panel"><summary>"Options" <small>{hint}</small></summary><Controls state session specs names=Vec::new() live=true /></details>
        })
    };
    view! { <div class="panels">{columns}{options}</div> }
}
