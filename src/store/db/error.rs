//! How a statement can fail, and what the caller is told.

use std::{sync::Arc, time::Duration};

use uuid::Uuid;

use crate::wire::{Code, Problem};

/// The longest wait for one statement, its wait for a connection included.
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(10);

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

impl StoreError {
    pub(in crate::store) fn is_unique_violation(&self) -> bool {
        matches!(self, StoreError::Sql(sqlx::Error::Database(error)) if error.is_unique_violation())
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Problem {
        tracing::warn!(%error, "the database failed a request");
        match error {
            StoreError::Unreadable { .. } | StoreError::Unknown(_) => Code::Unavailable.because(error),
            StoreError::Sql(_) | StoreError::Timeout | StoreError::Batched(_) => database_is_down(),
        }
    }
}

pub(crate) fn database_is_down() -> Problem {
    Code::Unavailable.because("the database is not answering: send this again in a moment")
}

pub(crate) async fn with_timeout<T>(statement: impl Future<Output = sqlx::Result<T>>) -> Result<T, StoreError> {
    Ok(tokio::time::timeout(STATEMENT_TIMEOUT, statement).await.map_err(|_| StoreError::Timeout)??)
}
