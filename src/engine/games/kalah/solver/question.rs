//! What the solver asks of a game: does the mover reach a margin? A margin is the final difference of the stores.

use crate::{
    engine::games::kalah::board::{Board, Wide},
    rules::{Move, Seat, games::kalah::Kalah},
};

/// A bound on the mover's margin: a lower one if it reaches the margin that was asked for, and else an upper one.
#[derive(Clone, Copy)]
pub(super) struct Reply {
    pub(super) margin: i32,
    /// A move that reaches a lower bound, if one is known.
    pub(super) best: Option<Move>,
}

impl Reply {
    pub(super) fn bound(margin: i32) -> Reply {
        Reply { margin, best: None }
    }
}

/// The seeds that are still in the pits.
pub(crate) fn in_play(game: &Kalah) -> i32 {
    Board::<Wide>::of(game, Seat::First).seeds
}

/// How far the seat's store is ahead of the other.
pub(crate) fn lead(game: &Kalah, seat: Seat) -> i32 {
    let stores = game.board.stores().map(i32::from);
    stores[seat] - stores[seat.other()]
}

/// The least and the most that the seat's margin can be, before any search.
pub(super) fn range(game: &Kalah, seat: Seat) -> [i32; 2] {
    let lead = lead(game, seat);
    let seeds = in_play(game);
    match game.swapper {
        Some(_) => [-lead.abs() - seeds, lead.abs() + seeds],
        None => [lead - seeds, lead + seeds],
    }
}
