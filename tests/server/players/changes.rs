//! A rename, a deletion, a ban and a block, made through one node or by the host, and seen through the other.

use std::time::Duration;

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{Nodes, PASSWORD, text};
use crate::support::{Database, Guest, Server, Socket, eventually};

on_both_databases!(
    a_new_name_reaches_all_that_is_open,
    no_rematch_follows_a_deletion_a_ban_or_a_block,
    a_ban_clears_a_player_from_view_until_it_is_lifted,
    a_banned_player_s_offer_and_chat_leave_the_inbox,
    a_deleted_player_can_not_be_entered_again,
    a_deletion_that_races_a_new_game_leaves_none_behind,
);

async fn assert_refuses(socket: &mut Socket, frame: Value, cause: &str) {
    socket.send(frame).await;
    let refusal = socket.hear("error").await;
    assert_eq!((&refusal["code"], &refusal["cause"]), (&json!("forbidden"), &json!(cause)), "{refusal}");
    assert!(!refusal.to_string().contains("block"), "{refusal}");
}

async fn a_new_name_reaches_all_that_is_open(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let mut table = there.table(json!({"game": "kalah"})).await;
    let [ana, bo] = table.guests.clone();
    let mut spectator = there.watch(&table.id).await;
    let mut own_events = there.listen(&ana, None).await;
    there.open_room(&ana, json!({"game": "kalah", "public": true})).await;
    let mut lobby = there.event_socket().await;
    lobby.send(json!({"type": "watch_lobby"})).await;
    let cup = there.cup(&bo, &[&ana]).await;
    let chat = format!("/rooms/{}/chat", table.id);
    there.post(&chat, json!({"text": "Hi"})).by(&ana).await.ok();

    for (name, is_by_host) in [("Anabel", false), ("Polite", true)] {
        let version = there.get(&cup).await.ok()["version"].clone();
        match is_by_host {
            true => here.host_runs(&["players", "rename", &ana.id, name]).await,
            false => drop(here.api("PATCH", "/me").json(json!({"name": name})).by(&ana).await.ok()),
        }
        assert_eq!(table.sockets[1].hear("players").await["players"][0]["name"], name);
        assert_eq!(spectator.hear("players").await["players"][0]["name"], name);
        assert_eq!(own_events.hear("player").await["player"], json!({"id": ana.id, "name": name}));
        lobby.until(|frame| frame["games"][0]["room"]["players"][0]["name"] == name).await;
        let followed = there.get(&format!("{cup}?after={version}")).await.ok();
        assert_eq!(followed["standings"][0]["player"]["name"], name);
        assert_ne!(followed["version"], version);
    }
    table.sockets[0].hear("chat_changed").await;
    assert_eq!(there.get(&chat).by(&bo).await.ok()["lines"][0]["from"]["name"], "Polite");

    let seq = spectator.state["seq"].as_u64().unwrap();
    table.sockets[1].send(json!({"type": "resign"})).await;
    let ended = spectator.hear("state").await;
    assert_eq!((&ended["seq"], &ended["players"][0]["name"]), (&json!(seq + 1), &json!("Polite")));
}

async fn no_rematch_follows_a_deletion_a_ban_or_a_block(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let bo = here.account("Bo").await;
    let offer = json!({"type": "offer", "kind": "rematch"});
    for change in ["deletion", "ban", "block"] {
        let ana = here.account(change).await;
        let mut table = there.rated_win(&ana, &bo).await;
        table.act(0, offer.clone()).await;
        let block = format!("/me/blocks/{}", ana.id);
        match change {
            "deletion" => drop(here.api("DELETE", "/me").json(json!({"password": PASSWORD})).by(&ana).await.ok()),
            "ban" => here.host_runs(&["players", "ban", change]).await,
            _ => drop(here.api("PUT", &block).json(json!({"level": "block"})).by(&bo).await.ok()),
        }
        // Before the other node can have heard of it.
        assert_refuses(&mut table.sockets[1], json!({"type": "accept", "kind": "rematch"}), "no_rematch").await;
        let shown = table.sockets[0].hear("state").await;
        assert_eq!((&shown["offers"], &shown["may"]), (&Value::Null, &json!([[], []])), "{change}");
        assert_eq!(there.get("/me/rooms").by(&bo).await.ok()["rooms"], json!([]));
        if change == "block" {
            assert_refuses(&mut table.sockets[0], offer.clone(), "no_rematch").await;
            assert_eq!(here.watch(&table.id).await.state["may"], json!([[], []]));
            here.api("DELETE", &block).by(&bo).await.ok();
            assert_eq!(table.sockets[0].hear("players").await["may"], json!([["rematch"], ["rematch"]]));
            table.sockets[0].send(offer.clone()).await;
            table.sockets[0].hear("state").await;
            table.sockets[1].send(offer.clone()).await;
            table.sockets[1].until(|frame| frame["rematch"].is_string()).await;
        }
    }
}

async fn a_ban_clears_a_player_from_view_until_it_is_lifted(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let mut table = there.table(json!({"game": "kalah"})).await;
    let [ana, bo] = table.guests.clone();
    let chat = format!("/rooms/{}/chat", table.id);
    there.post(&chat, json!({"text": "Rude"})).by(&ana).await.ok();
    there.open_room(&ana, json!({"game": "kalah", "public": true})).await;
    let invitation = there.open_room(&ana, json!({"game": "kalah"})).await;
    there.cup(&ana, &[]).await;
    let cup = there.cup(&bo, &[&ana, &bo]).await;
    let mut events = there.listen(&ana, None).await;
    let shown = async || {
        let mut counts = Vec::new();
        for (path, list) in
            [("/lobby", "games"), ("/rooms", "rooms"), ("/tournaments", "tournaments"), (&chat, "lines")]
        {
            counts.push(there.get(path).by(&bo).await.ok()[list].as_array().unwrap().len());
        }
        counts
    };
    assert_eq!(shown().await, [1, 1, 2, 1]);

    here.host_runs(&["players", "ban", &ana.id]).await;
    let join = json!({"type": "join", "token": bo.token});
    assert_refuses(&mut there.connect(&invitation).await, join, "seat_not_open").await;
    assert_eq!(shown().await, [0, 0, 1, 0]);
    assert_eq!(events.hear("error").await["cause"], "banned");
    table.sockets[1].hear("chat_changed").await;
    let is_withdrawn = async || (there.get(&cup).await.ok()["standings"].as_array().unwrap().len() == 1).then_some(());
    eventually("the withdrawal", is_withdrawn).await;

    here.host_runs(&["players", "unban", &ana.id]).await;
    assert_eq!(shown().await, [1, 1, 2, 1]);
    assert_eq!(there.join(&invitation, &bo).await.state["status"], "playing");
}

async fn a_banned_player_s_offer_and_chat_leave_the_inbox(database: Database) {
    let mut server = Server::start(&database).await;
    let mut finished = server.table(json!({"game": "kalah"})).await;
    let [ana, bo] = finished.guests.clone();
    finished.act(0, json!({"type": "resign"})).await;
    finished.act(0, json!({"type": "offer", "kind": "rematch"})).await;
    server.post(&format!("/rooms/{}/chat", finished.id), json!({"text": "Again?"})).by(&ana).await.ok();
    // No room is in memory now.
    server.restart().await;
    let mut inbox = server.event_socket().await;
    inbox.send(json!({"type": "listen", "token": bo.token, "inbox": true})).await;
    assert_eq!(inbox.hear("inbox_room").await["room"]["unread"], 1);

    server.host_runs(&["players", "ban", &ana.id]).await;
    assert_eq!(inbox.hear("inbox_room_gone").await["room"], finished.id);
}

async fn a_deleted_player_can_not_be_entered_again(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let [ana, bo, cy] = [here.guest("Ana").await, here.guest("Bo").await, here.guest("Cy").await];
    let cup = here.cup(&cy, &[&ana, &bo, &cy]).await;
    here.post(&format!("{cup}/start"), json!({})).by(&cy).await.ok();
    here.api("DELETE", "/me").json(json!({})).by(&ana).await.ok();
    let again = there.post(&format!("{cup}/entrants"), json!({"player": ana.id})).by(&cy).await;
    again.assert_refused(403, "forbidden", "deleted");
    let standings = there.get(&cup).await.ok()["standings"].clone();
    let placing = standings.as_array().unwrap().iter().find(|placing| placing["player"]["id"] == ana.id).unwrap();
    assert_eq!((&placing["withdrawn"], &placing["player"]["name"]), (&json!(true), &json!("Anonymous")));
}

/// Prepares one way in which a game with `leaver` can begin, and gives the step that begins it.
async fn last_step<'a>(
    way: usize,
    server: &'a Server,
    leaver: &'a Guest,
    other: &'a Guest,
) -> futures_util::future::LocalBoxFuture<'a, ()> {
    let kalah = json!({"game": "kalah"});
    let post = |path: String, body, by| Box::pin(async move { drop(server.post(&path, body).by(by).await) });
    let send = |mut socket: Socket, frame| {
        Box::pin(async move {
            socket.send(frame).await;
            socket.until(|frame| frame["type"] == "error" || frame["type"] == "state").await;
        })
    };
    // The node remembers the token, and so takes it for a moment after the deletion.
    server.get("/me").by(leaver).await.ok();
    match way {
        0 => {
            let made = server.post("/challenges", json!({"to": other.id, "game": "kalah"})).by(leaver).await.ok();
            post(format!("/challenges/{}/accept", text(&made["id"])), json!({}), other)
        }
        1 => {
            let mut table = server.table_for([leaver.clone(), other.clone()], kalah).await;
            table.act(0, json!({"type": "resign"})).await;
            table.act(0, json!({"type": "offer", "kind": "rematch"})).await;
            let [_, socket] = table.sockets;
            send(socket, json!({"type": "accept", "kind": "rematch"}))
        }
        2 => {
            let room = server.open_room(other, kalah).await;
            send(server.connect(&room).await, json!({"type": "join", "token": leaver.token}))
        }
        3 => post("/rooms".to_owned(), json!({"game": "kalah", "bot": 1}), leaver),
        _ => post(format!("{}/start", server.cup(other, &[leaver, other]).await), json!({}), other),
    }
}

async fn a_deletion_that_races_a_new_game_leaves_none_behind(database: Database) {
    let nodes = Nodes::start(&database, &["--no-rate-limits"]).await;
    let [here, there] = nodes.both();
    let mut rng = StdRng::seed_from_u64(14);
    let other = there.guest("Bo").await;
    for round in 0..50 {
        let leaver = here.guest("Ana").await;
        let begin = last_step(round % 5, there, &leaver, &other).await;
        let [begin_after, delete_after] = [12, 6].map(|most| Duration::from_millis(rng.random_range(0..most)));
        let begin = async {
            sleep(begin_after).await;
            begin.await;
        };
        let delete = async {
            sleep(delete_after).await;
            here.api("DELETE", "/me").json(json!({})).by(&leaver).await.ok();
        };
        tokio::join!(begin, delete);
        let id = database.id(&leaver.id);
        let left = database.number(&format!("SELECT count(*) FROM rooms WHERE player0 = {id} OR player1 = {id}")).await;
        assert_eq!(left, 0, "round {round}");
    }
    here.host_runs(&["check"]).await;
}
