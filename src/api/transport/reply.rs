//! The parts of answers that several routes share.

use axum::{
    Json,
    http::{HeaderName, StatusCode, header},
};

pub(crate) type Created<T> = (StatusCode, Json<T>);

pub(crate) fn created<T>(body: T) -> Created<T> {
    (StatusCode::CREATED, Json(body))
}

pub(crate) fn no_content((): ()) -> StatusCode {
    StatusCode::NO_CONTENT
}

/// For a body that a service has serialised already.
pub(crate) const JSON: [(HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/json")];
