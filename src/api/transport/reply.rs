//! Answers with a status other than 200.

use axum::{Json, http::StatusCode};

pub(crate) type Created<T> = (StatusCode, Json<T>);

pub(crate) fn created<T>(body: T) -> Created<T> {
    (StatusCode::CREATED, Json(body))
}

pub(crate) fn no_content((): ()) -> StatusCode {
    StatusCode::NO_CONTENT
}
