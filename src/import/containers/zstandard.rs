//! Zstandard data of any number of frames. `ruzstd`'s own reader stops after the first.

use crate::limits;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use std::io::{self, BufRead, Read};

pub struct Frames<R> {
    packed: R,
    decoder: FrameDecoder,
    in_frame: bool,
}

fn damaged(cause: &'static str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

/// The cause in plain words, unless reading the packed bytes gave one of our own errors.
fn explain(error: FrameDecoderError) -> io::Error {
    let mut causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    let reading = causes.find_map(|cause| cause.downcast_ref::<io::Error>());
    if let Some(own) = reading.and_then(|error| error.get_ref()?.downcast_ref::<crate::Error>()) {
        return io::Error::other(own.clone());
    }
    damaged(match error {
        FrameDecoderError::WindowSizeTooBig { .. } => "its window is past the limit of 128 MiB",
        FrameDecoderError::DictNotProvided { .. } => "it needs a dictionary",
        _ if reading.is_some() => "it ends inside a frame",
        _ => "a frame is not valid",
    })
}

impl<R: BufRead> Frames<R> {
    pub fn new(packed: R) -> Self {
        Self { packed, decoder: FrameDecoder::new(), in_frame: false }
    }

    fn start_frame(&mut self) -> io::Result<()> {
        match self.decoder.reset(&mut self.packed) {
            Ok(()) if self.decoder.content_size() > limits::INPUT_BYTES => {
                return Err(io::Error::other(limits::too_large()));
            }
            Ok(()) => self.in_frame = true,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                if io::copy(&mut self.packed.by_ref().take(length.into()), &mut io::sink())? < length.into() {
                    return Err(damaged("it ends inside a frame"));
                }
            }
            Err(error) => return Err(explain(error)),
        }
        Ok(())
    }
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.in_frame {
                if self.packed.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.start_frame()?;
            } else if self.decoder.can_collect() > 0 {
                return self.decoder.read(buffer);
            } else if !self.decoder.is_finished() {
                self.decoder.decode_blocks(&mut self.packed, BlockDecodingStrategy::UptoBlocks(1)).map_err(explain)?;
            } else {
                self.in_frame = false;
                let recorded = self.decoder.get_checksum_from_data();
                if recorded.is_some() && recorded != self.decoder.get_calculated_checksum() {
                    return Err(damaged("its checksum does not match"));
                }
            }
        }
    }
}
