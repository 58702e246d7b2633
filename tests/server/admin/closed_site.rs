//! What the table of permissions can't show of a closed site: sockets, pages, cookies and clients.

use melonpit::client::{Client, Code, Event};
use serde_json::{Value, json};
use tokio_tungstenite::{connect_async, tungstenite::client::IntoClientRequest};

use crate::{
    players::{Nodes, text},
    support::{Database, Guest, Server, Socket, eventually},
    terminal::{Terminal, play},
};

on_both_databases!(closing_ends_strangers_watching_and_a_ban_ends_a_members);

/// A socket's path, the frame that asks to watch, and the type of its answer.
type Way = (String, Value, &'static str);

/// The three ways to watch, and the tournament's path.
async fn ways_to_watch(server: &Server, host: &Guest) -> ([Way; 3], String) {
    let room = server.open_room(host, json!({"game": "kalah", "public": true})).await;
    let cup = json!({"name": "Cup", "format": "swiss", "game": "kalah"});
    let cup = format!("/tournaments/{}", text(&server.post("/tournaments", cup).by(host).await.ok()["id"]));
    let ways = [
        (format!("/rooms/{room}/ws"), json!({"type": "watch"}), "joined"),
        (format!("{cup}/ws"), json!({"type": "follow"}), "view"),
        ("/events/ws".to_owned(), json!({"type": "watch_lobby"}), "lobby"),
    ];
    (ways, cup)
}

async fn open(server: &Server, path: &str, headers: &[(&'static str, &str)]) -> Socket {
    let mut request = format!("{}/api/v1{path}", server.url.replacen("http", "ws", 1)).into_client_request().unwrap();
    for (name, value) in headers {
        request.headers_mut().insert(*name, value.parse().unwrap());
    }
    Socket { stream: connect_async(request).await.unwrap().0, state: Value::Null, frames: Vec::new(), close_code: None }
}

fn with_token(frame: &Value, token: Option<&str>) -> Value {
    let mut frame = frame.clone();
    frame["token"] = json!(token);
    frame
}

async fn watch_all(server: &Server, ways: &[Way], token: Option<&str>) -> Vec<Socket> {
    let mut sockets = Vec::new();
    for (path, frame, answer) in ways {
        let mut socket = open(server, path, &[]).await;
        assert_eq!(socket.ask(with_token(frame, token)).await["type"], *answer);
        sockets.push(socket);
    }
    sockets
}

async fn assert_put_out(sockets: Vec<Socket>, code: &str) {
    for mut socket in sockets {
        assert_eq!(socket.hear("error").await["code"], code);
        assert_eq!((socket.try_next().await, socket.close_code), (None, Some(1008)));
    }
}

async fn closing_ends_strangers_watching_and_a_ban_ends_a_members(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (host, ana) = (here.administrator().await, here.guest("Ana").await);
    let (ways, cup) = ways_to_watch(here, &host).await;
    let strangers = watch_all(there, &ways, None).await;
    let mut anas = watch_all(there, &ways, Some(&ana.token)).await;
    let next_change = format!("{cup}?after={}", there.get(&cup).await.ok()["version"]);
    let strangers_poll = tokio::spawn(there.get(&next_change).into_future());
    let anas_poll = tokio::spawn(there.get(&next_change).by(&ana).into_future());
    there.get("/games").await.ok();

    here.change_settings(&host, json!({"members_only": true})).await.ok();
    assert_put_out(strangers, "unauthorized").await;
    strangers_poll.await.unwrap().assert_refused(401, "unauthorized", "for members");
    for socket in &mut anas {
        socket.send(json!({"type": "ping"})).await;
        socket.hear("pong").await;
    }
    assert!(!anas_poll.is_finished());

    assert!(here.command(&["players", "ban", &ana.id]).await.status.success());
    assert_put_out(anas, "forbidden").await;
    anas_poll.await.unwrap().assert_refused(403, "forbidden", "banned");

    here.change_settings(&host, json!({"members_only": false})).await.ok();
    eventually("the site to open", async || (there.get(&cup).await.status == 200).then_some(())).await;
}

#[tokio::test]
async fn an_outsider_is_shown_nothing_and_a_member_may_use_a_frame_a_header_or_the_cookie() {
    let server = Server::start_with(&Database::sqlite(), &["--members-only", "--base-path", "/games"]).await;
    let host = server.administrator().await;
    let (ways, cup) = ways_to_watch(&server, &host).await;
    let synced = server.api("PUT", "/cookie").json(json!({"current": host.token})).await;
    let cookie = synced.headers["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    let bearer = format!("Bearer {}", host.token);

    for (path, frame, answer) in &ways {
        let mut socket = open(&server, path, &[]).await;
        for token in [None, Some("a guess")] {
            socket.assert_refuses(with_token(frame, token), "unauthorized", "for members").await;
        }
        assert_eq!(socket.ask(json!({"type": "ping"})).await["type"], "pong");
        assert_eq!(socket.frames.len(), 3);
        assert_eq!(socket.ask(with_token(frame, Some(&host.token))).await["type"], *answer);
        for header in [("authorization", bearer.as_str()), ("cookie", cookie)] {
            assert_eq!(open(&server, path, &[header]).await.ask(frame.clone()).await["type"], *answer);
        }
    }

    let download = format!("melonpit_download={}", host.token);
    for path in ["/openapi.json", "/asyncapi.json", "/matches/export", &format!("{cup}/results.csv")] {
        assert_eq!([server.get(path).await.status, server.api("HEAD", path).await.status], [401; 2]);
        assert_eq!(server.get(path).header("cookie", "melonpit_download=a-guess").await.status, 401);
        assert_eq!(server.get(path).header("cookie", cookie).header("sec-fetch-site", "cross-site").await.status, 401);
        server.get(path).header("cookie", &download).await.ok();
        server.get(path).header("cookie", cookie).await.ok();
    }
    // A cookie names no caller, and allows no write.
    assert_eq!(server.get("/me").header("cookie", cookie).await.status, 401);
    assert_eq!(server.post("/qr", json!({"text": "x"})).header("cookie", cookie).await.status, 401);

    let room = ways[0].0.split('/').nth(2).unwrap();
    let unknown = uuid::Uuid::new_v4().to_string();
    let page = async |id: &str| {
        let answer = server.request("GET", &format!("/r/{id}")).await;
        (answer.status, answer.text.replace(id, ""))
    };
    let (status, html) = page(room).await;
    assert!(status == 200 && html.contains("members-only") && !html.contains("Host"), "{html}");
    assert_eq!(page(&unknown).await, (status, html));
    let files = server.request("GET", "/offline.json").await.ok();
    let script = format!("/static/{}/main.js", text(&files["version"]));
    for path in ["/healthz", "/readyz", "/worker.js", "/worker/offline.js", "/manifest.webmanifest", &script] {
        assert_eq!(server.request("GET", path).await.status, 200, "{path}");
    }

    let class = server.post("/classes", json!({"name": "7B", "names": ["Di"]})).by(&host).await.ok();
    let pupil = server.post("/sessions", json!({"code": class["pupils"][0]["code"]})).await.ok();
    server.get("/games").by(&Guest::from_session(&pupil)).await.ok();
}

#[tokio::test]
async fn the_client_and_the_terminal_serve_a_member_and_tell_an_outsider() {
    let server = Server::start_with(&Database::sqlite(), &["--members-only"]).await;
    let host = server.administrator().await;
    let room = server.open_room(&host, json!({"game": "kalah", "seat": 1})).await;
    let link = format!("{}/r/{room}", server.url);

    let (client, id) = Client::from_link(&link).unwrap();
    assert_eq!(client.watch(id).await.unwrap_err().code(), Some(Code::Unauthorized));
    assert!(client.create_guest(None).await.is_err_and(|error| error.to_string().contains("needs an invitation")));
    let mut watched = client.with_token(&host.token).watch(id).await.unwrap();
    assert!(matches!(watched.next().await.unwrap(), Event::State(_)));

    for arguments in [&[][..], &["kalah"], &[&link], &[&link, "--watch"]] {
        let output = play(&server, arguments).output().await.unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains("for members") && said.contains("--code"), "{said}");
    }
    let code = server.post("/me/codes", json!({})).by(&server.member(&host).await).await.ok();
    Terminal::run(&mut play(&server, &["--code", &text(&code["code"])])).expect("Public rooms").await;
    Terminal::run(&mut play(&server, &[&link])).expect("Your move").await;
    Terminal::run(&mut play(&server, &[&link, "--watch"])).expect("Host").await;
}

#[tokio::test]
#[ignore = "needs Python's websockets package"]
async fn the_python_bots_serve_a_member_and_tell_an_outsider() {
    let server = Server::start_with(&Database::sqlite(), &["--members-only"]).await;
    let host = server.administrator().await;
    let setup = json!({"game": "kalah", "rules": {"pits": 3, "seeds": 2}, "bot": 1});
    let link = format!("{}/r/{}", server.url, server.open_room(&host, setup).await);
    let run = async |script: &str, arguments: &[&str]| {
        let mut command = tokio::process::Command::new("python3");
        command.arg("-B").arg(format!("{}/examples/{script}", env!("CARGO_MANIFEST_DIR"))).args(arguments);
        let output = command.envs([("no_proxy", "*"), ("MELONPIT_TOKEN", "a guess")]).output().await.unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    for said in [run("bot.py", &[&link]).await, run("bot_account.py", &[&server.url]).await] {
        assert!(said.contains("this site is for members") && said.lines().count() == 1, "{said}");
    }
    assert!(run("bot.py", &[&link, &host.token]).await.contains("\"reason\""));
}

#[tokio::test]
async fn the_host_chooses_who_may_organise() {
    let server = Server::start(&Database::sqlite()).await;
    let (host, guest, teacher) = (server.administrator().await, server.guest("Ana").await, server.account("Bo").await);
    let cup = || server.post("/tournaments", json!({"name": "Cup", "format": "swiss", "game": "kalah"}));
    let earlier = format!("/tournaments/{}", text(&cup().by(&guest).await.ok()["id"]));

    server.change_settings(&host, json!({"organisers": "accounts"})).await.ok();
    cup().by(&guest).await.assert_refused(403, "forbidden", "needs an account");
    cup().by(&teacher).await.ok();
    // What exists is run as before, but is not turned into a class.
    server.post(&format!("{earlier}/pupils"), json!({"names": ["Di"]})).by(&guest).await.ok();
    let converted = json!({"name": "7B", "tournament": earlier.rsplit('/').next()});
    server.post("/classes", converted).by(&guest).await.assert_refused(403, "forbidden", "needs an account");

    server.change_settings(&host, json!({"organisers": "appointed"})).await.ok();
    cup().by(&teacher).await.assert_refused(403, "forbidden", "appointed");
    assert!(server.command(&["players", "appoint", "Bo", "organiser"]).await.status.success());
    cup().by(&teacher).await.ok();
}
