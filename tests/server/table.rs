//! Clocks, offers, presence and expiry.

use std::time::Instant;

use serde_json::{Value, json};

use crate::support::{Database, Server, Table, eventually, pause};

on_both_databases!(
    a_flag_falls_with_the_room_out_of_memory,
    time_while_the_server_is_down_is_charged_to_nobody,
    offers_survive_a_restart,
    rematches_swap_seats_and_keep_the_score,
    a_game_can_be_claimed_only_from_someone_who_stays_away,
    the_wait_to_claim_goes_on_while_the_room_is_out_of_memory,
    time_is_given_once_and_kept,
    forgotten_rooms_expire,
);

/// A game in which seat 0's clock has just started.
pub async fn running_clock(server: &Server, seconds: u32) -> Table {
    let mut table = server.table(json!({"game": "kalah", "clock": {"initial_s": seconds}})).await;
    table.play(0, "1").await;
    table.play(1, "1").await;
    table
}

/// With what is left of the allowance.
pub fn time_left(state: &Value, seat: usize) -> i64 {
    state["clocks_ms"][seat].as_i64().unwrap() + state["allowance_ms"][seat].as_i64().unwrap_or(0)
}

pub async fn stored_result(server: &Server, id: &str) -> Value {
    let result = async || Some(server.get(&format!("/matches/{id}")).await.ok()["result"].clone());
    eventually("a result", async || result().await.filter(Value::is_object)).await
}

async fn a_flag_falls_with_the_room_out_of_memory(database: Database) {
    let mut server = Server::start(&database).await;
    let id = running_clock(&server, 2).await.id;
    server.restart().await;
    assert_eq!(stored_result(&server, &id).await, json!({"winner": 1, "reason": "timeout"}));
    assert_eq!(server.watch(&id).await.state["clocks_ms"], json!([0, 2000]));
}

async fn time_while_the_server_is_down_is_charged_to_nobody(database: Database) {
    let mut server = Server::start(&database).await;
    let began = Instant::now();
    let mut table = running_clock(&server, 600).await;
    let before = time_left(table.state(), 0);
    server.kill().await;
    pause(4000).await;
    server.restart().await;
    table.rejoin(&server).await;
    let (charged, up) = (before - time_left(table.state(), 0), began.elapsed().as_millis() as i64 - 4000);
    assert!((-1000..=up).contains(&charged), "charged {charged} ms of {up} ms in which the server was up");
    assert_eq!(table.state()["clocks_ms"][1], 600_000);
    assert_eq!(table.play(0, "2").await["turn"], 3);
}

#[tokio::test]
async fn lag_is_measured_by_the_server_and_bounded() {
    let server = Server::start(&Database::sqlite()).await;
    let mut table = server.table(json!({"game": "watermelon", "clock": {"initial_s": 600}})).await;
    // The ping that follows a join is answered only when its socket is read.
    for (socket, guest) in table.sockets.iter_mut().zip(&table.guests) {
        socket.send(json!({"type": "join", "token": guest.token})).await;
    }
    pause(3000).await;
    for socket in &mut table.sockets {
        socket.until(|frame| frame["type"] == "state").await;
        socket.ask(json!({"type": "ping"})).await;
    }
    table.play(0, "a").await;
    table.play(1, "b").await;
    let log = server.database.dump().await;
    assert!(log.contains(r#"[1,"b",[1000,1000]]"#));
    assert!(table.state()["allowance_ms"][0].as_i64().unwrap() <= 1060);
}

async fn offers_survive_a_restart(database: Database) {
    let mut server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    let after_one = table.play(0, "1").await;
    table.play(1, "1").await;
    table.act(0, json!({"type": "offer", "kind": "draw"})).await;
    table.act(1, json!({"type": "offer", "kind": "takeback"})).await;
    server.restart().await;
    table.rejoin(&server).await;
    assert_eq!(table.state()["offers"], json!([{"kind": "draw", "seat": 0}, {"kind": "takeback", "seat": 1}]));
    table.sockets[0].assert_refuses(json!({"type": "abort"}), "forbidden", "both seats have moved").await;
    table.act(0, json!({"type": "withdraw", "kind": "draw"})).await;
    table.sockets[1].assert_refuses(json!({"type": "accept", "kind": "draw"}), "forbidden", "no such offer").await;

    let undone = table.act(0, json!({"type": "accept", "kind": "takeback"})).await;
    assert_eq!(json!([undone["position"], undone["turn"], undone["offers"]]), json!([after_one["position"], 3, null]));
    table.act(1, json!({"type": "offer", "kind": "draw"})).await;
    table.act(0, json!({"type": "accept", "kind": "draw"})).await;
    let stored = server.get(&format!("/matches/{}", table.id)).await.ok();
    assert_eq!(
        json!([stored["moves"], stored["result"]]),
        json!([[{"seat": 0, "move": "1"}], {"winner": null, "reason": "agreement"}])
    );
}

async fn rematches_swap_seats_and_keep_the_score(database: Database) {
    let server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "sungka", "rules": {"pits": 5}, "clock": {"initial_s": 600}})).await;
    table.sockets[0].assert_refuses(json!({"type": "offer", "kind": "rematch"}), "forbidden", "is over").await;
    // Ana resigns from seat 0, then from seat 1, and then Bo aborts.
    for (seat, command, series) in [(0, "resign", [1.0, 0.0]), (1, "resign", [0.0, 2.0]), (1, "abort", [2.0, 0.0])] {
        table.act(seat, json!({"type": command})).await;
        table.act(0, json!({"type": "offer", "kind": "rematch"})).await;
        let next = table.act(1, json!({"type": "offer", "kind": "rematch"})).await["rematch"].clone();
        let [first, second] = table.guests;
        table = Table::seat(&server, next.as_str().unwrap().to_owned(), [second, first]).await;
        assert_eq!(table.sockets[0].frames[0]["seat"], 0);
        assert_eq!(json!([table.state()["series"], table.state()["clocks_ms"]]), json!([series, [600_000, 600_000]]));
        assert_eq!(table.state()["position"]["pits"][0], json!([7, 7, 7, 7, 7]));
    }
}

async fn a_game_can_be_claimed_only_from_someone_who_stays_away(database: Database) {
    let server = Server::start_with(&database, &["--claim-after", "1s"]).await;
    let Table { id, guests, sockets: [mut ana, old_tab] } = running_clock(&server, 600).await;
    let (new_tab, _spectator) = (server.join(&id, &guests[1]).await, server.watch(&id).await);
    // The late close of a socket that has been replaced is no leaving.
    drop(old_tab);
    let presence = ana.until(|frame| frame["spectators"] == 1).await;
    assert_eq!(
        presence,
        json!({"type": "presence", "connected": [true, true], "spectators": 1, "claim_in_ms": [null, null]})
    );
    pause(1500).await;
    ana.assert_refuses(json!({"type": "claim"}), "forbidden", "only while the opponent is gone").await;

    drop(new_tab);
    let presence = ana.until(|frame| frame["connected"] == json!([true, false])).await;
    pause(presence["claim_in_ms"][0].as_u64().unwrap()).await;
    let claimed = eventually("the claim", async || {
        Some(ana.ask(json!({"type": "claim"})).await).filter(|frame| frame["type"] == "state")
    });
    assert_eq!(claimed.await["result"], json!({"winner": 0, "reason": "abandoned"}));
}

async fn the_wait_to_claim_goes_on_while_the_room_is_out_of_memory(database: Database) {
    const WAIT: u128 = 3_600_000;
    let flags = ["--claim-after", "1h"];
    let mut server = Server::start_with(&database, &flags).await;
    let Table { id, guests, sockets: [mut ana, bo] } = running_clock(&server, 600).await;
    // So that Bo is last seen well after his last move.
    pause(2000).await;
    let before_leaving = Instant::now();
    drop(bo);
    ana.until(|frame| frame["connected"] == json!([true, false])).await;
    let after_leaving = Instant::now();
    drop(ana);
    eventually("eviction", async || (server.metric("rooms_in_memory").await == 0.0).then_some(())).await;

    let waited = async |node: &Server| {
        let presence = node.join(&id, &guests[0]).await.until(|frame| frame["type"] == "presence").await;
        WAIT - u128::from(presence["claim_in_ms"][0].as_u64().unwrap())
    };
    let other_node = if database.is_postgres() { Some(Server::start_with(&database, &flags).await) } else { None };
    for node in other_node.iter().chain([&server]) {
        let least = after_leaving.elapsed().as_millis();
        let waited = waited(node).await;
        assert!((least - 500..before_leaving.elapsed().as_millis() + 500).contains(&waited), "{waited} of {least} ms");
    }

    if other_node.is_none() {
        let stopped = Instant::now();
        server.restart().await;
        assert!(waited(&server).await <= stopped.elapsed().as_millis(), "an outage gives the whole wait again");
    }
}

async fn time_is_given_once_and_kept(database: Database) {
    let mut server = Server::start(&database).await;
    let mut table = running_clock(&server, 600).await;
    let gift = json!({"type": "give_time", "given": 0});
    let given = table.act(0, gift.clone()).await;
    assert_eq!(json!([given["clocks_ms"][1], given["more_time"]["given"]]), json!([630_000, [1, 0]]));
    server.restart().await;
    table.rejoin(&server).await;
    let resent = table.sockets[0].ask(gift).await;
    assert_eq!(json!([resent["clocks_ms"][1], resent["more_time"]["given"]]), json!([630_000, [1, 0]]));
    table.sockets[0].assert_refuses(json!({"type": "give_time", "given": -1}), "bad_request", "given must be").await;
}

#[tokio::test]
async fn someone_who_takes_the_free_seat_is_never_shown_as_gone() {
    let server = Server::start(&Database::sqlite()).await;
    let (ana, bo) = (server.guest("Ana").await, server.guest("Bo").await);
    let room = json!({"game": "kalah", "clock": {"initial_s": 600, "increment_s": 0}});
    let id = server.open_room(&ana, room).await;
    let mut host = server.join(&id, &ana).await;
    let _guest = server.join(&id, &bo).await;
    host.until(|frame| frame["connected"] == json!([true, true])).await;
    assert!(host.frames.iter().all(|frame| frame["claim_in_ms"][0].is_null()), "{:?}", host.frames);
}

#[tokio::test]
async fn players_who_drop_and_return_together_see_each_other() {
    let server = Server::start(&Database::sqlite()).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    for _ in 0..3 {
        table.sockets[1].until(|presence| presence["connected"] == json!([true, true])).await;
        let Table { id, guests, sockets } = table;
        drop(sockets);
        pause(30).await;
        table = Table::seat(&server, id, guests).await;
    }
}

#[tokio::test]
async fn a_claim_that_comes_too_soon_is_told_how_long_to_wait() {
    let server = Server::start_with(&Database::sqlite(), &["--claim-after", "1h"]).await;
    let [mut ana, bo] = running_clock(&server, 600).await.sockets;
    drop(bo);
    assert!(ana.until(|frame| frame["claim_in_ms"][0].is_u64()).await["claim_in_ms"][0].as_u64() > Some(3_000_000));
    ana.assert_refuses(json!({"type": "claim"}), "forbidden", "s more to come back").await;
}

async fn forgotten_rooms_expire(database: Database) {
    let server = Server::start_with(&database, &["--expire-invitations", "3s", "--expire-games", "3s"]).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    table.play(0, "1").await;
    table.play(1, "1").await;
    let (game, ana) = (table.id.clone(), table.guests[0].clone());
    let invitation = server.open_room(&ana, json!({"game": "kalah"})).await;
    drop(table);
    assert_eq!(stored_result(&server, &game).await, json!({"winner": 1, "reason": "abandoned"}));
    assert_eq!(stored_result(&server, &invitation).await, json!({"winner": null, "reason": "aborted"}));
    let late = json!({"type": "join", "token": server.guest("Cy").await.token});
    server.connect(&invitation).await.assert_refuses(late, "not_playing", "closed").await;
    assert_eq!(server.get("/me/rooms").by(&ana).await.ok()["rooms"], json!([]));
    assert_eq!(server.get("/matches").by(&ana).await.ok()["matches"].as_array().unwrap().len(), 1);
}
