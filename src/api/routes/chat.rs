//! Chat, and keeping someone away.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::extract::{Body, Caller, Id},
    },
    wire::{Block, BlockList, ChatLine, NewBlock, NewChatLine, Problem, RoomChat},
};

pub(in crate::api) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_chat, say)).routes(routes!(list_blocks)).routes(routes!(block, unblock))
}

/// What has been said in a room, as far as the caller may hear it. Later lines come as `chat` frames.
#[utoipa::path(get, path = "/rooms/{id}/chat", tag = "chat", params(("id" = uuid::Uuid, Path)), security((), ("token" = [])), responses((status = 200, body = RoomChat)))]
async fn get_chat(State(app): State<App>, caller: Option<Caller>, Id(id): Id) -> Result<Json<RoomChat>, Problem> {
    app.chat.history(id, caller.map(|caller| caller.player.id)).await.map(Json)
}

/// Say something in a room, as a player or as a spectator.
#[utoipa::path(post, path = "/rooms/{id}/chat", tag = "chat", params(("id" = uuid::Uuid, Path)), request_body = NewChatLine, security(("token" = [])), responses((status = 201, body = ChatLine)))]
async fn say(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Body(new): Body<NewChatLine>,
) -> Result<(StatusCode, Json<ChatLine>), Problem> {
    app.limits.chat.admit(&caller.player.id)?;
    app.limits.room_chat.admit(&(id, app.rooms.room(id).await?.seat_of(caller.player.id)))?;
    Ok((StatusCode::CREATED, Json(app.chat.say(id, &caller.player, new).await?)))
}

/// Those whom the caller has muted or blocked.
#[utoipa::path(get, path = "/me/blocks", tag = "chat", security(("token" = [])), responses((status = 200, body = BlockList)))]
async fn list_blocks(State(app): State<App>, caller: Caller) -> Result<Json<BlockList>, Problem> {
    Ok(Json(BlockList { blocks: app.store.blocks(caller.player.id).await? }))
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
    app.store.remove_block(caller.player.id, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
