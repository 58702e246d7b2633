//! Chat in rooms.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::{Body, Idempotent},
            extract::{Caller, Id},
            reply::{Created, created, no_content},
        },
    },
    wire::{ChatLine, NewChatLine, Problem, ReadMark, RoomChat},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_chat, say)).routes(routes!(mark_read))
}

/// What has been said in a room, as far as the caller may hear it. Later lines come as `chat` frames.
#[utoipa::path(get, path = "/rooms/{id}/chat", tag = "chat", params(("id" = uuid::Uuid, Path)), security((), ("token" = [])), responses((status = 200, body = RoomChat)))]
async fn get_chat(State(app): State<App>, caller: Option<Caller>, Id(id): Id) -> Result<Json<RoomChat>, Problem> {
    app.chat.history(id, caller.map(|caller| caller.player.id)).await.map(Json)
}

/// Say something in a room, as a player or as a spectator.
#[utoipa::path(post, path = "/rooms/{id}/chat", tag = "chat", params(("id" = uuid::Uuid, Path), ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day gets the same line.")), request_body = NewChatLine, security(("token" = [])), responses((status = 201, body = ChatLine)))]
async fn say(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Idempotent(new, key): Idempotent<NewChatLine>,
) -> Result<Created<ChatLine>, Problem> {
    app.chat.say(id, &caller.player, new, key.claim_for(&caller).as_ref()).await.map(created)
}

/// Mark a room's chat as read, for all the caller's devices. A mark never moves back.
#[utoipa::path(put, path = "/rooms/{id}/chat/read", tag = "chat", params(("id" = uuid::Uuid, Path)), request_body = ReadMark, security(("token" = [])), responses((status = 204)))]
async fn mark_read(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Body(mark): Body<ReadMark>,
) -> Result<StatusCode, Problem> {
    app.chat.mark_read(id, caller.player.id, mark).await.map(no_content)
}
