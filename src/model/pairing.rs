//! Finds the rows that two series share.

use super::predictions::Rows;

/// A row's index in the first series, and its partner's in the second.
pub type RowPair = [u32; 2];

/// Whether so many pairs make two series of these lengths paired: at least half of the shorter one has a partner.
pub fn are_enough(pairs: usize, lengths: [usize; 2]) -> bool {
    pairs * 2 >= lengths[0].min(lengths[1])
}

/// The rows of `one_table`, or else those of the same item if at least half of the shorter series has a partner.
///
/// An item may repeat only in a series with clusters. Its repeats then pair in the order of the file.
pub fn shared_rows(both: [&Rows; 2], one_table: bool) -> Option<Vec<RowPair>> {
    let keyed = |rows: &Rows| {
        let key = |row: usize| {
            if one_table { rows.places.get(row).map(|&place| place.into()) } else { rows.items.get(row).copied() }
        };
        let mut keyed: Vec<(u64, u32)> =
            rows.all().filter_map(|row| Some((key(row as usize).filter(|&key| key != 0)?, row))).collect();
        keyed.sort_unstable();
        (!rows.clusters.is_empty() || keyed.windows(2).all(|pair| pair[0].0 != pair[1].0)).then_some(keyed)
    };
    let (first, second) = (keyed(both[0])?, keyed(both[1])?);
    let mut others = second.iter().peekable();
    let partner = |&(key, row): &(u64, u32)| {
        while others.next_if(|other| other.0 < key).is_some() {}
        others
            .next_if(|other| other.0 == key && both[1].count(other.1) == both[0].count(row))
            .map(|other| [row, other.1])
    };
    let pairs: Vec<RowPair> = first.iter().filter_map(partner).collect();
    let enough = one_table || are_enough(pairs.len(), [both[0].len(), both[1].len()]);
    (enough && !pairs.is_empty()).then_some(pairs)
}
