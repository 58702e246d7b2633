//! Each fault gets its cause named, and changes nothing.

use futures_util::SinkExt;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Database, Server};

on_both_databases!(bad_requests_name_their_cause, names_come_back_as_typed);

const NOBODY: &str = "7d444840-9dc0-41d1-b245-5ffdce74fad2";

async fn bad_requests_name_their_cause(database: Database) {
    let server = Server::start(&database).await;
    let ana = server.guest("Ana").await;
    for (body, cause) in [
        ("{", "malformed JSON"),
        ("{\"game\": \"kalah\"} x", "malformed JSON"),
        ("[\"kalah\"]", "a JSON object"),
        ("", "missing field `game`"),
        (r#"{"game": "chess"}"#, "unknown game \"chess\""),
        (r#"{"game": "ka\u0000lah"}"#, "unknown game"),
        (r#"{"game": "kalah", "colour": 1}"#, "unknown field `colour`"),
        (r#"{"game": "kalah", "rules": {"holes": 6}}"#, "no option \"holes\""),
        (r#"{"game": "kalah", "rules": {"pits": 99}}"#, "pits must be a number from 3 to 12"),
        (r#"{"game": "kalah", "rules": {"pits": 1e400}}"#, "pits"),
        (r#"{"game": "kalah", "seat": 2}"#, "a seat is 0 or 1"),
        (r#"{"game": "kalah", "bot": 9}"#, "level from 1 to 8"),
        (r#"{"game": "kalah", "bot": -1}"#, "bot"),
        (r#"{"game": "kalah", "public": "yes"}"#, "public"),
        (r#"{"game": "kalah", "clock": {"initial_s": 0}}"#, "initial_s must be from 1"),
        (
            r#"{"game": "kalah", "start": {"position": {"pits": [[], []], "stores": [0, 0]}, "seat": 0}}"#,
            "row has 0 pits",
        ),
    ] {
        server.api("POST", "/rooms").body(body).by(&ana).await.assert_refused(400, "bad_request", cause);
    }
    server.api("POST", "/rooms").body(b"{\"game\": \"\xff\"}".to_vec()).by(&ana).await.assert_refused(
        400,
        "bad_request",
        "unicode",
    );
    server.api("POST", "/rooms").body("[".repeat(100_000)).by(&ana).await.assert_refused(
        400,
        "bad_request",
        "malformed",
    );
    server.api("POST", "/rooms").body(vec![b' '; 8 << 20]).by(&ana).await.assert_refused(413, "bad_request", "256 KiB");
    server.post("/rooms", json!({"game": "kalah"})).await.assert_refused(401, "unauthorized", "Bearer");
    server.get("/matches").header("Authorization", "Bearer x").await.assert_refused(401, "unauthorized", "token");
    server.api("PUT", "/rooms").await.assert_refused(405, "bad_request", "PUT");

    for (query, cause) in [
        ("cursor=abc", "cursor"),
        ("cursor=%00", "cursor"),
        ("cursor=________________________________", "cursor"),
        ("limit=0", "from 1 to 200"),
        ("limit=-1", "limit"),
        ("player=ana", "player"),
        ("game=go", "unknown game"),
        ("result=win", "need a player"),
        ("result=%00", "result must be"),
        ("since=01/02/2026", "since must be like"),
        ("until=2026-02-30", "until must be like"),
        ("palyer=1", "unknown field `palyer`"),
    ] {
        server.get(&format!("/matches?{query}")).await.assert_refused(400, "bad_request", cause);
    }
    for (path, cause) in [
        (format!("/matches/{NOBODY}"), "no match"),
        (format!("/rooms/{NOBODY}"), "no room"),
        (format!("/players/{NOBODY}/totals"), "no player"),
        ("/matches/%ff%00".to_owned(), "not an id"),
        ("/rooms/lobby/ws".to_owned(), "not an id"),
        ("/nothing".to_owned(), "no such route"),
    ] {
        server.get(&path).await.assert_refused(404, "not_found", cause);
    }
    server.get(&format!("/rooms/{NOBODY}/ws")).await.assert_refused(400, "bad_request", "WebSocket");
    server.connect(NOBODY).await.assert_refuses(json!({"type": "watch"}), "not_found", NOBODY).await;
    assert_eq!(server.command(&["export"]).await.stdout, b"");
}

async fn names_come_back_as_typed(database: Database) {
    let server = Server::start(&database).await;
    for name in ["西瓜", "Nin\u{303}o", "مريم", "👩‍👧", "O'Neil\"; --", "<img src=x>", &"ᜐ".repeat(64)] {
        let guest = server.guest(name).await;
        let id = server.open_room(&guest, json!({"game": "kalah"})).await;
        assert_eq!(server.get(&format!("/matches/{id}")).await.ok()["players"][0]["name"], name);
    }
    for (name, cause) in [
        ("a\0b", "U+0000"),
        ("a\n", "U+000A"),
        ("\u{1b}[2J", "U+001B"),
        ("\u{202e}a", "U+202E"),
        (&"a".repeat(65), "64"),
    ] {
        server.post("/guests", json!({"name": name})).await.assert_refused(400, "bad_request", cause);
    }
    assert!(server.api("POST", "/guests").await.ok()["player"]["name"].as_str().unwrap().starts_with("Guest "));
}

#[tokio::test]
async fn bad_frames_are_answered_one_by_one() {
    let server = Server::start(&Database::sqlite()).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    server.connect(&table.id).await.assert_refuses(json!({"type": "resign"}), "bad_request", "join or watch").await;
    let faults = [
        (Message::text("{"), "bad_request", "malformed JSON"),
        (Message::text(r#"["resign"]"#), "bad_request", "a JSON object"),
        (Message::text("{}"), "bad_request", "missing field `type`"),
        (Message::text(r#"{"type": "dance"}"#), "bad_request", "dance"),
        (Message::text(r#"{"type": "move", "move": "1"}"#), "bad_request", "`turn`"),
        (Message::text(r#"{"type": "move", "turn": 1e30, "move": "1"}"#), "bad_request", "turn must be a whole number"),
        (Message::text(r#"{"type": "move", "turn": 0, "move": 1}"#), "bad_request", "move must be a string"),
        (Message::text(r#"{"type": "move", "turn": 0, "move": "\u0000"}"#), "illegal_move", "is not a move"),
        (Message::binary(&b"{}"[..]), "bad_request", "binary"),
        (Message::text(" ".repeat(9000)), "bad_request", "8 KiB"),
    ];
    let socket = &mut table.sockets[0];
    for (frame, ..) in faults.iter().cycle().take(30) {
        socket.stream.send(frame.clone()).await.unwrap();
    }
    for (_, code, cause) in faults.iter().cycle().take(30) {
        let answer = socket.next().await;
        assert!(answer["code"] == *code && answer["detail"].as_str().unwrap().contains(cause), "{answer}");
    }
    assert_eq!(table.play(0, "1").await["seq"], 2);

    let socket = &mut table.sockets[0];
    socket.stream.send(Message::text(" ".repeat(2 << 20))).await.unwrap();
    assert!(socket.next().await["detail"].as_str().unwrap().contains("too large"));
    assert_eq!((socket.try_next().await, socket.close_code), (None, Some(1009)));
}
