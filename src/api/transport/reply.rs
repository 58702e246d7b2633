//! The parts of answers that several routes share.

use std::convert::Infallible;

use axum::{
    Json,
    body::{Body, Bytes},
    http::{HeaderName, StatusCode, header},
    response::{IntoResponse, Response},
};
use futures_util::stream;

pub(crate) type Created<T> = (StatusCode, Json<T>);

pub(crate) fn created<T>(body: T) -> Created<T> {
    (StatusCode::CREATED, Json(body))
}

pub(crate) fn no_content((): ()) -> StatusCode {
    StatusCode::NO_CONTENT
}

/// For a body that a service has serialised already.
pub(crate) const JSON: [(HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/json")];

/// For what a page of any site may read. A sandboxed frame has no origin that a host could list.
pub(crate) const ANY_ORIGIN: [(HeaderName, &str); 1] = [(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")];

/// For JSON in pieces that many answers share, which a service may have compressed already.
pub(crate) fn prepared_json(pieces: Vec<Bytes>, is_gzip: bool) -> Response {
    let length = [(header::CONTENT_LENGTH, pieces.iter().map(Bytes::len).sum::<usize>())];
    let encoding = is_gzip.then_some([(header::CONTENT_ENCODING, "gzip")]);
    let body = Body::from_stream(stream::iter(pieces.into_iter().map(Ok::<_, Infallible>)));
    (JSON, [(header::VARY, "accept-encoding")], length, encoding, body).into_response()
}
