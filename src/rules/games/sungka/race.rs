//! The simultaneous opening. It runs in ticks, so that neither network speed nor seat number decides
//! what happens on the board.

use super::relay;
use crate::rules::{
    Move, Seat, SeatMove, Step, Trace,
    games::mancala::{Board, Capture, Hand},
};

/// Who takes the first turn after the race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Follower {
    LastToStop,
    FirstToStop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Runner {
    Choosing,
    Chosen(Move),
    Sowing(Hand),
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Race {
    runners: [Runner; 2],
    follower: Follower,
}

impl Race {
    pub(super) fn new(follower: Follower) -> Race {
        Race { runners: [Runner::Choosing; 2], follower }
    }

    pub(super) fn waits_for(&self, seat: Seat) -> bool {
        self.runners[seat] == Runner::Choosing
    }

    pub(super) fn in_hand(&self) -> [u16; 2] {
        self.hands().map(|hand| hand.map_or(0, |hand| hand.seeds))
    }

    pub(super) fn secret(&self) -> Option<SeatMove> {
        Seat::BOTH.into_iter().find_map(|seat| match self.runners[seat] {
            Runner::Chosen(mv) => Some(SeatMove { seat, mv }),
            _ => None,
        })
    }

    pub(super) fn forget_secret(&mut self) {
        if let Some(secret) = self.secret() {
            self.runners[secret.seat] = Runner::Choosing;
        }
    }

    /// Takes a choice, and runs ticks until another is needed. Once both seats have stopped, gives the
    /// one whose turn it is.
    pub(super) fn choose(
        &mut self,
        board: &mut Board,
        capture: Capture,
        choice: SeatMove,
        trace: &mut impl Trace,
    ) -> Option<Seat> {
        self.runners[choice.seat] = Runner::Chosen(choice.mv);
        if self.waits_for(choice.seat.other()) {
            return None;
        }
        for seat in Seat::BOTH {
            if let Runner::Chosen(mv) = self.runners[seat] {
                self.runners[seat] = Runner::Sowing(board.lift(seat, mv, trace));
            }
        }
        while !self.runners.contains(&Runner::Choosing) {
            let dropped = self.drop_shells(board, trace);
            self.judge_empty_hands(board, capture, trace);
            if self.runners == [Runner::Stopped; 2] {
                return Some(match (dropped, self.follower) {
                    ([false, true], Follower::LastToStop) | ([true, false], Follower::FirstToStop) => Seat::Second,
                    _ => Seat::First,
                });
            }
        }
        None
    }

    fn hands(&self) -> [Option<Hand>; 2] {
        self.runners.map(|runner| match runner {
            Runner::Sowing(hand) => Some(hand),
            _ => None,
        })
    }

    /// One tick's drops. Says which seats dropped.
    fn drop_shells(&mut self, board: &mut Board, trace: &mut impl Trace) -> [bool; 2] {
        for seat in Seat::BOTH {
            if let Runner::Sowing(hand) = &mut self.runners[seat] {
                board.drop_one(seat, hand);
            }
        }
        let holes = self.hands().map(|hand| hand.map(|hand| hand.hole));
        match holes {
            [Some(first), Some(second)] => trace.drop_both([first, second]),
            [Some(hole), None] => trace.drop_one(Seat::First, hole),
            [None, Some(hole)] => trace.drop_one(Seat::Second, hole),
            [None, None] => unreachable!("a tick runs only while a hand holds shells"),
        }
        holes.map(|hole| hole.is_some())
    }

    /// Relays, then captures, then stores, each on the board as the stage before left it.
    fn judge_empty_hands(&mut self, board: &mut Board, capture: Capture, trace: &mut impl Trace) {
        let ended = self.hands().map(|hand| hand.filter(|hand| hand.seeds == 0));
        let in_pit = Seat::BOTH.map(|seat| ended[seat].filter(|hand| hand.hole != board.store_hole(seat)));
        let alone = in_pit.map(|hand| hand.filter(|hand| board.holes[hand.hole] == 1));
        let same_pit = matches!(in_pit, [Some(first), Some(second)] if first.hole == second.hole);

        for seat in Seat::BOTH {
            let Some(mut hand) = in_pit[seat] else { continue };
            self.runners[seat] = if alone[seat].is_none() && (!same_pit || board.is_in_row(seat, hand.hole)) {
                relay(board, seat, &mut hand, trace);
                Runner::Sowing(hand)
            } else {
                Runner::Stopped
            };
        }

        let taking = Seat::BOTH.map(|seat| alone[seat].filter(|hand| board.captures(seat, hand, capture)));
        let face_each_other = matches!(taking, [Some(first), Some(second)] if board.facing(first.hole) == second.hole);
        for seat in Seat::BOTH {
            let Some(Hand { hole, .. }) = taking[seat] else { continue };
            let both = [hole, board.facing(hole)];
            board.bank(seat, if face_each_other { &both[..1] } else { &both }, trace);
        }

        for seat in Seat::BOTH.into_iter().filter(|seat| ended[*seat].is_some()) {
            if in_pit[seat].is_none() {
                self.runners[seat] = if board.row_is_empty(seat) { Runner::Stopped } else { Runner::Choosing };
            }
            match self.runners[seat] {
                Runner::Stopped => trace.step(|| Step::Stop { seat }),
                Runner::Choosing => trace.step(|| Step::Again { seat }),
                _ => {}
            }
        }
    }
}
