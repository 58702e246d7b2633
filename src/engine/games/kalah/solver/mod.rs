//! Kalah by search. A margin is the final difference of the stores, for the seat to move.

mod limit;
mod order;
mod search;
mod transpositions;

use std::time::Instant;

pub(super) use self::limit::Limit;
use self::{search::Context, transpositions::TranspositionTable};
use super::{
    board::{Board, Bounds, MoveGenerator, Narrow, Row, Wide, is_narrow},
    index::Index,
    shape::Shape,
    tables::{self as endgames, Endgames},
};
use crate::{
    engine::{Tables, games::mancala::Margin, tables::TableLimits},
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SearchResult {
    pub(crate) margin: Margin,
    /// A move that reaches `margin.at_least`.
    pub(crate) best: Move,
}

/// The margin for `seat`, whoever is to move. `solve` is called unless the game is over.
pub(crate) fn margin_for(seat: Seat, game: &Kalah, solve: impl FnOnce() -> SearchResult) -> Margin {
    let Some(mover) = game.mover else {
        let stores = game.board.stores().map(i32::from);
        let margin = stores[seat] - stores[seat.other()];
        return Margin { at_least: margin, at_most: margin, nodes: 0 };
    };
    let margin = solve().margin;
    if mover == seat { margin } else { Margin { at_least: -margin.at_most, at_most: -margin.at_least, ..margin } }
}

/// The seeds that are still in the pits.
pub(crate) fn in_play(game: &Kalah) -> i32 {
    Board::<Wide>::of(game, Seat::First).seeds
}

/// Keeps what it has proved from one search to the next, while the rules stay the same. No game may be over.
pub(crate) struct Solver {
    tables: Tables,
    transpositions: TranspositionTable,
    /// For the shape whose boards are in `transpositions`.
    shape_data: Option<ShapeData>,
    nodes_since_aging: u64,
    /// The most boards of an endgame table that it may compute for itself.
    most_boards: u64,
}

/// What is worked out once for each shape.
struct ShapeData {
    index: Index,
    narrow: Option<MoveGenerator<Narrow>>,
    wide: MoveGenerator<Wide>,
}

impl Solver {
    /// `memory` is the size of the transposition table, in bytes.
    pub(crate) fn new(tables: &Tables, memory: usize) -> Solver {
        Solver {
            tables: tables.clone(),
            transpositions: TranspositionTable::new(memory),
            shape_data: None,
            nodes_since_aging: 0,
            most_boards: 0,
        }
    }

    /// Lets a long solve compute the endgames that it lacks, on rayon's threads, up to the size of its
    /// transposition table.
    pub(crate) fn computing_endgames(self) -> Solver {
        Solver { most_boards: self.transpositions.bytes().min(u32::MAX as usize) as u64, ..self }
    }

    /// Looks for the exact margin. Whether the game is won is settled first.
    pub(crate) fn solve(&mut self, game: &Kalah, limit: Limit) -> SearchResult {
        let mut progress = Progress::new(game, limit);
        let started = Instant::now();
        let mut round = FIRST_ROUND_NODES;
        loop {
            self.narrow(&mut progress, round, |progress| {
                progress.need_for(1).clamp(progress.take.low + 1, progress.take.high)
            });
            if limit.nodes.is_some() || limit.deadline.is_some() {
                self.narrow(&mut progress, round / BOUNDS_SHARE, |progress| progress.take.low + 1);
                self.narrow(&mut progress, round / BOUNDS_SHARE, |progress| progress.take.high);
            }
            if progress.is_over() {
                return progress.result();
            }
            if limit.deadline.is_none_or(|deadline| Instant::now() + started.elapsed() * 2 < deadline) {
                self.extend_endgames(Shape::of(game), progress.seeds, progress.nodes * BOARDS_PER_NODE);
            }
            round = round.saturating_mul(2);
        }
    }

    /// Asks only whether `seat` can reach `margin`, which is far quicker: yes if `at_least` reaches it, and no if
    /// `at_most` doesn't. The game may be over, or wait for the other seat.
    pub(crate) fn reach(&mut self, game: &Kalah, seat: Seat, margin: i32, limit: Limit) -> Margin {
        margin_for(seat, game, || {
            let mut progress = Progress::new(game, limit);
            let need = progress.need_for(if game.mover == Some(seat) { margin } else { 1 - margin });
            self.narrow(&mut progress, u64::MAX, |_| need);
            progress.result()
        })
    }

    /// Asks about each take that `choose` picks, until it picks a settled one or `nodes` are spent.
    fn narrow(&mut self, progress: &mut Progress, nodes: u64, choose: impl Fn(&Progress) -> i32) {
        let end = progress.nodes.saturating_add(nodes).min(progress.limit.nodes.unwrap_or(u64::MAX));
        while !progress.is_over() && progress.nodes < end {
            let need = choose(progress);
            if need <= progress.take.low || need > progress.take.high {
                return;
            }
            let (answer, nodes) =
                self.ask(progress, need, Limit { nodes: Some(end - progress.nodes), ..progress.limit });
            progress.nodes += nodes;
            match answer {
                Some(answer) if answer.take >= need => {
                    progress.take.low = answer.take;
                    progress.pit = answer.pit;
                }
                Some(answer) => progress.take.high = answer.take,
                None => return,
            }
        }
    }

    fn ask(&mut self, progress: &Progress, need: i32, limit: Limit) -> (Option<search::Answer>, u64) {
        let shape = Shape::of(progress.game);
        if self.shape_data.take_if(|shape_data| shape_data.wide.shape != shape).is_some() {
            self.transpositions = TranspositionTable::new(self.transpositions.bytes());
            self.nodes_since_aging = 0;
        }
        let transpositions = self.transpositions.share();
        let ShapeData { index, narrow, wide } = &*self.shape_data.get_or_insert_with(|| ShapeData {
            index: Index::new(shape.pits, transpositions.index_limit()),
            narrow: is_narrow(shape, 0).then(|| MoveGenerator::new(shape, u8::MAX.into())),
            wide: MoveGenerator::new(shape, MAX_SEEDS as usize),
        });
        if progress.nodes == 0 && self.nodes_since_aging > transpositions.capacity() {
            transpositions.age();
            self.nodes_since_aging = 0;
        }
        let endgames = Endgames::of(&self.tables, shape);
        let (answer, nodes) = match narrow.as_ref().filter(|_| is_narrow(shape, progress.seeds)) {
            Some(generator) => {
                Context { generator, index, endgames, transpositions }.ask(&progress.board(), need, limit)
            }
            None => Context { generator: wide, index, endgames, transpositions }.ask(&progress.board(), need, limit),
        };
        self.nodes_since_aging += nodes;
        (answer, nodes)
    }

    fn extend_endgames(&mut self, shape: Shape, in_play: usize, boards: u64) {
        let fits = |seeds: &usize| shape.boards(*seeds) <= boards.min(self.most_boards);
        let seeds = (0..=in_play.min(TableLimits::MOST_SEEDS)).rfind(fits).unwrap_or(0);
        if seeds as i32 > Endgames::of(&self.tables, shape).seeds {
            self.tables.insert_computed(shape.table_id(), endgames::compute(shape, seeds));
        }
    }
}

/// How far one position's search has come. It works in the mover's take of the seeds in play.
struct Progress<'a> {
    game: &'a Kalah,
    limit: Limit,
    seeds: usize,
    /// The margin if the mover took no more.
    worst_margin: i32,
    take: Bounds,
    pit: usize,
    nodes: u64,
}

impl Progress<'_> {
    fn new(game: &Kalah, limit: Limit) -> Progress<'_> {
        let mover = game.mover.expect("the game is not over");
        let stores = game.board.stores().map(i32::from);
        let seeds = in_play(game);
        let worst_margin = stores[mover] - stores[mover.other()] - seeds;
        let pit = game.board.row(mover).iter().take_while(|seeds| **seeds == 0).count();
        Progress {
            game,
            limit,
            seeds: seeds as usize,
            worst_margin,
            take: Bounds { low: 0, high: seeds },
            pit,
            nodes: 0,
        }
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

    fn result(&self) -> SearchResult {
        let [at_least, at_most] = [self.take.low, self.take.high].map(|take| self.worst_margin + 2 * take);
        SearchResult { margin: Margin { at_least, at_most, nodes: self.nodes }, best: Move::Sow(self.pit as u8 + 1) }
    }
}
