//! The trait that each game's folder implements.

use super::{
    Rng, TableError, Tables, Valuation,
    level::{LevelSettings, Style},
    puzzle::Puzzle,
    search::{Budget, Node},
    solution::{Solution, SolveOptions},
    tables::TableSpec,
};
use crate::rules::{Move, Rules, Seat};

/// Finds the exact value of a game that is not over. It may add tables that it had to compute.
pub(crate) type SolveFn<E> =
    fn(&mut E, &<E as GameEngine>::Game, &mut Tables, &SolveOptions) -> Result<Solution, TableError>;

/// The puzzle of a difficulty that follows from the generator's seed, whatever tables there are.
pub(crate) type PuzzleFn = fn(u8, &Tables, &mut Rng) -> Puzzle;

/// All that the engine knows of one game. Each bot, analyst and solver has its own value of the implementing type, in
/// which to keep what it has proved. The items with defaults are optional.
pub(crate) trait GameEngine: Default + Sized {
    /// The game's state in the rules.
    type Game: Rules;

    /// How the bots of levels 1 to 8 search.
    const LEVELS: [LevelSettings; 8];

    /// What `melonpit solve` calls.
    const SOLVER: Option<SolveFn<Self>> = None;

    /// What makes the game's puzzles.
    const PUZZLES: Option<PuzzleFn> = None;

    /// The position, as the search needs it.
    fn node(game: &Self::Game) -> impl Node;

    /// The value of each of the seat's moves, in the order of [`Rules::moves`]. Only this seat is to move.
    fn value_moves(&mut self, game: &Self::Game, seat: Seat, tables: &Tables, budget: Budget) -> Vec<Valuation>;

    /// Where both seats choose at once: the value of each seat's moves, if a proof can do better than the search.
    fn value_race(&mut self, _game: &Self::Game, _budget: Budget) -> Option<[Vec<Valuation>; 2]> {
        None
    }

    /// The top level's move, where tables or a proof can do better than the search.
    fn perfect_move(&mut self, _game: &Self::Game, _tables: &Tables, _style: Style, _rng: &mut Rng) -> Option<Move> {
        None
    }

    /// As [`GameEngine::perfect_move`], where both seats choose at once.
    fn perfect_race_move(&mut self, _game: &Self::Game, _seat: Seat, _style: Style, _rng: &mut Rng) -> Option<Move> {
        None
    }

    /// Why [`GameEngine::SOLVER`] must not be given this position.
    fn why_unsolvable(_game: &Self::Game) -> Option<&'static str> {
        None
    }

    /// A lower level's move, where it needs an opening book to play sensibly.
    fn book_move(_game: &Self::Game, _style: Style, _rng: &mut Rng) -> Option<Move> {
        None
    }

    /// The tables that have files. Each depends only on earlier ones.
    fn tables() -> Vec<Box<dyn TableSpec>> {
        Vec::new()
    }

    /// Those of [`GameEngine::tables`] that can help from this position on, in the same order. The game is not over.
    fn tables_for(_game: &Self::Game) -> Vec<Box<dyn TableSpec>> {
        Vec::new()
    }

    /// The lines that `melonpit tables verify` prints about what the game's tables hold.
    fn table_statistics(_tables: &Tables) -> Vec<String> {
        Vec::new()
    }
}
