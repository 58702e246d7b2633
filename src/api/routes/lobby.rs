//! The lobby, quick pairing and challenges.

use axum::{Json, extract::State};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::event_socket;
use crate::{
    api::{
        App,
        transport::{
            body::Idempotent,
            extract::{Caller, Id},
            reply::{Created, created},
        },
    },
    wire::{Challenge, ChallengeList, LobbyView, NewChallenge, NewSeek, OpponentList, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(get_lobby))
        .routes(routes!(seek))
        .routes(routes!(challenge, list_challenges))
        .routes(routes!(get_challenge, dismiss_challenge))
        .routes(routes!(accept_challenge))
        .routes(routes!(list_opponents))
        .routes(routes!(event_socket::connect_to_events))
}

/// The open games, and how many wait for quick pairing. The event stream sends the same, live.
#[utoipa::path(get, path = "/lobby", tag = "lobby", responses((status = 200, body = LobbyView)))]
async fn get_lobby(State(app): State<App>) -> Result<Json<LobbyView>, Problem> {
    Ok(Json(app.lobby.view().await?))
}

/// Ask for quick pairing, in place of any earlier seek. It lasts while the caller's event stream is open, and up to
/// 20 s more. It is cancelled once the caller plays another game, unless that is by correspondence.
#[utoipa::path(
    post, path = "/seeks", tag = "lobby", request_body = NewSeek, security(("token" = [])),
    params(("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day gets the same seek.")),
    responses((status = 201, body = Challenge)),
)]
async fn seek(
    State(app): State<App>,
    caller: Caller,
    Idempotent(body, key): Idempotent<NewSeek>,
) -> Result<Created<Challenge>, Problem> {
    app.lobby.add_seek(&caller.player, body, key.claim_for(&caller).as_ref()).await.map(created)
}

/// Challenge a player, in place of any earlier challenge to them.
#[utoipa::path(
    post, path = "/challenges", tag = "lobby", request_body = NewChallenge, security(("token" = [])),
    params(("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day gets the same challenge.")),
    responses((status = 201, body = Challenge)),
)]
async fn challenge(
    State(app): State<App>,
    caller: Caller,
    Idempotent(body, key): Idempotent<NewChallenge>,
) -> Result<Created<Challenge>, Problem> {
    app.lobby.add_challenge(&caller.player, body, key.claim_for(&caller).as_ref()).await.map(created)
}

/// The open challenges from and to the caller, and their seek.
#[utoipa::path(get, path = "/challenges", tag = "lobby", security(("token" = [])), responses((status = 200, body = ChallengeList)))]
async fn list_challenges(State(app): State<App>, caller: Caller) -> Result<Json<ChallengeList>, Problem> {
    Ok(Json(ChallengeList { challenges: app.lobby.challenges(caller.player.id).await? }))
}

/// One of the caller's challenges or seeks, until a day after it has closed.
#[utoipa::path(get, path = "/challenges/{id}", tag = "lobby", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 200, body = Challenge)))]
async fn get_challenge(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<Json<Challenge>, Problem> {
    app.lobby.challenge(caller.player.id, id).await.map(Json)
}

/// Cancel one's own challenge or seek, or decline another's. If a game had begun first, the answer has its `room`.
#[utoipa::path(delete, path = "/challenges/{id}", tag = "lobby", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 200, body = Challenge)))]
async fn dismiss_challenge(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<Json<Challenge>, Problem> {
    app.lobby.dismiss_as(&caller, id).await.map(Json)
}

/// Accept a challenge, or the bot that one's own seek offers. Sending it again is safe.
///
/// A challenge with a `fixture` is to a room that is open already. Accepting takes the caller's seat there, and the game
/// begins once the opponent has theirs.
#[utoipa::path(post, path = "/challenges/{id}/accept", tag = "lobby", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 200, body = Challenge)))]
async fn accept_challenge(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<Json<Challenge>, Problem> {
    app.lobby.accept(caller.player.id, id).await.map(Json)
}

/// The people whom the caller has lately played and can challenge, with the score between them.
#[utoipa::path(get, path = "/me/opponents", tag = "lobby", security(("token" = [])), responses((status = 200, body = OpponentList)))]
async fn list_opponents(State(app): State<App>, caller: Caller) -> Result<Json<OpponentList>, Problem> {
    app.lobby.opponents(caller.player.id).await.map(Json)
}
