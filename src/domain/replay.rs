//! Replays a list of moves, to give the position after each.

use crate::{
    rules::{Game, SeatMove, Setup, Step},
    wire::{Code, Problem, Standing},
};

fn play(game: &mut Game, ply: usize, SeatMove { seat, mv }: SeatMove) -> Result<Vec<Step>, Problem> {
    game.play_with_steps(seat, mv).map_err(|error| Code::IllegalMove.because(format!("move {ply}: {error}")))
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
    let mut game = Game::new(setup)?;
    let mut games = vec![game.clone()];
    for (ply, &played) in (1..).zip(moves) {
        play(&mut game, ply, played)?;
        games.push(game.clone());
    }
    Ok(games)
}

/// With the last move's steps.
pub(crate) fn game_after(setup: &Setup, moves: &[SeatMove]) -> Result<(Game, Vec<Step>), Problem> {
    let mut game = Game::new(setup)?;
    let mut steps = Vec::new();
    for (ply, &played) in (1..).zip(moves) {
        steps = play(&mut game, ply, played)?;
    }
    Ok((game, steps))
}

pub(crate) fn standing_after(setup: &Setup, moves: &[SeatMove]) -> Result<Standing, Problem> {
    let (game, steps) = game_after(setup, moves)?;
    Ok(Standing::of(&game, moves.len(), steps))
}
