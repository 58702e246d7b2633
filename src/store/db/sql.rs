//! One way to write a statement for both databases: `$1` parameters, 64-bit integers, and rows read by position.

use std::borrow::Cow;

use sqlx::{AssertSqlSafe, Decode, Postgres, Row as _, Sqlite, Type, postgres::PgRow, sqlite::SqliteRow};
use uuid::Uuid;

use crate::store::StoreError;

/// A parameter. Postgres needs to know the type even of a null.
#[derive(Clone, Debug)]
pub(in crate::store) enum Value {
    Int(Option<i64>),
    Real(Option<f64>),
    Bool(Option<bool>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
    Id(Option<Uuid>),
}

macro_rules! values_from {
    ($($variant:ident: $($source:ty),+;)+) => {$($(
        impl From<$source> for Value {
            fn from(value: $source) -> Value {
                Value::$variant(Some(value.into()))
            }
        }

        impl From<Option<$source>> for Value {
            fn from(value: Option<$source>) -> Value {
                Value::$variant(value.map(Into::into))
            }
        }
    )+)+};
}

values_from! {
    Int: i64, u32, u8;
    Real: f64;
    Bool: bool;
    Text: String, &str;
    Bytes: Vec<u8>, &[u8];
    Id: Uuid;
}

/// Runs `$body` with whatever the value holds.
macro_rules! with_value {
    ($value:expr, $inner:ident => $body:expr) => {
        match $value {
            Value::Int($inner) => $body,
            Value::Real($inner) => $body,
            Value::Bool($inner) => $body,
            Value::Text($inner) => $body,
            Value::Bytes($inner) => $body,
            Value::Id($inner) => $body,
        }
    };
}

/// A statement and its parameters. Its text is made only of literals, so no user's text can become SQL.
#[derive(Clone, Debug)]
pub(in crate::store) struct Sql {
    pub(in crate::store) text: Cow<'static, str>,
    pub(in crate::store) values: Vec<Value>,
}

pub(in crate::store) fn sql(text: &'static str) -> Sql {
    Sql { text: text.into(), values: Vec::new() }
}

type Query<'q, Db> = sqlx::query::Query<'q, Db, <Db as sqlx::Database>::Arguments>;

impl Sql {
    /// Gives the next of the text's `$n` its value.
    pub(in crate::store) fn bind(mut self, value: impl Into<Value>) -> Sql {
        self.values.push(value.into());
        self
    }

    pub(in crate::store) fn push(mut self, text: &'static str) -> Sql {
        self.text.to_mut().push_str(text);
        self
    }

    /// Appends the text, then a new parameter.
    pub(in crate::store) fn push_bind(self, text: &'static str, value: impl Into<Value>) -> Sql {
        let mut sql = self.push(text).bind(value);
        sql.text.to_mut().push_str(&format!("${}", sql.values.len()));
        sql
    }

    /// The same, if there is a value.
    pub(in crate::store) fn push_some(self, text: &'static str, value: Option<impl Into<Value>>) -> Sql {
        match value {
            Some(value) => self.push_bind(text, value),
            None => self,
        }
    }

    /// Appends a list for `IN`. It may be empty.
    pub(in crate::store) fn push_list(self, values: impl IntoIterator<Item = impl Into<Value>>) -> Sql {
        values.into_iter().fold(self.push("(NULL"), |sql, value| sql.push_bind(", ", value)).push(")")
    }

    pub(in crate::store) fn for_sqlite(self) -> Query<'static, Sqlite> {
        let query = sqlx::query(AssertSqlSafe(self.text));
        self.values.into_iter().fold(query, |query, value| with_value!(value, value => query.bind(value)))
    }

    pub(in crate::store) fn for_postgres(self) -> Query<'static, Postgres> {
        let query = sqlx::query(AssertSqlSafe(self.text));
        self.values.into_iter().fold(query, |query, value| with_value!(value, value => query.bind(value)))
    }
}

pub(in crate::store) enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Row {
    pub(in crate::store) fn get<'r, T>(&'r self, column: usize) -> Result<T, StoreError>
    where
        T: Decode<'r, Sqlite> + Type<Sqlite> + Decode<'r, Postgres> + Type<Postgres>,
    {
        Ok(match self {
            Row::Sqlite(row) => row.try_get(column)?,
            Row::Postgres(row) => row.try_get(column)?,
        })
    }
}
