//! One way to write a statement for both databases: `$1` parameters and 64-bit integers.

use std::borrow::Cow;

use sqlx::{AssertSqlSafe, Postgres, Sqlite};
use uuid::Uuid;

/// A parameter. Postgres needs to know the type even of a null.
#[derive(Clone, Debug)]
pub(crate) enum Value {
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
pub(crate) struct Sql {
    pub(super) text: Cow<'static, str>,
    pub(super) values: Vec<Value>,
}

pub(crate) fn sql(text: &'static str) -> Sql {
    Sql { text: text.into(), values: Vec::new() }
}

type Query<'q, Db> = sqlx::query::Query<'q, Db, <Db as sqlx::Database>::Arguments>;

impl Sql {
    /// Gives the next of the text's `$n` its value.
    pub(crate) fn bind(mut self, value: impl Into<Value>) -> Sql {
        self.values.push(value.into());
        self
    }

    pub(crate) fn push(mut self, text: &'static str) -> Sql {
        self.text.to_mut().push_str(text);
        self
    }

    /// Appends the text, then a new parameter.
    pub(crate) fn push_bind(self, text: &'static str, value: impl Into<Value>) -> Sql {
        let mut sql = self.push(text).bind(value);
        sql.text.to_mut().push_str(&format!("${}", sql.values.len()));
        sql
    }

    /// The same, if there is a value.
    pub(crate) fn push_some(self, text: &'static str, value: Option<impl Into<Value>>) -> Sql {
        match value {
            Some(value) => self.push_bind(text, value),
            None => self,
        }
    }

    /// Appends a list for `IN`. It may be empty.
    pub(crate) fn push_list(self, values: impl IntoIterator<Item = impl Into<Value>>) -> Sql {
        values.into_iter().fold(self.push("(NULL"), |sql, value| sql.push_bind(", ", value)).push(")")
    }

    pub(super) fn for_sqlite(self) -> Query<'static, Sqlite> {
        let query = sqlx::query(AssertSqlSafe(self.text));
        self.values.into_iter().fold(query, |query, value| with_value!(value, value => query.bind(value)))
    }

    pub(super) fn for_postgres(self) -> Query<'static, Postgres> {
        let query = sqlx::query(AssertSqlSafe(self.text));
        self.values.into_iter().fold(query, |query, value| with_value!(value, value => query.bind(value)))
    }
}
