//! The [`Client`] type: a server's address, a token, and the HTTP and TLS settings.

use std::{fmt, sync::Arc, time::Duration};

use reqwest::Url;
use uuid::Uuid;

use super::Error;
use crate::support::tls::client_config;

/// How long one request, handshake or write may take before it counts as lost.
pub(super) const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(10);

/// A client for one server, with or without a player's token. Clones are cheap, and share their HTTP connections.
#[derive(Clone)]
pub struct Client {
    pub(super) server: Arc<Server>,
    pub(super) token: Option<Arc<str>>,
    /// How long each call is retried.
    pub(super) patience: Duration,
}

pub(super) struct Server {
    /// With its base path, and no slash at the end.
    address: String,
    pub http: reqwest::Client,
    pub tls: Arc<rustls::ClientConfig>,
}

impl Client {
    /// A client for the server at `address`, such as `https://example.org/games`. Nothing is sent yet.
    pub fn new(address: &str) -> Result<Client, Error> {
        Client::at(&parse_url(address)?)
    }

    /// A client for the server that a room's link points to, and that room's id.
    ///
    /// ```
    /// use melonpit::client::Client;
    ///
    /// let link = "http://127.0.0.1:8080/games/r/0198c7a2-5e10-7b3c-9f41-6d2a8e07b5c4";
    /// let (client, room) = Client::from_link(link)?;
    /// assert_eq!(client.address(), "http://127.0.0.1:8080/games");
    /// assert_eq!(client.link(room), link);
    /// # Ok::<(), melonpit::client::Error>(())
    /// ```
    pub fn from_link(link: &str) -> Result<(Client, Uuid), Error> {
        let mut url = parse_url(link)?;
        let parts = url.path().trim_end_matches('/').rsplit_once("/r/");
        let (base_path, id) = parts
            .and_then(|(base_path, id)| Some((base_path.to_owned(), id.parse().ok()?)))
            .ok_or_else(|| Error::Address(format!("{link:?} is not a room's link, which ends in /r/ and an id")))?;
        url.set_path(&base_path);
        Ok((Client::at(&url)?, id))
    }

    fn at(url: &Url) -> Result<Client, Error> {
        let address = url.origin().ascii_serialization() + url.path().trim_end_matches('/');
        let mut roots = rustls::RootCertStore::empty();
        if url.scheme() == "https" {
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        }
        let tls = client_config(roots).map_err(|error| Error::unreachable(&error))?;
        // Sockets follow neither redirects nor proxy settings, so requests don't either.
        let http = reqwest::Client::builder()
            .tls_backend_preconfigured(tls.clone())
            .redirect(reqwest::redirect::Policy::none())
            .no_proxy()
            .timeout(ATTEMPT_TIMEOUT)
            .build()
            .map_err(|error| Error::unreachable(&error))?;
        let server = Arc::new(Server { address, http, tls: Arc::new(tls) });
        Ok(Client { server, token: None, patience: Duration::from_secs(30) })
    }

    /// The same client, acting as the player whose token this is.
    #[must_use]
    pub fn with_token(&self, token: &str) -> Client {
        Client { token: Some(token.trim().into()), ..self.clone() }
    }

    /// The same client, retrying each call for this long (30 s unless set). A [`Room`](super::Room) and an
    /// [`EventStream`](super::EventStream) reconnect for ever.
    #[must_use]
    pub fn with_patience(&self, patience: Duration) -> Client {
        Client { patience, ..self.clone() }
    }

    /// The server's address, with its base path.
    pub fn address(&self) -> &str {
        &self.server.address
    }

    /// The invitation to a room, which is also its page.
    pub fn link(&self, room: Uuid) -> String {
        format!("{}/r/{room}", self.address())
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("address", &self.address()).finish_non_exhaustive()
    }
}

fn parse_url(text: &str) -> Result<Url, Error> {
    let text = text.trim();
    let scheme = if text.contains("://") { "" } else { "http://" };
    let url = Url::parse(&format!("{scheme}{text}")).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| Error::Address(format!("{text:?} is not an address such as http://127.0.0.1:8080")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_gives_its_server_and_room() {
        let id = Uuid::from_u128(7);
        for (link, address) in [
            (format!("localhost:8080/r/{id}"), "http://localhost:8080"),
            (format!(" HTTP://[::1]:80/r/games/r/{id}/?from=chat#top\n"), "http://[::1]/r/games"),
        ] {
            let (client, room) = Client::from_link(&link).unwrap();
            assert_eq!((client.address(), room), (address, id));
        }
        assert!(Client::from_link("localhost/r/7").unwrap_err().to_string().contains("not a room's link"));
        assert!(Client::new("ftp://localhost").unwrap_err().to_string().contains("not an address"));
    }
}
