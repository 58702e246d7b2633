//! Who plays in a tournament: entries, and its own pupils with their cards.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            body::{Body, Idempotent},
            extract::{Caller, Id, Path},
            reply::{Created, created, no_content},
        },
    },
    wire::{Cards, Entered, NewCards, NewEntrant, NewPupils, Problem, Pupils, Scope},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(enter_tournament))
        .routes(routes!(withdraw_entrant))
        .routes(routes!(enter_pupils, list_own_pupils))
        .routes(routes!(issue_cards))
}

/// Enter oneself, or as the organiser a bot, an agent or a class. It also brings back an entrant who withdrew.
#[utoipa::path(
    post, path = "/tournaments/{id}/entrants", tag = "tournaments", request_body = NewEntrant, security(("token" = [])),
    params(("id" = Uuid, Path), ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day enters nobody more.")),
    responses((status = 201, body = Entered)),
)]
async fn enter_tournament(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Idempotent(body, key): Idempotent<NewEntrant>,
) -> Result<Created<Entered>, Problem> {
    match body {
        NewEntrant { class: Some(_), .. } => caller.require_sign_in()?,
        NewEntrant { bot: None, player: None, .. } => caller.require(Scope::Play)?,
        _ => caller.require(Scope::Organise)?,
    }
    app.tournaments.enter(id, &caller, &body, key.claim_for(&caller).as_ref()).await.map(created)
}

/// Withdraw oneself, or as the organiser anyone. Results stand, and so does a game in progress.
#[utoipa::path(delete, path = "/tournaments/{id}/entrants/{player}", tag = "tournaments", params(("id" = Uuid, Path), ("player" = Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn withdraw_entrant(
    State(app): State<App>,
    caller: Caller,
    Path((id, player)): Path<(Uuid, Uuid)>,
) -> Result<StatusCode, Problem> {
    caller.require(if player == caller.player.id { Scope::Play } else { Scope::Organise })?;
    app.tournaments.withdraw(id, caller.player.id, player).await.map(no_content)
}

/// Make a player of each name, and enter them all. For the organiser.
#[utoipa::path(
    post, path = "/tournaments/{id}/pupils", tag = "tournaments", request_body = NewPupils, security(("token" = [])),
    params(("id" = Uuid, Path), ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day gets the same pupils.")),
    responses((status = 201, body = Pupils)),
)]
async fn enter_pupils(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Idempotent(body, key): Idempotent<NewPupils>,
) -> Result<Created<Pupils>, Problem> {
    app.tournaments.enter_pupils(id, caller.player.id, &body.names, key.claim_for(&caller).as_ref()).await.map(created)
}

/// The pupils who were entered by name, and are in no class. For the organiser.
#[utoipa::path(get, path = "/tournaments/{id}/pupils", tag = "tournaments", params(("id" = Uuid, Path)), security(("token" = [])), responses((status = 200, body = Pupils)))]
async fn list_own_pupils(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<Json<Pupils>, Problem> {
    app.tournaments.own_pupils(id, caller.player.id).await.map(Json)
}

/// Issue or reissue pupils' cards. For the organiser, who must also teach any of them who are in a class.
#[utoipa::path(post, path = "/tournaments/{id}/cards", tag = "tournaments", params(("id" = Uuid, Path)), request_body = NewCards, security(("token" = [])), responses((status = 201, body = Cards)))]
async fn issue_cards(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Body(asked): Body<NewCards>,
) -> Result<Created<Cards>, Problem> {
    app.classes.replace_cards_in_tournament(id, caller.player.id, &asked.players).await.map(created)
}
