//! Accounts, their devices and their data.

use axum::{
    Json,
    extract::{FromRequestParts, State},
    http::{StatusCode, header, request::Parts},
    response::IntoResponse,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::extract::{Address, Body, Caller, Id},
    },
    store::SecretHash,
    wire::{Deletion, DeviceKey, DeviceList, PasswordChange, Problem, Registration, Session},
};

const LONGEST_AGENT: usize = 200;

pub(in crate::api) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(register))
        .routes(routes!(change_password))
        .routes(routes!(list_devices))
        .routes(routes!(revoke_device))
        .routes(routes!(export_me))
        .routes(routes!(delete_me))
}

/// Whose tries at an account's password are counted together.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Guesser {
    At(Address),
    KnownDevice,
    SignedIn(SecretHash),
}

/// What a device calls itself.
pub(in crate::api) struct UserAgent(pub Option<String>);

impl FromRequestParts<App> for UserAgent {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<UserAgent, Self::Rejection> {
        let agent = parts.headers.get(header::USER_AGENT).and_then(|agent| agent.to_str().ok());
        Ok(UserAgent(agent.map(|agent| agent.chars().take(LONGEST_AGENT).collect())))
    }
}

fn admit_own_guess(app: &App, caller: &Caller) -> Result<(), Problem> {
    app.limits.guesses.admit(&(caller.player.id, Guesser::SignedIn(caller.token)))
}

/// Make an account. With a guest's token it keeps that guest's id and games, and replaces all their tokens.
#[utoipa::path(post, path = "/accounts", tag = "players", request_body = Registration, security((), ("token" = [])), responses((status = 201, body = Session)))]
async fn register(
    State(app): State<App>,
    address: Address,
    guest: Option<Caller>,
    UserAgent(device): UserAgent,
    Body(new): Body<Registration>,
) -> Result<(StatusCode, Json<Session>), Problem> {
    app.policy.admit_registration()?;
    app.limits.registrations.admit(&address)?;
    let guest = guest.as_ref().map(|guest| &guest.player);
    Ok((StatusCode::CREATED, Json(app.players.register(guest, &new.name, &new.password, device.as_deref()).await?)))
}

/// Change the password, which signs every other device out.
#[utoipa::path(put, path = "/me/password", tag = "players", request_body = PasswordChange, security(("token" = [])), responses((status = 200, body = DeviceKey)))]
async fn change_password(
    State(app): State<App>,
    caller: Caller,
    Body(change): Body<PasswordChange>,
) -> Result<Json<DeviceKey>, Problem> {
    admit_own_guess(&app, &caller)?;
    let device_key = app.players.change_password(&caller, &change.password, &change.new_password).await?;
    Ok(Json(DeviceKey { device_key }))
}

/// Where the caller is signed in.
#[utoipa::path(get, path = "/me/devices", tag = "players", security(("token" = [])), responses((status = 200, body = DeviceList)))]
async fn list_devices(State(app): State<App>, caller: Caller) -> Result<Json<DeviceList>, Problem> {
    Ok(Json(DeviceList { devices: app.players.devices(&caller).await? }))
}

/// Sign a device out, this one or another.
#[utoipa::path(delete, path = "/me/devices/{id}", tag = "players", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn revoke_device(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<StatusCode, Problem> {
    app.players.revoke_device(caller.player.id, id).await.map(|()| StatusCode::NO_CONTENT)
}

/// All that the server keeps of the caller, streamed.
#[utoipa::path(
    get, path = "/me/export", tag = "players", security(("token" = [])),
    responses((status = 200, body = Object, description = "`profile`, `devices`, `bots`, `blocks`, `challenges`, `rating_changes`, `chat` and `matches`.")),
)]
async fn export_me(State(app): State<App>, address: Address, caller: Caller) -> Result<impl IntoResponse, Problem> {
    app.limits.exports.admit(&address)?;
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"melonpit-data.json\""),
    ];
    Ok((headers, axum::body::Body::from_stream(app.players.export(&caller).await?)))
}

/// Delete the caller and their bots, for good. Their unfinished games are given up, and their matches stay as those of
/// "Anonymous".
#[utoipa::path(delete, path = "/me", tag = "players", request_body = Deletion, security(("token" = [])), responses((status = 204)))]
async fn delete_me(State(app): State<App>, caller: Caller, Body(proof): Body<Deletion>) -> Result<StatusCode, Problem> {
    admit_own_guess(&app, &caller)?;
    for player in app.players.allow_deletion(&caller, proof.password.as_deref()).await? {
        app.tournaments.delete_player(&app.players, player).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}
