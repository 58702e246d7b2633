//! A class's progress as a spreadsheet.

use super::sheet::{as_number, as_text, write_sheet};
use crate::wire::{Progress, ProgressTotals, PupilProgress};

const HEADER: [&str; 9] = [
    "Name",
    "Games",
    "Wins",
    "Draws",
    "Losses",
    "Minutes played",
    "Puzzles tried",
    "Puzzles solved at first try",
    "Lessons finished",
];

pub(crate) fn progress_sheet(progress: &Progress, decimal_comma: bool) -> Vec<u8> {
    let rows = progress.pupils.iter().map(|PupilProgress { label, totals, practice, .. }| {
        let ProgressTotals { games, wins, draws, losses, played_ms, .. } = *totals;
        let tenths_of_minutes = (played_ms as f64 / 6000.0).round();
        let mut row = vec![as_text(label)];
        row.extend([games, wins, draws, losses].map(|count| count.to_string()));
        row.push(as_number(tenths_of_minutes / 10.0, decimal_comma));
        let counts = [practice.puzzles_tried, practice.puzzles_solved, practice.lessons_finished];
        row.extend(counts.map(|count| count.to_string()));
        row
    });
    write_sheet(std::iter::once(HEADER.map(str::to_owned).into()).chain(rows), decimal_comma)
}
