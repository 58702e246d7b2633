//! Guests, names, and signing in.

use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::accounts::{Guesser, UserAgent};
use crate::{
    api::{
        App,
        transport::extract::{Address, Body, Caller},
    },
    services::players::Claim,
    wire::{Code, Naming, Player, Problem, Session, SignIn, SignInCode},
};

pub(in crate::api) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(add_guest))
        .routes(routes!(get_me, rename_me))
        .routes(routes!(make_sign_in_code))
        .routes(routes!(sign_in))
}

/// Become a player, with no account.
#[utoipa::path(post, path = "/guests", tag = "players", request_body = Naming, responses((status = 201, body = Session)))]
async fn add_guest(
    State(app): State<App>,
    address: Address,
    Body(naming): Body<Naming>,
) -> Result<(StatusCode, Json<Session>), Problem> {
    app.limits.guests.admit(&address)?;
    Ok((StatusCode::CREATED, Json(app.players.add_guest(naming.name.as_deref()).await?)))
}

/// Whose token this is.
#[utoipa::path(get, path = "/me", tag = "players", security(("token" = [])), responses((status = 200, body = Player)))]
async fn get_me(caller: Caller) -> Json<Player> {
    Json(caller.player.clone())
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
async fn make_sign_in_code(State(app): State<App>, caller: Caller) -> Result<(StatusCode, Json<SignInCode>), Problem> {
    Ok((StatusCode::CREATED, Json(app.players.new_sign_in_code(&caller).await?)))
}

/// Get a token for this device, by a code or by an account's name and password.
#[utoipa::path(post, path = "/sessions", tag = "players", request_body = SignIn, responses((status = 201, body = Session)))]
async fn sign_in(
    State(app): State<App>,
    address: Address,
    UserAgent(device): UserAgent,
    Body(proof): Body<SignIn>,
) -> Result<(StatusCode, Json<Session>), Problem> {
    let session = match (proof.code, proof.name, proof.password) {
        // A code has 50 bits, so the limit on requests is enough, and no guesser can spoil a class's cards.
        (Some(code), None, None) => app.players.sign_in_by_code(&code, device.as_deref()).await?,
        (None, Some(name), Some(password)) => {
            let claim = app.players.claim_by_name(&name).await?;
            admit_guess(&app, &claim, address, proof.device_key.as_deref())?;
            app.players.sign_in(&claim, &password, device.as_deref()).await?
        }
        _ => return Err(Code::BadRequest.because("send either code, or name and password")),
    };
    Ok((StatusCode::CREATED, Json(session)))
}

/// Guesses are counted for each account apart, so one guesser can't lock out a class that shares their address. A
/// device that has signed in before has a count of its own, so nobody can lock out the owner.
fn admit_guess(app: &App, claim: &Claim, address: Address, device_key: Option<&str>) -> Result<(), Problem> {
    if claim.knows_device(device_key) {
        return app.limits.guesses.admit(&(claim.player, Guesser::KnownDevice));
    }
    app.limits.guesses.admit(&(claim.player, Guesser::At(address)))?;
    app.limits.strangers_guesses.admit(&claim.player)?;
    // Last, so that tries which were refused above use up nothing that the class needs.
    app.limits.sign_ins.admit(&address)
}
