//! The one place where a closed site turns outsiders away. A route needs a member unless it is listed here.

use std::borrow::Cow;

use axum::{
    extract::{MatchedPath, Request, State},
    http::{Method, header},
    middleware::Next,
    response::Response,
};

use super::{
    API, App,
    routes::cookie::current_token,
    transport::{download::download_token, extract::bearer_token},
};
use crate::{services::players::ShownToken, wire::Problem};

/// The probes, the client's files, and the page that tells a frame that the site is closed.
/// `/metrics` has a guard of its own.
const OPEN: [&str; 11] = [
    "/healthz",
    "/readyz",
    "/metrics",
    "/static/{version}/{*name}",
    "/embed/{id}",
    "/embed-files/{version}/{*name}",
    "/manifest.webmanifest",
    "/offline.json",
    "/worker.js",
    "/worker/{name}",
    "/favicon.ico",
];

/// Signing in and joining. Those that make a player ask for an invitation, or for the set-up link.
const OPEN_IN_API: [(&str, &str); 9] = [
    ("GET", "/site"),
    ("GET", "/about"),
    ("PUT", "/cookie"),
    ("POST", "/sessions"),
    ("POST", "/recoveries"),
    ("POST", "/invitations/check"),
    ("POST", "/guests"),
    ("POST", "/accounts"),
    ("POST", "/administrators"),
];

/// They open for anyone, since a token may come in a frame. Each sends nothing until it has a member's.
const SOCKETS: [&str; 6] = [
    "/api/v1/ws",
    "/api/v1/rooms/{id}/ws",
    "/api/v1/tournaments/{id}/ws",
    "/api/v1/events/ws",
    "/api/v1/matches/{id}/embed/ws",
    "/socket",
];

pub(super) async fn guard(State(app): State<App>, mut request: Request, next: Next) -> Result<Response, Problem> {
    let method = if request.method() == Method::HEAD { "GET" } else { request.method().as_str() };
    let is_read = method == "GET";
    // What no route has gets a 404, or the HTML that starts a page.
    let Some(route) = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str) else {
        return Ok(next.run(request).await);
    };
    if OPEN.contains(&route) || route.strip_prefix(API).is_some_and(|route| OPEN_IN_API.contains(&(method, route))) {
        return Ok(next.run(request).await);
    }
    let token = ShownToken::of(shown_token(&app, &request, is_read).as_deref());
    if SOCKETS.contains(&route) {
        request.extensions_mut().insert(token);
        return Ok(next.run(request).await);
    }
    if !is_read {
        app.players.check_visitor(token).await?;
        return Ok(next.run(request).await);
    }
    // A long poll must not outlast its caller's access.
    app.players.admit_visitor(token).await?.unless_ended(next.run(request)).await
}

/// A link or a socket can't send a header, so a cookie will do for reading. It makes nobody a route's caller.
pub(super) fn shown_token<'a>(app: &App, request: &'a Request, is_read: bool) -> Option<Cow<'a, str>> {
    let headers = request.headers();
    match headers.get(header::AUTHORIZATION) {
        None if is_read => download_token(headers).or_else(|| current_token(&app.site, headers)).map(Cow::Owned),
        header => header.and_then(bearer_token).map(Cow::Borrowed),
    }
}
