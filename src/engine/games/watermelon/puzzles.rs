//! Watermelon puzzles have four pieces a side: those tables are quick to compute if there are no files.

use std::{ops::RangeInclusive, sync::LazyLock};

use rand::seq::SliceRandom;

use super::{
    tables::{Class, compute},
    values::{Value, move_values, value},
};
use crate::{
    engine::{
        Dice, Tables,
        puzzle::{self, FEWEST_CHOICES},
        solve::Verdict,
    },
    rules::{
        Game, Move, Point, Seat, Variant,
        games::watermelon::{
            Watermelon,
            board::{ALL, around, points},
        },
    },
};

const PIECES: usize = 4;
const CLASS: Class = Class { mover: PIECES as u8, waiter: PIECES as u8, placements: 0 };
/// The steps to the capture, for each difficulty.
const DISTANCES: [RangeInclusive<u8>; 5] = [3..=3, 5..=5, 7..=7, 9..=11, 13..=99];

pub(crate) static COMPUTED: LazyLock<Tables> = LazyLock::new(|| {
    let mut tables = Tables::none();
    CLASS.tables_needed().for_each(|id| tables.hold(id, compute(id, &tables)));
    tables
});

pub(crate) struct Setter(Tables);

impl Setter {
    pub(crate) fn new(tables: &Tables) -> Setter {
        Setter(if CLASS.tables_needed().all(|id| tables.get(id).is_some()) { tables } else { &COMPUTED }.clone())
    }

    /// None once a piece has been captured.
    fn move_values(&self, game: &Game) -> Option<Vec<(Move, Value)>> {
        match &game.0 {
            Variant::Watermelon(game) if Class::of(game) == CLASS => move_values(&self.0, game),
            _ => None,
        }
    }
}

impl puzzle::Setter for Setter {
    fn propose(&mut self, difficulty: u8, dice: &mut Dice) -> Option<Game> {
        let mut board: Vec<u32> = points(ALL).map(Point::bit).collect();
        board.shuffle(dice);
        let pieces = [0, PIECES].map(|first| board[first..][..PIECES].iter().sum());
        let position = Watermelon::at_key(Watermelon::key_of(pieces, Seat::First));
        let is_in_range = DISTANCES[usize::from(difficulty - 1)].contains(&value(&self.0, &position)?.to_capture()?);
        let both_can_step = pieces.iter().all(|pieces| around(*pieces) & position.empty() != 0);
        let game = Game(Variant::Watermelon(position));
        let is_fair = is_in_range && both_can_step && game.legal(Seat::First).len() >= FEWEST_CHOICES;
        (is_fair && self.only_win(&game, Seat::First).is_some()).then_some(game)
    }

    fn only_win(&mut self, game: &Game, _: Seat) -> Option<Move> {
        let mut wins = self.move_values(game)?.into_iter().filter(|(_, value)| value.verdict() == Verdict::Win);
        wins.next().filter(|_| wins.next().is_none()).map(|(mv, _)| mv)
    }

    fn defence(&mut self, game: &Game, _: Seat) -> Option<Move> {
        self.move_values(game)?.into_iter().max_by_key(|(_, value)| *value).map(|(mv, _)| mv)
    }
}
