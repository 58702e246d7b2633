//! Answers a page's path, with a preview for links that are shared.

use std::time::Duration;

use askama::Template;
use axum::{
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri, header, uri::Authority},
    response::{Html, IntoResponse, Response},
};

use super::{
    files::{Files, REVALIDATE},
    template::PageTemplate,
};
use crate::{
    api::{API, App},
    rules::{GameKind, Seat},
    support::{heavy_reads::Reader, net::Address},
    wire::{Clock, Code, Match, Problem, Status},
};

pub(super) const ABOUT: &str = "Play Kalah, Sungka and Watermelon Chess with a friend. Send a link: no account needed.";
const ABOUT_CLOSED: &str = "Kalah, Sungka and Watermelon Chess, for the members of this site.";
/// The game in the preview of a page that is about no match.
const DEFAULT_PREVIEW: GameKind = GameKind::Sungka;
/// If the database takes longer than this, the page goes out with no preview of its match.
const PREVIEW_WAIT: Duration = Duration::from_secs(2);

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
    let played = if is_members_only { Ok(None) } else { match_at(&app, address, uri.path()).await };
    let status = if page.is_some() && played.is_ok() { StatusCode::OK } else { StatusCode::NOT_FOUND };
    let played = played.ok().flatten();
    let settings = app.settings.current();
    let site_name = settings.shown_name();
    let (title, description) = played.as_ref().map_or_else(|| (site_name.to_owned(), ABOUT.to_owned()), describe);
    let game = played.map(|played| played.game);

    let base = &app.site.base_path;
    let host =
        text_of(&request, "host").parse::<Authority>().map_or_else(|_| "localhost".to_owned(), |host| host.to_string());
    let scheme = if text_of(&request, "x-forwarded-proto") == "https" { "https" } else { "http" };
    let site = app.site.public_url().unwrap_or_else(|| format!("{scheme}://{host}{base}"));
    let assets = [Some(&files.manifest.shell), page, game.and_then(|game| files.manifest.game(game))];
    let html = PageTemplate {
        site_name,
        has_about_page: !settings.contact.is_empty() || !settings.rules.is_empty(),
        title: &title,
        description: if is_members_only { ABOUT_CLOSED } else { &description },
        is_members_only,
        url: &format!("{site}{}", uri.path()),
        image: &format!("{site}{}/images/preview-{}.jpg", files.folder(), game.unwrap_or(DEFAULT_PREVIEW)),
        base,
        files: &format!("{base}{}", files.folder()),
        modules: assets.iter().flatten().flat_map(|assets| &assets.modules).map(String::as_str).collect(),
        styles: assets.iter().flatten().flat_map(|assets| &assets.styles).map(String::as_str).collect(),
    };
    let html = Html(html.render().expect("the template's values are plain text"));

    let headers = [
        (header::CACHE_CONTROL, REVALIDATE.to_owned()),
        (header::CONTENT_SECURITY_POLICY, content_security_policy(&host, app.site.has_domain())),
        (header::X_FRAME_OPTIONS, "DENY".to_owned()),
    ];
    // An unlisted room stays out of search engines, even if its link is posted somewhere.
    let unlisted = game.map(|_| [("x-robots-tag", "noindex")]);
    Ok((status, headers, unlisted, html).into_response())
}

fn text_of<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// Sockets are named as well as `'self'`, which older Safari doesn't take to cover them.
fn content_security_policy(host: &str, has_domain: bool) -> String {
    let is_plain = host.chars().all(|c| c.is_ascii_alphanumeric() || ".-:".contains(c));
    let sockets = match (is_plain, has_domain) {
        (true, true) => format!(" wss://{host}"),
        (true, false) => format!(" ws://{host} wss://{host}"),
        (false, _) => String::new(),
    };
    format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; manifest-src 'self'; \
         connect-src 'self'{sockets}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
}

/// The match that a page is about, if it is about one and that can be read now. An error if there is no such match.
async fn match_at(app: &App, address: Address, path: &str) -> Result<Option<Match>, Code> {
    let Some(id) = path.strip_prefix("/r/").or(path.strip_prefix("/m/")) else { return Ok(None) };
    let id = id.trim_end_matches('/').parse().map_err(|_| Code::NotFound)?;
    match tokio::time::timeout(PREVIEW_WAIT, app.history.one_match(id, Reader::new(address, None), Ok)).await {
        Ok(Err(problem)) if problem.code == Code::NotFound => Err(Code::NotFound),
        read => Ok(read.ok().and_then(Result::ok)),
    }
}

/// A preview's title and description.
fn describe(played: &Match) -> (String, String) {
    let name = |seat: Seat| {
        let imported = played.imported.as_ref().and_then(|imported| imported.names[seat].as_deref());
        played.players[seat].as_ref().map(|player| player.name.as_str()).or(imported)
    };
    let game = played.game.title();
    let names = [name(Seat::First), name(Seat::Second)];
    let clock = match played.clock {
        None => "No clock".to_owned(),
        Some(Clock::Live { initial_s, increment_s }) => {
            format!("{}:{:02} each, plus {increment_s} s a move", initial_s / 60, initial_s % 60)
        }
        Some(Clock::Correspondence { days_per_move: 1 }) => "A day a move".to_owned(),
        Some(Clock::Correspondence { days_per_move }) => format!("{days_per_move} days a move"),
    };
    if played.status == Status::Waiting {
        let host = names[0].or(names[1]).unwrap_or("Someone");
        return (format!("{host} invites you to play {game}"), format!("{clock}. One press to join, with no account."));
    }
    let names = [names[0].unwrap_or("Red"), names[1].unwrap_or("Green")];
    let description = match played.result.map(|result| result.winner) {
        None => format!("{clock}. Watch the game."),
        Some(Some(winner)) => format!("{} won. See how it went.", names[winner]),
        Some(None) => "Nobody won. See how it went.".to_owned(),
    };
    (format!("{} – {} · {game}", names[0], names[1]), description)
}
