//! What handlers take from a request's body. Each refuses with a problem that names the cause.

use std::time::Duration;

use axum::{
    body::Bytes,
    extract::{FromRequest, Request},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use futures_util::StreamExt;
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use super::{error::with_status, extract::Caller};
use crate::{
    api::App,
    services::idempotency::IdempotencyClaim,
    support::text::without_utf8_mark,
    wire::{Code, Problem},
};

const LARGEST_BODY: usize = 256 << 10;
/// A body that is too large is still read this far, so that its sender gets to hear the refusal.
const MOST_DISCARDED: usize = 64 << 20;
const BODY_WAIT: Duration = Duration::from_secs(20);
const LONGEST_KEY: usize = 255;

/// The body as it came, within the limits of size and time.
pub(crate) struct RawBody<const LARGEST: usize = LARGEST_BODY>(pub Bytes);

impl<const LARGEST: usize> FromRequest<App> for RawBody<LARGEST> {
    type Rejection = Response;

    async fn from_request(request: Request, _: &App) -> Result<Self, Response> {
        let mut chunks = request.into_body().into_data_stream();
        let mut body = Vec::new();
        let mut size = 0;
        let read = tokio::time::timeout(BODY_WAIT, async {
            while let Some(chunk) = chunks.next().await.transpose()?.filter(|_| size <= MOST_DISCARDED) {
                size += chunk.len();
                body.extend_from_slice(if size <= LARGEST { &chunk } else { &[] });
            }
            Ok::<(), axum::Error>(())
        });
        let (status, cause) = match read.await {
            _ if size > LARGEST => {
                (StatusCode::PAYLOAD_TOO_LARGE, format!("the body is too large: the limit is {} KiB", LARGEST >> 10))
            }
            Ok(Ok(())) => return Ok(RawBody(body.into())),
            Ok(Err(_)) => (StatusCode::BAD_REQUEST, "the body was cut short".to_owned()),
            Err(_) => (StatusCode::REQUEST_TIMEOUT, format!("the body took over {} s to arrive", BODY_WAIT.as_secs())),
        };
        Err(with_status(status, Code::BadRequest.because(cause)))
    }
}

/// A JSON object, whatever the `Content-Type` says. No body at all is the same as `{}`.
pub(crate) struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<App> for Body<T> {
    type Rejection = Response;

    async fn from_request(request: Request, app: &App) -> Result<Body<T>, Response> {
        let RawBody(bytes) = <RawBody>::from_request(request, app).await?;
        let json = without_utf8_mark(&bytes).trim_ascii();
        read_object(if json.is_empty() { b"{}" } else { json }).map(Body).map_err(IntoResponse::into_response)
    }
}

/// Reads a body or a frame.
pub(crate) fn read_object<T: DeserializeOwned>(json: &[u8]) -> Result<T, Problem> {
    // serde would take a struct's fields from an array, too.
    let is_object = json.trim_ascii_start().starts_with(b"{");
    if is_object && let Ok(value) = serde_json::from_slice(json) {
        return Ok(value);
    }
    let cause = match serde_json::from_slice::<serde::de::IgnoredAny>(json) {
        Err(error) => format!("malformed JSON: {error}"),
        Ok(_) if !is_object => "expected a JSON object".to_owned(),
        Ok(_) => match serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(json)) {
            Ok(value) => return Ok(value),
            Err(error) => error.to_string(),
        },
    };
    Err(Code::BadRequest.because(cause))
}

/// The body of a request that creates something, and may be sent again under the same `Idempotency-Key`.
pub(crate) struct Idempotent<T>(pub T, pub IdempotencyKey);

/// The key, if there is one, and a hash of the path and body that it came with.
pub(crate) struct IdempotencyKey(Option<(String, [u8; 32])>);

impl IdempotencyKey {
    /// Each caller's keys are their own.
    pub(crate) fn claim_for(self, caller: &Caller) -> Option<IdempotencyClaim> {
        let (key, request_hash) = self.0?;
        Some(IdempotencyClaim { player: caller.player.id, key, request_hash })
    }
}

impl<T: Serialize + DeserializeOwned> FromRequest<App> for Idempotent<T> {
    type Rejection = Response;

    async fn from_request(request: Request, app: &App) -> Result<Idempotent<T>, Response> {
        let key = idempotency_key(request.headers()).map_err(IntoResponse::into_response)?;
        let path = request.uri().path().to_owned();
        let Body(body) = Body::from_request(request, app).await?;
        let hash = || Sha256::digest(serde_json::to_vec(&(path, &body)).expect("a request is plain data")).into();
        let key = IdempotencyKey(key.map(|key| (key, hash())));
        Ok(Idempotent(body, key))
    }
}

/// The same for a file that is uploaded.
pub(crate) struct IdempotentFile(pub Bytes, pub IdempotencyKey);

impl FromRequest<App> for IdempotentFile {
    type Rejection = Response;

    async fn from_request(request: Request, app: &App) -> Result<IdempotentFile, Response> {
        let key = idempotency_key(request.headers()).map_err(IntoResponse::into_response)?;
        let path_hash = Sha256::new_with_prefix(request.uri().path());
        let RawBody(file) = <RawBody>::from_request(request, app).await?;
        let key = IdempotencyKey(key.map(|key| (key, path_hash.chain_update(&file).finalize().into())));
        Ok(IdempotentFile(file, key))
    }
}

fn idempotency_key(headers: &HeaderMap) -> Result<Option<String>, Problem> {
    let Some(header) = headers.get("idempotency-key") else { return Ok(None) };
    match header.to_str() {
        Ok(key) if (1..=LONGEST_KEY).contains(&key.len()) => Ok(Some(key.to_owned())),
        _ => Err(Code::BadRequest.because(format!("an Idempotency-Key is 1 to {LONGEST_KEY} ASCII characters"))),
    }
}
