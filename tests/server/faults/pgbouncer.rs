//! A PgBouncer of a test's own.

use std::process::Stdio;

use futures_util::future::join_all;
use sqlx::{ConnectOptions, postgres::PgConnectOptions};
use tempfile::TempDir;
use tokio::{
    net::TcpStream,
    process::{Child, Command},
};

use super::services::{free_address, give_to_postgres};
use crate::support::{Database, eventually, system};

pub struct PgBouncer {
    pub database: Database,
    _process: Child,
    _folder: TempDir,
}

impl PgBouncer {
    /// `settings` are lines of its configuration.
    pub async fn before(database: &Database, settings: &str) -> PgBouncer {
        let url = reqwest::Url::parse(&database.url).unwrap();
        let (host, port) = (url.host_str().unwrap(), url.port().unwrap_or(5432));
        let password = url.password().map(|password| format!("password={password}")).unwrap_or_default();
        let address = free_address();
        let configuration = format!(
            "[databases]\n* = host={host} port={port} user={} {password}\n\
             [pgbouncer]\nlisten_addr = {}\nlisten_port = {}\nunix_socket_dir =\nauth_type = any\n{settings}\n",
            url.username(),
            address.ip(),
            address.port()
        );
        let folder = TempDir::new().unwrap();
        give_to_postgres(folder.path());
        std::fs::write(folder.path().join("pgbouncer.ini"), configuration).unwrap();
        let mut command = Command::new("pgbouncer");
        if system::is_root() {
            command.args(["--user", "postgres"]);
        }
        command.arg("pgbouncer.ini").current_dir(folder.path()).stderr(Stdio::null()).kill_on_drop(true);
        let process = command.spawn().expect("pgbouncer must be on PATH");
        eventually("PgBouncer", async || TcpStream::connect(address).await.ok()).await;
        let database = database.at(&format!("postgres://{}@{address}{}", url.username(), url.path()));
        PgBouncer { database, _process: process, _folder: folder }
    }

    /// They stay in its pool, idle.
    pub async fn open_server_connections(&self, count: usize) {
        let options = self.database.url.parse::<PgConnectOptions>().unwrap().extra_float_digits(None);
        let keep_one_busy = async |_| {
            let mut connection = options.connect().await.unwrap();
            sqlx::raw_sql("SELECT pg_sleep(0.2)").execute(&mut connection).await.unwrap();
        };
        join_all((0..count).map(keep_one_busy)).await;
    }
}
