//! Reading the values of flags as people type them.

use std::net::SocketAddr;

use reqwest::Url;

use crate::support::time::{DAY, Millis};

pub(crate) const DEFAULT_LISTEN: &str = "127.0.0.1:8080";

/// An empty value is how compose passes a variable that is not set.
pub(super) fn or_default<'a>(text: &'a str, default: &'a str) -> &'a str {
    Some(text.trim()).filter(|text| !text.is_empty()).unwrap_or(default)
}

pub(super) fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// Takes a host's name too, and a port alone for this machine only.
pub(crate) fn listen_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    let text = text.parse::<u16>().map_or_else(|_| text.to_owned(), |port| format!("127.0.0.1:{port}"));
    let found = std::net::ToSocketAddrs::to_socket_addrs(&text).into_iter().flatten().min_by_key(SocketAddr::is_ipv6);
    found.ok_or_else(|| format!("write an address and a port, such as {DEFAULT_LISTEN}"))
}

/// Reads a length of time from a flag: `90s`, `5m`, `7d`.
pub(crate) fn parse_length(text: &str) -> Result<Millis, String> {
    let length = text.trim().parse::<jiff::Span>().ok();
    let length = length.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
    let millis = length.map(|length| length.as_millis()).filter(|millis| (1..=i128::from(365 * DAY)).contains(millis));
    millis.map(|millis| millis as Millis).ok_or_else(|| "write a time such as 90s, 5m or 7d, up to 365d".to_owned())
}

pub(super) fn megabytes(text: &str) -> Result<f64, String> {
    let size = text.trim().parse().ok().filter(|size| (0.001..=1e9).contains(size));
    size.ok_or_else(|| "write a number of megabytes such as 25 or 0.5, from 0.001".to_owned())
}
