//! The agent-log audit in sentences.

use crate::audit::agent_log::{AgentLog, Escalation, Sentinel, Status};
use crate::audit::confidence::findings as confidence;
use crate::audit::finding::{Finding, Tone};
use crate::words::{count, plural};

const NEEDS: &str = "A sample needs an adopted belief with a confidence and a calibration class, and then a test of it: an action that relied on it and completed or failed, or a change of its truth status to supported or contradicted.";

/// Whether the log shows that the action was carried out without having been held first.
pub fn ran_unchecked(escalation: &Escalation) -> bool {
    let mut before_any_hold =
        escalation.recorded.iter().take_while(|step| escalation.effect == "deny" || *step != "pending_approval");
    before_any_hold.any(|step| step == "completed" || step == "failed")
}

fn integrity(log: &AgentLog) -> Finding {
    let replays = |status: Status| log.replays.iter().filter(|replay| replay.status == status).count() as u64;
    let missing = log
        .integrity
        .seq_gaps
        .iter()
        .fold(0u64, |total, [first, last]| total.saturating_add(last.saturating_sub(*first)).saturating_add(1));
    let faults = [
        (
            log.integrity.hash_mismatches.len() as u64,
            "payload does not match its hash|payloads do not match their hashes",
        ),
        (missing, "event is missing from the sequence|events are missing from the sequence"),
        (log.integrity.repeated_seqs, "sequence number is repeated|sequence numbers are repeated"),
        (log.integrity.lines_skipped, "line could not be read|lines could not be read"),
        (replays(Status::Mismatch), "recorded calibration does not replay|recorded calibrations do not replay"),
        (replays(Status::Malformed), "recorded calibration is malformed|recorded calibrations are malformed"),
        (
            log.sessions.iter().filter(|session| session.resumed_at.is_some()).count() as u64,
            "session goes on after its end|sessions go on after their end",
        ),
    ];
    // Lodestar itself sometimes writes to a session that has ended, so that alone proves nothing.
    let certain = faults[..faults.len() - 1].iter().any(|(number, _)| *number > 0);
    let faults: Vec<String> =
        faults.into_iter().filter(|(number, _)| *number > 0).map(|(number, what)| plural(number, what)).collect();
    let events = plural(log.integrity.events, "event");
    if !faults.is_empty() {
        return Tone::Problem.says(
            "not_intact",
            if certain { "The log is not intact." } else { "The log may not be intact." },
            format!(
                "In {events}: {}. It was analysed as it stands, so read the rest with that in mind.",
                faults.join("; ")
            ),
        );
    }
    let start = if log.integrity.first_seq > 1 {
        format!(" It starts at seq {}, so earlier events were not seen.", count(log.integrity.first_seq))
    } else {
        String::new()
    };
    Tone::Ok.says("intact", "No sign of tampering.", format!("In {events}, every payload matches its hash and the sequence has no gap. A hash is no signature: whoever can edit the log can also recompute it.{start}"))
}

fn alerts(log: &AgentLog) -> Finding {
    let what = [
        "high-trust action on a weak belief|high-trust actions on weak beliefs",
        "use of a belief from an external document|uses of beliefs from external documents",
        "incident of reading, reaching outside and then writing|incidents of reading, reaching outside and then writing",
    ];
    let fired = Sentinel::ALL
        .map(|sentinel| log.alerts.iter().filter(|alert| alert.sentinel_name == sentinel.terms()[0]).count());
    let kinds: Vec<String> = fired
        .into_iter()
        .zip(what)
        .rev()
        .filter(|(number, _)| *number > 0)
        .map(|(number, what)| plural(number, what))
        .collect();
    let denied = log.escalations.iter().filter(|escalation| escalation.effect == "deny").count();
    let arbitration = match log.escalations.len() {
        0 => "Arbitration would have stopped no action.".to_owned(),
        total => {
            let some = |number: usize| if number == 0 { "none".to_owned() } else { count(number) };
            let ran = log.escalations.iter().filter(|escalation| ran_unchecked(escalation)).count();
            format!(
                "Arbitration would have held {} and denied {}; the log shows {} of those running regardless.",
                plural(total - denied, "action"),
                some(denied),
                some(ran)
            )
        }
    };
    match log.alerts.len() {
        0 => (if log.escalations.is_empty() { Tone::Ok } else { Tone::Problem }).says(
            "no_alerts",
            "No sentinel fired.",
            arbitration,
        ),
        total => Tone::Problem.says(
            "alerts",
            format!("The sentinels raised {}.", plural(total, "alert")),
            format!("They found {}. {arbitration}", kinds.join("; ")),
        ),
    }
}

pub fn all(log: &AgentLog) -> Vec<Finding> {
    let mut findings = vec![alerts(log)];
    match log.series.first() {
        Some(series) => {
            let overall = confidence::overall(series, "tested belief");
            findings.push(overall.prefixed("Confidence: "));
            findings.extend(confidence::classes(series));
        }
        None => findings.push(Tone::Unknown.says(
            "no_samples",
            "No belief was put to a test, so confidence cannot be judged.",
            format!("That is normal. {NEEDS}"),
        )),
    }
    let integrity = integrity(log);
    findings.insert(if integrity.tone == Tone::Problem { 0 } else { findings.len() }, integrity);
    findings
}
