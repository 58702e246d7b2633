//! Rooms that begin with given moves.

use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use crate::{
    players::text,
    support::{Database, Server, Table, eventually},
};

on_both_databases!(given_moves_are_nobodys_and_outlast_a_restart_and_a_rematch);

/// As the analysis board's address writes them: `0.2_1.3`.
fn moves(written: &str) -> Value {
    let parts = written.split('_').map(|part| part.split_once('.').unwrap());
    parts.map(|(seat, mv)| json!({"seat": seat.parse::<u8>().unwrap(), "move": mv})).collect()
}

fn with_moves(setup: &Value, moves: Value) -> Value {
    let mut line = setup.clone();
    line["moves"] = moves;
    line
}

fn offer(kind: &str) -> Value {
    json!({"type": "offer", "kind": kind})
}

/// What a state must share with that of a room in which the same moves were played.
fn game_in(state: &Value) -> Value {
    ["position", "to_move", "legal", "turn", "ply", "last", "steps", "secret", "result"]
        .map(|field| state[field].clone())
        .into_iter()
        .collect()
}

#[tokio::test]
async fn a_room_goes_on_from_any_move_as_the_game_itself_did() {
    let server = Server::start_with(&Database::sqlite(), &["--no-rate-limits"]).await;
    let mut rng = StdRng::seed_from_u64(1);
    let mut rounds = Vec::new();
    for setup in [
        json!({"game": "sungka", "rules": {"pits": 5, "seeds": 2, "rounds": 2}}),
        json!({"game": "kalah", "rules": {"pits": 3, "seeds": 3, "swap": "on"}}),
    ] {
        let mut played = server.table(setup.clone()).await;
        let mut line = Vec::new();
        while played.state()["status"] == "playing" {
            let mut given = server.table_for(played.guests.clone(), with_moves(&setup, json!(line))).await;
            for seat in 0..2 {
                assert_eq!(game_in(&given.sockets[seat].state), game_in(&played.sockets[seat].state), "{line:?}");
            }
            rounds.push(played.state()["position"]["round"].clone());
            let seat = played.state()["to_move"].as_array().unwrap().choose(&mut rng).unwrap().as_u64().unwrap();
            let mv = text(played.state()["legal"][seat as usize].as_array().unwrap().choose(&mut rng).unwrap());
            assert_eq!(game_in(&given.play(seat as usize, &mv).await), game_in(&played.play(seat as usize, &mv).await));
            line.push(json!({"seat": seat, "move": mv}));
        }
    }
    assert!(rounds.contains(&json!(2)));
}

#[tokio::test]
async fn the_race_and_the_count_of_repetitions_go_on() {
    let server = Server::start(&Database::sqlite()).await;
    let mut played = server.table(json!({"game": "sungka"})).await;
    played.play(0, "2").await;
    played.play(1, "3").await;
    let mut given = server.table(json!({"game": "sungka", "moves": moves("0.2_1.3")})).await;
    for _ in 0..6 {
        assert_eq!(game_in(&given.play_any().await), game_in(&played.play_any().await));
    }

    let there_and_back = moves("0.o-s_1.m-q_0.s-o_1.q-m_0.o-s_1.m-q_0.s-o");
    let mut table =
        server.table(json!({"game": "watermelon", "rules": {"setup": "fixed"}, "moves": there_and_back})).await;
    assert_eq!(table.play(1, "q-m").await["result"], json!({"winner": null, "reason": "repetition"}));
}

async fn given_moves_are_nobodys_and_outlast_a_restart_and_a_rematch(database: Database) {
    let mut server = Server::start(&database).await;
    let room = json!({"game": "kalah", "clock": {"initial_s": 600}, "moves": moves("0.1_1.1_0.2")});
    let mut table = server.table(room).await;
    let opening = table.state().clone();
    assert_eq!(json!([opening["may"], opening["allowance_ms"]]), json!([[["abort"], ["abort"]], [null, null]]));
    let mover = opening["to_move"][0].as_u64().unwrap() as usize;
    let listed = server.get("/me/rooms").by(&table.guests[0]).await.ok();
    assert_eq!(listed["rooms"][0]["to_move"], opening["to_move"]);
    table.sockets[0].assert_refuses(offer("takeback"), "forbidden", "no move to take back").await;

    server.restart().await;
    table.rejoin(&server).await;
    table.play_any().await;
    table.sockets[1 - mover].assert_refuses(offer("takeback"), "forbidden", "no move to take back").await;
    table.act(mover, offer("takeback")).await;
    let undone = table.act(1 - mover, json!({"type": "accept", "kind": "takeback"})).await;
    for field in ["position", "ply", "last", "steps"] {
        assert_eq!(undone[field], opening[field]);
    }
    assert_eq!(json!([opening["turn"], undone["turn"]]), json!([3, 5]));
    table.sockets[mover].assert_refuses(offer("takeback"), "forbidden", "no move to take back").await;

    let last = table.play_any().await;
    table.act(0, json!({"type": "resign"})).await;
    let path = format!("/matches/{}", table.id);
    let stored = server.get(&path).await.ok();
    let line =
        json!({"game": stored["game"], "rules": stored["rules"], "start": stored["start"], "moves": stored["moves"]});
    assert_eq!(server.post("/positions", line).await.ok()["position"], last["position"]);
    let record = server.get(&format!("{path}/record")).await.text;
    let imported = server.api("POST", "/matches/import").body(record).by(&table.guests[0]).await.ok();
    assert_eq!(
        json!([stored["given_moves"], imported["given_moves"], imported["moves"]]),
        json!([3, 3, stored["moves"]])
    );

    table.act(0, offer("rematch")).await;
    let next = text(&table.act(1, offer("rematch")).await["rematch"]);
    let [first, second] = table.guests;
    assert_eq!(game_in(Table::seat(&server, next, [second, first]).await.state()), game_in(&opening));
}

#[tokio::test]
async fn a_given_secret_stays_secret_until_a_bot_has_answered_it() {
    let server = Server::start(&Database::sqlite()).await;
    let ana = server.guest("Ana").await;
    let room = json!({"game": "sungka", "moves": moves("0.2")});
    let waiting = server.open_room(&ana, room.clone()).await;
    let state = server.join(&waiting, &ana).await.state;
    assert_eq!(json!([state["status"], state["to_move"], state["secret"]]), json!(["waiting", [], "2"]));
    assert_eq!(server.watch(&waiting).await.state["secret"], Value::Null);
    let stored = server.get(&format!("/matches/{waiting}")).await.ok();
    assert_eq!(json!([stored["moves"], stored["given_moves"]]), json!([[], null]));

    let mut against_a_bot = room;
    against_a_bot["bot"] = json!(1);
    let path = format!("/matches/{}", server.open_room(&ana, against_a_bot).await);
    let answered = async || Some(server.get(&path).await.ok()).filter(|stored| stored["moves"][1].is_object());
    let stored = eventually("the bot's choice", answered).await;
    assert_eq!(json!([stored["moves"][0], stored["given_moves"]]), json!([{"seat": 0, "move": "2"}, 1]));
}

#[tokio::test]
async fn moves_that_leave_no_friendly_game_are_refused() {
    let server = Server::start(&Database::sqlite()).await;
    let ana = server.account("Ana").await;
    let last_seed = json!({"position": {"pits": [[0, 0, 1], [1, 1, 1]], "stores": [0, 0]}, "seat": 0});
    for (room, code, cause) in [
        (json!({"game": "kalah", "moves": moves("0.3_1.1")}), "illegal_move", "move 2"),
        (json!({"game": "kalah", "moves": moves("0.3"), "rated": true}), "bad_request", "can't be rated"),
        (json!({"game": "kalah", "moves": moves(&["0.1"; 3001].join("_"))}), "bad_request", "3000 moves"),
        (
            json!({"game": "kalah", "rules": {"pits": 3}, "start": last_seed, "moves": moves("0.3")}),
            "bad_request",
            "end the game",
        ),
    ] {
        let answer = server.post("/rooms", room).by(&ana).await;
        assert!(answer.json["code"] == code && text(&answer.json["detail"]).contains(cause), "{}", answer.text);
    }
}
