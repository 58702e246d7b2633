//! What tells one table from another, in memory and on disk.

use std::fmt;

use crate::rules::GameKind;

/// A table's key in memory. It is never stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TableId {
    pub(crate) game: GameKind,
    /// Any number that none of the game's other tables has.
    pub(crate) number: u32,
}

/// All that is needed to open a table's file. It displays as the file's name, without the extension.
pub(crate) trait TableFile: fmt::Display {
    fn id(&self) -> TableId;
    /// Whether the entries could take this many bytes.
    fn can_have_length(&self, length: usize) -> bool;
}
