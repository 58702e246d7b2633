//! The tokens that an account gives its programs.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            extract::{Caller, Id},
            reply::{Created, created, no_content},
        },
    },
    wire::{IssuedToken, NewScopedToken, Problem, ScopedTokenList},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(make_token, list_tokens)).routes(routes!(revoke_token))
}

/// Make a token with a name and a scope, so that a program needs no password. For a person's account.
///
/// The account page, `/account`, does the same. The token acts as the account, within its scope, and is sent like any
/// other: as `Authorization: Bearer TOKEN`, or in a socket's `join`, `listen` or `follow`. What its scope doesn't allow
/// gets `forbidden`, with the cause `needs_scope` or `needs_sign_in`. No scope makes tokens, codes or cookies, changes
/// the account, or reaches the admin routes.
///
/// It lasts until it is revoked, the password is changed or the account is deleted. If the answer is lost, revoke the
/// token that `GET /me/tokens` shows, and make another.
#[utoipa::path(post, path = "/me/tokens", tag = "players", request_body = NewScopedToken, security(("token" = [])), responses((status = 201, body = IssuedToken)))]
async fn make_token(
    State(app): State<App>,
    caller: Caller,
    Body(new): Body<NewScopedToken>,
) -> Result<Created<IssuedToken>, Problem> {
    app.players.add_scoped_token(&caller, &new).await.map(created)
}

/// The caller's scoped tokens, without their secrets.
#[utoipa::path(get, path = "/me/tokens", tag = "players", security(("token" = [])), responses((status = 200, body = ScopedTokenList)))]
async fn list_tokens(State(app): State<App>, caller: Caller) -> Result<Json<ScopedTokenList>, Problem> {
    Ok(Json(ScopedTokenList { tokens: app.players.scoped_tokens(caller.player.id).await? }))
}

/// Revoke a scoped token.
///
/// Its sockets and long polls end with `unauthorized`: at once on this node, and within a second on others. Revoking it
/// again gets `not_found`.
#[utoipa::path(delete, path = "/me/tokens/{id}", tag = "players", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn revoke_token(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<StatusCode, Problem> {
    app.players.revoke_scoped_token(caller.player.id, id).await.map(no_content)
}
