//! The page that may be framed, and what it is sent.

use serde_json::{Value, json};
use tokio_tungstenite::{connect_async, tungstenite::client::IntoClientRequest};

use super::pupil_of;
use crate::{
    players::{Nodes, text},
    specs::Spec,
    support::{Database, Guest, Server, Socket, Table},
};

on_both_databases!(a_board_follows_a_game_from_its_start_and_hears_nothing_else, no_pupil_is_named);

async fn embed(server: &Server, room: &str) -> Socket {
    Socket::try_open(&format!("{}/api/v1/matches/{room}/embed/ws", server.url)).await.unwrap()
}

/// The page's status, and the cause for which the socket, the match, its positions and its picture are all refused.
async fn refusal(server: &Server, room: &str) -> (u16, Value) {
    let mut socket = embed(server, room).await;
    let error = socket.next().await;
    assert_eq!((&error["type"], socket.try_next().await), (&json!("error"), None));
    for route in ["embed", "embed/positions", "picture.png"] {
        let answer = server.get(&format!("/matches/{room}/{route}")).await;
        assert_eq!((answer.status, &answer.json["cause"]), (404, &error["cause"]), "{route}");
    }
    (server.request("GET", &format!("/embed/{room}")).await.status, error["cause"].clone())
}

async fn a_board_follows_a_game_from_its_start_and_hears_nothing_else(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let guests = [here.guest("Ana").await, here.guest("Bo").await];
    let room = here.open_room(&guests[0], json!({"game": "sungka", "clock": {"initial_s": 3600}})).await;
    let mut board = embed(there, &room).await;
    assert_eq!(board.next().await, json!({"type": "waiting"}));
    let page = there.request("GET", &format!("/embed/{room}")).await;
    assert!(page.status == 409 && !page.text.contains(&room) && !page.text.contains("sungka"), "{}", page.text);
    for route in ["embed", "embed/positions", "picture.svg"] {
        there.get(&format!("/matches/{room}/{route}")).await.assert_refused(409, "not_playing", "not started");
    }

    let mut table = Table::seat(here, room.clone(), guests.clone()).await;
    let start = board.next().await;
    assert_eq!([&start["names"], &start["to_move"]], [&json!(["Ana", "Bo"]), &json!([0, 1])]);
    let picture = async || there.get(&format!("/matches/{room}/picture.svg")).await.text;
    let before_the_choice = picture().await;
    table.play(0, "3").await;
    let chosen = board.until(|frame| frame["to_move"] == json!([1])).await;
    assert_eq!([&chosen["position"], &chosen["last"], &chosen["steps"]], [&start["position"], &json!([]), &json!([])]);
    assert_eq!(there.get(&format!("/matches/{room}/embed")).await.ok()["moves"], json!([]));
    assert_eq!(picture().await, before_the_choice);
    let raced = table.play(1, "5").await;
    let shown = board.until(|frame| frame["ply"] == 2).await;
    assert_eq!([&shown["position"], &shown["steps"]], [&raced["position"], &raced["steps"]]);

    for speaker in [&guests[0], &there.guest("Cy").await] {
        there.post(&format!("/rooms/{room}/chat"), json!({"text": "psst"})).by(speaker).await.ok();
    }
    here.api("PATCH", "/me").json(json!({"name": "Anna"})).by(&guests[0]).await.ok();
    // A stall of the server holds the clocks, which sends the board again.
    let is_no_board = |frame: &Value| frame["type"] != "board";
    assert_eq!(board.until(is_no_board).await, json!({"type": "names", "names": ["Anna", "Bo"]}));
    board.send(json!({"type": "ping"})).await;
    assert_eq!(board.until(is_no_board).await, json!({"type": "pong"}));
    here.post(&format!("/rooms/{room}/commands"), json!({"type": "resign"})).by(&guests[1]).await.ok();
    let last = board.until(|frame| frame["result"].is_object()).await;
    assert_eq!(last["result"], json!({"winner": 0, "reason": "resignation"}));
    assert_eq!((board.try_next().await, board.close_code), (None, Some(1000)));

    let replay = there.get(&format!("/matches/{room}/embed")).await;
    assert_eq!(replay.headers["access-control-allow-origin"], "*");
    assert_eq!(replay.json["moves"], json!([{"seat": 0, "move": "3"}, {"seat": 1, "move": "5"}]));
    let positions = there.get(&format!("/matches/{room}/embed/positions")).await.ok();
    assert_eq!(positions["positions"][2]["position"], raced["position"]);
    let heard = format!("{}{}{positions}", json!(board.frames), replay.text);
    for private in ["psst", "secret", &guests[0].id, &guests[1].id] {
        assert!(!heard.contains(private), "{private}");
    }
    let frames = Spec::of(here, "asyncapi").await.validator(&json!({"$ref": "#/components/schemas/EmbedFrame"}));
    board.frames.iter().for_each(|frame| assert!(frames.is_valid(frame), "{frame}"));
}

async fn no_pupil_is_named(database: Database) {
    let server = Server::start(&database).await;
    let teacher = server.guest("Teacher").await;
    let cup = json!({"name": "Cup", "format": "swiss", "game": "kalah"});
    let cup = format!("/tournaments/{}", text(&server.post("/tournaments", cup).by(&teacher).await.ok()["id"]));
    let listed = server.post(&format!("{cup}/pupils"), json!({"names": ["Zoltan"]})).by(&teacher).await.ok();
    let cards = json!({"players": [listed["players"][0]["id"]]});
    let cards = server.post(&format!("{cup}/cards"), cards).by(&teacher).await.ok();
    let pupils = [
        pupil_of(&server, &teacher, "Zoltan", false).await,
        pupil_of(&server, &teacher, "Zoltan", true).await,
        Guest::from_session(&server.post("/sessions", json!({"code": cards["cards"][0]["code"]})).await.ok()),
    ];
    let names_in = async |room: &str| {
        let board = embed(&server, room).await.next().await;
        assert_eq!(server.get(&format!("/matches/{room}/embed")).await.ok()["names"], board["names"]);
        for page in ["r", "m", "embed"] {
            let page = server.request("GET", &format!("/{page}/{room}")).await;
            assert!(page.status == 200 && !page.text.contains("Zoltan"), "{}", page.text);
        }
        board["names"].clone()
    };
    for pupil in pupils {
        let room = server.open_room(&pupil, json!({"game": "kalah"})).await;
        assert!(server.request("GET", &format!("/r/{room}")).await.text.contains("Someone invites you"));
        let mut table = Table::seat(&server, room.clone(), [pupil, teacher.clone()]).await;
        assert_eq!(names_in(&room).await, json!([null, "Teacher"]));

        table.act(1, json!({"type": "resign"})).await;
        let record = server.get(&format!("/matches/{room}/record")).await.text;
        assert!(record.contains("Zoltan"));
        let import = text(&server.api("POST", "/matches/import").body(record).by(&teacher).await.ok()["id"]);
        assert_eq!(names_in(&import).await, json!([null, null]));
    }
}

#[tokio::test]
async fn a_board_ends_when_its_game_may_no_longer_be_shown() {
    let server = Server::start(&Database::sqlite()).await;
    let (host, ana) = (server.administrator().await, server.guest("Ana").await);
    assert_eq!(refusal(&server, &ana.id).await, (404, Value::Null));
    assert_eq!(server.request("GET", "/embed/nothing").await.status, 404);

    let invitation = server.open_room(&ana, json!({"game": "kalah"})).await;
    let mut board = embed(&server, &invitation).await;
    assert_eq!(board.next().await["type"], "waiting");
    server.post(&format!("/rooms/{invitation}/commands"), json!({"type": "abort"})).by(&ana).await.ok();
    assert_eq!(board.next().await["cause"], "never_started");
    assert_eq!(refusal(&server, &invitation).await, (404, json!("never_started")));

    let offensive = server.table(json!({"game": "kalah"})).await.id;
    let mut board = embed(&server, &offensive).await;
    assert_eq!(board.next().await["type"], "board");
    server.api("DELETE", &format!("/admin/rooms/{offensive}")).by(&host).await.ok();
    assert_eq!(board.next().await["cause"], "taken_down");
    assert_eq!(refusal(&server, &offensive).await, (404, json!("taken_down")));
    let page = server.request("GET", &format!("/m/{offensive}")).await;
    assert!(page.status == 200 && !page.text.contains("Ana –") && !page.text.contains("picture.png"));

    let room = server.table(json!({"game": "kalah"})).await.id;
    let mut board = embed(&server, &room).await;
    assert_eq!(board.next().await["type"], "board");
    server.change_settings(&host, json!({"members_only": true})).await.ok();
    assert_eq!(board.next().await["cause"], "not_embeddable");
    assert_eq!(embed(&server, &room).await.next().await["cause"], "not_embeddable");
    for id in [&room, &ana.id] {
        let page = server.request("GET", &format!("/embed/{id}")).by(&host).await;
        assert!(page.status == 403 && !page.text.contains("kalah"));
    }
    let page = server.request("GET", &format!("/m/{room}")).await.text;
    assert!(!page.contains("Ana –") && !page.contains("picture.png"));
    let picture = format!("/matches/{room}/picture.svg");
    assert_eq!(server.get(&picture).await.status, 401);
    assert_eq!(server.get(&picture).by(&host).await.headers["cache-control"], "private, no-cache");
}

#[tokio::test]
async fn only_the_embedded_board_is_open_to_other_sites() {
    let server = Server::start(&Database::sqlite()).await;
    let mut table = server.table(json!({"game": "watermelon"})).await;
    let room = table.id.clone();
    let page = server.request("GET", &format!("/embed/{room}")).await;
    let policy = page.headers["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("default-src 'none';") && !policy.contains("frame-ancestors"));
    assert!(policy.contains(&format!("script-src 'self' {} ", server.url)), "Safari needs that in a sandbox");
    assert!(page.status == 200 && !page.headers.contains_key("x-frame-options"));
    assert!(page.text.contains("/bundle/embed.js") && !page.text.contains("/static/"));
    let script = page.text.split_once("<script type=\"module\" src=\"").unwrap().1.split_once('"').unwrap().0;
    let script = server.request("GET", script).await;
    assert!(script.status == 200 && script.headers["access-control-allow-origin"] == "*");

    for path in ["/".to_owned(), format!("/r/{room}"), format!("/m/{room}"), format!("/embed/{room}/more")] {
        let page = server.request("GET", &path).header("accept", "text/html").await;
        assert_eq!(page.headers["x-frame-options"], "DENY", "{path}");
        assert!(page.headers["content-security-policy"].to_str().unwrap().ends_with("frame-ancestors 'none'"));
    }

    for origin in ["null", "https://club.example"] {
        let opens = async |path: String| {
            let mut request = format!("ws://{}/api/v1{path}", server.address).into_client_request().unwrap();
            request.headers_mut().insert("origin", origin.parse().unwrap());
            connect_async(request).await.is_ok()
        };
        assert!(opens(format!("/matches/{room}/embed/ws")).await, "{origin}");
        assert!(!opens(format!("/rooms/{room}/ws?/embed/ws")).await, "{origin}");
    }

    let mut board = embed(&server, &room).await;
    board.next().await;
    board.assert_refuses(json!({"type": "join", "token": table.guests[0].token}), "bad_request", "join").await;
    assert_eq!(board.try_next().await, None);
    assert_eq!(table.play_any().await["ply"], 1);
}
