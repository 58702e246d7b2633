//! Gzip for pages, files and large answers. Browsers ask for nothing better over plain http.

use std::convert::Infallible;

use axum::{
    extract::{FromRequestParts, Request},
    http::{HeaderMap, Method, header, request::Parts},
};
use tower::util::MapRequestLayer;
use tower_http::compression::{
    CompressionLayer, Predicate,
    predicate::{NotForContentType, SizeAbove},
};

/// Below this many bytes, gzip saves too little to be worth its time.
const MIN_SIZE: u64 = 512;
/// A backup is so large that compressing it would hold up moves.
pub(crate) const SQLITE_FILE: &str = "application/vnd.sqlite3";

type RequestFilter = MapRequestLayer<fn(Request) -> Request>;

/// A streamed body is compressed as it comes, and an error in it still breaks the connection.
pub(crate) fn layer() -> (RequestFilter, CompressionLayer<impl Predicate + Send + Sync + 'static>) {
    let is_worth_it =
        SizeAbove::new(MIN_SIZE).and(NotForContentType::IMAGES).and(NotForContentType::const_new(SQLITE_FILE));
    (MapRequestLayer::new(accept_gzip_only_for_reads), CompressionLayer::new().compress_when(is_worth_it))
}

/// Tokens and codes are only sent in answer to writes, often beside names that others chose. Compressed together,
/// their size could give them away (BREACH). And the layer may replace a status with 406 after the handler has run,
/// which must happen to neither a write nor a WebSocket upgrade.
fn accept_gzip_only_for_reads(mut request: Request) -> Request {
    let is_read = matches!(*request.method(), Method::GET | Method::HEAD);
    if !is_read || request.headers().contains_key(header::UPGRADE) {
        request.headers_mut().remove(header::ACCEPT_ENCODING);
    }
    request
}

/// For a body that is compressed ahead of time. It must be named: the layer deals with `*`.
pub(crate) fn accepts_gzip(headers: &HeaderMap) -> bool {
    let lists = headers.get_all(header::ACCEPT_ENCODING).iter().filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
        let weight = weight.split_once('=').and_then(|(_, weight)| weight.trim().parse::<f32>().ok());
        name.trim().eq_ignore_ascii_case("gzip") && weight.is_some_and(|weight| weight > 0.0)
    })
}

pub(crate) struct AcceptsGzip(pub bool);

impl<State: Sync> FromRequestParts<State> for AcceptsGzip {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &State) -> Result<AcceptsGzip, Infallible> {
        Ok(AcceptsGzip(accepts_gzip(&parts.headers)))
    }
}
