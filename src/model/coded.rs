//! A column of names, each stored once.

use foldhash::HashMap;

/// Each row's name, as a code. The limit on groups keeps the codes within 16 bits.
#[derive(Clone, Default)]
pub struct Coded {
    /// In no particular order. Some may have no row.
    pub names: Vec<String>,
    /// For each row, 1 + the index of its name, or 0 if it has none.
    pub codes: Vec<u16>,
}

impl Coded {
    /// `rows` rows of one name, or of none.
    pub fn constant(name: Option<&str>, rows: usize) -> Self {
        Self { names: name.map(str::to_owned).into_iter().collect(), codes: vec![u16::from(name.is_some()); rows] }
    }

    /// A row's name, if it has one.
    pub fn name(&self, row: u32) -> Option<&str> {
        Some(&self.names[usize::from(self.codes[row as usize]).checked_sub(1)?])
    }

    /// Each name that has rows, with those rows, sorted by name.
    pub fn groups(&self) -> Vec<(&str, Vec<u32>)> {
        self.groups_in(0..self.codes.len() as u32)
    }

    /// The same, with each name's rows in the order in which `order` lists all the rows.
    pub fn groups_in(&self, order: impl Iterator<Item = u32>) -> Vec<(&str, Vec<u32>)> {
        let mut sizes = vec![0; self.names.len() + 1];
        self.codes.iter().for_each(|&code| sizes[usize::from(code)] += 1);
        let mut rows: Vec<Vec<u32>> = sizes.into_iter().map(Vec::with_capacity).collect();
        order.for_each(|row| rows[usize::from(self.codes[row as usize])].push(row));
        let named = self.names.iter().map(String::as_str).zip(rows.into_iter().skip(1));
        let mut groups: Vec<_> = named.filter(|(_, rows)| !rows.is_empty()).collect();
        groups.sort_by(|a, b| a.0.cmp(b.0));
        groups
    }

    /// Adds another column's rows after these. `None` if together they have more than `limit` names.
    pub fn append(&mut self, other: Self, limit: usize) -> Option<()> {
        let known: HashMap<String, usize> = self.names.iter().cloned().zip(1..).collect();
        let mut codes = vec![0];
        for name in other.names {
            let code = known.get(&name).copied().unwrap_or_else(|| {
                self.names.push(name);
                self.names.len()
            });
            codes.push(u16::try_from(code).ok().filter(|_| code <= limit)?);
        }
        self.codes.extend(other.codes.iter().map(|&code| codes[usize::from(code)]));
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_columns_share_their_names() {
        let column =
            |names: [&str; 2], codes: &[u16]| Coded { names: names.map(String::from).into(), codes: codes.into() };
        let mut joined = column(["b", "a"], &[1, 2, 0]);
        joined.append(column(["c", "b"], &[2, 1]), 3).unwrap();
        assert_eq!(joined.groups(), [("a", vec![1]), ("b", vec![0, 3]), ("c", vec![4])]);
        assert!(joined.append(column(["d", "a"], &[1]), 3).is_none());
    }
}
