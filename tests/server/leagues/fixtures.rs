//! Rooms that are opened for others, and public challenges.

use serde_json::{Value, json};

use super::ids;
use crate::{
    class_rules::Class,
    players::{Nodes, text},
    support::{Database, Guest, Server, Table, eventually},
};

on_both_databases!(
    only_its_players_can_sit_and_its_opener_sees_the_result,
    it_is_declined_or_cancelled_and_counts_for_its_opener_alone,
    blocks_deletions_merges_and_classes_are_respected,
    an_unreserved_seat_is_kept_from_whom_its_opener_is,
);

const BOT_1: &str = "00000000-0000-8000-8000-000000000001";

async fn read(server: &Server, room: &str) -> Value {
    server.get(&format!("/fixtures/{room}")).await.ok()
}

async fn comes_to_be(server: &Server, room: &str, status: &str) {
    eventually(status, async || (read(server, room).await["status"] == status).then_some(())).await;
}

async fn challenges(server: &Server, player: &Guest) -> Value {
    server.get("/challenges").by(player).await.ok()["challenges"].take()
}

async fn block(server: &Server, player: &Guest, other: &Guest) {
    server.api("PUT", &format!("/me/blocks/{}", other.id)).json(json!({"level": "block"})).by(player).await.ok();
}

async fn only_its_players_can_sit_and_its_opener_sees_the_result(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let [league, ana, bo, cy] = one.guests(["League", "Ana", "Bo", "Cy"]).await;
    let mut stream = two.listen(&bo, None).await;
    let asked = json!({"game": "kalah", "rules": {"pits": 4}, "public": true, "clock": {"initial_s": 600},
                       "reserved": [ana.id, bo.id]});
    let open = async |server: &Server| {
        server.post("/rooms", asked.clone()).header("Idempotency-Key", "week 1").by(&league).await.ok()
    };
    let opened = open(one).await;
    let room = text(&opened["id"]);
    assert_eq!(opened, json!({"id": room, "seat": null}));
    assert_eq!(open(two).await, opened);

    let told = stream.hear("challenge").await["challenge"].take();
    assert_eq!(told["fixture"], json!({"room": room, "seat": 1, "opponent": {"id": ana.id, "name": "Ana"}}));
    assert_eq!(
        [&told["from"]["name"], &told["status"], &told["room"]],
        [&json!("League"), &json!("open"), &Value::Null]
    );
    assert_eq!(challenges(one, &league).await, json!([]));
    for outsider in [&league, &cy] {
        let join = json!({"type": "join", "token": outsider.token});
        two.connect(&room).await.assert_refuses(join, "room_full", "reserved").await;
    }

    let waiting = read(two, &room).await;
    let time = |field: &str| text(&waiting[field]).parse::<jiff::Timestamp>().unwrap().as_second();
    assert!(time("expires_at") - time("created_at") >= 29 * 86_400, "{waiting}");
    let accepted = two.post(&format!("/challenges/{}/accept", text(&told["id"])), json!({})).by(&bo).await.ok();
    assert_eq!((&accepted["status"], &accepted["room"]), (&json!("accepted"), &json!(room)));
    assert_eq!(read(one, &room).await["joined"], json!([false, true]));
    one.sit_down(&room, &cy).await.assert_refused(409, "room_full", "reserved");
    let state = one.get(&format!("/rooms/{room}")).await.ok();
    assert_eq!((&state["status"], &state["allowance_ms"]), (&json!("waiting"), &json!([null, null])));
    assert_eq!(one.get("/lobby").await.ok()["games"], json!([]));
    assert_eq!(one.get("/rooms").await.ok()["rooms"], json!([]));

    let seated = one.sit_down(&room, &ana).await.ok();
    assert_eq!((&seated["seat"], &seated["state"]["status"]), (&json!(0), &json!("playing")));
    assert_eq!(two.sit_down(&room, &ana).await.ok()["state"]["seq"], seated["state"]["seq"]);
    assert_eq!(stream.hear("game_started").await["room"], room);
    assert_eq!(challenges(one, &ana).await, json!([]));
    assert_eq!(ids(&two.get("/rooms").await.ok()["rooms"]), [room.as_str()]);

    let mut table = Table::seat(one, room.clone(), [ana.clone(), bo.clone()]).await;
    let played = one.get(&format!("/matches/{room}")).await.ok();
    let setup = json!({"game": "kalah", "rules": played["rules"], "start": null});
    assert_eq!(played["rules"]["pits"], 4);
    assert_eq!(table.sockets[1].frames[0], json!({"type": "joined", "seat": 1, "setup": setup}));
    assert_eq!(seated["setup"], setup);
    table.begin().await;
    two.call_off(&room, &league).await.assert_refused(403, "forbidden", "both seats have moved");
    table.act(1, json!({"type": "resign"})).await;

    // A rematch is the players' own.
    table.act(0, json!({"type": "offer", "kind": "rematch"})).await;
    let rematch = text(&table.act(1, json!({"type": "accept", "kind": "rematch"})).await["rematch"]);
    assert_eq!(one.get(&format!("/matches/{rematch}")).await.ok().get("reserved"), None);
    let listed = two.get("/me/fixtures").by(&league).await.ok()["fixtures"].take();
    assert_eq!(ids(&listed), [room]);
    assert_eq!(listed[0]["status"], "finished");
    assert_eq!(listed[0]["result"], json!({"winner": 0, "reason": "resignation"}));
    assert_eq!(one.get("/me/export").by(&league).await.ok()["fixtures"], listed);
}

async fn it_is_declined_or_cancelled_and_counts_for_its_opener_alone(database: Database) {
    let nodes = Nodes::start(&database, &["--max-open-rooms", "3"]).await;
    let [one, two] = nodes.both();
    let [league, ana, bo] = one.guests(["League", "Ana", "Bo"]).await;
    let mut rooms = Vec::new();
    for _ in 0..3 {
        rooms.push(one.fixture(&league, [&ana, &bo], json!({})).await);
        two.sit_down(rooms.last().unwrap(), &ana).await.ok();
    }
    let one_more = async || two.try_fixture(&league, json!([ana.id, bo.id]), json!({})).await;
    one_more().await.assert_refused(429, "rate_limited", "3 unfinished games");
    two.open_room(&ana, json!({"game": "kalah"})).await;
    // An ordinary challenge replaces none of them.
    let [other] = one.guests(["Other league"]).await;
    let kept = one.fixture(&other, [&bo, &other], json!({})).await;
    one.post("/challenges", json!({"game": "kalah", "to": bo.id})).by(&other).await.ok();
    let inbox = challenges(two, &bo).await;
    assert_eq!(ids(&inbox).len(), 5);

    let challenge =
        inbox.as_array().unwrap().iter().find(|challenge| challenge["fixture"]["room"] == rooms[0]).unwrap();
    let declined = two.api("DELETE", &format!("/challenges/{}", text(&challenge["id"]))).by(&bo).await.ok();
    assert_eq!(declined["status"], "declined");
    one.post(&format!("/rooms/{}/commands", rooms[1]), json!({"type": "abort"})).by(&ana).await.ok();
    one.call_off(&rooms[2], &other).await.assert_refused(403, "forbidden", "only its opener");
    one.call_off(&rooms[2], &league).await.ok();
    assert_eq!(two.call_off(&rooms[2], &bo).await.ok()["status"], "cancelled");
    two.sit_down(&rooms[2], &bo).await.assert_refused(409, "not_playing", "closed");
    assert_eq!(ids(&challenges(two, &bo).await).len(), 2);
    assert_eq!(one.sit_down(&kept, &other).await.ok()["seat"], 1);

    let first = one.get("/me/fixtures?status=declined&limit=1").by(&league).await.ok();
    let path = format!("/me/fixtures?status=declined&cursor={}", text(&first["next"]));
    let second = two.get(&path).by(&league).await.ok();
    for (page, room, seat) in [(first, &rooms[1], 0), (second, &rooms[0], 1)] {
        assert_eq!(ids(&page["fixtures"]), [room.as_str()]);
        assert_eq!(page["fixtures"][0]["declined_by"], seat);
    }
    one_more().await.ok();
}

async fn blocks_deletions_merges_and_classes_are_respected(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let [league, ana, bo, cy, di, ed] = one.guests(["League", "Ana", "Bo", "Cy", "Di", "Ed"]).await;
    let refuses = async |opener: &Guest, reserved: Value, room: Value| {
        two.try_fixture(opener, reserved, room).await.assert_refused(403, "forbidden", "can't open this room");
    };

    let between = one.fixture(&league, [&ana, &bo], json!({})).await;
    let of_opener = one.fixture(&league, [&ana, &cy], json!({})).await;
    let deleted = one.fixture(&league, [&ana, &di], json!({})).await;
    let merged = one.fixture(&league, [&ana, &ed], json!({})).await;
    one.sit_down(&between, &ana).await.ok();
    block(two, &ana, &bo).await;
    block(two, &cy, &league).await;
    two.api("DELETE", "/me").json(json!({})).by(&di).await.ok();
    for room in [&between, &of_opener, &deleted] {
        comes_to_be(one, room, "cancelled").await;
    }
    refuses(&league, json!([bo.id, ana.id]), json!({})).await;
    refuses(&league, json!([null, cy.id]), json!({})).await;
    let half = text(&one.try_fixture(&league, json!([ana.id, null]), json!({})).await.ok()["id"]);
    two.sit_down(&half, &bo).await.assert_refused(403, "forbidden", "not open to you");

    // One account takes over both a reserved seat and the opener's part.
    let heir = one.account("Edwin").await;
    for guest in [&ed, &league] {
        two.post("/me/merge", json!({"guest_token": guest.token})).by(&heir).await.ok();
    }
    assert_eq!(challenges(one, &heir).await[0]["fixture"]["room"], merged);
    assert_eq!(one.sit_down(&merged, &heir).await.ok()["seat"], 1);
    assert_eq!(challenges(one, &heir).await, json!([]));
    assert_eq!(ids(&one.get("/me/fixtures?status=waiting").by(&heir).await.ok()["fixtures"]), [half, merged]);

    let class = Class::create(one, &heir, ["Fe", "Gil"]).await;
    let [fe, gil] = &class.pupils;
    one.fixture(&heir, [fe, gil], json!({})).await;
    refuses(&heir, json!([fe.id, gil.id]), json!({"public": true})).await;
    refuses(&heir, json!([fe.id, ana.id]), json!({})).await;
    two.try_fixture(&ana, json!([fe.id, gil.id]), json!({})).await.assert_refused(404, "not_found", "no player");
    class.set(one, json!({"open_play": true})).await;
    let outside = one.fixture(&heir, [fe, &ana], json!({})).await;
    let by_outsider = one.fixture(&ana, [fe, gil], json!({})).await;
    one.post("/challenges", json!({"game": "kalah", "to": gil.id, "public": true})).by(fe).await.ok();
    class.set(two, json!({"open_play": false})).await;
    for room in [&outside, &by_outsider] {
        comes_to_be(one, room, "cancelled").await;
    }
    assert_eq!(one.get("/me/fixtures").by(&ana).await.ok()["fixtures"], json!([]));
    assert_eq!(ids(&challenges(one, gil).await).len(), 1);
}

async fn an_unreserved_seat_is_kept_from_whom_its_opener_is(database: Database) {
    let server = Server::start(&database).await;
    let [teacher, stranger, leaver, ana, bo] = server.guests(["Teacher", "Stranger", "Leaver", "Ana", "Bo"]).await;
    let [pupil] = Class::create(&server, &teacher, ["Fe"]).await.pupils;
    let open =
        async |opener: &Guest, reserved: Value| text(&server.try_fixture(opener, reserved, json!({})).await.ok()["id"]);
    block(&server, &ana, &stranger).await;
    let (empty, with_bot) = (open(&stranger, json!([null, null])).await, open(&stranger, json!([BOT_1, null])).await);
    let pupils_own = open(&pupil, json!([null, null])).await;
    for (room, player) in [(&empty, &pupil), (&with_bot, &pupil), (&empty, &ana), (&pupils_own, &bo)] {
        server.sit_down(room, player).await.assert_refused(403, "forbidden", "not open to you");
    }
    server.sit_down(&open(&teacher, json!([BOT_1, null])).await, &pupil).await.ok();

    // None of these has an open challenge, and only the game that has begun outlasts its opener.
    let (answered, begun) = (open(&leaver, json!([bo.id, null])).await, open(&leaver, json!([bo.id, null])).await);
    for (room, player) in [(&answered, &bo), (&begun, &bo), (&begun, &ana)] {
        server.sit_down(room, player).await.ok();
    }
    server.api("DELETE", "/me").json(json!({})).by(&leaver).await.ok();
    assert!(server.command(&["players", "ban", &stranger.id]).await.status.success());
    for room in [&answered, &empty, &with_bot] {
        comes_to_be(&server, room, "cancelled").await;
    }
    assert_eq!(read(&server, &begun).await["status"], "playing");
    assert_eq!(read(&server, &pupils_own).await["status"], "waiting");
}

#[tokio::test]
async fn what_may_be_reserved_and_how_much_for_one_player() {
    let server = Server::start(&Database::sqlite()).await;
    let [league, ana, bo, cy] = server.guests(["League", "Ana", "Bo", "Cy"]).await;
    let nobody = uuid::Uuid::new_v4();
    let [agent, banned] = server.guests(["Agent", "Banned"]).await;
    server.database.execute("UPDATE players SET kind = 'agent' WHERE name = 'Agent'").await;
    let voided = server.fixture(&league, [&banned, &cy], json!({})).await;
    server.sit_down(&voided, &banned).await.ok();
    assert!(server.command(&["players", "ban", &banned.id]).await.status.success());
    comes_to_be(&server, &voided, "cancelled").await;
    for (reserved, room, status, cause) in [
        (json!([ana.id, ana.id]), json!({}), 400, "twice"),
        (json!([ana.id]), json!({}), 400, "reserved"),
        (json!([ana.id, bo.id]), json!({"seat": 0}), 400, "leave out seat"),
        (json!([ana.id, bo.id]), json!({"bot": 1}), 400, "exactly one"),
        (json!([BOT_1, null]), json!({"bot": 2}), 400, "two built-in bots"),
        (json!([ana.id, agent.id]), json!({}), 400, "KGP agent"),
        (json!([ana.id, banned.id]), json!({}), 403, "can't open this room"),
        (json!([ana.id, nobody]), json!({}), 404, "no player"),
        (json!([ana.id, bo.id]), json!({"rated": true}), 403, "between accounts"),
    ] {
        let answer = server.try_fixture(&league, reserved, room).await;
        assert!(answer.status == status && answer.text.contains(cause), "{}", answer.text);
    }

    let room = text(&server.try_fixture(&league, json!([null, ana.id]), json!({"bot": 1})).await.ok()["id"]);
    assert_eq!(read(&server, &room).await["players"][0]["id"], BOT_1);
    server.sit_down(&room, &ana).await.ok();
    let state = async || server.get(&format!("/rooms/{room}")).await.ok();
    eventually("the bot's move", async || (state().await["ply"] != 0).then_some(())).await;

    // The seat that is left is an open one as soon as the reserved player is there.
    let half = json!({"public": true, "fair_start": true});
    let room = text(&server.try_fixture(&league, json!([null, ana.id]), half).await.ok()["id"]);
    assert_eq!(server.get("/lobby").await.ok()["games"], json!([]));
    let seated = server.sit_down(&room, &ana).await.ok();
    assert_eq!((&seated["seat"], &seated["setup"]["start"]["seat"]), (&json!(1), &json!(0)));
    assert_eq!(server.get("/lobby").await.ok()["games"][0]["room"]["id"], room);
    assert_eq!(server.sit_down(&room, &cy).await.ok()["state"]["status"], "playing");

    for _ in 0..20 {
        server.try_fixture(&league, json!([bo.id, null]), json!({})).await.ok();
    }
    let flood = server.try_fixture(&league, json!([bo.id, null]), json!({})).await;
    flood.assert_refused(429, "rate_limited", "20 of your fixtures wait");
}

#[tokio::test]
async fn it_expires_as_a_game_does_and_not_as_an_invitation() {
    let server = Server::start_with(&Database::sqlite(), &["--expire-games", "1s"]).await;
    let [league, ana, bo] = server.guests(["League", "Ana", "Bo"]).await;
    let mut stream = server.listen(&ana, None).await;
    let room = server.fixture(&league, [&ana, &bo], json!({})).await;
    stream.until(|frame| frame["challenge"]["status"] == "expired").await;
    let heard = server.get("/matches/feed?my_fixtures=true").by(&league).await.ok();
    assert_eq!((ids(&heard["called_off"]), &heard["called_off"][0]["status"]), (vec![room], &json!("expired")));
}

#[tokio::test]
async fn a_public_challenge_gives_a_public_game() {
    let server = Server::start(&Database::sqlite()).await;
    let [ana, bo] = server.guests(["Ana", "Bo"]).await;
    let mut rooms = Vec::new();
    for public in [true, false] {
        let made =
            server.post("/challenges", json!({"game": "kalah", "to": bo.id, "public": public})).by(&ana).await.ok();
        assert_eq!(made["public"] == true, public);
        let accepted = server.post(&format!("/challenges/{}/accept", text(&made["id"])), json!({})).by(&bo).await.ok();
        rooms.push(text(&accepted["room"]));
    }
    assert_eq!(ids(&server.get("/rooms").await.ok()["rooms"]), rooms[..1]);
}
