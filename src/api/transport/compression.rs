//! Gzip for pages, files and large answers. Browsers ask for nothing better over plain http.

use axum::{
    extract::Request,
    http::{Method, header},
};
use tower::util::MapRequestLayer;
use tower_http::compression::{
    CompressionLayer, Predicate,
    predicate::{NotForContentType, SizeAbove},
};

/// Below this many bytes, gzip saves too little to be worth its time.
const MIN_SIZE: u64 = 512;

type RequestFilter = MapRequestLayer<fn(Request) -> Request>;

/// A streamed body is compressed as it comes, and an error in it still breaks the connection.
pub(crate) fn layer() -> (RequestFilter, CompressionLayer<impl Predicate + Send + Sync + 'static>) {
    let is_worth_it = SizeAbove::new(MIN_SIZE).and(NotForContentType::IMAGES);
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
