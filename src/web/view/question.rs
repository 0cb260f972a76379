//! A doubt about a file, as a small form over a preview of it.

use super::columns::Chooser;
use super::controls::controls;
use super::field;
use super::inputs::{correction, disclosure};
use super::status::problem;
use crate::options::{Audit, Options, catalogue};
use crate::present::html::printable;
use crate::question::Question;
use crate::reading::log::FilePreview;
use crate::web::protocol::Failure;
use crate::web::session::Session;
use crate::web::state::State;
use leptos::prelude::*;

#[component]
pub fn QuestionForm(state: State, session: Session) -> impl IntoView {
    // It keeps its last value while the form gives way to the report.
    let doubt =
        Memo::new(move |last: Option<&Option<Failure>>| session.doubt.get().or_else(|| last.cloned().flatten()));
    let error = Memo::new(move |_| doubt.with(|doubt| Some(doubt.as_ref()?.error.clone())));
    let question = Memo::new(move |_| error.get().and_then(|error| error.0.question));
    let previews =
        Memo::new(move |_| doubt.with(|doubt| doubt.as_ref().map(|doubt| doubt.previews.clone()).unwrap_or_default()));
    let audit = Signal::derive(move || doubt.with(|doubt| doubt.as_ref()?.audit).unwrap_or(Audit::Confidence));
    let asked = Signal::derive(move || error.get().and_then(|error| error.0.file));
    let chooser = Chooser::new(state, session, audit, previews, asked);
    let has_answers =
        move || question.with(|question| question.as_ref().is_some_and(|question| !question.answers.is_empty()));
    // Without answers to choose from, the option in question has its own control.
    let free = Signal::derive(move || Some(catalogue::find(&question.get().filter(|_| !has_answers())?.option)?.key));
    let others_open = RwSignal::new(false);
    let form = move || {
        let files = previews.with_untracked(|previews| concerned(previews, asked.get().as_deref()));
        chooser.file.set(files.first().cloned().flatten());
        others_open.update(|open| *open |= question.with(Option::is_none));
        match (question.get(), free.get().and_then(catalogue::find)) {
            (_, Some(spec)) => untrack(|| controls([chooser.field(spec)].into_iter())),
            (Some(question), _) => untrack(|| answers(session, question, files, others_open)),
            (None, _) => ().into_any(),
        }
    };
    let analyse = move |_| {
        state.begin();
        state.run(session);
    };
    let discard = move |_| {
        state.begin();
        state.close(session);
    };
    view! {
        <section class="picker" tabindex="-1">
            <h2 id=session.title_id() tabindex="-1">"How should this be read?"</h2>
            <div class="doubt" role="alert">{move || error.get().map(|error| problem(&error, !has_answers()))}</div>
            {form}
            <p class="actions">
                <button type="button" class="primary" on:click=analyse>"Analyse"</button>
                <button type="button" on:click=discard>"Discard"</button>
            </p>
            {correction(state, session)}
            {chooser.preview()}
            {disclosure("panel", "All the ways to read it", others_open.into(), move |open| others_open.set(open), move || chooser.controls(free))}
        </section>
    }
}

/// The files that an answer about `asked` is set for: those with the same columns, or `None` for every file.
fn concerned(previews: &[FilePreview], asked: Option<&str>) -> Vec<Option<String>> {
    let Some(own) = previews.iter().rfind(|preview| Some(preview.source.as_str()) == asked) else { return vec![None] };
    let alike =
        previews.iter().filter(|preview| preview.table.columns == own.table.columns && preview.source != own.source);
    let files: Vec<Option<String>> =
        [own].into_iter().chain(alike).map(|preview| Some(preview.source.clone())).collect();
    if files.len() == previews.len() { vec![None] } else { files }
}

/// Choosing an answer sets its options at once, so that the preview and the other controls show it.
fn answers(session: Session, question: Question, files: Vec<Option<String>>, others_open: RwSignal<bool>) -> AnyView {
    let (before, chosen) = (session.draft.get_untracked(), RwSignal::new(Some(0)));
    let labels: Vec<String> = question.answers.iter().map(|answer| printable(&answer.label)).collect();
    let apply = move |draft: &mut Options, position: Option<usize>| {
        for file in files.iter().map(Option::as_deref) {
            for (key, _) in question.answers.iter().flat_map(|answer| &answer.settings) {
                catalogue::find(key).into_iter().for_each(|spec| field::restore(draft, &before, spec, file));
            }
            if let Some(answer) = position.and_then(|position| question.answers.get(position)) {
                _ = field::apply(draft, &answer.settings, file);
            }
        }
    };
    let choose = Callback::new(move |position: Option<usize>| {
        chosen.set(position);
        session.draft.update(|draft| apply(draft, position));
        others_open.update(|open| *open |= position.is_none());
    });
    choose.run(Some(0));
    let radio = move |position: Option<usize>, label: String| {
        view! {
            <label>
                <input type="radio" name="answer" prop:checked=move || chosen.get() == position on:change=move |_| choose.run(position) />
                {label}
            </label>
        }
    };
    view! {
        <div class="answers" role="radiogroup" aria-label="Answers, the likeliest first">
            {labels.into_iter().enumerate().map(|(position, label)| radio(Some(position), label)).collect_view()}
            {radio(None, "Something else".to_owned())}
        </div>
    }
    .into_any()
}
