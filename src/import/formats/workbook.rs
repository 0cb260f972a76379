//! Excel and OpenDocument workbooks: xlsx, xls and ods.

use super::found::{Found, Sheet};
use super::glimpse::Glimpse;
use super::grid::{Grid, Header, SAMPLE};
use super::json::number_text;
use crate::error::{Error, Result};
use crate::frame::Columns;
use crate::import::containers::seekable;
use crate::import::source::{Seeker, Source, bytes_at};
use crate::import::table::{Record, Rows, Table, Visit};
use crate::limits;
use crate::notice::{Notice, quoted};
use crate::options::Options;
use crate::text::decode;
use calamine::{Data, ExcelDateTime, Ods, Reader, SheetType, Sheets, Xls, Xlsx};
use std::cell::RefCell;
use std::rc::Rc;

/// How an OLE compound file starts: an xls workbook, or an encrypted xlsx one.
const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

type Book<'a> = Sheets<Seeker<'a>>;

pub fn open<'a>(glimpse: &Glimpse<'a>, _: &Options) -> Result<Option<Found<'a>>> {
    glimpse.check_archive(&["[Content_Types].xml", "_rels/", "docProps/", "xl/"], "xlsx workbook")?;
    glimpse.check_archive(&["mimetype"], "ods workbook")?;
    let is_ods = |mimetype| bytes_at(mimetype, 0, 100).is_ok_and(|text| decode(&text).contains("spreadsheet"));
    let kind = if glimpse.member("xl/workbook.xml").is_some() {
        "xlsx"
    } else if glimpse.member("mimetype").is_some_and(|member| is_ods(member)) {
        "ods"
    } else if glimpse.head.starts_with(COMPOUND) {
        "xls"
    } else {
        return Ok(None);
    };
    check_size(glimpse, kind)?;
    let file = Seeker::new(seekable(&glimpse.source)?);
    let book = match kind {
        "xlsx" => Xlsx::new(file).map(Sheets::Xlsx).map_err(calamine::Error::from),
        "ods" => Ods::new(file).map(Sheets::Ods).map_err(calamine::Error::from),
        _ => Xls::new(file).map(Sheets::Xls).map_err(calamine::Error::from),
    };
    let book = match book {
        Ok(book) => Rc::new(RefCell::new(book)),
        Err(error) if kind == "xls" => return compound_fault(glimpse, &error).map(Some),
        Err(error) => return Err(fault(kind, &error)),
    };
    let mut names = book.borrow().sheets_metadata().to_vec();
    names.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let sheets = names.into_iter().map(|sheet| SheetRows::open(book.clone(), kind, sheet.name));
    Ok(Some(Found::Sheets(sheets.collect::<Result<_>>()?)))
}

/// All but an xlsx workbook's sheets is held in memory. The members are read through once, since the sizes that an
/// archive declares may be false.
fn check_size(glimpse: &Glimpse<'_>, kind: &str) -> Result<()> {
    let parts = || glimpse.members().filter(|member| member.path.ends_with(".xml"));
    let held = parts().filter(|member| !member.path.starts_with("xl/worksheets/")).map(Source::size).sum();
    if limits::HELD_BYTES < if kind == "xls" { glimpse.source.size() } else { held } {
        let error = Error::input(format!("the {kind} workbook is past the limit of 256 MiB of unpacked text"));
        return Err(error.remedy("Save the sheet as CSV."));
    }
    parts().try_for_each(|member| member.check().map_err(|error| error.within(&format!("in this {kind} workbook"))))
}

fn encrypted() -> Error {
    Error::input("the workbook is encrypted").remedy("Save a copy without the password.")
}

fn fault(kind: &str, error: &calamine::Error) -> Error {
    use calamine::{Error as Any, OdsError, XlsError};
    if matches!(error, Any::Xls(XlsError::Password) | Any::Ods(OdsError::Password)) {
        return encrypted();
    }
    Error::input(format!("the {kind} workbook is cut off or damaged ({})", quoted(&error.to_string())))
        .remedy("Copy it again, or save the sheet as CSV.")
}

/// A compound file names its streams in UTF-16, and they tell what it is if it is no readable xls workbook.
fn compound_fault<'a>(glimpse: &Glimpse<'a>, error: &calamine::Error) -> Result<Found<'a>> {
    let bytes = bytes_at(&*glimpse.source, 0, limits::HELD_BYTES)?;
    let has_stream = |name: &str| {
        let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
        memchr::memmem::find(&bytes, &name).is_some()
    };
    if has_stream("EncryptedPackage") {
        Err(encrypted())
    } else if has_stream("WordDocument") || has_stream("PowerPoint Document") {
        let error = Error::input("it is a Word or PowerPoint document");
        Ok(Found::no_data(error.remedy("Use the data behind it, as CSV or JSON.")))
    } else {
        Err(fault("xls", error))
    }
}

struct SheetRows<'a> {
    book: Rc<RefCell<Book<'a>>>,
    kind: &'static str,
    name: String,
    /// The sheet's columns that the table takes up. Notes beside it are no part of it.
    span: std::ops::Range<usize>,
    grid: Grid,
}

impl<'a> SheetRows<'a> {
    fn open(book: Rc<RefCell<Book<'a>>>, kind: &'static str, name: String) -> Result<Sheet<'a>> {
        let mut records: Vec<Vec<String>> = Vec::new();
        each_row(&mut book.borrow_mut(), kind, &name, &mut |_, cells| {
            records.push(cells.iter().map(|cell| cell.trim().to_owned()).collect());
            Ok(records.len() < SAMPLE)
        })?;
        let mut header = Header::find(&records);
        let table = records.get(header.above_rows.saturating_sub(usize::from(!header.absent))..).unwrap_or_default();
        let named = table.first().and_then(|first| first.iter().position(|cell| !cell.is_empty())).unwrap_or(0);
        let span = named..header.names.len().max(named);
        if header.absent {
            header.names.truncate(span.len());
        } else {
            header.names.drain(..span.start);
        }
        let grid = Grid::new(header, false);
        let columns = grid.column_names();
        Ok(Sheet { name: name.clone(), table: Table::new(Self { book, kind, name, span, grid }, &columns) })
    }
}

impl Rows for SheetRows<'_> {
    fn describe(&self) -> String {
        format!("sheet {} of an {} workbook", quoted(&self.name), self.kind)
    }

    fn each(&mut self, columns: &mut Columns, visit: &mut Visit<'_>) -> Result<()> {
        let (mut record, mut above) = (Record::default(), 0..self.grid.header.above_rows);
        self.grid.rewind();
        each_row(&mut self.book.borrow_mut(), self.kind, &self.name, &mut |line, cells| {
            if above.next().is_some() {
                return Ok(true);
            }
            record.clear();
            record.line = line;
            cells.iter().take(self.span.end).skip(self.span.start).for_each(|cell| record.push(cell.as_bytes()));
            self.grid.take(&record, columns, visit)
        })
    }

    fn notices(&self) -> Vec<Notice> {
        self.grid.notices()
    }
}

/// Takes a row's number and its cells from column A to the last that is filled, and answers whether to go on.
type VisitCells<'a> = dyn FnMut(u64, &[String]) -> Result<bool> + 'a;

/// Gives `visit` each row that holds anything. An xlsx sheet is streamed; the other kinds are in memory already.
fn each_row(book: &mut Book<'_>, kind: &str, sheet: &str, visit: &mut VisitCells<'_>) -> Result<()> {
    let (mut cells, mut current) = (Vec::new(), 0);
    let mut take = |row: u64, column: usize, value: &Data| {
        if row != current && !cells.is_empty() && !visit(current + 1, &std::mem::take(&mut cells))? {
            return Ok(false);
        }
        current = row;
        let text = text(value);
        if !text.is_empty() {
            if column >= limits::COLUMNS {
                return Err(limits::too_many_columns());
            }
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
        }
        Ok(true)
    };
    if let Sheets::Xlsx(book) = book {
        let damaged = |error: calamine::XlsxError| fault(kind, &error.into());
        let mut reader = book.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            if !take(row.into(), column as usize, &cell.get_value().clone().into())? {
                return Ok(());
            }
        }
    } else {
        let range = book.worksheet_range(sheet).map_err(|error| fault(kind, &error))?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            if !take(u64::from(top) + row as u64, left as usize + column, value)? {
                return Ok(());
            }
        }
    }
    take(u64::MAX, 0, &Data::Empty).map(drop)
}

/// A cell as CSV would hold it. A percentage is stored as its share, and stays so.
fn text(value: &Data) -> String {
    match value {
        Data::Empty => String::new(),
        Data::Int(number) => number.to_string(),
        Data::Float(number) => number_text(*number),
        Data::Bool(value) => value.to_string(),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => text.clone(),
        Data::DateTime(time) => date(time),
        Data::Error(error) => error.to_string(),
    }
}

fn date(time: &ExcelDateTime) -> String {
    /// The days from Excel's first date to the year 10000.
    const DAYS: f64 = 2_958_466.0;
    if !time.is_datetime() || !(1.0..DAYS).contains(&time.as_f64()) {
        return number_text(time.as_f64());
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
    }
}
