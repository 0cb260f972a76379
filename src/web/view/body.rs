//! A report's body. Its HTML comes from `present`, and this gives life to the controls inside it.

use super::patch::patch;
use crate::options::catalogue;
use crate::web::client::Stop;
use crate::web::protocol::{Question, Reply};
use crate::web::session::Session;
use crate::web::state::State;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, HtmlInputElement};

#[component]
pub fn Body(state: State, session: Session) -> impl IntoView {
    let count = Memo::new(move |_| session.shown.with(|shown| shown.as_ref().map_or(0, |shown| shown.parts.len())));
    // A part is drawn again only if it changed, or if the options did, since it may show another view by now.
    let part = move |index: usize| {
        let html = Memo::new(move |_| {
            (session.applied.get(), session.shown.with(|shown| shown.as_ref()?.parts.get(index).cloned()))
        });
        let place = NodeRef::<Div>::new();
        let draw = move |place: &Element| html.with(|(_, html)| patch(place, html.as_deref().unwrap_or_default()));
        Effect::new(move || place.get().iter().for_each(|place| draw(place)));
        view! { <div node_ref=place></div> }
    };
    let body = Live { state, session };
    view! {
        <div on:click=move |event| _ = body.clicked(&event) on:input=move |event| _ = body.changed(&event)>
            <For each=move || 0..count.get() key=|index| *index children=part />
        </div>
    }
}

#[derive(Clone, Copy)]
struct Live {
    state: State,
    session: Session,
}

fn closest(element: &Element, selector: &str) -> Option<Element> {
    element.closest(selector).ok()?
}

fn inside<T: JsCast>(element: &Element, selector: &str) -> Option<T> {
    element.query_selector(selector).ok()??.dyn_into().ok()
}

impl Live {
    fn clicked(self, event: &Event) -> Option<()> {
        let target =
            closest(&event.target()?.dyn_into().ok()?, "[data-file], [data-page], [data-find], [data-switch]")?;
        if let Some(path) = target.get_attribute("data-file") {
            self.session.download(self.state, Question::File(path));
        } else if let Some(page) = target.get_attribute("data-page") {
            let step = format!("[data-step={}]", target.get_attribute("data-step")?);
            self.redraw(closest(&target, "[data-path]")?, page.parse().ok()?, None, Some(step));
        } else if let Some(text) = target.get_attribute("data-find") {
            let table: Element = inside(&closest(&target, "section")?, ":scope > .table")?;
            inside::<HtmlInputElement>(&table, "[data-filter]").iter().for_each(|search| search.set_value(&text));
            self.redraw(table, 0, Some(text), Some(".chain > summary".to_owned()));
        } else {
            let spec = catalogue::find(&target.get_attribute("data-switch")?)?;
            self.session.draft.try_update(|draft| draft.set(spec, &["true".to_owned()]))?.ok()?;
            self.session.run(self.state);
        }
        Some(())
    }

    fn changed(self, event: &Event) -> Option<()> {
        let target: Element = event.target()?.dyn_into().ok()?;
        let choices = target.get_attribute("data-choose");
        let position = if choices.is_some() { event_target_value(event).parse().ok()? } else { 0 };
        if let Some(spoken) =
            choices.as_deref().and_then(|choices| choices.split('|').nth(position)).filter(|spoken| !spoken.is_empty())
        {
            target.set_attribute("aria-valuetext", spoken).ok()?;
        }
        self.redraw(closest(&target, "[data-path]")?, position, None, None);
        Some(())
    }

    /// Replaces a block's view with its page or choice number `position`, then opens or focuses `focus` in it.
    fn redraw(self, block: Element, position: usize, filter: Option<String>, focus: Option<String>) -> Option<()> {
        let search = inside::<HtmlInputElement>(&block, ":scope > .above [data-filter]");
        let filter = filter.or_else(|| search.as_ref().map(HtmlInputElement::value)).unwrap_or_default();
        let (path, place) = (block.get_attribute("data-path")?, inside::<Element>(&block, ":scope > [data-view]")?);
        leptos::task::spawn_local(async move {
            let options = self.session.applied.get_untracked();
            match self.session.ask(Question::View { path, position, filter }).await {
                // The block outlasts a redraw, and a view under earlier options does not belong in it.
                Ok(_) if options != self.session.applied.get_untracked() => return,
                Ok((Reply::Text(html), _)) => place.set_inner_html(&html),
                Err(Stop::Failed(failure)) => self.state.fail(failure.error),
                _ => {}
            }
            if let Some(element) = focus.and_then(|selector| inside::<HtmlElement>(&place, &selector)) {
                closest(&element, "details.chain").map(|chain| chain.set_attribute("open", ""));
                let _ = element.focus();
            }
        });
        Some(())
    }
}
