//! Files that a browser fetches by following a link. Messengers' browsers can't save one that a script has fetched.

use axum::{
    extract::{FromRequestParts, OptionalFromRequestParts},
    http::{HeaderMap, HeaderName, header, request::Parts},
};
use headers::{Authorization, Cookie, HeaderMapExt};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::extract::Caller;
use crate::{api::App, wire::Problem};

/// A link sends no header, so the page puts its token here for a minute, for that one path.
const COOKIE: &str = "melonpit_download";

/// A [`Caller`] whose token may come in the download cookie. Only for a GET that answers with an attachment, which no
/// other site's page can read.
pub(crate) struct Downloader(pub Caller);

pub(crate) fn download_token(headers: &HeaderMap) -> Option<String> {
    headers.typed_get::<Cookie>()?.get(COOKIE).map(str::to_owned)
}

fn take_token_from_cookie(parts: &mut Parts) {
    let bearer = download_token(&parts.headers).and_then(|token| Authorization::bearer(&token).ok());
    if let Some(bearer) = bearer.filter(|_| !parts.headers.contains_key(header::AUTHORIZATION)) {
        parts.headers.typed_insert(bearer);
    }
}

impl OptionalFromRequestParts<App> for Downloader {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Option<Downloader>, Problem> {
        take_token_from_cookie(parts);
        Ok(Option::<Caller>::from_request_parts(parts, app).await?.map(Downloader))
    }
}

impl FromRequestParts<App> for Downloader {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Downloader, Problem> {
        take_token_from_cookie(parts);
        <Caller as FromRequestParts<App>>::from_request_parts(parts, app).await.map(Downloader)
    }
}

/// The headers of a file to save. `title` is a user's text, which browsers prefer to `file_name` (RFC 6266).
pub(crate) fn attachment(content_type: &str, file_name: &str, title: Option<&str>) -> [(HeaderName, String); 3] {
    let preferred = title.map(|title| format!("; filename*=UTF-8''{}", utf8_percent_encode(title, NON_ALPHANUMERIC)));
    [
        (header::CONTENT_TYPE, content_type.to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{file_name}\"{}", preferred.unwrap_or_default())),
        // A shared cache keeps an answer to a cookie, though none to `Authorization`.
        (header::CACHE_CONTROL, "no-store".to_owned()),
    ]
}
