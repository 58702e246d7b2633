//! The tables and columns of both databases, from their catalogues, so that copying a new table needs no code.

use std::collections::{BTreeMap, HashMap};

use anyhow::Context;

use super::{
    bulk::Bulk,
    error::StoreError,
    row::Row,
    sql::{Sql, Value, sql},
    tx::Tx,
};

pub(super) struct Table {
    pub name: String,
    columns: Vec<Column>,
}

struct Column {
    name: String,
    postgres_type: String,
}

impl Column {
    fn read(&self, row: &Row) -> Result<Value, StoreError> {
        let name = &self.name;
        Ok(match self.postgres_type.as_str() {
            "bigint" => Value::Int(row.get(name)?),
            "double precision" => Value::Real(row.get(name)?),
            "boolean" => Value::Bool(row.get(name)?),
            "text" => Value::Text(row.get(name)?),
            "bytea" => Value::Bytes(row.get(name)?),
            "uuid" => Value::Id(row.get(name)?),
            other => return Err(StoreError::Unknown(format!("the column {name}, of type {other}"))),
        })
    }
}

impl Table {
    /// `verb`, and then the table's name. Safe only because that comes from the database's own catalogue.
    pub(super) fn statement(&self, verb: &str) -> Sql {
        Sql { text: format!("{verb} \"{}\"", self.name).into(), values: Vec::new() }
    }

    pub(super) fn select_all(&self) -> Sql {
        self.statement(&format!("SELECT {} FROM", self.column_names()))
    }

    /// For a row of [`Table::select_all`].
    pub(super) fn values_of(&self, row: &Row) -> Result<Vec<Value>, StoreError> {
        self.columns.iter().map(|column| column.read(row)).collect()
    }

    /// `values` are rows, laid end to end.
    pub(super) fn insert(&self, values: Vec<Value>) -> Bulk {
        let statement = format!("INSERT INTO \"{}\" ({}) {{rows}}", self.name, self.column_names()).into();
        Bulk { statement, width: self.columns.len(), values }
    }

    fn column_names(&self) -> String {
        Vec::from_iter(self.columns.iter().map(|column| format!("\"{}\"", column.name))).join(", ")
    }
}

/// SQLite's tables and columns, with the types that Postgres has for them.
pub(super) async fn shared_tables(sqlite: &mut Tx, postgres: &mut Tx) -> anyhow::Result<Vec<Table>> {
    let all_columns = "SELECT t.name AS table_name, c.name AS column_name \
                       FROM sqlite_schema t, pragma_table_info(t.name) c \
                       WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' AND t.name <> '_sqlx_migrations'";
    let all_types = "SELECT table_name::text, column_name::text, data_type::text FROM information_schema.columns \
                     WHERE table_schema = current_schema()";
    let mut types = HashMap::<(String, String), String>::new();
    for row in postgres.fetch(sql(all_types)).await? {
        types.insert((row.get("table_name")?, row.get("column_name")?), row.get("data_type")?);
    }
    let mut tables = BTreeMap::<String, Vec<Column>>::new();
    for row in sqlite.fetch(sql(all_columns)).await? {
        let table: String = row.get("table_name")?;
        let name: String = row.get("column_name")?;
        let postgres_type = types.remove(&(table.clone(), name.clone()));
        let postgres_type = postgres_type.with_context(|| format!("Postgres has no place for {table}.{name}"))?;
        tables.entry(table).or_default().push(Column { name, postgres_type });
    }
    Ok(tables.into_iter().map(|(name, columns)| Table { name, columns }).collect())
}
