//! Kalah and Sungka for the search. A score is a guess at the final margin.
//!
//! Sungka's weights are rounded from a least-squares fit to the results of games between bots.

use std::hash::{Hash, Hasher};

use crate::engine::search::{Node, SURE, Turn, UNIT, for_seat, mix};
use crate::rules::{
    Move, MoveList, Rules, Seat, Untraced,
    games::{kalah::Kalah, mancala::Board, sungka::Sungka},
};

/// The stores' difference, and the seeds of each row.
#[inline]
fn count(board: &Board) -> (i32, [i32; 2]) {
    let [first, second] = board.stores().map(i32::from);
    (first - second, Seat::BOTH.map(|seat| board.row(seat).iter().sum::<u16>().into()))
}

/// `hope` is seat 0's likely gain on the seeds `in_play`.
#[inline]
fn final_score(lead: i32, in_play: i32, hope: i32) -> i32 {
    let sure = if lead.abs() > in_play { lead.signum() * SURE } else { 0 };
    sure + lead * UNIT + hope.clamp(-in_play * UNIT, in_play * UNIT)
}

/// The more seeds are in play, the less a lead means.
fn clear_lead(in_play: i32, seeds_per_unit: i32) -> i32 {
    UNIT + in_play * UNIT / seeds_per_unit
}

#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        let rest = rest.iter().fold(0, |word, byte| word << 8 | u64::from(*byte));
        self.0 = words.iter().map(|word| u64::from_le_bytes(*word)).chain([rest]).fold(self.0, mix);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[inline]
fn key(game: &impl Hash) -> u64 {
    let mut mixer = Mixer::default();
    game.hash(&mut mixer);
    mixer.finish()
}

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

/// Sungka, as far as the end of one round.
#[derive(Clone, Copy)]
pub(crate) struct SungkaRound {
    game: Sungka,
    round: u8,
}

impl SungkaRound {
    pub(crate) fn of(game: &Sungka) -> SungkaRound {
        SungkaRound { game: *game, round: game.round }
    }

    pub(crate) fn is_racing(&self) -> bool {
        self.game.is_racing()
    }

    /// What the move is worth. On a full board relays run on and on, and a good turn banks most of the shells.
    #[inline]
    fn tempo(&self, mover: Seat, in_play: i32) -> i32 {
        let board = &self.game.board;
        let crowd = in_play - 2 * board.pits() as i32 - 2;
        if crowd <= 0 {
            return 0;
        }
        let gaps = |seat| board.row(seat).iter().filter(|shells| **shells == 0).count() as i32;
        (crowd * UNIT * 13 / 16 - (3 * gaps(mover) + 2 * gaps(mover.other())) * crowd.min(12) * UNIT / 24).max(0)
    }

    /// Seat 0's gain from the rows. On a thin board a seat keeps the shells that won't be sown past its store.
    #[inline]
    fn holdings(&self, in_play: i32) -> i32 {
        let thinness = (4 * self.game.board.pits() as i32 - in_play).clamp(0, 20);
        let [first, second] = Seat::BOTH.map(|seat| {
            let pits = self.game.board.row(seat).iter().rev().zip(1..);
            pits.map(|(shells, room)| room - (i32::from(*shells) - room).abs()).sum::<i32>()
        });
        (first - second) * thinness * UNIT / 22
    }
}

impl Node for SungkaRound {
    const TURN_DEPTH: i32 = 4;

    #[inline]
    fn turn(&self) -> Turn {
        match Seat::BOTH.map(|seat| self.game.is_to_move(seat)) {
            [false, false] => Turn::Over,
            _ if self.game.round != self.round => Turn::Beyond,
            [true, true] => Turn::Both,
            [true, false] => Turn::Of(Seat::First),
            [false, true] => Turn::Of(Seat::Second),
        }
    }

    fn moves(&self, seat: Seat) -> MoveList {
        self.game.moves(seat)
    }

    #[inline]
    fn after(&self, seat: Seat, mv: Move) -> SungkaRound {
        let mut after = *self;
        after.game.play_unchecked(seat, mv, &mut Untraced);
        after
    }

    #[inline]
    fn score(&self) -> i32 {
        let (lead, [first, second]) = count(&self.game.board);
        let in_play = first + second + i32::from(self.game.in_hand().iter().sum::<u16>());
        let tempo = match self.turn() {
            Turn::Beyond => return (lead + first - second) * UNIT,
            Turn::Over => return final_score(lead, 0, 0),
            Turn::Of(mover) => for_seat(mover, self.tempo(mover, in_play)),
            Turn::Both => 0,
        };
        let hope = tempo + self.holdings(in_play);
        if self.round == self.game.rounds { final_score(lead, in_play, hope) } else { lead * UNIT + hope }
    }

    fn key(&self) -> u64 {
        key(&self.game)
    }

    fn clear_lead(&self) -> i32 {
        let later_rounds = if self.round < self.game.rounds { 16 * UNIT } else { 0 };
        clear_lead(count(&self.game.board).1.iter().sum(), 7) + later_rounds
    }
}
