//! The top few levels of a file's first JSON object, from which its format is told.

use super::stream::Stream;
use super::token::Kind;
use crate::error::{Error, Result};
use crate::import::source::Source;
use crate::notice::cut_short;
use crate::text::decode;

const DEPTH: usize = 4;
/// Members listed for one object, and entries in all.
const MEMBERS: usize = 300;
const ENTRIES: usize = 30_000;

pub enum Shape {
    Scalar(String),
    Object,
    /// `first` is the kind of the first item, and `keys` are that item's keys.
    Array {
        length: u64,
        first: Option<Kind>,
        keys: Vec<String>,
    },
}

pub struct Entry {
    pub path: Vec<String>,
    pub shape: Shape,
}

#[derive(Default)]
pub struct Outline {
    pub entries: Vec<Entry>,
    /// Whether another value follows the first, as in JSON Lines.
    pub followed: bool,
    pub spans_lines: bool,
    /// What ended the outline early. The keys before it may still tell a saved report, whose lists can pass the limit
    /// on a row.
    pub broken: Option<Error>,
}

impl Outline {
    /// Reads the first object, but stops at the first array for which `enough` holds.
    pub fn of(source: &dyn Source, enough: fn(&Entry) -> bool) -> Result<Self> {
        let (mut outline, mut stream) = (Self::default(), Stream::open(source)?);
        stream.peek()?;
        let first_line = stream.line();
        match outline.object(&mut stream, &[], enough) {
            Ok(whole) => {
                outline.spans_lines = stream.line() > first_line;
                outline.followed = whole && stream.peek()?.is_some();
            }
            Err(error) => outline.broken = Some(error),
        }
        Ok(outline)
    }

    fn object(&mut self, stream: &mut Stream<'_>, parent: &[String], enough: fn(&Entry) -> bool) -> Result<bool> {
        let mut members = 0;
        stream.members(|stream, key| {
            members += 1;
            if (members > MEMBERS && !parent.is_empty()) || parent.len() >= DEPTH || self.entries.len() >= ENTRIES {
                return stream.skip();
            }
            let path = [parent, &[key]].concat();
            match stream.peek()? {
                Some(b'{') => {
                    self.entries.push(Entry { path: path.clone(), shape: Shape::Object });
                    self.object(stream, &path, enough)
                }
                Some(b'[') => self.array(stream, path, enough),
                _ => {
                    let value = stream.value()?;
                    let text = cut_short(&value.text().unwrap_or_else(|| decode(value.raw()).into_owned()), 600);
                    self.entries.push(Entry { path, shape: Shape::Scalar(text) });
                    Ok(true)
                }
            }
        })
    }

    fn array(&mut self, stream: &mut Stream<'_>, path: Vec<String>, enough: fn(&Entry) -> bool) -> Result<bool> {
        let mut entry = Entry { path, shape: Shape::Array { length: 0, first: None, keys: Vec::new() } };
        let whole = stream.items(|stream| {
            let item = stream.value()?;
            if let Shape::Array { length, first, keys } = &mut entry.shape {
                *length += 1;
                if first.is_none() {
                    *first = Some(item.kind());
                    *keys = item.members().filter_map(|(key, _)| key.text()).collect();
                    return Ok(!enough(&entry));
                }
            }
            Ok(true)
        });
        self.entries.push(entry);
        whole
    }

    pub fn get(&self, path: &[&str]) -> Option<&Shape> {
        self.entries.iter().rfind(|entry| entry.path == path).map(|entry| &entry.shape)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(&[key]).is_some()
    }

    /// The members of the object at `parent`, with their keys.
    pub fn under<'a>(&'a self, parent: &'a [String]) -> impl Iterator<Item = (&'a str, &'a Entry)> {
        self.entries.iter().filter_map(move |entry| {
            let (key, rest) = entry.path.split_last()?;
            (rest == parent).then_some((key.as_str(), entry))
        })
    }
}
