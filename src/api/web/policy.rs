//! Each kind of page's Content-Security-Policy.

use axum::http::{HeaderMap, header, uri::Authority};

/// The host that the browser asked for.
pub(super) fn host_of(request: &HeaderMap) -> String {
    let host = request.get(header::HOST).and_then(|host| host.to_str().ok()?.parse::<Authority>().ok());
    host.map_or_else(|| "localhost".to_owned(), |host| host.to_string())
}

/// Sources that name the host, for a scheme such as `ws` and for its secure form.
fn by_name(scheme: &str, host: &str, has_domain: bool) -> String {
    let is_plain = host.chars().all(|c| c.is_ascii_alphanumeric() || ".-:".contains(c));
    match (is_plain, has_domain) {
        (true, true) => format!(" {scheme}s://{host}"),
        (true, false) => format!(" {scheme}://{host} {scheme}s://{host}"),
        (false, _) => String::new(),
    }
}

/// Sockets are named as well as `'self'`, which older Safari doesn't take to cover them.
pub(super) fn app_policy(host: &str, has_domain: bool) -> String {
    let sockets = by_name("ws", host, has_domain);
    format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; manifest-src 'self'; \
         connect-src 'self'{sockets}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
}

/// In a sandboxed frame, Safari takes `'self'` to cover nothing. There is no `frame-ancestors`, since even `*` would
/// shut out a page that is opened from a file.
pub(super) fn embed_policy(host: &str, has_domain: bool) -> String {
    let own = format!("'self'{}", by_name("http", host, has_domain));
    let sockets = by_name("ws", host, has_domain);
    format!(
        "default-src 'none'; script-src {own}; style-src {own}; img-src {own}; worker-src 'none'; \
         connect-src {own}{sockets}; base-uri 'none'; form-action 'none'"
    )
}
