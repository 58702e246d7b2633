//! Many rows in few statements. A round trip costs far more than a row, on either database.

use std::borrow::Cow;

use sqlx::{Arguments, AssertSqlSafe, PgExecutor, postgres::PgArguments};

use super::{
    error::{StoreError, with_timeout},
    sql::{Sql, Value},
    tx::Tx,
};

/// SQLite takes rows in chunks of these sizes only, so that each statement is prepared once.
const CHUNK_SIZES: [usize; 8] = [128, 64, 32, 16, 8, 4, 2, 1];

/// A statement in which `{rows}` stands for a query that gives some rows. With no rows it is not run.
pub(crate) struct Bulk {
    pub(super) statement: Cow<'static, str>,
    pub(super) width: usize,
    /// The rows, laid end to end.
    pub(super) values: Vec<Value>,
}

impl Bulk {
    pub(crate) fn new<const N: usize>(statement: &'static str, rows: impl IntoIterator<Item = [Value; N]>) -> Bulk {
        Bulk { statement: statement.into(), width: N, values: Vec::from_iter(rows).into_flattened() }
    }

    fn row_count(&self) -> usize {
        self.values.len() / self.width
    }

    /// The statement for Postgres, whose parameters follow those in `arguments`: an array for each column.
    fn with_arrays(self, arguments: &mut PgArguments) -> sqlx::Result<String> {
        let mut columns = vec![Vec::new(); self.width];
        for (index, value) in self.values.into_iter().enumerate() {
            columns[index % self.width].push(value);
        }
        let mut parameters = Vec::new();
        for column in columns {
            macro_rules! add_as_array {
                ($($variant:ident),+) => {
                    match column[0] {$(
                        Value::$variant(_) => arguments.add(Vec::from_iter(column.into_iter().map(|value| match value {
                            Value::$variant(value) => value,
                            _ => unreachable!("a column has one type"),
                        }))),
                    )+}
                };
            }
            add_as_array!(Int, Real, Bool, Text, Bytes, Id).map_err(sqlx::Error::Encode)?;
            parameters.push(format!("${}", arguments.len()));
        }
        Ok(self.statement.replace("{rows}", &format!("SELECT * FROM unnest({})", parameters.join(", "))))
    }
}

/// Runs them all as one statement of Postgres, and counts the rows that the first changed. That one runs first, and the
/// rest in no promised order. None sees what another wrote, so no two may touch one row.
pub(crate) async fn execute_as_one(
    executor: impl PgExecutor<'_>,
    writes: impl IntoIterator<Item = Bulk>,
) -> Result<u64, StoreError> {
    let mut arguments = PgArguments::default();
    let writes = writes.into_iter().filter(|write| write.row_count() > 0);
    let statements = writes.map(|write| write.with_arrays(&mut arguments)).collect::<sqlx::Result<Vec<_>>>()?;
    let text = match statements.as_slice() {
        [] => return Ok(0),
        [only] => only.clone(),
        [first, rest @ ..] => {
            let parts = rest.iter().enumerate().map(|(index, statement)| format!("part{index} AS ({statement})"));
            format!("WITH {} {first}", Vec::from_iter(parts).join(", "))
        }
    };
    Ok(with_timeout(sqlx::query_with(AssertSqlSafe(text), arguments).execute(executor)).await?.rows_affected())
}

impl Tx {
    /// Returns the number of rows changed.
    pub(in crate::store) async fn execute_bulk(&mut self, bulk: Bulk) -> Result<u64, StoreError> {
        if let Tx::Postgres(tx) = self {
            return execute_as_one(&mut **tx, [bulk]).await;
        }
        let mut left = bulk.row_count();
        let mut values = bulk.values.into_iter();
        let mut changed = 0;
        while let Some(chunk) = CHUNK_SIZES.into_iter().find(|chunk| *chunk <= left) {
            // Not `$n`: SQLite looks each name up in a list, which takes quadratic time.
            let row = format!("(?{}),", ",?".repeat(bulk.width - 1));
            let rows = format!("VALUES {}", row.repeat(chunk).trim_end_matches(','));
            // `OR FAIL` spares SQLite a statement journal. None is needed, since any failure ends the transaction.
            let text = bulk.statement.replacen("INSERT INTO", "INSERT OR FAIL INTO", 1).replace("{rows}", &rows);
            let values = values.by_ref().take(chunk * bulk.width).collect();
            changed += self.execute(Sql { text: text.into(), values }).await?;
            left -= chunk;
        }
        Ok(changed)
    }

    pub(in crate::store) async fn execute_rows<const N: usize>(
        &mut self,
        statement: &'static str,
        rows: Vec<[Value; N]>,
    ) -> Result<u64, StoreError> {
        self.execute_bulk(Bulk::new(statement, rows)).await
    }

    /// Runs an `INSERT`, leaving out the rows whose keys are taken. False if there were any.
    pub(in crate::store) async fn insert_unless_taken(&mut self, insert: Bulk) -> Result<bool, StoreError> {
        let count = insert.row_count() as u64;
        let statement = insert.statement + " ON CONFLICT DO NOTHING";
        Ok(self.execute_bulk(Bulk { statement, ..insert }).await? == count)
    }
}
