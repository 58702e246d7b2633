//! The moves that a room begins with. They reach what a `start` can't hold, such as a race, a later round or a count of
//! repetitions. Nobody played them: they start no clock, don't count as a seat's first move, and can't be taken back.

use super::RoomSettings;
use crate::{
    rules::{Game, SeatMove},
    wire::{Code, Problem},
};

/// Every list of rooms reads them, with the first event.
const MOST_GIVEN_MOVES: usize = 3000;

impl RoomSettings {
    /// Checks the moves, and has the room begin with them. Set `rated` first.
    pub(crate) fn with_moves(self, moves: &[SeatMove]) -> Result<RoomSettings, Problem> {
        if moves.is_empty() {
            return Ok(self);
        }
        if self.rated {
            return Err(Code::BadRequest.because("a game that begins with given moves can't be rated"));
        }
        if moves.len() > MOST_GIVEN_MOVES {
            return Err(Code::BadRequest
                .because(format!("a game may begin with {MOST_GIVEN_MOVES} moves, not {}", moves.len()))
                .with_cause("too_many_given_moves")
                .with_value("most", MOST_GIVEN_MOVES));
        }
        let mut game = Game::new(&self.setup)?;
        for (ply, &SeatMove { seat, mv }) in (1..).zip(moves) {
            game.play(seat, mv).map_err(|error| Code::IllegalMove.because(format!("move {ply}: {error}")))?;
        }
        if game.outcome().is_some() {
            return Err(Code::BadRequest.because("the given moves end the game, so nothing is left to play"));
        }
        Ok(RoomSettings { moves: moves.to_vec(), ..self })
    }
}
