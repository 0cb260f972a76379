//! The SHA-256 of each of a report's files, computed once, in a worker of its own.

use super::client::{Client, OnProgress, Stop};
use super::protocol::{Reply, Request};
use super::upload::Upload;
use futures::lock::Mutex;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Default)]
pub struct Hashes {
    known: RefCell<Vec<String>>,
    worker: RefCell<Option<Rc<Client>>>,
    /// Held while hashing, so that a second caller waits for the first one's answer.
    turn: Mutex<()>,
}

impl Hashes {
    /// Empty until they are computed.
    pub fn known(&self) -> Vec<String> {
        self.known.borrow().clone()
    }

    pub async fn compute(&self, files: &[Upload], on_progress: OnProgress) -> Result<(), Stop> {
        let was_under_way = self.worker.borrow().clone();
        let _turn = self.turn.lock().await;
        if self.known.borrow().len() >= files.len() {
            return Ok(());
        }
        if was_under_way.is_some_and(|worker| worker.is_ended()) {
            return Err(Stop::Cancelled);
        }
        let worker = Client::take()?;
        self.worker.replace(Some(worker.clone()));
        let answer = worker.ask(&Request::Hash, files, on_progress).await;
        self.worker.take().into_iter().for_each(Client::release);
        if let (Reply::Hashes(hashes), _) = answer? {
            self.known.replace(hashes);
        }
        Ok(())
    }

    pub fn cancel(&self) {
        self.worker.take().iter().for_each(|worker| worker.end());
    }
}
