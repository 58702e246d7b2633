//! How many positions the tables hold as won, drawn and lost.

use rayon::prelude::*;

use super::{Class, Score, TableKey, index};
use crate::engine::Tables;

/// What some classes hold, mirror images counted apart.
#[derive(Clone, Copy, Default)]
struct Counts {
    /// Indexed by [`Verdict`](crate::engine::Verdict).
    positions: [u64; 3],
    /// The most steps to a capture.
    longest: u8,
}

impl Counts {
    /// None without the class's table.
    fn of(class: Class, tables: &Tables) -> Option<Counts> {
        let [movers, _] = class.on_board();
        let rows = class.entries(tables)?.0.par_chunks(class.layout().width).zip(index::rows(movers));
        let counts = rows.map(|(row, mover)| Counts::of_row(row, index::mirror_images(*mover)));
        Some(counts.reduce(Counts::default, Counts::merge))
    }

    fn of_row(row: &[u8], images: u64) -> Counts {
        let mut counts = Counts::default();
        for score in row.iter().copied().map(Score::from_byte) {
            counts.positions[score.verdict() as usize] += images;
            counts.longest = counts.longest.max(score.distance().unwrap_or(0));
        }
        counts
    }

    fn merge(self, other: Counts) -> Counts {
        let positions = std::array::from_fn(|verdict| self.positions[verdict] + other.positions[verdict]);
        Counts { positions, longest: self.longest.max(other.longest) }
    }

    fn line(self, name: &str, longest: &str) -> String {
        let [losses, draws, wins] = self.positions;
        format!("{name:<8}{wins:>13}{draws:>13}{losses:>13}{longest:>20}")
    }
}

/// A heading, a line for each class after placing, and one for all of the placing. Nothing without tables.
pub(crate) fn statistics(tables: &Tables) -> Vec<String> {
    let classes = TableKey::all().flat_map(Class::all_in);
    let counted: Vec<(Class, Counts)> = classes.filter_map(|class| Some((class, Counts::of(class, tables)?))).collect();
    if counted.is_empty() {
        return Vec::new();
    }
    let mut lines = vec!["Pieces     Mover wins         Draw  Mover loses  Largest to_capture".to_owned()];
    let mut placing = Counts::default();
    for (class, counts) in counted {
        match class.placements {
            0 => lines.push(counts.line(&format!("{} v {}", class.mover, class.opponent), &counts.longest.to_string())),
            _ => placing = placing.merge(counts),
        }
    }
    lines.push(placing.line("placing", "-"));
    lines
}
