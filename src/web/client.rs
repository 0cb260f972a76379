//! The page's handle on one worker.

use super::protocol::{Failure, Message, Reply, Request, Task};
use super::upload::Upload;
use crate::error::Error;
use futures::channel::oneshot;
use js_sys::Array;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Event, MessageEvent, Worker};

#[wasm_bindgen]
extern "C" {
    /// From `public/boot.js`: a worker that runs this same program.
    #[wasm_bindgen(catch, js_name = credenceSpawn)]
    fn spawn() -> Result<Worker, JsValue>;
}

/// Why a request got no reply.
pub enum Stop {
    Cancelled,
    Failed(Box<Failure>),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error.into()))
    }
}

pub type Answer = Result<(Reply, Option<Blob>), Stop>;
pub type OnProgress = Box<dyn Fn(String, f64)>;

pub struct Client {
    worker: Worker,
    /// A worker answers in the order in which it was asked.
    waiting: RefCell<VecDeque<(oneshot::Sender<Answer>, OnProgress)>>,
    ended: Cell<bool>,
    handlers: [Closure<dyn Fn(Event)>; 2],
}

const REHEARSALS: usize = 6;

thread_local! {
    static SPARE: RefCell<Vec<Rc<Client>>> = const { RefCell::new(Vec::new()) };
}

/// How many workers share a study.
pub fn cores() -> usize {
    (leptos::prelude::window().navigator().hardware_concurrency() as usize).clamp(1, 8)
}

impl Client {
    /// Starts workers ahead of need, so that a drop does not wait for one.
    pub fn warm_up() {
        while SPARE.with_borrow(Vec::len) < 2 {
            let Ok(client) = Self::new() else { return };
            client.release();
        }
    }

    /// Has the browser optimise the program while the reviewer is still choosing what to do. The rounds
    /// are short, and stop once real work has taken a worker.
    pub fn rehearse(task: Task) {
        leptos::task::spawn_local(async move {
            for round in 0..REHEARSALS {
                let idle = SPARE.with_borrow(|spare| (spare.len() == 2).then(|| spare[round % 2].clone()));
                let Some(client) = idle else { return };
                _ = client.ask(&Request::Rehearse(task, round), &[], Box::new(|_, _| {})).await;
            }
        });
    }

    pub fn take() -> Result<Rc<Self>, Error> {
        SPARE.with_borrow_mut(Vec::pop).filter(|client| !client.is_ended()).map_or_else(Self::new, Ok)
    }

    /// Gives back a worker that holds no report.
    pub fn release(self: Rc<Self>) {
        drop(self.ask(&Request::Rest, &[], Box::new(|_, _| {})));
        SPARE.with_borrow_mut(|spare| spare.extend((!self.is_ended() && spare.len() < 2).then_some(self)));
    }

    fn new() -> Result<Rc<Self>, Error> {
        let worker = spawn().map_err(|_| Error::input("this browser does not let the page start a worker"))?;
        let client = Rc::new_cyclic(|client: &Weak<Self>| {
            let handler = |handle: fn(&Self, &Event)| {
                let client = client.clone();
                Closure::new(move |event: Event| client.upgrade().iter().for_each(|client| handle(client, &event)))
            };
            Self {
                worker,
                waiting: RefCell::default(),
                ended: Cell::new(false),
                handlers: [handler(Self::receive), handler(Self::crashed)],
            }
        });
        client.worker.set_onmessage(Some(client.handlers[0].as_ref().unchecked_ref()));
        client.worker.set_onerror(Some(client.handlers[1].as_ref().unchecked_ref()));
        Ok(client)
    }

    pub fn is_ended(&self) -> bool {
        self.ended.get()
    }

    /// Sends the request at once.
    pub fn ask(
        &self,
        request: &Request,
        files: &[Upload],
        on_progress: OnProgress,
    ) -> impl Future<Output = Answer> + use<> {
        let (sender, receiver) = oneshot::channel();
        let message =
            Array::of2(&serde_json::to_string(request).unwrap_or_default().into(), &files.iter().collect::<Array>());
        if !self.is_ended() && self.worker.post_message(&message).is_ok() {
            self.waiting.borrow_mut().push_back((sender, on_progress));
        }
        async { receiver.await.unwrap_or(Err(Stop::Cancelled)) }
    }

    fn receive(&self, event: &Event) {
        let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        match serde_json::from_str(&message.get(0).as_string().unwrap_or_default()) {
            Ok(Message::Progress(stage, share)) => {
                self.waiting.borrow().front().iter().for_each(|(_, tell)| tell(stage.clone(), share))
            }
            Ok(Message::Done(reply)) => {
                let answer = reply
                    .map(|reply| (reply, message.get(1).dyn_into().ok()))
                    .map_err(|failure| Stop::Failed(Box::new(failure)));
                self.waiting.borrow_mut().pop_front().map(|(sender, _)| sender.send(answer));
            }
            Err(_) => self.crashed(event),
        }
    }

    fn crashed(&self, event: &Event) {
        event.prevent_default();
        let error = Error::input("the analysis stopped before it finished, most likely because the browser ran out of memory")
            .remedy("Open reports are unharmed. Try a smaller file, group identical rows with a count column, or use the credence command.");
        for (sender, _) in self.waiting.take() {
            let _ = sender.send(Err(error.clone().into()));
        }
        self.end();
    }

    /// Ends the worker, whatever it is doing. What was asked of it comes back as cancelled.
    pub fn end(&self) {
        self.ended.set(true);
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
        self.waiting.take();
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.end();
    }
}
