//! When each move was played, and the notes on agents' moves.

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    time::timeout,
};

use crate::{
    history::{ids, listed},
    specs::Spec,
    support::{Database, PATIENCE, Server},
    table::stored_result,
    tournaments::{list, text},
};

on_both_databases!(a_comment_is_shown_after_the_game_and_goes_with_its_author);

/// Gives the stopped server's room these times for its events, counted from the opening.
async fn set_times(database: &Database, room: &str, times: &[i64]) {
    let room = database.id(room);
    let opened = database.number(&format!("SELECT at FROM events WHERE room = {room} AND seq = 0")).await;
    // The log must still end in the past.
    let opened = opened - times.last().unwrap();
    for (seq, time) in times.iter().enumerate() {
        database
            .execute(&format!("UPDATE events SET at = {} WHERE room = {room} AND seq = {seq}", opened + time))
            .await;
    }
}

fn times(played: &Value) -> Value {
    assert_eq!(list(&played["times_ms"]).len(), list(&played["moves"]).len());
    json!([played["times_ms"], played["spent_ms"]])
}

#[tokio::test]
async fn times_count_from_the_start_and_stay_with_their_moves() {
    const DAYS: i64 = 3 * 86_400_000;
    let database = Database::sqlite();
    let mut server = Server::start(&database).await;
    let given = json!([{"seat": 0, "move": "1"}]);
    let mut kalah = server.table(json!({"game": "kalah", "moves": given})).await;
    kalah.play(1, "1").await;
    kalah.play(0, "3").await;
    kalah.act(0, json!({"type": "offer", "kind": "takeback"})).await;
    kalah.act(1, json!({"type": "accept", "kind": "takeback"})).await;
    kalah.play(0, "4").await;
    let mut sungka = server.table(json!({"game": "sungka"})).await;
    sungka.play(1, "2").await;
    assert_eq!(times(&server.get(&format!("/matches/{}", sungka.id)).await.ok()), json!([[], []]));
    sungka.play(0, "3").await;

    server.terminate().await;
    set_times(&database, &kalah.id, &[0, DAYS, DAYS + 100, DAYS + 300, DAYS + 600, DAYS + 1000, DAYS + 1500]).await;
    set_times(&database, &sungka.id, &[0, 50, 250, 750]).await;
    server.restart().await;
    assert_eq!(times(&server.get(&format!("/matches/{}", sungka.id)).await.ok()), json!([[200, 700], [200, 700]]));
    server.post(&format!("/rooms/{}/commands", kalah.id), json!({"type": "resign"})).by(&kalah.guests[0]).await.ok();
    let export = server.get("/matches/export").by(&kalah.guests[0]).await.text;
    assert_eq!(times(&export.parse().unwrap()), json!([[0, 100, 1500], [0, 100, 500]]));

    let cy = server.guest("Cy").await;
    server.api("POST", "/imports").body(export).by(&cy).await.ok();
    let imported = server.get("/matches/export").by(&cy).await.text;
    assert_eq!(times(&imported.parse().unwrap()), json!([[0, 0, 0], [0, 0, 0]]));
}

struct Agent {
    stream: BufReader<TcpStream>,
    room: String,
}

impl Agent {
    async fn send(&mut self, lines: &str) {
        self.stream.write_all(lines.as_bytes()).await.unwrap();
    }

    /// The id of the next request, and its first pit that has seeds.
    async fn request(&mut self) -> (String, usize) {
        loop {
            let mut line = String::new();
            assert!(timeout(PATIENCE, self.stream.read_line(&mut line)).await.unwrap().unwrap() > 0);
            match Vec::from_iter(line.split_whitespace())[..] {
                [.., "game:id", room] => self.room = room.trim_matches('"').to_owned(),
                [id, "ping", ..] => self.send(&format!("@{id} pong\r\n")).await,
                [id, "state", board] => {
                    return (id.to_owned(), board.split(',').skip(3).position(|seeds| seeds != "0").unwrap() + 1);
                }
                _ => {}
            }
        }
    }
}

async fn a_comment_is_shown_after_the_game_and_goes_with_its_author(database: Database) {
    let flags = ["--kgp-listen", "127.0.0.1:0", "--kgp-pits", "10", "--kgp-seeds", "4", "--kgp-move-time", "60s"];
    let server = Server::start_with(&database, &flags).await;
    let port = server.get("/agents").await.ok()["freeplay"]["tcp_port"].as_u64().unwrap() as u16;
    let stream = BufReader::new(TcpStream::connect(("127.0.0.1", port)).await.unwrap());
    let mut agent = Agent { stream, room: String::new() };
    agent.send("set auth:token \"a long enough secret\"\r\nmode freeplay\r\n").await;
    let (id, pit) = agent.request().await;
    let comment = format!("plan\0\u{2028}\u{202e}{}", "é".repeat(400));
    agent.send(&format!("@{id} set info:comment \"{comment}\"\r\n@{id} move {pit}\r\n@{id} yield\r\n")).await;
    let (id, _) = agent.request().await;
    agent.send(&format!("@{id} yield\r\n")).await;
    let (id, pit) = agent.request().await;
    agent.send(&format!("@{id} move {pit}\r\n@{id} yield\r\n")).await;
    agent.request().await;

    let room = agent.room.clone();
    let read = async || server.get(&format!("/matches/{room}")).await;
    let live = read().await.ok();
    let seat = list(&live["players"]).iter().position(|player| !text(&player["name"]).starts_with("Bot")).unwrap();
    let own = Vec::from_iter((1..).zip(list(&live["moves"])).filter(|(_, made)| made["seat"] == seat));
    let late = json!({"ply": own[1].0, "by_server": "late"});
    assert_eq!(json!([live["free_play"], live["notes"]]), json!([true, [late]]));
    for (query, count) in [("", 1), ("free_play=true", 1), ("free_play=false", 0)] {
        assert_eq!(ids(&server.get(&format!("/rooms?{query}")).await.ok()["rooms"]).len(), count, "{query}");
    }
    for marks in [r#"{"commented":true}"#, r#"{"by_server":"late"}"#] {
        let marked = format!("SELECT count(*) FROM events WHERE body LIKE '%],{marks}]%'");
        assert_eq!(database.number(&marked).await, 1, "{marks}");
    }

    agent.send("goodbye\r\n").await;
    stored_result(&server, &room).await;
    let over = Spec::of(&server, "openapi").await.check("get", "/matches/{id}", read().await);
    assert_eq!(over["notes"], json!([{"ply": own[0].0, "comment": format!("plan   {}", "é".repeat(293))}, late]));
    let export = server.get("/matches/export").await.text;
    assert_eq!(export.parse::<Value>().unwrap(), over);
    assert!(listed(&server, None, "free_play=false").await.is_empty());
    let ana = server.guest("Ana").await;
    assert_eq!(server.api("POST", "/imports").body(export).by(&ana).await.ok()["added"], 1);

    let author = text(&live["players"][seat]["id"]);
    let ban = format!("UPDATE players SET banned_at = {{}} WHERE id = {}", database.id(&author));
    for (hide, undo) in [
        (format!("INSERT INTO hidden_matches VALUES ({})", database.id(&room)), "DELETE FROM hidden_matches".into()),
        (ban.replace("{}", "1"), ban.replace("{}", "NULL")),
    ] {
        assert_eq!(read().await.ok()["notes"], over["notes"]);
        database.execute(&hide).await;
        assert_eq!(read().await.ok()["notes"], json!([late]));
        database.execute(&undo).await;
    }
    let administrator = server.administrator().await;
    assert_eq!(server.api("DELETE", &format!("/admin/players/{author}")).by(&administrator).await.status, 204);
    assert_eq!(read().await.ok()["notes"], json!([late]));
    assert_eq!(database.number("SELECT count(*) FROM move_comments").await, 0);
    assert!(server.command(&["check"]).await.status.success());
}
