//! A control for each option, made from the catalogue.

use crate::options::{Kind, Spec, catalogue::PROJECT};
use crate::present::html::printable;
use crate::web::session::Session;
use crate::web::state::State;
use leptos::prelude::*;

/// `names` are the table's columns, or a log's projects. With `live`, each change runs the report again.
#[component]
pub fn Controls(
    state: State,
    session: Session,
    specs: Vec<&'static Spec>,
    names: Vec<String>,
    live: bool,
) -> impl IntoView {
    let controls = specs.into_iter().map(|spec| {
        let field = Field { state, session, spec, live };
        let help = view! { <small id=field.id("help")>{spec.help} ". " <code>"--" {spec.flag()}</code></small> };
        match spec.kind {
            Kind::Columns | Kind::Filters => {
                let inputs = if matches!(spec.kind, Kind::Columns) { field.checkboxes(&names) } else { field.filters(&names) };
                view! { <fieldset class="control"><legend>{spec.label}</legend>{inputs}{help}</fieldset> }.into_any()
            }
            _ => view! { <div class="control"><label for=field.id("input")>{spec.label}</label>{field.input(&names)}{help}</div> }.into_any(),
        }
    });
    view! { <div class="controls">{controls.collect_view()}</div> }
}

#[derive(Clone, Copy)]
struct Field {
    state: State,
    session: Session,
    spec: &'static Spec,
    live: bool,
}

impl Field {
    fn id(self, part: &str) -> String {
        format!("{part}-{}-{}", self.session.id, self.spec.key)
    }

    fn texts(self) -> Vec<String> {
        self.session.draft.with(|draft| draft.texts(self.spec))
    }

    fn set(self, texts: Vec<String>) {
        self.state.begin();
        // A refused value leaves the draft as it was, and the control then returns to it.
        match self.session.draft.try_update(|draft| draft.set(self.spec, &texts)) {
            Some(Err(error)) => self.state.fail(error),
            _ if self.live => self.session.run(self.state),
            _ => {}
        }
    }

    fn input(self, names: &[String]) -> AnyView {
        let (id, help) = (self.id("input"), self.id("help"));
        let automatic = (None, "Automatic".to_owned());
        match self.spec.kind {
            Kind::Flag => {
                let toggle = move |event| self.set(vec![event_target_checked(&event).to_string()]);
                view! { <input id=id aria-describedby=help type="checkbox" prop:checked=move || self.texts() == ["true"] on:change=toggle /> }.into_any()
            }
            Kind::Choice { values, default } => {
                let named = values.iter().map(|value| (Some((*value).to_owned()), value.replace('_', " ")));
                self.select(default.is_none().then_some(automatic).into_iter().chain(named).collect())
            }
            kind if matches!(kind, Kind::Column | Kind::OptionalColumn) || self.spec.key == PROJECT.key => {
                let none = matches!(kind, Kind::OptionalColumn).then(|| (Some(String::new()), "None".to_owned()));
                let named =
                    names.iter().filter(|name| !name.is_empty()).map(|name| (Some(name.clone()), printable(name)));
                self.select([automatic].into_iter().chain(none).chain(named).collect())
            }
            kind => {
                let typed = move |event| {
                    self.set(
                        Some(event_target_value(&event)).filter(|text| !text.trim().is_empty()).into_iter().collect(),
                    )
                };
                let (mode, step) = match kind {
                    Kind::Whole { .. } => ("number", Some("1")),
                    Kind::Number { .. } => ("number", Some("any")),
                    _ => ("text", None),
                };
                let shown = move || {
                    self.texts()
                        .pop()
                        .map(|text| if step.is_some() { text.trim_end_matches(".0").to_owned() } else { text })
                        .unwrap_or_default()
                };
                view! { <input id=id aria-describedby=help type=mode step=step autocomplete="off" prop:value=shown on:change=typed /> }.into_any()
            }
        }
    }

    /// Each choice is a value, or none for the default, and its label.
    fn select(self, choices: Vec<(Option<String>, String)>) -> AnyView {
        let values: Vec<Option<String>> = choices.iter().map(|(value, _)| value.clone()).collect();
        let chosen = move |event| {
            let position = event_target::<web_sys::HtmlSelectElement>(&event).selected_index();
            self.set(values.get(position as usize).cloned().flatten().into_iter().collect());
        };
        let options = choices
            .into_iter()
            .map(|(value, label)| view! { <option prop:selected=move || self.texts().pop() == value>{label}</option> });
        view! { <select id=self.id("input") aria-describedby=self.id("help") on:change=chosen>{options.collect_view()}</select> }.into_any()
    }

    fn toggle(self, text: &str, on: bool) {
        let others = untrack(|| self.texts()).into_iter().filter(|other| other != text);
        self.set(others.chain(on.then(|| text.to_owned())).collect());
    }

    fn checkboxes(self, columns: &[String]) -> AnyView {
        let boxes = columns.iter().filter(|name| !name.is_empty()).map(|name| {
            let (own, changed) = (name.clone(), name.clone());
            let toggle = move |event| self.toggle(&changed, event_target_checked(&event));
            view! { <label><input type="checkbox" prop:checked=move || self.texts().contains(&own) on:change=toggle />{printable(name)}</label> }
        });
        view! { <div class="boxes">{boxes.collect_view()}</div> }.into_any()
    }

    fn filters(self, columns: &[String]) -> AnyView {
        let (column, value) =
            (RwSignal::new(columns.first().cloned().unwrap_or_default()), RwSignal::new(String::new()));
        let options =
            columns.iter().map(|name| view! { <option value=name.clone()>{printable(name)}</option> }).collect_view();
        let chip = move |text: String| {
            let label = printable(&text);
            view! { <button type="button" aria-label=format!("Remove the filter {label}") on:click=move |_| self.toggle(&text, false)>{format!("{label} ×")}</button> }
        };
        let add = move |event: web_sys::SubmitEvent| {
            event.prevent_default();
            self.toggle(&format!("{}={}", column.get_untracked(), value.get_untracked()), true);
        };
        view! {
            <form class="filter" on:submit=add>
                <select aria-label="Column to filter on" on:change=move |event| column.set(event_target_value(&event))>{options}</select>
                <input type="text" aria-label="Value to keep" placeholder="equals" on:input=move |event| value.set(event_target_value(&event)) />
                <button>"Add filter"</button>
            </form>
            <div class="boxes">{move || self.texts().into_iter().map(chip).collect_view()}</div>
        }
        .into_any()
    }
}
