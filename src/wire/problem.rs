use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::rules::{IllegalMove, SetupError};

/// The stable name of an error. The set may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// The request or frame can't be read, or asks for the impossible.
    BadRequest,
    /// The token is missing or unknown.
    Unauthorized,
    /// The caller may not do this.
    Forbidden,
    /// No such room, match, player or route.
    NotFound,
    /// Both seats are taken.
    RoomFull,
    /// The game hasn't begun, or is over.
    NotPlaying,
    /// The game doesn't wait for this seat.
    NotYourTurn,
    /// The rules refuse the move.
    IllegalMove,
    /// The move was meant for another position.
    StaleTurn,
    /// The name belongs to an account.
    NameTaken,
    /// A limit is reached; `retry_after_ms` says when to try again.
    RateLimited,
    /// This may or may not have happened: send it again unchanged.
    Unavailable,
    /// A code that a newer server knows and this program doesn't.
    #[serde(other)]
    Other,
}

/// A refusal: a stable code for programs, and the cause for a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("{detail}")]
#[non_exhaustive]
pub struct Problem {
    /// What kind of refusal this is.
    pub code: Code,
    /// The cause, in English.
    pub detail: String,
    /// With `rate_limited`: how long to wait.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
    /// A stable name for the exact cause, such as `name_too_long`, so that a client can word it in any language. The set
    /// may grow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The figures and names that belong in the wording of `cause`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, String>,
}

impl Code {
    pub(crate) fn because(self, detail: impl ToString) -> Problem {
        // A cause may quote what the caller sent, which can be as long as a whole body.
        const LONGEST: usize = 400;
        let mut detail = detail.to_string();
        if detail.len() > LONGEST {
            let head = detail.floor_char_boundary(LONGEST / 2);
            let tail = detail.len() - LONGEST / 2;
            detail.replace_range(head..detail.ceil_char_boundary(tail), "…");
        }
        Problem { code: self, detail, retry_after_ms: None, cause: None, values: BTreeMap::new() }
    }
}

impl Problem {
    pub(crate) fn rate_limited(detail: impl ToString, retry_after: Duration) -> Problem {
        Problem { retry_after_ms: Some(retry_after.as_millis() as u64 + 1), ..Code::RateLimited.because(detail) }
    }

    /// For a refusal that a player can meet. Its words go in `web/static/lib/strings/causes`.
    pub(crate) fn with_cause(self, cause: &str) -> Problem {
        Problem { cause: Some(cause.to_owned()), ..self }
    }

    pub(crate) fn with_value(mut self, name: &str, value: impl ToString) -> Problem {
        self.values.insert(name.to_owned(), value.to_string());
        self
    }
}

impl From<SetupError> for Problem {
    fn from(error: SetupError) -> Problem {
        Code::BadRequest.because(error)
    }
}

impl From<IllegalMove> for Problem {
    fn from(error: IllegalMove) -> Problem {
        match error {
            IllegalMove::GameOver => Code::NotPlaying,
            IllegalMove::NotToMove(_) => Code::NotYourTurn,
            _ => Code::IllegalMove,
        }
        .because(error)
    }
}
