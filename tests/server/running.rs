//! What a host does: starting, stopping, backing up and checking.

use serde_json::json;

use crate::support::{Database, Server, melonpit};

on_both_databases!(a_newer_database_stops_the_start, check_finds_what_disagrees);
#[cfg(unix)]
on_both_databases!(stopping_tells_clients_to_come_back);

/// The one line with which a start fails.
async fn failure(database: &Database, flags: &[&str]) -> String {
    let mut command = melonpit();
    command.env("MELONPIT_LISTEN", "127.0.0.1:0").env("DATABASE_URL", &database.url).current_dir(database.path(""));
    let output = command.args(flags).output().await.unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), error.lines().count(), output.stdout.len()), (Some(1), 1, 0), "{error}");
    error
}

#[tokio::test]
async fn a_start_that_fails_says_why_in_one_line() {
    let database = Database::sqlite();
    let server = Server::start(&database).await;
    std::fs::write(database.path("notes.txt"), "not a database, though long enough for a header".repeat(9)).unwrap();
    let wrong_server = format!("postgres://ana:hunter2@{}/games", server.address);
    for (flags, cause) in [
        (&["--listen", &server.address.to_string()][..], "stop the program that has this port"),
        (&[], "another server is using it"),
        (&["--database", "sqlite://no/such/folder.db"], "can't open the database no/such/folder.db"),
        (&["--database", "sqlite://notes.txt"], "not a database"),
        (&["--database", "sqlite::memory:"], "must name a file"),
        (&["--database", "mysql://ana:hunter2@localhost/games"], "must start with sqlite:// or postgres://"),
        (&["--database", &wrong_server], "can't open the Postgres database"),
        (&["--database", "sqlite://other.db", "--nats", "nats://127.0.0.1:1"], "--nats needs a Postgres database"),
        (&["export", "--database", "sqlite://missing.db"], "no such file"),
    ] {
        let error = failure(&database, flags).await;
        assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
    }
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_missing_postgres_database_is_named() {
    let database = Database::postgres().await;
    let error = failure(&database, &["--database", &format!("{}_missing", database.url)]).await;
    assert!(error.trim_end().ends_with("_missing\" does not exist"), "{error}");
}

async fn a_newer_database_stops_the_start(database: Database) {
    Server::start(&database).await.terminate().await;
    database.execute("UPDATE _sqlx_migrations SET version = 9999 WHERE version = 1").await;
    assert!(failure(&database, &[]).await.contains("a newer version of Melonpit"));
}

#[cfg(unix)]
async fn stopping_tells_clients_to_come_back(database: Database) {
    let mut server = Server::start_with(&database, &["--log-format", "json"]).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    table.play(0, "1").await;
    let read_to_the_end = table.sockets.each_mut().map(async |socket| while socket.try_next().await.is_some() {});
    let (status, _) = tokio::join!(server.terminate(), futures_util::future::join_all(read_to_the_end));
    assert!(status.success());
    for socket in &table.sockets {
        assert_eq!((socket.frames.last(), socket.close_code), (Some(&json!({"type": "restarting"})), Some(1012)));
    }
    assert!(!database.path("melonpit.db-wal").exists());
    assert!(server.log().lines().any(|line| line.parse::<serde_json::Value>().unwrap()["message"] == "stopping"));
    server.restart().await;
    table.rejoin(&server).await;
    assert_eq!(table.play(1, "1").await["turn"], 2);
}

/// Only a debug build can be made to panic.
#[cfg(all(debug_assertions, unix))]
mod background_tasks {
    use rustix::process::Signal;

    use super::*;

    on_both_databases!(one_that_dies_stops_the_server_and_loses_nothing);

    async fn one_that_dies_stops_the_server_and_loses_nothing(database: Database) {
        for task in ["room sweeper", "room eviction", "tournament sweeper", "listener"] {
            let mut server = Server::start_in(&database, &[], &[("MELONPIT_TEST_PANIC_IN", task)]).await;
            let mut table = server.table(json!({"game": "kalah"})).await;
            table.play(0, "1").await;
            server.signal(Signal::USR1);
            for socket in &mut table.sockets {
                while socket.try_next().await.is_some() {}
                assert_eq!(
                    (socket.frames.last(), socket.close_code),
                    (Some(&json!({"type": "restarting"})), Some(1012))
                );
            }
            assert_eq!(server.exit_status().await.code(), Some(1));
            let log = server.take_log();
            let last_line = log.lines().last().unwrap();
            let expected = format!("melonpit: the server has stopped, because the background task \"{task}\" has died");
            assert!(last_line.starts_with(&expected) && last_line.contains("a test asked for this"), "{log}");

            server.restart().await;
            table.rejoin(&server).await;
            assert_eq!(table.play(1, "1").await["turn"], 2);
            server.kill().await;
        }
    }
}

#[tokio::test]
async fn a_backup_of_a_live_database_can_be_served() {
    let database = Database::sqlite();
    let server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    let at_backup = table.play(0, "1").await;
    let file = database.path("copy of games.db").display().to_string();
    assert!(server.command(&["backup", &file]).await.status.success());
    assert!(String::from_utf8_lossy(&server.command(&["backup", &file]).await.stderr).contains("already exists"));
    table.play(1, "1").await;

    let restored = Server::start(&database.at(&format!("sqlite://{file}"))).await;
    table.rejoin(&restored).await;
    assert_eq!(*table.state(), at_backup);
    table.play_out().await;
    assert!(restored.command(&["check"]).await.status.success());
}

async fn check_finds_what_disagrees(database: Database) {
    let mut server = Server::start(&database).await;
    let mut ids = Vec::new();
    for (game, mv) in [("kalah", "1"), ("watermelon", "a"), ("watermelon", "b"), ("sungka", "1")] {
        let mut table = server.table(json!({"game": game})).await;
        table.play(0, mv).await;
        table.act(0, json!({"type": "resign"})).await;
        ids.push(table.id);
    }
    assert_eq!(server.command(&["check"]).await.stdout, b"Rooms replayed: 4. All agree.\n");
    database.execute("UPDATE matches SET winner = 0 WHERE game = 'kalah'").await;
    database.execute(r#"UPDATE events SET body = '{"move":[0,"a-b",[0,0]]}' WHERE body LIKE '%0,"a"%'"#).await;
    database.execute(r#"UPDATE events SET body = '{"teleport":0}' WHERE body LIKE '%0,"b"%'"#).await;

    let checked = server.command(&["check"]).await;
    let report = String::from_utf8(checked.stdout).unwrap();
    assert_eq!((checked.status.code(), report.lines().count()), (Some(1), 3), "{report}");
    for ((line, id), cause) in
        report.lines().zip(&ids).zip(["another result", "illegal move", "needs a newer Melonpit"])
    {
        assert!(line.contains(id) && line.contains(cause), "{line}");
    }
    server.restart().await;
    server.connect(&ids[2]).await.assert_refuses(json!({"type": "watch"}), "unavailable", "can't be read").await;
    assert_eq!(server.watch(&ids[3]).await.state["status"], "finished");
}

#[tokio::test]
async fn everything_lives_under_the_base_path() {
    let mut server = Server::start_with(&Database::sqlite(), &["--base-path", "games/"]).await;
    server.table(json!({"game": "kalah"})).await.play(0, "1").await;
    assert_eq!(server.metric("moves_total").await, 1.0);
    assert_eq!(server.get("/openapi.json").await.ok()["servers"][0]["url"], "/games/api/v1");
    assert_eq!(server.request("GET", "?a=1").await.headers["location"], "/games/?a=1");
    server.url = format!("http://{}", server.address);
    server.get("/games").await.assert_refused(404, "not_found", "under /games/");
    assert_eq!(server.request("GET", "/healthz").await.status, 200);
    assert!(melonpit().args(["health", "--listen", &server.address.to_string()]).status().await.unwrap().success());
    server.kill().await;
    assert!(
        !melonpit().args(["health", "--listen", &server.address.to_string()]).output().await.unwrap().status.success()
    );
}
