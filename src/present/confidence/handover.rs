//! Below what confidence should a person take over?

use crate::audit::confidence::{Coverage, Series, Threshold};
use crate::present::chart::{Axis, BLUE, Chart, Ink, Mark, RED};
use crate::present::document::{Block, Cell, Explorer, Fact, Table, Tone};
use crate::present::format::Format::Percent;
use crate::present::format::{count, count_cell};

/// A threshold with enough digits to tell it from its neighbours, rounded down so that it keeps its own rows.
fn threshold(coverage: &Coverage, point: &Threshold) -> String {
    let exact = point.threshold.to_string();
    let below = coverage
        .points
        .iter()
        .map(|other| other.threshold)
        .filter(|&other| other < point.threshold)
        .fold(-1.0, f64::max);
    let close = |length: &usize| {
        exact[..*length].parse::<f64>().is_ok_and(|cut| point.threshold - cut < (point.threshold - below) / 20.0)
    };
    exact[..(6..exact.len()).find(close).unwrap_or(exact.len())].to_owned()
}

pub fn blocks(series: &Series) -> Vec<Block<'_>> {
    let Some(coverage) = series.coverage.as_ref().filter(|coverage| !coverage.points.is_empty()) else {
        return vec![Block::text("This needs the top-label reading: the confidence in a chosen answer.")];
    };
    let (points, target) = (&coverage.points, Percent.show(coverage.target_accuracy));
    let chosen = points.iter().position(|point| Some(point.threshold) == coverage.threshold);
    let safest =
        (0..points.len()).max_by(|&a, &b| points[a].lower_bound.total_cmp(&points[b].lower_bound)).unwrap_or(0);
    let point = &points[chosen.unwrap_or(safest)];
    let (at, bound) = (threshold(coverage, point), Percent.show(point.lower_bound));
    let finding = if chosen.is_some() {
        let text = format!(
            "That keeps {} of rows, which were right {} of the time and, with 95% confidence, are right at least {bound}. The target is {target}.",
            Percent.show(point.coverage),
            Percent.show(point.accuracy)
        );
        Tone::Ok.says("handover", format!("Hand over below a confidence of {at}."), text)
    } else {
        Tone::Unknown.says(
            "no_handover",
            format!("No threshold can promise {target} accuracy."),
            format!("The most that these rows can promise is {bound}, from a confidence of {at} up."),
        )
    };
    let choices = points.iter().map(|point| threshold(coverage, point)).collect();
    let view = Box::new(move |index: usize| {
        vec![Block::Grid(vec![
            coverage_figure(coverage, &points[index]),
            Block::Facts(coverage_facts(coverage, &points[index])),
        ])]
    });
    vec![
        Block::Findings(vec![finding]),
        Block::Explorer(Explorer {
            label: "Confidence threshold",
            slider: true,
            choices,
            initial: chosen.unwrap_or(safest),
            exported: 1,
            view,
        }),
        Block::text(
            "The promise allows for having tried every threshold, and holds for new rows of the same kind. Change the target under Options.",
        ),
    ]
}

fn coverage_facts(coverage: &Coverage, point: &Threshold) -> Vec<Fact> {
    let meets = if point.lower_bound >= coverage.target_accuracy { "Meets" } else { "Falls short of" };
    vec![
        Fact::new("Threshold", threshold(coverage, point), "Answers below it go to a person"),
        Fact::new("Coverage", Percent.show(point.coverage), format!("{} rows kept", count(point.n))),
        Fact::new("Accuracy when kept", Percent.show(point.accuracy), Percent.named_range(point.interval)),
        Fact::new(
            "Lower bound",
            Percent.show(point.lower_bound),
            format!("{meets} the target of {}", Percent.show(coverage.target_accuracy)),
        ),
    ]
}

fn coverage_figure<'a>(coverage: &'a Coverage, chosen: &Threshold) -> Block<'a> {
    let points = &coverage.points;
    let heights = points.iter().map(|point| point.lower_bound).chain([1.0, coverage.target_accuracy - 0.01]);
    let mut chart =
        Chart::new(Axis::share("Share of rows kept"), Axis::linear("Accuracy of the rows kept", heights).percent());
    let along = |height: fn(&Threshold) -> f64| points.iter().map(|point| (point.coverage, height(point))).collect();
    chart
        .add(
            Mark::Band(points.iter().map(|point| [point.coverage, point.interval[0], point.interval[1]]).collect()),
            BLUE,
            "95% interval",
        )
        .add(Mark::Line(along(|point| point.accuracy)), BLUE, "Accuracy")
        .add(Mark::Dashes(along(|point| point.lower_bound)), Ink::Grey, "Lower bound")
        .level(coverage.target_accuracy, "Target")
        .add(Mark::Dots(vec![(chosen.coverage, chosen.accuracy)]), RED, "This threshold");
    for point in points {
        chart.hover(
            (point.coverage, point.accuracy),
            format!(
                "From {}: keeps {}, accuracy {}",
                threshold(coverage, point),
                Percent.show(point.coverage),
                Percent.show(point.accuracy)
            ),
        );
    }
    let row = |point: &&Threshold| {
        vec![
            Cell::Exact(point.threshold.to_string()),
            count_cell(point.n),
            Percent.cell(point.coverage),
            Percent.cell(point.accuracy),
            Percent.interval(point.interval),
            Percent.cell(point.lower_bound),
        ]
    };
    let twin = Table::of(
        "Accuracy against coverage",
        &["Threshold", "Rows", "Coverage", "Accuracy", "95% interval", "Lower bound"],
        points,
        row,
    );
    Block::figure(
        "Accuracy against coverage",
        "Raising the threshold moves left: fewer answers are kept, and more go to a person.",
        chart,
        twin,
    )
}
