//! The cookie with a browser's tokens. No route takes it as naming its caller, so no other site can make a browser
//! act as its player.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, header},
    response::{AppendHeaders, IntoResponse},
};
use headers::{Cookie, HeaderMapExt};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::Body,
            origin::{is_https, is_same_origin},
        },
    },
    config::Site,
    services::players::{SignOutMarks, TokenCookie},
    wire::{BrowserSessions, BrowserTokens, Problem},
};

/// 400 days, which is the most that browsers allow.
const MAX_AGE_S: u32 = 400 * 24 * 3600;
const MARKS_COOKIE: &str = "melonpit_signed_out";

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(sync_cookie))
}

/// For the server's own pages: keep a browser's tokens in an HttpOnly cookie, and get back those that it has lost. For
/// a page of any other origin, no cookie is read or set.
#[utoipa::path(put, path = "/cookie", tag = "players", request_body = BrowserTokens, responses((status = 200, body = BrowserSessions)))]
async fn sync_cookie(
    State(app): State<App>,
    headers: HeaderMap,
    Body(page): Body<BrowserTokens>,
) -> Result<impl IntoResponse, Problem> {
    let jar = is_same_origin(&app.site, &headers).then(|| CookieJar::new(&app.site, &headers));
    let cookie = jar.as_ref().and_then(CookieJar::tokens);
    let marks = jar.as_ref().and_then(CookieJar::marks);
    let had_cookie = cookie.is_some();
    let (answer, renewed) = app.players.sync_browser(page, cookie.unwrap_or_default(), marks).await?;
    // A visitor who is nobody gets no cookie.
    let jar = jar.filter(|_| had_cookie || !answer.sessions.is_empty());
    let lines = jar.into_iter().flat_map(move |jar| jar.set_cookie_lines(&renewed));
    Ok((AppendHeaders(lines.map(|line| (header::SET_COOKIE, line))), Json(answer)))
}

/// The token of the player who plays, if the request is from the server's own page.
pub(crate) fn current_token(site: &Site, headers: &HeaderMap) -> Option<String> {
    CookieJar::new(site, headers).tokens()?.current.filter(|_| is_same_origin(site, headers))
}

/// The two cookies of one request. Each is a list with dots between.
struct CookieJar {
    received: Option<Cookie>,
    path: String,
    is_secure: bool,
}

impl CookieJar {
    fn new(site: &Site, headers: &HeaderMap) -> CookieJar {
        CookieJar {
            received: headers.typed_get(),
            path: format!("{}/", site.base_path),
            is_secure: is_https(site, headers),
        }
    }

    /// The prefix keeps a sibling subdomain from planting a cookie. Browsers allow it only at the root of an https site.
    fn token_cookie_name(&self) -> &'static str {
        if self.is_secure && self.path == "/" { "__Host-melonpit" } else { "melonpit" }
    }

    fn list(&self, name: &str) -> Option<impl Iterator<Item = String>> {
        Some(self.received.as_ref()?.get(name)?.split('.').map(str::to_owned))
    }

    fn tokens(&self) -> Option<TokenCookie> {
        let mut parts = self.list(self.token_cookie_name())?;
        Some(TokenCookie {
            renewed_at: parts.next()?.parse().ok().filter(|time| *time >= 0)?,
            current: parts.next().filter(|token| !token.is_empty()),
            others: parts.collect(),
        })
    }

    fn marks(&self) -> Option<SignOutMarks> {
        self.list(MARKS_COOKIE).map(|marks| SignOutMarks(marks.collect()))
    }

    /// With no token left, they delete the cookies.
    fn set_cookie_lines(&self, cookie: &TokenCookie) -> [String; 2] {
        let max_age = if cookie.current.is_none() && cookie.others.is_empty() { 0 } else { MAX_AGE_S };
        let secure = if self.is_secure { "; Secure" } else { "" };
        let attributes = format!("Path={}; Max-Age={max_age}; SameSite=Lax{secure}", self.path);
        let mut parts = vec![cookie.renewed_at.to_string(), cookie.current.clone().unwrap_or_default()];
        parts.extend_from_slice(&cookie.others);
        [
            format!("{}={}; {attributes}; HttpOnly", self.token_cookie_name(), parts.join(".")),
            format!("{MARKS_COOKIE}=none; {attributes}"),
        ]
    }
}
