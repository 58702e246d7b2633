//! Many rows in few statements. A round trip costs far more than a row, on either database.

use sqlx::AssertSqlSafe;

use super::{
    StoreError, Tx,
    sql::{Sql, Value},
};

/// SQLite takes rows in chunks of these sizes only, so that each statement is prepared once.
const CHUNKS: [usize; 8] = [128, 64, 32, 16, 8, 4, 2, 1];

impl Tx {
    /// Runs a statement in which `{rows}` stands for a query that gives `rows`, and counts the rows that it changed.
    pub(super) async fn execute_rows<const N: usize>(
        &mut self,
        statement: &'static str,
        rows: Vec<[Value; N]>,
    ) -> Result<u64, StoreError> {
        self.execute_values(statement, N, rows.into_flattened()).await
    }

    /// The same, for rows of `width` values each, laid end to end.
    pub(super) async fn execute_values(
        &mut self,
        statement: &str,
        width: usize,
        values: Vec<Value>,
    ) -> Result<u64, StoreError> {
        let (mut left, mut values) = (values.len() / width, values.into_iter());
        match self {
            _ if left == 0 => Ok(0),
            Tx::Sqlite(_) => {
                // Any failure ends the transaction, so SQLite need not copy each page that it touches, to undo the statement.
                let (statement, mut changed) = (statement.replacen("INSERT INTO", "INSERT OR FAIL INTO", 1), 0);
                while let Some(chunk) = CHUNKS.into_iter().find(|chunk| *chunk <= left) {
                    // Not `$n`: SQLite looks each name up in a list, which takes quadratic time.
                    let row = format!("(?{}),", ",?".repeat(width - 1));
                    let rows = format!("VALUES {}", row.repeat(chunk).trim_end_matches(','));
                    let values = values.by_ref().take(chunk * width).collect();
                    changed += self.execute(Sql { text: statement.replace("{rows}", &rows).into(), values }).await?;
                    left -= chunk;
                }
                Ok(changed)
            }
            Tx::Postgres(tx) => {
                let mut columns = vec![Vec::new(); width];
                values.enumerate().for_each(|(index, value)| columns[index % width].push(value));
                let parameters = (1..=width).map(|number| format!("${number}")).collect::<Vec<_>>().join(", ");
                let text = statement.replace("{rows}", &format!("SELECT * FROM unnest({parameters})"));
                let query = columns.into_iter().fold(sqlx::query(AssertSqlSafe(text)), |query, column| {
                    macro_rules! as_array {
                        ($($variant:ident),+) => {
                            match column[0] {$(
                                Value::$variant(_) => query.bind(Vec::from_iter(column.into_iter().map(|value| match value {
                                    Value::$variant(value) => value,
                                    _ => unreachable!("a column has one type"),
                                }))),
                            )+}
                        };
                    }
                    as_array!(Int, Real, Bool, Text, Bytes, Id)
                });
                Ok(super::in_time(query.execute(&mut **tx)).await?.rows_affected())
            }
        }
    }
}
