//! The one place where routes are opened to scoped tokens. A route that is not listed here refuses them all.
//!
//! List none that gives or takes away a credential, a role or a share in a class, or that changes the account.

use axum::{
    extract::{MatchedPath, Request, State},
    http::Method,
    middleware::Next,
    response::Response,
};
use serde_json::{Value, json};

use super::{API, App, members_only::shown_token, transport::extract::RouteScopes};
use crate::{
    services::players::looks_scoped,
    wire::{Problem, Scope},
};

/// Every scope includes these, so they must change nothing. A socket's frames have checks of their own.
const READ: &[&str] = &[
    "GET /about",
    "GET /agents",
    "POST /agents/entries",
    "POST /analysis",
    "GET /asyncapi.json",
    "GET /challenges",
    "GET /challenges/{id}",
    "POST /class-lists",
    "GET /classes/{id}",
    "GET /classes/{id}/games",
    "GET /classes/{id}/progress",
    "GET /classes/{id}/progress.csv",
    "GET /classes/{id}/pupils/{player}/matches",
    "GET /classes/{id}/pupils/{player}/practice",
    "GET /events/ws",
    "GET /fixtures/{id}",
    "GET /games",
    "GET /leaderboards/{game}",
    "GET /lobby",
    "GET /matches",
    "GET /matches/export",
    "GET /matches/feed",
    "GET /matches/{id}",
    "GET /matches/{id}/embed",
    "GET /matches/{id}/embed/positions",
    "GET /matches/{id}/embed/ws",
    "GET /matches/{id}/picture.png",
    "GET /matches/{id}/picture.svg",
    "GET /matches/{id}/positions",
    "GET /matches/{id}/positions/{ply}",
    "GET /matches/{id}/record",
    "GET /matches/{id}/review",
    "GET /me",
    "GET /me/blocks",
    "GET /me/bots",
    "GET /me/class",
    "GET /me/classes",
    "GET /me/fixtures",
    "GET /me/lessons",
    "GET /me/opponents",
    "GET /me/puzzles/{game}",
    "GET /me/rooms",
    "GET /me/tournaments",
    "GET /moderation",
    "GET /openapi.json",
    "GET /players",
    "GET /players/{id}",
    "GET /players/{id}/opponents",
    "GET /players/{id}/ratings/{game}",
    "GET /players/{id}/totals",
    "POST /positions",
    "GET /positions/picture.png",
    "GET /positions/picture.svg",
    "GET /puzzles/{game}/daily",
    "GET /puzzles/{game}/next",
    "GET /puzzles/{game}/random",
    "GET /puzzles/{game}/{id}",
    "POST /qr",
    "GET /rooms",
    "GET /rooms/{id}",
    "GET /rooms/{id}/chat",
    "GET /rooms/{id}/ws",
    "GET /series/{id}",
    "GET /series/{id}/results.csv",
    "GET /site",
    "GET /tournaments",
    "GET /tournaments/{id}",
    "GET /tournaments/{id}/pupils",
    "GET /tournaments/{id}/results.csv",
    "GET /tournaments/{id}/ws",
    "GET /ws",
];

const PLAY: &[&str] = &[
    "POST /agents/consents",
    "POST /agents/withdrawals",
    "POST /challenges",
    "DELETE /challenges/{id}",
    "POST /challenges/{id}/accept",
    "POST /imports",
    "POST /matches/import",
    "POST /me/lessons",
    "POST /me/puzzles/{game}/{id}/attempts",
    "POST /rooms/{id}/chat",
    "PUT /rooms/{id}/chat/read",
    "POST /rooms/{id}/commands",
    "POST /rooms/{id}/join",
    "POST /seeks",
];

const ORGANISE: &[&str] = &[
    "DELETE /classes/{id}/games",
    "POST /classes/{id}/games",
    "DELETE /series/{id}",
    "POST /tournaments",
    "DELETE /tournaments/{id}",
    "PATCH /tournaments/{id}",
    "POST /tournaments/{id}/agents",
    "POST /tournaments/{id}/finish",
    "PUT /tournaments/{id}/games/{room}/result",
    "POST /tournaments/{id}/start",
];

/// The handler calls `require`, by what is asked. The words go into the route's description.
const PLAY_OR_ORGANISE: &[(&str, &str)] = &[
    ("DELETE /fixtures/{id}", "A scoped token needs `organise` to cancel a fixture, and `play` to decline one."),
    ("POST /rooms", "A scoped token needs `organise` for a room with `reserved`, and `play` for any other."),
    (
        "POST /tournaments/{id}/entrants",
        "A scoped token needs `play` to enter its own player, and `organise` to enter others. None can enter a class, \
         since its teachers become organisers.",
    ),
    (
        "DELETE /tournaments/{id}/entrants/{player}",
        "A scoped token needs `play` to withdraw its own player, and `organise` to withdraw another.",
    ),
];

fn names(entry: &str, method: &str, route: &str) -> bool {
    entry.split_once(' ') == Some((method, route))
}

fn note_on(method: &str, route: &str) -> Option<&'static str> {
    PLAY_OR_ORGANISE.iter().find(|(entry, _)| names(entry, method, route)).map(|(_, note)| *note)
}

/// The scopes of which a scoped token needs one.
fn scopes_of(method: &str, route: &str) -> &'static [Scope] {
    let is_in = |list: &[&str]| list.iter().any(|entry| names(entry, method, route));
    if is_in(READ) {
        &Scope::ALL
    } else if is_in(PLAY) {
        &[Scope::Play]
    } else if is_in(ORGANISE) {
        &[Scope::Organise]
    } else if note_on(method, route).is_some() {
        &[Scope::Play, Scope::Organise]
    } else {
        &[]
    }
}

/// Checks a scoped token wherever it is shown to the API, even on a route that needs no token.
pub(super) async fn guard(State(app): State<App>, mut request: Request, next: Next) -> Result<Response, Problem> {
    let method = if request.method() == Method::HEAD { "GET" } else { request.method().as_str() };
    let is_read = method == "GET";
    let route = request.extensions().get::<MatchedPath>().and_then(|path| path.as_str().strip_prefix(API));
    let token = route.and_then(|_| shown_token(&app, &request, is_read)).filter(|token| looks_scoped(token));
    let (Some(route), Some(token)) = (route, token.map(String::from)) else {
        return Ok(next.run(request).await);
    };
    let scopes = scopes_of(method, route);
    let identity = Box::pin(app.players.identify_for_one_of(&token, scopes)).await?;
    request.extensions_mut().insert(RouteScopes(scopes));
    if !is_read {
        return Ok(next.run(request).await);
    }
    // A long poll must not outlast its token.
    app.players.access_of(&identity).unless_ended(next.run(request)).await
}

/// Gives each operation of an OpenAPI file its `x-scopes`.
pub(super) fn describe(spec: &mut Value) {
    for (route, operations) in spec["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in operations.as_object_mut().into_iter().flatten() {
            let method = method.to_uppercase();
            operation["x-scopes"] = json!(scopes_of(&method, route));
            if let Some(note) = note_on(&method, route) {
                let paragraphs = Vec::from_iter(operation["description"].as_str().into_iter().chain([note]));
                let description = paragraphs.join("\n\n");
                operation["description"] = json!(description);
            }
        }
    }
    spec["components"]["securitySchemes"]["token"]["description"] = json!(
        "A token from a sign-in, a guest's and a bot's may do all that their player may. A scoped token, from \
         `POST /me/tokens` or the account page, may call an operation only if that one's `x-scopes` has its scope."
    );
}
