//! Rooms, event streams and tournaments as parts of one socket.

use futures_util::SinkExt;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::{
    players::Nodes,
    support::{Database, Guest, Server},
    tournaments::Cup,
};

on_both_databases!(one_socket_carries_a_game_an_inbox_and_a_tournament, a_part_ends_alone_and_says_so);

async fn one_socket_carries_a_game_an_inbox_and_a_tournament(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let cup = Cup::create(here, json!({})).await;
    let (ana, bo) = (here.guest("Ana").await, here.guest("Bo").await);
    let room = here.open_room(&ana, json!({"game": "kalah"})).await;
    // Without NATS, presence shows only a node's own sockets.
    let mut opponent = there.join(&room, &bo).await;
    let mut shared = there.shared_socket().await;
    shared.listen(1, &ana).await;
    shared.join(2, &room, &ana).await;
    shared.open(3, &cup.path("/ws"), json!({"type": "follow", "token": ana.token})).await;
    assert_eq!(shared.hear(3, "view").await["view"]["counts"]["entrants"], 0);
    opponent.until(|frame| frame["connected"] == json!([true, true])).await;

    shared.send(2, json!({"type": "move", "turn": 0, "move": "1"})).await;
    let mut state = shared.hear(2, "state").await;
    state.as_object_mut().unwrap().remove("part");
    assert_eq!(state, opponent.until(|frame| frame["turn"] == 1).await);
    while shared.hear(1, "inbox_room").await["room"]["turn"] != 1 {}
    here.post(&cup.path("/entrants"), json!({})).by(&ana).await.ok();
    assert_eq!(shared.hear(3, "patch").await["patch"]["merge"]["counts"]["entrants"], 1);

    shared.send(2, json!({"type": "move", "turn": 1, "move": "2", "id": "late"})).await;
    let refusal = shared.hear(2, "error").await;
    assert_eq!((&refusal["code"], &refusal["id"]), (&json!("not_your_turn"), &json!("late")));
    shared.send(1, json!({"type": "resign"})).await;
    assert_eq!(shared.hear(1, "error").await["code"], "bad_request");

    // Leaving the room leaves the inbox, and frees the number.
    shared.send(2, json!({"type": "close"})).await;
    assert_eq!(shared.hear(2, "closed").await["code"], 1000);
    opponent.until(|frame| frame["connected"] == json!([false, true])).await;
    opponent.send(opponent.move_frame("1")).await;
    while shared.hear(1, "inbox_room").await["room"]["turn"] != 2 {}
    shared.join(2, &room, &ana).await;

    shared.socket.stream.close(None).await.unwrap();
    while shared.socket.try_next().await.is_some() {}
}

async fn a_part_ends_alone_and_says_so(database: Database) {
    let server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    let [ana, bo] = table.guests.clone();
    let mut shared = server.shared_socket().await;
    shared.listen(1, &ana).await;
    shared.listen(2, &bo).await;
    shared.join(3, &table.id, &ana).await;

    assert!(server.command(&["players", "ban", &bo.id]).await.status.success());
    assert_eq!(shared.hear(2, "error").await["code"], "forbidden");
    assert_eq!(shared.hear(2, "closed").await["code"], 1008);
    shared.assert_is_open(3).await;

    // The database loses a move, which the next one shows.
    table = server.table(json!({"game": "kalah"})).await;
    let seq = table.play(0, "1").await["seq"].clone();
    shared.join(4, &table.id, &table.guests[1]).await;
    database.execute(&format!("DELETE FROM events WHERE room = {} AND seq = {seq}", database.id(&table.id))).await;
    shared.send(4, json!({"type": "move", "turn": 1, "move": "1"})).await;
    assert_eq!(shared.hear(4, "closed").await["code"], 1012);

    // A merge cuts off the guest's seat.
    let (cy, heir) = (server.guest("Cy").await, server.account("Heir").await);
    let room = server.open_room(&cy, json!({"game": "kalah"})).await;
    shared.join(5, &room, &cy).await;
    server.post("/me/merge", json!({"guest_token": cy.token})).by(&heir).await.ok();
    assert_eq!(shared.hear(5, "closed").await["code"], 1013);
    shared.assert_is_open(1).await;
}

#[tokio::test]
async fn each_refusal_names_its_part_and_its_cause() {
    let server = Server::start(&Database::sqlite()).await;
    let ana = server.guest("Ana").await;
    let mut shared = server.shared_socket().await;
    shared.listen(1, &ana).await;
    let open = |part: u32, path: &str| json!({"type": "open", "part": part, "path": path});
    for (frame, part, cause) in [
        (json!([]), None, "expected a JSON object"),
        (json!({"type": "listen"}), None, "unknown variant `listen`"),
        (json!({"type": "ping", "part": -1}), None, "part: invalid value"),
        (json!({"type": "open", "part": 2}), Some(2), "missing field `path`"),
        (json!({"type": "ping", "part": 2}), Some(2), "part 2 is not open"),
        (json!({"type": "close", "part": 2}), Some(2), "part 2 is not open"),
        (json!({"type": "ping", "part": 1, "padding": " ".repeat(9000)}), Some(1), "too large"),
        (open(1, "/events/ws"), Some(1), "part 1 is already open"),
    ] {
        let answer = shared.socket.ask(frame).await;
        assert!(answer["detail"].as_str().unwrap().contains(cause) && answer["part"] == json!(part), "{answer}");
    }
    shared.socket.stream.send(Message::binary(vec![1])).await.unwrap();
    assert_eq!(shared.socket.next().await["code"], "bad_request");
    assert_eq!(shared.socket.ask(json!({"type": "ping"})).await, json!({"type": "pong"}));

    let closed = json!({"type": "closed", "part": 9, "code": 1008});
    for path in ["", "/ws", "/rooms/nine/ws", "/events/ws/", "/events/ws?token=x"] {
        shared.socket.assert_refuses(open(9, path), "not_found", "a part's path is").await;
        assert_eq!(shared.socket.next().await, closed);
    }
    for part in 2..=8 {
        shared.listen(part, &ana).await;
    }
    shared.socket.assert_refuses(open(9, "/events/ws"), "rate_limited", "too many parts").await;
    assert_eq!(shared.socket.next().await, closed);
    shared.send(8, json!({"type": "close"})).await;
    shared.hear(8, "closed").await;
    shared.listen(9, &ana).await;
    shared.assert_is_open(1).await;
}

#[tokio::test]
async fn each_part_needs_its_own_token_on_a_closed_site() {
    let database = Database::sqlite();
    let mut open_site = Server::start(&database).await;
    let ana = open_site.account("Ana").await;
    let room = open_site.open_room(&ana, json!({"game": "kalah"})).await;
    let issued = open_site.post("/me/tokens", json!({"name": "Reader", "scope": "read"})).by(&ana).await.ok();
    let reader = Guest { token: issued["token"].as_str().unwrap().to_owned(), ..ana.clone() };
    open_site.terminate().await;

    let server = Server::start_with(&database, &["--members-only"]).await;
    let mut shared = server.shared_socket().await;
    shared.listen(1, &ana).await;
    shared.open(2, &format!("/rooms/{room}/ws"), json!({"type": "watch"})).await;
    assert_eq!(shared.hear(2, "error").await["cause"], "members_only");
    shared.send(2, json!({"type": "join", "token": reader.token})).await;
    assert_eq!(shared.hear(2, "error").await["code"], "forbidden");
    shared.send(2, json!({"type": "watch", "token": reader.token})).await;
    shared.hear(2, "state").await;

    let token = format!("/me/tokens/{}", issued["id"].as_str().unwrap());
    assert_eq!(server.api("DELETE", &token).by(&ana).await.status, 204);
    assert_eq!(shared.hear(2, "closed").await["code"], 1008);
    shared.assert_is_open(1).await;
}

#[tokio::test]
async fn a_socket_with_no_part_is_closed() {
    let server = Server::start_with(&Database::sqlite(), &["--heartbeat", "1s"]).await;
    let mut socket = server.shared_socket().await.socket;
    assert_eq!(socket.next().await["detail"], "no open came in time");
    assert_eq!((socket.try_next().await, socket.close_code), (None, Some(1008)));
}

#[cfg(unix)]
#[tokio::test]
async fn a_restart_is_told_to_each_part_and_then_to_the_socket() {
    let mut server = Server::start(&Database::sqlite()).await;
    let ana = server.guest("Ana").await;
    let room = server.open_room(&ana, json!({"game": "kalah"})).await;
    let mut shared = server.shared_socket().await;
    shared.listen(1, &ana).await;
    shared.join(2, &room, &ana).await;
    let hear_out = async {
        for part in [1, 2] {
            shared.hear(part, "restarting").await;
            assert_eq!(shared.hear(part, "closed").await["code"], 1012);
        }
        let last = shared.socket.next().await;
        assert_eq!(last, json!({"type": "restarting"}));
        assert_eq!((shared.socket.try_next().await, shared.socket.close_code), (None, Some(1012)));
    };
    assert!(tokio::join!(server.terminate(), hear_out).0.success());
}
