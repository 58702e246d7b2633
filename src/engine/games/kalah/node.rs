//! Kalah for the search.

use crate::{
    engine::{
        games::mancala::{clear_lead, count, final_score, key},
        search::{Node, Turn, UNIT, WIN, for_seat, mix},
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
        let score = final_score(lead, first + second, (first - second) * UNIT / 4 + tempo);
        match self.swapper {
            None => score,
            // It takes whichever side is ahead.
            Some(swapper) if self.mover == Some(swapper) => for_seat(swapper, score.abs()),
            // Nothing is sure during the opening turn, which may end the game before the swap is offered.
            Some(swapper) => for_seat(swapper, score.abs() % WIN),
        }
    }

    /// Released puzzles depend on the keys of games with no swap.
    fn key(&self) -> u64 {
        let key = key(&(self.board, self.capture, self.mover));
        self.swapper.map_or(key, |swapper| mix(key, swapper as u64))
    }

    fn clear_lead(&self) -> i32 {
        clear_lead(count(&self.board).1.iter().sum(), 12)
    }
}
