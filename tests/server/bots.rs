//! Playing the built-in bots.

use serde_json::{Value, json};

use crate::support::{Database, Guest, Server, Socket};

on_both_databases!(a_bot_plays_every_game_to_its_end, a_bot_goes_on_after_a_kill);

async fn sit(server: &Server, room: Value) -> (String, Guest, Socket) {
    let ana = server.guest("Ana").await;
    let id = server.open_room(&ana, room).await;
    let socket = server.join(&id, &ana).await;
    (id, ana, socket)
}

fn is_to_move(state: &Value, seat: usize) -> bool {
    state["to_move"].as_array().unwrap().contains(&json!(seat))
}

/// False once the game is over.
async fn await_turn(socket: &mut Socket, seat: usize) -> bool {
    while socket.state["status"] == "playing" && !is_to_move(&socket.state, seat) {
        socket.next_state().await;
    }
    socket.state["status"] == "playing"
}

async fn play_first_legal(socket: &mut Socket, seat: usize) {
    let turn = socket.state["turn"].clone();
    socket.send(socket.move_frame(socket.state["legal"][seat][0].as_str().unwrap())).await;
    while socket.next_state().await["turn"] == turn {}
}

async fn a_bot_plays_every_game_to_its_end(database: Database) {
    let server = Server::start(&database).await;
    for (seat, mut room) in [
        (0, json!({"game": "kalah", "bot": 5, "clock": {"initial_s": 300}})),
        (1, json!({"game": "kalah", "bot": 8, "rules": {"pits": 4, "seeds": 3}})),
        (1, json!({"game": "sungka", "bot": 4, "rules": {"pits": 5, "seeds": 3, "rounds": 2}})),
        (0, json!({"game": "watermelon", "bot": 3})),
    ] {
        room["seat"] = json!(seat);
        let (_, _, mut socket) = sit(&server, room.clone()).await;
        while await_turn(&mut socket, seat).await {
            play_first_legal(&mut socket, seat).await;
        }
        let result = &socket.state["result"];
        assert!(["score", "capture", "repetition", "no_progress"].contains(&result["reason"].as_str().unwrap()));
        if room["bot"] == 8 {
            assert_eq!(result["winner"], 0);
        }
    }
}

async fn a_bot_goes_on_after_a_kill(database: Database) {
    let mut server = Server::start(&database).await;
    // The largest board, so that the bot is still thinking when the server dies.
    let (id, ana, mut socket) =
        sit(&server, json!({"game": "kalah", "bot": 8, "rules": {"pits": 12, "seeds": 11}})).await;
    play_first_legal(&mut socket, 0).await;
    server.restart().await;
    let moves = crate::support::eventually("the bot's move, with nobody connected", async || {
        let moves = server.get(&format!("/matches/{id}")).await.ok()["moves"].clone();
        moves.get(1).is_some().then_some(moves)
    });
    assert_eq!(moves.await[1]["seat"], 1);
    assert!(await_turn(&mut server.join(&id, &ana).await, 0).await);
}

#[tokio::test]
async fn a_bot_chooses_in_the_race_without_waiting_or_showing_it() {
    let server = Server::start(&Database::sqlite()).await;
    let (id, _, mut socket) = sit(&server, json!({"game": "sungka", "bot": 1})).await;
    while is_to_move(&socket.state, 1) {
        socket.next_state().await;
    }
    assert_eq!((&socket.state["turn"], socket.state.get("secret")), (&json!(0), None));
    assert_eq!(server.get(&format!("/matches/{id}")).await.ok()["moves"], json!([]));
}

/// A game in which both have moved once, and seat 0 is to move again.
async fn under_way(server: &Server, stores: [u8; 2]) -> Socket {
    let position = json!({"pits": [[1, 1, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0]], "stores": stores});
    let start = json!({"position": position, "seat": 0});
    let room = json!({"game": "kalah", "rules": {"capture": "needs_opposite"}, "bot": 2, "start": start});
    let (_, _, mut socket) = sit(server, room).await;
    play_first_legal(&mut socket, 0).await;
    assert!(await_turn(&mut socket, 0).await);
    socket
}

async fn offer(socket: &mut Socket, kind: &str) -> Value {
    assert_eq!(socket.ask(json!({"type": "offer", "kind": kind})).await["offers"], json!([{"kind": kind, "seat": 0}]));
    socket.next_state().await
}

#[tokio::test]
async fn a_bot_answers_offers() {
    let server = Server::start(&Database::sqlite()).await;
    let mut behind = under_way(&server, [0, 20]).await;
    let declined = offer(&mut behind, "draw").await;
    assert_eq!((&declined["status"], declined.get("offers")), (&json!("playing"), None));
    assert_eq!(offer(&mut behind, "takeback").await["ply"], 0);

    let mut ahead = under_way(&server, [20, 0]).await;
    assert_eq!(offer(&mut ahead, "draw").await["result"], json!({"winner": null, "reason": "agreement"}));
    let rematch = offer(&mut ahead, "rematch").await["rematch"].as_str().unwrap().to_owned();
    let mut watcher = server.watch(&rematch).await;
    assert!(await_turn(&mut watcher, 1).await, "the bot has seat 0 now, and opens");
}

#[tokio::test]
async fn a_server_names_a_damaged_table_and_plays_on() {
    let database = Database::sqlite();
    std::fs::create_dir(database.path("tables")).unwrap();
    std::fs::write(database.path("tables/watermelon-6v6.table"), "not a table").unwrap();
    let server = Server::start_with(&database, &["--tables", "tables"]).await;
    let room = json!({"game": "watermelon", "bot": 8, "seat": 1, "clock": {"initial_s": 10}});
    assert!(await_turn(&mut sit(&server, room).await.2, 1).await);
    assert!(server.log().contains("watermelon-6v6.table: the table is damaged"), "{}", server.log());
    assert!(server.log().contains("melonpit tables build --tables tables"));
}
