//! Every Watermelon Chess position's [`Score`], a byte each.

mod index;
mod placing;
mod steps;
mod verify;

use std::fmt;

pub(crate) use verify::{Census, verify};

use crate::{
    engine::{
        solve::Verdict,
        tables::{TableId, Tables},
    },
    rules::games::watermelon::Watermelon,
};

const FEWEST: u8 = 3;
const MOST: u8 = 6;

/// The pieces that the two sides own, placed or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Material {
    pub(crate) more: u8,
    fewer: u8,
}

impl Material {
    pub(crate) fn all() -> impl Iterator<Item = Material> {
        (FEWEST..=MOST).flat_map(|more| (FEWEST..=more).map(move |fewer| Material { more, fewer }))
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.more, self.fewer)
    }
}

/// The positions in which the mover and the waiting side own so many pieces, with so many placements left in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub(crate) mover: u8,
    pub(crate) waiter: u8,
    pub(crate) placements: u8,
}

impl Class {
    pub(crate) fn of(game: &Watermelon) -> Class {
        let owned = |seat| game.pieces[seat as usize].count_ones() as u8 + game.to_place[seat as usize];
        Class { mover: owned(game.mover), waiter: owned(game.mover.other()), placements: game.to_place.iter().sum() }
    }

    /// The classes of a table, as they lie in it.
    fn all_in(id: TableId) -> impl Iterator<Item = Class> {
        let (Material { more, fewer }, placements) = match id {
            TableId::Steps(material) => (material, 0..=0),
            TableId::Placing(material) => (material, 1..=2 * MOST),
            TableId::Endgames(_) => unreachable!("{id} is not a Watermelon table"),
        };
        let sides = [(more, fewer), (fewer, more)].into_iter().take(if more == fewer { 1 } else { 2 });
        placements
            .flat_map(move |placements| sides.clone().map(move |(mover, waiter)| Class { mover, waiter, placements }))
            .filter(|class| class.to_place()[0] <= class.mover && class.to_place()[1] <= class.waiter)
    }

    fn material(self) -> Material {
        Material { more: self.mover.max(self.waiter), fewer: self.mover.min(self.waiter) }
    }

    fn table(self) -> TableId {
        if self.placements == 0 { TableId::Steps(self.material()) } else { TableId::Placing(self.material()) }
    }

    /// The tables that these positions' scores rest on, in order, their own last.
    pub(crate) fn tables_needed(self) -> impl Iterator<Item = TableId> {
        let own = self.material();
        let reachable = Material::all().filter(move |other| other.more <= own.more && other.fewer <= own.fewer);
        reachable.map(TableId::Steps).chain((self.placements > 0).then_some(self.table()))
    }

    /// The mover's first, as in every pair here.
    fn to_place(self) -> [u8; 2] {
        [self.placements.div_ceil(2), self.placements / 2]
    }

    fn on_board(self) -> [u8; 2] {
        [self.mover - self.to_place()[0], self.waiter - self.to_place()[1]]
    }

    /// The class after a move that captures so many pieces.
    fn after(self, captured: u8) -> Class {
        Class { mover: self.waiter - captured, waiter: self.mover, placements: self.placements.saturating_sub(1) }
    }

    fn len(self) -> usize {
        let [mover, waiter] = self.on_board();
        index::rows(mover).len() * index::columns(mover, waiter).len()
    }

    fn start(self) -> usize {
        Class::all_in(self.table()).take_while(|class| *class != self).map(Class::len).sum()
    }

    pub(crate) fn entries(self, tables: &Tables) -> Option<Entries<'_>> {
        let entries = tables.get(self.table())?;
        Some(Entries(&entries[self.start()..][..self.len()], index::Layout::of(self)))
    }
}

/// One class's part of a table.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'a>(&'a [u8], index::Layout);

impl Entries<'_> {
    #[inline]
    pub(crate) fn score(&self, mover: u32, waiter: u32) -> Score {
        Score::from_byte(self.0[self.1.index(mover, waiter)])
    }
}

/// What captures lead to from one class.
struct Captures<'a>(Vec<Entries<'a>>);

impl Captures<'_> {
    /// Fails with the table that is missing.
    fn new(class: Class, tables: &Tables) -> Result<Captures<'_>, TableId> {
        let most = if class.placements == 0 { class.waiter - FEWEST } else { 0 };
        let classes = (1..=most).map(|captured| class.after(captured));
        classes.map(|class| class.entries(tables).ok_or(class.table())).collect::<Result<_, _>>().map(Captures)
    }

    /// The score of a step that leaves the mover on `mover`, and takes `captured` from `waiter`.
    #[inline]
    fn score(&self, mover: u32, waiter: u32, captured: u32) -> Score {
        let next = self.0.get(captured.count_ones() as usize - 1);
        next.map_or(Score::LOST, |entries| entries.score(waiter & !captured, mover)).before_capture()
    }
}

/// A position's worth to the mover: 0 for a draw, else ±(127 − the moves to the next capture, that one included).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(i8);

impl Score {
    pub(crate) const DRAW: Score = Score(0);
    /// The mover has too few pieces.
    pub(crate) const LOST: Score = Score(-i8::MAX);

    fn from_byte(byte: u8) -> Score {
        Score(byte.cast_signed())
    }

    fn byte(self) -> u8 {
        self.0.cast_unsigned()
    }

    pub(crate) fn verdict(self) -> Verdict {
        Verdict::of(self.0.into())
    }

    pub(crate) fn distance(self) -> Option<u8> {
        (self != Score::DRAW).then(|| self.0.unsigned_abs().abs_diff(127))
    }

    /// For the other side, one move earlier, when that move captured nothing.
    #[inline]
    pub(crate) fn before_move(self) -> Score {
        Score(self.0.signum().wrapping_sub(self.0))
    }

    #[inline]
    pub(crate) fn before_capture(self) -> Score {
        Score(self.0.signum() * -126)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.distance() {
            None => write!(f, "a draw"),
            Some(distance) => write!(f, "a {} in {distance}", if self.0 > 0 { "win" } else { "loss" }),
        }
    }
}

pub(crate) fn length(id: TableId) -> usize {
    Class::all_in(id).map(Class::len).sum()
}

/// Solves one table. `tables` must hold the earlier ones that it rests on.
pub(crate) fn compute(id: TableId, tables: &Tables) -> Vec<u8> {
    let mut entries = vec![0; length(id)];
    match id {
        TableId::Steps(_) => steps::solve(id, tables, &mut entries),
        _ => placing::solve(id, tables, &mut entries),
    }
    entries
}
