//! Finds a class list's title, its header and the columns that hold the names.

use std::collections::HashSet;

use super::{
    table::{Row, usual_width},
    words::{self, Heading},
};

/// How many rows at the top may hold a header or a title.
const TOP_ROWS: usize = 15;

pub(super) struct Layout {
    /// The header's row, if there is one.
    pub header: Option<usize>,
    /// The first row of pupils.
    pub body: usize,
    /// The columns of a name, in order.
    pub columns: Vec<usize>,
    pub is_guess: bool,
}

pub(super) fn find(rows: &[Row]) -> Layout {
    let headed = |(index, row): (usize, &Row)| {
        let columns = headed_columns(row, &rows[index + 1..])?;
        Some(Layout { header: Some(index), body: index + 1, columns, is_guess: false })
    };
    // A title may hold a word such as "Students", so a row as wide as the table is preferred.
    let top = || rows.iter().enumerate().take(TOP_ROWS);
    let width = usual_width(rows);
    let wide = top().filter(|(_, row)| row.filled().count() >= width).find_map(headed);
    wide.or_else(|| top().filter(|(_, row)| row.filled().count() > 1).find_map(headed)).unwrap_or_else(|| guess(rows))
}

/// The columns of the name, if this row is a header that labels them.
fn headed_columns(header: &Row, body: &[Row]) -> Option<Vec<usize>> {
    let headings: Vec<_> = header.cells.iter().map(|cell| words::heading(cell)).collect();
    let holds_text = |column: usize| body.is_empty() || body.iter().any(|row| is_text(row.cell(column)));
    let column = |kind| (0..headings.len()).find(|&column| headings[column] == Some(kind) && holds_text(column));
    match (column(Heading::Given), column(Heading::Family), column(Heading::Name)) {
        (Some(given), Some(family), _) | (Some(given), None, Some(family)) | (None, Some(family), Some(given)) => {
            let holds_whole =
                |whole: usize, part: usize| body.iter().all(|row| row.cell(whole).contains(row.cell(part)));
            let is_chinese = body.iter().all(|row| words::is_chinese(row.cell(family)));
            Some(match () {
                () if holds_whole(family, given) => vec![family],
                () if holds_whole(given, family) => vec![given],
                () if is_chinese => vec![family, given],
                () => vec![given, family],
            })
        }
        (given, family, name) => name.or(given).or(column(Heading::Pupil)).or(family).map(|column| vec![column]),
    }
}

/// With no heading to go by, the names are the first columns that look like names.
fn guess(rows: &[Row]) -> Layout {
    let body = title_rows(rows);
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let likely: Vec<usize> = (0..width).filter(|&column| looks_like_names(&rows[body..], column)).collect();
    let columns = match *likely.as_slice() {
        [] => vec![0],
        [first, second, ..] if second == first + 1 => vec![first, second],
        [first, ..] => vec![first],
    };
    // A first row with words where all the others have numbers is a header in unknown words.
    let heads_numbers = |column: usize| match &rows[body..] {
        [first, rest @ ..] if rest.len() > 1 => {
            let is_number = |cell: &str| cell.starts_with(|letter: char| letter.is_numeric()) && !is_text(cell);
            is_text(first.cell(column)) && rest.iter().all(|row| is_number(row.cell(column)))
        }
        _ => false,
    };
    let header = (0..width).any(heads_numbers).then_some(body);
    Layout { header, body: body + usize::from(header.is_some()), columns, is_guess: width > 1 && likely.len() != 1 }
}

/// How many rows at the top are a title: they read like one, or stand apart from a list with no other gaps.
fn title_rows(rows: &[Row]) -> usize {
    let width = usual_width(rows);
    let has_digit = |row: &Row| row.filled().any(|cell| cell.contains(|letter: char| letter.is_numeric()));
    let digits_are_rare = 4 * rows.iter().filter(|row| has_digit(row)).count() <= rows.len();
    let reads_as_title = |row: &&Row| {
        let is_narrow = row.filled().count() < width;
        (is_narrow || width == 1) && (row.filled().any(words::may_be_title) || (digits_are_rare && has_digit(row)))
    };
    let by_words = rows.iter().take(TOP_ROWS.min(rows.len().saturating_sub(1))).take_while(reads_as_title).count();
    let mut gaps = rows.iter().enumerate().filter(|(_, row)| row.before_gap).map(|(index, _)| index + 1);
    let by_gap = match (gaps.next(), gaps.next()) {
        (Some(1), None) if rows.len() > 3 && rows[0].filled().count() == 1 => 1,
        _ => 0,
    };
    let is_lone = |row: &&Row| width > 1 && row.filled().count() == 1 && row.filled().all(|cell| cell.contains(' '));
    by_words.max(by_gap).max(rows.iter().take(TOP_ROWS).take_while(is_lone).count())
}

fn is_text(cell: &str) -> bool {
    let letters = cell.chars().filter(|letter| letter.is_alphabetic()).count();
    (letters > 1 || (letters == 1 && !cell.is_ascii())) && !cell.contains('@')
}

/// Names are words with no digits, and they vary, unlike a column of "Male" and "Female".
fn looks_like_names(rows: &[Row], column: usize) -> bool {
    let is_name = |cell: &&str| is_text(cell) && !cell.contains(|letter: char| letter.is_numeric());
    let names: Vec<&str> = rows.iter().map(|row| row.cell(column)).filter(is_name).collect();
    let kinds = names.iter().collect::<HashSet<_>>().len();
    2 * names.len() > rows.len() && (kinds > 2 || names.len() < 5)
}
