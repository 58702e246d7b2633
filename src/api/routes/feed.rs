//! The feed of finished matches.

use axum::{Json, extract::State};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::extract::{Address, Caller, Query},
    },
    support::heavy_reads::Reader,
    wire::{FeedFilter, FeedPage, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(follow_matches))
}

/// Hear of matches as they finish, resuming from a cursor.
///
/// It is a long poll, which serves in place of a webhook. Ask again and again, each time with the last answer's `next`
/// as the `cursor`. The server answers as soon as there is something new, or with empty lists after `wait_s`, so give
/// your client a longer timeout than that. Each match comes once, in the same order on every node, and a cursor
/// outlasts restarts. Asking with the same cursor again is safe.
///
/// It has the matches that `GET /matches` would list for the caller, but for imports, and also the fixtures that the
/// caller opened. Agents' free play is left out unless asked for. A fixture that never began comes in `called_off`.
///
/// The feed keeps 30 days. A cursor from before that gets `bad_request`.
#[utoipa::path(get, path = "/matches/feed", tag = "history", params(FeedFilter), security((), ("token" = [])), responses((status = 200, body = FeedPage)))]
async fn follow_matches(
    State(app): State<App>,
    address: Address,
    caller: Option<Caller>,
    Query(filter): Query<FeedFilter>,
) -> Result<Json<FeedPage>, Problem> {
    let reader = Reader::new(address, caller.map(|caller| caller.player.id));
    app.feed.page(&filter, reader, &app.stopping).await.map(Json)
}
