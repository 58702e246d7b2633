//! Limits, origins, proxies and timeouts.

mod bots;
mod counts;
mod storage;

use futures_util::{StreamExt, future::join_all, stream};
use serde_json::json;
use sqlx::{Connection, Executor, SqliteConnection};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use tokio_tungstenite::{connect_async, tungstenite::client::IntoClientRequest};

use crate::support::{Answer, Database, PATIENCE, Server, eventually, pause};

#[tokio::test]
async fn two_hundred_pupils_behind_one_address_arrive_and_play() {
    let server = Server::start(&Database::sqlite()).await;
    let games =
        (0..100).map(async |_| server.table(json!({"game": "kalah", "rules": {"pits": 3}})).await.play_out().await);
    assert!(join_all(games).await.iter().all(|result| result["reason"] == "score"));
    assert_eq!(server.metric("rate_limited_total").await, 0.0);
}

#[tokio::test]
async fn rooms_spectators_and_sockets_are_counted() {
    let flags = ["--max-open-rooms", "2", "--max-spectators", "1"];
    let server = Server::start_with(&Database::sqlite(), &flags).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    let (id, ana) = (table.id.clone(), table.guests[0].clone());
    server.open_room(&ana, json!({"game": "kalah"})).await;
    let refusal = server.post("/rooms", json!({"game": "kalah"})).by(&ana).await;
    refusal.assert_refused(429, "rate_limited", "2 unfinished games");
    assert_eq!(refusal.headers["retry-after"], "6");
    table.act(0, json!({"type": "abort"})).await;
    server.open_room(&ana, json!({"game": "kalah"})).await;

    let (spectator, mut next) = (server.watch(&id).await, server.connect(&id).await);
    next.assert_refuses(json!({"type": "watch"}), "rate_limited", "spectators").await;
    drop(spectator);
    eventually("a free place", async || (next.ask(json!({"type": "watch"})).await["type"] == "joined").then_some(()))
        .await;

    let _tabs = join_all((1..128).map(|_| server.join(&id, &ana))).await;
    let join = json!({"type": "join", "token": ana.token});
    server.connect(&id).await.assert_refuses(join, "rate_limited", "sockets of this player").await;

    let unlimited = Server::start_with(&Database::sqlite(), &[&flags[..], &["--no-rate-limits"]].concat()).await;
    let ana = unlimited.guest("Ana").await;
    let ids = join_all((0..150).map(|_| unlimited.open_room(&ana, json!({"game": "kalah"})))).await;
    join_all([unlimited.watch(&ids[0]), unlimited.watch(&ids[0])]).await;
}

#[tokio::test]
async fn a_flood_is_refused_frame_by_frame_while_others_play() {
    let server = Server::start(&Database::sqlite()).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    let mut flooder = server.watch(&table.id).await;
    for id in 0..600 {
        flooder.send(json!({"type": "ping", "id": id})).await;
    }
    assert_eq!(table.play_out().await["reason"], "score");
    let last = flooder.until(|frame| frame["code"] == "rate_limited" && frame["id"].as_u64() > Some(500)).await;
    assert!(last["retry_after_ms"].as_u64() > Some(0));
    eventually("the flood to be forgiven", async || {
        (flooder.ask(json!({"type": "ping"})).await["type"] == "pong").then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_server_that_is_behind_refuses_new_rooms_until_it_has_caught_up() {
    let server = Server::start(&Database::sqlite()).await;
    let mut tabs = Vec::new();
    for _ in 0..3 {
        let table = server.table(json!({"game": "kalah", "rules": {"pits": 12, "seeds": 12}})).await;
        tabs.push(join_all((0..120).map(|tab| server.join(&table.id, &table.guests[tab % 2]))).await);
    }
    let ana = server.guest("Ana").await;
    let open = async || server.post("/rooms", json!({"game": "kalah"})).by(&ana).await;

    // Every tab sends its room's next move, and they all wait for a database that someone else has locked.
    let refusal = eventually("a refusal", async || {
        let mut other = SqliteConnection::connect(&server.database.url).await.unwrap();
        other.execute("BEGIN IMMEDIATE").await.unwrap();
        for tab in tabs.iter_mut().flatten() {
            let legal = &tab.state["legal"][tab.state["to_move"][0].as_u64().unwrap() as usize];
            tab.send(tab.move_frame(legal[0].as_str().unwrap())).await;
            tab.send(json!({"type": "ping"})).await;
        }
        pause(3000).await;
        other.close().await.unwrap();
        let mut refusal = None;
        for _ in 0..10 {
            refusal = refusal.or(Some(open().await).filter(|answer| answer.status == 429));
            pause(100).await;
        }
        join_all(tabs.iter_mut().flatten().map(|tab| tab.until(|frame| frame["type"] == "pong"))).await;
        refusal
    });
    refusal.await.assert_refused(429, "rate_limited", "too busy for new games");
    for tab in tabs.iter_mut().flatten().filter(|tab| tab.state["turn"] == 0) {
        assert!(tab.frames.iter().any(|frame| frame["type"] == "error"), "a move was lost in silence");
        tab.send(tab.move_frame("1")).await;
        tab.until(|state| state["turn"].as_u64() > Some(0)).await;
    }
    eventually("a room", async || (open().await.status == 201).then_some(())).await;
}

/// Asks for exports, which are limited by address, until one is refused.
async fn exhaust(server: &Server, forwarded_for: impl Fn(usize) -> String) -> Option<Answer> {
    let ask = |index| server.get("/matches/export").header("X-Forwarded-For", &forwarded_for(index)).into_future();
    stream::iter(0..400).map(ask).buffered(8).filter(|answer| std::future::ready(answer.status != 200)).next().await
}

#[tokio::test]
async fn forwarded_addresses_are_believed_only_from_named_proxies() {
    let everyone_differs = |index: usize| format!("203.0.{}.{}", index / 200, index % 200);
    let direct = Server::start(&Database::sqlite()).await;
    exhaust(&direct, everyone_differs).await.unwrap().assert_refused(429, "rate_limited", "this address");

    let proxied = Server::start_with(&Database::sqlite(), &["--trusted-proxies", "127.0.0.0/8, 198.51.100.7"]).await;
    assert!(exhaust(&proxied, everyone_differs).await.is_none());
    // Only the entry that the proxies wrote counts, not what the client put before it.
    assert!(exhaust(&proxied, |index| format!("{}, 192.0.2.1, 198.51.100.7", everyone_differs(index))).await.is_some());
}

#[tokio::test]
async fn other_sites_are_refused_unless_the_host_allows_them() {
    let flags = ["--allowed-origins", "https://Friend.example/", "--public-url", "https://games.example:443"];
    let (default, open) =
        (Server::start(&Database::sqlite()).await, Server::start_with(&Database::sqlite(), &flags).await);
    for (server, origin, is_allowed) in [
        (&default, default.url.as_str(), true),
        (&default, "https://friend.example", false),
        (&default, "null", false),
        (&open, "https://friend.example", true),
        (&open, "https://games.example", true),
        (&open, "https://friend.example.evil.example", false),
    ] {
        let answer = server.post("/guests", json!({})).header("Origin", origin).await;
        assert_eq!(answer.status, if is_allowed { 201 } else { 403 }, "{origin}");
        let is_shared = answer.headers.contains_key("access-control-allow-origin");
        assert_eq!(is_shared, is_allowed && origin == "https://friend.example");
        let mut request =
            server.socket_url(&uuid::Uuid::nil().to_string()).replacen("http", "ws", 1).into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        assert_eq!(connect_async(request).await.is_ok(), is_allowed, "{origin}");
    }
    let preflight = open.api("OPTIONS", "/rooms").header("Origin", "https://friend.example");
    let preflight = preflight
        .header("Access-Control-Request-Method", "POST")
        .header("Access-Control-Request-Headers", "authorization");
    assert_eq!(preflight.await.headers["access-control-allow-headers"], "authorization");
}

#[tokio::test]
async fn silence_times_out() {
    let server = Server::start(&Database::sqlite()).await;
    let id = server.open_room(&server.guest("Ana").await, json!({"game": "kalah"})).await;
    let stall = async |start: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(server.address).await.unwrap(), String::new());
        stream.write_all(start.as_bytes()).await.unwrap();
        tokio::time::timeout(PATIENCE, stream.read_to_string(&mut answer)).await.expect("it stayed open").ok();
        answer
    };
    let mut mute = server.connect(&id).await;
    let (_, _, half_a_body, refusal) = tokio::join!(
        stall(""),
        stall("GET /healthz HTTP/1.1\r\nHo"),
        stall("POST /api/v1/guests HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{"),
        mute.next(),
    );
    assert!(half_a_body.starts_with("HTTP/1.1 408"), "{half_a_body}");
    assert_eq!(refusal["detail"], "no join or watch came in time");
    assert_eq!(mute.try_next().await, None);
}

#[tokio::test]
async fn heartbeats_keep_the_living_and_find_the_dead() {
    let server = Server::start_with(&Database::sqlite(), &["--heartbeat", "1s"]).await;
    let table = server.table(json!({"game": "kalah"})).await;
    let [mut alive, _half_open] = table.sockets;
    alive.until(|frame| frame["connected"] == json!([true, false])).await;
    tokio::select! {
        () = pause(2000) => {}
        frame = alive.next() => panic!("{frame}"),
    }
    assert_eq!(server.join(&table.id, &table.guests[1]).await.frames[0]["seat"], 1);
    assert_eq!(alive.ask(alive.move_frame("1")).await["turn"], 1);
}
