//! The pieces that a JSON value is parsed into.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Null,
    True,
    False,
    Number,
    /// Python's `NaN`, `Infinity` or `-Infinity`.
    NotFinite,
    /// A string without escapes.
    Plain,
    Escaped,
    Array,
    Object,
}

/// A value's bytes (for a string, those inside the quotes) and the token after its last descendant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    pub next: u32,
}

/// Equality of short names. `==` calls `memcmp`, which in WebAssembly is a slow loop over bytes.
#[inline(always)]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        length if length != b.len() => false,
        0..4 => a.iter().zip(b).all(|(a, b)| a == b),
        4..8 => a.first_chunk::<4>() == b.first_chunk() && a.last_chunk::<4>() == b.last_chunk(),
        8..=16 => a.first_chunk::<8>() == b.first_chunk() && a.last_chunk::<8>() == b.last_chunk(),
        _ => {
            let mut words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
            words.all(|(a, b)| a == b) && a.last_chunk::<8>() == b.last_chunk()
        }
    }
}
