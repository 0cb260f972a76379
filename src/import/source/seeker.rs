//! A source as `Read + Seek`, which is how the crates for archives and workbooks take a file.

use super::bytes::{Shared, bytes_at};
use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

const BLOCK: u64 = 1 << 18;

/// Clones have their own positions and share the block read last, so an archive's small members cost few reads.
#[derive(Clone)]
pub struct Seeker<'a> {
    source: Shared<'a>,
    block: Rc<RefCell<Block>>,
    position: u64,
}

#[derive(Default)]
struct Block {
    start: u64,
    bytes: Vec<u8>,
}

impl<'a> Seeker<'a> {
    pub fn new(source: Shared<'a>) -> Self {
        Self { source, block: Rc::default(), position: 0 }
    }

    pub fn at(&self, position: u64) -> Self {
        Self { position, ..self.clone() }
    }
}

impl Read for Seeker<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.source.size() {
            return Ok(0);
        }
        let (mut block, start) = (self.block.borrow_mut(), self.position / BLOCK * BLOCK);
        if block.start != start || block.bytes.is_empty() {
            *block = Block { start, bytes: bytes_at(&*self.source, start, BLOCK).map_err(io::Error::other)? };
        }
        let count = block.bytes.get((self.position - start) as usize..).unwrap_or_default().read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Seeker<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.source.size().checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
