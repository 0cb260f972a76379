//! A few wide vectors lie in a space of as few dimensions, where sums of them cost far less.

/// A squared length this small beside the vector's own is rounding error.
const NOTHING: f64 = 1e-14;

/// Adds in eight separate lanes, which the processor can work on at once.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}

/// The same vectors in coordinates of the space that they span, up to a common scale, and their new width.
/// Every angle between sums of them is kept. The coordinates are the pivoted Cholesky factor of their Gram matrix.
pub fn in_own_span(first: &[f64], second: &[f64], width: usize) -> (Vec<f64>, usize) {
    let largest = first.iter().chain(second).fold(0.0, |largest: f64, value| largest.max(value.abs()));
    let scaled: Vec<f64> = first.iter().chain(second).map(|value| value / largest).collect();
    let rows: Vec<&[f64]> = scaled.chunks_exact(width).collect();
    let lengths: Vec<f64> = rows.iter().map(|row| dot(row, row)).collect();
    // Each row's coordinates so far, and the part of its squared length that they leave over.
    let (mut coordinates, mut left) = (vec![Vec::new(); rows.len()], lengths.clone());
    while let Some(pivot) =
        (0..rows.len()).filter(|&row| left[row] > NOTHING * lengths[row]).max_by(|&a, &b| left[a].total_cmp(&left[b]))
    {
        let (known, length) = (coordinates[pivot].clone(), left[pivot].sqrt());
        for (row, own) in coordinates.iter_mut().enumerate() {
            let value = (dot(rows[row], rows[pivot]) - dot(own, &known)) / length;
            own.push(value);
            left[row] -= value * value;
        }
        left[pivot] = 0.0;
    }
    (coordinates.concat(), coordinates[0].len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{assert_close, divergence::Divergence, permutation::Groups, rng::Rng};

    #[test]
    fn every_relabelling_keeps_its_cosine() {
        let mut rng = Rng::stream(1, "test", 0);
        let mut values: Vec<f64> = (0..7 * 101).map(|_| 1e200 * (0.3 + rng.normal())).collect();
        values.extend_from_within(..101);
        let (first, second) = values.split_at(4 * 101);
        let (reduced, width) = in_own_span(first, second, 101);
        assert_eq!(width, 7);
        let full = Groups::new(first, second, 101, Divergence::Cosine, false).exact_null();
        let short = Groups::new(&reduced[..28], &reduced[28..], 7, Divergence::Cosine, false).exact_null();
        full.into_iter().zip(short).for_each(|(full, short)| assert_close(short, full, 1e-14));
    }
}
