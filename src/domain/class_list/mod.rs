//! Reads a class list as a grid, ticks the names that it guesses, and points at the cells that it doubts.
//!
//! `delimited` and `workbook` give cells, `guess` chooses among them, and `odd_rows` and `doubts` check that choice.

mod delimited;
mod doubts;
mod entries;
mod grid;
mod guess;
mod looks;
mod odd_rows;
mod own_sheets;
mod words;
mod workbook;

use std::collections::{BTreeSet, HashSet};

pub(crate) use self::workbook::damaged;
use self::{
    entries::Entry,
    grid::{Row, filled_cells, rows_of, too_many_names, width},
    guess::MOST_PARTS,
};
use crate::{
    domain::{names::checked_name, tournament::MOST_ENTRANTS},
    wire::{ClassList, Code, Doubt, ListChoices, ListEntry, ListGrid, ListRow, Problem, Skip, SkippedLine},
};

/// How much of a cell or a skipped line is shown.
const EXCERPT_LENGTH: usize = 80;

/// The one sheet that is read, and what the file says of it.
#[derive(Default)]
struct Source {
    rows: Vec<Row>,
    sheets: Vec<String>,
    sheet: Option<u32>,
    encoding: Option<&'static str>,
    is_encoding_in_doubt: bool,
}

pub(crate) fn read_class_list(file: &[u8], choices: &ListChoices) -> Result<ClassList, Problem> {
    let source = if workbook::is_workbook(file) { read_workbook(file, choices)? } else { read_text(file, choices)? };
    let rows = &source.rows;
    if rows.is_empty() {
        return Err(no_names());
    }
    let mut layout = guess::layout(rows);
    if let Some(chosen) = &choices.columns {
        layout.blocks = chosen_blocks(chosen, width(rows))?;
        layout.is_sure = true;
    }
    let entries = entries::entries(rows, &layout)?;
    let names = Vec::from_iter(entries.iter().filter(|entry| entry.is_ticked).map(|entry| entry.name.clone()));
    if names.is_empty() && choices.columns.is_none() {
        return Err(no_names());
    }
    if names.len() > MOST_ENTRANTS {
        return Err(too_many_names(names.len()));
    }

    let is_one_line = rows.len() == 1 && layout.blocks.len() > 1;
    let guesses = [
        (!layout.is_sure).then_some(if is_one_line { Doubt::OneLine } else { Doubt::Columns }),
        source.is_encoding_in_doubt.then_some(Doubt::Encoding),
        (source.sheets.len() > 1 && choices.sheet.is_none()).then_some(Doubt::OtherSheets),
    ];
    let guesses = Vec::from_iter(guesses.into_iter().flatten());
    let doubted = doubts::doubted_cells(rows, layout.header, &entries, &guesses);
    let doubts = BTreeSet::from_iter(guesses.into_iter().chain(doubted.iter().map(|cells| cells.doubt)));

    let label = |column| excerpt(filled_cells(&rows[layout.header.unwrap_or(0)..], column).next().unwrap_or_default());
    let numbers = |block: &Vec<usize>| block.iter().map(|&column| column as u32 + 1).collect();
    let shown_row = |row: &Row| ListRow { line: row.line, cells: row.cells.iter().map(|cell| excerpt(cell)).collect() };
    let shown_entry = |entry: &Entry| ListEntry {
        line: rows[entry.row].line,
        column: entry.column() as u32 + 1,
        name: excerpt(&entry.name),
        ticked: entry.is_ticked,
    };
    Ok(ClassList {
        names,
        columns: (0..width(rows)).map(label).collect(),
        name_columns: numbers(&layout.blocks[0]),
        skipped: skipped_lines(rows, layout.header, &entries),
        doubts: doubts.into_iter().collect(),
        grid: ListGrid {
            rows: rows.iter().map(shown_row).collect(),
            header: layout.header.map(|index| rows[index].line),
            blocks: layout.blocks.iter().map(numbers).collect(),
            entries: entries.iter().map(shown_entry).collect(),
            doubted,
        },
        sheets: source.sheets,
        sheet: source.sheet,
        encoding: source.encoding.map(str::to_owned),
    })
}

fn read_text(file: &[u8], choices: &ListChoices) -> Result<Source, Problem> {
    let read = delimited::read(file, choices.encoding.as_deref())?;
    Ok(Source {
        rows: rows_of(&read.cells)?,
        encoding: Some(read.encoding.name()),
        is_encoding_in_doubt: read.is_encoding_in_doubt,
        ..Source::default()
    })
}

/// Unless a sheet is chosen, the first that has a header is read: a cover page may come before it.
fn read_workbook(file: &[u8], choices: &ListChoices) -> Result<Source, Problem> {
    let sheets = workbook::sheets(file)?;
    if sheets.is_empty() {
        return Err(no_names());
    }
    let has_header =
        |sheet: &workbook::Sheet| rows_of(&sheet.cells).is_ok_and(|rows| guess::layout(&rows).header.is_some());
    let number = choices.sheet.unwrap_or_else(|| sheets.iter().position(has_header).unwrap_or(0) as u32 + 1);
    let Some(sheet) = number.checked_sub(1).and_then(|index| sheets.get(index as usize)) else {
        return Err(Code::BadRequest.because(format!("sheet must be from 1 to {}, not {number}", sheets.len())));
    };
    Ok(Source {
        rows: rows_of(&sheet.cells)?,
        sheets: sheets.iter().map(|sheet| excerpt(&sheet.name)).collect(),
        sheet: Some(number),
        ..Source::default()
    })
}

/// Parses the user's choice, such as "2,1" or "2;4", into indexes from 0.
fn chosen_blocks(chosen: &str, width: usize) -> Result<Vec<Vec<usize>>, Problem> {
    let column = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < width);
    let block = |block: &str| {
        block.split(',').map(column).collect::<Option<Vec<_>>>().filter(|block| block.len() <= MOST_PARTS)
    };
    let blocks: Option<Vec<_>> = chosen.split(';').map(block).collect();
    let blocks = blocks.ok_or_else(|| {
        Code::BadRequest.because(format!("columns must be one to three numbers from 1 to {width}, not {chosen:?}"))
    })?;
    // Each block reads its columns afresh, so repeats would multiply the work.
    let mut taken = HashSet::<usize>::new();
    for block in &blocks {
        if let Some(column) = block.iter().find(|&column| taken.contains(column)) {
            return Err(Code::BadRequest.because(format!("columns has {} in more than one block", column + 1)));
        }
        taken.extend(block);
    }
    Ok(blocks)
}

/// The rows that give no name, and why.
fn skipped_lines(rows: &[Row], header: Option<usize>, entries: &[Entry]) -> Vec<SkippedLine> {
    let rows_where = |holds: fn(&Entry) -> bool| -> HashSet<usize> {
        entries.iter().filter(|entry| holds(entry)).map(|entry| entry.row).collect()
    };
    let ticked = rows_where(|entry| entry.is_ticked);
    let too_long = rows_where(|entry| checked_name(&entry.name).is_err());
    let worded = rows_where(|entry| entry.name.contains(char::is_alphanumeric));
    let skipped = |(index, row): (usize, &Row)| {
        let reason = match header {
            Some(header) if rows[header].cells == row.cells => Skip::Header,
            Some(header) if index < header => Skip::Title,
            _ if too_long.contains(&index) => Skip::TooLong,
            _ if worded.contains(&index) || row.filled().next().is_some_and(words::is_label) => Skip::Title,
            _ => Skip::NoName,
        };
        SkippedLine { line: row.line, text: excerpt(&Vec::from_iter(row.filled()).join(", ")), reason }
    };
    rows.iter().enumerate().filter(|(index, _)| !ticked.contains(index)).map(skipped).collect()
}

fn no_names() -> Problem {
    Code::BadRequest.because("the list holds no names: write one on each line").with_cause("list_no_names")
}

fn excerpt(text: &str) -> String {
    text.chars().take(EXCERPT_LENGTH).collect()
}
