//! Classes and their teachers.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            body::{Body, Idempotent},
            extract::{Caller, Id, Path},
            organiser::Organiser,
            reply::{Created, created, no_content},
        },
    },
    wire::{Class, ClassChange, Enrolment, MyClasses, NewClass, NewTeacher, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(create_class))
        .routes(routes!(list_my_classes))
        .routes(routes!(get_class, change_class, delete_class))
        .routes(routes!(add_teacher))
        .routes(routes!(remove_teacher))
}

/// Create a class, with the caller as its teacher, and a card for each pupil.
#[utoipa::path(
    post, path = "/classes", tag = "classes", request_body = NewClass, security(("token" = [])),
    params(("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day gets the same class and pupils, with further codes.")),
    responses((status = 201, body = Enrolment)),
)]
async fn create_class(
    State(app): State<App>,
    Organiser(caller): Organiser,
    Idempotent(body, key): Idempotent<NewClass>,
) -> Result<Created<Enrolment>, Problem> {
    app.classes.create(&caller, &body, key.claim_for(&caller).as_ref()).await.map(created)
}

/// The classes that the caller teaches.
#[utoipa::path(get, path = "/me/classes", tag = "classes", security(("token" = [])), responses((status = 200, body = MyClasses)))]
async fn list_my_classes(State(app): State<App>, caller: Caller) -> Result<Json<MyClasses>, Problem> {
    app.classes.list_of(caller.player.id).await.map(Json)
}

/// A class's settings, teachers, pupils and tournaments. For its teachers.
#[utoipa::path(get, path = "/classes/{id}", tag = "classes", params(("id" = Uuid, Path)), security(("token" = [])), responses((status = 200, body = Class)))]
async fn get_class(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<Json<Class>, Problem> {
    app.classes.view(id, caller.player.id).await.map(Json)
}

/// Rename a class, archive it, or change what its pupils may do. For its teachers.
#[utoipa::path(patch, path = "/classes/{id}", tag = "classes", params(("id" = Uuid, Path)), request_body = ClassChange, security(("token" = [])), responses((status = 200, body = Class)))]
async fn change_class(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Body(change): Body<ClassChange>,
) -> Result<Json<Class>, Problem> {
    app.classes.change(id, caller.player.id, &change).await.map(Json)
}

/// Delete a class for good, with its pupils, their names and their chat. Their matches stay as those of "Anonymous".
/// For its teachers.
#[utoipa::path(delete, path = "/classes/{id}", tag = "classes", params(("id" = Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn delete_class(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<StatusCode, Problem> {
    app.departures.delete_class(id, caller.player.id).await.map(no_content)
}

/// Add a teacher, who may do all that the others may. For its teachers.
#[utoipa::path(post, path = "/classes/{id}/teachers", tag = "classes", params(("id" = Uuid, Path)), request_body = NewTeacher, security(("token" = [])), responses((status = 201, body = Class)))]
async fn add_teacher(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Body(teacher): Body<NewTeacher>,
) -> Result<Created<Class>, Problem> {
    app.classes.add_teacher(id, caller.player.id, &teacher.name).await.map(created)
}

/// Remove a teacher, or leave, unless no other is left. The cards that they printed go on working. For its teachers.
#[utoipa::path(delete, path = "/classes/{id}/teachers/{player}", tag = "classes", params(("id" = Uuid, Path), ("player" = Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn remove_teacher(
    State(app): State<App>,
    caller: Caller,
    Path((id, player)): Path<(Uuid, Uuid)>,
) -> Result<StatusCode, Problem> {
    app.classes.remove_teacher(id, caller.player.id, player).await.map(no_content)
}
