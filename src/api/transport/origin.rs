//! Where a request comes from: the client behind any trusted proxies, and the site whose page made it.

use std::net::{IpAddr, SocketAddr};

use axum::http::{HeaderMap, HeaderValue, Uri, header};

use crate::{
    config::Site,
    wire::{Code, Problem},
};

/// The nearest address that is not a trusted proxy's. Whatever stands further left, anyone could have written.
pub(super) fn client_address(site: &Site, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").into_iter().rev();
    let mut hops = lines.flat_map(|line| line.to_str().unwrap_or_default().rsplit(',')).map(str::trim);
    let mut client = peer;
    while site.is_proxy(client) {
        let hop = hops.next().unwrap_or_default();
        let Ok(before) = hop.parse().or_else(|_| hop.parse().map(|hop: SocketAddr| hop.ip())) else { break };
        client = before;
    }
    client
}

/// Whether the request seems to come through a proxy of the host's that is not in `--trusted-proxies`. Anyone can send
/// the header, so a peer on the internet doesn't count.
pub(super) fn is_from_untrusted_proxy(site: &Site, peer: IpAddr, headers: &HeaderMap) -> bool {
    let is_nearby = match peer.to_canonical() {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_private(),
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local(),
    };
    is_nearby && headers.contains_key("x-forwarded-for") && !site.is_proxy(peer)
}

/// Refuses a request that a page of some other site has made. Programs send no `Origin`, and pass.
pub(super) fn check_origin(site: &Site, headers: &HeaderMap) -> Result<(), Problem> {
    let Some(origin) = headers.get(header::ORIGIN) else { return Ok(()) };
    if is_own_origin(site, origin, headers) || site.lists_origin(origin.as_bytes()) {
        return Ok(());
    }
    Err(Code::Forbidden.because(format!(
        "pages from {origin:?} may not call this server; its host can set --public-url or --allowed-origins"
    )))
}

/// Whether this is the one socket that a page of any site may open. It takes no token, and changes nothing.
pub(super) fn is_embedded_board(path: &str) -> bool {
    path.strip_prefix("/api/v1/matches/").is_some_and(|rest| rest.ends_with("/embed/ws"))
}

/// False for a page of any other origin, even one that the host allows. Browsers say so themselves only over https.
pub(crate) fn is_same_origin(site: &Site, headers: &HeaderMap) -> bool {
    match headers.get("sec-fetch-site") {
        Some(relation) => relation == "same-origin",
        None => headers.get(header::ORIGIN).is_none_or(|origin| is_own_origin(site, origin, headers)),
    }
}

/// Whether the client has come by https, which may have ended at a proxy.
pub(crate) fn is_https(site: &Site, headers: &HeaderMap) -> bool {
    let by_origin = headers.get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https://"));
    site.has_domain() || by_origin || headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https")
}

fn is_own_origin(site: &Site, origin: &HeaderValue, headers: &HeaderMap) -> bool {
    // With a domain, none of this server's pages is plain.
    let is_own_scheme = |scheme: &str| scheme == "https" || !site.has_domain();
    let uri = Uri::try_from(origin.as_bytes()).ok().filter(|uri| uri.scheme_str().is_some_and(is_own_scheme));
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    // A proxy's `$host` drops the port.
    let is_host = uri
        .as_ref()
        .and_then(Uri::authority)
        .is_some_and(|from| from == host || from.host().eq_ignore_ascii_case(host));
    is_host || site.is_public_origin(origin.as_bytes())
}
