//! The board that the mancalas share. Holes are numbered as [`Step`] describes.

use std::ops::Range;

use crate::rules::{IllegalMove, MancalaPosition, Move, MoveList, Seat, SetupError, Step, Trace};

pub(crate) const MAX_PITS: usize = 12;
pub(crate) const MAX_SEEDS: u64 = 288;

/// What a last seed in an empty pit of the own row takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Capture {
    Always,
    NeedsOpposite,
    AfterLap,
}

impl Capture {
    pub(super) fn named(choice: &str) -> Capture {
        match choice {
            "always" => Capture::Always,
            "after_lap" => Capture::AfterLap,
            "needs_opposite" => Capture::NeedsOpposite,
            other => unreachable!("{other} is not a capture rule"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    pub(crate) holes: [u16; 2 * MAX_PITS + 2],
    pits: u8,
    /// How many of each row's first pits are out of play.
    pub(crate) burnt: [u8; 2],
}

impl Board {
    pub(crate) fn filled(pits: u8, seeds: u8) -> Board {
        let mut board = Board { holes: [0; _], pits, burnt: [0, 0] };
        for seat in Seat::BOTH {
            board.row_mut(seat).fill(seeds.into());
        }
        board
    }

    pub(super) fn from_position(pits: u8, position: &MancalaPosition) -> Result<Board, SetupError> {
        let seeds: u64 = position.pits.iter().flatten().chain(&position.stores).copied().map(u64::from).sum();
        if seeds > MAX_SEEDS {
            return Err(SetupError::start(format!("a board holds at most {MAX_SEEDS} seeds, not {seeds}")));
        }
        let in_first_round = position.in_hand.is_none_or(|hands| hands == [0, 0])
            && position.round.is_none_or(|round| round == 1)
            && position.burnt.iter().flatten().all(Vec::is_empty);
        if !in_first_round {
            return Err(SetupError::start("a game starts in round 1, with nothing in_hand and no burnt pit"));
        }
        let mut board = Board::filled(pits, 0);
        for seat in Seat::BOTH {
            let row = &position.pits[seat];
            if row.len() != board.pits() {
                let found = row.len();
                return Err(SetupError::start(format!(
                    "seat {seat}'s row has {found} pits, but the rule pits is {pits}"
                )));
            }
            board.row_mut(seat).copy_from_slice(row);
            board.holes[board.store_hole(seat)] = position.stores[seat];
        }
        Ok(board)
    }

    pub(super) fn position(&self) -> MancalaPosition {
        let pits = Seat::each(|seat| self.row(seat).to_vec());
        MancalaPosition { pits, stores: self.stores(), in_hand: None, round: None, burnt: None }
    }

    #[inline]
    pub(crate) fn pits(&self) -> usize {
        self.pits.into()
    }

    #[inline]
    fn row_holes(&self, seat: Seat) -> Range<usize> {
        let first = seat as usize * (self.pits() + 1);
        first..first + self.pits()
    }

    #[inline]
    pub(crate) fn row(&self, seat: Seat) -> &[u16] {
        &self.holes[self.row_holes(seat)]
    }

    pub(crate) fn row_mut(&mut self, seat: Seat) -> &mut [u16] {
        let row = self.row_holes(seat);
        &mut self.holes[row]
    }

    #[inline]
    pub(crate) fn row_is_empty(&self, seat: Seat) -> bool {
        self.row(seat).iter().all(|seeds| *seeds == 0)
    }

    #[inline]
    pub(crate) fn store_hole(&self, seat: Seat) -> usize {
        self.row_holes(seat).end
    }

    #[inline]
    pub(crate) fn stores(&self) -> [u16; 2] {
        Seat::each(|seat| self.holes[self.store_hole(seat)])
    }

    #[inline]
    pub(super) fn is_in_row(&self, seat: Seat, hole: usize) -> bool {
        self.row_holes(seat).contains(&hole)
    }

    #[inline]
    pub(super) fn facing(&self, pit_hole: usize) -> usize {
        2 * self.pits() - pit_hole
    }

    /// The hole that this seat sows after `hole`, past the other store and any burnt pits.
    #[inline]
    pub(super) fn next_hole(&self, seat: Seat, hole: usize) -> usize {
        let other = seat.other();
        let own_store = self.store_hole(seat);
        let first_unburnt = |owner: Seat| self.row_holes(owner).start + usize::from(self.burnt[owner]);
        if hole == own_store {
            first_unburnt(other)
        } else if hole + 1 == self.store_hole(other) {
            first_unburnt(seat)
        } else {
            hole + 1
        }
    }

    pub(super) fn moves(&self, seat: Seat) -> MoveList {
        (1..).zip(self.row(seat)).filter(|(_, seeds)| **seeds > 0).map(|(pit, _)| Move::Sow(pit)).collect()
    }

    pub(super) fn check(&self, seat: Seat, mv: Move) -> Result<(), IllegalMove> {
        let Move::Sow(pit) = mv else { return Err(IllegalMove::NotAPit(mv)) };
        match self.row(seat).get(usize::from(pit).wrapping_sub(1)) {
            None => Err(IllegalMove::NoSuchPit { pit, pits: self.pits() }),
            Some(_) if pit <= self.burnt[seat] => Err(IllegalMove::BurntPit(pit)),
            Some(0) => Err(IllegalMove::EmptyPit(pit)),
            Some(_) => Ok(()),
        }
    }

    /// Empties the chosen pit into a hand.
    #[inline]
    pub(super) fn lift(&mut self, seat: Seat, mv: Move, trace: &mut impl Trace) -> Hand {
        let Move::Sow(pit) = mv else { unreachable!("a legal mancala move is a pit") };
        let hole = self.row_holes(seat).start + usize::from(pit) - 1;
        let count = std::mem::take(&mut self.holes[hole]);
        trace.step(|| Step::Lift { seat, hole: hole as u8, count });
        Hand { hole, seeds: count, lapped: false }
    }

    /// Takes up the pit in which the hand's last seed fell.
    #[inline]
    pub(super) fn relay(&mut self, seat: Seat, hand: &mut Hand, trace: &mut impl Trace) {
        hand.seeds = std::mem::take(&mut self.holes[hand.hole]);
        trace.step(|| Step::Relay { seat, hole: hand.hole as u8, count: hand.seeds });
    }

    /// Moves the hand on to its next hole and drops one seed there.
    #[inline]
    pub(super) fn drop_one(&mut self, seat: Seat, hand: &mut Hand) {
        hand.hole = self.next_hole(seat, hand.hole);
        hand.seeds -= 1;
        hand.lapped |= hand.hole == self.store_hole(seat);
        self.holes[hand.hole] += 1;
    }

    #[inline]
    pub(super) fn sow(&mut self, seat: Seat, hand: &mut Hand, trace: &mut impl Trace) {
        while hand.seeds > 0 {
            self.drop_one(seat, hand);
            trace.drop_one(seat, hand.hole);
        }
    }

    /// Whether a hand whose last seed lies alone in a pit captures.
    #[inline]
    pub(super) fn captures(&self, seat: Seat, hand: &Hand, rule: Capture) -> bool {
        self.is_in_row(seat, hand.hole)
            && match rule {
                Capture::Always => true,
                Capture::NeedsOpposite => self.holes[self.facing(hand.hole)] > 0,
                Capture::AfterLap => hand.lapped && self.holes[self.facing(hand.hole)] > 0,
            }
    }

    /// Moves all that these holes hold to the seat's store.
    #[inline]
    pub(super) fn bank(&mut self, seat: Seat, holes: &[usize], trace: &mut impl Trace) {
        let count = holes.iter().map(|hole| self.holes[*hole]).sum();
        trace.step(|| {
            let holes = holes.iter().filter(|hole| self.holes[**hole] > 0).map(|hole| *hole as u8).collect();
            Step::Capture { seat, holes, count }
        });
        for hole in holes {
            self.holes[*hole] = 0;
        }
        self.holes[self.store_hole(seat)] += count;
    }

    /// Passes each row and its store to the other seat, pit for pit.
    pub(super) fn turn_round(&mut self) {
        let half = self.pits() + 1;
        self.holes[..2 * half].rotate_left(half);
    }

    /// Moves what is left in each row to its own store.
    #[inline]
    pub(super) fn sweep(&mut self, trace: &mut impl Trace) {
        for seat in Seat::BOTH {
            let count = self.row_mut(seat).iter_mut().map(std::mem::take).sum();
            self.holes[self.store_hole(seat)] += count;
            if count > 0 {
                trace.step(|| Step::Sweep { seat, count });
            }
        }
    }
}

/// Seeds on their way round the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Hand {
    /// Where it last lifted or dropped.
    pub(super) hole: usize,
    pub(super) seeds: u16,
    /// Whether it has dropped a seed in its own store since its pit was chosen.
    pub(super) lapped: bool,
}
