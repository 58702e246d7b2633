//! Who plays in a tournament: entries, and a class with its cards.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::extract::{Address, Body, Caller, Id, IdempotencyKey, Path, Query, RawBody},
    },
    domain::{class_list::read_class_list, tournament::MOST_ENTRANTS},
    wire::{Cards, ClassList, Code, Entered, ListChoices, NewCards, NewEntrant, NewPupils, Problem, Pupils},
};

pub(in crate::api) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(enter_tournament))
        .routes(routes!(withdraw_entrant))
        .routes(routes!(preview_class_list))
        .routes(routes!(enter_pupils))
        .routes(routes!(issue_cards))
}

/// Enter oneself, or as the organiser a bot or an agent. It also brings back an entrant who withdrew.
#[utoipa::path(
    post, path = "/tournaments/{id}/entrants", tag = "tournaments", request_body = NewEntrant, security(("token" = [])),
    params(("id" = Uuid, Path), ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day enters nobody more.")),
    responses((status = 201, body = Entered)),
)]
async fn enter_tournament(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    key: IdempotencyKey,
    Body(asked): Body<NewEntrant>,
) -> Result<(StatusCode, Json<Entered>), Problem> {
    let claim = key.scoped(&caller, &asked);
    if let Some(earlier) = app.store.earlier_answer(claim.as_ref()).await? {
        return Ok((StatusCode::CREATED, Json(earlier)));
    }
    app.limits.entrants.admit(&caller.player.id)?;
    Ok((StatusCode::CREATED, Json(app.tournaments.enter(id, &caller, &asked, claim.as_ref()).await?)))
}

/// Withdraw oneself, or as the organiser anyone. Results stand, and so does a game in progress.
#[utoipa::path(delete, path = "/tournaments/{id}/entrants/{player}", tag = "tournaments", params(("id" = Uuid, Path), ("player" = Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn withdraw_entrant(
    State(app): State<App>,
    caller: Caller,
    Path((id, player)): Path<(Uuid, Uuid)>,
) -> Result<StatusCode, Problem> {
    app.tournaments.withdraw(id, caller.player.id, player).await.map(|()| StatusCode::NO_CONTENT)
}

/// Read the names from a text or CSV file, as it was saved. Nothing is created or kept.
#[utoipa::path(post, path = "/class-lists", tag = "tournaments", params(ListChoices), request_body(content = String, content_type = "text/csv"), responses((status = 200, body = ClassList)))]
async fn preview_class_list(
    State(app): State<App>,
    address: Address,
    Query(choices): Query<ListChoices>,
    RawBody(list): RawBody,
) -> Result<Json<ClassList>, Problem> {
    app.limits.class_lists.admit(&address)?;
    let read = tokio::task::spawn_blocking(move || read_class_list(&list, &choices)).await;
    read.map_err(|_| Code::BadRequest.because("the list can't be read"))?.map(Json)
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
    key: IdempotencyKey,
    Body(asked): Body<NewPupils>,
) -> Result<(StatusCode, Json<Pupils>), Problem> {
    let claim = key.scoped(&caller, &asked);
    if let Some(earlier) = app.store.earlier_answer(claim.as_ref()).await? {
        return Ok((StatusCode::CREATED, Json(earlier)));
    }
    asked.names.iter().take(MOST_ENTRANTS).try_for_each(|_| app.limits.entrants.admit(&caller.player.id))?;
    Ok((
        StatusCode::CREATED,
        Json(app.tournaments.enter_pupils(id, caller.player.id, &asked.names, claim.as_ref()).await?),
    ))
}

/// Issue or reissue pupils' cards. For the organiser.
#[utoipa::path(post, path = "/tournaments/{id}/cards", tag = "tournaments", params(("id" = Uuid, Path)), request_body = NewCards, security(("token" = [])), responses((status = 201, body = Cards)))]
async fn issue_cards(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Body(asked): Body<NewCards>,
) -> Result<(StatusCode, Json<Cards>), Problem> {
    let cards = app.tournaments.issue_cards(&app.players, id, caller.player.id, &asked.players).await?;
    Ok((StatusCode::CREATED, Json(cards)))
}
