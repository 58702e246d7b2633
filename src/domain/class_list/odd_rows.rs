//! Finds the rows that are unlike the rest, whatever their words: totals, footers, and headings in other languages.

use std::ops::Range;

use super::{
    grid::{Row, median, most},
    looks::{has_digit, is_caption, is_number, is_whole, looks_like_name},
    words::{has_keyword, is_label},
};

/// So few lines, between blank ones, may be a title or a footer.
const MOST_LINES_APART: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Empty,
    Number,
    Text,
}

fn kind(cell: &str) -> Kind {
    match cell {
        "" => Kind::Empty,
        _ if is_number(cell) => Kind::Number,
        _ => Kind::Text,
    }
}

/// Whether each row, or one block's name in it, is odd. `span` is the columns that go with the block, and `first` is
/// where its name begins.
pub(super) fn odd_rows(rows: &[Row], names: &[String], span: Range<usize>, first: usize) -> Vec<bool> {
    let candidates = || rows.iter().zip(names).filter(|(_, name)| !name.is_empty() && !is_label(name));
    // In a list of "Pupil 1" to "Pupil 30", a digit is not odd.
    let digits_are_usual = most(candidates(), |(_, name)| has_digit(name));
    let is_plain = |name: &str| looks_like_name(name.replace(|c: char| digits_are_usual && c.is_numeric(), "").trim());
    let plain = Vec::from_iter(candidates().filter(|(_, name)| is_plain(name)));
    let are_whole = most(&plain, |(_, name)| is_whole(name));
    let usual_words = median(plain.iter().map(|(_, name)| name.split(' ').count()));
    let may_be_two = |name: &str| name.split(' ').count() >= 2 * usual_words.max(2);
    let is_odd_name =
        |name: &str| !is_plain(name) || has_keyword(name) || (are_whole && !is_whole(name)) || may_be_two(name);

    let is_usual = |&(column, usual): &(usize, Kind)| most(&plain, |(row, _)| kind(row.cell(column)) == usual);
    let usual = Vec::from_iter(span.flat_map(|column| [(column, Kind::Number), (column, Kind::Text)]).filter(is_usual));
    // A pupil may lack a mark or two, but not the number before their name.
    let is_odd_shape = |row: &Row| {
        let misses = Vec::from_iter(usual.iter().filter(|&&(column, usual)| kind(row.cell(column)) != usual));
        misses.first().is_some_and(|&&(column, _)| column < first || 3 * misses.len() >= usual.len())
    };

    // "Prepared by:" sets what follows apart, as a blank line does.
    let goes_on = |above: &Row, below: &Row| above.line + 1 == below.line && !below.filled().all(is_caption);
    let runs = Vec::from_iter(rows.chunk_by(goes_on).map(<[Row]>::len));
    let longest = runs.iter().copied().max().unwrap_or(0);
    let apart = runs.iter().flat_map(|&run| std::iter::repeat_n(run <= MOST_LINES_APART && 3 * run <= longest, run));

    let judged = rows.iter().zip(names).zip(apart);
    judged
        .map(|((row, name), is_apart)| !name.is_empty() && (is_apart || is_odd_name(name) || is_odd_shape(row)))
        .collect()
}
