//! What the staff see of players, and do to them.

use axum::{Json, extract::State, http::StatusCode};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            extract::{Caller, Id, Query},
            reply::{Created, created, no_content},
            staff::{Administrator, Moderator},
        },
    },
    wire::{ForcedName, GivenPassword, ManagedPlayerList, PasswordReset, Player, PlayerDetails, PlayerGroup, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_managed_players))
        .routes(routes!(get_player_details, delete_player))
        .routes(routes!(force_name))
        .routes(routes!(unlock_name))
        .routes(routes!(ban_player, unban_player))
        .routes(routes!(reset_password))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct PlayerSearch {
    /// A part of a name, in any case, or an id.
    search: Option<String>,
    /// Only the players who have a role, or only those who are banned.
    #[param(inline)]
    only: Option<PlayerGroup>,
    /// 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
    /// The `next` of the page before.
    cursor: Option<String>,
}

/// Find players of every kind. For a moderator, who finds a class-only pupil only by their id.
#[utoipa::path(get, path = "/admin/players", tag = "admin", params(PlayerSearch), security(("token" = [])), responses((status = 200, body = ManagedPlayerList)))]
async fn list_managed_players(
    State(app): State<App>,
    Moderator(actor): Moderator,
    Query(PlayerSearch { search, only, limit, cursor }): Query<PlayerSearch>,
) -> Result<Json<ManagedPlayerList>, Problem> {
    app.players.directory(actor, search.as_deref(), only, limit, cursor.as_deref()).await.map(Json)
}

/// One player. For a moderator.
#[utoipa::path(get, path = "/admin/players/{id}", tag = "admin", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 200, body = PlayerDetails)))]
async fn get_player_details(
    State(app): State<App>,
    Moderator(actor): Moderator,
    Id(id): Id,
) -> Result<Json<PlayerDetails>, Problem> {
    app.players.details(actor, id).await.map(Json)
}

/// Delete another player for good, as `DELETE /me` would. For an administrator.
#[utoipa::path(delete, path = "/admin/players/{id}", tag = "admin", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn delete_player(
    State(app): State<App>,
    Administrator(actor): Administrator,
    Id(id): Id,
) -> Result<StatusCode, Problem> {
    app.departures.delete_player(actor, id).await.map(no_content)
}

/// Rename a player, in past matches too, and lock the name. For a moderator.
#[utoipa::path(put, path = "/admin/players/{id}/name", tag = "admin", params(("id" = uuid::Uuid, Path)), request_body = ForcedName, security(("token" = [])), responses((status = 200, body = Player)))]
async fn force_name(
    State(app): State<App>,
    Moderator(actor): Moderator,
    Id(id): Id,
    Body(forced): Body<ForcedName>,
) -> Result<Json<Player>, Problem> {
    app.players.force_name(actor, id, forced.name.as_deref()).await.map(Json)
}

/// Let a player's name be changed again. For a moderator.
#[utoipa::path(delete, path = "/admin/players/{id}/name-lock", tag = "admin", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn unlock_name(State(app): State<App>, Moderator(actor): Moderator, Id(id): Id) -> Result<StatusCode, Problem> {
    app.players.unlock_name(actor, id).await.map(no_content)
}

/// Ban another player and their bots, which clears what they have posted from view. For a moderator.
#[utoipa::path(put, path = "/admin/players/{id}/ban", tag = "admin", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn ban_player(State(app): State<App>, Moderator(actor): Moderator, Id(id): Id) -> Result<StatusCode, Problem> {
    app.players.set_ban(actor, id, true).await.map(no_content)
}

/// Lift a ban. For a moderator.
#[utoipa::path(delete, path = "/admin/players/{id}/ban", tag = "admin", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn unban_player(State(app): State<App>, Moderator(actor): Moderator, Id(id): Id) -> Result<StatusCode, Problem> {
    app.players.set_ban(actor, id, false).await.map(no_content)
}

/// Give another account a new password, sign its devices out, and end its recovery code. For an administrator.
#[utoipa::path(post, path = "/admin/players/{id}/password", tag = "admin", params(("id" = uuid::Uuid, Path)), request_body = PasswordReset, security(("token" = [])), responses((status = 201, body = GivenPassword)))]
async fn reset_password(
    State(app): State<App>,
    Administrator(actor): Administrator,
    caller: Caller,
    Id(id): Id,
    Body(proof): Body<PasswordReset>,
) -> Result<Created<GivenPassword>, Problem> {
    let password = app.players.reset_password_as(actor, &caller, id, &proof.password).await?;
    Ok(created(GivenPassword { password }))
}
