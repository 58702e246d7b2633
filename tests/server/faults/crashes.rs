//! The server dies.

use futures_util::future::join_all;
use rand::RngExt;
use serde_json::json;

use super::{crowd::Crowd, seeded, short_or_long};
use crate::support::{Database, Guest, Server, pause};

on_both_databases!(sigkills_amid_busy_games_lose_no_move, all_who_return_at_once_get_their_own_seats);

async fn sigkills_amid_busy_games_lose_no_move(database: Database) {
    let (mut server, mut rng) = (Server::start_with(&database, &["--no-rate-limits"]).await, seeded(1000));
    let crowd = Crowd::start(&[&server], short_or_long(6, 30)).await;
    for _ in 0..short_or_long(5, 500) {
        pause(rng.random_range(0..700)).await;
        server.restart().await;
    }
    crowd.plays_on().await;
    #[cfg(unix)]
    assert!(server.terminate().await.success());
    server.restart().await;
    crowd.assert_nothing_was_lost(&server).await;
}

/// More of them than one statement reads.
async fn all_who_return_at_once_get_their_own_seats(database: Database) {
    let mut server = Server::start_with(&database, &["--no-rate-limits"]).await;
    let hosts = join_all((0..70).map(async |number| {
        let host = server.guest(&format!("Host {number}")).await;
        (server.open_room(&host, json!({"game": "kalah"})).await, host)
    }));
    let hosts = hosts.await;
    server.restart().await;

    let mut sockets = join_all(hosts.iter().map(|(room, _)| server.connect(room))).await;
    for (socket, (_, host)) in sockets.iter_mut().zip(&hosts) {
        socket.send(json!({"type": "join", "token": host.token})).await;
    }
    let stranger = Guest { id: String::new(), token: "unknown".into() };
    assert_eq!(server.get("/me").by(&stranger).await.status, 401);
    for (number, (socket, (_, host))) in sockets.iter_mut().zip(&hosts).enumerate() {
        let joined = socket.next().await;
        assert_eq!((&joined["type"], &joined["seat"]), (&json!("joined"), &json!(0)));
        let state = socket.next_state().await;
        assert_eq!(state["players"][0]["id"], host.id);
        assert_eq!(state["players"][0]["name"], format!("Host {number}"));
    }
}
