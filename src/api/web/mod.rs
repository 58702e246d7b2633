//! The browser client: its files, the HTML that starts it, and the page that other sites may frame.

mod embed;
mod files;
mod manifest;
mod page;
mod policy;
mod preview;
mod template;

use axum::{
    Router,
    extract::State,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
    routing::get,
};
pub(super) use page::page_or_refusal;
use serde_json::json;

use self::files::{Files, IMMUTABLE, OFFLINE_LIST, REVALIDATE};
use super::{
    App,
    transport::{extract::Path, reply::ANY_ORIGIN},
};
use crate::wire::{Code, Problem};

/// What lies outside the API. The app's pages are not here: see [`page_or_refusal`].
pub(super) fn file_routes() -> Router<App> {
    // A service worker governs only the paths beside it, and browsers look for an icon at the root.
    let at_root = |name| get(async move |headers: HeaderMap| Files::current().reply(name, &headers, REVALIDATE));
    Router::new()
        .route("/static/{version}/{*name}", get(get_file))
        .route("/embed/{id}", get(embed::get_embed_page))
        .route(&format!("{}/{{version}}/{{*name}}", embed::FILES), get(get_embed_file))
        .route("/manifest.webmanifest", get(get_web_app_manifest))
        .route("/offline.json", at_root(OFFLINE_LIST))
        .route("/worker.js", at_root("worker.js"))
        .route("/worker/{name}", get(get_worker_part))
        .route("/favicon.ico", at_root("images/icon-192.png"))
}

async fn get_file(Path((version, name)): Path<(String, String)>, headers: HeaderMap) -> Result<Response, Problem> {
    let files = Files::current();
    // A page from before an upgrade must not mix its modules with newer ones. Pictures can't clash.
    match version == files.version {
        true => files.reply(&name, &headers, IMMUTABLE),
        false if name.starts_with("images/") => files.reply(&name, &headers, REVALIDATE),
        false => Err(Code::NotFound.because("that file is from another version: load the page again")),
    }
}

async fn get_embed_file(path: Path<(String, String)>, headers: HeaderMap) -> impl IntoResponse {
    (ANY_ORIGIN, get_file(path, headers).await)
}

async fn get_worker_part(Path(name): Path<String>, headers: HeaderMap) -> Result<Response, Problem> {
    Files::current().reply(&format!("worker/{name}"), &headers, REVALIDATE)
}

async fn get_web_app_manifest(State(app): State<App>) -> impl IntoResponse {
    let base = &app.site.base_path;
    let files = Files::current();
    let icon = |size: u32| {
        let src = format!("{base}{}/images/icon-{size}.png", files.folder());
        json!({"src": src, "sizes": format!("{size}x{size}"), "type": "image/png", "purpose": "any maskable"})
    };
    let manifest = json!({
        "name": app.settings.current().shown_name(),
        "description": page::ABOUT,
        "start_url": format!("{base}/"),
        "scope": format!("{base}/"),
        "display": "standalone",
        "theme_color": "#16432e",
        "background_color": "#faf4e4",
        "icons": [icon(192), icon(512)],
    });
    ([(header::CONTENT_TYPE, "application/manifest+json"), (header::CACHE_CONTROL, REVALIDATE)], manifest.to_string())
}
