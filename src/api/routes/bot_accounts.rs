//! The bots that an account owns.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            extract::{Address, Caller, Id},
            reply::{Created, created, no_content},
        },
    },
    wire::{BotList, NewBot, Problem, Session},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(add_bot, list_bots))
        .routes(routes!(delete_bot))
        .routes(routes!(replace_bot_token, revoke_bot_token))
}

/// Make an account for a program, and get its token.
#[utoipa::path(post, path = "/me/bots", tag = "bots", request_body = NewBot, security(("token" = [])), responses((status = 201, body = Session)))]
async fn add_bot(
    State(app): State<App>,
    address: Address,
    caller: Caller,
    Body(new): Body<NewBot>,
) -> Result<Created<Session>, Problem> {
    app.players.add_bot(&caller, &new.name, address).await.map(created)
}

/// The caller's bots.
#[utoipa::path(get, path = "/me/bots", tag = "bots", security(("token" = [])), responses((status = 200, body = BotList)))]
async fn list_bots(State(app): State<App>, caller: Caller) -> Result<Json<BotList>, Problem> {
    app.players.bots_of(caller.player.id).await.map(Json)
}

/// Delete a bot. Its matches stay, as those of "Anonymous".
#[utoipa::path(delete, path = "/me/bots/{id}", tag = "bots", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn delete_bot(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<StatusCode, Problem> {
    app.departures.delete_bot(caller.player.id, id).await.map(no_content)
}

/// Give a bot a new token, in place of any that it has.
#[utoipa::path(post, path = "/me/bots/{id}/token", tag = "bots", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 201, body = Session)))]
async fn replace_bot_token(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<Created<Session>, Problem> {
    app.players.replace_bot_token(caller.player.id, id).await.map(created)
}

/// Revoke a bot's token.
#[utoipa::path(delete, path = "/me/bots/{id}/token", tag = "bots", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn revoke_bot_token(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<StatusCode, Problem> {
    app.players.revoke_bot_token(caller.player.id, id).await.map(no_content)
}
