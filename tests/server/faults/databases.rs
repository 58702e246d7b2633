//! The database fails under a server that keeps running.

use std::time::Instant;

use serde_json::json;
use sqlx::{Connection, SqliteConnection};

use super::{
    crowd::Crowd,
    services::{CuttingProxy, Postgres, SmallDisk},
    short_or_long,
};
use crate::{
    support::{Database, Server, eventually},
    table::{running_clock, time_left},
};

/// While `begin`'s fault lasts, players get `unavailable` and no clock runs. After `end`, all goes on by itself.
async fn survive<T>(database: &Database, mut begin: impl AsyncFnMut() -> T, mut end: impl AsyncFnMut(T)) {
    let server = Server::start_with(database, &["--no-rate-limits"]).await;
    let crowd = Crowd::start(&[&server], 4).await;
    let readiness = async |status| {
        eventually("/readyz", async || (server.request("GET", "/readyz").await.status == status).then_some(())).await
    };
    for _ in 0..short_or_long(1, 5) {
        let (began, mut table) = (Instant::now(), running_clock(&server, 600).await);
        let before = time_left(table.state(), 0);
        let fault = begin().await;
        crowd.hears_unavailable().await;
        let down_since = Instant::now();
        readiness(503).await;
        assert_eq!(server.request("GET", "/healthz").await.status, 200);
        table.sockets[0].assert_refuses(table.sockets[0].move_frame("2"), "unavailable", "send this again").await;
        let down = down_since.elapsed();

        end(fault).await;
        readiness(200).await;
        let credited = table.sockets[0].next_state().await;
        let (charged, up) = (before - time_left(&credited, 0), (began.elapsed() - down).as_millis() as i64);
        assert!((-1000..=up).contains(&charged), "charged {charged} ms, and the database was up for at most {up} ms");
        table.sockets[0].send(table.sockets[0].move_frame("2")).await;
        table.sockets[1].until(|state| state["turn"] == 3).await;
        crowd.plays_on().await;
    }
    crowd.assert_nothing_was_lost(&server).await;
}

#[tokio::test]
async fn another_program_holds_the_sqlite_lock() {
    let database = Database::sqlite();
    let lock = async || {
        let mut other = SqliteConnection::connect(&database.url).await.unwrap();
        eventually("the lock", async || sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut other).await.ok()).await;
        other
    };
    survive(&database, lock, async |other| other.close().await.unwrap()).await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn postgres_crashes_in_mid_game() {
    let postgres = Postgres::start().await;
    survive(&postgres.database, async || postgres.crash().await, async |()| postgres.come_back().await).await;
}

async fn survive_a_full(disk: &SmallDisk, database: &Database) {
    survive(database, async || disk.fill(), async |ballast| std::fs::remove_file(ballast).unwrap()).await;
}

#[tokio::test]
#[ignore = "needs root, to mount a small disk"]
async fn the_disk_under_sqlite_fills_up() {
    let disk = SmallDisk::mount();
    survive_a_full(&disk, &Database::sqlite().at(&format!("sqlite://{}/games.db", disk.path().display()))).await;
}

#[tokio::test]
#[ignore = "needs Postgres, and root to mount a small disk"]
async fn the_disk_under_postgres_fills_up() {
    let (disk, postgres) = (SmallDisk::mount(), Postgres::start().await);
    survive_a_full(&disk, &postgres.database_on(&disk).await).await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_commit_lands_but_its_answer_is_lost() {
    let database = Database::postgres().await;
    let proxy = CuttingProxy::before(&database).await;
    let server = Server::start_with(&proxy.database, &["--no-rate-limits"]).await;
    let crowd = Crowd::start(&[&server], 4).await;
    // One that is held back lands only after the server has begun to try again.
    for held_back_ms in [0, 400].into_iter().cycle().take(short_or_long(10, 100)) {
        proxy.cut_a_commit(held_back_ms).await;
        crowd.plays_on().await;
    }
    assert!(server.metric("failed_commits_total").await > 0.0);
    crowd.assert_nothing_was_lost(&server).await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_rated_result_whose_answer_is_lost_counts_once() {
    let proxy = CuttingProxy::before(&Database::postgres().await).await;
    let server = Server::start(&proxy.database).await;
    let players = [server.account("Ana").await, server.account("Bo").await];
    for (held_back_ms, games) in [(0, 1), (400, 2)] {
        let mut table = server.table_for(players.clone(), json!({"game": "kalah", "rated": true})).await;
        table.begin().await;
        tokio::join!(proxy.cut_a_commit(held_back_ms), table.act(1, json!({"type": "resign"})));
        assert_eq!(server.get(&format!("/players/{}", players[0].id)).await.ok()["ratings"][0]["games"], games);
        assert_eq!(server.get(&format!("/players/{}/totals", players[0].id)).await.ok()["games"][0]["wins"], games);
    }
    assert!(server.metric("failed_commits_total").await > 0.0);
}
