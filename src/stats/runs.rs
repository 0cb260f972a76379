//! Totals over long runs of neighbouring probabilities, so that new bins need not visit every row.

/// All the rows that stated one probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub p: f64,
    pub n: f64,
    pub hits: f64,
}

/// The distinct probabilities in a run.
pub const LENGTH: usize = 512;

/// Points that all lie on one side of 0.5.
#[derive(Clone, Copy, Default)]
pub struct Run {
    /// Its position in the sample, and the one after it.
    pub start: usize,
    pub end: usize,
    /// Its highest probability, and the rows that state it.
    pub top: f64,
    pub top_rows: f64,
    pub n: f64,
    pub stated: f64,
    pub hits: f64,
    /// The sum of the chances of the less likely outcome, and of their squares.
    pub rare: [f64; 2],
}

impl Run {
    #[inline(always)]
    pub fn with(self, at: Point, end: usize) -> Self {
        let chance = if at.p < 0.5 { at.p } else { 1.0 - at.p };
        Self {
            start: self.start,
            end,
            top: at.p,
            top_rows: at.n,
            n: self.n + at.n,
            stated: self.stated + at.p * at.n,
            hits: self.hits + at.hits,
            rare: [self.rare[0] + at.n * chance, self.rare[1] + at.n * chance * chance],
        }
    }
}

/// The sample's whole runs, ascending. The points left over on each side belong to none.
/// `point_at` gives the point that starts at a position, and the position of the next.
pub fn of(point_at: impl Fn(usize) -> Option<(Point, usize)>) -> Vec<Run> {
    let (mut runs, mut run, mut points) = (Vec::new(), Run::default(), 0);
    while let Some((at, end)) = point_at(run.end) {
        if run.top < 0.5 && at.p >= 0.5 {
            (run, points) = (Run { start: run.end, ..Run::default() }, 0);
        }
        (run, points) = (run.with(at, end), points + 1);
        if points == LENGTH {
            runs.push(run);
            (run, points) = (Run { start: end, end, ..Run::default() }, 0);
        }
    }
    runs
}
