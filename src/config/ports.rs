//! The ports that a server listens on, and the domain that it serves by HTTPS.

use std::net::SocketAddr;

use reqwest::Url;

use super::values::{DEFAULT_LISTEN, listen_address, or_default, web_url};
use crate::support::net::every_interface;

const LETS_ENCRYPT: &str = "https://acme-v02.api.letsencrypt.org/directory";

/// None for an empty value, which is how compose passes a variable that is not set. clap would take a plain `Option`
/// to mean something else.
type Given<T> = Option<T>;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Ports {
    /// The address to listen on. 0.0.0.0:8080 lets other machines in. With --domain it is for HTTPS, by default at port
    /// 443 of every interface [default: 127.0.0.1:8080]
    #[arg(long, env = "MELONPIT_LISTEN", default_value = "", hide_default_value = true, value_name = "ADDRESS", value_parser = address)]
    listen: Given<SocketAddr>,
    /// Serve HTTPS under this name, such as games.example.org, with a certificate from Let's Encrypt. By using it you
    /// agree to their terms: https://letsencrypt.org/repository/
    #[arg(long, env = "MELONPIT_DOMAIN", default_value = "", hide_default_value = true, value_name = "NAME", value_parser = domain)]
    pub domain: Given<String>,
    /// With --domain, the plain address that redirects to it [default: port 80, beside --listen]
    #[arg(long, env = "MELONPIT_REDIRECT_LISTEN", default_value = "", hide_default_value = true, value_name = "ADDRESS", value_parser = address)]
    redirect_listen: Given<SocketAddr>,
    /// A plain address that gives /metrics, /healthz and /readyz to anyone, and nothing else. Keep it private
    #[arg(long, env = "MELONPIT_METRICS_LISTEN", default_value = "", hide_default_value = true, value_name = "ADDRESS", value_parser = address)]
    pub metrics_listen: Given<SocketAddr>,
}

impl Ports {
    pub(crate) fn listen(&self) -> SocketAddr {
        self.listen.unwrap_or_else(|| match self.domain {
            Some(_) => (every_interface(), 443).into(),
            None => DEFAULT_LISTEN.parse().expect("it is an address"),
        })
    }

    /// None without a domain.
    pub(crate) fn redirect_listen(&self) -> Option<SocketAddr> {
        self.domain.as_ref()?;
        Some(self.redirect_listen.unwrap_or_else(|| (self.listen().ip(), 80).into()))
    }
}

fn address(text: &str) -> Result<Given<SocketAddr>, String> {
    (!text.trim().is_empty()).then(|| listen_address(text)).transpose()
}

/// In lower-case ASCII, as a certificate has it.
fn domain(text: &str) -> Result<Given<String>, &'static str> {
    const EXAMPLE: &str = "write a name such as games.example.org";
    const NO_ADDRESS: &str = "write a name that points at this machine, such as games.example.org, not an IP address";
    let text = text.trim();
    if text.is_empty() {
        return Ok(None);
    }
    if text.parse::<std::net::IpAddr>().is_ok() {
        return Err(NO_ADDRESS);
    }
    let url = if text.contains("://") { web_url(text) } else { web_url(&format!("https://{text}")) };
    let url = url
        .filter(|url| url.username().is_empty() && url.query().is_none() && url.fragment().is_none())
        .ok_or(EXAMPLE)?;
    let name = url.domain().ok_or(NO_ADDRESS)?;
    let name = name.strip_suffix('.').unwrap_or(name);
    if url.port().is_some() {
        return Err("write the name alone, and give the port with --listen");
    }
    if url.path() != "/" {
        return Err("write the name alone, and give the path with --base-path");
    }
    if name.contains('_') || rustls::pki_types::DnsName::try_from(name).is_err() {
        return Err(EXAMPLE);
    }
    Ok(Some(name.to_owned()))
}

pub(super) fn acme_directory(text: &str) -> Result<Url, String> {
    web_url(or_default(text, LETS_ENCRYPT)).ok_or_else(|| format!("write it like {LETS_ENCRYPT}"))
}
