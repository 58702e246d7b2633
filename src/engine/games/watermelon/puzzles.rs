//! Watermelon puzzles have four pieces a side: those tables are quick to compute if there are no files.

use std::{ops::RangeInclusive, sync::LazyLock};

use rand::seq::SliceRandom;

use super::{
    tables::{Class, compute},
    values::{Value, move_values, value},
};
use crate::{
    engine::{
        Rng, Tables, Verdict,
        puzzle::{FEWEST_CHOICES, PuzzleGenerator},
    },
    rules::{
        Move, Point, Rules, Seat,
        games::watermelon::{
            Watermelon,
            board::{ALL, around, points},
        },
    },
};

const PIECES: usize = 4;
const CLASS: Class = Class { mover: PIECES as u8, opponent: PIECES as u8, placements: 0 };
/// The steps to the capture, for each difficulty.
const DISTANCES: [RangeInclusive<u8>; 5] = [3..=3, 5..=5, 7..=7, 9..=11, 13..=99];

pub(crate) static COMPUTED: LazyLock<Tables> = LazyLock::new(|| {
    let mut tables = Tables::none();
    CLASS.tables_needed().for_each(|key| tables.insert_computed(key.table_id(), compute(key, &tables)));
    tables
});

pub(super) struct WatermelonPuzzles<'a>(&'a Tables);

impl WatermelonPuzzles<'_> {
    pub(super) fn new(tables: &Tables) -> WatermelonPuzzles<'_> {
        let has_files = CLASS.tables_needed().all(|key| tables.get(key.table_id()).is_some());
        WatermelonPuzzles(if has_files { tables } else { &COMPUTED })
    }

    /// None once a piece has been captured.
    fn move_values(&self, game: &Watermelon) -> Option<Vec<(Move, Value)>> {
        if Class::of(game) == CLASS { move_values(self.0, game) } else { None }
    }
}

impl PuzzleGenerator for WatermelonPuzzles<'_> {
    type Game = Watermelon;

    /// These are cheap to find, and their first move alone seldom shows the idea.
    const SHORTEST_SOLUTION: usize = 3;

    fn propose(&self, difficulty: u8, rng: &mut Rng) -> Option<Watermelon> {
        let mut board: Vec<u32> = points(ALL).map(Point::bit).collect();
        board.shuffle(rng);
        let pieces = [0, PIECES].map(|first| board[first..][..PIECES].iter().sum());
        let game = Watermelon::at_key(Watermelon::key_of(pieces, Seat::First));
        let is_in_range = DISTANCES[usize::from(difficulty - 1)].contains(&value(self.0, &game)?.to_capture()?);
        let both_can_step = pieces.iter().all(|pieces| around(*pieces) & game.empty() != 0);
        let is_fair = is_in_range && both_can_step && game.moves(Seat::First).len() >= FEWEST_CHOICES;
        (is_fair && self.only_win(&game, Seat::First).is_some()).then_some(game)
    }

    fn only_win(&self, game: &Watermelon, _: Seat) -> Option<Move> {
        let mut wins = self.move_values(game)?.into_iter().filter(|(_, value)| value.verdict() == Verdict::Win);
        wins.next().filter(|_| wins.next().is_none()).map(|(mv, _)| mv)
    }

    fn defence(&self, game: &Watermelon, _: Seat) -> Option<Move> {
        self.move_values(game)?.into_iter().max_by_key(|(_, value)| *value).map(|(mv, _)| mv)
    }
}
