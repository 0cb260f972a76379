//! How files are read: a preview of each table with the columns in use marked, and the options that choose them.

use super::controls::controls;
use super::field::{self, Field, is_per_file};
use crate::options::{Audit, Kind, Options, Spec, catalogue};
use crate::present::html::printable;
use crate::web::protocol::{ReadTable, UsedColumn};
use crate::web::session::Session;
use crate::web::state::State;
use crate::words::{count, plural, shortened};
use leptos::prelude::*;

/// A table with more columns than this gets a search for them.
const SEARCHED: usize = 30;
/// The most columns on show at once. The search reaches the rest.
const SHOWN: usize = 500;

pub fn heading(name: &str) -> String {
    if name.is_empty() { "(unnamed)".to_owned() } else { printable(&shortened(name, 80)) }
}

/// The files of one report, of which the reviewer looks at one at a time.
#[derive(Clone, Copy)]
pub struct Chooser {
    state: State,
    session: Session,
    is_live: bool,
    audit: Memo<Audit>,
    tables: Memo<Vec<ReadTable>>,
    /// The one file that the controls are for, if they are not for every file.
    pub file: RwSignal<Option<String>>,
    search: RwSignal<String>,
    table: Memo<ReadTable>,
    /// The positions of the columns on show.
    visible: Memo<Vec<usize>>,
    names: Memo<Vec<String>>,
}

impl Chooser {
    /// Until a file is chosen, the preview is of the one named by `asked`, or else of the first.
    pub fn new(
        state: State,
        session: Session,
        detected: Signal<Audit>,
        tables: Memo<Vec<ReadTable>>,
        asked: Signal<Option<String>>,
    ) -> Self {
        let (file, search) = (RwSignal::new(None::<String>), RwSignal::new(String::new()));
        let table = Memo::new(move |_| {
            let (wanted, tables) = (file.get().or_else(|| asked.get()), tables.read());
            tables
                .iter()
                .find(|table| Some(&table.file) == wanted.as_ref())
                .or(tables.first())
                .cloned()
                .unwrap_or_default()
        });
        let visible = Memo::new(move |_| {
            let (table, word) = (table.read(), search.read().trim().to_lowercase());
            let (columns, is_used) =
                (&table.preview.columns, |name: &String| table.roles.iter().any(|used| used.column == *name));
            let (mut kept, others): (Vec<usize>, Vec<usize>) =
                (0..columns.len()).partition(|&column| is_used(&columns[column]));
            kept.truncate(SHOWN);
            kept.extend(
                others.into_iter().filter(|&column| columns[column].to_lowercase().contains(&word)).take(SHOWN),
            );
            // In a wide table, those in use stay in front, where they are seen.
            if columns.len() <= SEARCHED {
                kept.sort_unstable();
            }
            kept
        });
        let names = Memo::new(move |_| {
            let (table, mut seen) = (table.read(), std::collections::BTreeSet::new());
            let columns = visible.get().into_iter().filter_map(|column| table.preview.columns.get(column));
            table.preview.projects.iter().chain(columns).filter(|name| seen.insert(*name)).cloned().collect()
        });
        let audit = Memo::new(move |_| session.draft.with(Options::audit).unwrap_or_else(|| detected.get()));
        let is_live = session.shown.with_untracked(Option::is_some);
        Self { state, session, is_live, audit, tables, file, search, table, visible, names }
    }

    pub fn field(self, spec: &'static Spec) -> Field {
        let Self { state, session, is_live, file, table, .. } = self;
        let file = Signal::derive(move || file.get().filter(|_| is_per_file(spec)));
        let used = Memo::new(move |_| table.with(|table| table.roles.clone())).into();
        Field { state, session, spec, is_live, file, names: self.names.into(), used }
    }

    /// The controls of every option for reading, but for `except`.
    pub fn controls(self, except: Signal<Option<&'static str>>) -> AnyView {
        let except = Memo::new(move |_| except.get());
        (move || {
            let mut specs: Vec<&'static Spec> = self.audit.get().reading_specs().collect();
            specs.extend(specs.is_empty().then_some(&catalogue::AUDIT));
            specs.retain(|spec| Some(spec.key) != except.get());
            untrack(|| controls(specs.into_iter().map(|spec| self.field(spec))))
        })
        .into_any()
    }

    /// Each column in use with its role: those that the options name, then those that were taken for the other roles.
    fn marks(self) -> Vec<UsedColumn> {
        let (draft, table) = (self.session.draft.read(), self.table.read());
        let names_columns = |spec: &&Spec| matches!(spec.kind, Kind::Column | Kind::OptionalColumn | Kind::Columns);
        let mut marks = Vec::new();
        for spec in self.audit.get().reading_specs().filter(names_columns) {
            let (role, option) = (spec.key.replace('_', " "), Some(spec.key.to_owned()));
            let named = field::texts(&draft, spec, Some(&table.file));
            marks.extend(named.into_iter().map(|column| UsedColumn {
                role: role.clone(),
                column,
                option: option.clone(),
            }));
        }
        let is_free =
            |used: &&UsedColumn| !marks.iter().any(|mark| mark.option == used.option || mark.column == used.column);
        let automatic: Vec<UsedColumn> = table.roles.iter().filter(is_free).cloned().collect();
        [marks, automatic].concat()
    }

    /// The choice of file, the search for a column, and the first rows.
    pub fn preview(self) -> AnyView {
        let files = Memo::new(move |_| {
            self.tables.with(|tables| tables.iter().map(|table| table.file.clone()).collect::<Vec<_>>())
        });
        let choose = move |event| {
            let position = event_target::<web_sys::HtmlSelectElement>(&event).selected_index() as usize;
            self.file.set(position.checked_sub(1).and_then(|position| files.read_untracked().get(position).cloned()));
        };
        let option = move |file: String| {
            let label = printable(&file);
            view! { <option prop:selected=move || self.file.read().as_ref() == Some(&file)>{label}</option> }
        };
        let width = move || self.table.with(|table| table.preview.columns.len());
        let place = move || {
            let (shown, file) = (self.visible.with(Vec::len), self.table.with(|table| printable(&table.file)));
            let cut = (shown < width()).then(|| format!(", in {} of its {}", count(shown), plural(width(), "column")));
            format!("The first rows of {file}{}", cut.unwrap_or_default())
        };
        view! {
            <div class="above">
                <strong hidden=move || width() == 0>{place}</strong>
                <input type="search" placeholder="Find a column" aria-label="Find a column" hidden=move || { width() <= SEARCHED }
                    on:input=move |event| self.search.set(event_target_value(&event)) />
                <label hidden=move || { files.with(Vec::len) < 2 }>
                    "Set columns for "
                    <select on:change=choose>
                        <option prop:selected=move || self.file.with(Option::is_none)>"Every file"</option>
                        {move || files.get().into_iter().map(option).collect_view()}
                    </select>
                </label>
            </div>
            {move || (width() > 0).then(|| self.rows())}
        }
        .into_any()
    }

    fn rows(self) -> AnyView {
        let (marks, visible, table) = (self.marks(), self.visible.get(), self.table.read());
        let role = |column: usize| {
            marks
                .iter()
                .find(|mark| table.preview.columns.get(column) == Some(&mark.column))
                .map(|mark| mark.role.clone())
        };
        let roles: Vec<Option<String>> = visible.iter().map(|&column| role(column)).collect();
        let columns = || visible.iter().copied().zip(&roles);
        let head = |(column, role): (usize, &Option<String>)| {
            let name = heading(table.preview.columns.get(column).map_or("", String::as_str));
            view! { <th scope="col" class:used=role.is_some()>{role.clone().map(|role| view! { <small>{role} " "</small> })}{name}</th> }
        };
        let row = |row: &Vec<String>| {
            let cell = |(column, role): (usize, &Option<String>)| {
                view! { <td class:used=role.is_some()>{row.get(column).map(|cell| printable(&shortened(cell, 60)))}</td> }
            };
            view! { <tr>{columns().map(cell).collect_view()}</tr> }
        };
        view! {
            <div class="scroll preview" role="group" tabindex="0" aria-label="The first rows of the file">
                <table>
                    <thead><tr>{columns().map(head).collect_view()}</tr></thead>
                    <tbody>{table.preview.rows.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        }
        .into_any()
    }
}
