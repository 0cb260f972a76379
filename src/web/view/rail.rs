//! What stays in view beside a report: the list of its sections, and its options.

use super::controls::controls;
use super::field::Field;
use super::inputs::remembered;
use super::review::ReviewForm;
use crate::audit::finding::Tone;
use crate::options::{Audit, Spec, catalogue};
use crate::present::html::live::Heading;
use crate::present::html::tone_class;
use crate::web::address;
use crate::web::protocol::Task;
use crate::web::session::Session;
use crate::web::state::State;
use leptos::prelude::*;

#[component]
pub fn Rail(state: State, session: Session, sections: Memo<Vec<Heading>>, audit: Memo<Option<Audit>>) -> impl IntoView {
    let link = move |anchor: Option<String>, title: String, warning: Signal<Option<Tone>>| {
        let href = address::with_section(&session.address(), anchor.as_deref());
        let current = move || (*session.section.read() == anchor).then_some("location");
        let meaning = move || {
            warning
                .get()
                .map(|tone| if tone == Tone::Problem { "Shows a problem" } else { "Shows what cannot be told" })
        };
        view! { <a href=href class=move || warning.get().map(tone_class) title=meaning aria-current=current>{title}</a> }
    };
    let entry = move |Heading { id, title, .. }: Heading| {
        let anchor = session.anchor(&id);
        link(
            Some(anchor),
            title,
            Signal::derive(move || sections.read().iter().find(|section| section.id == id)?.warning),
        )
    };
    let options = move || {
        let audit = audit.get()?;
        // A published study brings its own settings.
        let applies =
            |spec: &&Spec| audit != Audit::Study || [catalogue::RERUN.key, catalogue::SEED.key].contains(&spec.key);
        let specs: Vec<&'static Spec> = audit.analysis_specs().filter(applies).collect();
        let has_options = !specs.is_empty();
        let panel = move || controls(specs.iter().map(|spec| Field::live(state, session, spec)));
        has_options.then(|| remembered(session, "options".to_owned(), "panel options", "Options", panel))
    };
    view! {
        <div class="rail">
            <nav aria-label=if session.task == Task::Plan { "Parts of the plan" } else { "Sections" }>
                {(!session.is_simulated()).then(|| link(None, "Findings".to_owned(), Signal::stored(None)))}
                <For each=move || sections.get() key=|section| section.id.clone() children=entry />
            </nav>
            {options}
            <ReviewForm state session />
        </div>
    }
}
