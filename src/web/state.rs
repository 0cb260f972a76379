//! What the page shows, as signals.

use super::protocol::Failure;
use super::session::Session;
use crate::error::Error;
use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Home,
    Study,
}

#[derive(Clone, Copy)]
pub struct State {
    pub route: RwSignal<Route>,
    pub reports: RwSignal<Vec<Session>>,
    /// The report on show; without one, the first screen is.
    pub active: RwSignal<Option<Session>>,
    /// Files that wait for the reviewer to choose their columns.
    pub unclear: RwSignal<Vec<(Session, Failure)>>,
    pub errors: RwSignal<Vec<Error>>,
    pub busy: RwSignal<Vec<Session>>,
    pub study: Session,
    pub plan: Session,
    /// Whether the latest thing that the reviewer asked for failed.
    pub failed: RwSignal<bool>,
}

impl State {
    pub fn new() -> Self {
        Self {
            route: RwSignal::new(Route::Home),
            reports: RwSignal::default(),
            active: RwSignal::default(),
            unclear: RwSignal::default(),
            errors: RwSignal::default(),
            busy: RwSignal::default(),
            study: Session::new(super::protocol::Task::Study, Vec::new()),
            plan: Session::new(super::protocol::Task::Plan, Vec::new()),
            failed: RwSignal::new(false),
        }
    }

    /// The value of `<body data-state>`.
    pub fn phase(self) -> &'static str {
        let drawn = match self.route.get() {
            Route::Home => self.active.with(Option::is_some),
            Route::Study => [self.study, self.plan].iter().any(|session| session.shown.with(Option::is_some)),
        };
        match () {
            () if !self.busy.with(Vec::is_empty) => "working",
            () if self.failed.get() => "error",
            () if drawn => "done",
            () => "idle",
        }
    }

    /// Sets `<body data-state>` now, without waiting for an effect, so that it never lags a click.
    pub fn publish(self) {
        document().body().map(|body| body.set_attribute("data-state", untrack(|| self.phase())));
    }

    /// Clears old errors, as something new begins.
    pub fn begin(self) {
        self.errors.set(Vec::new());
        self.failed.set(false);
    }

    pub fn fail(self, error: Error) {
        self.errors.update(|errors| errors.push(error));
        self.failed.set(true);
    }

    pub fn show(self, report: Option<Session>) {
        self.active.set(report);
        if self.route.get_untracked() != Route::Home {
            self.route.set(Route::Home);
            let _ = window().location().set_hash("/");
        }
    }

    pub fn close(self, session: Session) {
        self.reports.update(|reports| reports.retain(|open| *open != session));
        self.unclear.update(|waiting| waiting.retain(|(open, _)| *open != session));
        if self.active.get_untracked() == Some(session) {
            self.active.set(self.reports.with_untracked(|reports| reports.last().copied()));
        }
        session.discard();
    }
}
