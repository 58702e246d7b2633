//! The moves that a room begins with. They reach what a `start` can't hold, such as a race, a later round or a count of
//! repetitions. Nobody played them: they start no clock, don't count as a seat's first move, and can't be taken back.

use super::RoomSettings;
use crate::{
    domain::{fair_start, replay::game_after},
    rules::SeatMove,
    wire::{Code, Problem},
};

/// Every list of rooms reads them, with the first event.
const MOST_GIVEN_MOVES: usize = 3000;
/// In all the games that one commit opens.
const MOST_IN_ALL: usize = 100_000;

fn check_count(moves: &[SeatMove], most: usize) -> Result<(), Problem> {
    if moves.len() <= most {
        return Ok(());
    }
    Err(Code::BadRequest
        .because(format!("a game may begin with {most} moves here, not {}", moves.len()))
        .with_cause("too_many_given_moves")
        .with_value("most", most))
}

impl RoomSettings {
    /// Refuses to open so many rooms at once, if their moves would be too many together.
    pub(crate) fn check_copies(&self, rooms: usize) -> Result<(), Problem> {
        check_count(&self.moves, MOST_IN_ALL / rooms.max(1))
    }

    /// Checks the moves, and has the room begin with them. Set `rated` and `fair_start` first.
    pub(crate) fn with_moves(self, moves: &[SeatMove]) -> Result<RoomSettings, Problem> {
        if moves.is_empty() {
            return Ok(self);
        }
        if self.fair_start {
            return Err(fair_start::clash_with("moves"));
        }
        if self.rated {
            return Err(Code::BadRequest.because("a game that begins with given moves can't be rated"));
        }
        check_count(moves, MOST_GIVEN_MOVES)?;
        let (game, _) = game_after(&self.setup, moves)?;
        if game.outcome().is_some() {
            return Err(Code::BadRequest.because("the given moves end the game, so nothing is left to play"));
        }
        Ok(RoomSettings { moves: moves.to_vec(), ..self })
    }
}
