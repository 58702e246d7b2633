use serde_json::{Value, json};

use super::{Nodes, text};
use crate::support::{Database, Guest, Server, Socket};

on_both_databases!(
    an_organiser_turns_chat_off,
    spectators_and_players_talk_apart_until_the_end,
    a_muted_player_is_not_heard
);

/// All that a socket hears, up to a last line.
async fn heard(socket: &mut Socket, last: &str) -> Vec<String> {
    socket.until(|frame| frame["text"] == last).await;
    socket.frames.iter().filter(|frame| frame["type"] == "chat").map(|frame| text(&frame["text"])).collect()
}

fn texts(chat: &Value) -> Vec<String> {
    chat["lines"].as_array().unwrap().iter().map(|line| text(&line["text"])).collect()
}

async fn spectators_and_players_talk_apart_until_the_end(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let mut table = here.table(json!({"game": "kalah"})).await;
    let ([ana, bo], cy, path) = (table.guests.clone(), here.guest("Cy").await, format!("/rooms/{}/chat", table.id));
    let (mut player, mut spectator) = (there.join(&table.id, &bo).await, there.watch(&table.id).await);
    let say = |author: &Guest, line| here.post(&path, line).by(author);

    let greet = async || say(&ana, json!({"phrase": "good_luck"})).header("idempotency-key", "k").await.ok();
    let greeting = greet().await;
    assert_eq!(greeting["phrase"], "good_luck");
    assert_eq!(greet().await, greeting);
    say(&cy, json!({"text": " Sow pit 3,\n<b>now</b> "})).await.ok();
    for (line, cause) in [
        (json!({"text": " "}), "1 to 500"),
        (json!({"text": "瓜".repeat(501)}), "not 501"),
        (json!({"phrase": "boo"}), "phrases"),
        (json!({}), "either"),
    ] {
        say(&ana, line).await.assert_refused(400, "bad_request", cause);
    }
    table.sockets[0].send(json!({"type": "resign"})).await;
    assert_eq!(table.sockets[0].hear("state").await["seq"], 2);
    say(&cy, json!({"text": "Well played"})).await.ok();

    let (players_hear, others_hear) = (["Good luck!", "Well played"], ["Sow pit 3, <b>now</b>", "Well played"]);
    assert_eq!(heard(&mut table.sockets[1], "Well played").await, players_hear);
    assert_eq!(heard(&mut player, "Well played").await, players_hear);
    assert_eq!(heard(&mut spectator, "Well played").await, others_hear);
    assert_eq!(texts(&there.get(&path).by(&bo).await.ok()), players_hear);
    assert_eq!(texts(&there.get(&path).await.ok()), others_hear);
}

async fn a_muted_player_is_not_heard(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let table = here.table(json!({"game": "kalah"})).await;
    let ([ana, bo], path) = (&table.guests, format!("/rooms/{}/chat", table.id));
    let mut socket = there.join(&table.id, bo).await;
    there.api("PUT", &format!("/me/blocks/{}", ana.id)).json(json!({"level": "mute"})).by(bo).await.ok();
    assert_eq!(
        here.get("/me/blocks").by(bo).await.ok()["blocks"],
        json!([{"player": {"id": ana.id, "name": "Ana"}, "level": "mute"}])
    );

    here.post(&path, json!({"text": "Hurry up"})).by(ana).await.ok();
    here.post(&path, json!({"text": "Peace"})).by(bo).await.ok();
    assert_eq!(heard(&mut socket, "Peace").await, ["Peace"]);
    assert_eq!(texts(&there.get(&path).by(bo).await.ok()), ["Peace"]);
    assert_eq!(texts(&there.get(&path).by(ana).await.ok()), ["Hurry up", "Peace"]);
    here.post("/challenges", json!({"to": bo.id, "game": "kalah"})).by(ana).await.ok();
}

#[tokio::test]
async fn a_flood_of_chat_is_refused() {
    let server = Server::start(&Database::sqlite()).await;
    let table = server.table(json!({"game": "kalah"})).await;
    let say =
        |seat: usize| server.post(&format!("/rooms/{}/chat", table.id), json!({"text": "!"})).by(&table.guests[seat]);
    let answers = futures_util::future::join_all((0..40).map(|_| say(0).into_future())).await;
    answers.iter().find(|answer| answer.status != 201).unwrap().assert_refused(429, "rate_limited", "chat");
    say(1).await.ok();
}

async fn an_organiser_turns_chat_off(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo) = (server.guest("Ana").await, server.guest("Bo").await);
    let cup =
        server.post("/tournaments", json!({"name": "Cup", "format": "swiss", "game": "kalah"})).by(&ana).await.ok();
    let cup = format!("/tournaments/{}", text(&cup["id"]));
    for (step, by) in [("entrants", &ana), ("entrants", &bo), ("start", &ana)] {
        server.post(&format!("{cup}/{step}"), json!({})).by(by).await.ok();
    }
    let path = format!("/rooms/{}/chat", text(&server.get(&cup).await.ok()["games"][0]["id"]));
    let say = || server.post(&path, json!({"phrase": "hello"})).by(&bo);
    say().await.ok();
    server.api("PATCH", &cup).json(json!({"chat": false})).by(&ana).await.ok();
    say().await.assert_refused(403, "forbidden", "turned off");
    let chat = server.get(&path).by(&bo).await.ok();
    assert_eq!((&chat["mode"], &chat["lines"]), (&json!("off"), &json!([])));
}
