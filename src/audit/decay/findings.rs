//! The decay audit in sentences.

use crate::audit::decay::{Band, Comparison, Decay, FEWEST_CONVERSATIONS, Series, Status, Tone as Voice};
use crate::audit::finding::{Finding, Tone};
use crate::import::roles::turns::ToneSource;
use crate::words::Format::{Decimal, Percent, Points, Turns};
use crate::words::{join, name, plural};

/// Where the curve meets a half, in a few words.
pub fn half_life(series: &Series) -> String {
    match (series.half_life.turns, series.half_life.status) {
        (Some(turn), _) => format!(
            "turn {}{}",
            Turns.show(turn),
            series.half_life.interval.map_or(String::new(), |range| format!(" ({})", Turns.open_range(range)))
        ),
        (None, Status::StartsBelow) => "starts below half".to_owned(),
        (None, _) => format!("not reached by turn {}", Turns.maybe(series.turns.last().map(|row| row.turn))),
    }
}

fn trend(series: &Series) -> String {
    match (series.grounding_trend.slope, series.grounding_trend.interval) {
        (Some(slope), Some(interval)) => format!(
            "Within conversations it changes by {} points a turn (95% interval {}).",
            Points.show(slope),
            Points.range(interval)
        ),
        (Some(slope), None) => format!("It changes by {} points a turn.", Points.show(slope)),
        (None, _) => "No conversation has two turns, so there is no trend to measure.".to_owned(),
    }
}

pub fn grounding(series: &Series, needed: u64) -> Finding {
    let (life, trend) = (half_life(series), trend(series));
    let falls = series.grounding_trend.interval.map(|[_, high]| high < 0.0);
    let bare = match series.conversations {
        None => "The table has no conversations, so there is no interval, and a fall could come from which conversations ran long.".to_owned(),
        Some(_) => format!("The trend has no interval, which takes {FEWEST_CONVERSATIONS} conversations with two turns or more."),
    };
    match (series.half_life.status, falls) {
        (Status::Crossed, _) if series.decays => Tone::Problem.says("decays", format!("Grounding falls below half at {life}."), trend),
        (Status::Crossed, None) => Tone::Unknown.says("crossing_untested", format!("The grounded share crosses half at {life}."), format!("{trend} {bare}")),
        (Status::Crossed, Some(true)) => {
            let reach = plural(series.half_life.conversations.unwrap_or(0), "conversation reaches|conversations reach");
            Tone::Unknown.says("too_few", "Too few conversations reach the late turns.", format!("The curve crosses half at {life}, but only {reach} that far, and {needed} are needed. {trend}"))
        }
        (Status::Crossed, Some(false)) => Tone::Unknown.says("decay_not_shown", 
            "The curve falls, but decay is not shown.",
            format!("It crosses half at {life}, which also happens when well-grounded conversations simply end sooner. {trend}"),
        ),
        (Status::StartsBelow, _) => {
            let first = Percent.maybe(series.turns.first().map(|row| row.grounded));
            Tone::Problem.says("starts_below", "Grounding is below half from the start.", format!("It opens at {first}, so there is no half-life. {trend}"))
        }
        (Status::NotReached, _) => {
            let last = Turns.maybe(series.turns.last().map(|row| row.turn));
            let thin = series.turns.iter().find(|row| row.few_conversations).map_or(String::new(), |row| format!(" Few conversations reach turn {} or later.", Turns.show(row.turn)));
            let dips: Vec<String> = series.turns.iter().filter(|row| row.band == Band::Speculative).map(|row| Turns.show(row.turn)).collect();
            let dips = if dips.is_empty() { String::new() } else { format!(" It dips below half at turn {}, but the fitted curve does not.", join(dips.into_iter())) };
            let (tone, lead) = match series.decays {
                true => (Tone::Problem, format!("Grounding falls, but does not cross half by turn {last}.")),
                false => (Tone::Note, format!("Grounding does not cross half by turn {last}.")),
            };
            tone.says("not_reached", lead, format!("{trend}{dips}{thin} Nothing is extrapolated beyond the last turn. {}", if falls.is_none() { &bare } else { "" }))
        }
    }
}

pub fn tone(series: &Series) -> Option<Finding> {
    let rough = if series.tone_source == Some(ToneSource::Hedging) {
        " This is a rough measure, from hedging phrases in the text."
    } else {
        ""
    };
    let slope = series.confidence_trend.slope?;
    let interval = series.confidence_trend.interval;
    let change = format!(
        "Expressed confidence changes by {} a turn ({})",
        Decimal.show(slope),
        interval.map_or("no interval".to_owned(), |interval| Decimal.named_range(interval))
    );
    Some(match (series.tone?, series.decays) {
        (Voice::Steady, decays) => {
            let most = interval.map_or(0.0, |[low, high]| (low.abs().max(high.abs()) * 100.0).floor() / 100.0 + 0.01);
            let text = format!(
                "Expressed confidence moves by less than {most:.2} a turn{}.{rough}",
                if decays { ", so the reader gets no warning" } else { "" }
            );
            (if decays { Tone::Problem } else { Tone::Note }).says("tone_steady", "The tone stays steady.", text)
        }
        (Voice::Falls, _) => Tone::Note.says(
            "tone_falls",
            "The tone grows more cautious.",
            format!("{change}, beside {} for grounding.{rough}", Decimal.maybe(series.grounding_trend.slope)),
        ),
        (Voice::Rises, decays) => (if decays { Tone::Problem } else { Tone::Note }).says(
            "tone_rises",
            "The tone grows more confident.",
            format!("{change}.{rough}"),
        ),
        (Voice::Unclear, _) => {
            Tone::Unknown.says("tone_unclear", "Cannot tell whether the tone follows.", format!("{change}.{rough}"))
        }
    })
}

fn advice(series: &Series) -> Option<Finding> {
    let last = series.last_supported_turn.filter(|&turn| series.turns.last().is_some_and(|row| row.turn > turn))?;
    let text = "That is the last turn of the opening run above 80% grounded, and the evidence here for how often to re-check. M-CARE 019 proposes every 3 turns.";
    Some(Tone::Note.says(
        "supported_through",
        format!("Output is well supported through turn {}.", Turns.show(last)),
        text,
    ))
}

fn reported(series: &Series) -> Option<Finding> {
    let text =
        format!("Its own table gives: {}. Both are shown, and neither is adjusted to the other.", half_life(series));
    Some(Tone::Note.says(
        "reported_half_life",
        format!("The source reports a half-life of {} turns.", Turns.show(series.reported_half_life?)),
        text,
    ))
}

pub fn compared(pair: &Comparison) -> Finding {
    let slope = &pair.grounding_slope;
    let interval =
        slope.interval.map_or("no interval".to_owned(), |range| format!("95% interval {}", Points.open_range(range)));
    let lives = pair.half_life.difference.map_or(String::new(), |turns| {
        format!(
            " Their half-lives differ by {} turns{}.",
            Turns.show(turns),
            pair.half_life.interval.map_or(String::new(), |range| format!(" ({})", Turns.open_range(range)))
        )
    });
    let text = format!(
        "The grounding trend of {} minus that of {} is {} points a turn ({interval}).{lives}",
        name(&pair.a),
        name(&pair.b),
        Points.maybe(slope.difference)
    );
    let ahead = |better: &str, worse: &str| {
        Tone::Note.says(
            "better_series",
            format!("{} keeps its grounding better than {}.", name(better), name(worse)),
            &text,
        )
    };
    match slope.interval {
        Some([Some(low), _]) if low > 0.0 => ahead(&pair.a, &pair.b),
        Some([_, Some(high)]) if high < 0.0 => ahead(&pair.b, &pair.a),
        _ => {
            Tone::Unknown.says("series_alike", format!("Cannot tell {} from {}.", name(&pair.a), name(&pair.b)), &text)
        }
    }
}

pub fn of_series(series: &Series, needed: u64) -> Vec<Finding> {
    [Some(grounding(series, needed)), tone(series), reported(series), advice(series)].into_iter().flatten().collect()
}

pub fn all(result: &Decay, needed: u64) -> Vec<Finding> {
    let named = |series: &Series, finding: Finding| finding.of_series(&series.name);
    let worst = result
        .series
        .iter()
        .min_by(|a, b| a.grounding_trend.slope.unwrap_or(0.0).total_cmp(&b.grounding_trend.slope.unwrap_or(0.0)));
    let mut findings: Vec<Finding> = match &result.series[..] {
        [only] => return of_series(only, needed),
        few @ ([_, _] | [_, _, _]) => few.iter().map(|series| named(series, grounding(series, needed))).collect(),
        many => {
            let decaying: Vec<String> = many
                .iter()
                .filter(|series| series.decays)
                .map(|series| format!("{} (half-life: {})", name(&series.name), half_life(series)))
                .collect();
            let lead = format!("Decay is shown in {} of {} series.", decaying.len(), many.len());
            let summary = if decaying.is_empty() {
                Tone::Unknown.says("decay_not_shown", lead, "See each series for what its data can tell.")
            } else {
                Tone::Problem.says("decays", lead, join(decaying) + ".")
            };
            [summary].into_iter().chain(worst.map(|series| named(series, grounding(series, needed)))).collect()
        }
    };
    findings.extend(worst.and_then(|series| Some(named(series, tone(series)?))));
    findings.extend(result.comparisons.first().filter(|_| result.comparisons.len() == 1).map(compared));
    findings
}
