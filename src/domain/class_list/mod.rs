//! Reads the names from a class list, and reports the lines that it skipped and what it had to guess.

mod layout;
mod table;
#[cfg(test)]
mod tests;
mod words;

use std::collections::HashSet;

use encoding_rs::UTF_8;

use self::table::Row;
use crate::{
    domain::{names::checked_name, tournament::MOST_ENTRANTS},
    support::text::decode,
    wire::{ClassList, Code, Doubt, ListChoices, Problem, Skip, SkippedLine},
};

/// How much of a cell or a skipped line is shown.
const EXCERPT_LENGTH: usize = 80;

pub(crate) fn read_class_list(bytes: &[u8], choices: &ListChoices) -> Result<ClassList, Problem> {
    let (text, is_encoding_guessed) = text_of(bytes)?;
    let mut rows = table::rows(&text)?;
    if rows.len() > 2 * MOST_ENTRANTS {
        return Err(too_many(rows.len()));
    }
    let is_one_line = choices.columns.is_none() && split_single_line(&mut rows);
    strip_numbering(&mut rows, 0);
    let layout = layout::find(&rows);
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let columns = match &choices.columns {
        Some(chosen) => chosen_columns(chosen, width)?,
        None => layout.columns,
    };
    if columns[0] > 0 {
        strip_numbering(&mut rows, columns[0]);
    }

    let header = layout.header.map(|index| &rows[index]);
    let is_given_first =
        header.is_some_and(|header| words::heading(header.cell(columns[0])) == Some(words::Heading::Given));
    let mut names = Vec::new();
    let mut skipped = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let name = if header.is_some_and(|header| header.cells == row.cells) {
            Err(Skip::Header)
        } else if index < layout.body {
            Err(Skip::Title)
        } else {
            name_in(row, &columns, is_given_first)
        };
        match name {
            Ok(name) => names.push(name),
            Err(reason) => {
                let text = excerpt(&row.filled().collect::<Vec<_>>().join(", "));
                skipped.push(SkippedLine { line: row.line, text, reason });
            }
        }
    }
    if names.is_empty() && choices.columns.is_none() {
        return Err(Code::BadRequest.because("the list holds no names: write one on each line"));
    }
    if names.len() > MOST_ENTRANTS {
        return Err(too_many(names.len()));
    }

    let doubts = [
        (Doubt::Columns, layout.is_guess && choices.columns.is_none()),
        (Doubt::OneLine, is_one_line),
        (Doubt::Encoding, is_encoding_guessed),
        (Doubt::SameName, names.iter().collect::<HashSet<_>>().len() < names.len()),
    ];
    let label = |column: usize| {
        let cells = header.into_iter().chain(&rows[layout.body..]).map(|row| row.cell(column));
        excerpt(cells.into_iter().find(|cell| !cell.is_empty()).unwrap_or_default())
    };
    Ok(ClassList {
        columns: (0..width).map(label).collect(),
        name_columns: columns.iter().map(|&column| column as u32 + 1).collect(),
        doubts: doubts.into_iter().filter_map(|(doubt, holds)| holds.then_some(doubt)).collect(),
        names,
        skipped,
    })
}

/// The text of a file, and whether its encoding is in doubt.
fn text_of(bytes: &[u8]) -> Result<(String, bool), Problem> {
    const DOCUMENTS: [&[u8]; 4] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0", b"%PDF-", b"{\\rtf"];
    if DOCUMENTS.iter().any(|signature| bytes.starts_with(signature)) {
        let advice = "this is a workbook or a document: save it as CSV, or copy the names and paste them";
        return Err(Code::BadRequest.because(advice));
    }
    let decoded = decode(bytes);
    if decoded.encoding != UTF_8 && decoded.text.contains('\0') {
        return Err(Code::BadRequest.because("this is not a text file: save the list as CSV, or paste the names"));
    }
    let is_in_doubt = decoded.is_malformed || decoded.guessed_encoding().is_some();
    Ok((decoded.text.replace('\0', " "), is_in_doubt))
}

fn too_many(count: usize) -> Problem {
    Code::BadRequest.because(format!("a list holds at most {MOST_ENTRANTS} names, and this has {count} lines"))
}

fn excerpt(text: &str) -> String {
    text.chars().take(EXCERPT_LENGTH).collect()
}

/// Turns "Ana, Ben, Cy" into a row for each, and says whether it did.
fn split_single_line(rows: &mut Vec<Row>) -> bool {
    match rows.as_slice() {
        [row] if row.filled().count() > 1 && row.filled().all(|cell| words::heading(cell).is_none()) => {
            let alone = |cell: &str| Row { line: row.line, cells: vec![cell.to_owned()], before_gap: false };
            *rows = row.filled().map(alone).collect();
            true
        }
        _ => false,
    }
}

/// Parses the user's choice, such as "2,1", into indexes from 0.
fn chosen_columns(chosen: &str, width: usize) -> Result<Vec<usize>, Problem> {
    let column = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < width);
    let columns: Option<Vec<usize>> = chosen.split(',').map(column).collect();
    columns.filter(|columns| columns.len() <= 3).ok_or_else(|| {
        Code::BadRequest.because(format!("columns must be one to three numbers from 1 to {width}, not {chosen:?}"))
    })
}

/// The name in these columns of a row, or why the row is skipped.
fn name_in(row: &Row, columns: &[usize], is_given_first: bool) -> Result<String, Skip> {
    let mut parts: Vec<&str> = columns.iter().map(|&column| row.cell(column)).filter(|cell| !cell.is_empty()).collect();
    let is_chinese = parts.iter().all(|part| words::is_chinese(part));
    if is_chinese && is_given_first {
        parts.reverse();
    }
    let name = parts.join(if is_chinese { "" } else { " " });
    let is_total = row.filled().next().is_some_and(|cell| cell.eq_ignore_ascii_case("total"));
    if is_total || (parts.len() == 1 && words::is_title(&name)) {
        return Err(Skip::Title);
    }
    if !name.contains(char::is_alphanumeric) {
        return Err(Skip::NoName);
    }
    checked_name(&name).map_err(|_| Skip::TooLong)?.map(str::to_owned).ok_or(Skip::NoName)
}

/// Removes list numbers and bullets, but only if most of the column's items are numbered: a lone "50 Cent" is a name.
fn strip_numbering(rows: &mut [Row], column: usize) {
    let is_item = |cell: &&str| !words::is_title(cell) && unnumbered(cell) != Some("");
    let items = || rows.iter().map(|row| row.cell(column)).filter(is_item);
    if 2 * items().filter_map(unnumbered).count() > items().count() {
        for cell in rows.iter_mut().filter_map(|row| row.cells.get_mut(column)) {
            *cell = unnumbered(cell).unwrap_or(cell).to_owned();
        }
    }
}

/// What follows the "12." or the bullet of a list's item.
fn unnumbered(item: &str) -> Option<&str> {
    let after_number = item.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let rest = match after_number.len() < item.len() {
        true => after_number.strip_prefix(['.', ')', '．', ' '])?,
        false => item.strip_prefix(['•', '-', '*', '–'])?,
    };
    Some(rest.trim_start())
}
