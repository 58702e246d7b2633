//! Backing up a database that is in use.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use sqlx::{PgPool, sqlite::SqliteConnectOptions};

use super::{
    draft::Draft,
    from_postgres,
    sqlite_file::{Damage, SqliteFile, verify},
};
use crate::{
    store::db::{
        error::{one_line, with_timeout},
        handle::Store,
        pools::Pools,
        postgres::backup_connection,
        sql::sql,
        sqlite::path_of,
        tx::Tx,
    },
    support::files::rename_durably,
};

/// The right to take a backup, with a connection that nothing else waits for. On Postgres, one node has it at a time.
pub(crate) struct BackupTurn {
    source: Source,
    /// What its drafts are named after.
    stem: PathBuf,
}

enum Source {
    Sqlite(Box<SqliteConnectOptions>),
    Postgres(PgPool),
}

impl Store {
    pub(crate) async fn wait_for_backup_turn(&self) -> anyhow::Result<BackupTurn> {
        match self.pools() {
            Pools::Sqlite { readers, .. } => {
                let options = SqliteConnectOptions::clone(&readers.connect_options());
                Ok(BackupTurn { stem: path_of(&options), source: Source::Sqlite(Box::new(options)) })
            }
            Pools::Postgres { pool, .. } => {
                let options = pool.connect_options();
                let connection = backup_connection(&options);
                // It ends with the connection.
                let lock = sqlx::query("SELECT pg_advisory_lock(hashtext('melonpit backups'))");
                lock.execute(&connection).await.map_err(one_line).context("can't get a turn from Postgres")?;
                Ok(BackupTurn { stem: from_postgres::draft_stem(&options), source: Source::Postgres(connection) })
            }
        }
    }

    /// Writes a backup to a new file.
    pub(crate) async fn back_up(&self, to: &Path) -> anyhow::Result<()> {
        ensure!(!to.exists(), "{} already exists", to.display());
        let turn = BackupTurn { stem: to.to_owned(), ..self.wait_for_backup_turn().await? };
        let draft = turn.take().await?;
        rename_durably(&draft.path(), to).with_context(|| format!("can't write {}", to.display()))
    }
}

impl BackupTurn {
    /// A verified copy of the database as it stands at one moment. Dropping this stops the work.
    pub(crate) async fn take(&self) -> anyhow::Result<Draft> {
        let draft = Draft::beside(&self.stem).await?;
        match self.write(&draft).await {
            Err(error) if error.is::<Damage>() => {
                bail!("the database has a damaged page: stop the server, copy its files, and run `melonpit check`")
            }
            written => written.map(|()| draft),
        }
    }

    async fn write(&self, draft: &Draft) -> anyhow::Result<()> {
        match &self.source {
            Source::Sqlite(options) => {
                let mut database = SqliteFile::open(options).await?;
                let copied = database.copy_into(draft).await;
                database.close_after(copied).await?;
            }
            Source::Postgres(connection) => {
                let begin = connection.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
                let mut snapshot = Tx::Postgres(with_timeout(begin).await.map_err(one_line)?);
                // This waits for a restore, whose tables would look empty to an earlier snapshot.
                snapshot.execute(sql("LOCK TABLE heartbeat IN ACCESS SHARE MODE")).await.map_err(one_line)?;
                from_postgres::copy_into(&mut snapshot, draft).await?;
                snapshot.commit().await.map_err(one_line)?;
            }
        }
        verify(draft).await
    }
}
