//! A game that is kept in step with a room's states. A position alone doesn't tell all that the rules remember.

use uuid::Uuid;

use super::{Client, Error};
use crate::{
    rules::{Game, SeatMove, Setup},
    wire::State,
};

#[derive(Debug)]
pub(super) struct Following {
    setup: Option<Setup>,
    /// None until a game is asked for, and again once a state doesn't follow from it.
    known: Option<Box<Known>>,
}

/// The game at one turn, with no secret choice.
#[derive(Debug)]
struct Known {
    turn: u32,
    ply: usize,
    game: Game,
}

impl Known {
    fn is_at(&self, state: &State) -> bool {
        self.turn == state.turn && self.ply == state.ply as usize && self.game.position() == state.position
    }

    fn play(&mut self, moves: &[SeatMove]) -> Result<(), Error> {
        for &SeatMove { seat, mv } in moves {
            self.ply += 1;
            self.game.play(seat, mv).map_err(|error| cannot_follow(format!("move {}: {error}", self.ply)))?;
        }
        Ok(())
    }

    /// False if `state` is neither at this turn nor one move later, as after a takeback.
    fn advance(&mut self, state: &State) -> bool {
        if state.turn.checked_sub(self.turn) == Some(1) {
            self.turn = state.turn;
            if self.play(&state.last).is_err() {
                return false;
            }
        }
        self.is_at(state)
    }

    /// The game after those of `moves` that `state` counts.
    fn replay(setup: &Setup, moves: &[SeatMove], state: &State) -> Result<Known, Error> {
        let mut known = Known { turn: state.turn, ply: 0, game: Game::new(setup).map_err(cannot_follow)? };
        known.play(moves.get(..state.ply as usize).unwrap_or(moves))?;
        if known.is_at(state) { Ok(known) } else { Err(cannot_follow("its moves lead to another position")) }
    }
}

impl Following {
    pub(super) fn new(setup: Option<Setup>) -> Following {
        Following { setup, known: None }
    }

    pub(super) fn setup(&self) -> Option<&Setup> {
        self.setup.as_ref()
    }

    pub(super) fn advance(&mut self, state: &State) {
        self.known.take_if(|known| !known.advance(state));
    }

    pub(super) fn forget(&mut self) {
        self.known = None;
    }

    /// None if the server may no longer have the moves that led to `state`.
    pub(super) async fn game(&mut self, client: &Client, room: Uuid, state: &State) -> Result<Option<Game>, Error> {
        if !self.known.as_ref().is_some_and(|known| known.is_at(state)) {
            self.known = match &self.setup {
                Some(setup) if state.ply == 0 => Some(Box::new(Known::replay(setup, &[], state)?)),
                _ => fetch(client, room, state).await?.map(Box::new),
            };
        }
        Ok(self.known.as_ref().map(|known| known.game.clone()))
    }
}

/// A match doesn't say which turn it stands at. So the room is read after it, to learn what happened meanwhile.
async fn fetch(client: &Client, room: Uuid, state: &State) -> Result<Option<Known>, Error> {
    let played = client.match_of(room).await?;
    let later = client.state(room).await?;
    // A move adds to both counts, and a takeback to `turn` alone. The two choices of a race add more to `ply`, but
    // nothing before them can be taken back.
    let surplus = |state: &State| i64::from(state.turn) - i64::from(state.ply);
    if later.turn > state.turn && surplus(&later) > surplus(state) {
        return Ok(None);
    }
    match Known::replay(&played.setup(), &played.moves, state) {
        Ok(known) => Ok(Some(known)),
        // The database may have gone back. If the fault is in the rules, the next state meets it again.
        Err(_) if later.turn != state.turn || later.position != state.position => Ok(None),
        Err(error) => Err(error),
    }
}

fn cannot_follow(cause: impl std::fmt::Display) -> Error {
    Error::Unexpected(format!("this program can't follow the game: {cause}"))
}
