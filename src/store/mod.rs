//! All SQL, behind methods named for what they mean. Each file adds its own to [`Store`] and [`Tx`].

mod db;
mod journal;
mod queries;

use std::{
    fs::File,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
    time::Duration,
};

pub(crate) use db::{copy::CopyProgress, open::Role};
pub(crate) use journal::{
    append::Append,
    writer::{Journal, Receipt},
};
pub(crate) use queries::{
    accounts::Login,
    challenges::Seek,
    chat::ChatRow,
    history_search::{Ending, MatchQuery, Visibility},
    idempotency::IdempotencyClaim,
    kgp::AgentSeek,
    players::{PlayerKind, PlayerRecord, SecretHash},
    rooms::RoomList,
    tournaments::TournamentList,
};
use sqlx::{PgPool, Postgres, Sqlite, SqlitePool, Transaction};
use uuid::Uuid;

use self::{
    db::{
        batched_reads::Lookup,
        sql::{Row, Sql},
    },
    queries::{events, guests, players},
};
use crate::{
    support::time::{Millis, system_now},
    wire::{Code, Problem},
};

/// The longest wait for one statement, its wait for a connection included.
const STATEMENT_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Store(Arc<Shared>);

struct Shared {
    pools: Pools,
    /// How far the database's clock is ahead of this machine's.
    clock_offset: Arc<AtomicI64>,
    /// All but the journal pass this one by one to get SQLite's writer, so that a move never waits behind a queue.
    turnstile: Option<tokio::sync::Mutex<()>>,
    new_guests: parking_lot::Mutex<Vec<guests::NewGuest>>,
    logs: Arc<Lookup<Uuid>>,
    players: Arc<Lookup<Uuid>>,
    token_owners: Arc<Lookup<Vec<u8>>>,
    /// Keeps a second server off a SQLite file.
    _lock: Option<File>,
}

#[derive(Clone)]
enum Pools {
    Sqlite {
        readers: SqlitePool,
        writer: SqlitePool,
        checkpointer: SqlitePool,
    },
    /// The journal has its own connections, so that no query can keep a move waiting.
    Postgres {
        general: PgPool,
        journal: PgPool,
    },
}

/// A transaction, rolled back unless committed. On SQLite it holds the only writing connection, and every move waits
/// for it: keep it short, and write only through it while it is open.
pub(crate) enum Tx {
    Sqlite(Transaction<'static, Sqlite>),
    Postgres(Transaction<'static, Postgres>),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error("the database gave no answer within {} s", STATEMENT_WAIT.as_secs())]
    Silent,
    /// Of a statement that served several callers.
    #[error(transparent)]
    Shared(Arc<StoreError>),
    #[error("room {room} can't be read: {cause}")]
    Unreadable { room: Uuid, cause: String },
    #[error("the database holds what this version can't read: {0}")]
    Unknown(String),
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Problem {
        tracing::warn!(%error, "the database failed a request");
        match error {
            StoreError::Unreadable { .. } | StoreError::Unknown(_) => Code::Unavailable.because(error),
            StoreError::Sql(_) | StoreError::Silent | StoreError::Shared(_) => database_is_down(),
        }
    }
}

pub(crate) fn database_is_down() -> Problem {
    Code::Unavailable.because("the database is not answering: send this again in a moment")
}

async fn in_time<T>(statement: impl Future<Output = sqlx::Result<T>>) -> Result<T, StoreError> {
    Ok(tokio::time::timeout(STATEMENT_WAIT, statement).await.map_err(|_| StoreError::Silent)??)
}

/// The two ways to run a statement, on a pool or in a transaction.
macro_rules! run {
    (fetch $sql:ident on $executor:expr, $prepare:ident, $row:path) => {
        in_time($sql.$prepare().fetch_all($executor)).await?.into_iter().map($row).collect()
    };
    (execute $sql:ident on $executor:expr, $prepare:ident) => {
        in_time($sql.$prepare().execute($executor)).await?.rows_affected()
    };
}

impl Store {
    /// The time on which all nodes agree: the database's.
    pub(crate) fn now(&self) -> Millis {
        system_now() + self.0.clock_offset.load(Relaxed)
    }

    /// Whether other servers may be appending to the same rooms.
    pub(crate) fn is_shared(&self) -> bool {
        matches!(self.0.pools, Pools::Postgres { .. })
    }

    pub(crate) async fn begin(&self) -> Result<Tx, StoreError> {
        Ok(match &self.0.pools {
            Pools::Sqlite { writer, .. } => {
                Tx::Sqlite(in_time(self.in_turn(writer.begin_with("BEGIN IMMEDIATE"))).await?)
            }
            Pools::Postgres { general, .. } => Tx::Postgres(in_time(general.begin()).await?),
        })
    }

    /// For statements that only read.
    async fn fetch(&self, sql: Sql) -> Result<Vec<Row>, StoreError> {
        Ok(match &self.0.pools {
            Pools::Sqlite { readers, .. } => run!(fetch sql on readers, for_sqlite, Row::Sqlite),
            Pools::Postgres { general, .. } => run!(fetch sql on general, for_postgres, Row::Postgres),
        })
    }

    /// One statement that writes, as a transaction of its own. Counts the rows that it changed.
    async fn execute(&self, sql: Sql) -> Result<u64, StoreError> {
        Ok(match &self.0.pools {
            Pools::Sqlite { writer, .. } => {
                in_time(self.in_turn(sql.for_sqlite().execute(writer))).await?.rows_affected()
            }
            Pools::Postgres { general, .. } => run!(execute sql on general, for_postgres),
        })
    }

    async fn in_turn<T>(&self, writing: impl Future<Output = T>) -> T {
        let _turn = match &self.0.turnstile {
            Some(turnstile) => Some(turnstile.lock().await),
            None => None,
        };
        writing.await
    }

    /// The same store, whose statements never queue behind the others'.
    fn for_journal(&self) -> Store {
        let pools = match self.0.pools.clone() {
            Pools::Postgres { journal, .. } => Pools::Postgres { general: journal.clone(), journal },
            sqlite => sqlite,
        };
        Store(Arc::new(Shared {
            clock_offset: self.0.clock_offset.clone(),
            turnstile: None,
            ..Shared::new(pools, None)
        }))
    }

    fn on(pools: Pools, lock: Option<File>) -> Store {
        Store(Arc::new(Shared::new(pools, lock)))
    }
}

impl Shared {
    fn new(pools: Pools, lock: Option<File>) -> Shared {
        Shared {
            pools,
            clock_offset: Arc::default(),
            turnstile: Some(().into()),
            new_guests: parking_lot::Mutex::default(),
            logs: Lookup::new(events::LOGS, |row| row.get(0)),
            players: Lookup::new([players::PLAYERS, ""], |row| row.get(0)),
            token_owners: Lookup::new([players::TOKEN_OWNERS, ""], |row| row.get(5)),
            _lock: lock,
        }
    }
}

impl Tx {
    pub(crate) async fn commit(self) -> Result<(), StoreError> {
        match self {
            Tx::Sqlite(tx) => in_time(tx.commit()).await,
            Tx::Postgres(tx) => in_time(tx.commit()).await,
        }
    }

    async fn fetch(&mut self, sql: Sql) -> Result<Vec<Row>, StoreError> {
        Ok(match self {
            Tx::Sqlite(tx) => run!(fetch sql on &mut **tx, for_sqlite, Row::Sqlite),
            Tx::Postgres(tx) => run!(fetch sql on &mut **tx, for_postgres, Row::Postgres),
        })
    }

    async fn execute(&mut self, sql: Sql) -> Result<u64, StoreError> {
        Ok(match self {
            Tx::Sqlite(tx) => run!(execute sql on &mut **tx, for_sqlite),
            Tx::Postgres(tx) => run!(execute sql on &mut **tx, for_postgres),
        })
    }
}
