//! Our own exports, whose names come back as they were before they were made safe for a spreadsheet.

use std::collections::HashMap;

use super::{grid::Row, looks::is_number};
use crate::domain::sheet::FORMULA_STARTS;

/// The first headings of the results, and of a class's progress. All but the name head numbers.
const FIRST_HEADINGS: [[&str; 4]; 2] = [["Rank", "Name", "Entry number", "Points"], ["Name", "Games", "Wins", "Draws"]];

/// The separator of a text, if it is one of our sheets.
pub(super) fn separator(text: &str) -> Option<u8> {
    let heads = |separator: &str| FIRST_HEADINGS.iter().any(|headings| text.starts_with(&headings.join(separator)));
    [",", ";"].into_iter().find(|separator| heads(separator)).map(|separator| separator.as_bytes()[0])
}

/// The teacher may have moved columns in a spreadsheet, or added some.
pub(super) fn is_header(row: &Row) -> bool {
    number_columns(row).is_some()
}

fn number_columns(header: &Row) -> Option<Vec<usize>> {
    let column = |heading: &&str| header.cells.iter().position(|cell| cell.eq_ignore_ascii_case(heading));
    let headings = FIRST_HEADINGS.iter().find(|headings| headings.iter().all(|heading| column(heading).is_some()))?;
    headings.iter().filter(|&&heading| heading != "Name").map(column).collect()
}

/// Whether a row under that header is as we wrote it, and so is a pupil whatever the name.
pub(super) fn is_pupil(header: &Row, row: &Row) -> bool {
    number_columns(header).is_some_and(|columns| columns.into_iter().all(|column| is_number(row.cell(column))))
}

/// The names behind a column of labels. Only a full set of namesakes, numbered from 1, loses its numbers.
pub(super) fn names(labels: &[&str]) -> Vec<String> {
    let labels = Vec::from_iter(labels.iter().map(|label| without_apostrophes(label)));
    let mut numbers: HashMap<&str, Vec<usize>> = HashMap::new();
    for (name, number) in labels.iter().filter_map(|label| numbered(label)) {
        numbers.entry(name).or_default().push(number);
    }
    numbers.retain(|_, numbers| {
        numbers.sort_unstable();
        numbers.len() > 1 && numbers.iter().copied().eq(1..=numbers.len())
    });
    let name = |label: &String| match numbered(label) {
        Some((name, _)) if numbers.contains_key(name) => name.to_owned(),
        _ => label.clone(),
    };
    labels.iter().map(name).collect()
}

fn numbered(label: &str) -> Option<(&str, usize)> {
    let (name, number) = label.strip_suffix(')')?.rsplit_once(" (")?;
    Some((name, number.parse().ok()?))
}

/// Takes away the apostrophe that keeps a formula from running, wherever a cell could have begun.
fn without_apostrophes(label: &str) -> String {
    let is_guard = |at: usize| {
        let before = label[..at].trim_end_matches([' ', '"']);
        let begins_formula = label[at + 1..].starts_with(FORMULA_STARTS);
        begins_formula && (before.is_empty() || before.ends_with([',', ';']))
    };
    label.char_indices().filter(|&(at, letter)| !(letter == '\'' && is_guard(at))).map(|(_, letter)| letter).collect()
}
