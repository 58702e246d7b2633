//! Kalah by search. A margin is the final difference of the stores, for the seat to move.

mod order;
mod search;
mod transpositions;

use std::time::Instant;

use self::{search::Context, transpositions::Memory};
use super::tables::{
    self as endgames, Bounds, Endgames, Shape,
    board::{Board, Narrow, Row, Sower, Wide, is_narrow},
    index::Index,
};
use crate::{
    engine::{Tables, solve::Verdict, tables::TableId},
    rules::{
        Move, Seat,
        games::{kalah::Kalah, mancala::MAX_SEEDS},
    },
};

/// A solve goes in rounds, each with twice the nodes of the last. The transposition table lets it carry on.
const FIRST_ROUND_NODES: u64 = 50_000;
/// Under a limit, each bound gets this fraction of an unfinished round's nodes, to have something to show.
const BOUNDS_SHARE: u64 = 8;
/// Endgames computed on the way take about as long as the search has so far, if they have this many boards a node.
const BOARDS_PER_NODE: u64 = 16;

/// When a search gives up. The default is never, on one thread.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limit {
    pub(crate) nodes: Option<u64>,
    pub(crate) deadline: Option<Instant>,
    /// Threads that work beside the caller's.
    pub(crate) helpers: usize,
}

/// What a search proved: the margin is from `at_least` to `at_most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Margin {
    pub(crate) at_least: i32,
    pub(crate) at_most: i32,
    /// Positions whose moves were generated.
    pub(crate) nodes: u64,
}

impl Margin {
    /// The margin, if the search finished.
    pub(crate) fn exact(&self) -> Option<i32> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }

    /// Who wins, if the search got that far.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        Some(Verdict::of(self.at_least)).filter(|least| *least == Verdict::of(self.at_most))
    }

    /// For `seat`, whoever is to move. `solve` is called unless the game is over.
    pub(crate) fn seen_by(seat: Seat, game: &Kalah, solve: impl FnOnce() -> Solution) -> Margin {
        let Some(mover) = game.mover else {
            let stores = game.board.stores().map(i32::from);
            let margin = stores[seat] - stores[seat.other()];
            return Margin { at_least: margin, at_most: margin, nodes: 0 };
        };
        let margin = solve().margin;
        if mover == seat { margin } else { Margin { at_least: -margin.at_most, at_most: -margin.at_least, ..margin } }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Solution {
    pub(crate) margin: Margin,
    /// A move that reaches `margin.at_least`.
    pub(crate) best: Move,
}

/// The seeds that are still in the pits.
pub(crate) fn in_play(game: &Kalah) -> i32 {
    Board::<Wide>::of(game, Seat::First).seeds
}

/// Keeps what it has proved from one search to the next, while the rules stay the same. No game may be over.
pub(crate) struct Solver {
    tables: Tables,
    memory: Memory,
    /// For the shape that `memory` is about.
    kit: Option<Kit>,
    nodes_since_aging: u64,
    /// The most boards of an endgame table that it may compute for itself.
    most_boards: u64,
}

struct Kit {
    index: Index,
    narrow: Option<Sower<Narrow>>,
    wide: Sower<Wide>,
}

impl Solver {
    /// `memory` is the size of the transposition table, in bytes.
    pub(crate) fn new(tables: &Tables, memory: usize) -> Solver {
        Solver { tables: tables.clone(), memory: Memory::new(memory), kit: None, nodes_since_aging: 0, most_boards: 0 }
    }

    /// Lets a long solve compute the endgames that it lacks, on rayon's threads, up to the size of its memory.
    pub(crate) fn computing_endgames(self) -> Solver {
        Solver { most_boards: self.memory.bytes().min(u32::MAX as usize) as u64, ..self }
    }

    /// Looks for the exact margin. Whether the game is won is settled first.
    pub(crate) fn solve(&mut self, game: &Kalah, limit: Limit) -> Solution {
        let (mut proof, started) = (Proof::new(game, limit), Instant::now());
        let mut round = FIRST_ROUND_NODES;
        loop {
            self.narrow(&mut proof, round, |proof| proof.need_for(1).clamp(proof.take.low + 1, proof.take.high));
            if limit.nodes.is_some() || limit.deadline.is_some() {
                self.narrow(&mut proof, round / BOUNDS_SHARE, |proof| proof.take.low + 1);
                self.narrow(&mut proof, round / BOUNDS_SHARE, |proof| proof.take.high);
            }
            if proof.is_over() {
                return proof.solution();
            }
            if limit.deadline.is_none_or(|deadline| Instant::now() + started.elapsed() * 2 < deadline) {
                self.extend_endgames(Shape::of(game), proof.seeds, proof.nodes * BOARDS_PER_NODE);
            }
            round = round.saturating_mul(2);
        }
    }

    /// Asks only whether `seat` can reach `margin`, which is far quicker: yes if `at_least` reaches it, and no if
    /// `at_most` doesn't. The game may be over, or wait for the other seat.
    pub(crate) fn reach(&mut self, game: &Kalah, seat: Seat, margin: i32, limit: Limit) -> Margin {
        Margin::seen_by(seat, game, || {
            let mut proof = Proof::new(game, limit);
            let need = proof.need_for(if game.mover == Some(seat) { margin } else { 1 - margin });
            self.narrow(&mut proof, u64::MAX, |_| need);
            proof.solution()
        })
    }

    /// Asks about each take that `choose` picks, until it picks a settled one or `nodes` are spent.
    fn narrow(&mut self, proof: &mut Proof, nodes: u64, choose: impl Fn(&Proof) -> i32) {
        let end = proof.nodes.saturating_add(nodes).min(proof.limit.nodes.unwrap_or(u64::MAX));
        while !proof.is_over() && proof.nodes < end {
            let need = choose(proof);
            if need <= proof.take.low || need > proof.take.high {
                return;
            }
            let (answer, nodes) = self.ask(proof, need, Limit { nodes: Some(end - proof.nodes), ..proof.limit });
            proof.nodes += nodes;
            match answer {
                Some(answer) if answer.take >= need => (proof.take.low, proof.pit) = (answer.take, answer.pit),
                Some(answer) => proof.take.high = answer.take,
                None => return,
            }
        }
    }

    fn ask(&mut self, proof: &Proof, need: i32, limit: Limit) -> (Option<search::Answer>, u64) {
        let shape = Shape::of(proof.game);
        if self.kit.take_if(|kit| kit.wide.shape != shape).is_some() {
            (self.memory, self.nodes_since_aging) = (Memory::new(self.memory.bytes()), 0);
        }
        let memory = self.memory.view();
        let Kit { index, narrow, wide } = &*self.kit.get_or_insert_with(|| Kit {
            index: Index::new(shape.pits, memory.index_limit()),
            narrow: is_narrow(shape, 0).then(|| Sower::new(shape, u8::MAX.into())),
            wide: Sower::new(shape, MAX_SEEDS as usize),
        });
        if proof.nodes == 0 && self.nodes_since_aging > memory.capacity() {
            memory.age();
            self.nodes_since_aging = 0;
        }
        let endgames = Endgames::of(&self.tables, shape);
        let (answer, nodes) = match narrow.as_ref().filter(|_| is_narrow(shape, proof.seeds)) {
            Some(sower) => Context { sower, index, endgames, memory }.ask(&proof.board(), need, limit),
            None => Context { sower: wide, index, endgames, memory }.ask(&proof.board(), need, limit),
        };
        self.nodes_since_aging += nodes;
        (answer, nodes)
    }

    fn extend_endgames(&mut self, shape: Shape, in_play: usize, boards: u64) {
        let fits = |seeds: &usize| shape.boards(*seeds) <= boards.min(self.most_boards);
        let seeds = (0..=in_play.min(endgames::MOST_SEEDS)).rfind(fits).unwrap_or(0);
        if seeds as i32 > Endgames::of(&self.tables, shape).seeds {
            self.tables.hold(TableId::Endgames(shape), endgames::compute(shape, seeds));
        }
    }
}

/// How far one position's search has come. It works in the mover's take of the seeds in play.
struct Proof<'a> {
    game: &'a Kalah,
    limit: Limit,
    seeds: usize,
    /// The margin if the mover took no more.
    worst_margin: i32,
    take: Bounds,
    pit: usize,
    nodes: u64,
}

impl Proof<'_> {
    fn new(game: &Kalah, limit: Limit) -> Proof<'_> {
        let mover = game.mover.expect("the game is not over");
        let (stores, seeds) = (game.board.stores().map(i32::from), in_play(game));
        let worst_margin = stores[mover] - stores[mover.other()] - seeds;
        let pit = game.board.row(mover).iter().take_while(|seeds| **seeds == 0).count();
        Proof { game, limit, seeds: seeds as usize, worst_margin, take: Bounds { low: 0, high: seeds }, pit, nodes: 0 }
    }

    fn board<R: Row>(&self) -> Board<R> {
        Board::of(self.game, self.game.mover.expect("the game is not over"))
    }

    /// The least take that makes this margin.
    fn need_for(&self, margin: i32) -> i32 {
        (margin - self.worst_margin + 1).div_euclid(2)
    }

    fn is_over(&self) -> bool {
        self.take.low == self.take.high
            || self.limit.nodes.is_some_and(|nodes| self.nodes >= nodes)
            || self.limit.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn solution(&self) -> Solution {
        let [at_least, at_most] = [self.take.low, self.take.high].map(|take| self.worst_margin + 2 * take);
        Solution { margin: Margin { at_least, at_most, nodes: self.nodes }, best: Move::Sow(self.pit as u8 + 1) }
    }
}
