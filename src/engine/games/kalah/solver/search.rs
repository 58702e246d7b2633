//! One question, searched to the end of the game: does the mover take `need` of the seeds still in the pits?

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
    time::Instant,
};

use arrayvec::ArrayVec;

use super::{
    limit::Limit,
    order::priority,
    transpositions::{Entry, SharedTable, prefetch},
};
use crate::{
    engine::games::kalah::{
        board::{Board, Bounds, Child, MoveGenerator, Row},
        index::Index,
        tables::Endgames,
    },
    rules::games::mancala::MAX_PITS,
};

/// Limits are looked at once in so many nodes.
const BATCH: u64 = 256;
/// A question that takes fewer nodes isn't worth starting threads for.
const SOLO_NODES: u64 = 5_000;
/// Threads keep out of each other's way only on boards with so many seeds more than the endgame table.
const SHARED_SEEDS: i32 = 6;
const CLAIMS: usize = 1 << 12;

/// A bound on the mover's take: a lower one if it reaches the need, and then `pit` proves it; else an upper one.
#[derive(Clone, Copy)]
pub(super) struct Answer {
    pub(super) take: i32,
    pub(super) pit: usize,
}

/// What all questions about one game share.
pub(super) struct Context<'a, R> {
    pub(super) generator: &'a MoveGenerator<R>,
    pub(super) index: &'a Index,
    pub(super) endgames: Endgames<'a>,
    pub(super) transpositions: SharedTable<'a>,
}

impl<R: Row> Context<'_, R> {
    /// Returns the answer, unless the limit came first, and the nodes spent. No row of `board` may be empty.
    pub(super) fn ask(&self, board: &Board<R>, need: i32, limit: Limit) -> (Option<Answer>, u64) {
        let most_nodes = limit.nodes.unwrap_or(u64::MAX);
        let run = |shared: &SharedState| {
            let mut worker = Worker { context: self, shared, nodes: 0 };
            let answer = worker.search(board, self.index_of(board), need);
            shared.stop.store(true, Relaxed);
            shared.nodes.fetch_add(worker.nodes % BATCH, Relaxed);
            answer
        };
        let solo_nodes = if limit.helpers == 0 { most_nodes } else { most_nodes.min(SOLO_NODES) };
        let mut shared = SharedState { most_nodes: solo_nodes, deadline: limit.deadline, ..SharedState::default() };
        let mut answer = run(&shared);
        if answer.is_none() && solo_nodes < most_nodes {
            let claims = (0..CLAIMS).map(|_| AtomicU64::new(0)).collect();
            shared = SharedState { most_nodes, claims, stop: false.into(), ..shared };
            answer = thread::scope(|scope| {
                // A thread that the system refuses only makes the search slower.
                let spawn = |_| thread::Builder::new().spawn_scoped(scope, || run(&shared)).ok();
                let helpers: Vec<_> = (0..limit.helpers).filter_map(spawn).collect();
                let own = run(&shared);
                helpers.into_iter().fold(own, |answer, helper| answer.or(helper.join().expect("a search panicked")))
            });
        }
        (answer, shared.nodes.into_inner())
    }

    /// None for a board so large that it has no number.
    #[inline]
    fn index_of(&self, board: &Board<R>) -> Option<u64> {
        (board.seeds <= self.index.seeds).then(|| self.index.of(board))
    }

    #[inline]
    fn prefetch(&self, seeds: i32, index: Option<u64>) {
        match index {
            Some(index) if seeds <= self.endgames.seeds => prefetch(self.endgames.entry(index)),
            Some(index) => prefetch(self.transpositions.slot(index).bucket),
            None => {}
        }
    }

    /// What is known of the mover's take without searching.
    #[inline]
    fn known(&self, board: &Board<R>, index: Option<u64>) -> Bounds {
        match index {
            _ if board.own == R::from(0) => Bounds { low: 0, high: 0 },
            _ if board.other == R::from(0) => Bounds { low: board.seeds, high: board.seeds },
            Some(index) if board.seeds <= self.endgames.seeds => self.endgames.take(index, board.seeds),
            Some(index) => {
                let take = self.transpositions.slot(index).get().take;
                Bounds { low: take.low, high: take.high.min(board.seeds) }
            }
            None => Bounds { low: 0, high: board.seeds },
        }
    }
}

/// What the threads on one question share. All search the whole tree, and put off the moves that another is in.
#[derive(Default)]
struct SharedState {
    stop: AtomicBool,
    nodes: AtomicU64,
    most_nodes: u64,
    deadline: Option<Instant>,
    /// The boards that are being searched. Empty for one thread.
    claims: Vec<AtomicU64>,
}

struct Worker<'a, R> {
    context: &'a Context<'a, R>,
    shared: &'a SharedState,
    nodes: u64,
}

#[derive(Clone, Copy)]
struct Candidate<R> {
    child: Child<R>,
    index: Option<u64>,
    pit: usize,
}

impl<'a, R: Row> Worker<'a, R> {
    fn search(&mut self, board: &Board<R>, index: Option<u64>, need: i32) -> Option<Answer> {
        let context = self.context;
        let nodes_before = self.nodes;
        self.nodes += 1;
        if self.nodes.is_multiple_of(BATCH) && self.must_stop() {
            return None;
        }
        let mut entry = match index {
            Some(index) => context.transpositions.slot(index).get(),
            None => Entry::default(),
        };
        let answer = self.try_moves(board, need, (entry.take.low > 0).then_some(entry.pit))?;
        if let Some(index) = index {
            if answer.take < need {
                entry.take.high = entry.take.high.min(answer.take);
            } else if answer.take > entry.take.low {
                entry.take.low = answer.take;
                entry.pit = answer.pit;
            }
            entry.work = entry.work.max((self.nodes - nodes_before).ilog2());
            context.transpositions.slot(index).set(entry);
        }
        Some(answer)
    }

    #[inline]
    fn try_moves(&mut self, board: &Board<R>, need: i32, hint: Option<usize>) -> Option<Answer> {
        let context = self.context;
        let mut candidates = ArrayVec::<Candidate<R>, MAX_PITS>::new();
        for pit in context.generator.moves(board.own) {
            let child = context.generator.play(board, pit);
            if child.banked >= need {
                return Some(Answer { take: child.banked, pit });
            }
            let index = context.index_of(&child.board);
            context.prefetch(child.board.seeds, index);
            candidates.push(Candidate { child, index, pit });
        }

        // Any move that is already known to succeed saves searching the others.
        let mut at_most = 0;
        let mut queue = ArrayVec::<(i32, u8), { 2 * MAX_PITS }>::new();
        for (at, Candidate { child, index, pit }) in (0..).zip(&candidates) {
            let take = child.take_before(context.known(&child.board, *index));
            if take.low >= need {
                return Some(Answer { take: take.low, pit: *pit });
            } else if take.high < need {
                at_most = at_most.max(take.high);
            } else {
                queue.push((0, at));
            }
        }
        if queue.len() > 1 {
            for (order, at) in &mut queue {
                let Candidate { child, pit, .. } = &candidates[usize::from(*at)];
                *order = -priority(context.generator.shape, *pit, child, 2 * need - board.seeds, hint == Some(*pit));
            }
            queue.sort_unstable();
        }

        let moves = queue.len();
        let mut next = 0;
        while let Some(&(_, at)) = queue.get(next) {
            let Candidate { child, index, pit } = &candidates[usize::from(at)];
            let claim = self.claim_of(child.board.seeds, *index);
            let may_wait = (1..moves).contains(&next);
            next += 1;
            if may_wait && claim.is_some_and(|(claim, index)| claim.load(Relaxed) == index) {
                queue.push((0, at));
                continue;
            }
            claim.inspect(|(claim, index)| claim.store(*index, Relaxed));
            let reply = self.reply(&child.board, *index, child.need_after(need))?;
            claim.inspect(|(claim, _)| claim.store(0, Relaxed));
            let take = child.take_before(Bounds { low: reply, high: reply }).low;
            if take >= need {
                return Some(Answer { take, pit: *pit });
            }
            at_most = at_most.max(take);
        }
        Some(Answer { take: at_most, pit: 0 })
    }

    /// Earlier moves, or other threads, may have settled the board since it was queued.
    #[inline]
    fn reply(&mut self, board: &Board<R>, index: Option<u64>, need: i32) -> Option<i32> {
        match self.context.known(board, index) {
            Bounds { low, .. } if low >= need => Some(low),
            Bounds { high, .. } if high < need => Some(high),
            _ => Some(self.search(board, index, need)?.take),
        }
    }

    #[inline]
    fn claim_of(&self, seeds: i32, index: Option<u64>) -> Option<(&'a AtomicU64, u64)> {
        let index = index.filter(|_| seeds >= self.context.endgames.seeds + SHARED_SEEDS)?;
        Some((self.shared.claims.get(index as usize % CLAIMS)?, index))
    }

    #[cold]
    fn must_stop(&self) -> bool {
        let shared = self.shared;
        shared.nodes.fetch_add(BATCH, Relaxed) + BATCH >= shared.most_nodes
            || shared.stop.load(Relaxed)
            || shared.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
