use std::{path::PathBuf, sync::Arc};

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tempfile::TempDir;

use super::{fixture, fixture_text};

/// An empty database and a scratch folder, which are removed when the last clone is dropped.
#[derive(Clone)]
pub struct Database {
    pub url: String,
    folder: Arc<TempDir>,
    created: Option<Arc<Created>>,
}

struct Created(String);

fn admin_url() -> String {
    std::env::var("MELONPIT_TEST_POSTGRES").expect("MELONPIT_TEST_POSTGRES must be the URL of a Postgres to test on")
}

async fn run_on_postgres(url: &str, statement: &str) {
    let mut connection = PgConnection::connect(url).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut connection).await.unwrap();
}

impl Database {
    pub fn sqlite() -> Database {
        let folder = Arc::new(TempDir::new().unwrap());
        Database { url: format!("sqlite://{}/melonpit.db", folder.path().display()), folder, created: None }
    }

    pub async fn postgres() -> Database {
        let name = format!("melonpit_{}", uuid::Uuid::new_v4().simple());
        run_on_postgres(&admin_url(), &format!("CREATE DATABASE {name}")).await;
        let mut url = reqwest::Url::parse(&admin_url()).unwrap();
        url.set_path(&name);
        Database { url: url.into(), created: Some(Arc::new(Created(name))), ..Database::sqlite() }
    }

    /// The same database by another way, such as a proxy.
    pub fn at(&self, url: &str) -> Database {
        Database { url: url.to_owned(), ..self.clone() }
    }

    pub fn is_postgres(&self) -> bool {
        self.url.starts_with("postgres")
    }

    /// A name in the scratch folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// An id, as SQL.
    pub fn id(&self, id: &str) -> String {
        if self.is_postgres() { format!("'{id}'") } else { format!("x'{}'", id.replace('-', "")) }
    }

    /// Fills an unused database with a release's fixture.
    pub async fn load_format(&self, format: u32) {
        match self.is_postgres() {
            true => self.execute(&fixture_text(&format!("format-{format}.sql"))).await,
            false => std::fs::write(self.path("melonpit.db"), fixture(&format!("format-{format}.db"))).unwrap(),
        }
    }

    /// Changes the database behind the server's back.
    pub async fn execute(&self, statement: &str) {
        if self.is_postgres() {
            return run_on_postgres(&self.url, statement).await;
        }
        let mut connection = SqliteConnection::connect(&self.url).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    }

    /// `select` may read `numbers`, whose `n` counts from 1 to `count`. `NEW_ID` in it is a random id.
    pub async fn insert_many(&self, table: &str, count: i64, select: &str) {
        let select = select.replace("NEW_ID", if self.is_postgres() { "gen_random_uuid()" } else { "randomblob(16)" });
        let numbers =
            format!("WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})");
        self.execute(&format!("{numbers} INSERT INTO {table} {select}")).await;
    }

    /// The answer to a query for one whole number.
    pub async fn number(&self, query: &str) -> i64 {
        if self.is_postgres() {
            let mut connection = PgConnection::connect(&self.url).await.unwrap();
            return sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(&mut connection).await.unwrap();
        }
        let mut connection = SqliteConnection::connect(&self.url).await.unwrap();
        let number = sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(&mut connection).await.unwrap();
        connection.close().await.unwrap();
        number
    }

    /// Everything that is stored, to search for what must not be.
    pub async fn dump(&self) -> String {
        let Some(_) = self.created else {
            let files =
                ["melonpit.db", "melonpit.db-wal"].map(|name| std::fs::read(self.path(name)).unwrap_or_default());
            return String::from_utf8_lossy(&files.concat()).into_owned();
        };
        let mut connection = PgConnection::connect(&self.url).await.unwrap();
        sqlx::query("SET xmlbinary = hex").execute(&mut connection).await.unwrap();
        sqlx::query_scalar("SELECT schema_to_xml('public', true, false, '')::text")
            .fetch_one(&mut connection)
            .await
            .unwrap()
    }
}

impl Drop for Created {
    fn drop(&mut self) {
        let statement = format!("DROP DATABASE {} WITH (FORCE)", self.0);
        let drop_it = move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.block_on(run_on_postgres(&admin_url(), &statement));
        };
        std::thread::spawn(drop_it).join().ok();
    }
}
