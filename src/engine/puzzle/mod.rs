//! Positions in which one move wins and the rest don't. A puzzle follows from its game, difficulty and number alone,
//! whatever tables there are, so nothing has to be stored.

#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use rand::SeedableRng;

use super::{
    Dice, Tables,
    games::{mancala::puzzles as mancala, watermelon::puzzles as watermelon},
};
use crate::rules::{Game, GameKind, Move, Seat, SeatMove, Setup};

pub(crate) const DIFFICULTIES: RangeInclusive<u8> = 1..=5;
/// With fewer moves to choose from, a guess would do.
pub(super) const FEWEST_CHOICES: usize = 3;
const MOST_SOLVER_MOVES: usize = 6;

pub(crate) struct Puzzle {
    pub(crate) setup: Setup,
    /// Each move of the seat that starts is its only win.
    pub(crate) solution: Vec<SeatMove>,
}

/// What finds and proves one game's puzzles.
pub(super) trait Setter {
    /// A position in which [`Setter::only_win`] has a move, if this try finds one.
    fn propose(&mut self, difficulty: u8, dice: &mut Dice) -> Option<Game>;
    /// The move that is proved to win, if all others are proved not to.
    fn only_win(&mut self, game: &Game, seat: Seat) -> Option<Move>;
    /// The loser's most stubborn move, or None if the puzzle has made its point.
    fn defence(&mut self, game: &Game, seat: Seat) -> Option<Move>;
}

impl Puzzle {
    /// `difficulty` is one of [`DIFFICULTIES`].
    pub(crate) fn generate(game: GameKind, difficulty: u8, number: u32, tables: &Tables) -> Puzzle {
        let mut dice = Dice::seed_from_u64(u64::from(difficulty) << 32 | u64::from(number));
        let (setter, shortest): (&mut dyn Setter, usize) = match game {
            GameKind::Kalah | GameKind::Sungka => (&mut mancala::Setter::new(game), 1),
            // These are cheap to find, and their first move alone seldom shows the idea.
            GameKind::Watermelon => (&mut watermelon::Setter::new(tables), 3),
        };
        loop {
            let Some(start) = setter.propose(difficulty, &mut dice) else { continue };
            let (solver, position) = (start.to_move().next().expect("a puzzle is not over"), start.position());
            let solution = solve(setter, start, solver);
            if solution.len() >= shortest {
                return Puzzle { setup: Setup::new(game).with_start(&position, solver), solution };
            }
        }
    }
}

/// Plays on for as long as the solver has just one way to win.
fn solve(setter: &mut dyn Setter, mut game: Game, solver: Seat) -> Vec<SeatMove> {
    let (mut line, mut worth_showing, mut solver_moves) = (Vec::new(), 0, 0);
    while let Some(seat) = Seat::BOTH.into_iter().find(|seat| game.is_to_move(*seat)) {
        let mv = if seat == solver { setter.only_win(&game, seat) } else { setter.defence(&game, seat) };
        let Some(mv) = mv.filter(|_| solver_moves < MOST_SOLVER_MOVES) else { break };
        line.push(SeatMove { seat, mv });
        if seat == solver && game.legal(seat).len() > 1 {
            (worth_showing, solver_moves) = (line.len(), solver_moves + 1);
        }
        game.play_unchecked(seat, mv);
    }
    line.truncate(worth_showing);
    line
}
