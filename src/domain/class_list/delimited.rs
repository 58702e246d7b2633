//! Reads the cells of a text file: one name a line, or a table with separators.

use csv::StringRecord;
use encoding_rs::{Encoding, UTF_8};

use super::{
    grid::{Cell, CellCounter, not_a_list},
    looks::{is_chinese, is_whole},
    own_sheets,
};
use crate::{
    support::text::{Decoded, decode},
    wire::{Code, Problem},
};

pub(super) struct Delimited {
    pub cells: Vec<Cell>,
    pub encoding: &'static Encoding,
    /// It was guessed, or some bytes were invalid in it.
    pub is_encoding_in_doubt: bool,
}

pub(super) fn read(file: &[u8], chosen_encoding: Option<&str>) -> Result<Delimited, Problem> {
    if file.starts_with(b"%PDF-") || file.starts_with(b"{\\rtf") {
        return Err(not_a_list("a document"));
    }
    let decoded = match chosen_encoding {
        Some(label) => decode_as(file, label)?,
        None => decode(file),
    };
    if decoded.encoding != UTF_8 && decoded.text.contains('\0') {
        return Err(not_a_list("not a text file"));
    }
    if is_markup(&decoded.text) {
        return Err(not_a_list("a web page or XML"));
    }
    let is_guess = chosen_encoding.is_none() && decoded.guessed_encoding().is_some();
    Ok(Delimited {
        cells: cells_of(&decoded.text)?,
        encoding: decoded.encoding,
        is_encoding_in_doubt: is_guess || decoded.is_malformed,
    })
}

fn decode_as<'a>(file: &'a [u8], label: &str) -> Result<Decoded<'a>, Problem> {
    let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Code::BadRequest.because(format!("encoding must be a label such as windows-1252 or gbk, not {label:?}"))
    })?;
    let (text, is_malformed) = encoding.decode_with_bom_removal(file);
    Ok(Decoded { text, encoding, is_malformed })
}

/// Some school systems export a table in HTML or XML, and call it `.xls`.
fn is_markup(text: &str) -> bool {
    text.trim_start().starts_with('<') && text.to_ascii_lowercase().contains("</table>")
}

fn cells_of(text: &str) -> Result<Vec<Cell>, Problem> {
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{b}', '\u{2028}'], "\n").replace('\0', " ");
    let (text, separator) = match own_sheets::separator(&text) {
        Some(separator) => (text, separator),
        None => {
            let text = with_plain_separators(&text);
            match usual_separator(&text) {
                Some(separator) => (text, separator),
                None => with_aligned_columns(&text),
            }
        }
    };
    let mut counter = CellCounter::default();
    let mut cells = Vec::new();
    for (line, record) in records(&text, separator) {
        for (column, raw) in record.iter().enumerate() {
            cells.extend(counter.cell(line, column, unquoted(raw))?);
        }
    }
    Ok(cells)
}

fn with_plain_separators(text: &str) -> String {
    // Excel's note of the separator is blanked, not removed, so that lines keep their numbers.
    let text = match text.split_once('\n') {
        Some((note, _)) if note.len() == 5 && note.starts_with("sep=") => &text[note.len()..],
        _ => text,
    };
    // A Chinese name has no space in it, so spaces may stand between names.
    let is_name = |word: &str| is_chinese(word) && is_whole(word);
    let separated = |line: &str| match line.split([' ', '\u{3000}']).filter(|word| !word.is_empty()).collect::<Vec<_>>()
    {
        words if words.len() > 2 && words.iter().all(|word| is_name(word)) => words.join(","),
        _ => line.replace(['，', '、'], ",").replace('；', ";"),
    };
    Vec::from_iter(text.split('\n').map(separated)).join("\n")
}

/// A name may hold a comma, so a separator is one that at least half of the lines have. Where two qualify, the one that is
/// rarer in names wins.
fn usual_separator(text: &str) -> Option<u8> {
    let is_usual = |&separator: &u8| {
        let lines = records(text, separator).filter(|(_, record)| !record.as_slice().trim().is_empty());
        lines.map(|(_, record)| if record.len() > 1 { 1 } else { -1 }).sum::<isize>() >= 0
    };
    [b'\t', b';', b',', b'|'].into_iter().filter(|separator| text.as_bytes().contains(separator)).find(is_usual)
}

/// Text from a printed page has runs of spaces between its columns. With no columns, the separator is a byte that it lacks.
fn with_aligned_columns(text: &str) -> (String, u8) {
    let with_tabs = |line: &str| Vec::from_iter(line.split("   ").filter(|cell| !cell.trim().is_empty())).join("\t");
    let text = Vec::from_iter(text.split('\n').map(with_tabs)).join("\n");
    let separator = usual_separator(&text).unwrap_or(0);
    (text, separator)
}

/// Each record, with the number of its first line.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (u32, StringRecord)> {
    // A quote that is never closed would swallow every line after it.
    let quotes_close = text.matches('"').count().is_multiple_of(2);
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .quoting(quotes_close)
        .from_reader(text.as_bytes());
    reader.into_records().flatten().filter_map(|record| {
        let start = record.position()?;
        let blank_lines = text.as_bytes()[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        Some((start.line() as u32 + blank_lines as u32, record))
    })
}

/// The reader keeps the quotes of a cell that begins with a space.
fn unquoted(raw: &str) -> &str {
    let inner = raw.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| raw.starts_with(char::is_whitespace) && !inner.contains('"')).unwrap_or(raw)
}
