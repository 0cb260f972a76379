//! Isotonic regression, by pooling adjacent violators.

use super::forecasts::Point;

/// A run of neighbouring points that share one fitted value.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub from: f64,
    pub to: f64,
    pub n: f64,
    pub hits: f64,
}

impl Block {
    pub fn value(&self) -> f64 {
        self.hits / self.n
    }
}

/// The non-decreasing least-squares fit of `hits / n` on `p`, weighted by `n`.
///
/// The points must ascend in `p` and have positive weight.
pub fn fit(points: impl Iterator<Item = Point>) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for at in points {
        let mut block = Block { from: at.p, to: at.p, n: at.n, hits: at.hits };
        while let Some(last) = blocks.pop_if(|last| last.hits * block.n >= block.hits * last.n) {
            block = Block { from: last.from, to: at.p, n: last.n + block.n, hits: last.hits + block.hits };
        }
        blocks.push(block);
    }
    blocks
}

/// The fitted value at `p`: linear between blocks and level beyond them, as scikit-learn predicts.
pub fn predict(blocks: &[Block], p: f64) -> f64 {
    let next = blocks.partition_point(|block| block.from <= p);
    match (next.checked_sub(1).map(|index| &blocks[index]), blocks.get(next)) {
        (Some(left), Some(right)) if p > left.to => {
            left.value() + (right.value() - left.value()) * (p - left.to) / (right.from - left.to)
        }
        (Some(block), _) | (None, Some(block)) => block.value(),
        (None, None) => p,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{assert_close, forecasts::Forecasts};

    #[test]
    fn predictions_match_scikit_learn() {
        // IsotonicRegression(out_of_bounds="clip").fit(p, y).predict(...)
        let blocks = fit(Forecasts::dozen().points());
        for (p, want) in [(0.0, 0.0), (0.15, 1.0 / 6.0), (0.3, 1.0 / 3.0), (0.7, 0.5), (0.775, 0.625), (1.0, 0.75)] {
            assert_close(predict(&blocks, p), want, 1e-12);
        }
    }
}
