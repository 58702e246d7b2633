//! Muting and blocking other players.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            extract::{Caller, Id},
            reply::no_content,
        },
    },
    wire::{Block, BlockList, NewBlock, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_blocks)).routes(routes!(block, unblock))
}

/// Those whom the caller has muted or blocked.
#[utoipa::path(get, path = "/me/blocks", tag = "chat", security(("token" = [])), responses((status = 200, body = BlockList)))]
async fn list_blocks(State(app): State<App>, caller: Caller) -> Result<Json<BlockList>, Problem> {
    app.players.blocks(caller.player.id).await.map(Json)
}

/// Mute or block a player.
#[utoipa::path(put, path = "/me/blocks/{id}", tag = "chat", params(("id" = uuid::Uuid, Path)), request_body = NewBlock, security(("token" = [])), responses((status = 200, body = Block)))]
async fn block(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Body(new): Body<NewBlock>,
) -> Result<Json<Block>, Problem> {
    app.players.block(caller.player.id, id, new.level).await.map(Json)
}

/// Lift a mute or a block.
#[utoipa::path(delete, path = "/me/blocks/{id}", tag = "chat", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn unblock(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<StatusCode, Problem> {
    app.players.unblock(caller.player.id, id).await.map(no_content)
}
