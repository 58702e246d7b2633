//! Reads what `--database` names: a path, a SQLite URL or a Postgres URL.

use std::str::FromStr;

use anyhow::{anyhow, bail, ensure};
use sqlx::sqlite::SqliteConnectOptions;

/// From libpq's other way to name a database: `host=db password=…`.
const POSTGRES_KEYWORDS: [&str; 3] = ["host=", "dbname=", "password="];

pub(super) enum Location {
    Sqlite(Box<SqliteConnectOptions>),
    Postgres,
}

impl Location {
    pub(super) fn of(text: &str) -> anyhow::Result<Location> {
        let (scheme, rest) = text.split_once(':').unwrap_or_default();
        match scheme.to_ascii_lowercase().as_str() {
            "sqlite" => sqlite_url(&format!("sqlite:{rest}")).map(Box::new).map(Location::Sqlite),
            "postgres" | "postgresql" => Ok(Location::Postgres),
            _ if is_path(text) => Ok(Location::Sqlite(Box::new(SqliteConnectOptions::new().filename(text)))),
            // It may hold a password, so it is never repeated.
            _ => bail!(
                "the database URL must start with sqlite:// or postgres://; if it is a file's path, write ./ before it"
            ),
        }
    }
}

fn sqlite_url(url: &str) -> anyhow::Result<SqliteConnectOptions> {
    let options = SqliteConnectOptions::from_str(url).map_err(|error| anyhow!("bad SQLite URL: {error}"))?;
    let is_in_memory = url.contains(":memory:") || url.contains("mode=memory");
    let has_name = !options.get_filename().as_os_str().is_empty();
    ensure!(has_name && !is_in_memory, "the SQLite URL must name a file: every move is kept on disk");
    Ok(options)
}

/// What may be a mistyped URL is not a path: a file would be named after it, password and all.
fn is_path(text: &str) -> bool {
    let begins_as_path = match text.as_bytes() {
        [b'/', b'/', ..] => false,
        [b'/' | b'\\', ..] | [b'.', b'/' | b'\\', ..] | [b'.', b'.', b'/' | b'\\', ..] => true,
        [drive, b':', b'/' | b'\\', ..] => drive.is_ascii_alphabetic(),
        _ => false,
    };
    let may_be_address = text.contains(':') || POSTGRES_KEYWORDS.iter().any(|keyword| text.contains(keyword));
    !text.contains("://") && (begins_as_path || !may_be_address)
}
