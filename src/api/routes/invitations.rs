//! The links by which people join.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            extract::{Id, Paging, Query},
            reply::{Created, created, no_content},
            staff::Administrator,
        },
    },
    wire::{
        InvitationCheck, InvitationPage, InvitationSecret, InvitedPlayerPage, MadeInvitation, NewInvitation, Problem,
    },
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(make_invitation, list_invitations))
        .routes(routes!(revoke_invitation))
        .routes(routes!(list_invited_players))
        .routes(routes!(check_invitation))
}

/// Make an invitation. For an administrator.
#[utoipa::path(post, path = "/admin/invitations", tag = "admin", request_body = NewInvitation, security(("token" = [])), responses((status = 201, body = MadeInvitation)))]
async fn make_invitation(
    State(app): State<App>,
    Administrator(actor): Administrator,
    Body(new): Body<NewInvitation>,
) -> Result<Created<MadeInvitation>, Problem> {
    app.players.make_invitation(actor, &new).await.map(created)
}

/// The invitations, until 90 days after each has expired. For an administrator.
#[utoipa::path(get, path = "/admin/invitations", tag = "admin", params(Paging), security(("token" = [])), responses((status = 200, body = InvitationPage)))]
async fn list_invitations(
    State(app): State<App>,
    _: Administrator,
    Query(page): Query<Paging>,
) -> Result<Json<InvitationPage>, Problem> {
    app.players.invitations(page.limit, page.cursor.as_deref()).await.map(Json)
}

/// Revoke an invitation. Those who have joined by it stay. For an administrator.
#[utoipa::path(delete, path = "/admin/invitations/{id}", tag = "admin", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn revoke_invitation(
    State(app): State<App>,
    Administrator(actor): Administrator,
    Id(id): Id,
) -> Result<StatusCode, Problem> {
    app.players.revoke_invitation(actor, id).await.map(no_content)
}

/// Who has joined by an invitation. For an administrator.
#[utoipa::path(get, path = "/admin/invitations/{id}/players", tag = "admin", params(("id" = uuid::Uuid, Path), Paging), security(("token" = [])), responses((status = 200, body = InvitedPlayerPage)))]
async fn list_invited_players(
    State(app): State<App>,
    _: Administrator,
    Id(id): Id,
    Query(page): Query<Paging>,
) -> Result<Json<InvitedPlayerPage>, Problem> {
    app.players.invited_players(id, page.limit, page.cursor.as_deref()).await.map(Json)
}

/// Whether an invitation can still be used. It spends nothing. An unknown one is `forbidden`.
#[utoipa::path(post, path = "/invitations/check", tag = "players", request_body = InvitationSecret, responses((status = 200, body = InvitationCheck)))]
async fn check_invitation(
    State(app): State<App>,
    Body(secret): Body<InvitationSecret>,
) -> Result<Json<InvitationCheck>, Problem> {
    app.players.check_invitation(&secret.invitation).await.map(Json)
}
