//! Taking down tournaments, games and lines of chat.

use axum::{extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            extract::{Id, Path},
            reply::no_content,
            staff::Moderator,
        },
    },
    wire::Problem,
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(take_down_tournament))
        .routes(routes!(take_down_game))
        .routes(routes!(take_down_line))
}

/// Delete anyone's tournament, and abort its games in progress. For a moderator.
#[utoipa::path(delete, path = "/admin/tournaments/{id}", tag = "admin", params(("id" = Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn take_down_tournament(
    State(app): State<App>,
    Moderator(actor): Moderator,
    Id(id): Id,
) -> Result<StatusCode, Problem> {
    app.takedowns.tournament(actor, id).await.map(no_content)
}

/// Take a game off the public lists, and abort it unless it is over. For a moderator.
#[utoipa::path(delete, path = "/admin/rooms/{id}", tag = "admin", params(("id" = Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn take_down_game(
    State(app): State<App>,
    Moderator(actor): Moderator,
    Id(id): Id,
) -> Result<StatusCode, Problem> {
    app.takedowns.game(actor, id).await.map(no_content)
}

/// Delete a line of chat. For a moderator.
#[utoipa::path(delete, path = "/admin/rooms/{id}/chat/{line}", tag = "admin", params(("id" = Uuid, Path), ("line" = Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn take_down_line(
    State(app): State<App>,
    Moderator(actor): Moderator,
    Path((room, line)): Path<(Uuid, Uuid)>,
) -> Result<StatusCode, Problem> {
    app.takedowns.line(actor, room, line).await.map(no_content)
}
