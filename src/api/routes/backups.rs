//! Backups, for an administrator.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode, header},
    response::IntoResponse,
};
use headers::{Cookie, HeaderMapExt};
use tokio_util::io::ReaderStream;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        API, App,
        transport::{
            body::Body,
            compression::SQLITE_FILE,
            download::{Downloader, attachment},
            extract::{Caller, Path},
            origin::is_https,
            staff::Administrator,
        },
    },
    services::players::PERMIT_LIFE,
    support::time::SECOND,
    wire::{BackupStatus, Code, PermitRequest, Problem, StaffRole},
};

/// A cookie, because a browser's download sends no header of ours, and an address ends up in logs.
const PERMIT_COOKIE: &str = "melonpit_permit";
const CHUNK_BYTES: usize = 64 << 10;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_backups, back_up_now))
        .routes(routes!(permit_download))
        .routes(routes!(download_backup))
}

/// The schedule, the backups that are kept, and any failure. For an administrator.
#[utoipa::path(get, path = "/admin/backups", tag = "admin", security(("token" = [])), responses((status = 200, body = BackupStatus)))]
async fn list_backups(State(app): State<App>, _: Administrator) -> Result<Json<BackupStatus>, Problem> {
    app.backups.status().await.map(Json)
}

/// Take a backup now, and keep it with the scheduled ones. If it takes over 5 s, the answer says that it is `running`.
/// For an administrator, on a server with `--backups`.
#[utoipa::path(post, path = "/admin/backups", tag = "admin", security(("token" = [])), responses((status = 200, body = BackupStatus)))]
async fn back_up_now(
    State(app): State<App>,
    Administrator(actor): Administrator,
) -> Result<Json<BackupStatus>, Problem> {
    app.backups.back_up_now(actor).await.map(Json)
}

/// Give the password again, to download one backup. The answer sets the cookie `melonpit_permit`, which lets this token
/// begin that download for a minute. For an administrator.
#[utoipa::path(
    post, path = "/admin/backups/{name}/permit", tag = "admin", request_body = PermitRequest, security(("token" = [])),
    params(("name" = String, Path, description = "A backup's name, or `new`")),
    responses((status = 204, description = "The cookie is set")),
)]
async fn permit_download(
    State(app): State<App>,
    caller: Caller,
    Path(name): Path<String>,
    headers: HeaderMap,
    Body(PermitRequest { password }): Body<PermitRequest>,
) -> Result<impl IntoResponse, Problem> {
    app.players.actor(&caller, StaffRole::Administrator).await?;
    app.backups.check_exists(&name).await?;
    let route = download_route(&name);
    let permit = app.players.permit(&caller, &password, &route).await?;
    let secure = if is_https(&app.site, &headers) { "; Secure" } else { "" };
    let scope = format!("Path={}{route}; Max-Age={}", app.site.base_path, PERMIT_LIFE / SECOND);
    let cookie = format!("{PERMIT_COOKIE}={permit}; {scope}; SameSite=Strict; HttpOnly{secure}");
    Ok((StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie)]))
}

/// Download a backup, which holds every secret. It needs the cookie from `POST /admin/backups/{name}/permit`. For an
/// administrator.
#[utoipa::path(
    get, path = "/admin/backups/{name}", tag = "admin", security(("token" = [])),
    params(("name" = String, Path, description = "A backup's name, or `new` for one that is taken now and not kept")),
    responses((status = 200, body = String, content_type = "application/vnd.sqlite3", description = "A file for `melonpit restore`")),
)]
async fn download_backup(
    State(app): State<App>,
    Downloader(caller): Downloader,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    let actor = app.players.actor(&caller, StaffRole::Administrator).await?;
    let cookies = headers.typed_get::<Cookie>();
    let permit = cookies.as_ref().and_then(|cookies| cookies.get(PERMIT_COOKIE)).unwrap_or_default();
    app.players.check_permit(&caller, permit, &download_route(&name)).await?;
    let backup = app.stopping.run_until_cancelled(app.backups.download(actor, &name)).await;
    let backup = backup.ok_or_else(|| Code::Unavailable.because("the server is stopping"))??;
    let body = axum::body::Body::from_stream(ReaderStream::with_capacity(backup.file, CHUNK_BYTES));
    Ok((attachment(SQLITE_FILE, &backup.name, None), [(header::CONTENT_LENGTH, backup.bytes)], body))
}

fn download_route(name: &str) -> String {
    format!("{API}/admin/backups/{name}")
}
