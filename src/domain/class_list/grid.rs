//! The rows and cells of a class list, whichever kind of file they came from, and the limits on their size.

use std::collections::BTreeSet;

use crate::{
    domain::{
        names::{is_control, is_zero_width_space},
        tournament::MOST_ENTRANTS,
    },
    wire::{Code, Problem},
};

pub(super) const MOST_CELLS: usize = 250_000;
/// The text of all cells together, in bytes. A workbook can put one long text in any number of cells.
pub(super) const MOST_TEXT: usize = 8 << 20;
const MOST_ROWS: usize = 2 * MOST_ENTRANTS;
const MOST_COLUMNS: usize = 1000;
/// What is kept of a cell, in characters: more than any name, even with our own sheets' apostrophes.
const LONGEST_CELL: usize = 160;

/// A cell that holds something, at its place in the file.
pub(super) struct Cell {
    /// From 1.
    line: u32,
    column: usize,
    text: String,
}

/// Counts the cells of one file as they are read, so that reading stops at the limit.
#[derive(Default)]
pub(super) struct CellCounter {
    cells: usize,
    bytes: usize,
}

impl CellCounter {
    /// None if the cell is blank.
    pub(super) fn cell(&mut self, line: u32, column: usize, raw: &str) -> Result<Option<Cell>, Problem> {
        self.cells += usize::from(!raw.is_empty());
        self.bytes += raw.len();
        if self.cells > MOST_CELLS {
            return Err(too_many_cells());
        }
        if self.bytes > MOST_TEXT {
            return Err(too_much_text());
        }
        let text = cleaned(raw);
        Ok((!text.is_empty()).then_some(Cell { line, column, text }))
    }
}

/// A line that is not blank.
pub(super) struct Row {
    /// From 1.
    pub line: u32,
    /// Up to the last that holds something.
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// Lays cells out, without the rows and columns that are empty all the way.
pub(super) fn rows_of(cells: &[Cell]) -> Result<Vec<Row>, Problem> {
    let lines = Vec::from_iter(BTreeSet::from_iter(cells.iter().map(|cell| cell.line)));
    let columns = Vec::from_iter(BTreeSet::from_iter(cells.iter().map(|cell| cell.column)));
    if lines.len() > MOST_ROWS {
        return Err(too_many_names(lines.len()));
    }
    if columns.len() > MOST_COLUMNS {
        return Err(too_large(format!("a list has at most {MOST_COLUMNS} columns, not {}", columns.len())));
    }
    let mut rows = Vec::from_iter(lines.iter().map(|&line| Row { line, cells: Vec::new() }));
    let mut laid_out = 0;
    for cell in cells {
        let row = &mut rows[lines.partition_point(|&line| line < cell.line)].cells;
        let column = columns.partition_point(|&column| column < cell.column);
        let added = (column + 1).saturating_sub(row.len());
        laid_out += added;
        if laid_out > MOST_CELLS {
            return Err(too_many_cells());
        }
        row.resize(row.len() + added, String::new());
        row[column].clone_from(&cell.text);
    }
    Ok(rows)
}

pub(super) fn width(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
}

/// The cells of a column that hold something.
pub(super) fn filled_cells(rows: &[Row], column: usize) -> impl Iterator<Item = &str> + Clone {
    rows.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
}

/// Whether a test holds for more than half of the items.
pub(super) fn most<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> bool) -> bool {
    items.into_iter().map(|item| if holds(item) { 1 } else { -1 }).sum::<isize>() > 0
}

pub(super) fn median<T: Ord + Copy + Default>(items: impl Iterator<Item = T>) -> T {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.get(items.len() / 2).copied().unwrap_or_default()
}

/// Drops invisible characters, and makes each run of spaces or control characters one space.
fn cleaned(raw: &str) -> String {
    let is_gap = |letter: char| letter.is_whitespace() || is_control(letter);
    let visible = raw.replace(is_zero_width_space, "");
    let words = visible.split(is_gap).filter(|word| !word.is_empty());
    let letters = words.flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    String::from_iter(letters.take(LONGEST_CELL)).trim_end().to_owned()
}

pub(super) fn too_many_names(count: usize) -> Problem {
    Code::BadRequest
        .because(format!("a list holds at most {MOST_ENTRANTS} names, and this has {count} lines"))
        .with_cause("list_too_long")
        .with_value("most", MOST_ENTRANTS)
}

pub(super) fn too_many_cells() -> Problem {
    too_large(format!("a list has at most {MOST_CELLS} cells, counting the empty ones between"))
}

pub(super) fn too_much_text() -> Problem {
    too_large(format!("a list's cells hold at most {} MiB of text", MOST_TEXT >> 20))
}

pub(super) fn too_large(limit: String) -> Problem {
    Code::BadRequest.because(format!("{limit}: copy the names and paste them")).with_cause("list_too_large")
}

/// `what` is such as "a web page".
pub(super) fn not_a_list(what: &str) -> Problem {
    Code::BadRequest
        .because(format!("this is {what}: save it as CSV, or copy the names and paste them"))
        .with_cause("list_format")
}
