//! Splits a class list's text into rows and cells.

use std::collections::HashMap;

use crate::{
    domain::names::{is_control, is_zero_width_space},
    wire::{Code, Problem},
};

const MOST_COLUMNS: usize = 1000;

/// A line that is not blank.
pub(super) struct Row {
    /// From 1.
    pub line: u32,
    /// Trimmed, with single spaces. A column that is empty all the way down is left out.
    pub cells: Vec<String>,
    /// Whether an empty line comes next.
    pub before_gap: bool,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// Splits text into cells by whichever separator it uses, if any.
pub(super) fn rows(text: &str) -> Result<Vec<Row>, Problem> {
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{b}', '\u{2028}'], "\n").replace(['，', '、'], ",");
    // Excel's note of the separator is blanked, not removed, so that lines keep their numbers.
    let text = match text.split_once('\n') {
        Some((note, rest)) if note.len() == 5 && note.starts_with("sep=") => format!("\n{rest}"),
        _ => text.replace('；', ";"),
    };
    // A name may hold a comma, so a separator is one that at least half of the lines have. Where two
    // qualify, the one that is rarer in names wins.
    let is_table = |rows: &Vec<Row>| 2 * rows.iter().filter(|row| row.cells.len() > 1).count() >= rows.len();
    let mut tables = [b'\t', b';', b',', b'|'].into_iter().map(|separator| split(&text, separator));
    let mut rows = tables.find(is_table).unwrap_or_else(|| split(&text, 0));

    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    if width > MOST_COLUMNS {
        return Err(Code::BadRequest.because(format!("a list has at most {MOST_COLUMNS} columns, not {width}")));
    }
    let mut is_used = vec![false; width];
    for (column, cell) in rows.iter().flat_map(|row| row.cells.iter().enumerate()) {
        is_used[column] |= !cell.is_empty();
    }
    for row in &mut rows {
        let mut columns = is_used.iter();
        row.cells.retain(|_| columns.next() == Some(&true));
    }
    Ok(rows)
}

fn split(text: &str, separator: u8) -> Vec<Row> {
    // A quote that is never closed would swallow every line after it.
    let quotes_close = text.matches('"').count().is_multiple_of(2);
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .quoting(quotes_close)
        .from_reader(text.as_bytes());
    let mut rows: Vec<Row> = Vec::new();
    let mut next_line = 1;
    for record in reader.records().flatten() {
        let Some(start) = record.position() else { continue };
        let blank_lines = text.as_bytes()[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        let line = start.line() as u32 + blank_lines as u32;
        let row = Row { line, cells: record.iter().map(clean_cell).collect(), before_gap: false };
        if row.filled().next().is_some() {
            if let Some(above) = rows.last_mut() {
                above.before_gap = line > next_line;
            }
            next_line = line + 1 + record.as_slice().matches('\n').count() as u32;
            rows.push(row);
        }
    }
    rows
}

/// Drops invisible characters, and makes each run of spaces or control characters one space.
fn clean_cell(cell: &str) -> String {
    let is_gap = |letter: char| letter.is_whitespace() || is_control(letter);
    let cell = cell.replace(is_zero_width_space, "");
    let cell = cell.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    // The reader keeps the quotes of a cell that begins with a space.
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.contains('"') => inner.trim().to_owned(),
        _ => cell,
    }
}

/// The number of filled cells that most rows have.
pub(super) fn usual_width(rows: &[Row]) -> usize {
    let mut counts = HashMap::new();
    for row in rows {
        *counts.entry(row.filled().count()).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(width, count)| (count, width)).map_or(0, |(width, _)| width)
}
