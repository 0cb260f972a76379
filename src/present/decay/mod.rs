//! The decay audit, presented.

mod charts;

use super::document::{Block, Cell, Document, Explorer, Fact, Section, Table};
use super::format::Format::{Decimal, Percent, Points, Turns};
use super::format::count_cell;
use crate::audit::decay::findings;
use crate::audit::decay::{Comparison, Decay, Series, Status, Trend};
use crate::options::catalogue;
use crate::report::Report;

pub fn present<'a>(result: &'a Decay, report: &Report) -> Document<'a> {
    let (all, needed) = (&result.series, report.setting(&catalogue::MIN_CONVERSATIONS) as u64);
    let mut sections = Vec::new();
    if all.len() > 1 {
        sections.push(Section { id: "comparison", title: "Series compared", blocks: compared(result) });
    }
    let view = move |index: usize| {
        let own = (all.len() > 1).then(|| Block::Findings(findings::of_series(&all[index], needed)));
        own.into_iter().chain(detail(&all[index])).collect()
    };
    sections.push(Section {
        id: "grounding",
        title: "Grounding by turn",
        blocks: Explorer::menu("Series", all.iter().map(|series| series.name.clone()).collect(), 6, view),
    });
    sections.push(Section { id: "method", title: "Method and limits", blocks: vec![Block::terms(METHOD)] });
    Document { findings: report.findings.clone(), sections }
}

fn compared(result: &Decay) -> Vec<Block<'_>> {
    let summary = |series: &&Series| {
        let trend = [
            Points.cell(series.grounding_trend.slope),
            Points.interval(series.grounding_trend.interval),
            Turns.cell(series.fit.halving_turns),
        ];
        [Cell::text(&series.name), count_cell(series.conversations), Cell::text(findings::half_life(series))]
            .into_iter()
            .chain(trend)
            .collect()
    };
    let pair = |pair: &&Comparison| {
        let (life, slope) = (&pair.half_life, &pair.grounding_slope);
        let differences = [
            Turns.cell(life.difference),
            Cell::Range(life.interval, Turns),
            Points.cell(slope.difference),
            Cell::Range(slope.interval, Points),
        ];
        [Cell::text(&pair.a), Cell::text(&pair.b), Cell::text(if pair.paired { "Yes" } else { "No" })]
            .into_iter()
            .chain(differences)
            .collect()
    };
    vec![
        charts::overlay(&result.series),
        Block::Table(Table::of(
            "Each series",
            &["Series", "Conversations", "Half-life", "Grounding trend", "95% interval", "Fit halves in"],
            &result.series,
            summary,
        )),
        Block::Table(Table::of(
            "Differences, A minus B",
            &["A", "B", "Same conversations", "Half-life", "95% interval", "Grounding trend", "95% interval"],
            &result.comparisons,
            pair,
        )),
        Block::text(
            "Trends are in percentage points a turn. Half-lives have no difference unless both curves cross a half.",
        ),
    ]
}

fn detail(series: &Series) -> Vec<Block<'_>> {
    let (stacked, facts, table) =
        (charts::stacked(series), Block::Facts(facts(series)), Block::Table(charts::turn_table(series)));
    match charts::tone(series) {
        Some(tone) => vec![Block::Grid(vec![stacked, tone]), facts, table],
        None => vec![Block::Grid(vec![stacked, facts]), table],
    }
}

fn facts(series: &Series) -> Vec<Fact> {
    let (life, fit) = (&series.half_life, &series.fit);
    let interval = |range: Option<String>| {
        range.map_or("No interval: too few conversations, or none".to_owned(), |range| format!("95% interval {range}"))
    };
    let off_scale = [(life.not_reached_share, "never cross"), (life.starts_below_share, "start below")];
    let off_scale: String = off_scale
        .iter()
        .filter_map(|&(share, what)| {
            Some(format!("; {} of resamples {what}", Percent.show(share.filter(|&share| share > 0.0)?)))
        })
        .collect();
    let value = life
        .turns
        .map_or(if life.status == Status::StartsBelow { "Starts below" } else { "Not reached" }.to_owned(), |turn| {
            format!("Turn {}", Turns.show(turn))
        });
    let halving = match (fit.halving_turns, fit.rate) {
        (Some(turns), Some(rate)) => {
            let curve = format!("From {} at a rate of {} a turn", Percent.maybe(fit.initial), Decimal.show(rate));
            Fact::new(
                "Fit halves in",
                format!("{} turns", Turns.show(turns)),
                fit.interval
                    .map_or(curve.clone(), |range| format!("95% interval {}. {curve}", Turns.open_range(range))),
            )
        }
        (_, rate) => Fact::new(
            "Fit halves in",
            "–",
            if rate.is_some() { "The fit does not fall" } else { "Too few turns with any grounding to fit" },
        ),
    };
    let trend = |label, trend: &Trend| {
        trend.slope.map(|slope| {
            Fact::new(
                label,
                format!("{} points", Points.show(slope)),
                interval(trend.interval.map(|range| Points.range(range))),
            )
        })
    };
    let facts = [
        Some(Fact::new("Half-life", value, interval(life.interval.map(|range| Turns.open_range(range))) + &off_scale)),
        series.reported_half_life.map(|turns| {
            Fact::new("Reported half-life", format!("{} turns", Turns.show(turns)), "As the source states it")
        }),
        Some(halving),
        trend("Grounding trend", &series.grounding_trend),
        trend("Tone trend", &series.confidence_trend),
    ];
    facts.into_iter().flatten().collect()
}

const METHOD: &[(&str, &str)] = &[
    (
        "Half-life",
        "A non-increasing curve is fitted to the grounded shares, and the half-life is read off where it drops below 50%. The terms are those of M-CARE case report 019, “Calibration Decay” (2026).",
    ),
    (
        "The fit",
        "share = initial × exp(−rate × (turn − 1)), as a Poisson fit with a log link. Its halving time is a different quantity from the half-life.",
    ),
    (
        "Trends",
        "Slopes are fitted within conversations, so that conversations ending early cannot pose as decay. Decay is claimed only when the slope's interval is below 0 and enough conversations reach the crossing. The tone is steady only when its slope's whole interval is within a quarter of the fall in grounding.",
    ),
    (
        "Intervals",
        "Claims of one conversation are not independent, so intervals come from 2,000 resamples of whole conversations, widened where those are few. A share on which all conversations agree gets the range that chance could still hide.",
    ),
    (
        "Limits",
        "Credence measures labels and does not make them: the result is no better than the labelling. Where an agent labelled its own claims, the percentages are approximate.",
    ),
];
