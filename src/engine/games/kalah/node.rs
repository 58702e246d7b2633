//! Kalah for the search.

use crate::{
    engine::{
        games::mancala::{clear_lead, count, final_score, key},
        search::{Node, Turn, UNIT, for_seat},
    },
    rules::{Move, MoveList, Rules, Seat, Untraced, games::kalah::Kalah},
};

impl Node for Kalah {
    const TURN_DEPTH: i32 = 2;

    #[inline]
    fn turn(&self) -> Turn {
        self.mover.map_or(Turn::Over, Turn::Of)
    }

    fn moves(&self, seat: Seat) -> MoveList {
        Rules::moves(self, seat)
    }

    #[inline]
    fn after(&self, seat: Seat, mv: Move) -> Kalah {
        let mut after = *self;
        after.play_unchecked(seat, mv, &mut Untraced);
        after
    }

    #[inline]
    fn score(&self) -> i32 {
        let (lead, [first, second]) = count(&self.board);
        let tempo = self.mover.map_or(0, |mover| for_seat(mover, UNIT + (first + second) * UNIT / 16));
        final_score(lead, first + second, (first - second) * UNIT / 4 + tempo)
    }

    fn key(&self) -> u64 {
        key(self)
    }

    fn clear_lead(&self) -> i32 {
        clear_lead(count(&self.board).1.iter().sum(), 12)
    }
}
