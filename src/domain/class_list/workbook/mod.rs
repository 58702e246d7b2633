//! Reads the cells of `.xlsx`, `.xls` and `.ods` files, through calamine.
//!
//! A small file can make calamine allocate gigabytes, and a failed allocation ends the process. So each format is first
//! measured, and stripped of what holds no values, in `package`, `ods` and `xls`.

mod ods;
mod package;
mod refusals;
mod xls;

use std::io::Cursor;

use calamine::{
    Data, DataRef, Ods, OdsError, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx, XlsxError,
};

pub(crate) use self::refusals::damaged;
use self::refusals::{MOST_SHEETS, locked, too_many_sheets};
use super::grid::{Cell, CellCounter, MOST_CELLS, not_a_list, too_many_cells};
use crate::wire::Problem;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

type File = Cursor<Vec<u8>>;

pub(super) struct Sheet {
    pub name: String,
    pub cells: Vec<Cell>,
}

pub(super) fn is_workbook(file: &[u8]) -> bool {
    file.starts_with(ZIP) || file.starts_with(COMPOUND_FILE)
}

/// The sheets that are not hidden, and hold something.
pub(super) fn sheets(file: &[u8]) -> Result<Vec<Sheet>, Problem> {
    if file.starts_with(COMPOUND_FILE) {
        return each_sheet(open_xls(file)?, laid_out_cells);
    }
    let package = package::repacked(file)?;
    match package.is_open_document {
        true => each_sheet(open_ods(package.file)?, laid_out_cells),
        false => each_sheet(open_xlsx(package.file)?, streamed_cells),
    }
}

fn open_xls(file: &[u8]) -> Result<Xls<File>, Problem> {
    let mut options = XlsOptions::default();
    options.max_cells = MOST_CELLS;
    Xls::new_with_options(xls::stripped(file)?, options).map_err(|error| match error {
        XlsError::CellLimitExceeded { .. } => too_many_cells(),
        error => damaged(error),
    })
}

fn open_ods(file: File) -> Result<Ods<File>, Problem> {
    Ods::new(file).map_err(|error| match error {
        OdsError::Password => locked(),
        OdsError::InvalidMime(_) | OdsError::Io(_) => not_a_list("a document, not a workbook"),
        error => damaged(error),
    })
}

fn open_xlsx(file: File) -> Result<Xlsx<File>, Problem> {
    match Xlsx::new(file) {
        Ok(book) if !book.sheets_metadata().is_empty() => Ok(book),
        Err(XlsxError::Xml(error)) => Err(damaged(error)),
        _ => Err(not_a_list("a document, or a workbook that is not .xlsx, .xls or .ods")),
    }
}

fn each_sheet<Book: Reader<File>>(
    mut book: Book,
    cells_of: impl Fn(&mut Book, &str, &mut CellCounter) -> Result<Vec<Cell>, Problem>,
) -> Result<Vec<Sheet>, Problem> {
    if book.sheets_metadata().len() > MOST_SHEETS {
        return Err(too_many_sheets());
    }
    let is_shown =
        |sheet: &&calamine::Sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible;
    let names = Vec::from_iter(book.sheets_metadata().iter().filter(is_shown).map(|sheet| sheet.name.clone()));
    let mut counter = CellCounter::default();
    let mut sheets = Vec::new();
    for name in names {
        let cells = cells_of(&mut book, &name, &mut counter)?;
        sheets.extend((!cells.is_empty()).then_some(Sheet { name, cells }));
    }
    Ok(sheets)
}

/// One cell at a time, so a cell that is far away costs no more than any other.
fn streamed_cells(book: &mut Xlsx<File>, name: &str, counter: &mut CellCounter) -> Result<Vec<Cell>, Problem> {
    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    let mut cells = Vec::new();
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let (row, column) = cell.get_position();
        let (line, column) = (row.saturating_add(1), column as usize);
        cells.extend(match cell.get_value() {
            DataRef::SharedString(text) => counter.cell(line, column, text)?,
            value => counter.cell(line, column, &Data::from(value.clone()).to_string())?,
        });
    }
    Ok(cells)
}

/// For the formats whose sheets calamine lays out whole.
fn laid_out_cells<Book>(book: &mut Book, name: &str, counter: &mut CellCounter) -> Result<Vec<Cell>, Problem>
where
    Book: Reader<File, Error: std::fmt::Display>,
{
    let range = book.worksheet_range(name).map_err(damaged)?;
    let top = range.start().map_or(0, |(row, _)| row);
    let mut cells = Vec::new();
    for (row, column, value) in range.used_cells() {
        cells.extend(counter.cell(top + row as u32 + 1, column, &value.to_string())?);
    }
    Ok(cells)
}
