//! Replays a list of moves, to give the position after each.

use crate::{
    rules::{Game, SeatMove, Setup, Step},
    wire::{Code, Problem, Standing},
};

/// Calls `visit` at the start and after each move, with the game, the number of moves played and the last one's steps.
fn replay(setup: &Setup, moves: &[SeatMove], mut visit: impl FnMut(&Game, usize, Vec<Step>)) -> Result<(), Problem> {
    let mut game = Game::new(setup)?;
    visit(&game, 0, Vec::new());
    for (ply, SeatMove { seat, mv }) in (1..).zip(moves) {
        let steps = game.play_with_steps(*seat, *mv);
        visit(&game, ply, steps.map_err(|error| Code::IllegalMove.because(format!("move {ply}: {error}")))?);
    }
    Ok(())
}

pub(crate) fn every_standing(setup: &Setup, moves: &[SeatMove]) -> Result<Vec<Standing>, Problem> {
    let mut standings = Vec::new();
    replay(setup, moves, |game, ply, steps| standings.push(Standing::of(game, ply, steps)))?;
    Ok(standings)
}

pub(crate) fn every_game(setup: &Setup, moves: &[SeatMove]) -> Result<Vec<Game>, Problem> {
    let mut games = Vec::new();
    replay(setup, moves, |game, _, _| games.push(game.clone()))?;
    Ok(games)
}

pub(crate) fn standing_after(setup: &Setup, moves: &[SeatMove]) -> Result<Standing, Problem> {
    let mut last = None;
    replay(setup, moves, |game, ply, steps| last = (ply == moves.len()).then(|| Standing::of(game, ply, steps)))?;
    Ok(last.expect("the replay visits the position after the last move"))
}
