//! Kalah and Sungka puzzles come from games between weak players, and are proved by searching to the end.

use std::collections::HashMap;

use rand::RngExt;

use crate::{
    engine::{
        Dice,
        puzzle::{self, FEWEST_CHOICES},
        search::{self, Effort, Node, SURE, Turn, UNIT, for_seat, with_node},
    },
    rules::{Game, GameKind, Move, Position, Seat, Setup},
};

/// Positions with more seeds in the pits are seldom proved within the nodes, or by a person.
const MOST_SEEDS: u16 = 22;
const PROOF_NODES: usize = 6_000;
const GRADING_NODES: u64 = 20_000;

pub(crate) struct Setter(Game);

impl Setter {
    pub(crate) fn new(game: GameKind) -> Setter {
        Setter(Game::new(&Setup::new(game)).expect("the default rules are valid"))
    }
}

impl puzzle::Setter for Setter {
    fn propose(&mut self, difficulty: u8, dice: &mut Dice) -> Option<Game> {
        let mut game = self.0.clone();
        while let Some(seat) = Seat::BOTH.into_iter().find(|seat| game.is_to_move(*seat)) {
            let Position::Mancala(board) = game.position() else { return None };
            if board.pits.iter().flatten().sum::<u16>() <= MOST_SEEDS
                && game.legal(seat).len() >= FEWEST_CHOICES
                && !game.is_racing()
                && let Some(win) = self.only_win(&game, seat)
                && with_node!(game, node => grade(node, seat, win)) == difficulty
            {
                return Some(game);
            }
            // The side that is behind plays the better, which keeps games close.
            let whim = if board.stores[seat] < board.stores[seat.other()] { 2 * UNIT } else { 40 * UNIT };
            let effort = Effort { depth: 1, ..Effort::nodes(100) };
            let mv = with_node!(game, node => search::rank(node, seat, effort, |_| dice.random_range(0..whim))[0]);
            game.play_unchecked(seat, mv);
        }
        None
    }

    fn only_win(&mut self, game: &Game, seat: Seat) -> Option<Move> {
        let (mut proof, mut win) = (Proof { seat, known: HashMap::new() }, None);
        for mv in game.legal(seat) {
            if with_node!(game, node => proof.wins(&node.after(seat, mv)))? && win.replace(mv).is_some() {
                return None;
            }
        }
        win
    }

    fn defence(&mut self, game: &Game, seat: Seat) -> Option<Move> {
        Some(with_node!(game, node => search::rank(node, seat, Effort::nodes(GRADING_NODES), |_| 0)[0]))
    }
}

/// By how far ahead one must look before the winning move is, and stays, the one that looks best.
fn grade<N: Node>(node: &N, seat: Seat, win: Move) -> u8 {
    let misleads = |turns: &i32| {
        let effort = Effort { depth: (turns * N::TURN_DEPTH + 1) as u8, ..Effort::nodes(GRADING_NODES) };
        search::rank(node, seat, effort, |_| 0)[0] != win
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
            Turn::Of(mover) if score.abs() < SURE => mover,
            _ => return Some(score >= SURE),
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
