//! The agent-log audit: Lodestar's calibrator, sentinels and arbitration, computed again offline.

mod alert;
mod arbiter;
mod calibration;
pub mod findings;
mod integrity;
mod sentinels;
mod sessions;

pub use alert::{Alert, Position, Sentinel};
pub use integrity::Status;
pub use sessions::{Escalation, Session};

use super::{Progress, confidence};
use crate::error::Result;
use crate::import::limits;
use crate::import::notice::{Notice, listed};
use crate::import::roles::events::{EventLog, Payload};
use crate::model::coded::Coded;
use crate::model::predictions::{Predictions, Reading, Rows};
use crate::options::catalogue::AgentLogOptions;
use calibration::{Calibration, Config, Samples};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct AgentLog {
    pub project: String,
    /// The sources by name, in the order in which they were joined.
    pub files: Vec<String>,
    pub calibration: Calibration,
    /// The same samples through the confidence audit; empty without samples.
    pub series: Vec<confidence::Series>,
    pub alerts: Vec<Alert>,
    pub escalations: Vec<Escalation>,
    pub replays: Vec<integrity::Replay>,
    pub integrity: integrity::Integrity,
    pub sessions: Vec<Session>,
}

struct Thresholds {
    confidence_floor: f64,
    min_level: f64,
    window: usize,
}

pub fn run(
    log: &EventLog,
    options: &AgentLogOptions,
    notices: &mut Vec<Notice>,
    progress: Progress<'_>,
) -> Result<AgentLog> {
    let config = Config::of(options);
    let samples = calibration::samples(log.events.iter(), &log.names, &config);
    let calibration = Calibration::of(&samples.kept, &log.names, config);
    if calibration.classes.len() > limits::GROUPS {
        return Err(limits::too_many_groups("classes").remedy("Audit fewer files at a time."));
    }
    let data: Vec<Predictions> = as_series(log, &samples).into_iter().collect();
    let mut audited = confidence::run(&data, &options.confidence(), None, progress);
    confidence::decide(&mut audited, &data, &options.confidence(), &|_| {});
    // On a threshold, Lodestar's rounding decides. The two views of one class must not disagree.
    let classes = audited.series.iter_mut().flat_map(|series| &mut series.classes);
    classes.zip(&calibration.classes).for_each(|(ours, theirs)| ours.flagged = theirs.flagged);

    let thresholds =
        Thresholds { confidence_floor: options.confidence_floor, min_level: options.min_level, window: options.window };
    let sessions::Replayed { alerts, escalations, sessions, .. } = sessions::replay(log, &thresholds);
    notices.extend(warnings(log, &samples, &sessions));
    Ok(AgentLog {
        project: log.project.clone(),
        files: log.files.clone(),
        calibration,
        series: audited.series,
        alerts,
        escalations,
        replays: integrity::replays(log),
        integrity: integrity::Integrity::of(log),
        sessions,
    })
}

fn as_series(log: &EventLog, samples: &Samples) -> Option<Predictions> {
    let (mut rows, mut classes) = (Rows::default(), Coded::default());
    for class in calibration::by_class(&samples.kept, &log.names).into_values() {
        classes.names.push(log.names.text(class[0].class));
        classes.codes.extend(class.iter().map(|_| classes.names.len() as u16));
        rows.numbers.extend(class.iter().map(|sample| sample.p));
        rows.outcomes.extend(class.iter().map(|sample| sample.hit));
    }
    (!samples.kept.is_empty()).then(|| Predictions {
        name: log.project.clone(),
        reading: Reading::TopLabel,
        rows_skipped: samples.out_of_range,
        synthetic_excluded: samples.synthetic,
        rows: Rows { classes: Some(classes), ..rows },
        ..Predictions::default()
    })
}

fn warnings(log: &EventLog, samples: &Samples, sessions: &[Session]) -> impl Iterator<Item = Notice> {
    let impossible = |payload: &Payload| matches!(payload, Payload::Belief { calibration: Some(belief), .. } if !(0.0..=1.0).contains(&belief.confidence));
    let impossible: Vec<u64> =
        log.events.iter().filter(|event| impossible(&event.payload)).map(|event| event.line).collect();
    let (resumed, lines): (Vec<&String>, Vec<u64>) =
        sessions.iter().filter_map(|session| Some((&session.session_id, session.resumed_at.as_ref()?.line))).unzip();
    let at = |code, message: String, lines: Vec<u64>| {
        if log.files.len() == 1 {
            Notice::new(code, message).at(&lines)
        } else {
            Notice::new(code, message).times(lines.len() as u64)
        }
    };
    let after_end = format!(
        "Sessions that go on after their end, which wipes what the sentinels know and may be forged: {}.",
        listed(resumed.iter().take(5))
    );
    let synthetic =
        format!("Samples from synthetic beliefs left out: {}. --include-synthetic keeps them.", samples.synthetic);
    [
        at("session_after_end", after_end, lines),
        at(
            "confidence_out_of_range",
            format!("Beliefs with a confidence outside 0 to 1, which give no sample: {}.", impossible.len()),
            impossible,
        ),
        Notice::new("synthetic_excluded", synthetic).times(samples.synthetic),
    ]
    .into_iter()
    .filter(|notice| notice.count > 0)
}
