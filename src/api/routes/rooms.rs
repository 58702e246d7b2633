//! Opening and finding rooms, and playing without a socket.

use axum::{Json, extract::State};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::room_socket;
use crate::{
    api::{
        App,
        transport::{
            body::{Body, Idempotent},
            extract::{Caller, Id, Paging, Query},
            reply::{Created, created},
        },
    },
    services::games,
    wire,
    wire::{Command, GameList, NewRoom, NewRoomAnswer, Problem, PublicRoomFilter, RoomPage, Scope, TakenSeat},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_games))
        .routes(routes!(open_room, list_public_rooms))
        .routes(routes!(list_my_rooms))
        .routes(routes!(get_room))
        .routes(routes!(join_room))
        .routes(routes!(send_command))
        .routes(routes!(room_socket::connect_to_room))
}

/// The games, with their options.
#[utoipa::path(get, path = "/games", tag = "rooms", responses((status = 200, body = GameList)))]
async fn list_games() -> Json<GameList> {
    Json(games::list())
}

/// Open a room, and take one of its seats, or reserve them for others.
///
/// With `"reserved": [id, id]` it is a fixture, as in a league: the caller takes no seat, and each one can be taken only
/// by that player. `GET /players?name=` finds an account's id. Each player gets a challenge, and may join or decline. No
/// clock runs until both have joined, for which they have 30 days unless the host has set another time. It counts among
/// the caller's unfinished games, and not the players'. A ban, a block or a class's rule gets `forbidden`.
///
/// `GET /me/fixtures` lists the caller's fixtures, `GET /matches/feed` tells of their results, and
/// `DELETE /fixtures/{id}` cancels one.
#[utoipa::path(
    post, path = "/rooms", tag = "rooms", request_body = NewRoom, security(("token" = [])),
    params(("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day gets the same room.")),
    responses((status = 201, body = NewRoomAnswer)),
)]
async fn open_room(
    State(app): State<App>,
    caller: Caller,
    Idempotent(body, key): Idempotent<NewRoom>,
) -> Result<Created<NewRoomAnswer>, Problem> {
    caller.require(if body.reserved.is_some() { Scope::Organise } else { Scope::Play })?;
    let claim = key.claim_for(&caller);
    match body.reserved {
        Some(reserved) => app.fixtures.open(caller.player.id, &body, reserved, claim.as_ref()).await.map(created),
        None => app.rooms.open(&caller.player, &body, claim.as_ref()).await.map(created),
    }
}

/// The public rooms that wait for a player or are being played.
#[utoipa::path(get, path = "/rooms", tag = "rooms", params(PublicRoomFilter), responses((status = 200, body = RoomPage)))]
async fn list_public_rooms(
    State(app): State<App>,
    Query(filter): Query<PublicRoomFilter>,
) -> Result<Json<RoomPage>, Problem> {
    app.history.public_rooms(filter).await.map(Json)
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

/// Take a seat without a socket.
///
/// As a socket's `join` does, it gives the caller's own seat, else the one that is reserved for them, else a free one, and
/// otherwise `room_full`. Sending it again is safe. Then play by `POST /rooms/{id}/commands`.
#[utoipa::path(post, path = "/rooms/{id}/join", tag = "rooms", params(("id" = Uuid, Path)), security(("token" = [])), responses((status = 200, body = TakenSeat)))]
async fn join_room(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<Json<TakenSeat>, Problem> {
    app.rooms.join(id, &caller.player).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Condition {
    /// Refuse the command with `stale_turn` unless this is the room's `turn`.
    turn: Option<u32>,
}

/// Carry out one of the socket's commands for the caller's seat, such as a move. It takes no free seat:
/// `POST /rooms/{id}/join` does.
#[utoipa::path(
    post, path = "/rooms/{id}/commands", tag = "rooms", request_body = Command, security(("token" = [])),
    params(("id" = Uuid, Path), Condition), responses((status = 200, body = wire::State)),
)]
async fn send_command(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Query(condition): Query<Condition>,
    Body(command): Body<Command>,
) -> Result<Json<wire::State>, Problem> {
    app.rooms.act_as(id, caller.player.id, &command, condition.turn).await.map(Json)
}
