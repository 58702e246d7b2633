//! Whom a class's pupils can play and hear, and who can find their names. On Postgres the teacher uses another node.

use serde_json::{Value, json};

use crate::{
    players::{Nodes, text},
    support::{Answer, Database, Guest, Server, Socket, Table, eventually},
    tournaments::list,
};

on_both_databases!(
    pupils_play_only_their_class,
    pupils_hear_only_their_class,
    no_public_list_has_a_pupils_name,
    closing_a_class_ends_what_open_play_began,
);

/// A class whose pupils have signed in.
pub struct Class<const PUPILS: usize> {
    pub id: String,
    pub teacher: Guest,
    pub pupils: [Guest; PUPILS],
}

impl<const PUPILS: usize> Class<PUPILS> {
    pub async fn create(server: &Server, teacher: &Guest, names: [&str; PUPILS]) -> Self {
        let created = server.post("/classes", json!({"name": "7B", "names": &names[..]})).by(teacher).await.ok();
        let mut pupils = Vec::new();
        for card in list(&created["pupils"]) {
            pupils.push(Guest::from_session(&server.post("/sessions", json!({"code": card["code"]})).await.ok()));
        }
        Class { id: text(&created["id"]), teacher: teacher.clone(), pupils: pupils.try_into().unwrap() }
    }

    pub fn path(&self, rest: &str) -> String {
        format!("/classes/{}{rest}", self.id)
    }

    pub async fn set(&self, server: &Server, settings: Value) {
        server.api("PATCH", &self.path("")).json(settings).by(&self.teacher).await.ok();
    }
}

fn kalah() -> Value {
    json!({"game": "kalah"})
}

fn public_kalah() -> Value {
    json!({"game": "kalah", "public": true})
}

#[track_caller]
fn assert_cause(answer: Answer, cause: &str) {
    assert_eq!((answer.status, answer.json["cause"].as_str()), (403, Some(cause)), "{}", answer.text);
}

/// `joined`, or the cause of the refusal.
async fn try_to_join(server: &Server, room: &str, player: &Guest) -> String {
    let answer = server.connect(room).await.ask(json!({"type": "join", "token": player.token})).await;
    text(answer.get("cause").unwrap_or(&answer["type"]))
}

async fn challenge(server: &Server, from: &Guest, to: &Guest) -> Answer {
    server.post("/challenges", json!({"game": "kalah", "to": to.id})).by(from).await
}

/// Gives its path.
async fn round_robin(server: &Server, organiser: &Guest) -> String {
    let cup = json!({"name": "Cup", "format": "round_robin", "game": "kalah", "show_up_s": 3600, "public": true});
    format!("/tournaments/{}", text(&server.post("/tournaments", cup).by(organiser).await.ok()["id"]))
}

async fn finished_game(server: &Server, players: [&Guest; 2], room: Value) -> Table {
    let mut table = server.table_for(players.map(Guest::clone), room).await;
    table.act(1, json!({"type": "resign"})).await;
    table
}

async fn pupils_play_only_their_class(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (teacher, stranger) = (there.guest("Teacher").await, here.guest("Stranger").await);
    let class = Class::create(there, &teacher, ["Ana", "Bo"]).await;
    let next_door = Class::create(there, &teacher, ["Cy"]).await;
    let ([ana, bo], [cy]) = (&class.pupils, &next_door.pupils);
    assert_eq!(
        here.get("/me").by(ana).await.ok(),
        json!({"id": ana.id, "name": "Ana", "pupil": true, "class_only": true})
    );

    for (maker, joiner, room, expected) in [
        (ana, bo, kalah(), "joined"),
        (ana, &teacher, kalah(), "joined"),
        (&teacher, ana, kalah(), "joined"),
        (ana, &stranger, kalah(), "seat_not_open"),
        (&stranger, ana, kalah(), "seat_not_open"),
        (ana, cy, kalah(), "seat_not_open"),
        (&teacher, ana, public_kalah(), "seat_not_open"),
    ] {
        assert_eq!(try_to_join(here, &here.open_room(maker, room).await, joiner).await, expected);
    }
    here.open_room(ana, json!({"game": "kalah", "bot": 1})).await;
    let accept = format!("/challenges/{}/accept", text(&challenge(here, ana, bo).await.ok()["id"]));
    assert_eq!(here.post(&accept, json!({})).by(bo).await.ok()["status"], "accepted");
    assert_cause(challenge(here, ana, &stranger).await, "not_challengeable");
    challenge(here, &stranger, ana).await.assert_refused(404, "not_found", "no player");

    let others_cup = round_robin(here, &stranger).await;
    for (path, body) in [
        ("/rooms", public_kalah()),
        ("/rooms", json!({"game": "kalah", "public": true, "bot": 1})),
        ("/seeks", kalah()),
        ("/tournaments", json!({"name": "Mine", "format": "swiss", "game": "kalah"})),
        (&format!("{others_cup}/entrants"), json!({})),
    ] {
        assert_cause(here.post(path, body).by(ana).await, "class_only");
    }
    assert_eq!(here.post("/classes", json!({"name": "Mine", "names": ["Al"]})).by(ana).await.status, 403);

    // A teacher pairs two classes. They play, and don't talk.
    let cup = round_robin(there, &teacher).await;
    for entry in [json!({"class": class.id, "absent": [bo.id]}), json!({"class": next_door.id})] {
        there.post(&format!("{cup}/entrants"), entry).by(&teacher).await.ok();
    }
    there.post(&format!("{cup}/start"), json!({})).by(&teacher).await.ok();
    let board = text(&there.get(&cup).await.ok()["games"][0]["id"]);
    for pupil in [ana, cy] {
        assert_eq!(try_to_join(here, &board, pupil).await, "joined");
        assert_cause(
            here.post(&format!("/rooms/{board}/chat"), json!({"phrase": "hello"})).by(pupil).await,
            "chat_off",
        );
    }
    let public_rooms = here.get("/rooms").await.text;
    assert!(public_rooms.contains("Teacher") && !public_rooms.contains(&board), "{public_rooms}");

    // A pupil who is moved plays their new class.
    let to_next_door = json!({"class": next_door.id});
    there.api("PATCH", &class.path(&format!("/pupils/{}", bo.id))).json(to_next_door).by(&teacher).await.ok();
    let room = here.open_room(bo, kalah()).await;
    assert_eq!([try_to_join(here, &room, ana).await, try_to_join(here, &room, cy).await], ["seat_not_open", "joined"]);
}

async fn pupils_hear_only_their_class(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (teacher, stranger) = (there.guest("Teacher").await, here.guest("Stranger").await);
    let class = Class::create(there, &teacher, ["Ana", "Bo", "Cy"]).await;
    let [ana, bo, cy] = &class.pupils;
    let say = |room: &str, author: &Guest, line: Value| here.post(&format!("/rooms/{room}/chat"), line).by(author);
    let read = async |room: &str, reader: Option<&Guest>| {
        let request = there.get(&format!("/rooms/{room}/chat"));
        let chat = reader.into_iter().fold(request, |request, reader| request.by(reader)).await.ok();
        json!([chat["mode"], Vec::from_iter(list(&chat["lines"]).iter().map(|line| &line["text"]))])
    };
    let (hello, typed) = (|| json!({"phrase": "hello"}), || json!({"text": "Where do you live?"}));

    let room = &finished_game(here, [ana, bo], kalah()).await.id;
    let (mut seat, mut spectator) = (there.join(room, bo).await, there.watch(room).await);
    for author in [ana, cy, &teacher] {
        assert_cause(say(room, author, typed()).await, "phrases_only");
    }
    assert_cause(say(room, &stranger, hello()).await, "chat_off");
    say(room, ana, hello()).await.ok();
    assert_eq!(seat.hear("chat").await["from"]["name"], "Ana");
    assert_eq!(spectator.next().await, json!({"type": "chat_changed"}));
    for reader in [bo, cy, &teacher] {
        assert_eq!(read(room, Some(reader)).await, json!(["phrases", ["Hello!"]]));
    }
    for reader in [Some(&stranger), None] {
        assert_eq!(read(room, reader).await, json!(["off", []]));
    }

    // Among strangers a pupil has no chat. At the teacher's board, each side hears only its own.
    let outside = &here.table(public_kalah()).await.id;
    say(outside, &stranger, typed()).await.ok();
    assert_cause(say(outside, cy, hello()).await, "chat_off");
    assert_eq!(read(outside, Some(cy)).await, json!(["off", []]));
    let shown = &here.open_room(&teacher, json!({"game": "kalah", "bot": 1})).await;
    say(shown, &stranger, json!({"phrase": "oops"})).await.ok();
    say(shown, cy, hello()).await.ok();
    assert_eq!(read(shown, Some(ana)).await, json!(["phrases", ["Hello!"]]));
    assert_eq!(read(shown, Some(&stranger)).await, json!(["on", ["Oops!"]]));

    // Open play leaves chat to ready phrases, also those that a pupil hears.
    class.set(there, json!({"open_play": true})).await;
    say(outside, cy, hello()).await.ok();
    assert_eq!(read(outside, Some(cy)).await, json!(["phrases", ["Hello!"]]));
    assert_cause(say(room, &stranger, typed()).await, "phrases_only");

    let mut playing = here.table_for([ana.clone(), bo.clone()], kalah()).await;
    class.set(there, json!({"open_play": false, "chat": "free"})).await;
    playing.sockets[0].hear("chat_changed").await;
    say(&playing.id, ana, json!({"text": "Your turn"})).await.ok();
    assert_eq!(read(&playing.id, Some(bo)).await, json!(["on", ["Your turn"]]));
    assert_cause(say(room, &stranger, typed()).await, "chat_off");
    class.set(there, json!({"chat": "off"})).await;
    assert_cause(say(&playing.id, ana, hello()).await, "chat_off");
}

/// The routes whose answers to this caller hold the pupil's name, and how many were asked.
async fn routes_that_name(server: &Server, caller: Option<&Guest>, pupil: &Guest, name: &str) -> (Vec<String>, usize) {
    let spec = server.get("/openapi.json").await.ok();
    let routes = spec["paths"].as_object().unwrap().iter().filter(|(_, methods)| methods.get("get").is_some());
    // Puzzles take long to make, and are about nobody.
    let routes = routes.map(|(route, _)| route).filter(|route| !route.ends_with("/ws") && !route.contains("puzzles"));
    let mut paths = Vec::from_iter(routes.cloned());
    paths.extend(["/matches?player={id}", "/matches/export?player={id}", "/matches?game=kalah"].map(String::from));
    let mut naming = Vec::new();
    for path in &paths {
        let request = server.get(&path.replace("{id}", &pupil.id).replace("{game}", "kalah"));
        if caller.into_iter().fold(request, |request, caller| request.by(caller)).await.text.contains(name) {
            naming.push(path.clone());
        }
    }
    naming.sort();
    (naming, paths.len())
}

async fn no_public_list_has_a_pupils_name(database: Database) {
    let server = &Server::start_with(&database, &["--list-all-matches", "--no-rate-limits"]).await;
    let (teacher, stranger, rival) = (server.guest("T").await, server.guest("S").await, server.guest("R").await);
    let class = Class::create(server, &teacher, ["Ana Reyes", "Bo"]).await;
    let [ana, bo] = &class.pupils;
    let naming = async |caller: Option<&Guest>| {
        let (naming, asked) = routes_that_name(server, caller, ana, "Ana Reyes").await;
        assert!(asked > 30);
        naming
    };

    class.set(server, json!({"open_play": true})).await;
    let played = finished_game(server, [ana, &rival], public_kalah()).await.id;
    finished_game(server, [bo, ana], kalah()).await;
    finished_game(server, [&stranger, &rival], kalah()).await;
    server.open_room(ana, public_kalah()).await;
    round_robin(server, ana).await;
    let has_every_game = async || (list(&server.get("/matches/feed").await.ok()["matches"]).len() == 3).then_some(());
    eventually("the feed to have the games", has_every_game).await;
    let own_lists = [
        "/matches",
        "/matches/export",
        "/matches/export?player={id}",
        "/matches/feed",
        "/matches?game=kalah",
        "/matches?player={id}",
    ];
    let open_lists =
        [&["/lobby"], &own_lists[..], &["/players/{id}", "/players/{id}/totals", "/rooms", "/tournaments"]].concat();
    assert_eq!(naming(None).await, open_lists);
    assert!(naming(Some(&rival)).await.contains(&"/me/opponents".to_owned()));

    class.set(server, json!({"open_play": false})).await;
    for caller in [None, Some(&stranger)] {
        assert_eq!(naming(caller).await, [""; 0]);
    }
    assert_eq!(list(&server.get("/matches").await.ok()["matches"]).len(), 1);
    let block = server.api("PUT", &format!("/me/blocks/{}", ana.id)).json(json!({"level": "mute"}));
    block.by(&stranger).await.assert_refused(404, "not_found", "no player");
    let against = |player: &Guest| format!("/players/{}/totals?opponent={}", player.id, ana.id);
    server.get(&against(&stranger)).by(&stranger).await.assert_refused(404, "not_found", "no player");
    server.get(&against(&rival)).await.assert_refused(404, "not_found", "no player");
    let record = server.get(&format!("/matches/{played}/record")).await.text;
    assert_cause(server.api("POST", "/matches/import").body(record).by(ana).await, "class_only");

    // Whoever played her keeps that game, and her class finds her.
    assert_eq!(naming(Some(&rival)).await, [&own_lists[..], &["/me/export"]].concat());
    assert_eq!(server.get(&against(&rival)).by(&rival).await.ok()["games"][0]["losses"], 1);
    assert_eq!(list(&server.get(&format!("/matches?player={}", ana.id)).by(ana).await.ok()["matches"]).len(), 2);
    for viewer in [ana, bo, &teacher] {
        server.get(&format!("/players/{}", ana.id)).by(viewer).await.ok();
    }
    // As ever, a token that is no good doesn't keep anyone from a profile.
    server.get(&format!("/players/{}", rival.id)).header("authorization", "Bearer stale").await.ok();

    class.set(server, json!({"open_play": true})).await;
    let cup = round_robin(server, &teacher).await;
    server.post(&format!("{cup}/entrants"), json!({"class": class.id})).by(&teacher).await.ok();
    server.post(&format!("{cup}/start"), json!({})).by(&teacher).await.ok();
    assert_eq!(list(&server.get("/tournaments").await.ok()["tournaments"]).len(), 2);
    server.api("DELETE", &class.path(&format!("/pupils/{}", ana.id))).by(&teacher).await.ok();
    assert_eq!(server.get("/tournaments").await.ok()["tournaments"], json!([]));
    assert_eq!(naming(Some(&stranger)).await, [""; 0]);
}

async fn rematch_refusal(socket: &mut Socket) -> Value {
    socket.send(json!({"type": "offer", "kind": "rematch"})).await;
    socket.hear("error").await["cause"].clone()
}

async fn closing_a_class_ends_what_open_play_began(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (teacher, stranger) = (there.guest("Teacher").await, here.guest("Stranger").await);
    let class = Class::create(there, &teacher, ["Ana", "Bo"]).await;
    let [ana, bo] = &class.pupils;
    class.set(there, json!({"open_play": true, "chat": "free"})).await;
    assert_eq!(here.get("/me").by(ana).await.ok().get("class_only"), None);

    let mut with_stranger = here.table_for([ana.clone(), stranger.clone()], kalah()).await;
    let mut in_public = finished_game(here, [ana, bo], public_kalah()).await;
    let invitation = here.open_room(ana, public_kalah()).await;
    let cup = round_robin(here, &stranger).await;
    here.post(&format!("{cup}/entrants"), json!({})).by(ana).await.ok();
    challenge(here, &stranger, ana).await.ok();
    challenge(here, ana, &stranger).await.ok();
    let from_classmate = challenge(here, bo, ana).await.ok();
    here.post("/seeks", kalah()).by(ana).await.ok();

    class.set(there, json!({"open_play": false})).await;
    assert_eq!(here.get("/challenges").by(ana).await.ok()["challenges"], json!([from_classmate]));
    assert_eq!(try_to_join(here, &invitation, &stranger).await, "seat_not_open");
    let has_left = async || list(&here.get(&cup).await.ok()["standings"]).is_empty().then_some(());
    eventually("the pupil to be withdrawn", has_left).await;

    let chat = format!("/rooms/{}/chat", with_stranger.id);
    for author in [ana, &stranger] {
        assert_cause(here.post(&chat, json!({"phrase": "hello"})).by(author).await, "chat_off");
    }
    with_stranger.sockets[1].send(json!({"type": "resign"})).await;
    assert_eq!(with_stranger.sockets[1].hear("state").await["result"]["winner"], 0);
    assert_eq!(rematch_refusal(&mut with_stranger.sockets[1]).await, "no_rematch");
    // This one would be public. Only the commit that would open it can tell.
    in_public.sockets[0].send(json!({"type": "offer", "kind": "rematch"})).await;
    in_public.sockets[1].hear("state").await;
    assert_eq!(rematch_refusal(&mut in_public.sockets[1]).await, "no_rematch");
}
