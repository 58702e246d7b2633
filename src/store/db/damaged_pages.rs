//! Finds SQLite's damaged pages, and replaces a table or index that has one, which SQLite can neither change nor drop.
//!
//! Finding them and building an index take as long as the database is large, so they have no timeout.

use sqlx::AssertSqlSafe;

use super::{error::StoreError, handle::Store, pools::Pools, row::Row, sql::sql, tx::Tx};

/// A table or an index.
pub(crate) struct Damaged {
    pub name: String,
    /// The same as `name`, for a table.
    pub table: String,
    /// False for the index of a constraint, which exists only as part of its table.
    pub has_definition: bool,
}

/// The statements that create a table with its indexes, or one index.
pub(in crate::store) struct Definition(Vec<String>);

impl Store {
    /// Those with a page that is not even shaped like one. None on Postgres.
    pub(crate) async fn damaged_tables_and_indexes(&self) -> Result<Vec<Damaged>, StoreError> {
        let Pools::Sqlite { readers, .. } = self.pools() else { return Ok(Vec::new()) };
        let query = "SELECT name, tbl_name, sql IS NOT NULL AS has_definition FROM sqlite_schema \
                     WHERE name IN (SELECT name FROM dbstat WHERE pagetype = 'corrupted')";
        let damaged = |row: Row| {
            Ok(Damaged {
                name: row.get("name")?,
                table: row.get("tbl_name")?,
                has_definition: row.get("has_definition")?,
            })
        };
        sqlx::query(query).fetch_all(readers).await?.into_iter().map(Row::Sqlite).map(damaged).collect()
    }
}

impl Tx {
    pub(in crate::store) async fn definition_of(&mut self, name: &str) -> Result<Definition, StoreError> {
        let query = "SELECT sql FROM sqlite_schema WHERE $1 IN (name, tbl_name) AND sql IS NOT NULL ORDER BY type DESC";
        let rows = self.fetch(sql(query).bind(name)).await?;
        rows.iter().map(|row| row.get("sql")).collect::<Result<_, _>>().map(Definition)
    }

    pub(in crate::store) async fn define(&mut self, Definition(statements): Definition) -> Result<(), StoreError> {
        let Tx::Sqlite(tx) = self else { unreachable!("only SQLite gives a definition") };
        for statement in statements {
            sqlx::query(AssertSqlSafe(statement)).execute(&mut **tx).await?;
        }
        Ok(())
    }

    /// Takes it out of the schema. Its pages stay in the file, unused and unchanged. Other connections notice only if
    /// the transaction also defines something.
    pub(in crate::store) async fn forget(&mut self, name: &str) -> Result<(), StoreError> {
        self.execute(sql("PRAGMA writable_schema = ON")).await?;
        self.execute(sql("DELETE FROM sqlite_schema WHERE $1 IN (name, tbl_name)").bind(name)).await?;
        self.execute(sql("PRAGMA writable_schema = RESET")).await.map(drop)
    }

    /// An index is built again from its table. A table starts empty.
    pub(in crate::store) async fn recreate(&mut self, name: &str) -> Result<(), StoreError> {
        let definition = self.definition_of(name).await?;
        self.forget(name).await?;
        self.define(definition).await
    }
}
