//! What a start prints while there is no administrator. It is the one secret that is ever printed by a server.

use std::net::SocketAddr;

use crate::{config::Site, server::Server, services::players::SETUP_LINK_MINUTES};

/// Empty if there is an administrator.
pub(super) async fn lines(server: &Server, url: &str) -> String {
    let Some(secret) = server.new_setup_secret().await else { return String::new() };
    format!(
        "There is no administrator yet. To become one, open this link within {SETUP_LINK_MINUTES} minutes:\n\
         {url}/setup#{secret}\n"
    )
}

/// A browser can't open 0.0.0.0, and in a container the interfaces' addresses can't be reached.
pub(super) fn site_url(site: &Site, address: SocketAddr) -> String {
    let host =
        if address.ip().is_unspecified() { format!("localhost:{}", address.port()) } else { address.to_string() };
    site.public_url().unwrap_or_else(|| format!("http://{host}{}", site.base_path))
}
