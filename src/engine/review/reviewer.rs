//! Makes a review, and says how much went into it.

use std::time::Instant;

use super::{defeat::Judged, findings::Review, judge::judge, study::Study};
use crate::{
    engine::{Analyst, catalog},
    rules::{Game, Position, Seat, SeatMove},
};

/// Raise it when the engine proves more, or a review says more: every stored review is then made again.
pub(crate) const KNOWLEDGE: u32 = 1;

pub(crate) struct FinishedMatch {
    /// The start, then the game after each of `moves`.
    pub games: Vec<Game>,
    pub moves: Vec<SeatMove>,
    /// How many of the first moves came with the room, and were played by nobody.
    pub given_moves: usize,
    pub loser: Option<Seat>,
}

/// What a review rests on, by which two reviews of a match are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ReviewBasis {
    /// Its engine's [`KNOWLEDGE`].
    pub knowledge: u32,
    /// How much of the game's tables it had.
    pub table_bytes: usize,
    /// Whether a table that was missing could have proved more.
    pub lacks_tables: bool,
    /// One for each outcome that is proved, and one more for each exact value.
    pub proofs: u32,
    /// The searches that ran short of time.
    pub cut_short: u32,
}

impl FinishedMatch {
    /// The number of seeds, if it is a mancala.
    fn seeds(&self) -> Option<u32> {
        let Position::Mancala(board) = self.games[0].position() else { return None };
        Some(board.pits.iter().flatten().chain(&board.stores).copied().map(u32::from).sum())
    }
}

impl Analyst {
    /// Each position gets `nodes`. What an `earlier` review of the match proved stays proved.
    pub(crate) fn review(
        &mut self,
        finished: &FinishedMatch,
        earlier: Option<&Review>,
        nodes: u64,
        end: Instant,
    ) -> (Review, ReviewBasis) {
        let games = &finished.games;
        // Read first, since a table that arrives later helps with only some of the moves.
        let has_tables = catalog::has_tables_for(&games[0], self.tables());
        let table_bytes = catalog::table_bytes_for(&games[0], self.tables());
        let study = Study::of(self, games, &finished.moves, earlier, nodes, end);
        let seeds = finished.seeds();
        let moves: Vec<_> = study.decisions.iter().map(|decision| judge(decision, seeds)).collect();
        let judged = Judged { games, study: &study, moves: &moves, first: finished.given_moves.min(moves.len()) };
        let (defeat, losing_move) = finished.loser.map(|loser| judged.defeat(loser)).unzip();
        let losing_move = losing_move.flatten();
        let losing_move_proved = losing_move.is_some_and(|at| judged.is_proved_to_lose(at));
        let costliest = judged.costliest(defeat);
        let is_exact = study.all_values().chain(study.last.moves.iter().map(|it| it.value)).all(|value| value.exact);
        let basis = ReviewBasis {
            knowledge: KNOWLEDGE,
            // One that was found damaged on the way counts for nothing.
            table_bytes: table_bytes.min(catalog::table_bytes_for(&games[0], self.tables())),
            lacks_tables: !(is_exact || has_tables && catalog::has_tables_for(&games[0], self.tables())),
            proofs: study.all_values().map(|value| u32::from(value.outcome.is_some()) + u32::from(value.exact)).sum(),
            cut_short: if is_exact { 0 } else { study.cut_short },
        };
        (Review { values: study.values, moves, losing_move, losing_move_proved, costliest, defeat }, basis)
    }
}
