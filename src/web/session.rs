//! One report on the page: its files, its worker, and the steps from request to drawn charts.

use super::client::{self, Answer, Client, OnProgress, Stop};
use super::hashes::Hashes;
use super::protocol::{Job, Question, Reply, Request, Shown, Task};
use super::state::State;
use crate::error::Fault;
use crate::options::Options;
use futures::future::try_join;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::cell::Cell;
use std::rc::Rc;
use web_sys::File;

const HASHING: &str = "Hashing";
/// From this size on, a file's charts do not wait for its hash.
const LARGE: f64 = 16e6;

#[derive(Default)]
struct Private {
    files: Vec<File>,
    hashes: Rc<Hashes>,
    /// Holds the parsed data.
    worker: Option<Rc<Client>>,
    /// Those that simulate beside it.
    helpers: Vec<Rc<Client>>,
    /// Counts the runs begun, so that one that was overtaken shows nothing.
    run: u32,
    replaces: Option<Session>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Session {
    pub id: u32,
    pub task: Task,
    /// The options in the controls, and those of the report on show.
    pub draft: RwSignal<Options>,
    pub applied: RwSignal<Options>,
    pub shown: RwSignal<Option<Shown>>,
    /// A stage, and how much of it is done.
    pub progress: RwSignal<(String, Option<f64>)>,
    private: RwSignal<Private, LocalStorage>,
}

impl Session {
    pub fn new(task: Task, files: Vec<File>) -> Self {
        thread_local!(static NEXT: Cell<u32> = const { Cell::new(0) });
        NEXT.set(NEXT.get() + 1);
        // A session outlives whichever component's event began it.
        let owner = Owner::new_root(None);
        let session = owner.with(|| Self {
            id: NEXT.get(),
            task,
            draft: RwSignal::default(),
            applied: RwSignal::default(),
            shown: RwSignal::default(),
            progress: RwSignal::default(),
            private: RwSignal::new_local(Private { files, ..Private::default() }),
        });
        std::mem::forget(owner);
        session
    }

    /// Closes `other` once this report is on show.
    pub fn replaces(self, other: Self) -> Self {
        self.private.write_untracked().replaces = Some(other);
        self
    }

    pub fn files(self) -> Vec<File> {
        self.private.read_untracked().files.clone()
    }

    pub fn name(self) -> String {
        match (self.task, &self.files()[..]) {
            (Task::Study, _) => "The study".to_owned(),
            (Task::Plan, _) => "The plan".to_owned(),
            (_, [file]) => crate::present::html::printable(&file.name()),
            (_, files) => format!("{} files", files.len()),
        }
    }

    /// Ends the work in hand. A report on show stays, and its files are read again when next needed.
    pub fn cancel(self) {
        let private = &mut *self.private.write_untracked();
        private.helpers.drain(..).chain(private.worker.take()).for_each(|client| client.end());
        private.hashes.cancel();
    }

    pub fn discard(self) {
        self.cancel();
        self.private.write_untracked().files.clear();
        self.shown.set(None);
    }

    fn worker(self) -> Result<Rc<Client>, Stop> {
        let held = self.private.read_untracked().worker.clone().filter(|worker| !worker.is_ended());
        let worker = held.map_or_else(Client::take, Ok)?;
        self.private.write_untracked().worker = Some(worker.clone());
        Ok(worker)
    }

    fn helper(self) -> Result<Rc<Client>, Stop> {
        let helper = Client::take()?;
        self.private.write_untracked().helpers.push(helper.clone());
        Ok(helper)
    }

    fn on_progress(self) -> OnProgress {
        Box::new(move |stage, share| self.progress.set((stage, Some(share))))
    }

    fn job(self, options: Options) -> Job {
        Job { task: self.task, options, hashes: self.private.read_untracked().hashes.known() }
    }

    pub async fn request(self, request: &Request) -> Answer {
        self.worker()?.ask(request, &self.files(), self.on_progress()).await
    }

    /// Asks about the report on show.
    pub async fn ask(self, question: Question) -> Answer {
        self.request(&Request::Ask(self.job(self.applied.get_untracked()), question)).await
    }

    /// Shows progress and Cancel while `work` runs. It starts at once.
    pub fn while_busy(self, state: State, work: impl Future<Output = ()> + 'static) {
        self.progress.set(("Working".to_owned(), None));
        state.busy.update(|busy| busy.push(self));
        state.publish();
        spawn_local(async move {
            work.await;
            state.busy.update(|busy| _ = busy.iter().position(|other| *other == self).map(|at| busy.remove(at)));
            state.publish();
        });
    }

    /// Computes the report under the draft options, and shows it.
    pub fn run(self, state: State) {
        let run = self.private.try_update_untracked(|private| {
            private.run += 1;
            private.run
        });
        let is_latest = move || Some(self.private.read_untracked().run) == run;
        self.while_busy(state, async move {
            let options = self.draft.get_untracked();
            let shown = self.compute(&options).await;
            if !is_latest() {
                return;
            }
            match shown {
                Ok(shown) => self.present(state, shown, options).await,
                Err(stop) => self.stopped(state, stop),
            }
            spawn_local(async move {
                // The charts are painted first, which needs the same cores.
                super::view::pause(60).await;
                if is_latest()
                    && let Err(Stop::Failed(failure)) = self.finish().await
                {
                    state.fail(failure.error);
                }
                Client::warm_up();
            });
        });
    }

    async fn compute(self, options: &Options) -> Result<Shown, Stop> {
        let (worker, files) = (self.worker()?, self.files());
        let shares = if self.task == Task::Study { self.simulate(options, &worker).await? } else { Vec::new() };
        let computing = worker.ask(&Request::Compute(self.job(options.clone()), shares), &files, self.on_progress());
        // Several files may be a report and its sources, which are matched by their hashes.
        if matches!(&files[..], [only] if only.size() >= LARGE) {
            // On two cores, hashing beside the parser would slow it down. It then follows the charts.
            if client::cores() > 2 {
                spawn_local(async move { _ = self.hash().await });
            }
            computing.await?;
        } else {
            self.hash_beside(computing).await?;
        }
        std::mem::take(&mut self.private.write_untracked().helpers).into_iter().for_each(Client::release);
        match worker.ask(&Request::Ask(self.job(options.clone()), Question::Show), &files, self.on_progress()).await? {
            (Reply::Shown(shown), _) => Ok(*shown),
            _ => Err(Stop::Cancelled),
        }
    }

    /// Its progress shows only once the stage is [`HASHING`].
    async fn hash(self) -> Result<(), Stop> {
        let tell =
            move |_, share| self.progress.maybe_update(|now| now.0 == HASHING && now.1.replace(share) != Some(share));
        let hashes = self.private.read_untracked().hashes.clone();
        hashes.compute(&self.files(), Box::new(tell)).await
    }

    /// Waits for both. The progress on show is that of `work`, and then of what is left of the hashing.
    async fn hash_beside<T>(self, work: impl Future<Output = Result<T, Stop>>) -> Result<(), Stop> {
        let work = async { work.await.map(|_| self.progress.set((HASHING.to_owned(), None))) };
        try_join(work, self.hash()).await.map(drop)
    }

    /// A worker a core.
    async fn simulate(self, options: &Options, worker: &Rc<Client>) -> Result<Vec<String>, Stop> {
        let helpers = (1..client::cores()).map(|_| self.helper());
        let workers = helpers.chain([Ok(worker.clone())]).collect::<Result<Vec<_>, Stop>>()?;
        super::shares::simulate(&workers, options, move |stage, share| self.progress.set((stage, Some(share)))).await
    }

    async fn present(self, state: State, shown: Shown, options: Options) {
        let is_new = self.shown.with_untracked(Option::is_none);
        let simulated = matches!(self.task, Task::Study | Task::Plan);
        self.applied.set(options);
        self.shown.set(Some(shown));
        if is_new && !simulated {
            state.unclear.update(|waiting| waiting.retain(|(session, _)| *session != self));
            state.reports.update(|reports| reports.push(self));
            state.show(Some(self));
            let replaced = self.private.write_untracked().replaces.take();
            replaced.into_iter().for_each(|other| state.close(other));
        }
        super::view::drawn().await;
        if is_new || simulated {
            super::view::focus(&format!("report-{}", self.id));
        }
    }

    /// Fills in what the first charts did not wait for: further sections, and a large file's hash.
    pub async fn finish(self) -> Result<(), Stop> {
        let run = self.private.read_untracked().run;
        let is_due = || {
            self.private.read_untracked().run == run
                && self.shown.with_untracked(|shown| shown.as_ref().is_some_and(|shown| shown.pending))
        };
        let refresh = async || {
            if is_due()
                && let (Reply::Shown(shown), _) = self.ask(Question::Finish).await?
                && is_due()
            {
                self.shown.set(Some(*shown));
            }
            Ok(())
        };
        if is_due() {
            self.hash_beside(refresh()).await?;
        }
        refresh().await
    }

    fn stopped(self, state: State, stop: Stop) {
        std::mem::take(&mut self.private.write_untracked().helpers).iter().for_each(|helper| helper.end());
        let is_new = self.shown.with_untracked(Option::is_none);
        let in_picker = state.unclear.with_untracked(|waiting| waiting.iter().any(|(session, _)| *session == self));
        match stop {
            Stop::Failed(failure) if is_new && (in_picker || failure.error.fault() == Fault::Unclear) => {
                state.unclear.update(|waiting| match waiting.iter_mut().find(|(session, _)| *session == self) {
                    Some((_, earlier)) => {
                        *earlier =
                            super::protocol::Failure { preview: failure.preview.or(earlier.preview.take()), ..*failure }
                    }
                    None => waiting.push((self, *failure)),
                });
                state.failed.set(true);
            }
            Stop::Failed(failure) => {
                state.fail(failure.error);
                if is_new {
                    self.cancel();
                }
            }
            Stop::Cancelled => {}
        }
    }
}
