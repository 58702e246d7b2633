//! Each kind of page's Content-Security-Policy.

use axum::http::{HeaderMap, header, uri::Authority};

/// The host that the browser asked for.
pub(super) fn host_of(request: &HeaderMap) -> String {
    let host = request.get(header::HOST).and_then(|host| host.to_str().ok()?.parse::<Authority>().ok());
    host.map_or_else(|| "localhost".to_owned(), |host| host.to_string())
}

/// Sockets are named as well as `'self'`, which older Safari doesn't take to cover them.
fn sockets(host: &str, has_domain: bool) -> String {
    let is_plain = host.chars().all(|c| c.is_ascii_alphanumeric() || ".-:".contains(c));
    match (is_plain, has_domain) {
        (true, true) => format!(" wss://{host}"),
        (true, false) => format!(" ws://{host} wss://{host}"),
        (false, _) => String::new(),
    }
}

pub(super) fn app_policy(host: &str, has_domain: bool) -> String {
    format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; manifest-src 'self'; \
         connect-src 'self'{}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
        sockets(host, has_domain)
    )
}

/// It names no `frame-ancestors`, since even `*` would shut out a page that is opened from a file.
pub(super) fn embed_policy(host: &str, has_domain: bool) -> String {
    format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; worker-src 'none'; \
         connect-src 'self'{}; base-uri 'none'; form-action 'none'",
        sockets(host, has_domain)
    )
}
