use std::collections::HashMap;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Nodes, text};
use crate::{
    specs::Spec,
    support::{Database, Guest, Server, eventually, pause},
};

on_both_databases!(
    the_lobby_is_live,
    a_challenge_leads_to_a_game_and_its_turns,
    a_stream_resumes_after_a_drop,
    nobody_is_paired_twice_or_after_cancelling,
    a_lonely_seeker_is_offered_a_bot,
    a_block_keeps_two_players_apart,
);

async fn challenge(server: &Server, from: &Guest, to: &Guest) -> String {
    let made = server.post("/challenges", json!({"to": to.id, "game": "kalah", "seat": 0})).by(from).await.ok();
    format!("/challenges/{}", text(&made["id"]))
}

async fn seek(server: &Server, player: &Guest, wish: Value) -> String {
    format!("/challenges/{}", text(&server.post("/seeks", wish).by(player).await.ok()["id"]))
}

async fn the_lobby_is_live(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (ana, bo, mut lobby) = (here.guest("Ana").await, here.guest("Bo").await, there.event_socket().await);
    assert_eq!(lobby.ask(json!({"type": "watch_lobby"})).await, json!({"type": "lobby", "games": [], "pools": []}));

    here.open_room(&ana, json!({"game": "kalah"})).await;
    let id = here.open_room(&ana, json!({"game": "sungka", "public": true})).await;
    let games = lobby.next().await["games"].clone();
    assert_eq!((&games[0]["room"]["id"], &games[1]), (&json!(id), &Value::Null));
    assert_eq!(here.get("/lobby").await.ok()["games"], games);
    here.join(&id, &bo).await;
    assert_eq!(lobby.next().await["games"], json!([]));
    seek(here, &bo, json!({"game": "kalah"})).await;
    assert_eq!(lobby.next().await["pools"], json!([{"game": "kalah", "clock": null, "rated": false, "waiting": 1}]));
    lobby.assert_refuses(json!({"type": "listen", "token": "made up"}), "unauthorized", "token").await;
}

async fn a_challenge_leads_to_a_game_and_its_turns(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (ana, bo) = (here.guest("Ana").await, here.guest("Bo").await);
    let mut events = there.listen(&bo, None).await;
    let post = |body| here.post("/challenges", body).by(&ana);
    post(json!({"to": ana.id, "game": "kalah"})).await.assert_refused(400, "bad_request", "yourself");
    post(json!({"to": bo.id, "game": "kalah", "rated": true})).await.assert_refused(403, "forbidden", "accounts");

    let path = challenge(here, &ana, &bo).await;
    let heard = events.hear("challenge").await["challenge"].clone();
    assert_eq!((&heard["from"]["name"], &heard["status"]), (&json!("Ana"), &json!("open")));
    let listed = Spec::of(here, "openapi").await.check("get", "/challenges", there.get("/challenges").by(&bo).await);
    assert_eq!(listed["challenges"], json!([heard]));
    let accept = |server: &Server| server.post(&format!("{path}/accept"), json!({})).by(&bo).into_future();
    let (first, second) = tokio::join!(accept(here), accept(there));
    let room = first.ok()["room"].clone();
    assert_eq!(second.ok()["room"], room);
    assert_eq!(here.get("/me/rooms").by(&ana).await.ok()["rooms"].as_array().unwrap().len(), 1);
    let started = events.hear("game_started").await;
    assert_eq!((&started["room"], &started["seat"]), (&room, &json!(1)));

    let mut board = here.join(&text(&room), &ana).await;
    board.ask(board.move_frame("1")).await;
    assert_eq!(events.hear("your_turn").await, json!({"type": "your_turn", "room": room, "turn": 1}));
    board.ask(json!({"type": "resign"})).await;
    assert_eq!(events.hear("game_ended").await["result"], json!({"winner": 1, "reason": "resignation"}));

    let path = challenge(here, &ana, &bo).await;
    assert_eq!(here.api("DELETE", &path).by(&ana).await.ok()["status"], "cancelled");
    there.post(&format!("{path}/accept"), json!({})).by(&bo).await.assert_refused(409, "not_playing", "cancelled");
}

async fn a_stream_resumes_after_a_drop(database: Database) {
    let mut server = Server::start(&database).await;
    let (ana, bo) = (server.guest("Ana").await, server.guest("Bo").await);
    let cursor = server.listen(&ana, None).await.frames[0]["cursor"].clone();
    let declined = challenge(&server, &ana, &bo).await;
    server.api("DELETE", &declined).by(&bo).await.ok();
    let mut over = server.table_for([ana.clone(), bo.clone()], json!({"game": "kalah"})).await;
    over.act(1, json!({"type": "resign"})).await;
    let running = server.table_for([ana.clone(), bo.clone()], json!({"game": "kalah"})).await;
    challenge(&server, &bo, &ana).await;
    server.restart().await;

    let gist =
        |frame: &Value| text(if frame["type"] == "challenge" { &frame["challenge"]["status"] } else { &frame["type"] });
    let resumed = server.listen(&ana, Some(&cursor)).await.frames;
    assert_eq!(
        Vec::from_iter(resumed.iter().map(gist)),
        ["game_ended", "declined", "open", "game_started", "your_turn", "synced"]
    );
    assert_eq!((&resumed[0]["room"], &resumed[4]["room"]), (&json!(over.id), &json!(running.id)));
    let fresh = server.listen(&ana, None).await.frames;
    assert_eq!(Vec::from_iter(fresh.iter().map(gist)), ["open", "game_started", "your_turn", "synced"]);
}

async fn nobody_is_paired_twice_or_after_cancelling(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let servers = nodes.both();
    let seekers = (0..24).map(async |number| {
        let (here, there) = (servers[number % 2], servers[1 - number % 2]);
        let player = here.guest("Seeker").await;
        let events = there.listen(&player, None).await;
        // A request that is sent again, to another node, is still one seek.
        let ask = |server: &Server| {
            server.post("/seeks", json!({"game": "kalah"})).header("idempotency-key", "1").by(&player).into_future()
        };
        let (first, second) = tokio::join!(ask(here), ask(there));
        let path = format!("/challenges/{}", text(&first.ok()["id"]));
        assert!(path.ends_with(&text(&second.ok()["id"])));
        let mut is_cancelled = false;
        if number % 3 == 0 {
            pause(number as u64 * 3).await;
            is_cancelled = there.api("DELETE", &path).by(&player).await.ok()["status"] == "cancelled";
        }
        (player, is_cancelled, events)
    });
    let seekers = join_all(seekers).await;
    let waiting = async || servers[0].get("/lobby").await.ok()["pools"][0]["waiting"].as_u64().unwrap_or(0);
    let left_over = eventually("pairing", async || Some(waiting().await).filter(|count| *count < 2)).await;

    let (mut seated, mut cancelled) = (HashMap::<String, u64>::new(), 0);
    for (player, is_cancelled, _) in &seekers {
        let rooms = servers[1].get("/me/rooms").by(player).await.ok()["rooms"].as_array().unwrap().clone();
        assert!(rooms.len() <= usize::from(!is_cancelled), "{rooms:?}");
        rooms.iter().for_each(|room| *seated.entry(text(&room["id"])).or_default() += 1);
        cancelled += u64::from(*is_cancelled);
    }
    assert!(seated.values().all(|players| *players == 2));
    assert_eq!(2 * seated.len() as u64 + cancelled + left_over, 24);
}

async fn a_lonely_seeker_is_offered_a_bot(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (ana, bo, cy) = (here.guest("Ana").await, here.guest("Bo").await, here.guest("Cy").await);
    let mut events = there.listen(&ana, None).await;
    let replaced = seek(here, &ana, json!({"game": "kalah"})).await;
    let path = seek(there, &ana, json!({"game": "kalah"})).await;
    assert_eq!(here.get(&replaced).by(&ana).await.ok()["status"], "cancelled");
    let unattended = seek(here, &bo, json!({"game": "kalah", "clock": {"initial_s": 60}})).await;
    seek(here, &cy, json!({"game": "sungka"})).await;

    // Eleven seconds pass.
    database.execute("UPDATE challenges SET created_at = created_at - 11000, expires_at = expires_at - 11000").await;
    assert_eq!(events.until(|frame| frame["challenge"]["bot"].is_number()).await["challenge"]["bot"], 3);
    database.execute("UPDATE challenges SET expires_at = expires_at - 10000").await;
    eventually("expiry", async || (here.get(&unattended).by(&bo).await.ok()["status"] == "expired").then_some(()))
        .await;

    here.post(&format!("{path}/accept"), json!({})).by(&ana).await.ok();
    let started = events.hear("game_started").await;
    assert_eq!(started["summary"]["players"][1 - started["seat"].as_u64().unwrap() as usize]["name"], "Bot 3");
}

async fn a_block_keeps_two_players_apart(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo, cy) = (server.guest("Ana").await, server.guest("Bo").await, server.guest("Cy").await);
    let (earlier, block) = (challenge(&server, &bo, &ana).await, format!("/me/blocks/{}", bo.id));
    server.api("PUT", &block).json(json!({"level": "block"})).by(&ana).await.ok();
    assert_eq!(server.get(&earlier).by(&bo).await.ok()["status"], "cancelled");
    assert_eq!(server.post("/challenges", json!({"to": ana.id, "game": "kalah"})).by(&bo).await.status, 403);
    let open = server.open_room(&ana, json!({"game": "kalah", "public": true})).await;
    server
        .connect(&open)
        .await
        .assert_refuses(json!({"type": "join", "token": bo.token}), "forbidden", "not open")
        .await;

    let mut events = server.listen(&cy, None).await;
    for player in [&ana, &bo, &cy] {
        seek(&server, player, json!({"game": "kalah"})).await;
    }
    events.hear("game_started").await;
    server.api("DELETE", &block).by(&ana).await.ok();
    server.join(&open, &bo).await;
}
