//! What the long searches of the standard game share.

use super::{
    shape::Shape,
    solver::{Limit, Solver},
};
use crate::{
    engine::Tables,
    rules::{Game, GameKind, Setup, Variant, games::kalah::Kalah},
};

/// A capture rule, and what a search may use. Only the rule changes what it finds.
pub(crate) struct Job {
    pub(crate) needs_opposite: bool,
    pub(crate) tables: Tables,
    /// The size of the transposition table, in bytes.
    pub(crate) memory: usize,
    pub(crate) threads: usize,
}

impl Job {
    pub(super) fn solver(&self) -> Solver {
        Solver::new(&self.tables, self.memory)
    }

    pub(super) fn limit(&self) -> Limit {
        Limit { helpers: self.threads - 1, ..Limit::default() }
    }
}

/// Six pits of four seeds.
pub(crate) fn standard_setup(needs_opposite: bool) -> Setup {
    Setup::new(GameKind::Kalah).with_rule("capture", Shape { pits: 6, needs_opposite }.capture())
}

pub(super) fn standard_game(needs_opposite: bool) -> Kalah {
    start_of(&standard_setup(needs_opposite))
}

/// The setup is one of the program's own.
pub(super) fn start_of(setup: &Setup) -> Kalah {
    match Game::new(setup) {
        Ok(Game(Variant::Kalah(game))) => game,
        _ => panic!("not a start of Kalah: {setup:?}"),
    }
}
