//! The browser client: its files, the one HTML page that starts it, and two small routes that it needs.

mod files;
mod modules;
mod page;
mod reply;

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
    routing::get,
};
pub(super) use page::page_or_refusal;
use qrcode::{QrCode, render::svg};
use serde_json::json;
use utoipa_axum::{router::OpenApiRouter, routes};

use self::{
    files::Files,
    reply::{ASK_FIRST, FOR_EVER},
};
use super::{
    App,
    transport::extract::{Address, Body, Path},
};
use crate::wire::{Code, Problem, QrText, SiteInfo};

const LONGEST_QR_TEXT: usize = 512;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_site)).routes(routes!(draw_qr_code))
}

/// What lies outside the API. Pages are not here: see [`page_or_refusal`].
pub(super) fn file_routes() -> Router<App> {
    // A service worker governs only the paths beside it, and browsers look for an icon at the root.
    let at_root = |name| get(async move |headers: HeaderMap| Files::current().reply(name, &headers, ASK_FIRST));
    Router::new()
        .route("/static/{version}/{*name}", get(get_file))
        .route("/manifest.webmanifest", get(get_manifest))
        .route("/worker.js", at_root("worker.js"))
        .route("/favicon.ico", at_root("images/icon-192.png"))
}

/// The address that players use, and what the host has turned on.
#[utoipa::path(get, path = "/site", tag = "site", responses((status = 200, body = SiteInfo)))]
async fn get_site(State(app): State<App>) -> Json<SiteInfo> {
    Json(SiteInfo {
        public_url: app.site.public_url(),
        lists_all_matches: app.lists_all_matches,
        registration: !app.policy.no_registration,
        chat: app.policy.chat,
        analysis: !app.policy.no_analysis,
    })
}

/// Draw a QR code. Its text goes in the body, so that a sign-in code stays out of URLs and logs.
#[utoipa::path(
    post, path = "/qr", tag = "site", request_body = QrText,
    responses((status = 200, body = String, content_type = "image/svg+xml")),
)]
async fn draw_qr_code(State(app): State<App>, address: Address, Body(qr): Body<QrText>) -> Result<Response, Problem> {
    if qr.text.len() > LONGEST_QR_TEXT {
        let cause = format!("a QR code holds at most {LONGEST_QR_TEXT} bytes, not {}", qr.text.len());
        return Err(Code::BadRequest.because(cause));
    }
    app.limits.qr_codes.admit(&address)?;
    let code = QrCode::new(qr.text).map_err(|error| Code::BadRequest.because(error))?;
    let image = code.render::<svg::Color>().module_dimensions(1, 1).build();
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], image).into_response())
}

async fn get_file(Path((version, name)): Path<(String, String)>, headers: HeaderMap) -> Result<Response, Problem> {
    let files = Files::current();
    // A page from before an upgrade must not mix its modules with newer ones. Pictures can't clash.
    match version == files.version {
        true => files.reply(&name, &headers, FOR_EVER),
        false if name.starts_with("images/") => files.reply(&name, &headers, ASK_FIRST),
        false => Err(Code::NotFound.because("that file is from another version: load the page again")),
    }
}

async fn get_manifest(State(app): State<App>) -> impl IntoResponse {
    let (base, files) = (&app.site.base_path, Files::current());
    let icon = |size: u32| {
        let src = format!("{base}{}/images/icon-{size}.png", files.folder());
        json!({"src": src, "sizes": format!("{size}x{size}"), "type": "image/png", "purpose": "any maskable"})
    };
    let manifest = json!({
        "name": "Melonpit",
        "description": page::ABOUT,
        "start_url": format!("{base}/"),
        "scope": format!("{base}/"),
        "display": "standalone",
        "theme_color": "#16432e",
        "background_color": "#faf4e4",
        "icons": [icon(192), icon(512)],
    });
    ([(header::CONTENT_TYPE, "application/manifest+json"), (header::CACHE_CONTROL, ASK_FIRST)], manifest.to_string())
}
