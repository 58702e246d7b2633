//! Postgres is set up otherwise than by default, or stands behind PgBouncer.

use std::path::PathBuf;

use futures_util::future::join_all;
use serde_json::json;
use sqlx::{Connection, PgConnection};

use super::{
    pgbouncer::PgBouncer,
    services::{Postgres, give_to_postgres},
};
use crate::{
    nginx::certify,
    support::{Database, PATIENCE, Server, eventually, melonpit},
    tournaments::{Cup, list, text},
};

/// The one line with which the server refuses to start.
async fn refusal(database: &Database) -> String {
    let mut command = melonpit();
    command.args(["--listen", "127.0.0.1:0", "--database", &database.url]).current_dir(database.path(""));
    let output = tokio::time::timeout(PATIENCE, command.output()).await.expect("it started").unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), error.lines().count()), (Some(1), 1), "{error}");
    error
}

async fn set_default(database: &Database, setting: &str) {
    let alter = format!("format($a$ALTER DATABASE %I SET {setting}$a$, current_database())");
    database.execute(&format!("DO $$ BEGIN EXECUTE {alter}; END $$")).await;
}

async fn select_text(database: &Database, query: &'static str) -> String {
    let mut connection = PgConnection::connect(&database.url).await.unwrap();
    sqlx::query_scalar(query).fetch_one(&mut connection).await.unwrap()
}

/// Plays a move, and gives these settings as a request's connection and the journal's had them.
async fn settings_in_use(server: &Server, database: &Database, names: &[&str]) -> [String; 2] {
    let values = Vec::from_iter(names.iter().map(|name| format!("current_setting('{name}')"))).join(", ");
    let record = format!(
        "CREATE TABLE IF NOT EXISTS seen (place text, settings text); TRUNCATE seen; \
         CREATE OR REPLACE FUNCTION record() RETURNS trigger LANGUAGE plpgsql AS \
         $$ BEGIN INSERT INTO seen VALUES (TG_TABLE_NAME, concat_ws(', ', {values})); RETURN NULL; END $$; \
         CREATE OR REPLACE TRIGGER record AFTER INSERT ON players EXECUTE FUNCTION record(); \
         CREATE OR REPLACE TRIGGER record AFTER INSERT ON events EXECUTE FUNCTION record()"
    );
    database.execute(&record).await;
    server.table(json!({"game": "kalah"})).await.play(0, "1").await;
    [
        select_text(database, "SELECT string_agg(DISTINCT settings, ' or ') FROM seen WHERE place = 'players'").await,
        select_text(database, "SELECT string_agg(DISTINCT settings, ' or ') FROM seen WHERE place = 'events'").await,
    ]
}

async fn assert_keeps_a_chinese_name(server: &Server) {
    let account = server.account("西瓜棋").await;
    let found = server.get("/players?name=西").await.ok();
    assert_eq!(found["players"][0]["id"], account.id, "{found}");
    assert_eq!(found["players"][0]["name"], "西瓜棋");
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn the_defaults_of_a_database_do_no_harm() {
    let database = Database::postgres().await;
    for setting in ["default_transaction_isolation = 'repeatable read'", "client_encoding = LATIN1", "jit = on"] {
        set_default(&database, setting).await;
    }
    set_default(&database, "synchronous_commit = off").await;
    let mut server = Server::start(&database).await;
    assert_keeps_a_chinese_name(&server).await;

    let cup = Cup::create(&server, json!({})).await;
    let names = Vec::from_iter((0..40).map(|number| format!("Pupil {number}")));
    let pupils = cup.ask(&server, "POST", "/pupils", json!({"names": names})).await.ok();
    let pupils = Vec::from_iter(list(&pupils["players"]).iter().map(|player| text(&player["id"])));
    let cards = cup.ask(&server, "POST", "/cards", json!({"players": pupils})).await.ok();
    let sign_in = async |card: &serde_json::Value| server.post("/sessions", json!({"code": card["code"]})).await.ok();
    assert_eq!(join_all(list(&cards["cards"]).iter().map(sign_in)).await.len(), 40);

    let names = ["transaction_isolation", "synchronous_commit", "enable_seqscan", "jit"];
    let expected = ["read committed, on, on, off", "read committed, on, off, off"];
    assert_eq!(settings_in_use(&server, &database, &names).await, expected);

    set_default(&database, "synchronous_commit = remote_apply").await;
    server.restart().await;
    assert_eq!(settings_in_use(&server, &database, &["synchronous_commit"]).await, ["remote_apply"; 2]);
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_start_that_would_hide_the_games_or_store_none_is_refused() {
    let database = Database::postgres().await;
    Server::start(&database).await.terminate().await;
    database.execute("CREATE SCHEMA other").await;
    set_default(&database, "search_path = other, public").await;
    assert!(refusal(&database).await.contains("in the schema public, which is not first in the search_path"));

    set_default(&database, "search_path = other").await;
    Server::start(&database).await.table(json!({"game": "kalah"})).await.play(0, "1").await;

    set_default(&database, "default_transaction_read_only = on").await;
    assert!(refusal(&database).await.contains("turn off default_transaction_read_only"));
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn ignored_url_parameters_are_named_without_their_values() {
    let database = Database::postgres().await;
    let mut url = reqwest::Url::parse(&database.url).unwrap();
    let parameters = [("connect_timeout", "5"), ("sslpassword", "hunter2"), ("application_name", "games")];
    url.query_pairs_mut().extend_pairs(parameters).append_key_only("hunter3");
    let server = Server::start_with(&database.at(url.as_str()), &["--log", "info,sqlx_postgres=warn"]).await;
    let log = server.log();
    assert!(log.contains("parameter connect_timeout is not") && log.contains("parameter sslpassword is not"), "{log}");
    assert!(!log.contains("hunter") && !log.contains("application_name"), "{log}");
    assert_eq!(settings_in_use(&server, &database, &["application_name"]).await, ["games"; 2]);
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn the_encoding_must_hold_every_name() {
    let postgres = Postgres::start().await;
    let create = async |encoding: &str| {
        let create = format!("CREATE DATABASE {encoding} ENCODING {encoding} LOCALE 'C' TEMPLATE template0");
        postgres.database.execute(&create).await;
        postgres.database.at(&postgres.database.url.replace("/postgres?", &format!("/{encoding}?")))
    };
    let latin1 = create("latin1").await;
    assert!(refusal(&latin1).await.contains("its encoding is LATIN1"));
    assert_eq!(latin1.number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'").await, 0);
    assert_keeps_a_chinese_name(&Server::start(&create("sql_ascii").await).await).await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_standby_is_not_used_until_it_is_promoted() {
    let postgres = Postgres::start().await;
    let database = &postgres.database;
    let server = Server::start(database).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    let folder = PathBuf::from(select_text(database, "SHOW data_directory").await);
    postgres.crash().await;
    std::fs::write(folder.join("standby.signal"), "").unwrap();
    postgres.come_back().await;

    eventually("the cause in the log", async || server.log().contains("read-only standby").then_some(())).await;
    assert!(refusal(database).await.contains("it is a read-only standby"));
    database.execute("SELECT pg_promote()").await;
    eventually("/readyz", async || (server.request("GET", "/readyz").await.status == 200).then_some(())).await;
    table.play(0, "1").await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_server_that_gives_up_durability_is_overruled_or_warned_of() {
    let postgres = Postgres::start().await;
    let database = &postgres.database;
    let mut server = Server::start(database).await;
    for statement in ["ALTER SYSTEM SET synchronous_commit = off", "ALTER SYSTEM SET fsync = off"] {
        database.execute(statement).await;
    }
    database.execute("SELECT pg_reload_conf()").await;
    eventually("the reload", async || (select_text(database, "SHOW fsync").await == "off").then_some(())).await;
    assert_eq!(settings_in_use(&server, database, &["synchronous_commit"]).await, ["on"; 2]);

    assert!(!server.log().contains("fsync"));
    server.restart().await;
    assert!(server.log().contains("Postgres runs with fsync off"));
}

#[tokio::test]
#[ignore = "needs Postgres and openssl"]
async fn sslmode_encrypts_and_verifies_as_documented() {
    let postgres = Postgres::start().await;
    let database = &postgres.database;
    let with_mode = |mode: &str| database.at(&database.url.replace("sslmode=disable", &format!("sslmode={mode}")));
    assert!(refusal(&with_mode("require")).await.contains("does not support TLS"));

    let folder = PathBuf::from(select_text(database, "SHOW data_directory").await);
    certify(&folder, reqwest::Url::parse(&database.url).unwrap().socket_addrs(|| None).unwrap()[0]).await;
    give_to_postgres(&folder.join("privkey.pem"));
    for setting in ["ssl_cert_file = 'fullchain.pem'", "ssl_key_file = 'privkey.pem'", "ssl = on"] {
        database.execute(&format!("ALTER SYSTEM SET {setting}")).await;
    }
    database.execute("SELECT pg_reload_conf()").await;
    eventually("the reload", async || (select_text(database, "SHOW ssl").await == "on").then_some(())).await;

    assert!(refusal(&with_mode("verify-full")).await.contains("certificate"));
    let verified = format!("verify-full&sslrootcert={}", folder.join("fullchain.pem").display());
    for (mode, is_encrypted) in [("allow", false), ("prefer", true), ("require", true), (&verified, true)] {
        let mut server = Server::start(&with_mode(mode)).await;
        let encrypted = "SELECT count(*) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) \
                         WHERE ssl AND application_name = 'melonpit'";
        assert_eq!(database.number(encrypted).await > 0, is_encrypted, "{mode}");
        server.terminate().await;
    }
}

#[tokio::test]
#[ignore = "needs Postgres and PgBouncer"]
async fn pgbouncer_in_session_mode_keeps_the_timeouts() {
    let database = Database::postgres().await;
    let pooler = PgBouncer::before(&database, "pool_mode = session").await;
    let mut server = Server::start(&pooler.database).await;
    // The second start gets connections that were used before.
    server.restart().await;
    let timeouts = ["lock_timeout", "idle_in_transaction_session_timeout", "statement_timeout"];
    assert_eq!(settings_in_use(&server, &database, &timeouts).await, ["3s, 2s, 10s"; 2]);
    server.table(json!({"game": "kalah"})).await.play_out().await;

    let mut other = PgConnection::connect(&database.url).await.unwrap();
    sqlx::raw_sql("BEGIN; LOCK TABLE agents").execute(&mut other).await.unwrap();
    assert_eq!(server.get("/agents").await.status, 503);
    assert!(server.log().contains("lock timeout"), "{}", server.log());
}

#[tokio::test]
#[ignore = "needs Postgres and PgBouncer"]
async fn pgbouncer_in_any_other_mode_is_refused() {
    let database = Database::postgres().await;
    for settings in [
        "pool_mode = transaction",
        "pool_mode = statement",
        "pool_mode = transaction\ndefault_pool_size = 1",
        "pool_mode = transaction\nserver_round_robin = 1",
    ] {
        let pooler = PgBouncer::before(&database, settings).await;
        for idle_connections in [0, 2, 3] {
            pooler.open_server_connections(idle_connections).await;
            let error = refusal(&pooler.database).await;
            assert!(error.contains("set PgBouncer's pool_mode to session"), "{settings}: {error}");
        }
        let locks = "SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database \
                     WHERE locktype = 'advisory' AND datname = current_database()";
        assert_eq!(database.number(locks).await, 0);
    }
    assert_eq!(database.number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'").await, 0);
}
