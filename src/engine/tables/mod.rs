//! Solved positions, kept in files. What the entries mean is each game's own business.

mod error;
mod file;
mod identity;
mod set;
mod spec;
mod writer;

pub use error::TableError;
pub(crate) use error::VerifyError;
pub(crate) use identity::{TableFile, TableId};
pub use set::Tables;
pub(crate) use spec::{TableLimits, TableSpec};
pub(crate) use writer::TableWriter;
