//! Every name that the name columns offer, ticked or not.

use super::{
    grid::{Row, filled_cells, most, too_many_names, width},
    guess::{Layout, pupils},
    looks::{is_chinese, unnumbered, without_number},
    odd_rows::odd_rows,
    own_sheets,
    words::{Heading, has_keyword, heading, is_label},
};
use crate::{
    domain::{
        names::{checked_name, is_visible},
        tournament::MOST_ENTRANTS,
    },
    wire::Problem,
};

const MOST_ENTRIES: usize = 4 * MOST_ENTRANTS;

pub(super) struct Entry<'a> {
    pub row: usize,
    pub columns: &'a [usize],
    pub name: String,
    pub is_ticked: bool,
    pub is_odd: bool,
}

impl Entry<'_> {
    /// Its leftmost column.
    pub fn column(&self) -> usize {
        leftmost(self.columns)
    }
}

fn leftmost(columns: &[usize]) -> usize {
    columns.iter().copied().min().unwrap_or(0)
}

/// In reading order: down each block, or along each line where names follow one another with nothing between.
pub(super) fn entries<'a>(rows: &[Row], layout: &'a Layout) -> Result<Vec<Entry<'a>>, Problem> {
    let header = layout.header.map(|index| &rows[index]);
    let own_header = header.filter(|header| own_sheets::is_header(header));
    let body = layout.header.map_or(0, |index| index + 1);
    let mut entries = Vec::new();
    let mut span = 0..0;
    for columns in &layout.blocks {
        let is_given_first = header.is_some_and(|header| heading(header.cell(columns[0])) == Some(Heading::Given));
        let names = match own_header {
            Some(_) if columns.len() == 1 => {
                own_sheets::names(&Vec::from_iter(rows.iter().map(|row| row.cell(columns[0]))))
            }
            _ => joined(rows, columns, is_given_first),
        };
        // Where blocks stand side by side, one may be shorter, so each is judged by its own columns alone.
        let end = if layout.blocks.len() == 1 { width(rows) } else { columns.iter().max().map_or(0, |last| last + 1) };
        span = span.end.min(leftmost(columns))..end;
        let guessed = pupils(&rows[body..], &names[body..], span.start..leftmost(columns), header.is_some());
        let odd = odd_rows(&rows[body..], &names[body..], span.clone(), leftmost(columns));
        for (row, name) in names.into_iter().enumerate().filter(|(_, name)| is_visible(name)) {
            let repeats_header = header.is_some_and(|header| header.cells == rows[row].cells);
            let (is_ticked, is_odd) = match own_header {
                _ if row < body || repeats_header || checked_name(&name).is_err() => (false, false),
                Some(header) if own_sheets::is_pupil(header, &rows[row]) => {
                    (true, is_label(&name) || has_keyword(&name))
                }
                _ => (guessed[row - body], odd[row - body]),
            };
            entries.push(Entry { row, columns, name, is_ticked, is_odd });
        }
        if entries.len() > MOST_ENTRIES {
            return Err(too_many_names(entries.len()));
        }
    }
    if header.is_none() && layout.blocks.len() == width(rows) {
        entries.sort_by_key(|entry| entry.row);
    }
    Ok(entries)
}

/// The name that these columns give in each row, or an empty string. A Chinese name has no space, and is turned round
/// if the given name comes first.
fn joined(rows: &[Row], columns: &[usize], is_given_first: bool) -> Vec<String> {
    // A lone "50 Cent" is a name, so numbers go only where most items have one.
    let numbered = |column| {
        let items =
            filled_cells(rows, column).filter(|cell| unnumbered(cell) != Some("") && !is_label(without_number(cell)));
        let items = Vec::from_iter(items.map(|cell| unnumbered(cell).is_some()));
        most(&items, |&is_numbered| is_numbered) || items.iter().filter(|&&is_numbered| is_numbered).count() > 2
    };
    let columns = Vec::from_iter(columns.iter().map(|&column| (column, numbered(column))));
    let name = |row: &Row| {
        let part = |&(column, is_numbered): &(usize, bool)| match is_numbered {
            true => without_number(row.cell(column)),
            false => row.cell(column),
        };
        let mut parts = Vec::from_iter(columns.iter().map(part).filter(|part| !part.is_empty()));
        let is_chinese = parts.iter().all(|part| is_chinese(part));
        if is_chinese && is_given_first {
            parts.reverse();
        }
        parts.join(if is_chinese { "" } else { " " })
    };
    rows.iter().map(name).collect()
}
