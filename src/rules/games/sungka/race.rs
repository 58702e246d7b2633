//! The simultaneous opening. It runs in ticks, so that neither network speed nor seat number decides
//! what happens on the board.

use crate::rules::{
    Move, Seat, SeatMove, Step, Trace,
    games::mancala::{Board, Capture, Hand},
};

/// Who takes the first turn after the race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum FirstTurn {
    LastToStop,
    FirstToStop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum SeatState {
    Choosing,
    Chosen(Move),
    Sowing(Hand),
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Race {
    seats: [SeatState; 2],
    first_turn: FirstTurn,
}

impl Race {
    pub(super) fn new(first_turn: FirstTurn) -> Race {
        Race { seats: [SeatState::Choosing; 2], first_turn }
    }

    pub(super) fn waits_for(&self, seat: Seat) -> bool {
        self.seats[seat] == SeatState::Choosing
    }

    pub(super) fn in_hand(&self) -> [u16; 2] {
        Seat::each(|seat| self.hand(seat).map_or(0, |hand| hand.seeds))
    }

    /// The seat that races on after the other has stopped, and the seat that will take the first turn.
    pub(super) fn lone_mover(&self) -> Option<(Seat, Seat)> {
        let stopped = Seat::BOTH.into_iter().find(|seat| self.seats[*seat] == SeatState::Stopped)?;
        Some((stopped.other(), if self.first_turn == FirstTurn::LastToStop { stopped.other() } else { stopped }))
    }

    pub(super) fn secret(&self) -> Option<SeatMove> {
        Seat::BOTH.into_iter().find_map(|seat| match self.seats[seat] {
            SeatState::Chosen(mv) => Some(SeatMove { seat, mv }),
            _ => None,
        })
    }

    pub(super) fn forget_secret(&mut self) {
        if let Some(secret) = self.secret() {
            self.seats[secret.seat] = SeatState::Choosing;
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
        self.seats[choice.seat] = SeatState::Chosen(choice.mv);
        if self.waits_for(choice.seat.other()) {
            return None;
        }
        for seat in Seat::BOTH {
            if let SeatState::Chosen(mv) = self.seats[seat] {
                self.seats[seat] = SeatState::Sowing(board.lift(seat, mv, trace));
            }
        }
        while !self.seats.contains(&SeatState::Choosing) {
            let dropped = self.drop_shells(board, trace);
            self.resolve_empty_hands(board, capture, trace);
            if self.seats == [SeatState::Stopped; 2] {
                return Some(match (dropped, self.first_turn) {
                    ([false, true], FirstTurn::LastToStop) | ([true, false], FirstTurn::FirstToStop) => Seat::Second,
                    _ => Seat::First,
                });
            }
        }
        None
    }

    #[inline]
    fn hand(&self, seat: Seat) -> Option<Hand> {
        match self.seats[seat] {
            SeatState::Sowing(hand) => Some(hand),
            _ => None,
        }
    }

    /// One tick's drops. Says which seats dropped.
    fn drop_shells(&mut self, board: &mut Board, trace: &mut impl Trace) -> [bool; 2] {
        for seat in Seat::BOTH {
            if let SeatState::Sowing(hand) = &mut self.seats[seat] {
                board.drop_one(seat, hand);
            }
        }
        let holes = Seat::each(|seat| self.hand(seat).map(|hand| hand.hole));
        match holes {
            [Some(first), Some(second)] => trace.drop_both([first, second]),
            [Some(hole), None] => trace.drop_one(Seat::First, hole),
            [None, Some(hole)] => trace.drop_one(Seat::Second, hole),
            [None, None] => unreachable!("a tick runs only while a hand holds shells"),
        }
        Seat::each(|seat| holes[seat].is_some())
    }

    /// Relays, then captures, then stores, each on the board as the stage before left it.
    fn resolve_empty_hands(&mut self, board: &mut Board, capture: Capture, trace: &mut impl Trace) {
        let ended = Seat::each(|seat| self.hand(seat).filter(|hand| hand.seeds == 0));
        let in_pit = Seat::each(|seat| ended[seat].filter(|hand| hand.hole != board.store_hole(seat)));
        let alone = Seat::each(|seat| in_pit[seat].filter(|hand| board.holes[hand.hole] == 1));
        let same_pit = matches!(in_pit, [Some(first), Some(second)] if first.hole == second.hole);

        for seat in Seat::BOTH {
            let Some(mut hand) = in_pit[seat] else { continue };
            self.seats[seat] = if alone[seat].is_none() && (!same_pit || board.is_in_row(seat, hand.hole)) {
                board.relay(seat, &mut hand, trace);
                SeatState::Sowing(hand)
            } else {
                SeatState::Stopped
            };
        }

        let taking = Seat::each(|seat| alone[seat].filter(|hand| board.captures(seat, hand, capture)));
        let face_each_other = matches!(taking, [Some(first), Some(second)] if board.facing(first.hole) == second.hole);
        for seat in Seat::BOTH {
            let Some(Hand { hole, .. }) = taking[seat] else { continue };
            let both = [hole, board.facing(hole)];
            board.bank(seat, if face_each_other { &both[..1] } else { &both }, trace);
        }

        for seat in Seat::BOTH.into_iter().filter(|seat| ended[*seat].is_some()) {
            if in_pit[seat].is_none() {
                self.seats[seat] = if board.row_is_empty(seat) { SeatState::Stopped } else { SeatState::Choosing };
            }
            match self.seats[seat] {
                SeatState::Stopped => trace.step(|| Step::Stop { seat }),
                SeatState::Choosing => trace.step(|| Step::Again { seat }),
                _ => {}
            }
        }
    }
}
