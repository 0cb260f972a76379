//! The SHA-256 of each of a report's files, computed once, in a worker of its own.

use super::client::{Client, OnProgress, Stop};
use super::protocol::{Reply, Request};
use super::upload::Upload;
use futures::lock::Mutex;
use std::cell::RefCell;
use std::rc::Rc;

/// From this many bytes on, a file's charts do not wait for its hash.
pub const LARGE: u64 = 16_000_000;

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
        // The browser hashes a file from a copy in memory, which only the worker's end frees at once.
        let is_large = files.iter().map(Upload::size).sum::<u64>() >= LARGE;
        self.worker.take().into_iter().for_each(|worker| if is_large { worker.end() } else { worker.release() });
        if let (Reply::Hashes(hashes), _) = answer? {
            self.known.replace(hashes);
        }
        Ok(())
    }

    pub fn cancel(&self) {
        self.worker.take().iter().for_each(|worker| worker.end());
    }
}
