//! A class's pupils and their cards, and what a pupil should do now.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            body::{Body, Idempotent},
            extract::{Caller, Id, Path, Query},
            reply::{Created, created, no_content},
        },
    },
    wire::{
        ActivityOptions, Cards, CheckedCodes, CodesToCheck, Enrolment, MyClass, NewClassCards, NewPupils, Problem,
        PupilChange, PupilRemoval,
    },
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(add_pupils))
        .routes(routes!(change_pupil, remove_pupil))
        .routes(routes!(issue_class_cards))
        .routes(routes!(check_cards))
        .routes(routes!(get_my_class))
}

/// Make a player of each name, with a card, and add them all to the class. For its teachers.
#[utoipa::path(
    post, path = "/classes/{id}/pupils", tag = "classes", request_body = NewPupils, security(("token" = [])),
    params(("id" = Uuid, Path), ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day gets the same pupils, with further codes.")),
    responses((status = 201, body = Enrolment)),
)]
async fn add_pupils(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Idempotent(body, key): Idempotent<NewPupils>,
) -> Result<Created<Enrolment>, Problem> {
    app.classes.add_pupils(id, caller.player.id, &body.names, key.claim_for(&caller).as_ref()).await.map(created)
}

/// Rename a pupil, in past standings too, or move them to another class. For its teachers.
#[utoipa::path(patch, path = "/classes/{id}/pupils/{player}", tag = "classes", params(("id" = Uuid, Path), ("player" = Uuid, Path)), request_body = PupilChange, security(("token" = [])), responses((status = 204)))]
async fn change_pupil(
    State(app): State<App>,
    caller: Caller,
    Path((id, player)): Path<(Uuid, Uuid)>,
    Body(change): Body<PupilChange>,
) -> Result<StatusCode, Problem> {
    app.classes.change_pupil(id, caller.player.id, player, &change).await.map(no_content)
}

/// Remove a pupil: their cards end, and they leave the class's tournaments. Their results stay. For its teachers.
#[utoipa::path(delete, path = "/classes/{id}/pupils/{player}", tag = "classes", params(("id" = Uuid, Path), ("player" = Uuid, Path), PupilRemoval), security(("token" = [])), responses((status = 204)))]
async fn remove_pupil(
    State(app): State<App>,
    caller: Caller,
    Path((id, player)): Path<(Uuid, Uuid)>,
    Query(removal): Query<PupilRemoval>,
) -> Result<StatusCode, Problem> {
    match removal.erase {
        true => app.departures.erase_pupil(id, caller.player.id, player).await.map(no_content),
        false => app.classes.remove_pupil(id, caller.player.id, player).await.map(no_content),
    }
}

/// Add a code to each pupil's card. Their earlier codes go on working, unless `revoke` is set. For its teachers.
#[utoipa::path(post, path = "/classes/{id}/cards", tag = "classes", params(("id" = Uuid, Path)), request_body = NewClassCards, security(("token" = [])), responses((status = 201, body = Cards)))]
async fn issue_class_cards(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Body(asked): Body<NewClassCards>,
) -> Result<Created<Cards>, Problem> {
    app.classes.issue_cards(id, caller.player.id, &asked).await.map(created)
}

/// Which of these codes would sign in one of the caller's own pupils. Nobody is signed in.
#[utoipa::path(post, path = "/cards/check", tag = "classes", request_body = CodesToCheck, security(("token" = [])), responses((status = 200, body = CheckedCodes)))]
async fn check_cards(
    State(app): State<App>,
    caller: Caller,
    Body(asked): Body<CodesToCheck>,
) -> Result<Json<CheckedCodes>, Problem> {
    app.classes.check_codes(caller.player.id, &asked.codes).await.map(Json)
}

/// A pupil's class, and what they should do now. Anyone else gets `not_found`.
#[utoipa::path(get, path = "/me/class", tag = "classes", params(ActivityOptions), security(("token" = [])), responses((status = 200, body = MyClass)))]
async fn get_my_class(
    State(app): State<App>,
    caller: Caller,
    Query(options): Query<ActivityOptions>,
) -> Result<Json<MyClass>, Problem> {
    app.classes.activity(&caller, options.classmates.unwrap_or(true)).await.map(Json)
}
