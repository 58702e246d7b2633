//! The moves of one room: those that stand, and those that were taken back.

use super::event::Marks;
use crate::{
    rules::{Game, IllegalMove, Seat, SeatMove},
    support::time::Millis,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Played {
    pub turn: u32,
    pub mv: SeatMove,
    /// A choice in a race, or a move that the room began with, can't be taken back.
    pub is_final: bool,
    pub marks: Marks,
    /// From the start of the game.
    pub time: Millis,
    /// How long its position had stood.
    pub spent: Millis,
}

impl Played {
    pub(super) fn given(turn: u32, mv: SeatMove) -> Played {
        Played { turn, mv, is_final: true, marks: Marks::default(), time: 0, spent: 0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Moves {
    /// In order, with any secret choice.
    standing: Vec<Played>,
    /// Kept so that a resend of one is still recognised.
    taken_back: Vec<Played>,
}

/// The game before each standing move, for as many moves as takebacks have needed. One that is kept throughout a
/// replay lets each move be played again only once, however many takebacks follow it.
#[derive(Default)]
pub(super) struct Snapshots(Vec<Game>);

impl Moves {
    pub(super) fn standing(&self) -> &[Played] {
        &self.standing
    }

    pub(super) fn push(&mut self, played: Played) {
        self.standing.push(played);
    }

    /// Whether this very move was ever accepted for this turn.
    pub(super) fn contains(&self, turn: i64, mv: SeatMove) -> bool {
        let from_that_turn = &self.standing[self.standing.partition_point(|played| i64::from(played.turn) < turn)..];
        let is_same = |played: &Played| i64::from(played.turn) == turn && played.mv == mv;
        // A turn has one move from each seat at most.
        from_that_turn.iter().take(2).chain(&self.taken_back).any(is_same)
    }

    /// How many moves stand before the seat's last one, unless that is final.
    pub(super) fn takeback_point(&self, seat: Seat) -> Option<usize> {
        let last = self.standing.iter().rposition(|played| played.mv.seat == seat);
        last.filter(|index| !self.standing[*index].is_final)
    }

    /// Takes back all but `kept` moves. Returns the last of those and the game before it, given the game at the start.
    pub(super) fn take_back(
        &mut self,
        kept: usize,
        start: &Game,
        Snapshots(games): &mut Snapshots,
    ) -> Result<Option<(Game, SeatMove)>, IllegalMove> {
        self.taken_back.extend(self.standing.drain(kept..));
        games.truncate(kept);
        let Some(last) = self.standing.last() else { return Ok(None) };
        if games.is_empty() {
            games.push(start.clone());
        }
        for index in games.len() - 1..kept - 1 {
            let SeatMove { seat, mv } = self.standing[index].mv;
            let mut game = games[index].clone();
            game.play(seat, mv)?;
            games.push(game);
        }
        Ok(Some((games[kept - 1].clone(), last.mv)))
    }
}
