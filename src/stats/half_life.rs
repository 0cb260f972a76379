//! Two summaries of a share that falls with the turn: where it crosses a half, and an exponential fit.

use super::forecasts::Point;
use super::isotonic;
use super::special::root;

/// One turn: `grounded` out of a positive weight `n`.
#[derive(Clone, Copy)]
pub struct Turn {
    pub turn: f64,
    pub n: f64,
    pub grounded: f64,
}

/// Where the non-increasing fit to the shares drops below a half, interpolated between its last
/// turn at or above and its first below. It is +∞ if it never does and −∞ if it starts below.
pub fn crossing(turns: &[Turn]) -> f64 {
    let blocks = isotonic::fit(turns.iter().map(|at| Point { p: at.turn, n: at.n, hits: -at.grounded }));
    // A share that is a half but for rounding has not dropped below it.
    match blocks.iter().position(|block| -block.value() < 0.5 - 1e-12) {
        None => f64::INFINITY,
        Some(0) => f64::NEG_INFINITY,
        Some(index) => {
            let (above, below) = (blocks[index - 1], blocks[index]);
            above.to + (below.from - above.to) * (-above.value() - 0.5).max(0.0) / (below.value() - above.value())
        }
    }
}

/// share = `initial` × exp(−`rate` × (turn − 1)).
pub struct Exponential {
    pub initial: f64,
    pub rate: f64,
}

/// Solves Σ n (share − fit)(1, turn) = 0: a Poisson fit with a log link, so zero shares count.
///
/// `None` when no finite fit exists: with one turn, or with all grounding at the first or last turn.
pub fn exponential(turns: &[Turn]) -> Option<Exponential> {
    let (first, last) = (turns.first()?.turn, turns.last()?.turn);
    let any = |part: &[Turn]| part.iter().any(|at| at.grounded > 0.0);
    if !any(&turns[1..]) || !any(&turns[..turns.len() - 1]) {
        return None;
    }
    let total: f64 = turns.iter().map(|at| at.grounded).sum();
    let centre = turns.iter().map(|at| at.grounded * at.turn).sum::<f64>() / total;
    // Measured from the end where the curve is highest, no term can overflow.
    let anchor = |rate: f64| if rate >= 0.0 { first } else { last };
    let weight = |at: &Turn, rate: f64| at.n * libm::exp(-rate * (at.turn - anchor(rate)));
    let excess = |rate: f64| turns.iter().map(|at| weight(at, rate) * (centre - at.turn)).sum::<f64>();
    let reach = (0..60)
        .map(|doubling| libm::ldexp(1.0, doubling) / (last - first))
        .find(|&reach| excess(-reach) < 0.0 && excess(reach) > 0.0)?;
    let rate = root(-reach, reach, excess);
    let rate = if (rate * (last - first)).abs() < 1e-12 { 0.0 } else { rate };
    let at_anchor = total / turns.iter().map(|at| weight(at, rate)).sum::<f64>();
    let initial = at_anchor * libm::exp(rate * (anchor(rate) - 1.0));
    initial.is_finite().then_some(Exponential { initial, rate })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    fn turns(shares: &[f64]) -> Vec<Turn> {
        shares
            .iter()
            .zip(1..)
            .map(|(share, turn)| Turn { turn: f64::from(turn), n: 10.0, grounded: 10.0 * share })
            .collect()
    }

    #[test]
    fn a_dip_is_pooled_before_the_crossing_is_read() {
        // 0.4 and 0.8 pool to 0.6, which falls to 0.2 between turns 3 and 4.
        assert_close(crossing(&turns(&[0.9, 0.4, 0.8, 0.2])), 3.25, 1e-12);
        assert_eq!(crossing(&turns(&[0.9, 0.5])), f64::INFINITY);
        assert_eq!(crossing(&turns(&[0.3, 0.6])), f64::NEG_INFINITY);
    }

    #[test]
    fn the_fit_matches_statsmodels() {
        // GLM(shares, [1, turn − 1], family=Poisson())
        let fit = exponential(&turns(&[0.9, 0.6, 0.0, 0.3])).unwrap();
        assert_close(fit.initial, 0.88077242231991, 1e-9);
        assert_close(fit.rate, 0.58306997029854, 1e-9);
    }

    #[test]
    fn level_and_degenerate_shares_give_no_false_rate() {
        assert_eq!(exponential(&turns(&[0.7, 0.7, 0.7])).unwrap().rate, 0.0);
        assert!(
            [&[0.5][..], &[0.9, 0.0, 0.0], &[0.0, 0.0, 0.4], &[0.0, 0.0]]
                .iter()
                .all(|shares| exponential(&turns(shares)).is_none())
        );
    }
}
