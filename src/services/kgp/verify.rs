//! The `verify` mode, in which an agent checks its own sowing against the server's.

use rand::seq::IteratorRandom;

use super::{
    channel::{Channel, SessionEnd, Transport},
    line::{Line, board},
};
use crate::rules::{Game, GameKind, Move, Position, Seat, Setup};

const MOST_MOVES_BEFORE: u32 = 40;

/// A `problem` that has had no `solution` yet.
pub(super) struct Exercise {
    id: u64,
    solution: Solution,
}

struct Solution {
    board: String,
    moves_again: bool,
}

/// A random legal move of a game that goes on.
fn random_move(game: &Game) -> Option<(Seat, Move)> {
    let seat = game.to_move().next()?;
    Some((seat, game.legal(seat).choose(&mut rand::rng())?))
}

fn board_of(game: &Game, seat: Seat) -> Option<String> {
    let Position::Mancala(position) = game.position() else { return None };
    Some(board(&position, seat))
}

/// A problem's arguments, and its solution. None if the game ends, since clients differ on how its last move is shown.
fn draw() -> Option<(String, Solution)> {
    let setup = Setup::new(GameKind::Kalah)
        .with_rule("pits", rand::random_range(3..=12_i64))
        .with_rule("seeds", rand::random_range(1..=12_i64))
        .with_rule("capture", "needs_opposite");
    let mut game = Game::new(&setup).expect("these options are within their ranges");
    for _ in 0..rand::random_range(0..=MOST_MOVES_BEFORE) {
        let (seat, mv) = random_move(&game)?;
        game.play(seat, mv).ok()?;
    }
    let (seat, mv) = random_move(&game)?;
    let question = format!("{} {mv}", board_of(&game, seat)?);
    game.play(seat, mv).ok()?;
    let solution = Solution { board: board_of(&game, seat)?, moves_again: game.is_to_move(seat) };
    game.outcome().is_none().then_some((question, solution))
}

impl Solution {
    fn check(&self, arguments: &[String]) -> Result<(), String> {
        let malformed = || "a solution is a board, and then 1 for a repeat move or else 0".to_owned();
        let [board, again] = arguments else { return Err(malformed()) };
        // The reference server takes only words.
        let again = again.parse::<bool>().or_else(|_| again.parse::<i64>().map(|number| number != 0));
        match (*board == self.board, again.map_err(|_| malformed())?, self.moves_again) {
            (false, ..) => Err(format!("expected the board {}", self.board)),
            (_, false, true) => Err("it is a repeat move".to_owned()),
            (_, true, false) => Err("it is not a repeat move".to_owned()),
            _ => Ok(()),
        }
    }
}

impl Exercise {
    pub async fn set(channel: &mut Channel<'_, impl Transport>) -> Result<Exercise, SessionEnd> {
        let (question, solution) = loop {
            if let Some(drawn) = draw() {
                break drawn;
            }
        };
        Ok(Exercise { id: channel.send(None, &format!("problem {question}")).await?, solution })
    }

    /// Answers a `solution`, and sets the next problem.
    pub async fn mark(&mut self, channel: &mut Channel<'_, impl Transport>, line: &Line) -> Result<(), SessionEnd> {
        if !line.is_about(self.id) {
            return channel.send_error(line.id, &format!("the open problem is {}", self.id)).await;
        }
        match self.solution.check(&line.arguments) {
            Ok(()) => drop(channel.send(line.id, "ok").await?),
            Err(mistake) => channel.send_error(line.id, &mistake).await?,
        }
        *self = Exercise::set(channel).await?;
        Ok(())
    }
}
