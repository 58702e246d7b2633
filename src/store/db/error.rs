//! How a statement can fail, and what the caller is told.

use std::{sync::Arc, time::Duration};

use anyhow::anyhow;
use futures_util::{FutureExt, future::BoxFuture};
use sqlx::{migrate::MigrateError, sqlite::SqliteError};
use uuid::Uuid;

use crate::wire::{Code, Problem};

/// The longest wait for one statement, its wait for a connection included.
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(10);
const SQLITE_CORRUPT: i32 = 11;
/// `data_corrupted` and `index_corrupted`.
const POSTGRES_CORRUPTED: [&str; 2] = ["XX001", "XX002"];

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error("the database gave no answer within {} s", STATEMENT_TIMEOUT.as_secs())]
    Timeout,
    /// The failure of a statement that served several callers.
    #[error(transparent)]
    Batched(Arc<StoreError>),
    #[error("room {room} can't be read: {cause}")]
    Unreadable { room: Uuid, cause: String },
    #[error("the database holds what this version can't read: {0}")]
    Unknown(String),
}

/// A statement under way. Unboxed, sqlx's futures would be a part of every caller's, which costs memory and build time.
pub(crate) type Pending<'a, T> = BoxFuture<'a, Result<T, StoreError>>;

impl StoreError {
    pub(in crate::store) fn is_unique_violation(&self) -> bool {
        matches!(self, StoreError::Sql(sqlx::Error::Database(error)) if error.is_unique_violation())
    }

    /// Whether the database itself says that one of its pages is damaged.
    pub(crate) fn is_damaged_page(&self) -> bool {
        match self {
            StoreError::Sql(sqlx::Error::Database(error)) => {
                let code = error.code().unwrap_or_default();
                match error.try_downcast_ref::<SqliteError>() {
                    // The low byte of an extended code is its primary code.
                    Some(_) => code.parse::<i32>().is_ok_and(|code| code & 0xff == SQLITE_CORRUPT),
                    None => POSTGRES_CORRUPTED.contains(&&*code),
                }
            }
            StoreError::Batched(error) => error.is_damaged_page(),
            _ => false,
        }
    }

    /// Whether what is stored can't be read. Any other failure may be an outage, and says nothing about the data.
    pub(crate) fn is_damage(&self) -> bool {
        match self {
            StoreError::Unreadable { .. } | StoreError::Unknown(_) => true,
            StoreError::Sql(sqlx::Error::ColumnDecode { .. }) => true,
            StoreError::Batched(error) => error.is_damage(),
            other => other.is_damaged_page(),
        }
    }

    pub(in crate::store) fn is_not_null_violation(&self) -> bool {
        let kind = sqlx::error::ErrorKind::NotNullViolation;
        matches!(self, StoreError::Sql(sqlx::Error::Database(error)) if error.kind() == kind)
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Problem {
        // The damage log names an unreadable room, and not at every request.
        if !matches!(error, StoreError::Unreadable { .. }) {
            tracing::warn!(%error, "the database failed a request");
        }
        match error {
            StoreError::Unreadable { .. } | StoreError::Unknown(_) => {
                Code::Unavailable.because(error).with_cause("damaged")
            }
            StoreError::Sql(_) | StoreError::Timeout | StoreError::Batched(_) => database_is_down(),
        }
    }
}

pub(crate) fn database_is_down() -> Problem {
    Code::Unavailable.because("the database is not answering: send this again in a moment")
}

/// Not an `async fn`, which would hold the statement twice.
pub(crate) fn with_timeout<T>(
    statement: impl Future<Output = sqlx::Result<T>>,
) -> impl Future<Output = Result<T, StoreError>> {
    tokio::time::timeout(STATEMENT_TIMEOUT, statement).map(|outcome| Ok(outcome.map_err(|_| StoreError::Timeout)??))
}

/// sqlx's errors repeat their sources, which a chain of causes would print twice. Those from Postgres end with a line
/// number in its own source.
pub(super) fn one_line(error: impl std::fmt::Display) -> anyhow::Error {
    let text = error.to_string();
    anyhow!("{}", text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause))
}

pub(super) fn migration_failure(error: MigrateError) -> anyhow::Error {
    match error {
        MigrateError::VersionMissing(version) => {
            anyhow!("it was written by a newer version of Melonpit (format {version}); upgrade this program")
        }
        MigrateError::VersionMismatch(_) => anyhow!("it belongs to another program, or to an unreleased build"),
        other => one_line(other),
    }
}
