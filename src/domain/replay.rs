//! Replays a list of moves, to give the position after each.

use crate::{
    rules::{Game, SeatMove, Setup, Step},
    wire::{Code, Problem, Standing},
};

fn play(game: &mut Game, ply: usize, SeatMove { seat, mv }: SeatMove) -> Result<Vec<Step>, Problem> {
    game.play_with_steps(seat, mv).map_err(|error| Code::IllegalMove.because(format!("move {ply}: {error}")))
}

/// Calls `visit` at the start and after each move, with the game, the number of moves played and the last one's steps.
fn replay(setup: &Setup, moves: &[SeatMove], mut visit: impl FnMut(&Game, usize, Vec<Step>)) -> Result<(), Problem> {
    let mut game = Game::new(setup)?;
    visit(&game, 0, Vec::new());
    for (ply, &played) in (1..).zip(moves) {
        let steps = play(&mut game, ply, played)?;
        visit(&game, ply, steps);
    }
    Ok(())
}

/// The start, and the position after each move. Each is worked out only when it is asked for.
pub(crate) fn every_standing(
    setup: &Setup,
    moves: Vec<SeatMove>,
) -> Result<impl ExactSizeIterator<Item = Result<Standing, Problem>> + use<>, Problem> {
    let mut game = Game::new(setup)?;
    Ok((0..moves.len() + 1).map(move |ply| {
        let steps = if ply == 0 { Vec::new() } else { play(&mut game, ply, moves[ply - 1])? };
        Ok(Standing::of(&game, ply, steps))
    }))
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
