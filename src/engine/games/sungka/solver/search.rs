//! Whether a seat can make sure of a number of shells: depth-first proof-number search.

use std::collections::HashMap;

use arrayvec::ArrayVec;

use super::{
    board::{Board, Child, MOST_PITS, PARTS, Shape, Sower},
    effort::Effort,
    position::{after, in_play},
    transpositions::TranspositionTable,
};
use crate::{
    engine::search::Budget,
    rules::{Rules, Seat, games::sungka::Sungka},
};

/// The clock is read once in so many nodes.
const BATCH: u64 = 1024;
/// A move of the race takes about as long as this many packed boards, and counts as such.
const RACE_NODES: u64 = 2;

/// That the seat ends with at least `shells` in its store. Where both seats choose, it must do so even if the other
/// sees its choice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Goal {
    pub(super) seat: Seat,
    pub(super) shells: i32,
}

pub(super) struct Search {
    sower: Sower,
    boards: TranspositionTable,
    /// The positions that don't pack, which the rules play: nearly all are of the race. With the nodes that each cost.
    races: HashMap<(Sungka, Goal), (Effort, u64)>,
    most_races: usize,
    /// With no more shells in play than this, a board is searched without proof numbers.
    pub(super) endgame_shells: u8,
    pub(super) nodes: u64,
    /// Its `nodes` is the count at which all questions stop.
    budget: Budget,
    /// The count at which this question stops.
    last_node: u64,
    next_check: u64,
}

impl Search {
    pub(super) fn new(memory: usize) -> Search {
        Search {
            sower: Sower::new(Shape::of(&Sungka::standard())),
            boards: TranspositionTable::new(memory),
            races: HashMap::new(),
            most_races: memory / 1024,
            endgame_shells: 14,
            nodes: 0,
            budget: Budget::nodes(0),
            last_node: 0,
            next_check: 0,
        }
    }

    /// Sets what all the questions from now on may cost together.
    pub(super) fn allow(&mut self, budget: Budget) {
        self.budget = Budget { nodes: self.nodes.saturating_add(budget.nodes), ..budget };
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.nodes >= self.budget.nodes || self.budget.is_overdue()
    }

    /// None if it isn't settled within `nodes` and the budget. Asking again goes on from what the tables hold.
    pub(super) fn reaches(&mut self, game: &Sungka, goal: Goal, nodes: u64) -> Option<bool> {
        if self.sower.shape != Shape::of(game) {
            self.sower = Sower::new(Shape::of(game));
        }
        self.last_node = self.nodes.saturating_add(nodes).min(self.budget.nodes);
        self.next_check = self.nodes;
        match self.recall_game(game, goal).answer() {
            None if !self.is_spent() => self.search_game(game, goal, Effort::UNLIMITED).answer(),
            known => known,
        }
    }

    /// For the goal's seat, with no search.
    fn recall_game(&self, game: &Sungka, goal: Goal) -> Effort {
        let (need, in_play) = need_and_in_play(game, goal);
        if need <= 0 || need > in_play {
            return Effort::settled(need <= 0);
        }
        match Board::of(game) {
            Some((board, mover)) => {
                let is_own = mover == goal.seat;
                self.recall(&board, need_of_mover(need, &board, is_own)).seen_by(is_own)
            }
            None => self.races.get(&(*game, goal)).map_or_else(|| Effort::guess(need, in_play, 0), |known| known.0),
        }
    }

    /// For the goal's seat. The stores must leave the goal open.
    fn search_game(&mut self, game: &Sungka, goal: Goal, limit: Effort) -> Effort {
        if let Some((board, mover)) = Board::of(game) {
            let is_own = mover == goal.seat;
            let need = need_of_mover(need_and_in_play(game, goal).0, &board, is_own);
            return self.search(&board, need, limit.seen_by(is_own)).seen_by(is_own);
        }
        let is_own = game.is_to_move(goal.seat);
        let mover = if is_own { goal.seat } else { goal.seat.other() };
        let children: ArrayVec<Sungka, MOST_PITS> =
            game.moves(mover).into_iter().map(|mv| after(game, mover, mv)).collect();
        let mut efforts: ArrayVec<Effort, MOST_PITS> =
            children.iter().map(|child| self.recall_game(child, goal).seen_by(is_own)).collect();
        let before = self.nodes;
        self.nodes += RACE_NODES * children.len() as u64;
        let effort = loop {
            match Effort::of_moves(&efforts, limit.seen_by(is_own)) {
                (_, Some((at, limit))) if !self.is_spent() => {
                    efforts[at] = self.search_game(&children[at], goal, limit.seen_by(is_own)).seen_by(is_own);
                }
                (effort, _) => break effort.seen_by(is_own),
            }
        };
        self.keep_race(game, goal, effort, self.nodes - before);
        effort
    }

    fn keep_race(&mut self, game: &Sungka, goal: Goal, effort: Effort, nodes: u64) {
        if self.races.len() > self.most_races {
            let mut costs: Vec<u64> = self.races.values().map(|(_, nodes)| *nodes).collect();
            let median = *costs.select_nth_unstable(self.races.len() / 2).1;
            self.races.retain(|_, (_, nodes)| *nodes > median);
        }
        let known = self.races.entry((*game, goal)).or_insert((effort, 0));
        *known = (effort, known.1 + nodes);
    }

    /// For the mover, with no search.
    #[inline]
    fn recall(&self, board: &Board, need: i32) -> Effort {
        let guess = || Effort::guess(need, board.in_play.into(), self.sower.advantage(board));
        self.boards.get(&self.sower.key(board), need as u8).unwrap_or_else(guess)
    }

    /// For the mover, which needs from one to all of the shells in play. Searches until an effort reaches `limit`.
    fn search(&mut self, board: &Board, need: i32, limit: Effort) -> Effort {
        if board.in_play <= self.endgame_shells {
            return self.search_endgame(board, need).map_or_else(|| self.recall(board, need), Effort::settled);
        }
        let before = self.nodes;
        self.nodes += 1;
        let mut children = ArrayVec::new();
        let effort = if self.sower.expand(board, need, &mut children) {
            Effort::PROVED
        } else {
            let mut efforts = ArrayVec::<Effort, MOST_PITS>::new();
            for child in &children {
                efforts.push(self.recall(&child.board, need_after(need, child)).seen_by(child.same_mover));
            }
            loop {
                match Effort::of_moves(&efforts, limit) {
                    (_, Some((at, limit))) if !self.is_spent() => {
                        let child = &children[at];
                        let effort =
                            self.search(&child.board, need_after(need, child), limit.seen_by(child.same_mover));
                        efforts[at] = effort.seen_by(child.same_mover);
                    }
                    (effort, _) => break effort,
                }
            }
        };
        self.boards.set(&self.sower.key(board), need as u8, effort, self.nodes - before);
        effort
    }

    /// Plain depth-first search. With few shells many lines meet, and proof numbers would count them again and again.
    fn search_endgame(&mut self, board: &Board, need: i32) -> Option<bool> {
        if self.is_spent() {
            return None;
        }
        let before = self.nodes;
        self.nodes += 1;
        let mut children = ArrayVec::new();
        if self.sower.expand(board, need, &mut children) {
            return Some(true);
        }
        let answer = 'answer: {
            let mut order = ArrayVec::<(i32, u8), MOST_PITS>::new();
            for (at, child) in (0..).zip(&children) {
                let known = self.boards.get(&self.sower.key(&child.board), need_after(need, child) as u8);
                match known.and_then(Effort::answer) {
                    Some(answer) if answer == child.same_mover => break 'answer true,
                    Some(_) => {}
                    None => {
                        let advantage = self.sower.advantage(&child.board) + PARTS / 2;
                        let gain = if child.same_mover { advantage } else { -advantage };
                        order.push((-gain - i32::from(child.banked) * PARTS, at));
                    }
                }
            }
            order.sort_unstable();
            for (_, at) in order {
                let child = &children[usize::from(at)];
                if self.search_endgame(&child.board, need_after(need, child))? == child.same_mover {
                    break 'answer true;
                }
            }
            false
        };
        self.boards.set(&self.sower.key(board), need as u8, Effort::settled(answer), self.nodes - before);
        Some(answer)
    }

    #[inline]
    fn is_spent(&mut self) -> bool {
        if self.nodes >= self.next_check {
            if self.nodes >= self.last_node || self.budget.is_overdue() {
                return true;
            }
            self.next_check = (self.nodes + BATCH).min(self.last_node);
        }
        false
    }
}

/// The shells that the goal's seat has yet to bank, and those that are in no store.
fn need_and_in_play(game: &Sungka, goal: Goal) -> (i32, i32) {
    (goal.shells - i32::from(game.board.stores()[goal.seat]), in_play(game))
}

/// The mover's need: one seat's own, or else just enough to leave that seat short.
#[inline]
fn need_of_mover(need: i32, board: &Board, is_own: bool) -> i32 {
    if is_own { need } else { i32::from(board.in_play) + 1 - need }
}

#[inline]
fn need_after(need: i32, child: &Child) -> i32 {
    need_of_mover(need - i32::from(child.banked), &child.board, child.same_mover)
}
