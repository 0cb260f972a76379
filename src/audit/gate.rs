//! Is a series worse than the one it replaces? The same rule serves any audit with a proper score.

use super::finding::{Finding, Tone, pairing};
use crate::error::{Error, Result};
use crate::import::notice::listed;
use crate::options::catalogue::AGAINST;
use crate::question::Question;
use crate::stats::interval::{Interval, implied_p_value};
use crate::words::Format::{Decimal, Signed};
use crate::words::{join, name};
use serde::{Deserialize, Serialize};

/// The chance that the gate fails any of some equally good series.
const RISK: f64 = 0.05;

#[derive(Clone, Serialize, Deserialize)]
pub struct Gate {
    pub against: String,
    /// What is compared, in words. Lower is better.
    pub score: String,
    pub margin: f64,
    pub series: Vec<Challenger>,
}

/// One series, set against the reference.
#[derive(Clone, Serialize, Deserialize)]
pub struct Challenger {
    pub name: String,
    pub paired: bool,
    pub overall: Change,
    /// The classes that both have.
    pub classes: Vec<Change>,
}

/// The challenger's score minus the reference's: above 0 is worse.
#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    /// The class; absent overall.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub n: u64,
    pub difference: f64,
    pub interval: Interval,
    pub p_value: f64,
    /// Worse beyond chance, and by more than the margin.
    pub regression: bool,
}

impl Change {
    /// `degrees` are those of the 95% t interval, and may be infinite.
    pub fn new(name: Option<&str>, n: u64, (difference, interval): (f64, Interval), degrees: f64) -> Self {
        let p_value = implied_p_value(interval, degrees);
        Self { name: name.map(str::to_owned), n, difference, interval, p_value, regression: false }
    }

    fn in_words(&self) -> String {
        format!("{} ({})", Signed.show(self.difference), Signed.named_range(self.interval))
    }
}

/// The position of the series that `--against` names. Each series comes with the name of its file,
/// which serves as well, with or without its folder, if no other series shares it.
pub fn find_reference(wanted: &str, series: &[(&str, Option<&str>)]) -> Result<usize> {
    let file = wanted.rsplit(['/', '\\']).next();
    let in_file: Vec<usize> = (0..series.len()).filter(|&index| series[index].1 == file).collect();
    let found =
        series.iter().position(|(name, _)| *name == wanted).or(in_file.first().copied().filter(|_| in_file.len() == 1));
    let names = || series.iter().map(|(name, _)| *name);
    match found {
        Some(_) if series.len() == 1 => {
            Err(Error::input("--against needs a second series, and there is only one").remedy("Give both files."))
        }
        Some(index) => Ok(index),
        None => Err(Error::unclear(format!("--against names {}, and no series is called that", name(wanted)))
            .remedy(format!("The series are {}.", listed(names())))
            .asking(Question::among(AGAINST.key, names()))),
    }
}

impl Gate {
    /// Marks the regressions. The overall tests get half of the risk and the classes the other half.
    pub fn new(against: &str, score: &str, margin: f64, mut series: Vec<Challenger>) -> Self {
        let classes = series.iter().map(|one| one.classes.len()).sum::<usize>() as f64;
        let overall = if classes > 0.0 { RISK / 2.0 } else { RISK } / series.len() as f64;
        let mark =
            |change: &mut Change, level: f64| change.regression = change.p_value <= level && change.difference > margin;
        for one in &mut series {
            mark(&mut one.overall, overall);
            one.classes.iter_mut().for_each(|class| mark(class, RISK / 2.0 / classes));
        }
        Self { against: against.to_owned(), score: score.to_owned(), margin, series }
    }

    /// What changed, and then the audit's `own` findings. Those become notes, since the question is now
    /// whether anything got worse; only a warning that rows were lost keeps its tone.
    pub fn lead(&self, own: Vec<Finding>) -> Vec<Finding> {
        let demoted = |finding: Finding| {
            if finding.code == "rows_skipped" { finding } else { Finding { tone: Tone::Note, ..finding } }
        };
        let own = super::finding::worst_first(own).into_iter().map(demoted);
        self.series.iter().map(|one| self.finding(one).shown_in("gate")).chain(own).collect()
    }

    fn finding(&self, one: &Challenger) -> Finding {
        let (new, old, margin) = (name(&one.name), name(&self.against), Decimal.show(self.margin));
        let rows = pairing(one.paired.then_some(one.overall.n));
        let overall = format!(
            "Over all rows its {} differs by {}, {rows}; lower is better, and the margin is {margin}.",
            self.score,
            one.overall.in_words()
        );
        let mut worse: Vec<&Change> = one.classes.iter().filter(|class| class.regression).collect();
        worse.sort_by(|a, b| b.difference.total_cmp(&a.difference));
        let label = |class: &Change| name(class.name.as_deref().unwrap_or_default());
        let classes = join(worse.iter().map(|class| {
            format!("{} by {} ({})", label(class), Decimal.show(class.difference), Decimal.named_range(class.interval))
        }));
        let classes = if worse.is_empty() { classes } else { format!(" Its {} is higher in {classes}.", self.score) };
        if one.overall.regression {
            Tone::Problem.says("regression", format!("{new} is worse than {old}."), overall + &classes)
        } else if !worse.is_empty() {
            let lead = format!("{new} is worse than {old} in {}.", join(worse.iter().map(|class| label(class))));
            Tone::Problem.says("regression", lead, format!("{} {overall}", classes.trim_start()))
        } else if one.overall.interval[1] < self.margin {
            let better = one.overall.interval[1] < 0.0;
            let classes = if one.classes.is_empty() { "" } else { " No class is shown to be worse." };
            Tone::Ok.says(
                "no_regression",
                format!("{new} is {} than {old}.", if better { "better" } else { "no worse" }),
                overall + classes,
            )
        } else {
            let detail = format!("{overall} A loss as large as the margin is neither shown nor ruled out.");
            Tone::Unknown.says("regression_unknown", format!("Cannot tell whether {new} is worse than {old}."), detail)
        }
    }
}
