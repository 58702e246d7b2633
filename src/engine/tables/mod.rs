//! Solved positions, kept in files. Each game decides what its entries mean.

mod error;
mod file;
mod identity;
mod set;
mod spec;
mod writer;

pub use error::TableError;
pub(crate) use error::VerifyError;
pub(crate) use file::path_of;
pub(crate) use identity::{TableFile, TableId};
pub use set::Tables;
pub(crate) use spec::{OnProgress, TableLimits, TableSpec};
pub(crate) use writer::TableWriter;
