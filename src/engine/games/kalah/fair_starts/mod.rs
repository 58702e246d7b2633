//! Boards that differ from six pits of four seeds by a seed or two, and are draws with best play.

mod find;
mod list;

pub(crate) use find::find;
pub(crate) use list::boards;
