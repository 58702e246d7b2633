//! Opens whichever database a URL names. Each way to fail ends in one line that a host can act on.

use anyhow::bail;

use super::{
    handle::Store,
    postgres,
    sqlite::{self, Role},
};

impl Store {
    pub(crate) async fn open(url: &str, role: Role) -> anyhow::Result<Store> {
        let (scheme, rest) = url.split_once(':').unwrap_or_default();
        let store = match scheme.to_ascii_lowercase().as_str() {
            "sqlite" => sqlite::open(&format!("sqlite:{rest}"), role).await?,
            "postgres" | "postgresql" if role == Role::Backup => bail!("this is Postgres: back it up with pg_dump"),
            "postgres" | "postgresql" => postgres::open(url).await?,
            // The URL may hold a password, so it is never repeated.
            _ => bail!("the database URL must start with sqlite:// or postgres://"),
        };
        if role == Role::Backup {
            return Ok(store);
        }
        match store.set_starting_time().await {
            // A command must be able to read a damaged database, and a server fails at its first heartbeat.
            Err(error) if !error.is_damage() => bail!("can't read the time from the database: {error}"),
            _ => Ok(store),
        }
    }
}
