//! The first administrator, roles, and the audit log.

use axum::{
    Json,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            extract::{Caller, Id, Query, UserAgent},
            reply::{created, no_content},
            staff::{Administrator, Moderator},
        },
    },
    wire::{Appointment, AuditLog, FirstAdministrator, Problem, Session},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(use_setup_link))
        .routes(routes!(appoint_player, dismiss_player))
        .routes(routes!(get_audit_log))
}

/// Become the first administrator, by the link that the server printed. It ends every such link. With a guest's token,
/// the new account keeps that guest's games.
#[utoipa::path(
    post, path = "/administrators", tag = "admin", request_body = FirstAdministrator, security((), ("token" = [])),
    responses((status = 201, body = Session), (status = 204, description = "The caller's account is appointed, or the link was only checked.")),
)]
async fn use_setup_link(
    State(app): State<App>,
    caller: Option<Caller>,
    UserAgent(device): UserAgent,
    Body(asked): Body<FirstAdministrator>,
) -> Result<Response, Problem> {
    Ok(match app.players.use_setup_link(caller.as_deref(), &asked, device.as_deref()).await? {
        Some(session) => created(session).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    })
}

/// Give an account a role, in place of any that it has. For an administrator.
#[utoipa::path(put, path = "/admin/players/{id}/role", tag = "admin", params(("id" = Uuid, Path)), request_body = Appointment, security(("token" = [])), responses((status = 204)))]
async fn appoint_player(
    State(app): State<App>,
    Administrator(actor): Administrator,
    caller: Caller,
    Id(id): Id,
    Body(appointment): Body<Appointment>,
) -> Result<StatusCode, Problem> {
    app.players.appoint(actor, &caller, id, &appointment).await.map(no_content)
}

/// Take an account's role away, unless it is the last administrator's. For an administrator.
#[utoipa::path(delete, path = "/admin/players/{id}/role", tag = "admin", params(("id" = Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn dismiss_player(
    State(app): State<App>,
    Administrator(actor): Administrator,
    Id(id): Id,
) -> Result<StatusCode, Problem> {
    app.players.set_role(actor, id, None).await.map(no_content)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct LogPage {
    /// Only what was done to this player or thing.
    subject: Option<Uuid>,
    /// 50 if left out.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
    /// The `next` of the page before.
    cursor: Option<String>,
}

/// Every act of power, newest first. A moderator is not shown those on settings, invitations and backups.
#[utoipa::path(get, path = "/admin/log", tag = "admin", params(LogPage), security(("token" = [])), responses((status = 200, body = AuditLog)))]
async fn get_audit_log(
    State(app): State<App>,
    Moderator(reader): Moderator,
    Query(page): Query<LogPage>,
) -> Result<Json<AuditLog>, Problem> {
    app.players.audit_log(reader, page.subject, page.limit, page.cursor.as_deref()).await.map(Json)
}
