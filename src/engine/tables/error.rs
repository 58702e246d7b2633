use std::{
    fmt,
    path::{Path, PathBuf},
};

use crate::rules::Position;

/// Why a table can't be used or written. The message names the file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct TableError {
    path: PathBuf,
    cause: String,
}

impl TableError {
    pub(super) fn new(path: &Path, cause: impl fmt::Display) -> TableError {
        TableError { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(super) fn unusable(path: &Path, cause: &str) -> TableError {
        TableError::new(path, format!("{cause}; `melonpit tables build` replaces it"))
    }
}

/// Why a table fails verification.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum VerifyError {
    #[error("it can't be checked without {0}")]
    MissingTable(String),
    #[error("its entry for {position} is {stored}, but {checked_by} give {expected}")]
    WrongEntry { position: String, stored: String, checked_by: &'static str, expected: String },
}

impl VerifyError {
    pub(crate) fn missing_table(name: impl ToString) -> VerifyError {
        VerifyError::MissingTable(name.to_string())
    }

    /// Seat 0 is to move in `position`.
    pub(crate) fn wrong_entry(
        position: &Position,
        stored: impl ToString,
        checked_by: &'static str,
        expected: impl ToString,
    ) -> VerifyError {
        let position = serde_json::to_string(position).expect("a position is plain data");
        VerifyError::WrongEntry { position, stored: stored.to_string(), checked_by, expected: expected.to_string() }
    }
}
