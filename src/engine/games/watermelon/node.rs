//! Watermelon Chess for the search. Pieces count most, then room to move.

use super::tables::{Class, Score};
use crate::engine::{
    Tables,
    search::{Node, Turn, UNIT, WIN, for_seat, mix},
};
use crate::rules::{
    Move, MoveList, Point, Seat,
    games::watermelon::{
        FEWEST_PIECES, Watermelon,
        board::{ALL, NEIGHBOURS, captured_groups, points},
    },
};

const PIECE: i32 = 10 * UNIT;
/// For each empty point that a side touches, and for each step that it has.
const REACH: i32 = UNIT / 2;
const STEP: i32 = UNIT / 4;

/// A position that is cheap to copy.
#[derive(Clone, Copy)]
pub(crate) struct WatermelonNode<'a> {
    pieces: [u32; 2],
    to_place: [u8; 2],
    mover: Seat,
    /// Until the game is drawn for want of a capture.
    steps_left: u8,
    /// Moves since the search's root, so that a quicker win is a better one.
    ply: u8,
    /// The positions of the game itself. To go back to one counts as a draw, since it could be done again.
    seen: &'a [u64],
    repeats: bool,
}

impl WatermelonNode<'_> {
    pub(crate) fn of(game: &Watermelon) -> WatermelonNode<'_> {
        let Watermelon { pieces, to_place, mover, .. } = *game;
        WatermelonNode {
            pieces,
            to_place,
            mover,
            steps_left: game.steps_left(),
            ply: 0,
            seen: &game.seen,
            repeats: false,
        }
    }

    #[inline]
    fn empty(&self) -> u32 {
        ALL & !(self.pieces[0] | self.pieces[1])
    }

    #[inline]
    fn owned(&self, seat: Seat) -> i32 {
        self.pieces[seat].count_ones() as i32 + i32::from(self.to_place[seat])
    }

    #[inline]
    fn is_lost(&self) -> bool {
        self.owned(self.mover) < FEWEST_PIECES as i32
    }

    /// For the seat to move. None without its table. No capture may have ended the game.
    pub(crate) fn solved(&self, tables: &Tables) -> Option<Score> {
        let mover = self.mover;
        let opponent = self.mover.other();
        let (owned, opposing) = (self.owned(mover) as u8, self.owned(opponent) as u8);
        let class = Class { mover: owned, opponent: opposing, placements: self.to_place.iter().sum() };
        Some(class.entries(tables)?.score(self.pieces[mover], self.pieces[opponent]))
    }

    #[inline]
    fn board(&self) -> u64 {
        Watermelon::key_of(self.pieces, self.mover)
    }

    #[inline]
    fn mobility(&self, seat: Seat) -> i32 {
        let gaps = points(self.pieces[seat]).map(|point| NEIGHBOURS[point.index()] & self.empty());
        let (reach, steps) = gaps.fold((0, 0), |(reach, steps), gaps| (reach | gaps, steps + gaps.count_ones()));
        reach.count_ones() as i32 * REACH + steps as i32 * STEP
    }
}

impl Node for WatermelonNode<'_> {
    const TURN_DEPTH: i32 = 1;

    #[inline]
    fn turn(&self) -> Turn {
        match self.repeats {
            true => Turn::Cutoff,
            false if self.steps_left == 0 || self.is_lost() => Turn::Over,
            false => Turn::Of(self.mover),
        }
    }

    fn moves(&self, seat: Seat) -> MoveList {
        let empty = self.empty();
        let mut moves = MoveList::new();
        if self.to_place[seat] > 0 {
            return points(empty).map(Move::Place).collect();
        }
        for from in points(self.pieces[seat]) {
            points(NEIGHBOURS[from.index()] & empty).for_each(|to| moves.push(Move::Slide(from, to)));
        }
        moves
    }

    #[inline]
    fn after(&self, seat: Seat, mv: Move) -> Self {
        let other = seat.other();
        let mut next = WatermelonNode { mover: other, ply: self.ply + 1, ..*self };
        let mut captured = 0;
        match mv {
            Move::Place(point) => {
                next.pieces[seat] |= point.bit();
                next.to_place[seat] -= 1;
            }
            Move::Slide(from, to) => {
                next.pieces[seat] ^= from.bit() | to.bit();
                captured = captured_groups(next.pieces[seat], next.pieces[other], to).sum();
                next.pieces[other] ^= captured;
                next.steps_left -= 1;
            }
            Move::Sow(_) | Move::Swap => unreachable!("a legal Watermelon move names points"),
        }
        if captured != 0 || self.to_place[seat] > 0 {
            next.steps_left = Watermelon::quiet_limit_with(Seat::each(|seat| next.owned(seat) as u32));
            next.seen = &[];
        }
        let has_step = |point: Point| NEIGHBOURS[point.index()] & next.empty() != 0;
        if next.to_place[other] == 0 && !next.is_lost() && !points(next.pieces[other]).any(has_step) {
            next.mover = seat;
        }
        next.repeats = next.seen.contains(&next.board());
        next
    }

    #[inline]
    fn score(&self) -> i32 {
        if self.is_lost() {
            return for_seat(self.mover, i32::from(self.ply) * UNIT - 2 * WIN + 1);
        } else if self.repeats || self.steps_left == 0 {
            return 0;
        }
        let [first, second] = Seat::each(|seat| self.owned(seat) * PIECE + self.mobility(seat));
        // While placing, one side may have a piece more on the board, and with it some room.
        first - second + (i32::from(self.to_place[0]) - i32::from(self.to_place[1])) * 2 * UNIT
    }

    fn key(&self) -> u64 {
        mix(0, self.board() | u64::from(self.steps_left) << 43 | u64::from(self.ply) << 51)
    }

    fn clear_lead(&self) -> i32 {
        PIECE / 2
    }
}
