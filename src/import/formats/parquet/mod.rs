use super::found::Found;
use super::glimpse::Glimpse;
use crate::error::{Error, Result};
use crate::options::Options;

pub fn open<'a>(glimpse: &Glimpse<'a>, _: &Options) -> Result<Option<Found<'a>>> {
    let error = Error::input("it is a Parquet file").remedy("Export the table as CSV or JSON Lines.");
    Ok(glimpse.head.starts_with(b"PAR1").then(|| Found::no_data(error)))
}
