//! A class's friendly games.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Idempotent,
            extract::{Caller, Id},
            reply::{Created, created, no_content},
        },
    },
    wire::{ClassGames, FriendlyGames, NewFriendlyGames, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(pair_friendly_games, list_class_games, abort_friendly_games))
}

/// Pair pupils for friendly games. Their earlier ones are aborted, unless both seats have moved. For its teachers.
#[utoipa::path(
    post, path = "/classes/{id}/games", tag = "classes", request_body = NewFriendlyGames, security(("token" = [])),
    params(("id" = uuid::Uuid, Path), ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day gets the same games.")),
    responses((status = 201, body = FriendlyGames)),
)]
async fn pair_friendly_games(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Idempotent(body, key): Idempotent<NewFriendlyGames>,
) -> Result<Created<FriendlyGames>, Problem> {
    app.classes.pair_friendly_games(id, caller.player.id, &body, key.claim_for(&caller).as_ref()).await.map(created)
}

/// The pupils' unfinished games, of every kind. For its teachers.
#[utoipa::path(get, path = "/classes/{id}/games", tag = "classes", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 200, body = ClassGames)))]
async fn list_class_games(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<Json<ClassGames>, Problem> {
    app.classes.unfinished_games(id, caller.player.id).await.map(Json)
}

/// Abort every unfinished friendly game that a teacher has paired. For its teachers.
#[utoipa::path(delete, path = "/classes/{id}/games", tag = "classes", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn abort_friendly_games(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<StatusCode, Problem> {
    app.classes.abort_friendly_games(id, caller.player.id).await.map(no_content)
}
