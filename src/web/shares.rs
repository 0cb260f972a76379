//! Spreads a study over workers. Each takes the next share when it has finished one, so none waits
//! for a slower one.

use super::client::{Client, Stop};
use super::protocol::{Reply, Request};
use crate::options::Options;
use futures::future::try_join_all;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const SHARES_A_WORKER: usize = 10;

/// Each share as JSON, in order.
pub async fn simulate(
    workers: &[Rc<Client>],
    options: &Options,
    on_progress: impl Fn(String, f64) + Copy + 'static,
) -> Result<Vec<String>, Stop> {
    let shares = SHARES_A_WORKER * workers.len();
    let (next, texts) = (Cell::new(0), RefCell::new(vec![String::new(); shares]));
    let done = Rc::new(RefCell::new(vec![0.0; shares]));
    let work = async |worker: &Rc<Client>| {
        while next.get() < shares {
            let (share, parts) = (next.replace(next.get() + 1), done.clone());
            let tell = Box::new(move |stage, part| {
                parts.borrow_mut()[share] = part;
                on_progress(stage, parts.borrow().iter().sum::<f64>() / shares as f64);
            });
            if let (Reply::Share(text), _) =
                worker.ask(&Request::Share(options.clone(), share, shares), &[], tell).await?
            {
                (texts.borrow_mut()[share], done.borrow_mut()[share]) = (text, 1.0);
            }
        }
        Ok::<_, Stop>(())
    };
    // Two requests wait at each worker, so that it never waits for this thread.
    try_join_all(workers.iter().chain(workers).map(&work)).await?;
    Ok(texts.take())
}
