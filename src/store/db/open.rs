//! Opens whichever database a URL or a path names. Each way to fail ends in one line that a host can act on.

use anyhow::bail;

use super::{
    handle::Store,
    location::Location,
    pools::Pools,
    postgres,
    sqlite::{self, Role},
};

impl Store {
    pub(crate) async fn open(url: &str, role: Role) -> anyhow::Result<Store> {
        let store = match Location::of(url)? {
            Location::Sqlite(options) => sqlite::open(*options, role).await?,
            Location::Postgres => postgres::open(url, role).await?,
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

    /// Where the database is, for the host to read. It holds no password.
    pub(crate) fn place(&self) -> String {
        match self.pools() {
            Pools::Sqlite { readers, .. } => sqlite::path_of(&readers.connect_options()).display().to_string(),
            Pools::Postgres { pool, .. } => format!("Postgres at {}", postgres::place_of(&pool.connect_options())),
        }
    }

    /// Whether no server has ever run on it.
    pub(crate) async fn is_new(&self) -> bool {
        self.read_clock("").await.is_ok_and(|(reading, _)| reading.last_heartbeat.is_none())
    }
}
