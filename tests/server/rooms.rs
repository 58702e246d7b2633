//! Seats, moves and resends.

use futures_util::future::join_all;
use melonpit::rules::GameKind;
use serde_json::{Value, json};

use crate::support::{Database, Server, Table, eventually};

on_both_databases!(
    lists_follow_a_game_without_replaying_it,
    a_game_runs_as_the_protocol_says,
    every_game_is_played_watched_and_kept,
    a_seat_belongs_to_a_player,
    a_resend_is_safe_when_the_same_pit_is_legal_again,
    a_secret_choice_survives_and_stays_secret,
    twenty_reach_for_one_seat,
    a_key_opens_one_room,
);

async fn a_game_runs_as_the_protocol_says(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo) = (server.guest("Ana").await, server.guest("Bo").await);
    let id = server.open_room(&ana, json!({"game": "kalah"})).await;
    let mut first = server.connect(&id).await;
    let joined = first.ask(json!({"type": "join", "token": ana.token})).await;
    assert_eq!((&joined["type"], &joined["seat"]), (&json!("joined"), &json!(0)));
    let waiting = first.try_next().await.unwrap();
    assert_eq!(json!([waiting["status"], waiting["to_move"], waiting["legal"]]), json!(["waiting", [], [[], []]]));
    first.assert_refuses(first.move_frame("3"), "not_playing", "a seat is still free").await;

    let mut second = server.join(&id, &bo).await;
    assert_eq!(first.next_state().await, second.state);
    second.assert_refuses(second.move_frame("3"), "not_your_turn", "not your turn").await;
    assert_eq!(
        first.ask(first.move_frame("3")).await,
        json!({
            "type": "state", "seq": 2, "turn": 1, "status": "playing",
            "position": {"pits": [[4, 4, 0, 5, 5, 5], [4, 4, 4, 4, 4, 4]], "stores": [1, 0]},
            "to_move": [0], "legal": [["1", "2", "4", "5", "6"], []], "result": null, "clocks_ms": null,
            "players": [{"id": ana.id, "name": "Ana"}, {"id": bo.id, "name": "Bo"}],
            "ply": 1, "last": [{"seat": 0, "move": "3"}],
            "steps": [
                {"step": "lift", "seat": 0, "hole": 2, "count": 4},
                {"step": "drop", "seat": 0, "holes": [3, 4, 5, 6]},
                {"step": "again", "seat": 0},
            ],
            "may": [["abort", "takeback"], ["abort"]], "claim_aborts": true,
        })
    );
    assert_eq!(
        first.ask(json!({"type": "move", "turn": 1, "move": "3", "id": "x7"})).await,
        json!({"type": "error", "code": "illegal_move", "detail": "pit 3 is empty", "id": "x7"})
    );
    for turn in [-1, 0, 2] {
        first.assert_refuses(json!({"type": "move", "turn": turn, "move": "1"}), "stale_turn", "it is turn 1").await;
    }

    let mut spectator = server.watch(&id).await;
    assert_eq!(spectator.frames[0], json!({"type": "joined", "seat": null, "setup": joined["setup"]}));
    spectator.assert_refuses(json!({"type": "resign"}), "forbidden", "spectator").await;
    let end = first.ask(json!({"type": "resign"})).await;
    assert_eq!(end["result"], json!({"winner": 1, "reason": "resignation"}));
    assert_eq!(json!([end["status"], end["turn"], end["to_move"], end["legal"]]), json!(["finished", 1, [], [[], []]]));
    assert_eq!(spectator.next_state().await, end);
    first.assert_refuses(first.move_frame("1"), "not_playing", "over").await;
    assert_eq!(first.ask(json!({"type": "move", "turn": 0, "move": "3"})).await, end);
}

async fn every_game_is_played_watched_and_kept(database: Database) {
    let mut server = Server::start(&database).await;
    let mut played = Vec::new();
    for game in GameKind::ALL.iter().map(|game| game.name()) {
        let mut table = server.table(json!({"game": game})).await;
        let mut spectator = server.watch(&table.id).await;
        let result = table.play_out().await;
        let mut moves = Vec::<Value>::new();
        while spectator.state["result"].is_null() {
            let before = spectator.state.clone();
            let state = spectator.next_state().await;
            assert_eq!(state["seq"], before["seq"].as_u64().unwrap() + 1);
            if state["turn"] != before["turn"] {
                moves.extend(state["last"].as_array().unwrap().iter().cloned());
            }
        }
        played.push((table.id, json!(moves), result));
    }
    server.restart().await;
    for (id, moves, result) in played {
        let stored = server.get(&format!("/matches/{id}")).await.ok();
        assert_eq!((&stored["moves"], &stored["result"]), (&moves, &result));
    }
}

async fn a_seat_belongs_to_a_player(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo, cy) = (server.guest("Ana").await, server.guest("Bo").await, server.guest("Cy").await);
    let id = server.open_room(&ana, json!({"game": "kalah", "seat": 1})).await;
    let tabs = join_all([server.join(&id, &ana), server.join(&id, &ana), server.join(&id, &ana)]).await;
    assert!(tabs.iter().all(|tab| tab.frames[0]["seat"] == 1 && tab.state["status"] == "waiting"));

    let mut sitter = server.watch(&id).await;
    let joined = sitter.ask(json!({"type": "join", "token": bo.token})).await;
    assert_eq!((&joined["type"], &joined["seat"]), (&json!("joined"), &json!(0)));
    assert_eq!(sitter.next_state().await["status"], "playing");
    sitter.assert_refuses(json!({"type": "join", "token": ana.token}), "forbidden", "another player's").await;
    drop(sitter);

    let mut late = server.connect(&id).await;
    late.assert_refuses(json!({"type": "join", "token": cy.token}), "room_full", "both seats").await;
    late.assert_refuses(json!({"type": "join", "token": bo.id}), "unauthorized", "token").await;
    assert_eq!(late.ask(json!({"type": "watch"})).await["type"], "joined");
    assert_eq!(server.join(&id, &bo).await.frames[0]["seat"], 0);
}

async fn a_resend_is_safe_when_the_same_pit_is_legal_again(database: Database) {
    let mut server = Server::start(&database).await;
    // Pit 3 laps the board, refills itself and ends in the store.
    let position = json!({"pits": [[1, 1, 8], [1, 1, 1]], "stores": [0, 0]});
    let mut table =
        server.table(json!({"game": "kalah", "rules": {"pits": 3}, "start": {"position": position, "seat": 0}})).await;
    let frame = table.sockets[0].move_frame("3");
    let mut other_tab = server.join(&table.id, &table.guests[0]).await;
    tokio::join!(table.sockets[0].send(frame.clone()), other_tab.send(frame.clone()));
    let after = table.sockets[1].next_state().await;
    assert_eq!(after["legal"][0], json!(["1", "2", "3"]));
    assert_eq!(other_tab.next_state().await, after);

    server.restart().await;
    table.rejoin(&server).await;
    assert_eq!(table.sockets[0].ask(frame.clone()).await, after);
    table.sockets[1].assert_refuses(frame, "stale_turn", "turn 0").await;
    assert_eq!(server.get(&format!("/matches/{}", table.id)).await.ok()["moves"], json!([{"seat": 0, "move": "3"}]));
}

async fn a_secret_choice_survives_and_stays_secret(database: Database) {
    let mut server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "sungka"})).await;
    assert_eq!(table.state()["to_move"], json!([0, 1]));
    let own = table.play(1, "4").await;
    assert_eq!(json!([own["secret"], own["turn"], own["to_move"]]), json!(["4", 0, [0]]));
    assert_eq!(table.state().get("secret"), None);

    server.restart().await;
    table.rejoin(&server).await;
    assert_eq!(table.sockets[1].state, own);
    assert_eq!(table.sockets[1].ask(json!({"type": "move", "turn": 0, "move": "4"})).await, own);
    table.sockets[1]
        .assert_refuses(json!({"type": "move", "turn": 0, "move": "5"}), "not_your_turn", "can't be changed")
        .await;
    let shown = table.play(0, "2").await;
    assert_eq!(json!([shown["turn"], shown["last"]]), json!([1, [{"seat": 1, "move": "4"}, {"seat": 0, "move": "2"}]]));
}

async fn twenty_reach_for_one_seat(database: Database) {
    let server = Server::start(&database).await;
    let id = server.open_room(&server.guest("Ana").await, json!({"game": "kalah"})).await;
    let rivals = join_all((0..20).map(async |_| (server.guest("").await, server.connect(&id).await))).await;
    let reach = rivals
        .into_iter()
        .map(async |(guest, mut socket)| (socket.ask(json!({"type": "join", "token": guest.token})).await, guest));
    let (seated, refused): (Vec<_>, Vec<_>) =
        join_all(reach).await.into_iter().partition(|(answer, _)| answer["type"] == "joined");
    assert_eq!(seated.len(), 1);
    assert!(refused.iter().all(|(answer, _)| answer["code"] == "room_full"));
    assert_eq!(server.get(&format!("/matches/{id}")).await.ok()["players"][1]["id"], seated[0].1.id);
}

async fn a_key_opens_one_room(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo) = (server.guest("Ana").await, server.guest("Bo").await);
    let open =
        async |guest, game| server.post("/rooms", json!({"game": game})).by(guest).header("Idempotency-Key", "k").await;
    let answers: Vec<Value> =
        join_all((0..8).map(|_| open(&ana, "kalah"))).await.into_iter().map(|answer| answer.ok()).collect();
    assert!(answers.iter().all(|answer| *answer == answers[0]));
    assert_eq!(server.get("/me/rooms").by(&ana).await.ok()["rooms"].as_array().unwrap().len(), 1);
    assert_ne!(open(&bo, "kalah").await.ok()["id"], answers[0]["id"]);
    open(&ana, "sungka").await.assert_refused(400, "bad_request", "different request");
}

#[tokio::test]
async fn one_of_a_crowd_can_take_the_free_seat() {
    let server = Server::start(&Database::sqlite()).await;
    let (ana, bo) = (server.guest("Ana").await, server.guest("Bo").await);
    let id = server.open_room(&ana, json!({"game": "kalah", "seat": 1})).await;
    let mut crowd = join_all((0..50).map(|_| server.watch(&id))).await;
    let mut last = server.watch(&id).await;
    assert_eq!(last.ask(json!({"type": "join", "token": bo.token})).await["seat"], 0);
    assert_eq!(last.next_state().await["seq"], 1);
    assert_eq!(last.ask(last.move_frame("1")).await["seq"], 2);
    for spectator in &mut crowd {
        assert_eq!(spectator.next_state().await["seq"], 1);
        assert_eq!(spectator.next_state().await, last.state);
    }
    drop(crowd);
    last.until(|presence| presence["spectators"] == 0).await;
}

#[tokio::test]
async fn an_idle_room_leaves_memory_and_comes_back() {
    let server = Server::start(&Database::sqlite()).await;
    let mut table = server.table(json!({"game": "watermelon"})).await;
    let state = table.play(0, " U ").await;
    let (id, guest) = (table.id.clone(), table.guests[0].clone());
    assert_eq!(server.metric("rooms_in_memory").await, 1.0);
    drop(table);
    eventually("the room to leave memory", async || (server.metric("rooms_in_memory").await == 0.0).then_some(()))
        .await;
    assert_eq!(server.join(&id, &guest).await.state, state);
}

async fn lists_follow_a_game_without_replaying_it(database: Database) {
    let server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "sungka", "public": true})).await;
    let listed = async |table: &Table| {
        let (public, own) = (server.get("/rooms").await.ok(), server.get("/me/rooms").by(&table.guests[1]).await.ok());
        assert_eq!(public, own);
        public["rooms"][0]["to_move"].clone()
    };
    for _ in 0..8 {
        assert_eq!(listed(&table).await, table.state()["to_move"]);
        table.play_any().await;
    }
    // A replay would fail on this.
    database.execute("UPDATE events SET body = 'unread' WHERE seq = 3").await;
    assert_eq!(listed(&table).await, table.state()["to_move"]);
}
