use std::fs;

use serde_json::json;

use super::{audited, damage, listed, names_in, names_with, run, utf8};
use crate::{
    support::{Database, Server, melonpit, pause},
    table::{running_clock, time_left},
};

on_both_databases!(
    a_downloaded_backup_is_restored_in_an_empty_folder_and_games_go_on,
    it_waits_for_the_server_to_stop_and_keeps_what_it_replaces,
    a_released_backup_with_a_damaged_room_is_restored,
);

async fn a_downloaded_backup_is_restored_in_an_empty_folder_and_games_go_on(database: Database) {
    let mut old = Server::start_with(&database, &["--backups", "backups"]).await;
    let (host, password) = old.appointed("西瓜", "administrator").await;
    old.first_backup(&host).await;
    old.table(json!({"game": "sungka", "public": true})).await.play_out().await;
    let began = std::time::Instant::now();
    let mut table = running_clock(&old, 600).await;
    let name = &listed(&old.back_up_now(&host).await)[0];
    let played_ms = began.elapsed().as_millis() as i64;
    let downloaded = old.download_backup(&host, &old.permit(&host, &password, name).await, name).await;
    let exported = old.command(&["export"]).await.stdout;
    old.kill().await;

    let scratch = Database::sqlite();
    let (file, target) = (scratch.path("last night.db"), scratch.path("new/machine/games.db"));
    fs::write(&file, &downloaded).unwrap();
    let elsewhere = scratch.at(utf8(&target));
    let said = run(&elsewhere, &["restore", "last night.db"]).await.unwrap();
    assert!(said.contains("Rooms replayed: 2. All agree.") && !said.contains("replaced"), "{said}");
    assert!(fs::read(&file).unwrap() == downloaded);
    assert_eq!(names_in(&scratch.path("")), ["last night.db", "new"]);
    assert_eq!(names_in(target.parent().unwrap()), ["games.db", "games.db.lock"]);

    // Long enough to show on a clock, if it were charged.
    pause(played_ms as u64 + 1000).await;
    let new = Server::start(&elsewhere).await;
    assert!(time_left(&new.watch(&table.id).await.state, 0) >= 600_000 - played_ms);
    assert_eq!(new.command(&["export"]).await.stdout, exported);
    new.post("/sessions", json!({"name": "西瓜", "password": password})).await.ok();
    table.rejoin(&new).await;
    assert_eq!(table.state()["turn"], 2);
    assert_eq!(table.play_out().await["reason"], "score");
    assert_eq!(audited(&scratch.at(&format!("sqlite://{}", target.display())), "restore_backup").await, 1);
}

async fn it_waits_for_the_server_to_stop_and_keeps_what_it_replaces(database: Database) {
    let mut server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    table.play(0, "1").await;
    run(&database, &["backup", "copy.db"]).await.unwrap();
    table.play(1, "1").await;
    let refusal = run(&database, &["restore", "copy.db"]).await.unwrap_err();
    assert!(refusal.contains("server is using it"), "{refusal}");

    // A kill leaves the last moves in SQLite's log alone.
    server.kill().await;
    let said = run(&database, &["restore", "copy.db"]).await.unwrap();
    let kept = said.lines().find_map(|line| line.strip_prefix("What it replaced is kept as ")).unwrap();
    assert_eq!(names_with(&database, "replaced").len(), 1);
    server.restart().await;
    assert_eq!(server.watch(&table.id).await.state["turn"], 1);
    assert_eq!(audited(&database, "restore_backup").await, 1);

    server.kill().await;
    run(&database, &["restore", kept]).await.unwrap();
    server.restart().await;
    table.rejoin(&server).await;
    assert_eq!(table.state()["turn"], 2);
    table.play_any().await;
    assert_eq!(names_with(&database, "draft"), [""; 0]);
}

async fn a_released_backup_with_a_damaged_room_is_restored(database: Database) {
    let released = Database::sqlite();
    released.load_format(1).await;
    let one_move = "(room, seq) = (SELECT room, seq FROM events WHERE body LIKE '{\"move\"%' LIMIT 1)";
    released.execute(&format!("UPDATE events SET body = '{{' WHERE {one_move}")).await;
    let said = run(&database, &["restore", utf8(&released.path("melonpit.db"))]).await.unwrap();
    assert!(said.contains("Damaged: 1.") && !said.contains("replaced"), "{said}");
    assert_eq!(names_in(&released.path("")), ["melonpit.db"]);
    assert_eq!(released.number("SELECT max(version) FROM _sqlx_migrations").await, 1);
    assert_eq!(
        database.number("SELECT count(*) FROM events").await,
        released.number("SELECT count(*) FROM events").await
    );
    run(&database, &["check", "--repair"]).await.unwrap();
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_released_server_s_database_is_refused_before_it_is_migrated() {
    let (database, backup) = (Database::postgres().await, Database::sqlite());
    database.load_format(1).await;
    backup.load_format(1).await;
    let heartbeat = async {
        loop {
            database.execute("UPDATE heartbeat SET at = coalesce(at, 0) + 1").await;
            pause(200).await;
        }
    };
    let file = backup.path("melonpit.db");
    let arguments = ["restore", utf8(&file)];
    let refusal = tokio::select! {
        said = run(&database, &arguments) => said.unwrap_err(),
        never = heartbeat => never,
    };
    assert!(refusal.contains("server is using it"), "{refusal}");
    assert_eq!(database.number("SELECT max(version) FROM _sqlx_migrations").await, 1);
}

#[tokio::test]
async fn a_bad_copy_changes_nothing() {
    let database = Database::sqlite();
    Server::start(&database).await.terminate().await;
    run(&database, &["backup", "good.db"]).await.unwrap();
    let good = fs::read(database.path("good.db")).unwrap();
    let file = async |name: &str, bytes: &[u8], change: &str| {
        fs::write(database.path(name), bytes).unwrap();
        if !change.is_empty() {
            database.at(&format!("sqlite://{}", database.path(name).display())).execute(change).await;
        }
    };
    file("empty.db", b"", "").await;
    file("melonpit.dump", b"PGDMP and so on", "").await;
    file("half.db", &good[..good.len() / 2], "").await;
    file("other.db", b"", "CREATE TABLE recipes (name TEXT)").await;
    file("newer.db", &good, "UPDATE _sqlx_migrations SET version = 9999 WHERE version = 2").await;
    file("zeroed.db", &good, "").await;
    damage(&database.path("zeroed.db"), "tokens_by_player").await;

    let before = (names_in(&database.path("")), fs::read(database.path("melonpit.db")).unwrap());
    for (name, cause) in [
        ("missing.db", "can't restore missing.db"),
        (".", "it is a folder"),
        ("empty.db", "not a Melonpit database"),
        ("melonpit.dump", "pg_restore"),
        ("half.db", "damaged"),
        ("other.db", "not a Melonpit database"),
        ("newer.db", "a newer version of Melonpit"),
        ("zeroed.db", "damaged"),
        ("melonpit.db", "the very file"),
    ] {
        let refusal = run(&database, &["restore", name]).await.unwrap_err();
        assert!(refusal.contains(cause) && refusal.lines().count() == 1, "{name}: {refusal}");
    }
    assert!(before == (names_in(&database.path("")), fs::read(database.path("melonpit.db")).unwrap()));
}

#[tokio::test]
async fn a_ruined_database_is_replaced_and_kept_with_its_log() {
    let database = Database::sqlite();
    let mut server = Server::start(&database).await;
    let ana = server.guest("Ana").await;
    run(&database, &["backup", "copy.db"]).await.unwrap();
    let bo = server.guest("Bo").await;
    server.kill().await;
    fs::write(database.path("melonpit.db"), "ruined").unwrap();
    fs::write(database.path("melonpit.db-wal"), "its log").unwrap();
    run(&database, &["restore", "copy.db"]).await.unwrap();
    let kept = names_with(&database, "replaced").into_iter().map(|name| fs::read_to_string(database.path(&name)));
    assert_eq!(Vec::from_iter(kept.flatten()), ["ruined", "its log"]);
    server.restart().await;
    assert_eq!([server.get("/me").by(&ana).await.status, server.get("/me").by(&bo).await.status], [200, 401]);
}

/// Each kill comes as soon as another step's file is seen.
#[tokio::test]
async fn a_restore_that_is_killed_leaves_a_whole_database() {
    let database = Database::sqlite();
    let mut server = Server::start(&database).await;
    run(&database, &["backup", "copy.db"]).await.unwrap();
    let last_restore = "SELECT coalesce(max(at), 0) FROM audit_log WHERE action = 'restore_backup'";
    for step in [".restore.draft-", ".db.draft-", ".replaced-"] {
        let ana = server.guest("Ana").await;
        let restored_at = database.number(last_restore).await;
        server.kill().await;
        let seen = names_with(&database, step);
        let mut command = melonpit();
        command.args(["restore", "copy.db"]).current_dir(database.path("")).stdout(std::process::Stdio::null());
        let mut restore = command.spawn().unwrap();
        while names_with(&database, step).iter().all(|name| seen.contains(name))
            && restore.try_wait().unwrap().is_none()
        {}
        restore.kill().await.ok();
        server.restart().await;
        let is_restored = database.number(last_restore).await != restored_at;
        assert_eq!(server.get("/me").by(&ana).await.status, if is_restored { 401 } else { 200 });
        run(&database, &["check"]).await.unwrap();
    }
    server.kill().await;
    run(&database, &["restore", "copy.db"]).await.unwrap();
    assert_eq!(names_with(&database, "draft"), [""; 0]);
}
