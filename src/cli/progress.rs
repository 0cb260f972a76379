//! A progress bar on a terminal, once work has proved long.

use super::input::Input;
use crate::audit::Progress;
use crate::import::source::Source;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(700);
const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// Does `work`, which reads the inputs and then reports its own progress. The bar is gone when this returns.
pub fn watch<T>(inputs: &[Input], work: impl FnOnce(Progress<'_>) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&|_| {});
    }
    let computed = &Mutex::new(None);
    std::thread::scope(|scope| {
        let (_working, finished) = mpsc::channel();
        scope.spawn(move || draw(inputs, computed, &finished));
        work(&|share| {
            if let Ok(mut computed) = computed.lock() {
                *computed = Some(share);
            }
        })
    })
}

/// Draws until the other end of `finished` is dropped.
fn draw(inputs: &[Input], computed: &Mutex<Option<f64>>, finished: &Receiver<()>) {
    let goes_on_after = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !goes_on_after(PATIENCE) {
        return;
    }
    let style = ProgressStyle::with_template("{msg:9} {wide_bar} {percent:>3}%");
    let bar = ProgressBar::new(STEPS).with_style(style.expect("the template is valid"));
    let total = |measure: fn(&Input) -> u64| inputs.iter().map(measure).sum::<u64>() as f64;
    while goes_on_after(REDRAW) {
        let (stage, share) = match computed.lock().map_or(None, |computed| *computed) {
            None if !inputs.is_empty() => ("Reading", total(Input::reached) / total(Input::size).max(1.0)),
            share => ("Computing", share.unwrap_or(0.0)),
        };
        bar.set_message(stage);
        bar.set_position((share * STEPS as f64) as u64);
    }
    bar.finish_and_clear();
}
