//! Measures how much of a game analysis proves.

use std::time::{Duration, Instant};

use super::{bot_games::bot_game, job::standard_game};
use crate::{
    engine::Analyst,
    rules::{Game, Variant},
};

/// The book is made from the games of lower seeds.
const FIRST_SEED: u64 = 1 << 32;

/// Counts of positions.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Exactness {
    pub(crate) positions: u32,
    /// With the exact margin of every move.
    pub(crate) exact: u32,
    /// Proved to be a win, a draw or a loss.
    pub(crate) decided: u32,
}

impl Exactness {
    /// Analyses each position of the bots' game with this number, in the order of play.
    pub(crate) fn add_game(
        &mut self,
        analyst: &mut Analyst,
        needs_opposite: bool,
        number: u32,
        nodes: u64,
        time: Duration,
    ) {
        for (game, _) in bot_game(standard_game(needs_opposite), FIRST_SEED + u64::from(number)) {
            let analysis = analyst.analyse_until(&Game(Variant::Kalah(game)), nodes, Instant::now() + time);
            self.positions += 1;
            self.exact += u32::from(analysis.moves.iter().all(|valued| valued.value.exact));
            self.decided += u32::from(analysis.value.outcome.is_some());
        }
    }
}
