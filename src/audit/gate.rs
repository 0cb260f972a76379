//! Is a series worse than the one it replaces? The same rule serves any audit with a proper score.

use super::breakdown::risk::{PartKind, RISK, RiskShares};
use super::finding::{Finding, Tone, is_many_skipped, pairing};
use crate::error::{Error, Result};
use crate::notice::listed;
use crate::options::catalogue::AGAINST;
use crate::question::Question;
use crate::stats::interval::{Interval, implied_p_value};
use crate::words::Format::{Decimal, Percent, Signed};
use crate::words::{count, join, name, plural};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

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
    /// Absent unless both chose answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<Accuracy>,
    /// Absent if all of the reference took part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left_out: Option<LeftOut>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Accuracy {
    /// The challenger's own.
    pub value: f64,
    /// That minus the reference's.
    pub difference: f64,
    pub interval: Interval,
}

impl Accuracy {
    fn in_words(&self) -> String {
        let (change, range) = (Signed.show(self.difference), Signed.named_range(self.interval));
        format!(" Its accuracy is {}, a change of {change} ({range}).", Percent.show(self.value))
    }
}

/// The reference's rows for which the challenger has no counterpart.
#[derive(Clone, Serialize, Deserialize)]
pub struct LeftOut {
    pub n: u64,
    /// All the reference's rows.
    pub of: u64,
    /// The reference's classes that were not compared at all, and their rows.
    pub classes: Vec<String>,
    pub n_in_classes: u64,
}

impl LeftOut {
    /// `paired` counts the pairs, if there are any. `theirs` are the reference's classes with their sizes.
    pub fn of<'a>(
        rows: u64,
        paired: Option<u64>,
        theirs: impl Iterator<Item = (&'a str, u64)>,
        compared: &[Change],
    ) -> Option<Self> {
        let compared: BTreeSet<&str> = compared.iter().filter_map(|class| class.name.as_deref()).collect();
        // With no class in common, the column tells the series apart and says nothing of what they cover.
        let absent: Vec<_> = theirs.filter(|(class, _)| !compared.is_empty() && !compared.contains(class)).collect();
        let n_in_classes = absent.iter().map(|(_, size)| size).sum();
        let n = paired.map_or(n_in_classes, |paired| rows.saturating_sub(paired));
        let classes = absent.into_iter().map(|(class, _)| class.to_owned()).collect();
        (n > 0).then_some(Self { n, of: rows, classes, n_in_classes })
    }

    fn in_words(&self, old: &str) -> String {
        let classes =
            if self.classes.is_empty() { String::new() } else { format!(", with all of {}", listed(&self.classes)) };
        format!(" It lacks {} of the {} of {old}{classes}.", count(self.n), plural(self.of, "row"))
    }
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
            .remedy(format!("The series are {}. To name a file, give it as an input too.", listed(names())))
            .asking(Question::among(AGAINST.key, names()))),
    }
}

impl Gate {
    /// Marks the regressions. Of series that are equally good, the gate fails any at most once in twenty.
    pub fn new(against: &str, score: &str, margin: f64, mut series: Vec<Challenger>) -> Self {
        let shares = RiskShares::of(RISK, series.len(), series.iter().map(|one| (PartKind::Class, one.classes.len())));
        let mark =
            |change: &mut Change, level: f64| change.regression = change.p_value <= level && change.difference > margin;
        for one in &mut series {
            mark(&mut one.overall, shares.overall);
            one.classes.iter_mut().for_each(|class| mark(class, shares.part(PartKind::Class)));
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
        let fall = one.accuracy.as_ref().filter(|accuracy| accuracy.interval[1] < 0.0);
        let caveats = fall.map(Accuracy::in_words).unwrap_or_default()
            + &one.left_out.as_ref().map(|part| part.in_words(&old)).unwrap_or_default();
        let mut worse: Vec<&Change> = one.classes.iter().filter(|class| class.regression).collect();
        worse.sort_by(|a, b| b.difference.total_cmp(&a.difference));
        let label = |class: &Change| name(class.name.as_deref().unwrap_or_default());
        let classes = join(worse.iter().map(|class| {
            format!("{} by {} ({})", label(class), Decimal.show(class.difference), Decimal.named_range(class.interval))
        }));
        let classes = if worse.is_empty() { classes } else { format!(" Its {} is higher in {classes}.", self.score) };
        if one.overall.regression {
            Tone::Problem.says("regression", format!("{new} is worse than {old}."), overall + &classes + &caveats)
        } else if !worse.is_empty() {
            let lead = format!("{new} is worse than {old} in {}.", join(worse.iter().map(|class| label(class))));
            Tone::Problem.says("regression", lead, format!("{} {overall}{caveats}", classes.trim_start()))
        } else if let Some(doubt) = self.doubt(one, fall) {
            let lead = format!("Cannot tell whether {new} is worse than {old}.");
            Tone::Unknown.says("regression_unknown", lead, format!("{overall}{caveats} {doubt}"))
        } else {
            let verdict = if one.overall.interval[1] < 0.0 { "better" } else { "no worse" };
            let is_partial = one.left_out.as_ref().is_some_and(|part| is_many(part.n, part.of));
            let scope = if is_partial { " on the rows that both have" } else { "" };
            let but = fall.map(|_| format!(" by its {}, but is right less often", self.score)).unwrap_or_default();
            let classes = if one.classes.is_empty() { "" } else { " No class is shown to be worse." };
            let lead = format!("{new} is {verdict} than {old}{scope}{but}.");
            Tone::Ok.says("no_regression", lead, overall + classes + &caveats)
        }
    }

    /// Why a series with no regression still does not pass. `fall` is its accuracy, if that fell beyond chance.
    fn doubt(&self, one: &Challenger, fall: Option<&Accuracy>) -> Option<&'static str> {
        if one.overall.interval[1] >= self.margin {
            Some("A loss as large as the margin is neither shown nor ruled out.")
        } else if one.left_out.as_ref().is_some_and(|part| is_many(part.n_in_classes, part.of)) {
            Some("Nothing is known of how it does there.")
        } else if fall.is_some_and(|accuracy| accuracy.value < 0.5) {
            Some("When most answers are wrong, a model that admits it scores better for every further wrong answer.")
        } else {
            None
        }
    }
}

fn is_many(rows: u64, of: u64) -> bool {
    is_many_skipped(rows, of.saturating_sub(rows))
}
