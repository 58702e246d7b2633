//! Measures an `.xls` file's text, and blanks its formulas. calamine copies a shared string for each cell that uses it,
//! and writes out every formula. The record types are those of Microsoft's [MS-XLS].

use std::{
    collections::HashSet,
    io::{Cursor, Read, Write},
    ops::Range,
};

use cfb::CompoundFile;

use super::refusals::{MOST_SHEETS, damaged, locked, too_many_sheets};
use crate::{
    domain::class_list::grid::{MOST_TEXT, not_a_list, too_much_text},
    wire::Problem,
};

const FORMULA: usize = 0x0006;
const EOF: usize = 0x000A;
const DEFINED_NAME: usize = 0x0018;
const FILE_PASS: usize = 0x002F;
const CONTINUE: usize = 0x003C;
const BOUND_SHEET: usize = 0x0085;
const RICH_LABEL: usize = 0x00D6;
const MERGE_CELLS: usize = 0x00E5;
const SHARED_STRINGS: usize = 0x00FC;
const SHARED_LABEL: usize = 0x00FD;
const LABEL: usize = 0x0204;
const FORMULA_TEXT: usize = 0x0207;
const BOF: usize = 0x0809;

/// A record's type and length come before its data.
const HEAD: usize = 4;
/// Where a formula's record gives the length of its tokens.
const TOKENS_LENGTH: usize = 20;
/// A real table of strings has one for every 8 KiB, and calamine's time grows with the square of their number.
const MOST_CONTINUATIONS: usize = 2000;

struct Record {
    kind: usize,
    data: Range<usize>,
}

/// The file with the same values, or a refusal if they are too large.
pub(super) fn stripped(file: &[u8]) -> Result<Cursor<Vec<u8>>, Problem> {
    let mut container = CompoundFile::open(Cursor::new(file.to_vec())).map_err(damaged)?;
    if container.is_stream("EncryptedPackage") {
        return Err(locked());
    }
    let name = ["Workbook", "Book"].into_iter().find(|name| container.is_stream(name));
    let name = name.ok_or_else(|| not_a_list("a document, not a workbook"))?;
    let mut stream = Vec::new();
    container.open_stream(name).map_err(damaged)?.take(file.len() as u64).read_to_end(&mut stream).map_err(damaged)?;

    let records = records(&stream);
    if records.iter().any(|record| record.kind == FILE_PASS) {
        return Err(locked());
    }
    check_sheets(&stream, &records)?;
    if text_length(&stream, &records).ok_or_else(|| damaged("its strings are cut short"))? > MOST_TEXT {
        return Err(too_much_text());
    }
    for Record { kind, data } in records {
        match kind {
            FORMULA if data.len() >= TOKENS_LENGTH => stream[data][TOKENS_LENGTH..].fill(0),
            // No record has the type 0, so it is skipped.
            DEFINED_NAME | MERGE_CELLS => stream[data.start - HEAD..][..2].fill(0),
            _ => {}
        }
    }
    repacked(&stream).map_err(damaged)
}

fn repacked(stream: &[u8]) -> std::io::Result<Cursor<Vec<u8>>> {
    let mut container = CompoundFile::create(Cursor::new(Vec::new()))?;
    let mut written = container.create_stream("Workbook")?;
    written.write_all(stream)?;
    written.flush()?;
    drop(written);
    Ok(container.into_inner())
}

/// The little-endian number in these bytes.
fn number(data: &[u8], bytes: Range<usize>) -> Option<usize> {
    Some(data.get(bytes)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

fn records(stream: &[u8]) -> Vec<Record> {
    let record_at = |start: usize| {
        let data = start + HEAD..start + HEAD + number(stream, start + 2..start + HEAD)?;
        (data.end <= stream.len()).then_some(Record { kind: number(stream, start..start + 2)?, data })
    };
    std::iter::successors(record_at(0), |last| record_at(last.data.end)).collect()
}

/// Each sheet must begin where a run of records does, and no other sheet. Then calamine reads each record once, as here.
fn check_sheets(stream: &[u8], records: &[Record]) -> Result<(), Problem> {
    let mut starts = HashSet::new();
    let mut depth = 0_usize;
    for record in records {
        if record.kind == BOF && depth == 0 {
            starts.insert(record.data.start - HEAD);
        }
        depth = (depth + usize::from(record.kind == BOF)).saturating_sub(usize::from(record.kind == EOF));
    }
    let sheets = Vec::from_iter(records.iter().filter(|record| record.kind == BOUND_SHEET));
    if sheets.len() > MOST_SHEETS {
        return Err(too_many_sheets());
    }
    let take_start = |sheet: &Record| number(&stream[sheet.data.clone()], 0..4).is_some_and(|at| starts.remove(&at));
    if sheets.into_iter().all(take_start) { Ok(()) } else { Err(damaged("its sheets overlap")) }
}

/// The characters in all cells, as each record states them.
fn text_length(stream: &[u8], records: &[Record]) -> Option<usize> {
    let data = |record: &Record| &stream[record.data.clone()];
    let mut tables = records.iter().enumerate().filter(|(_, record)| record.kind == SHARED_STRINGS);
    let lengths = match (tables.next(), tables.next()) {
        (None, _) => Vec::new(),
        (Some((index, table)), None) => {
            let continuations = records[index + 1..].iter().take_while(|record| record.kind == CONTINUE);
            let continuations = Vec::from_iter(continuations.map(data));
            if continuations.len() > MOST_CONTINUATIONS {
                return None;
            }
            string_lengths(Strings { data: data(table).get(8..)?, continuations: &continuations })?
        }
        (Some(_), Some(_)) => return None,
    };
    let length = |record: &Record| match record.kind {
        SHARED_LABEL => lengths.get(number(data(record), 6..10)?).copied(),
        LABEL | RICH_LABEL => number(data(record), 6..8),
        FORMULA_TEXT => number(data(record), 0..2),
        _ => None,
    };
    Some(records.iter().filter_map(length).fold(0, usize::saturating_add))
}

/// What is left of the table of shared strings, which runs on through several records.
struct Strings<'a> {
    data: &'a [u8],
    continuations: &'a [&'a [u8]],
}

impl Strings<'_> {
    fn next_record(&mut self) -> Option<()> {
        self.data = self.continuations.split_off_first()?;
        Some(())
    }

    fn number(&mut self, size: usize) -> Option<usize> {
        number(self.data.split_off(..size)?, 0..size)
    }

    /// Skips as many of these items as the record has, and says how many remain.
    fn skip(&mut self, count: usize, size: usize) -> usize {
        let here = count.min(self.data.len() / size);
        self.data = &self.data[here * size..];
        count - here
    }
}

fn string_lengths(mut strings: Strings) -> Option<Vec<usize>> {
    const WIDE: usize = 1;
    const PHONETIC: usize = 4;
    const RICH: usize = 8;
    let mut lengths = Vec::new();
    while !strings.data.is_empty() || strings.next_record().is_some() {
        if strings.data.is_empty() {
            lengths.push(0);
            continue;
        }
        let length = strings.number(2)?;
        let flags = strings.number(1)?;
        let formatting = if flags & RICH == 0 { 0 } else { 4 * strings.number(2)? };
        let phonetics = if flags & PHONETIC == 0 { 0 } else { strings.number(4)? };
        let mut characters = strings.skip(length, 1 + (flags & WIDE));
        while characters > 0 {
            // Each record says again how wide the characters are.
            strings.next_record()?;
            let flags = strings.number(1)?;
            characters = strings.skip(characters, 1 + (flags & WIDE));
        }
        let mut extra = strings.skip(formatting.checked_add(phonetics)?, 1);
        while extra > 0 {
            strings.next_record()?;
            extra = strings.skip(extra, 1);
        }
        lengths.push(length);
    }
    Some(lengths)
}
