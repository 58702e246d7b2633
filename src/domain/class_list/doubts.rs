//! Checks the ticks against the whole sheet, and points at the cells that a person should look at.

use std::collections::{BTreeMap, HashMap};

use super::{
    entries::Entry,
    grid::{Row, filled_cells, median, width},
    looks::{could_be_name, could_hold_name, has_word, is_whole, looks_like_name, varies, without_number},
    own_sheets,
    words::{has_keyword, is_label},
};
use crate::wire::{Doubt, DoubtedCells};

/// A row's index and a column's.
type Place = (usize, usize);

/// `guesses` are the doubts about the whole file. Each points at the names that it bears on.
pub(super) fn doubted_cells(
    rows: &[Row],
    header: Option<usize>,
    entries: &[Entry],
    guesses: &[Doubt],
) -> Vec<DoubtedCells> {
    let ticked = || entries.iter().filter(|entry| entry.is_ticked);
    let namesakes = counts(ticked().map(|entry| entry.name.as_str()));
    let mut lines: BTreeMap<(Doubt, usize), Vec<u32>> = BTreeMap::new();
    let mut point = |doubt, (row, column): Place| lines.entry((doubt, column)).or_default().push(rows[row].line);
    for entry in ticked() {
        let doubts = [
            (Doubt::Columns, guesses.contains(&Doubt::Columns)),
            (Doubt::OneLine, guesses.contains(&Doubt::OneLine)),
            (Doubt::Encoding, guesses.contains(&Doubt::Encoding) && !entry.name.is_ascii()),
            (Doubt::SameName, namesakes[entry.name.as_str()] > 1),
            (Doubt::OddRow, entry.is_odd),
        ];
        let column = entry.columns.iter().copied().filter(|&column| !rows[entry.row].cell(column).is_empty()).min();
        for (doubt, _) in doubts.into_iter().filter(|&(_, holds)| holds) {
            point(doubt, (entry.row, column.unwrap_or(entry.column())));
        }
    }
    for place in left_out(rows, header, entries) {
        point(Doubt::LeftOut, place);
    }
    lines.into_iter().map(|((doubt, column), lines)| DoubtedCells { doubt, column: column as u32 + 1, lines }).collect()
}

/// The cells that could be a name, and are in no ticked one.
fn left_out(rows: &[Row], header: Option<usize>, entries: &[Entry]) -> Vec<Place> {
    let body = header.map_or(0, |index| index + 1);
    let header = header.map(|index| &rows[index]);
    // The other names in our own results are opponents.
    let is_own = header.is_some_and(own_sheets::is_header);
    let places = entries.iter().flat_map(|entry| entry.columns.iter().map(move |&column| ((entry.row, column), entry)));
    let entry_at: HashMap<Place, &Entry> = places.collect();
    let name_in_row: HashMap<usize, &str> =
        entries.iter().filter(|entry| entry.is_ticked).map(|entry| (entry.row, entry.name.as_str())).collect();

    // A keyword may be someone's name, so it excuses only a row that is also unlike the pupils'.
    let shape = |entry: &Entry| (rows[entry.row].filled().count(), is_whole(&entry.name));
    let usual_shape = median(entries.iter().filter(|entry| entry.is_ticked).map(shape));
    let is_title = |cell: &str| has_keyword(cell) && !looks_like_name(cell);

    let mut found = Vec::new();
    for column in 0..width(rows) {
        let cells = filled_cells(&rows[body..], column);
        let is_category = !varies(cells.clone());
        let counts = counts(cells);
        for (index, row) in rows.iter().enumerate() {
            let cell = row.cell(column);
            if !has_word(cell) || header.is_some_and(|header| header.cells == row.cells) {
                continue;
            }
            let is_left_out = match entry_at.get(&(index, column)) {
                Some(entry) if index >= body => {
                    let is_label = is_label(entry.name.trim_matches(['#', ':', '：', ' ']));
                    !entry.is_ticked && (!is_label || (could_be_name(&entry.name) && shape(entry) == usual_shape))
                }
                _ if is_own || (is_category && counts.get(cell).is_some_and(|&count| count > 1)) => false,
                // Such as a column of given names beside the whole ones.
                _ if name_in_row.get(&index).is_some_and(|name| is_part_of(name, cell)) => false,
                _ => could_hold_name(without_number(cell)) && !is_label(cell) && !(index < body && is_title(cell)),
            };
            found.extend(is_left_out.then_some((index, column)));
        }
    }
    found
}

fn is_part_of(name: &str, cell: &str) -> bool {
    cell.split([' ', ',']).all(|word| word.is_empty() || name.split([' ', ',']).any(|part| part == word))
}

fn counts<'a>(texts: impl Iterator<Item = &'a str>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    for text in texts {
        *counts.entry(text).or_default() += 1;
    }
    counts
}
