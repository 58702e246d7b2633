//! Where the server stands on the web: its address and path, the proxies before it, and the pages that may call it.

use std::net::IpAddr;

use ipnet::IpNet;

use super::values::web_url;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "On the web")]
pub(crate) struct Site {
    /// Serve everything under this path, such as /games
    #[arg(long, env = "MELONPIT_BASE_PATH", default_value = "", hide_default_value = true, value_name = "PATH", value_parser = base_path)]
    pub base_path: String,
    /// The address that players use, for links, QR codes and previews, such as https://example.org/games
    #[arg(long, env = "MELONPIT_PUBLIC_URL", default_value = "", hide_default_value = true, value_name = "URL", value_parser = web_address)]
    public_url: String,
    /// Addresses or networks whose X-Forwarded-For is believed, with commas between
    #[arg(long, env = "MELONPIT_TRUSTED_PROXIES", value_delimiter = ',', value_name = "NETWORKS", value_parser = network)]
    trusted_proxies: Vec<Option<IpNet>>,
    /// Other sites whose pages may call this server, with commas between, or *
    #[arg(long, env = "MELONPIT_ALLOWED_ORIGINS", value_delimiter = ',', value_name = "ORIGINS", value_parser = origin)]
    allowed_origins: Vec<String>,
    /// Push services beyond the browsers' own, such as https://push.example.org, with commas between
    #[arg(long, env = "MELONPIT_PUSH_ORIGINS", value_delimiter = ',', value_name = "ORIGINS", value_parser = web_origin)]
    pub push_origins: Vec<String>,
    #[arg(skip)]
    has_domain: bool,
}

/// Empty, or with a slash before and none after.
fn base_path(text: &str) -> Result<String, String> {
    let segments = text.trim().split('/').filter(|segment| !segment.is_empty());
    let is_plain = |segment: &str| {
        !segment.starts_with('.') && segment.chars().all(|c| c.is_ascii_alphanumeric() || "-._~".contains(c))
    };
    let checked = segments.map(|segment| is_plain(segment).then(|| format!("/{segment}")));
    checked.collect::<Option<_>>().ok_or_else(|| "a path has only ASCII letters, digits and / - . _ ~".to_owned())
}

/// With no slash at its end, and no port that a browser would leave out.
fn web_address(text: &str) -> Result<String, String> {
    if text.trim().is_empty() {
        return Ok(String::new());
    }
    let url = web_url(text).ok_or("write it like https://example.org")?;
    Ok(url.origin().ascii_serialization() + &base_path(url.path())?)
}

fn origin(text: &str) -> Result<String, String> {
    if text.trim() == "*" { Ok("*".to_owned()) } else { web_origin(text) }
}

fn web_origin(text: &str) -> Result<String, String> {
    web_address(text).map(|url| origin_of(&url).to_owned())
}

fn origin_of(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or(url, |(path, _)| &url[..path])
}

fn network(text: &str) -> Result<Option<IpNet>, String> {
    let text = text.trim();
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    let network = (!text.is_empty()).then_some(network).transpose();
    network.map_err(|_| "write an address such as 127.0.0.1, or a network such as 172.16.0.0/12".to_owned())
}

impl Site {
    /// The site is served by HTTPS under this name. A public URL that the host has given still wins.
    pub(crate) fn set_domain(&mut self, domain: &str, port: u16) -> anyhow::Result<()> {
        anyhow::ensure!(!self.public_url.starts_with("http:"), "with --domain, --public-url must begin with https://");
        if self.public_url.is_empty() {
            self.public_url =
                if port == 443 { format!("https://{domain}") } else { format!("https://{domain}:{port}") };
        }
        self.has_domain = true;
        Ok(())
    }

    pub(crate) fn has_domain(&self) -> bool {
        self.has_domain
    }

    /// Empty if there is no public URL.
    pub(crate) fn public_origin(&self) -> &str {
        origin_of(&self.public_url)
    }

    /// With the base path, whether or not the host wrote it there too.
    pub(crate) fn public_url(&self) -> Option<String> {
        let url = Some(self.public_url.as_str()).filter(|url| !url.is_empty())?;
        Some(if url == origin_of(url) { format!("{url}{}", self.base_path) } else { url.to_owned() })
    }

    pub(crate) fn is_proxy(&self, ip: IpAddr) -> bool {
        self.trusted_proxies.iter().flatten().any(|network| network.contains(&ip.to_canonical()))
    }

    pub(crate) fn has_allowed_origins(&self) -> bool {
        !self.allowed_origins.is_empty()
    }

    pub(crate) fn lists_origin(&self, origin: &[u8]) -> bool {
        self.allowed_origins.iter().any(|allowed| allowed == "*" || allowed.as_bytes().eq_ignore_ascii_case(origin))
    }

    pub(crate) fn is_public_origin(&self, origin: &[u8]) -> bool {
        !self.public_url.is_empty() && origin == self.public_origin().as_bytes()
    }
}
