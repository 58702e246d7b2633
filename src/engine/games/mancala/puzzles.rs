//! A mancala's puzzles come from games between weak players, and are proved by searching to the end.

use std::{collections::HashMap, marker::PhantomData};

use rand::RngExt;

use crate::{
    engine::{
        Rng, Tables,
        game_engine::GameEngine,
        puzzle::{FEWEST_CHOICES, Puzzle, PuzzleGenerator},
        search::{self, Budget, Node, Turn, UNIT, WIN, for_seat},
    },
    rules::{Move, Position, Rules, Seat, Untraced},
};

/// Positions with more seeds in the pits are seldom proved within the nodes, or by a person.
const MOST_SEEDS: u16 = 22;
const PROOF_NODES: usize = 6_000;
const GRADING_NODES: u64 = 20_000;

/// A puzzle of the engine's game, which must be played on a mancala board.
pub(crate) fn puzzle<E: GameEngine>(difficulty: u8, _: &Tables, rng: &mut Rng) -> Puzzle {
    MancalaPuzzles::<E>(PhantomData).generate(difficulty, rng)
}

struct MancalaPuzzles<E>(PhantomData<E>);

impl<E: GameEngine> PuzzleGenerator for MancalaPuzzles<E> {
    type Game = E::Game;

    const SHORTEST_SOLUTION: usize = 1;

    fn propose(&self, difficulty: u8, rng: &mut Rng) -> Option<E::Game> {
        let mut game = E::Game::standard();
        while let Some(seat) = game.first_to_move() {
            let Position::Mancala(board) = game.position() else { unreachable!("the game is a mancala") };
            if board.pits.iter().flatten().sum::<u16>() <= MOST_SEEDS
                && game.moves(seat).len() >= FEWEST_CHOICES
                && !game.is_racing()
                && let Some(win) = self.only_win(&game, seat)
                && grade(&E::node(&game), seat, win) == difficulty
            {
                return Some(game);
            }
            // The side that is behind plays the better, which keeps games close.
            let noise = if board.stores[seat] < board.stores[seat.other()] { 2 * UNIT } else { 40 * UNIT };
            let budget = Budget { depth: 1, ..Budget::nodes(100) };
            let mv = search::rank(&E::node(&game), seat, budget, |_| rng.random_range(0..noise))[0];
            game.play_unchecked(seat, mv, &mut Untraced);
        }
        None
    }

    fn only_win(&self, game: &E::Game, seat: Seat) -> Option<Move> {
        let node = E::node(game);
        let mut proof = Proof { seat, known: HashMap::new() };
        let mut win = None;
        for mv in game.moves(seat) {
            if proof.wins(&node.after(seat, mv))? && win.replace(mv).is_some() {
                return None;
            }
        }
        win
    }

    fn defence(&self, game: &E::Game, seat: Seat) -> Option<Move> {
        Some(search::rank(&E::node(game), seat, Budget::nodes(GRADING_NODES), |_| 0)[0])
    }
}

/// By how far ahead one must look before the winning move is, and stays, the one that looks best.
fn grade<N: Node>(node: &N, seat: Seat, win: Move) -> u8 {
    let misleads = |turns: &i32| {
        let budget = Budget { depth: (turns * N::TURN_DEPTH + 1) as u8, ..Budget::nodes(GRADING_NODES) };
        search::rank(node, seat, budget, |_| 0)[0] != win
    };
    [0, 1, 2, 4].iter().rposition(misleads).map_or(1, |last| last as u8 + 2)
}

struct Proof {
    seat: Seat,
    known: HashMap<u64, bool>,
}

impl Proof {
    /// Whether the seat wins against any defence. None if that takes too long to find out.
    fn wins(&mut self, node: &impl Node) -> Option<bool> {
        let score = for_seat(self.seat, node.score());
        let mover = match node.turn() {
            Turn::Of(mover) if score.abs() < WIN => mover,
            _ => return Some(score >= WIN),
        };
        if let Some(wins) = self.known.get(&node.key()) {
            return Some(*wins);
        } else if self.known.len() >= PROOF_NODES {
            return None;
        }
        let mut children = search::children(node, mover);
        children.sort_by_cached_key(|child| -for_seat(mover, child.score()));
        let wanted = mover == self.seat;
        let decisive = children.iter().map(|child| self.wins(child)).find(|wins| *wins != Some(!wanted));
        let wins = decisive.unwrap_or(Some(!wanted))?;
        self.known.insert(node.key(), wins);
        Some(wins)
    }
}
