//! Heavy reads take turns. The benchmarks measure what that does for a move.

use std::cell::Cell;

use futures_util::future::join_all;
use melonpit::rules::{Game, Setup};
use rand::seq::IteratorRandom;
use serde_json::json;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpSocket,
};

use super::{
    damage::{game, lines, numbers},
    seeded,
};
use crate::{
    players::text,
    support::{Database, Server, eventually},
    tournaments::Cup,
};

on_both_databases!(one_players_exports_hold_up_nobody_else, slow_readers_of_a_long_match_hold_no_turn);

async fn one_players_exports_hold_up_nobody_else(database: Database) {
    const EXPORTS: usize = 100;
    let mut server = Server::start(&database).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    let mut table = game(&server, &guests, json!({"game": "kalah"}), 2).await;
    // More events than one statement reads come before its end.
    let padding = format!(
        "WITH RECURSIVE more (seq) AS (SELECT 4 UNION ALL SELECT seq + 1 FROM more WHERE seq < 2500) \
         INSERT INTO events (room, seq, at, body) SELECT room, more.seq, at, '{{\"dismiss\":\"draw\"}}' \
         FROM more, events WHERE room = {} AND events.seq = 3",
        database.id(&table.id)
    );
    server.kill().await;
    database.execute(&padding).await;
    server.restart().await;
    table.rejoin(&server).await;
    table.act(1, json!({"type": "resign"})).await;

    let done = Cell::new(0);
    let export = async |player| {
        assert_eq!(lines(&server.get("/matches/export").by(player).await.text)[0]["result"]["winner"], 0);
        done.set(done.get() + 1);
    };
    let neighbour = async {
        eventually("the first export", async || (done.get() > 0).then_some(())).await;
        let done_before = done.get();
        export(&guests[1]).await;
        done.get() - done_before
    };
    let (_, done_meanwhile) = tokio::join!(join_all((0..EXPORTS).map(|_| export(&guests[0]))), neighbour);
    assert!(done_meanwhile < EXPORTS / 5, "{done_meanwhile} exports went first");
}

async fn slow_readers_of_a_long_match_hold_no_turn(database: Database) {
    let server = Server::start(&database).await;
    let setup = json!({"game": "sungka", "rules": {"pits": 9, "seeds": 9, "rounds": 20}});
    let mut game = Game::new(&serde_json::from_value::<Setup>(setup).unwrap()).unwrap();
    let (mut moves, mut rng) = (Vec::new(), seeded(3000));
    while let Some(seat) = { game.to_move().next() } {
        let mv = game.legal(seat).choose(&mut rng).unwrap();
        game.play(seat, mv).unwrap();
        moves.push(format!("{seat}:{mv}"));
    }
    let record = format!("[Game sungka]\n[Rules \"pits=9, seeds=9, rounds=20\"]\n{}", moves.join(" "));
    let id = text(&server.api("POST", "/matches/import").body(record).by(&server.guest("Ana").await).await.ok()["id"]);
    let path = format!("/matches/{id}/positions");

    let mut stalled = Vec::new();
    for _ in 0..4 {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_recv_buffer_size(4096).unwrap();
        let mut stream = socket.connect(server.address).await.unwrap();
        stream.write_all(format!("GET /api/v1{path} HTTP/1.1\r\nHost: test\r\n\r\n").as_bytes()).await.unwrap();
        stream.read_u8().await.unwrap();
        stalled.push(stream);
    }
    let whole = server.get(&path).await;
    assert!(whole.text.len() > 500_000, "the kernel's buffers take all of {} bytes", whole.text.len());
    let positions = whole.ok()["positions"].as_array().unwrap().clone();
    assert!(positions.iter().map(|standing| standing["ply"].as_u64().unwrap()).eq(0..=moves.len() as u64));
    assert_eq!(positions[moves.len()], server.get(&format!("{path}/{}", moves.len())).await.ok());
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn searches_that_stall_leave_connections_to_the_games() {
    stall("totals", async |server| format!("/players/{}/totals", server.guest("Ana").await.id)).await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn views_of_a_tournament_that_stall_leave_connections_to_the_games() {
    stall("tournament_rounds", async |server| Cup::create(server, json!({})).await.path("")).await;
}

/// Fifty clients each ask for a path of their own that needs this table, while it is locked.
async fn stall(table: &str, path: impl AsyncFn(&Server) -> String) {
    let database = Database::postgres().await;
    let server = Server::start_with(&database, &["--trusted-proxies", "127.0.0.0/8"]).await;
    let mut locker = PgConnection::connect(&database.url).await.unwrap();
    let paths = join_all((0..50).map(|_| path(&server))).await;
    sqlx::raw_sql(AssertSqlSafe(format!("BEGIN; LOCK TABLE {table}"))).execute(&mut locker).await.unwrap();
    let search = |client: usize| server.get(&paths[client]).header("x-forwarded-for", &format!("127.1.0.{client}"));
    let stalled =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    let neighbour = async {
        eventually("a search to stall", async || (numbers(&database, stalled).await[0] > 1).then_some(())).await;
        server.table(json!({"game": "kalah"})).await.play_any().await;
        assert!(numbers(&database, stalled).await[0] <= 2);
        locker.close().await.unwrap();
    };
    tokio::join!(join_all((0..paths.len()).map(|client| search(client).into_future())), neighbour);
}
