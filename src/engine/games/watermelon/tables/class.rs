//! A table is a run of classes, each a grid of positions.

use super::{
    Score, index,
    key::{FEWEST, MOST, Material, TableKey},
};
use crate::{engine::Tables, rules::games::watermelon::Watermelon};

/// The positions in which the mover and its opponent own so many pieces, with so many placements left in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub(crate) mover: u8,
    pub(crate) opponent: u8,
    pub(crate) placements: u8,
}

impl Class {
    pub(crate) fn of(game: &Watermelon) -> Class {
        let owned = |seat| game.pieces[seat as usize].count_ones() as u8 + game.to_place[seat as usize];
        Class { mover: owned(game.mover), opponent: owned(game.mover.other()), placements: game.to_place.iter().sum() }
    }

    /// The classes of a table, as they lie in it.
    pub(super) fn all_in(key: TableKey) -> impl Iterator<Item = Class> {
        let (Material { more, fewer }, placements) = match key {
            TableKey::Steps(material) => (material, 0..=0),
            TableKey::Placing(material) => (material, 1..=2 * MOST),
        };
        let sides = [(more, fewer), (fewer, more)].into_iter().take(if more == fewer { 1 } else { 2 });
        placements
            .flat_map(move |placements| {
                sides.clone().map(move |(mover, opponent)| Class { mover, opponent, placements })
            })
            .filter(|class| class.to_place()[0] <= class.mover && class.to_place()[1] <= class.opponent)
    }

    pub(super) fn material(self) -> Material {
        Material { more: self.mover.max(self.opponent), fewer: self.mover.min(self.opponent) }
    }

    pub(super) fn table(self) -> TableKey {
        if self.placements == 0 { TableKey::Steps(self.material()) } else { TableKey::Placing(self.material()) }
    }

    /// The tables that these positions' scores rest on, in order, their own last.
    pub(crate) fn tables_needed(self) -> impl Iterator<Item = TableKey> {
        let own = self.material();
        let reachable = Material::all().filter(move |other| other.more <= own.more && other.fewer <= own.fewer);
        reachable.map(TableKey::Steps).chain((self.placements > 0).then_some(self.table()))
    }

    /// The mover's first, as in every pair here.
    pub(super) fn to_place(self) -> [u8; 2] {
        [self.placements.div_ceil(2), self.placements / 2]
    }

    pub(super) fn on_board(self) -> [u8; 2] {
        [self.mover - self.to_place()[0], self.opponent - self.to_place()[1]]
    }

    /// The class after a move that captures so many pieces.
    pub(super) fn after(self, captured: u8) -> Class {
        Class { mover: self.opponent - captured, opponent: self.mover, placements: self.placements.saturating_sub(1) }
    }

    pub(super) fn len(self) -> usize {
        let [mover, opponent] = self.on_board();
        index::rows(mover).len() * index::columns(mover, opponent).len()
    }

    pub(super) fn start(self) -> usize {
        Class::all_in(self.table()).take_while(|class| *class != self).map(Class::len).sum()
    }

    pub(super) fn layout(self) -> index::Layout {
        let [mover, opponent] = self.on_board();
        index::Layout::new(mover, opponent)
    }

    pub(crate) fn entries(self, tables: &Tables) -> Option<Entries<'_>> {
        let entries = tables.get(self.table().table_id())?;
        Some(Entries(&entries[self.start()..][..self.len()], self.layout()))
    }
}

/// One class's part of a table.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'a>(pub(super) &'a [u8], index::Layout);

impl Entries<'_> {
    #[inline]
    pub(crate) fn score(&self, mover: u32, opponent: u32) -> Score {
        Score::from_byte(self.0[self.1.index(mover, opponent)])
    }
}

/// What captures lead to from one class.
pub(super) struct Captures<'a>(Vec<Entries<'a>>);

impl Captures<'_> {
    /// Fails with the table that is missing.
    pub(super) fn new(class: Class, tables: &Tables) -> Result<Captures<'_>, TableKey> {
        let most = if class.placements == 0 { class.opponent - FEWEST } else { 0 };
        let classes = (1..=most).map(|captured| class.after(captured));
        classes.map(|class| class.entries(tables).ok_or(class.table())).collect::<Result<_, _>>().map(Captures)
    }

    /// The score of a step that leaves the mover on `mover`, and takes `captured` from `opponent`.
    #[inline]
    pub(super) fn score(&self, mover: u32, opponent: u32, captured: u32) -> Score {
        let next = self.0.get(captured.count_ones() as usize - 1);
        next.map_or(Score::LOST, |entries| entries.score(opponent & !captured, mover)).before_capture()
    }
}
