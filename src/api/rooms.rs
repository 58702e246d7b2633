//! Opening and finding rooms.

use axum::{Json, extract::State, http::StatusCode};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use super::{
    App,
    extract::{Body, Caller, Id, IdempotencyKey, Query},
    limits::COME_BACK,
    room_socket,
};
use crate::{
    ratings,
    room::{BOT_LEVELS, Terms, bot_id},
    rules::{GameKind, Seat},
    store::RoomList,
    wire::{self, Code, GameList, GameOffer, NewRoom, OpenedRoom, Player, Problem, RoomPage},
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
    let games = GameKind::ALL.iter().map(|&game| GameOffer { game, options: game.options().to_vec() });
    Json(GameList { games: games.collect() })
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
    key: IdempotencyKey,
    Body(wanted): Body<NewRoom>,
) -> Result<(StatusCode, Json<OpenedRoom>), Problem> {
    let seat = wanted.seat.unwrap_or_else(|| Seat::BOTH[usize::from(rand::random::<bool>())]);
    let mut players = [None, None];
    players[seat] = Some(caller.player.clone());
    if let Some(level) = wanted.bot {
        players[seat.other()] = built_in_bot(&app, level).await?;
    }
    let ids = players.each_ref().map(|player| player.as_ref().map(|player| player.id));
    let terms = Terms {
        clock: wanted.clock,
        public: wanted.public,
        rated: wanted.rated,
        ..Terms::new(wanted.setup().resolved()?, ids)
    };
    if terms.rated {
        ratings::check_terms(&terms.setup, players.iter().flatten())?;
    }

    let once = key.scoped(&caller, &wanted);
    if let Some(earlier) = app.store.earlier_answer(once.as_ref()).await? {
        return Ok((StatusCode::CREATED, Json(earlier)));
    }
    admit_new_room(&app, caller.player.id).await?;
    Ok((StatusCode::CREATED, Json(app.rooms.open(terms, seat, players, once.as_ref()).await?)))
}

async fn built_in_bot(app: &App, level: u8) -> Result<Option<Player>, Problem> {
    if !BOT_LEVELS.contains(&level) {
        return Err(
            Code::BadRequest.because(format!("bot must be a level from 1 to {}, not {level}", BOT_LEVELS.end()))
        );
    }
    Ok(app.store.players([bot_id(level)]).await?.into_values().next())
}

/// The limits that every way of starting a game must pass.
pub(super) async fn admit_new_room(app: &App, player: Uuid) -> Result<(), Problem> {
    app.limits.new_rooms.admit(&player)?;
    let Some(most) = app.limits.open_rooms else { return Ok(()) };
    if app.rooms.strain().is_too_high() {
        return Err(Problem::rate_limited("the server is too busy for new games; those under way go on", COME_BACK));
    }
    if app.store.unfinished(RoomList::Of(player), None, most).await?.len() >= most as usize {
        let cause = format!("you have {most} unfinished games: finish or cancel one first");
        return Err(Problem::rate_limited(cause, COME_BACK));
    }
    Ok(())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(super) struct Paging {
    /// 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// The public rooms that wait for a player or are being played.
#[utoipa::path(get, path = "/rooms", tag = "rooms", params(Paging), responses((status = 200, body = RoomPage)))]
async fn list_public_rooms(State(app): State<App>, Query(page): Query<Paging>) -> Result<Json<RoomPage>, Problem> {
    app.history.rooms(RoomList::Public, page.limit, page.cursor.as_deref()).await.map(Json)
}

/// The caller's unfinished games.
#[utoipa::path(get, path = "/me/rooms", tag = "rooms", params(Paging), security(("token" = [])), responses((status = 200, body = RoomPage)))]
async fn list_my_rooms(
    State(app): State<App>,
    caller: Caller,
    Query(page): Query<Paging>,
) -> Result<Json<RoomPage>, Problem> {
    app.history.rooms(RoomList::Of(caller.player.id), page.limit, page.cursor.as_deref()).await.map(Json)
}

/// A room's state, as its socket would give it to the caller.
#[utoipa::path(get, path = "/rooms/{id}", tag = "rooms", params(("id" = Uuid, Path)), security((), ("token" = [])), responses((status = 200, body = wire::State)))]
async fn get_room(State(app): State<App>, caller: Option<Caller>, Id(id): Id) -> Result<Json<wire::State>, Problem> {
    app.rooms.state(id, caller.map(|caller| caller.player.id)).await.map(Json)
}
