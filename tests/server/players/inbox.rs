use std::collections::HashMap;

use serde_json::{Value, json};

use super::{Nodes, text};
use crate::{
    specs::Spec,
    support::{Database, Guest, Server, Socket, Table, eventually, pause},
};

on_both_databases!(
    turns_and_offers_reach_the_inbox_on_another_node,
    a_skipped_game_tells_only_of_its_chat_and_its_end,
    unread_chat_is_counted_for_every_device,
    the_inbox_follows_a_rename_a_merge_and_a_block,
    a_seek_ends_when_its_maker_plays_another_game,
    past_opponents_come_with_the_score_and_the_last_game,
);

const DAY_MS: u64 = 86_400_000;

/// An event stream, and the rooms that it has listed.
struct Inbox {
    socket: Socket,
    rooms: HashMap<String, Value>,
}

impl Inbox {
    async fn open(server: &Server, player: &Guest) -> Inbox {
        let mut inbox = Inbox { socket: server.event_socket().await, rooms: HashMap::new() };
        inbox.socket.send(json!({"type": "listen", "token": player.token, "inbox": true})).await;
        while inbox.read().await != "synced" {}
        inbox
    }

    async fn read(&mut self) -> String {
        let frame = self.socket.next().await;
        let kind = text(&frame["type"]);
        match kind.as_str() {
            "inbox_room" => drop(self.rooms.insert(text(&frame["room"]["id"]), frame["room"].clone())),
            "inbox_room_gone" => assert!(self.rooms.remove(&text(&frame["room"])).is_some()),
            "game_started" | "your_turn" | "game_ended" | "error" => panic!("{frame}"),
            _ => {}
        }
        kind
    }

    /// Reads on until the room has this value in a field. A room that is not listed has null in all.
    async fn until(&mut self, room: &str, field: &str, value: Value) -> Value {
        loop {
            let listed = self.rooms.get(room).cloned().unwrap_or_default();
            if listed[field] == value {
                return listed;
            }
            self.read().await;
        }
    }
}

async fn turns_and_offers_reach_the_inbox_on_another_node(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (ana, bo) = (here.guest("Ana").await, here.guest("Bo").await);
    let mut inbox = Inbox::open(there, &ana).await;
    let mut released = there.listen(&ana, None).await;
    let id = here.open_room(&ana, json!({"game": "kalah", "clock": {"days_per_move": 3}})).await;
    assert_eq!(inbox.until(&id, "status", json!("waiting")).await["time_left_ms"], Value::Null);

    let mut table = Table::seat(here, id.clone(), [ana.clone(), bo]).await;
    let has_three_days =
        |room: &Value| (3 * DAY_MS - 600_000..3 * DAY_MS + 600_000).contains(&room["time_left_ms"].as_u64().unwrap());
    let room = inbox.until(&id, "to_move", json!([0])).await;
    assert!(has_three_days(&room) && room["players"][1]["name"] == "Bo" && room["seat"] == 0, "{room}");
    table.play(0, "1").await;
    assert_eq!(inbox.until(&id, "to_move", json!([1])).await["time_left_ms"], Value::Null);
    table.play(1, "1").await;
    assert!(has_three_days(&inbox.until(&id, "turn", json!(2)).await));
    assert_eq!(database.number("SELECT count(*) FROM inbox_marks").await, 0);

    table.act(0, json!({"type": "offer", "kind": "takeback"})).await;
    table.act(1, json!({"type": "offer", "kind": "draw"})).await;
    inbox.until(&id, "offers", json!(["draw"])).await;
    table.act(0, json!({"type": "accept", "kind": "draw"})).await;
    inbox.until(&id, "id", Value::Null).await;

    for answer in ["decline", "accept"] {
        table.act(1, json!({"type": "offer", "kind": "rematch"})).await;
        let room = inbox.until(&id, "offers", json!(["rematch"])).await;
        assert_eq!(room["status"], "finished");
        assert_eq!(Inbox::open(there, &ana).await.rooms, HashMap::from([(id.clone(), room)]));
        table.act(0, json!({"type": answer, "kind": "rematch"})).await;
        inbox.until(&id, "id", Value::Null).await;
    }
    let rematch = text(&table.state()["rematch"]);
    inbox.until(&rematch, "seat", json!(1)).await;
    assert_eq!(Vec::from_iter(Inbox::open(there, &ana).await.rooms.into_keys()), [rematch.as_str()]);

    // A stream that didn't ask hears nothing of an invitation, and none of the inbox's notices.
    released.until(|frame| frame["room"] == rematch).await;
    assert_eq!(released.frames[1]["summary"]["status"], "playing");
    assert!(released.frames.iter().all(|frame| !text(&frame["type"]).starts_with("inbox")));
}

async fn a_skipped_game_tells_only_of_its_chat_and_its_end(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let mut table = here.table(json!({"game": "kalah"})).await;
    let ([ana, bo], id) = (table.guests.clone(), table.id.clone());
    let skip = |room: Value| json!({"type": "skip_moves", "room": room});
    here.event_socket().await.assert_refuses(skip(json!(id)), "bad_request", "listen with inbox").await;
    let mut other_tab = Inbox::open(there, &ana).await;
    let mut inbox = Inbox::open(there, &ana).await;
    let skip_game = async |inbox: &mut Inbox| {
        inbox.socket.send(skip(json!(id))).await;
        inbox.socket.send(json!({"type": "ping"})).await;
        while inbox.read().await != "pong" {}
    };

    skip_game(&mut inbox).await;
    table.play(0, "1").await;
    other_tab.until(&id, "turn", json!(1)).await;
    here.post(&format!("/rooms/{id}/chat"), json!({"phrase": "hello"})).by(&bo).await.ok();
    assert_eq!(inbox.until(&id, "unread", json!(1)).await["turn"], 0);
    inbox.socket.send(skip(Value::Null)).await;
    assert_eq!(inbox.until(&id, "turn", json!(1)).await["to_move"], json!([1]));

    skip_game(&mut inbox).await;
    table.rejoin(here).await;
    table.act(1, json!({"type": "resign"})).await;
    inbox.until(&id, "status", json!("finished")).await;
}

async fn unread_chat_is_counted_for_every_device(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let mut table = here.table(json!({"game": "kalah"})).await;
    let ([ana, bo], cy, id) = (table.guests.clone(), here.guest("Cy").await, table.id.clone());
    let path = format!("/rooms/{id}/chat");
    let say = async |author: &Guest| {
        // Lines are marked by their time.
        pause(2).await;
        here.post(&path, json!({"phrase": "hello"})).by(author).await.ok()["id"].clone()
    };
    let read = async |mark: Value| here.api("PUT", &format!("{path}/read")).json(mark).by(&ana).await.ok();
    let on_a_new_device = async || Inbox::open(there, &ana).await.rooms.get(&id).map(|room| room["unread"].clone());
    let mut inbox = Inbox::open(there, &ana).await;

    let first = say(&bo).await;
    for author in [&ana, &cy] {
        say(author).await;
    }
    let second = say(&bo).await;
    say(&bo).await;
    inbox.until(&id, "unread", json!(3)).await;
    read(json!({"line": second})).await;
    inbox.until(&id, "unread", json!(1)).await;
    read(json!({"line": first})).await;
    assert_eq!(there.get("/me/export").by(&ana).await.ok()["chat_read_marks"][0]["room"], id);
    assert_eq!(on_a_new_device().await, Some(json!(1)));

    // The room stays until its last line is read. A spectator's, which the players now hear, doesn't keep it.
    table.rejoin(here).await;
    table.act(1, json!({"type": "resign"})).await;
    assert_eq!(inbox.until(&id, "status", json!("finished")).await["unread"], 1);
    read(json!({})).await;
    inbox.until(&id, "id", Value::Null).await;
    say(&cy).await;
    assert_eq!(on_a_new_device().await, None);

    say(&bo).await;
    inbox.until(&id, "unread", json!(1)).await;
    let mute = format!("/me/blocks/{}", bo.id);
    here.api("PUT", &mute).json(json!({"level": "mute"})).by(&ana).await.ok();
    say(&bo).await;
    inbox.until(&id, "id", Value::Null).await;
    here.api("DELETE", &mute).by(&ana).await.ok();
    inbox.until(&id, "unread", json!(1)).await;
}

async fn the_inbox_follows_a_rename_a_merge_and_a_block(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let mut table = here.table(json!({"game": "kalah"})).await;
    let ([ana, bo], id) = (table.guests.clone(), table.id.clone());
    table.act(1, json!({"type": "resign"})).await;
    table.act(1, json!({"type": "offer", "kind": "rematch"})).await;
    here.post(&format!("/rooms/{id}/chat"), json!({"phrase": "again"})).by(&bo).await.ok();
    let account = here.account("Ana Reyes").await;
    here.post("/me/merge", json!({"guest_token": ana.token})).by(&account).await.ok();
    here.post("/challenges", json!({"to": account.id, "game": "kalah"})).by(&bo).await.ok();
    let mut inbox = Inbox::open(there, &account).await;
    assert_eq!(inbox.rooms[&id]["unread"], 1);

    here.api("PATCH", "/me").json(json!({"name": "Bobby"})).by(&bo).await.ok();
    inbox
        .until(
            &id,
            "players",
            json!([{"id": account.id, "name": "Ana Reyes", "account": "person"}, {"id": bo.id, "name": "Bobby"}]),
        )
        .await;
    inbox.socket.until(|frame| frame["challenge"]["from"]["name"] == "Bobby").await;

    here.api("PUT", &format!("/me/blocks/{}", account.id)).json(json!({"level": "block"})).by(&bo).await.ok();
    assert_eq!(inbox.rooms[&id]["offers"], json!(["rematch"]));
    inbox.until(&id, "offers", json!([])).await;
}

async fn a_seek_ends_when_its_maker_plays_another_game(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (ana, bo, cy) = (here.guest("Ana").await, here.guest("Bo").await, here.guest("Cy").await);
    let _events = there.listen(&ana, None).await;
    let seek = async |server: &Server, player: &Guest| {
        pause(20).await;
        let made = server.post("/seeks", json!({"game": "sungka", "clock": {"initial_s": 60}})).by(player).await.ok();
        pause(20).await;
        format!("/challenges/{}", text(&made["id"]))
    };
    let outcome = async |path: &str| {
        let status =
            async || Some(text(&here.get(path).by(&ana).await.ok()["status"])).filter(|status| status != "open");
        eventually("the seek to close", status).await
    };
    let with_bo = async |room: Value| here.table_for([ana.clone(), bo.clone()], room).await;

    let path = seek(there, &ana).await;
    let mut live = with_bo(json!({"game": "kalah", "clock": {"initial_s": 600}})).await;
    let others = seek(there, &cy).await;
    assert_eq!(outcome(&path).await, "cancelled");
    assert_eq!(here.api("DELETE", &others).by(&cy).await.ok()["status"], "cancelled");

    let mut untimed = with_bo(json!({"game": "kalah"})).await;
    for (table, seat) in [(&mut untimed, 0), (&mut live, 0)] {
        let path = seek(there, &ana).await;
        table.play(seat, "1").await;
        assert_eq!(outcome(&path).await, "cancelled");
    }

    // Games that go on over days don't end it, and nor does one that was there before.
    let path = seek(there, &ana).await;
    untimed.play(1, "1").await;
    with_bo(json!({"game": "kalah", "clock": {"days_per_move": 1}})).await.play(0, "1").await;
    seek(here, &cy).await;
    assert_eq!(outcome(&path).await, "accepted");
}

async fn past_opponents_come_with_the_score_and_the_last_game(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo) = (server.guest("Ana").await, server.guest("Bo").await);
    let play = async |opponent: &Guest, room: Value, loser: usize| {
        server.table_for([ana.clone(), opponent.clone()], room).await.act(loser, json!({"type": "resign"})).await;
    };
    let kalah = || json!({"game": "kalah"});
    play(&bo, kalah(), 1).await;
    play(&bo, kalah(), 0).await;
    let mut others = Vec::new();
    for name in ["Bo", "Blocked", "Blocker", "Deleted", "Banned"] {
        others.push(server.guest(name).await);
        play(others.last().unwrap(), kalah(), 0).await;
    }
    let [namesake, blocked, blocker, deleted, banned] = &others[..] else { unreachable!() };
    let last = json!({"game": "kalah", "rules": {"seeds": 3}, "clock": {"days_per_move": 3}});
    play(&bo, last.clone(), 1).await;
    let against_bot = server.open_room(&ana, json!({"game": "kalah", "bot": 1})).await;
    server.join(&against_bot, &ana).await.ask(json!({"type": "resign"})).await;
    for (by, other, level) in [(&ana, blocked, "block"), (blocker, &ana, "block"), (&ana, &bo, "mute")] {
        server.api("PUT", &format!("/me/blocks/{}", other.id)).json(json!({"level": level})).by(by).await.ok();
    }
    server.api("DELETE", "/me").json(json!({})).by(deleted).await.ok();
    database.execute(&format!("UPDATE players SET banned_at = 1 WHERE id = {}", database.id(&banned.id))).await;

    let spec = Spec::of(&server, "openapi").await;
    let listed = spec.check("get", "/me/opponents", server.get("/me/opponents").by(&ana).await)["opponents"].clone();
    let gist = |row: &Value| json!([row["player"]["id"], row["wins"], row["draws"], row["losses"]]);
    let gists = Vec::from_iter(listed.as_array().unwrap().iter().map(gist));
    assert_eq!(gists, [json!([bo.id, 2, 0, 1]), json!([namesake.id, 0, 0, 1])]);

    let mut again = listed[0]["last_game"].clone();
    again["to"] = json!(bo.id);
    let challenge = server.post("/challenges", again).by(&ana).await.ok();
    assert_eq!((&challenge["rules"]["seeds"], &challenge["clock"]), (&json!(3), &last["clock"]));
}
