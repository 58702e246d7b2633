//! Tournaments. A [`TournamentState`] is a plain value with no I/O, which the service loads, changes and stores.

mod arena;
mod changes;
mod classes;
mod commands;
mod knockout_ranks;
mod model;
mod pairing;
mod progress;
mod scoring;
mod seats;
mod series;
mod series_table;
mod settings;
mod sheet;
mod standings;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use arena::ARENA_GAME_EVERY;
pub(crate) use commands::Absence;
pub(crate) use model::{ArenaEntry, Entrant, Leg, Pairing, TournamentState};
pub(crate) use series_table::{series_sheet, series_table};
pub(crate) use settings::{MOST_ENTRANTS, TournamentSettings};
pub(crate) use sheet::results_sheet;
