//! How much input is accepted, and the refusal past each limit.

use crate::error::Error;
use crate::options::catalogue::CLASS;
use crate::question::Question;

pub const INPUT_BYTES: u64 = 4 << 30;
pub const ROWS: u64 = 50_000_000;
pub const ROW_BYTES: usize = 64 << 20;
pub const NESTING: usize = 128;
pub const GROUPS: usize = 10_000;
pub const COLUMNS: usize = 20_000;
pub const MEMBERS: usize = 1_000_000;
/// The most that is unpacked into memory at once, where a format cannot be read as a stream.
pub const HELD_BYTES: u64 = 256 << 20;
/// The most values that NumPy arrays may hold, which are kept in memory.
pub const HELD_VALUES: u64 = 100_000_000;
/// Counts must add up exactly in a double.
pub const COUNTED_ROWS: f64 = 1e15;

const GROUP_FIRST: &str = "Split the file, or group identical rows and add a count column.";

pub fn too_large() -> Error {
    Error::input("it is past the limit of 4 GiB of input (after unpacking)").remedy(GROUP_FIRST)
}

pub fn too_many_members() -> Error {
    Error::input("it is past the limit of 1 million files in a folder or archive").remedy("Name the files to audit.")
}

pub fn too_large_to_hold() -> Error {
    Error::input("it is past the limit of 256 MiB for a Parquet file, workbook or log that is compressed again")
        .remedy("Unpack it first.")
}

pub fn too_many_values() -> Error {
    Error::input("it is past the limit of 100 million values in NumPy arrays")
        .remedy("Save fewer rows, or use Parquet.")
}

pub fn nested_archive() -> Error {
    Error::input("it is an archive inside an archive, and nested archives are not read").remedy("Unpack the outer one.")
}

pub fn too_many_rows() -> Error {
    Error::input("it is past the limit of 50 million rows").remedy(GROUP_FIRST)
}

pub fn row_too_long() -> Error {
    Error::input("a row is past the limit of 64 MiB").remedy("Look for a quote or bracket that is never closed.")
}

pub fn too_deep() -> Error {
    Error::input("the JSON is nested past the limit of 128 levels")
}

pub fn too_many_columns() -> Error {
    Error::input("it is past the limit of 20,000 columns").remedy("Export only the columns that the audit needs.")
}

/// `what` is a plural, such as "classes".
pub fn too_many_groups(what: &str) -> Error {
    Error::unclear(format!("it is past the limit of 10,000 {what}"))
        .remedy("Choose a coarser column, or keep fewer rows with --where.")
}

/// Refuses more series × classes than the limit.
pub fn check_parts(parts: usize) -> Result<(), Error> {
    if parts <= 2 * GROUPS {
        return Ok(());
    }
    Err(Error::unclear("it is past the limit of 20,000 series × classes")
        .remedy("Choose fewer series, or a coarser column with --class; --class \"\" takes none.")
        .asking(Question::open(CLASS.key)))
}
