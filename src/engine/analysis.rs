//! The value of every move of a position: proved where the budget allows, else estimated and marked so.

use std::{
    cmp::Reverse,
    fmt,
    time::{Duration, Instant},
};

use super::{
    Tables, Valuation, Verdict,
    game_engine::GameEngine,
    games::{Engines, with_engine},
    search::{self, Budget, Equilibrium, Node, Turn},
};
use crate::rules::{Game, Move, Seat};

/// How many positions an analysis searches, unless it is told otherwise.
pub(crate) const ANALYSIS_NODES: u64 = 600_000;

/// Every legal move of a position, valued.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The position's value, for seat 0.
    pub value: Valuation,
    /// By seat, then best first. Empty once the game is over.
    pub moves: Vec<ValuedMove>,
}

/// A legal move, and what it is worth.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ValuedMove {
    /// Who may play it.
    pub seat: Seat,
    /// The move.
    pub mv: Move,
    /// For the seat that makes it.
    pub value: Valuation,
    /// Whether no other move of this seat is better. That is an estimate unless the position's value is `exact`.
    pub best: bool,
}

/// Values every move of a position in any game: by a proof where it finds one, and else by an estimate.
///
/// It keeps what it has proved from one position to the next.
///
/// ```
/// use melonpit::{
///     engine::{Analyst, Tables, Verdict},
///     rules::{Game, GameKind, Move, Setup},
/// };
///
/// let game = Game::new(&Setup::new(GameKind::Kalah).with_rule("pits", 3).with_rule("seeds", 2))?;
/// let analysis = Analyst::new(&Tables::none()).analyse(&game, None);
/// assert_eq!(analysis.value.outcome, Some(Verdict::Win));
/// assert_eq!(analysis.moves.len(), 3);
/// let best = analysis.moves[0];
/// assert_eq!((best.mv, best.value.margin, best.value.exact), (Move::Sow(2), Some(4), true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Analyst {
    tables: Tables,
    engines: Engines,
    nodes: u64,
}

impl fmt::Debug for Analyst {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyst").field("nodes", &self.nodes).finish_non_exhaustive()
    }
}

impl Analyst {
    /// An analyst that searches as many positions as a server's does.
    pub fn new(tables: &Tables) -> Analyst {
        Analyst { tables: tables.clone(), engines: Engines::default(), nodes: ANALYSIS_NODES }
    }

    /// Searches about this many positions for each analysis.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Analyst {
        Analyst { nodes, ..self }
    }

    /// Searches a set number of positions, and stops early if `time` runs out. It never looks at a secret choice.
    pub fn analyse(&mut self, game: &Game, time: Option<Duration>) -> Analysis {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        self.analyse_within(game, Budget { deadline, ..Budget::nodes(self.nodes) })
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    pub(crate) fn analyse_until(&mut self, game: &Game, nodes: u64, deadline: Instant) -> Analysis {
        self.analyse_within(game, Budget { deadline: Some(deadline), ..Budget::nodes(nodes) })
    }

    fn analyse_within(&mut self, game: &Game, budget: Budget) -> Analysis {
        let seen = game.without_secret();
        let Some(mover) = seen.to_move().next() else {
            return Analysis {
                value: Valuation::at_end(game, Seat::First).expect("nobody is to move"),
                moves: Vec::new(),
            };
        };
        let values =
            with_engine!(self.engines, seen, (engine, game) => value_moves(engine, game, mover, &self.tables, budget));
        let mut moves = Vec::new();
        for (seat, values) in seen.to_move().zip(values) {
            let best = values.iter().map(|value| value.sort_key()).max();
            let valued =
                |(mv, value): (Move, Valuation)| ValuedMove { seat, mv, value, best: Some(value.sort_key()) == best };
            moves.extend(seen.legal(seat).zip(values).map(valued));
        }
        moves.sort_by_key(|valued| (valued.seat, Reverse(valued.value.sort_key())));
        let value = best_of(moves.iter().filter(|valued| valued.seat == mover).map(|valued| valued.value));
        moves.retain(|valued| game.is_to_move(valued.seat));
        Analysis { value: value.for_seat(mover), moves }
    }
}

/// The values of the moves of each seat that is to move, `mover` first.
fn value_moves<E: GameEngine>(
    engine: &mut E,
    game: &E::Game,
    mover: Seat,
    tables: &Tables,
    budget: Budget,
) -> Vec<Vec<Valuation>> {
    let node = E::node(game);
    match node.turn() {
        Turn::Both => engine.value_race(game, budget).unwrap_or_else(|| value_simultaneous_moves(&node, budget)).into(),
        _ => vec![engine.value_moves(game, mover, tables, budget)],
    }
}

/// A position is worth what its best move is, but that is proved only as far as no other move may be better.
pub(super) fn best_of(values: impl Iterator<Item = Valuation> + Clone) -> Valuation {
    let best = values.clone().max_by_key(|value| value.sort_key()).expect("a seat that is to move has a move");
    let is_worse = |other: Valuation| other.outcome.is_some() && other.outcome < best.outcome;
    if best.outcome != Some(Verdict::Win) && values.clone().any(|other| other.outcome.is_none()) {
        if values.clone().all(|other| other.outcome.is_some() || other.exact) {
            return Valuation::mixed(best.score);
        }
        return Valuation { margin: best.margin, ..Valuation::guessed(best.score) };
    }
    // A move whose result rests on chance may end with any margin.
    let is_known = |other: Valuation| other.exact && other.margin.is_some() == best.margin.is_some();
    Valuation { exact: values.into_iter().all(|other| is_known(other) || is_worse(other)), ..best }
}

/// Each seat's choices, against the other's best mix.
fn value_simultaneous_moves(node: &impl Node, budget: Budget) -> [Vec<Valuation>; 2] {
    let payoffs = search::chances(&search::pairs(node, Seat::First), Seat::First, budget);
    let Equilibrium { rows, columns, .. } = Equilibrium::of(&payoffs, node.moves(Seat::First).len());
    let payoff = |row: usize, column: usize| payoffs[row * columns.len() + column];
    let of_row = |row| columns.iter().enumerate().map(|(column, chance)| chance * payoff(row, column)).sum();
    let of_column = |column| rows.iter().enumerate().map(|(row, chance)| chance * (1.0 - payoff(row, column))).sum();
    [
        (0..rows.len()).map(of_row).map(Valuation::guessed).collect(),
        (0..columns.len()).map(of_column).map(Valuation::guessed).collect(),
    ]
}
