//! Which tables there are.

use std::fmt;

use crate::{
    engine::tables::TableId,
    rules::{
        GameKind,
        games::watermelon::{FEWEST_PIECES, PIECES},
    },
};

/// The pieces that a side may own while the game goes on.
pub(super) const FEWEST: u8 = FEWEST_PIECES as u8;
pub(super) const MOST: u8 = PIECES;

/// The pieces that the two sides own, placed or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Material {
    pub(crate) more: u8,
    pub(crate) fewer: u8,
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

/// One table. It displays as its file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableKey {
    /// The positions after placing.
    Steps(Material),
    Placing(Material),
}

impl TableKey {
    /// Each depends only on earlier ones.
    pub(crate) fn all() -> impl Iterator<Item = TableKey> {
        Material::all().map(TableKey::Steps).chain(Material::all().map(TableKey::Placing))
    }

    pub(super) fn material(self) -> Material {
        let (TableKey::Steps(material) | TableKey::Placing(material)) = self;
        material
    }

    pub(crate) fn table_id(self) -> TableId {
        let Material { more, fewer } = self.material();
        let is_placing = matches!(self, TableKey::Placing(_));
        TableId { game: GameKind::Watermelon, number: u32::from_be_bytes([0, is_placing.into(), more, fewer]) }
    }
}

impl fmt::Display for TableKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TableKey::Steps(material) => write!(f, "watermelon-{material}"),
            TableKey::Placing(material) => write!(f, "watermelon-{material}-placing"),
        }
    }
}
