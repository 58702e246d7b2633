//! What handlers take from a request's address, path, query and headers. Each refuses with a problem that names the
//! cause.

use std::{ops::Deref, sync::Arc};

use axum::{
    extract::{FromRequestParts, OptionalFromRequestParts, RawPathParams},
    http::{HeaderValue, header, request::Parts},
};
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::IntoParams;
use uuid::Uuid;

pub(crate) use crate::support::net::Address;
use crate::{
    api::App,
    services::players::Identity,
    wire::{Code, Problem, Scope},
};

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
