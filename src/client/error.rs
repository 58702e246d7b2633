//! The client's errors, and which of them are worth a retry.

use std::time::Duration;

use reqwest::{
    StatusCode,
    header::{HeaderMap, LOCATION, RETRY_AFTER},
};

use crate::wire::{Code, Problem};

/// Why a call failed, after any retries.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The address or link can't be read.
    #[error("{0}")]
    Address(String),
    /// The server said no.
    #[error(transparent)]
    Refused(#[from] Problem),
    /// No answer came.
    #[error("can't reach the server: {0}")]
    Unreachable(String),
    /// The answer isn't one that a Melonpit server gives.
    #[error("unexpected answer from the server: {0}")]
    Unexpected(String),
    /// Too many commands wait for the server.
    #[error("too many commands are waiting for the server")]
    Backlog,
    /// The connection of a room or an event stream has ended for good, with an error that was reported before.
    #[error("the connection is closed")]
    Closed,
}

impl Error {
    /// The server's code, if this is a refusal.
    pub fn code(&self) -> Option<Code> {
        match self {
            Error::Refused(problem) => Some(problem.code),
            _ => None,
        }
    }

    /// Names the innermost cause, which is the one that a person can act on.
    pub(super) fn unreachable(mut error: &dyn std::error::Error) -> Error {
        while let Some(source) = error.source() {
            error = source;
        }
        Error::Unreachable(match error.to_string() {
            cause if cause.starts_with("invalid peer certificate") => {
                format!("its certificate is not trusted; SSL_CERT_FILE can name one that is ({cause})")
            }
            cause => cause,
        })
    }

    /// An HTTP refusal, from the server or from a proxy in front of it.
    pub(super) fn from_answer(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> Error {
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
        let retry_after_ms = header(RETRY_AFTER).and_then(|s| s.parse::<u64>().ok()).map(|s| s.saturating_mul(1000));
        let problem = match (serde_json::from_slice::<Problem>(body), header(LOCATION)) {
            (Ok(problem), _) => problem,
            _ if status == StatusCode::TOO_MANY_REQUESTS => Code::RateLimited.because(status),
            _ if status.is_server_error() => Code::Unavailable.because(status),
            (_, Some(location)) => return Error::Unexpected(format!("{status} to {location}")),
            _ => return Error::Unexpected(status.to_string()),
        };
        Error::Refused(Problem { retry_after_ms: problem.retry_after_ms.or(retry_after_ms), ..problem })
    }

    /// The least time to wait before trying again, or None if trying again won't help.
    pub(super) fn retry_after(&self) -> Option<Duration> {
        const LONGEST: Duration = Duration::from_secs(24 * 3600);
        match self {
            Error::Unreachable(_) => Some(Duration::ZERO),
            Error::Refused(Problem { code: Code::RateLimited | Code::Unavailable, retry_after_ms, .. }) => {
                Some(Duration::from_millis(retry_after_ms.unwrap_or(0)).min(LONGEST))
            }
            _ => None,
        }
    }
}
