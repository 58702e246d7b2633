//! Reads a Postgres URL. It may hold passwords, so no value in it is ever logged.

use std::str::FromStr;

use anyhow::anyhow;
use sqlx::{ConnectOptions, postgres::PgConnectOptions};

/// What sqlx reads, besides `options[NAME]`.
const KNOWN_PARAMETERS: [&str; 18] = [
    "application_name",
    "dbname",
    "host",
    "hostaddr",
    "options",
    "password",
    "port",
    "ssl-ca",
    "ssl-cert",
    "ssl-key",
    "ssl-mode",
    "ssl-root-cert",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "statement-cache-capacity",
    "user",
];

pub(in crate::store::db) fn connect_options(url: &str) -> anyhow::Result<PgConnectOptions> {
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    // sqlx isn't shown the others, because it would log their values.
    let mut known = Vec::new();
    for parameter in query.split('&') {
        let Some((name, value)) = form_urlencoded::parse(parameter.as_bytes()).next() else { continue };
        if KNOWN_PARAMETERS.contains(&&*name) || name.starts_with("options[") {
            known.push(parameter);
        } else {
            warn_of_ignored(&name, &value);
        }
    }
    let options = PgConnectOptions::from_str(&format!("{address}?{}", known.join("&")));
    let options = options.map_err(|error| anyhow!("bad Postgres URL: {error}"))?;
    let name = options.get_application_name().unwrap_or("melonpit").to_owned();
    // PgBouncer refuses `extra_float_digits`, which only affects numbers that are sent as text.
    Ok(options.application_name(&name).extra_float_digits(None).disable_statement_logging())
}

fn warn_of_ignored(name: &str, value: &str) {
    let is_plain =
        !value.is_empty() && name.chars().all(|letter| letter.is_ascii_alphabetic() || "_-".contains(letter));
    if is_plain {
        tracing::warn!("the database URL's parameter {name} is not supported, and has no effect");
    } else {
        // It may be the rest of a password.
        tracing::warn!("part of the database URL has no effect; in a password, write & as %26 and ? as %3F");
    }
}
