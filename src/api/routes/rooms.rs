//! Opening and finding rooms.

use axum::{Json, extract::State};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::room_socket;
use crate::{
    api::{
        App,
        transport::{
            extract::{Caller, Id, Idempotent, Paging, Query},
            reply::{Created, created},
        },
    },
    services::games,
    wire,
    wire::{GameList, NewRoom, OpenedRoom, Problem, RoomPage},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_games))
        .routes(routes!(open_room, list_public_rooms))
        .routes(routes!(list_my_rooms))
        .routes(routes!(get_room))
        .routes(routes!(room_socket::connect_to_room))
}

/// The games, with their options.
#[utoipa::path(get, path = "/games", tag = "rooms", responses((status = 200, body = GameList)))]
async fn list_games() -> Json<GameList> {
    Json(games::list())
}

/// Open a room, and take one of its seats.
#[utoipa::path(
    post, path = "/rooms", tag = "rooms", request_body = NewRoom, security(("token" = [])),
    params(("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day gets the same room.")),
    responses((status = 201, body = OpenedRoom)),
)]
async fn open_room(
    State(app): State<App>,
    caller: Caller,
    Idempotent(body, key): Idempotent<NewRoom>,
) -> Result<Created<OpenedRoom>, Problem> {
    app.rooms.open(&caller.player, &body, key.claim_for(&caller).as_ref()).await.map(created)
}

/// The public rooms that wait for a player or are being played.
#[utoipa::path(get, path = "/rooms", tag = "rooms", params(Paging), responses((status = 200, body = RoomPage)))]
async fn list_public_rooms(State(app): State<App>, Query(page): Query<Paging>) -> Result<Json<RoomPage>, Problem> {
    app.history.public_rooms(page.limit, page.cursor.as_deref()).await.map(Json)
}

/// The caller's unfinished games.
#[utoipa::path(get, path = "/me/rooms", tag = "rooms", params(Paging), security(("token" = [])), responses((status = 200, body = RoomPage)))]
async fn list_my_rooms(
    State(app): State<App>,
    caller: Caller,
    Query(page): Query<Paging>,
) -> Result<Json<RoomPage>, Problem> {
    app.history.rooms_of(caller.player.id, page.limit, page.cursor.as_deref()).await.map(Json)
}

/// A room's state, as its socket would give it to the caller.
#[utoipa::path(get, path = "/rooms/{id}", tag = "rooms", params(("id" = Uuid, Path)), security((), ("token" = [])), responses((status = 200, body = wire::State)))]
async fn get_room(State(app): State<App>, caller: Option<Caller>, Id(id): Id) -> Result<Json<wire::State>, Problem> {
    app.rooms.state(id, caller.map(|caller| caller.player.id)).await.map(Json)
}
