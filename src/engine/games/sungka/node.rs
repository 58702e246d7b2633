//! Sungka for the search. The weights are rounded from a least-squares fit to the results of games between bots.

use crate::{
    engine::{
        games::mancala::{clear_lead, count, final_score, key},
        search::{Node, Turn, UNIT, for_seat},
    },
    rules::{Move, MoveList, Rules, Seat, Untraced, games::sungka::Sungka},
};

/// Sungka, as far as the end of one round.
#[derive(Clone, Copy)]
pub(super) struct SungkaNode {
    game: Sungka,
    round: u8,
}

impl SungkaNode {
    pub(super) fn of(game: &Sungka) -> SungkaNode {
        SungkaNode { game: *game, round: game.round }
    }

    /// The value of having the move. On a full board relays run on and on, and a good turn banks most of the shells.
    #[inline]
    fn tempo(&self, mover: Seat, in_play: i32) -> i32 {
        let board = &self.game.board;
        let surplus = in_play - 2 * board.pits() as i32 - 2;
        if surplus <= 0 {
            return 0;
        }
        let gaps = |seat| board.row(seat).iter().filter(|shells| **shells == 0).count() as i32;
        (surplus * UNIT * 13 / 16 - (3 * gaps(mover) + 2 * gaps(mover.other())) * surplus.min(12) * UNIT / 24).max(0)
    }

    /// Seat 0's gain from the rows. On a sparse board a seat keeps the shells that won't be sown past its store.
    #[inline]
    fn row_gain(&self, in_play: i32) -> i32 {
        let sparseness = (4 * self.game.board.pits() as i32 - in_play).clamp(0, 20);
        let [first, second] = Seat::each(|seat| {
            let pits = self.game.board.row(seat).iter().rev().zip(1..);
            pits.map(|(shells, to_store)| to_store - (i32::from(*shells) - to_store).abs()).sum::<i32>()
        });
        (first - second) * sparseness * UNIT / 22
    }
}

impl Node for SungkaNode {
    const TURN_DEPTH: i32 = 4;

    #[inline]
    fn turn(&self) -> Turn {
        match Seat::each(|seat| self.game.is_to_move(seat)) {
            [false, false] => Turn::Over,
            _ if self.game.round != self.round => Turn::Cutoff,
            [true, true] => Turn::Both,
            [true, false] => Turn::Of(Seat::First),
            [false, true] => Turn::Of(Seat::Second),
        }
    }

    fn moves(&self, seat: Seat) -> MoveList {
        self.game.moves(seat)
    }

    #[inline]
    fn after(&self, seat: Seat, mv: Move) -> SungkaNode {
        let mut after = *self;
        after.game.play_unchecked(seat, mv, &mut Untraced);
        after
    }

    #[inline]
    fn score(&self) -> i32 {
        let (lead, [first, second]) = count(&self.game.board);
        let in_play = first + second + i32::from(self.game.in_hand().iter().sum::<u16>());
        let tempo = match self.turn() {
            Turn::Cutoff => return (lead + first - second) * UNIT,
            Turn::Over => return final_score(lead, 0, 0),
            Turn::Of(mover) => for_seat(mover, self.tempo(mover, in_play)),
            Turn::Both => 0,
        };
        let gain = tempo + self.row_gain(in_play);
        if self.round == self.game.rounds { final_score(lead, in_play, gain) } else { lead * UNIT + gain }
    }

    fn key(&self) -> u64 {
        key(&self.game)
    }

    fn is_racing(&self) -> bool {
        self.game.is_racing()
    }

    fn clear_lead(&self) -> i32 {
        let later_rounds = if self.round < self.game.rounds { 16 * UNIT } else { 0 };
        clear_lead(count(&self.game.board).1.iter().sum(), 7) + later_rounds
    }
}
