//! A row from either database, read by column name.

use serde::de::DeserializeOwned;
use sqlx::{Column as _, Decode, Postgres, Row as _, Sqlite, Type, postgres::PgRow, sqlite::SqliteRow};

use super::error::StoreError;

pub(crate) enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Row {
    /// A computed column needs an alias (`AS`), since the two databases name it differently. So do columns of a join
    /// that share a name.
    pub(crate) fn get<'r, T>(&'r self, column: &str) -> Result<T, StoreError>
    where
        T: Decode<'r, Sqlite> + Type<Sqlite> + Decode<'r, Postgres> + Type<Postgres>,
    {
        // sqlx would take the last of them in silence.
        debug_assert!(self.count_columns(column) <= 1, "several columns are called {column}");
        Ok(match self {
            Row::Sqlite(row) => row.try_get(column)?,
            Row::Postgres(row) => row.try_get(column)?,
        })
    }

    /// Reads what [`name_of`](super::name_of) wrote.
    pub(crate) fn get_enum<T: DeserializeOwned>(&self, column: &str) -> Result<T, StoreError> {
        let name: &str = self.get(column)?;
        serde_json::from_value(name.into()).map_err(|_| StoreError::Unknown(format!("the name {name:?}")))
    }

    fn count_columns(&self, name: &str) -> usize {
        match self {
            Row::Sqlite(row) => row.columns().iter().filter(|column| column.name() == name).count(),
            Row::Postgres(row) => row.columns().iter().filter(|column| column.name() == name).count(),
        }
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use sqlx::{Connection, SqliteConnection};

    use super::*;

    #[tokio::test]
    #[should_panic(expected = "several columns are called id")]
    async fn a_name_that_two_columns_share_is_refused() {
        let mut connection = SqliteConnection::connect("sqlite::memory:").await.unwrap();
        let join = sqlx::query("SELECT a.id, b.id FROM (SELECT 1 AS id) a, (SELECT 2 AS id) b");
        Row::Sqlite(join.fetch_one(&mut connection).await.unwrap()).get::<i64>("id").ok();
    }
}
