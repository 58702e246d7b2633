//! How much room the database takes, and how much is left for it.

use super::{error::StoreError, handle::Store, sql::sql};

impl Store {
    /// On SQLite this leaves out the write-ahead log's own file.
    pub(crate) async fn database_bytes(&self) -> Result<u64, StoreError> {
        let query = match self.is_shared() {
            true => "SELECT pg_database_size(current_database()) AS bytes",
            false => "SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size",
        };
        Ok(self.fetch(sql(query)).await?.remove(0).get::<i64>("bytes")? as u64)
    }

    /// On the disk of a SQLite file. None on Postgres, which can't tell, and if the system doesn't say.
    pub(crate) async fn free_bytes(&self) -> Option<u64> {
        let path = self.sqlite_files()?.database.path.clone();
        tokio::task::spawn_blocking(|| fs4::available_space(path)).await.ok()?.ok()
    }
}
