//! The reviewer's words: the form for them, and how they head the report.

use super::inputs::remembered;
use crate::options::Audit;
use crate::present::html::{answer, printable};
use crate::report::review::{FIELDS, Field};
use crate::web::protocol::{Download, Task};
use crate::web::session::Session;
use crate::web::state::State;
use leptos::prelude::*;

/// Whether it is a saved report that failed verification, which can be neither signed nor downloaded.
pub fn has_failed(session: Session) -> Memo<bool> {
    Memo::new(move |_| session.saved().is_some_and(|saved| saved.has_failed()))
}

#[component]
pub fn Signature(session: Session) -> impl IntoView {
    view! { <div inner_html=Memo::new(move |_| printable(&answer::review(&session.current_review()).0))></div> }
}

#[component]
pub fn ReviewForm(state: State, session: Session) -> impl IntoView {
    let control = move |field: &'static Field| {
        let [id, help] = ["review", "review-help"].map(|part| format!("{part}-{}-{}", session.id, field.key));
        let value = move || (field.of)(&mut session.current_review()).take().unwrap_or_default();
        let typed = move |event| {
            let mut review = untrack(|| session.current_review());
            *(field.of)(&mut review) = Some(event_target_value(&event)).filter(|text| !text.is_empty());
            session.review.set(Some(review));
            session.unsaved.set(true);
        };
        let input = match field.key {
            "note" => view! { <textarea id=id.clone() aria-describedby=help.clone() rows="4" prop:value=value on:input=typed></textarea> }.into_any(),
            _ => view! { <input id=id.clone() aria-describedby=help.clone() type="text" autocomplete="off" prop:value=value on:input=typed /> }.into_any(),
        };
        view! { <div class="control"><label for=id>{field.label}</label>{input}<small id=help>{field.help} "."</small></div> }
    };
    let form = move || {
        view! {
            <div class="controls">{FIELDS.iter().map(control).collect_view()}</div>
            <button type="button" class="primary" on:click=move |_| state.download(session, Download::Html)>"Save the signed report"</button>
        }
        .into_any()
    };
    let failed = has_failed(session);
    // The covariance artifact's format has no place for a review.
    let has_place =
        move || session.shown.with(|shown| shown.as_ref().is_some_and(|shown| shown.audit != Audit::Covariance));
    let applies = Memo::new(move |_| has_place() && !failed.get() && session.task != Task::Plan);
    move || applies.get().then(|| remembered(session, "review".to_owned(), "panel options", "Review and sign", form))
}
