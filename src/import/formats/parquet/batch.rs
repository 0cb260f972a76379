//! Some rows of one column, as cells.

use crate::frame::{Cell, Numeral};
use crate::import::json::{Node, Tape};
use parquet::data_type::ByteArray;

/// Longer texts go through JSON, which has a limit on its size. A dictionary could repeat a huge one in every row.
const TEXT_BYTES: usize = 256;

/// The commonest flat columns keep their values. Any other is a JSON list, so that its cells and lists are those of
/// any JSON table.
pub enum Batch {
    Doubles(Vec<Option<f64>>),
    Booleans(Vec<Option<bool>>),
    Texts(Vec<Option<ByteArray>>),
    Json { json: Vec<u8>, tape: Box<Tape>, tokens: Vec<u32> },
}

impl Default for Batch {
    fn default() -> Self {
        Self::Booleans(Vec::new())
    }
}

impl Batch {
    pub fn of_json(json: Vec<u8>) -> Self {
        let mut tape = Box::<Tape>::default();
        let tokens = tape.whole(&json).into_iter().flat_map(Node::items).map(Node::index).collect();
        Self::Json { json, tape, tokens }
    }

    /// Whether [`Self::Texts`] can hold it.
    pub fn is_short_text(value: &ByteArray) -> bool {
        value.len() <= TEXT_BYTES && (value.data().is_ascii() || value.as_utf8().is_ok())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Doubles(values) => values.len(),
            Self::Booleans(values) => values.len(),
            Self::Texts(values) => values.len(),
            Self::Json { tokens, .. } => tokens.len(),
        }
    }

    #[inline]
    pub fn cell(&self, row: usize) -> Cell<'_> {
        let cell = match self {
            Self::Doubles(values) => values.get(row).and_then(|value| Numeral::binary((*value)?)).map(Cell::Number),
            Self::Booleans(values) => values.get(row).and_then(|value| value.map(Cell::from_boolean)),
            Self::Texts(values) => values.get(row).and_then(Option::as_ref).map(|text| Cell::from_text(text.data())),
            Self::Json { json, tape, tokens } => {
                tokens.get(row).map(|&token| Cell::from_json(tape.root(json).at(token)))
            }
        };
        cell.unwrap_or(Cell::Missing)
    }
}
