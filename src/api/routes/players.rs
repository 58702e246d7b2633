//! Guests, names, and signing in.

use axum::{Json, extract::State};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            extract::{Address, Caller, UserAgent},
            reply::{Created, created},
        },
    },
    wire::{Code, Me, Naming, NewGuest, Player, Problem, Session, SignIn, SignInCode},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(add_guest))
        .routes(routes!(get_me, rename_me))
        .routes(routes!(make_sign_in_code))
        .routes(routes!(sign_in))
}

/// Become a player, with no account. On a closed site it needs an invitation.
#[utoipa::path(post, path = "/guests", tag = "players", request_body = NewGuest, responses((status = 201, body = Session)))]
async fn add_guest(
    State(app): State<App>,
    address: Address,
    UserAgent(device): UserAgent,
    Body(new): Body<NewGuest>,
) -> Result<Created<Session>, Problem> {
    app.limits.guests.admit(&address)?;
    app.players.join_as_guest(&new, device.as_deref()).await.map(created)
}

/// Whose token this is.
#[utoipa::path(get, path = "/me", tag = "players", security(("token" = [])), responses((status = 200, body = Me)))]
async fn get_me(State(app): State<App>, caller: Caller) -> Result<Json<Me>, Problem> {
    app.players.me(&caller).await.map(Json)
}

/// Change the caller's name, in past matches too.
#[utoipa::path(patch, path = "/me", tag = "players", request_body = Naming, security(("token" = [])), responses((status = 200, body = Player)))]
async fn rename_me(
    State(app): State<App>,
    caller: Caller,
    Body(naming): Body<Naming>,
) -> Result<Json<Player>, Problem> {
    let name = naming.name.ok_or_else(|| Code::BadRequest.because("missing field `name`"))?;
    app.players.rename_self(&caller, &name).await.map(Json)
}

/// Make a code that signs the caller in on another device, once, within ten minutes. It replaces any earlier one.
#[utoipa::path(post, path = "/me/codes", tag = "players", security(("token" = [])), responses((status = 201, body = SignInCode)))]
async fn make_sign_in_code(State(app): State<App>, caller: Caller) -> Result<Created<SignInCode>, Problem> {
    app.players.new_sign_in_code(&caller).await.map(created)
}

/// Get a token for this device, by a code or by an account's name and password.
#[utoipa::path(post, path = "/sessions", tag = "players", request_body = SignIn, responses((status = 201, body = Session)))]
async fn sign_in(
    State(app): State<App>,
    address: Address,
    UserAgent(device): UserAgent,
    Body(proof): Body<SignIn>,
) -> Result<Created<Session>, Problem> {
    app.players.sign_in(proof, address, device.as_deref()).await.map(created)
}
