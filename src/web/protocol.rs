//! What the page and a worker say to each other.
//!
//! Each request names its whole job, and a worker only caches. So a worker can be ended at any
//! time, and a new one picks up from the files.

use crate::error::Error;
use crate::import::Preview;
use crate::options::{Audit, Options};
use crate::report::verify::Verdict;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// Analyse the files; or reopen the saved report among them, and verify it against the others.
    Files,
    /// Like `Files`, but verify even if no source comes with the report.
    Verify,
    Study,
    Plan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub task: Task,
    pub options: Options,
    /// Of each file, once known.
    pub hashes: Vec<String>,
}

/// It travels with the job's files.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Run one round of samples through, so that the browser has optimised the code before real work comes.
    Rehearse(Task, usize),
    Hash,
    /// Which files belong in one report?
    Sort,
    /// Simulate one of several shares of a study.
    Share(Options, usize, usize),
    /// Compute the report, from these shares if it is a study. It needs no hashes.
    Compute(Job, Vec<String>),
    Ask(Job, Question),
}

#[derive(Serialize, Deserialize)]
pub enum Question {
    /// The report as far as it is computed.
    Show,
    /// The whole report.
    Finish,
    View {
        path: String,
        position: usize,
        filter: String,
    },
    /// A table, chart or map as a file.
    File(String),
    Json,
    Html,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    Progress(String, f64),
    Done(Result<Reply, Failure>),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Hashes(Vec<String>),
    Groups(Vec<Vec<usize>>),
    /// A share of a study or a view's HTML, which the page passes on unread.
    Text(String),
    Computed,
    Shown(Box<Shown>),
    /// The name of the blob that travels with it.
    File(String),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub audit: Audit,
    pub subject: String,
    /// The findings and then each section, as HTML from `present`.
    pub parts: Vec<String>,
    /// Whether sections or hashes are still to come.
    pub pending: bool,
    pub preview: Option<Preview>,
    /// Which columns and scales were taken from the first file.
    pub reading: String,
    pub saved: Option<Saved>,
}

/// About a report that was reopened.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// Which of the files it is.
    pub file: usize,
    pub needs_sources: bool,
    /// The sizes that it recorded for its sources.
    pub sizes: Vec<u64>,
    pub verdict: Option<Verdict>,
}

/// An error, with what the column picker needs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub error: Error,
    pub audit: Option<Audit>,
    pub preview: Option<Preview>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, audit: None, preview: None }
    }
}
