//! Accounts, their devices and their data.

use axum::{Json, extract::State, http::StatusCode, response::IntoResponse};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            download::{Downloader, attachment},
            extract::{Address, Caller, Id, UserAgent},
            reply::{Created, created, no_content},
        },
    },
    support::heavy_reads::Reader,
    wire::{
        Deletion, DeviceKey, DeviceList, NewRecoveryCode, PasswordChange, Problem, Recovery, RecoveryCode,
        RecoveryStatus, Registration, Session,
    },
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(register))
        .routes(routes!(change_password))
        .routes(routes!(get_recovery_status, make_recovery_code))
        .routes(routes!(recover))
        .routes(routes!(list_devices))
        .routes(routes!(revoke_device))
        .routes(routes!(export_me))
        .routes(routes!(delete_me))
}

/// Make an account. With a guest's token it keeps that guest's id and games, and replaces all their tokens.
#[utoipa::path(post, path = "/accounts", tag = "players", request_body = Registration, security((), ("token" = [])), responses((status = 201, body = Session)))]
async fn register(
    State(app): State<App>,
    address: Address,
    guest: Option<Caller>,
    UserAgent(device): UserAgent,
    Body(new): Body<Registration>,
) -> Result<Created<Session>, Problem> {
    let guest = guest.as_ref().map(|guest| &guest.player);
    app.players.register(guest, &new, address, device.as_deref()).await.map(created)
}

/// Change the password, which signs every other device out and revokes every scoped token.
#[utoipa::path(put, path = "/me/password", tag = "players", request_body = PasswordChange, security(("token" = [])), responses((status = 200, body = DeviceKey)))]
async fn change_password(
    State(app): State<App>,
    caller: Caller,
    Body(change): Body<PasswordChange>,
) -> Result<Json<DeviceKey>, Problem> {
    app.players.change_password(&caller, &change).await.map(Json)
}

/// Whether the caller has a recovery code.
#[utoipa::path(get, path = "/me/recovery-code", tag = "players", security(("token" = [])), responses((status = 200, body = RecoveryStatus)))]
async fn get_recovery_status(State(app): State<App>, caller: Caller) -> Result<Json<RecoveryStatus>, Problem> {
    app.players.recovery_status(caller.player.id).await.map(Json)
}

/// Make a code that can set a new password, once. It replaces any earlier one.
#[utoipa::path(post, path = "/me/recovery-code", tag = "players", request_body = NewRecoveryCode, security(("token" = [])), responses((status = 201, body = RecoveryCode)))]
async fn make_recovery_code(
    State(app): State<App>,
    caller: Caller,
    Body(proof): Body<NewRecoveryCode>,
) -> Result<Created<RecoveryCode>, Problem> {
    app.players.new_recovery_code(&caller, &proof.password).await.map(created)
}

/// Set a new password by a recovery code, which is used up. It signs this device in, and every other one out.
#[utoipa::path(post, path = "/recoveries", tag = "players", request_body = Recovery, responses((status = 201, body = Session)))]
async fn recover(
    State(app): State<App>,
    address: Address,
    UserAgent(device): UserAgent,
    Body(recovery): Body<Recovery>,
) -> Result<Created<Session>, Problem> {
    app.players.recover(&recovery, address, device.as_deref()).await.map(created)
}

/// Where the caller is signed in.
#[utoipa::path(get, path = "/me/devices", tag = "players", security(("token" = [])), responses((status = 200, body = DeviceList)))]
async fn list_devices(State(app): State<App>, caller: Caller) -> Result<Json<DeviceList>, Problem> {
    Ok(Json(DeviceList { devices: app.players.devices(&caller).await? }))
}

/// Sign a device out, this one or another.
#[utoipa::path(delete, path = "/me/devices/{id}", tag = "players", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn revoke_device(State(app): State<App>, caller: Caller, Id(id): Id) -> Result<StatusCode, Problem> {
    app.players.revoke_device(caller.player.id, id).await.map(no_content)
}

/// All that the server keeps of the caller, streamed.
#[utoipa::path(
    get, path = "/me/export", tag = "players", security(("token" = [])),
    responses((status = 200, body = Object, description = "`profile`, `devices`, `tokens`, `bots`, `blocks`, `challenges`, `pupil_of`, `moderation`, `rating_changes`, `chat`, `tournaments`, `fixtures`, `classes`, `unfinished_games` and `matches`. `unfinished_games_left_out` and `matches_left_out` count those that are damaged.")),
)]
async fn export_me(
    State(app): State<App>,
    address: Address,
    Downloader(caller): Downloader,
) -> Result<impl IntoResponse, Problem> {
    app.limits.exports.admit(&address)?;
    let headers = attachment("application/json", "melonpit-data.json", None);
    let parts = app.players.export(&caller, &app.history, Reader::new(address, Some(caller.player.id))).await?;
    Ok((headers, axum::body::Body::from_stream(parts)))
}

/// Delete the caller and their bots, for good. Their unfinished games are given up, and their matches stay as those of
/// "Anonymous". A class that has no other teacher is deleted with its pupils. The last administrator is refused.
#[utoipa::path(delete, path = "/me", tag = "players", request_body = Deletion, security(("token" = [])), responses((status = 204)))]
async fn delete_me(State(app): State<App>, caller: Caller, Body(proof): Body<Deletion>) -> Result<StatusCode, Problem> {
    app.departures.delete_self(&caller, proof.password.as_deref()).await.map(no_content)
}
