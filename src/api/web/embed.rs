//! The one page that other sites may frame. It has its own HTML and script, and nothing of the app around it.

use std::time::Duration;

use askama::Template;
use axum::{
    extract::State,
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use tokio::time::timeout;

use super::{
    files::{Files, REVALIDATE},
    policy::{embed_policy, host_of},
};
use crate::{
    api::{API, App, transport::extract::Id},
    wire::{Code, Problem},
};

/// Where this page's files are served: to any origin, and out of the service worker's reach.
pub(super) const FILES: &str = "/embed-files";
/// If the database takes longer than this, the page goes out, and learns the rest from its socket.
const GAME_WAIT: Duration = Duration::from_secs(2);

#[derive(Template)]
#[template(
    ext = "html",
    source = r##"<!doctype html>
<html lang="en" data-site-name="{{ site_name }}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>{{ site_name }}</title>
<link rel="icon" type="image/svg+xml" href="{{ files }}/images/icon.svg">
<link rel="stylesheet" href="{{ files }}/bundle/styles.css">
<link rel="stylesheet" href="{{ files }}/embed/frame.css">
<script type="module" src="{{ files }}/bundle/embed.js"></script>
</head>
<body>
<main>
<noscript>
{%- if let Some(picture) = picture %}<img class="still" src="{{ picture.url }}" alt="{{ picture.alt }}">
{%- else %}<p class="message">There is no game to show. <span lang="fil">Walang larong maipapakita.</span> <span lang="zh-Hans">没有可显示的对局。</span></p>
{%- endif %}</noscript>
</main>
</body>
</html>
"##
)]
struct EmbedTemplate<'a> {
    site_name: &'a str,
    /// Where the client's files are served, with the base path.
    files: &'a str,
    /// For a frame that may run no script.
    picture: Option<Still>,
}

struct Still {
    url: String,
    alt: &'static str,
}

/// A refusal gets the same page under another status, so that the frame can say why in its reader's language.
pub(super) async fn get_embed_page(State(app): State<App>, id: Result<Id, Problem>, request: HeaderMap) -> Response {
    let find = async {
        let Id(id) = id?;
        app.embedding.game_to_embed(id).await.map(|game| (id, game))
    };
    let (status, shown) = match timeout(GAME_WAIT, find).await.map(|found| found.map_err(|problem| problem.code)) {
        Ok(Ok(shown)) => (StatusCode::OK, Some(shown)),
        Ok(Err(Code::NotFound)) => (StatusCode::NOT_FOUND, None),
        Ok(Err(Code::NotPlaying)) => (StatusCode::CONFLICT, None),
        Ok(Err(Code::Forbidden)) => (StatusCode::FORBIDDEN, None),
        _ => (StatusCode::OK, None),
    };
    let (files, settings, base) = (Files::latest(), app.settings.current(), &app.site.base_path);
    let html = EmbedTemplate {
        site_name: settings.shown_name(),
        files: &format!("{base}{FILES}/{}", files.version),
        picture: shown
            .map(|(id, game)| Still { url: format!("{base}{}/matches/{id}/picture.svg", API), alt: game.title() }),
    };
    let html = Html(html.render().expect("the template's values are plain text"));
    let headers = [
        (header::CACHE_CONTROL, REVALIDATE.to_owned()),
        (header::CONTENT_SECURITY_POLICY, embed_policy(&host_of(&request), app.site.has_domain())),
    ];
    (status, headers, html).into_response()
}
