//! A position's exact value, from its tables.

use std::time::Instant;

use super::{
    tables::{Class, compute},
    values::{Value, move_values},
};
use crate::{
    engine::{
        TableError, Tables,
        solution::{Solution, SolveOptions},
    },
    rules::games::watermelon::Watermelon,
};

/// Computes the tables that it lacks, and adds them to `tables`.
pub(super) fn solve(game: &Watermelon, tables: &mut Tables, options: &SolveOptions) -> Result<Solution, TableError> {
    let unknown = Solution { seat: Some(game.mover), ..Solution::default() };
    for key in Class::of(game).tables_needed() {
        tables.check(key.table_id())?;
        if !tables.contains(key.table_id()) {
            if options.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(unknown);
            }
            (options.on_missing_table)(&key);
            tables.insert_computed(key.table_id(), compute(key, tables));
        }
    }
    let moves = move_values(tables, game).expect("every table that is needed is here");
    let value = moves.iter().map(|(_, value)| *value).max().expect("the game is not over");
    let is_best = |other: &Value| other.verdict() == value.verdict() && other.to_capture() == value.to_capture();
    let best = moves.iter().filter(|(_, value)| is_best(value)).map(|(mv, _)| *mv).collect();
    Ok(Solution { outcome: Some(value.verdict()), to_capture: value.to_capture(), best, exact: true, ..unknown })
}
