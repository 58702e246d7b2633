//! Positions in which one move wins and the rest don't. A puzzle follows from its game, difficulty and number alone,
//! whatever tables there are, so nothing has to be stored.

use std::ops::RangeInclusive;

use super::Rng;
use crate::rules::{GameKind, Move, Position, Rules, Seat, SeatMove, Setup, Untraced};

pub(crate) const DIFFICULTIES: RangeInclusive<u8> = 1..=5;
/// With fewer moves to choose from, a guess would do.
pub(super) const FEWEST_CHOICES: usize = 3;
const MOST_SOLVER_MOVES: usize = 6;

pub(crate) struct Puzzle {
    start: Position,
    solver: Seat,
    /// Each move of the solver's is its only win.
    pub(crate) solution: Vec<SeatMove>,
}

impl Puzzle {
    /// Puzzles are played by a game's default rules.
    pub(crate) fn setup(&self, game: GameKind) -> Setup {
        Setup::new(game).with_start(&self.start, self.solver)
    }
}

/// What finds and proves one game's puzzles.
pub(super) trait PuzzleGenerator {
    type Game: Rules;

    /// The fewest moves, of both seats, in a solution.
    const SHORTEST_SOLUTION: usize;

    /// A position in which [`PuzzleGenerator::only_win`] has a move, if this try finds one.
    fn propose(&self, difficulty: u8, rng: &mut Rng) -> Option<Self::Game>;
    /// The move that is proved to win, if all others are proved not to.
    fn only_win(&self, game: &Self::Game, seat: Seat) -> Option<Move>;
    /// The loser's best move, or None if the solution can end here.
    fn defence(&self, game: &Self::Game, seat: Seat) -> Option<Move>;

    /// Tries until it has a puzzle. `difficulty` is one of [`DIFFICULTIES`].
    fn generate(&self, difficulty: u8, rng: &mut Rng) -> Puzzle {
        loop {
            let Some(game) = self.propose(difficulty, rng) else { continue };
            let start = game.position();
            let solver = game.first_to_move().expect("a puzzle is not over");
            let solution = self.solution(game, solver);
            if solution.len() >= Self::SHORTEST_SOLUTION {
                return Puzzle { start, solver, solution };
            }
        }
    }

    /// Plays on for as long as the solver has just one way to win, and ends with the solver's last real choice.
    fn solution(&self, mut game: Self::Game, solver: Seat) -> Vec<SeatMove> {
        let mut line = Vec::new();
        let mut length_at_last_choice = 0;
        let mut choices = 0;
        while let Some(seat) = game.first_to_move() {
            let mv = if seat == solver { self.only_win(&game, seat) } else { self.defence(&game, seat) };
            let Some(mv) = mv.filter(|_| choices < MOST_SOLVER_MOVES) else { break };
            line.push(SeatMove { seat, mv });
            if seat == solver && game.moves(seat).len() > 1 {
                length_at_last_choice = line.len();
                choices += 1;
            }
            game.play_unchecked(seat, mv, &mut Untraced);
        }
        line.truncate(length_at_last_choice);
        line
    }
}
