//! Kalah by search. A margin is the final difference of the stores, for the seat to move.

mod limit;
mod order;
mod question;
mod search;
mod swap;
mod transpositions;

use std::time::Instant;

pub(super) use self::{
    limit::Limit,
    question::{in_play, lead},
};
use self::{
    question::{Reply, range},
    search::Context,
    swap::PlainSearch,
    transpositions::TranspositionTable,
};
use super::{
    board::{Board, MoveGenerator, Narrow, Wide, is_narrow},
    index::Index,
    shape::Shape,
    tables::{self as endgames, Endgames},
};
use crate::{
    engine::{Tables, games::mancala::Margin, tables::TableLimits},
    rules::{
        Move, Rules, Seat,
        games::{kalah::Kalah, mancala::MAX_SEEDS},
    },
};

/// A solve goes in rounds, each with twice the nodes of the last. The transposition table lets it carry on.
const FIRST_ROUND_NODES: u64 = 50_000;
/// Under a limit, each bound gets this fraction of an unfinished round's nodes, to have something to show.
const BOUNDS_SHARE: u64 = 8;
/// Endgames computed on the way take about as long as the search has so far, if they have this many boards a node.
const BOARDS_PER_NODE: u64 = 16;

/// The mover's margin in a game with no swap to come, if it is known without a search.
type Book = fn(&Kalah) -> Option<i32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SearchResult {
    pub(crate) margin: Margin,
    /// A move that reaches `margin.at_least`. None if that came from a book.
    pub(crate) best: Option<Move>,
}

/// The margin for `seat`, whoever is to move. `solve` is called unless the game is over.
pub(crate) fn margin_for(seat: Seat, game: &Kalah, solve: impl FnOnce() -> SearchResult) -> Margin {
    let Some(mover) = game.mover else { return unproved(game, seat) };
    let margin = solve().margin;
    if mover == seat { margin } else { Margin { at_least: -margin.at_most, at_most: -margin.at_least, ..margin } }
}

/// What is known of the seat's margin before any search. It is exact if the game is over.
pub(crate) fn unproved(game: &Kalah, seat: Seat) -> Margin {
    let [at_least, at_most] = range(game, seat);
    Margin { at_least, at_most, nodes: 0 }
}

/// The margin to ask for next: first whether the game is won, and then outwards from there.
pub(crate) fn next_question(proved: Margin) -> i32 {
    1.clamp(proved.at_least + 1, proved.at_most)
}

/// Keeps what it has proved from one search to the next, while the rules stay the same. No game may be over.
pub(crate) struct Solver {
    tables: Tables,
    book: Book,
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
            book: |_| None,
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

    /// Takes the book's word for the positions that it holds.
    pub(crate) fn consulting(self, book: Book) -> Solver {
        Solver { book, ..self }
    }

    /// Looks for the exact margin. Whether the game is won is settled first.
    pub(crate) fn solve(&mut self, game: &Kalah, limit: Limit) -> SearchResult {
        let mut progress = self.begin(game, limit);
        let started = Instant::now();
        let mut round = FIRST_ROUND_NODES;
        loop {
            self.narrow(&mut progress, round, next_question);
            if limit.nodes.is_some() || limit.deadline.is_some() {
                self.narrow(&mut progress, round / BOUNDS_SHARE, |proved| proved.at_least + 1);
                self.narrow(&mut progress, round / BOUNDS_SHARE, |proved| proved.at_most);
            }
            if progress.is_over() {
                return progress.result;
            }
            if limit.deadline.is_none_or(|deadline| Instant::now() + started.elapsed() * 2 < deadline) {
                let boards = progress.result.margin.nodes * BOARDS_PER_NODE;
                self.extend_endgames(Shape::of(game), in_play(game) as usize, boards);
            }
            round = round.saturating_mul(2);
        }
    }

    /// Asks only whether `seat` can reach `margin`, which is far quicker: yes if `at_least` reaches it, and no if
    /// `at_most` doesn't. The game may be over, or wait for the other seat.
    pub(crate) fn reach(&mut self, game: &Kalah, seat: Seat, margin: i32, limit: Limit) -> Margin {
        margin_for(seat, game, || {
            let mut progress = self.begin(game, limit);
            self.narrow(&mut progress, u64::MAX, |_| if game.mover == Some(seat) { margin } else { 1 - margin });
            progress.result
        })
    }

    fn begin<'a>(&mut self, game: &'a Kalah, limit: Limit) -> Progress<'a> {
        let transpositions = self.transpositions.share();
        if self.nodes_since_aging > transpositions.capacity() {
            transpositions.age();
            self.nodes_since_aging = 0;
        }
        let mover = game.mover.expect("the game is not over");
        let in_book = if game.swapper.is_none() { (self.book)(game) } else { None };
        let result = match in_book {
            Some(margin) => SearchResult { margin: Margin { at_least: margin, at_most: margin, nodes: 0 }, best: None },
            None => SearchResult { margin: unproved(game, mover), best: game.moves(mover).first().copied() },
        };
        Progress { game, limit, result }
    }

    /// Asks about each margin that `choose` picks, until it picks a settled one or `nodes` are spent.
    fn narrow(&mut self, progress: &mut Progress, nodes: u64, choose: impl Fn(Margin) -> i32) {
        let end = progress.result.margin.nodes.saturating_add(nodes).min(progress.limit.nodes.unwrap_or(u64::MAX));
        while !progress.is_over() && progress.result.margin.nodes < end {
            let proved = &mut progress.result.margin;
            let margin = choose(*proved);
            if margin <= proved.at_least || margin > proved.at_most {
                return;
            }
            let mut search = LimitedSearch { solver: self, limit: progress.limit, nodes: proved.nodes, end };
            let reply = swap::ask(&mut search, progress.game, margin);
            proved.nodes = search.nodes;
            match reply {
                Some(reply) if reply.margin >= margin => {
                    proved.at_least = reply.margin;
                    progress.result.best = reply.best;
                }
                Some(reply) => proved.at_most = reply.margin,
                None => return,
            }
        }
    }

    /// Searches for whether the mover takes `need` of the seeds in play.
    fn search(&mut self, game: &Kalah, mover: Seat, need: i32, limit: Limit) -> (Option<search::Answer>, u64) {
        let shape = Shape::of(game);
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
        let endgames = Endgames::of(&self.tables, shape);
        let (answer, nodes) = match narrow.as_ref().filter(|_| is_narrow(shape, in_play(game) as usize)) {
            Some(generator) => {
                Context { generator, index, endgames, transpositions }.ask(&Board::of(game, mover), need, limit)
            }
            None => {
                Context { generator: wide, index, endgames, transpositions }.ask(&Board::of(game, mover), need, limit)
            }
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

/// How far one position's search has come.
struct Progress<'a> {
    game: &'a Kalah,
    limit: Limit,
    result: SearchResult,
}

impl Progress<'_> {
    fn is_over(&self) -> bool {
        let proved = self.result.margin;
        proved.exact().is_some()
            || self.limit.nodes.is_some_and(|nodes| proved.nodes >= nodes)
            || self.limit.is_overdue()
    }
}

/// The solver, until `nodes` reach `end` or the limit's deadline comes.
struct LimitedSearch<'a> {
    solver: &'a mut Solver,
    limit: Limit,
    nodes: u64,
    end: u64,
}

impl LimitedSearch<'_> {
    fn nodes_left(&self) -> Option<u64> {
        (self.nodes < self.end && !self.limit.is_overdue()).then(|| self.end - self.nodes)
    }
}

impl PlainSearch for LimitedSearch<'_> {
    fn ask(&mut self, game: &Kalah, margin: i32) -> Option<Reply> {
        if let Some(margin) = (self.solver.book)(game) {
            return Some(Reply::bound(margin));
        }
        let mover = game.mover.expect("the game is not over");
        let [worst, best] = range(game, mover);
        if margin <= worst {
            return Some(Reply { margin: worst, best: game.moves(mover).first().copied() });
        } else if margin > best {
            return Some(Reply::bound(best));
        }
        // Each seed that the mover takes adds 2 to the worst margin.
        let need = (margin - worst + 1) / 2;
        let limit = Limit { nodes: Some(self.nodes_left()?), ..self.limit };
        let (answer, nodes) = self.solver.search(game, mover, need, limit);
        self.nodes += nodes;
        answer.map(|answer| Reply { margin: worst + 2 * answer.take, best: Some(Move::Sow(answer.pit as u8 + 1)) })
    }

    fn count_node(&mut self) -> Option<()> {
        self.nodes_left()?;
        self.nodes += 1;
        Some(())
    }
}
