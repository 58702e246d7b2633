//! Errors in a record, each with its line.

/// Why a record can't be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct RecordError {
    pub line: usize,
    cause: String,
}

impl RecordError {
    pub(crate) fn at(line: usize, cause: impl ToString) -> RecordError {
        RecordError { line, cause: cause.to_string() }
    }
}

/// A tag's value or a word of the moves, with its line for errors.
#[derive(Clone, Debug)]
pub(super) struct Token {
    pub line: usize,
    pub text: String,
}

impl Token {
    pub(super) fn refuse(&self, cause: impl ToString) -> RecordError {
        RecordError::at(self.line, cause)
    }
}
