//! Answers a page's path, with a preview for links that are shared.

use askama::Template;
use axum::{
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{Html, IntoResponse, Response},
};

use super::{
    files::{Files, REVALIDATE},
    policy::{app_policy, host_of},
    preview::{match_in, preview_of},
    template::PageTemplate,
};
use crate::{
    api::{API, App},
    domain::picture::DEFAULT_SIZE,
    rules::GameKind,
    support::net::Address,
    wire::{Code, Problem},
};

pub(super) const ABOUT: &str = "Play Kalah, Sungka and Watermelon Chess with a friend. Send a link: no account needed.";
const ABOUT_CLOSED: &str = "Kalah, Sungka and Watermelon Chess, for the members of this site.";
/// The game in the preview of a page that is about no match.
const DEFAULT_PREVIEW: GameKind = GameKind::Sungka;

/// Answers whatever no route has: with a page, if the client has one there or a browser asks.
pub(crate) async fn page_or_refusal(
    State(app): State<App>,
    address: Address,
    method: Method,
    uri: Uri,
    request: HeaderMap,
) -> Result<Response, Problem> {
    let refusal = || Code::NotFound.because(format!("there is no such route; {API}/openapi.json lists them"));
    if !matches!(method, Method::GET | Method::HEAD) || uri.path().starts_with("/api/") {
        return Err(refusal());
    }
    let files = Files::latest();
    let page = files.manifest.page(uri.path());
    if page.is_none() && !text_of(&request, "accept").contains("text/html") {
        return Err(refusal());
    }
    let is_members_only = app.settings.current().members_only;
    // The HTML is the same for everyone, so on a closed site it tells nothing of a match.
    let preview = if is_members_only { Ok(None) } else { preview_of(&app, address, &uri).await };
    let status = if page.is_some() && preview.is_ok() { StatusCode::OK } else { StatusCode::NOT_FOUND };
    let preview = preview.ok().flatten();
    let settings = app.settings.current();
    let site_name = settings.shown_name();
    let about = if is_members_only { ABOUT_CLOSED } else { ABOUT };
    let game = preview.as_ref().map(|preview| preview.game);
    let board = preview.as_ref().and_then(|preview| preview.board.as_ref());
    let room = preview.as_ref().and_then(|preview| preview.room.as_deref());
    let image = match board {
        Some(board) => board.path.clone(),
        None => format!("{}/images/preview-{}.jpg", files.folder(), game.unwrap_or(DEFAULT_PREVIEW)),
    };

    let base = &app.site.base_path;
    let host = host_of(&request);
    let scheme = if text_of(&request, "x-forwarded-proto") == "https" { "https" } else { "http" };
    let site = app.site.public_url().unwrap_or_else(|| format!("{scheme}://{host}{base}"));
    let assets = [Some(&files.manifest.shell), page, game.and_then(|game| files.manifest.game(game))];
    let html = PageTemplate {
        site_name,
        has_about_page: !settings.contact.is_empty() || !settings.rules.is_empty(),
        title: preview.as_ref().map_or(site_name, |preview| preview.title.as_str()),
        description: preview.as_ref().map_or(about, |preview| preview.description.as_str()),
        is_members_only,
        url: &format!("{site}{}{}", uri.path(), preview.as_ref().map_or("", |preview| preview.query.as_str())),
        image: &format!("{site}{image}"),
        image_size: DEFAULT_SIZE,
        image_alt: board.map(|board| board.alt.as_str()),
        room,
        base,
        files: &format!("{base}{}", files.folder()),
        modules: assets.iter().flatten().flat_map(|assets| &assets.modules).map(String::as_str).collect(),
        styles: assets.iter().flatten().flat_map(|assets| &assets.styles).map(String::as_str).collect(),
    };
    let html = Html(html.render().expect("the template's values are plain text"));

    // Going back would otherwise show a stored page's room as if it were new.
    let caching = if room.is_some() { "no-store" } else { REVALIDATE };
    let headers = [
        (header::CACHE_CONTROL, caching.to_owned()),
        (header::CONTENT_SECURITY_POLICY, app_policy(&host, app.site.has_domain())),
        (header::X_FRAME_OPTIONS, "DENY".to_owned()),
    ];
    // An unlisted room stays out of search engines, even if its link is posted somewhere.
    let unlisted = match_in(&uri).map(|_| [("x-robots-tag", "noindex")]);
    Ok((status, headers, unlisted, html).into_response())
}

fn text_of<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}
