//! What handlers take from a request. Each refuses with a problem that names the cause.

use std::{ops::Deref, sync::Arc, time::Duration};

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, OptionalFromRequestParts, RawPathParams, Request},
    http::{HeaderMap, HeaderValue, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use futures_util::StreamExt;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use utoipa::IntoParams;
use uuid::Uuid;

use super::error::with_status;
pub(crate) use crate::support::net::Address;
use crate::{
    api::App,
    services::{idempotency::IdempotencyClaim, players::Identity},
    support::text::without_utf8_mark,
    wire::{Code, Problem, Scope},
};

const LARGEST_BODY: usize = 256 << 10;
/// A body that is too large is still read this far, so that its sender gets to hear the refusal.
const MOST_DISCARDED: usize = 64 << 20;
const BODY_WAIT: Duration = Duration::from_secs(20);
const LONGEST_KEY: usize = 255;
const LONGEST_USER_AGENT: usize = 200;

/// Where the request comes from, after any trusted proxies.
impl FromRequestParts<App> for Address {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Address, Self::Rejection> {
        Ok(*parts.extensions.get().expect("the listener gives every request its address"))
    }
}

pub(crate) fn bearer_token(authorization: &HeaderValue) -> Option<&str> {
    let (scheme, token) = authorization.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

/// The scopes to which the request's route is open. Without it, [`Caller`] refuses every scoped token.
#[derive(Clone, Copy, Default)]
pub(crate) struct RouteScopes(pub &'static [Scope]);

/// The owner of the request's token. As an `Option` it allows a request with no token, and still refuses a bad one.
pub(crate) struct Caller(pub Arc<Identity>);

impl Deref for Caller {
    type Target = Identity;

    fn deref(&self) -> &Identity {
        &self.0
    }
}

impl OptionalFromRequestParts<App> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Option<Caller>, Problem> {
        // A route may have a second extractor that needs the caller, and one request is counted once.
        if let Some(identity) = parts.extensions.get::<Arc<Identity>>() {
            return Ok(Some(Caller(identity.clone())));
        }
        let Some(header) = parts.headers.get(header::AUTHORIZATION) else { return Ok(None) };
        let token = bearer_token(header)
            .ok_or_else(|| Code::Unauthorized.because("the Authorization header must be `Bearer TOKEN`"))?;
        let RouteScopes(scopes) = parts.extensions.get::<RouteScopes>().copied().unwrap_or_default();
        let identity = app.players.identify_for_one_of(token, scopes).await?;
        app.limits.player_requests.admit(&identity.rate_key())?;
        let Ok(address) = Address::from_request_parts(parts, app).await;
        app.limits.storage.set_address(identity.player.id, address);
        parts.extensions.insert(identity.clone());
        Ok(Some(Caller(identity)))
    }
}

impl FromRequestParts<App> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Caller, Problem> {
        let caller = <Caller as OptionalFromRequestParts<App>>::from_request_parts(parts, app).await?;
        caller.ok_or_else(|| Code::Unauthorized.because("send `Authorization: Bearer TOKEN`; POST /guests gives one"))
    }
}

/// Who asks, on a route that answers anyone. A token that is no good counts as none.
pub(crate) struct Viewer(pub Option<Uuid>);

impl FromRequestParts<App> for Viewer {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Viewer, Problem> {
        match <Caller as FromRequestParts<App>>::from_request_parts(parts, app).await {
            Err(problem) if matches!(problem.code, Code::Unauthorized | Code::Forbidden) => Ok(Viewer(None)),
            caller => Ok(Viewer(Some(caller?.player.id))),
        }
    }
}

/// What a device calls itself.
pub(crate) struct UserAgent(pub Option<String>);

impl FromRequestParts<App> for UserAgent {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<UserAgent, Self::Rejection> {
        let agent = parts.headers.get(header::USER_AGENT).and_then(|agent| agent.to_str().ok());
        Ok(UserAgent(agent.map(|agent| agent.chars().take(LONGEST_USER_AGENT).collect())))
    }
}

/// Whether the request has `Prefer: return=minimal` (RFC 7240).
pub(crate) struct PrefersMinimal(pub bool);

impl FromRequestParts<App> for PrefersMinimal {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<PrefersMinimal, Self::Rejection> {
        let lists = parts.headers.get_all("prefer").iter().filter_map(|list| list.to_str().ok());
        let mut preferences = lists.flat_map(|list| list.split([',', ';']));
        Ok(PrefersMinimal(preferences.any(|preference| preference.trim().eq_ignore_ascii_case("return=minimal"))))
    }
}

/// The path's `{id}`.
pub(crate) struct Id(pub Uuid);

impl FromRequestParts<App> for Id {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Id, Problem> {
        let params = RawPathParams::from_request_parts(parts, app).await.ok();
        let text = params.iter().flatten().find(|(name, _)| *name == "id").map_or("", |(_, text)| text);
        text.trim().parse().map(Id).map_err(|_| Code::NotFound.because(format!("{text:?} is not an id: ids are UUIDs")))
    }
}

/// All of the path's parameters.
pub(crate) struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<App> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Path<T>, Problem> {
        let path = <axum::extract::Path<T> as FromRequestParts<App>>::from_request_parts(parts, app).await;
        path.map(|path| Path(path.0)).map_err(|error| Code::NotFound.because(error.body_text()))
    }
}

/// The query string. A blank value is the same as none.
pub(crate) struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<App> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Query<T>, Problem> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let given = pairs.map(|(name, value)| (name, value.trim().to_owned())).filter(|(_, value)| !value.is_empty());
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
        let reader = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
        serde_path_to_error::deserialize(reader).map(Query).map_err(|error| Code::BadRequest.because(error))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct Paging {
    /// 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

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
