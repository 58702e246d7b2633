//! The first ticks: which columns hold names, and which rows are pupils. They need not be right: `doubts` points at what
//! they leave out, `odd_rows` at what they take in, and the teacher has the last word.

use std::{cmp::Reverse, ops::Range};

use super::{
    grid::{Row, filled_cells, most, width},
    looks::{
        could_be_name, has_digit, has_word, is_chinese, is_number, is_whole, looks_like_name, varies, without_number,
    },
    words::{Heading, has_keyword, heading, is_label},
};

/// How far down a header may be.
const TOP_ROWS: usize = 30;
pub(super) const MOST_PARTS: usize = 3;

pub(super) struct Layout {
    pub header: Option<usize>,
    /// The columns of a name, in order, for each of the blocks that stand side by side.
    pub blocks: Vec<Vec<usize>>,
    pub is_sure: bool,
}

/// A title may be a word such as "Students", so of the rows that could be the header, the fullest is.
pub(super) fn layout(rows: &[Row]) -> Layout {
    let headed = (0..rows.len().min(TOP_ROWS)).filter_map(|index| Some((index, headed(rows, index)?)));
    let fullest = headed.min_by_key(|&(index, _)| Reverse(rows[index].filled().count()));
    fullest.map_or_else(|| unheaded(rows), |(_, layout)| layout)
}

/// The layout, if this row is a header. A heading that comes again begins another block.
fn headed(rows: &[Row], index: usize) -> Option<Layout> {
    let (header, body) = (&rows[index], &rows[index + 1..]);
    let is_pupil = |row: &Row| row.filled().count() >= header.filled().count() && !row.filled().any(has_keyword);
    if index > 1 && rows[index - 2..index].iter().all(is_pupil) {
        return None;
    }
    let headings = header.cells.iter().zip(0..).filter_map(|(cell, column)| Some((heading(cell)?, column)));
    let headings = Vec::from_iter(headings.filter(|&(_, at)| rows.len() == 1 || filled_cells(body, at).any(has_word)));
    let (first, _) = *headings.first()?;
    let blocks = Vec::from_iter(headings.chunk_by(|_, next| next.0 != first).map(|group| headed_block(group, body)));
    // The comma in "Abad, Ruel" spills a name into columns that have no heading.
    let spills = |&column: &usize| header.cell(column).is_empty() && holds_names(body, column);
    let run = Vec::from_iter(blocks[0].iter().copied().chain((blocks[0][0] + 1..).take_while(spills)));
    if blocks.len() == 1 && run.len() > blocks[0].len() {
        return Some(Layout { header: Some(index), blocks: split(&run, body), is_sure: false });
    }
    let repeats = |cell: &str| header.filled().filter(|other| *other == cell).count() >= blocks.len();
    Some(Layout { header: Some(index), is_sure: header.filled().all(repeats), blocks })
}

fn headed_block(group: &[(Heading, usize)], body: &[Row]) -> Vec<usize> {
    let column = |wanted| group.iter().find(|&&(heading, _)| heading == wanted).map(|&(_, column)| column);
    let (given, family) = match (column(Heading::Given), column(Heading::Family), column(Heading::Name)) {
        (Some(given), Some(family), _) | (Some(given), None, Some(family)) | (None, Some(family), Some(given)) => {
            (given, family)
        }
        (given, _, name) => return vec![name.or(given).unwrap_or(group[0].1)],
    };
    let holds = |whole: usize, part: usize| most(body, |row| row.cell(whole).contains(row.cell(part)));
    if holds(family, given) {
        vec![family]
    } else if holds(given, family) {
        vec![given]
    } else if filled_cells(body, family).all(is_chinese) {
        vec![family, given]
    } else {
        vec![given, family]
    }
}

/// With no heading, the names are the first run of columns that look like names, and any other that is numbered alike.
fn unheaded(rows: &[Row]) -> Layout {
    let mut columns = Vec::from_iter((0..width(rows)).filter(|&column| holds_names(rows, column)));
    let is_sure = columns.len() == 1 || width(rows) == 1;
    if columns.is_empty() {
        columns.extend((0..width(rows)).filter(|&column| most(filled_cells(rows, column), has_word)));
    }
    let is_numbered = |run: &[usize]| run[0] > 0 && most(filled_cells(rows, run[0] - 1), is_number);
    let mut runs = columns.chunk_by(|left, right| left + 1 == *right);
    let first = runs.next().unwrap_or(&[0]);
    let runs = [first].into_iter().chain(runs.filter(|run| is_numbered(first) && is_numbered(run)));
    Layout { header: None, blocks: runs.flat_map(|run| split(run, rows)).collect(), is_sure }
}

fn holds_names(rows: &[Row], column: usize) -> bool {
    let cells = filled_cells(rows, column).map(without_number).filter(|cell| !cell.is_empty() && !is_label(cell));
    most(cells.clone(), could_be_name) && varies(cells)
}

/// Neighbouring columns are the parts of one name, unless they are too many, or each holds whole names.
fn split(run: &[usize], rows: &[Row]) -> Vec<Vec<usize>> {
    let is_part = |cell: &&str| !is_whole(without_number(cell)) && !is_label(cell);
    let is_alone = |&column: &usize| 10 * filled_cells(rows, column).filter(is_part).count() <= rows.len();
    let parts = if rows.len() == 1 || run.len() > MOST_PARTS || run.iter().all(is_alone) { 1 } else { run.len() };
    run.chunks(parts).map(<[usize]>::to_vec).collect()
}

/// Whether each row below the header is a pupil. `before` is the columns to the left of the name that go with it.
pub(super) fn pupils(rows: &[Row], names: &[String], before: Range<usize>, has_header: bool) -> Vec<bool> {
    let numbered = Vec::from_iter(before.filter(|&column| most(filled_cells(rows, column), is_number)));
    let lacks_number = |row: &Row| numbered.iter().any(|&at| has_word(row.cell(at)) && !has_digit(row.cell(at)));
    let is_full = |name: &str| looks_like_name(name) && is_whole(name);
    let digits_are_rare = !most(names, |name| has_digit(name));
    let is_title = |name: &&String| has_keyword(name) || is_label(name) || (digits_are_rare && has_digit(name));
    let has_gap = matches!(rows, [one, two, three, _, ..] if two.line - one.line > three.line - two.line);
    let has_gap = has_gap && rows[0].filled().count() == 1;
    let titles = if has_header { 0 } else { names.iter().take_while(is_title).count().max(has_gap.into()) };
    let is_pupil = |at: usize| names[at].contains(char::is_alphanumeric) && !is_label(&names[at]);
    (0..rows.len())
        .map(|at| at >= titles && is_pupil(at) && (is_full(&names[at]) || !lacks_number(&rows[at])))
        .collect()
}
