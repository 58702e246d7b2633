//! Scoped tokens: their life, and the ways in that the table of permissions can't try.

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::time::timeout;
use tokio_tungstenite::{
    connect_async,
    tungstenite::{Message, client::IntoClientRequest},
};

use super::{Nodes, PASSWORD, text};
use crate::support::{Answer, Database, Guest, PATIENCE, Server, Socket, eventually};

on_both_databases!(a_token_is_shown_once_and_its_revocation_reaches_sockets_and_polls);
on_both_databases!(tokens_follow_their_account, a_bot_plays_over_http_through_any_node);

impl Server {
    /// The account, by a new token of this scope.
    pub async fn scoped(&self, account: &Guest, scope: &str) -> Guest {
        let issued = self.post("/me/tokens", json!({"name": scope, "scope": scope})).by(account).await.ok();
        Guest { id: account.id.clone(), token: text(&issued["token"]) }
    }

    async fn tokens_of(&self, account: &Guest) -> Vec<Value> {
        self.get("/me/tokens").by(account).await.ok()["tokens"].as_array().unwrap().clone()
    }

    async fn follow(&self, cup: &str, player: &Guest) -> Socket {
        let mut socket = Socket::try_open(&format!("{}/api/v1{cup}/ws", self.url)).await.unwrap();
        assert_eq!(socket.ask(json!({"type": "follow", "token": player.token})).await["type"], "view");
        socket
    }
}

#[track_caller]
fn assert_cause(answer: Answer, status: u16, cause: &str) {
    assert_eq!((answer.status, answer.json["cause"].as_str()), (status, Some(cause)), "{}", answer.text);
}

async fn a_token_is_shown_once_and_its_revocation_reaches_sockets_and_polls(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let ana = here.account("Ana").await;
    let issued = here.post("/me/tokens", json!({"name": " My bot ", "scope": "play"})).by(&ana).await.ok();
    let bot = Guest { id: ana.id.clone(), token: text(&issued["token"]) };
    let (id, created_at) = (text(&issued["id"]), &issued["created_at"]);
    let listed = json!({"id": id, "name": "My bot", "scope": "play", "created_at": created_at, "last_used_at": null});
    let listed = [listed];
    assert_eq!(there.tokens_of(&ana).await, listed);
    let export = here.get("/me/export").by(&ana).await.ok();
    assert_eq!((&export["tokens"], export["devices"].as_array().unwrap().len()), (&json!(listed), 1));
    assert!(!database.dump().await.contains(&bot.token));

    let me = there.get("/me").by(&bot).await.ok();
    assert_eq!((text(&me["id"]), &me["scope"]), (ana.id.clone(), &json!("play")));
    eventually("its use", async || here.tokens_of(&ana).await[0]["last_used_at"].is_string().then_some(())).await;

    let other = here.scoped(&ana, "read").await;
    let (room, cup) = (here.open_room(&bot, json!({"game": "kalah"})).await, here.cup(&ana, &[&bot]).await);
    let sockets = [there.join(&room, &bot).await, there.listen(&bot, None).await, there.follow(&cup, &bot).await];
    let next_change = format!("{cup}?after={}", there.get(&cup).await.ok()["version"]);
    let poll = tokio::spawn(there.get(&next_change).by(&bot).into_future());
    let mut others_stream = there.listen(&other, None).await;

    let revoke = async || here.api("DELETE", &format!("/me/tokens/{id}")).by(&ana).await.status;
    assert_eq!([revoke().await, revoke().await], [204, 404]);
    assert_eq!(here.get("/me").by(&bot).await.status, 401);
    for mut socket in sockets {
        assert_eq!(socket.hear("error").await["code"], "unauthorized");
        assert_eq!((socket.try_next().await, socket.close_code), (None, Some(1008)));
    }
    poll.await.unwrap().assert_refused(401, "unauthorized", "not known");
    others_stream.send(json!({"type": "ping"})).await;
    others_stream.hear("pong").await;
}

async fn tokens_follow_their_account(database: Database) {
    let nodes = Nodes::start(&database, &["--no-rate-limits"]).await;
    let [here, there] = nodes.both();
    let ana = here.account("Ana").await;
    let in_use = async |account: &Guest| {
        let script = here.scoped(account, "read").await;
        there.get("/me").by(&script).await.ok();
        script
    };
    let works = async |script: &Guest| here.get("/me").by(script).await.status == 200;

    // It outlives the device that made it, a merge, and a ban.
    let code = here.post("/me/codes", json!({})).by(&ana).await.ok();
    let phone = Guest::from_session(&here.post("/sessions", json!({"code": code["code"]})).await.ok());
    let script = in_use(&phone).await;
    here.api("PUT", "/cookie").json(json!({"signed_out": [phone.token, script.token]})).await.ok();
    here.post("/me/merge", json!({"guest_token": here.guest("Bo").await.token})).by(&ana).await.ok();
    assert!(works(&script).await && !works(&phone).await);
    here.host_runs(&["players", "ban", &ana.id]).await;
    there.comes_to_refuse(&script, 403).await;
    here.host_runs(&["players", "unban", &ana.id]).await;
    there.get("/me").by(&script).await.ok();

    let change = json!({"password": PASSWORD, "new_password": PASSWORD});
    here.api("PUT", "/me/password").json(change).by(&ana).await.ok();
    there.comes_to_refuse(&script, 401).await;

    let script = in_use(&ana).await;
    let code = here.post("/me/recovery-code", json!({"password": PASSWORD})).by(&ana).await.ok();
    let recovery = json!({"name": "Ana", "code": code["code"], "new_password": PASSWORD});
    let ana = Guest::from_session(&here.post("/recoveries", recovery).await.ok());
    there.comes_to_refuse(&script, 401).await;

    let script = in_use(&ana).await;
    here.api("DELETE", "/me").json(json!({"password": PASSWORD})).by(&ana).await.ok();
    there.comes_to_refuse(&script, 401).await;
    assert_eq!(database.number("SELECT count(*) FROM scoped_tokens").await, 0);
}

async fn a_bot_plays_over_http_through_any_node(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (ana, bo) = (here.account("Ana").await, here.guest("Bo").await);
    let room = here.open_room(&bo, json!({"game": "kalah", "seat": 1})).await;
    let path = format!("/rooms/{room}/commands");
    let (first_move, bot) = (json!({"type": "move", "turn": 0, "move": "1"}), here.scoped(&ana, "play").await);
    // The other node now holds the room as it was before she sat down.
    for command in [first_move.clone(), json!({"type": "offer", "kind": "rematch"})] {
        there.post(&path, command).by(&bot).await.assert_refused(403, "forbidden", "no seat");
    }
    for scope in ["read", "organise"] {
        let join = json!({"type": "join", "token": here.scoped(&ana, scope).await.token});
        here.connect(&room).await.assert_refuses(join, "forbidden", "needs the scope play").await;
    }
    let _seat = here.join(&room, &bot).await;
    assert_eq!(there.post(&path, first_move).by(&bot).await.ok()["turn"], 1);
}

#[tokio::test]
async fn only_a_persons_account_makes_tokens_and_only_so_many() {
    let server = Server::start(&Database::sqlite()).await;
    let ana = server.account("Ana").await;
    let make =
        async |by: &Guest, name: &str| server.post("/me/tokens", json!({"name": name, "scope": "read"})).by(by).await;
    let class = server.post("/classes", json!({"name": "7B", "names": ["Di"]})).by(&ana).await.ok();
    let pupil = Guest::from_session(&server.post("/sessions", json!({"code": class["pupils"][0]["code"]})).await.ok());
    for player in [server.guest("Bo").await, server.bot_account(&ana, "Sower").await, pupil] {
        assert_cause(make(&player, "Script").await, 403, "token_needs_account");
    }
    assert_cause(make(&ana, " \u{200B}").await, 400, "name_missing");
    assert_cause(make(&ana, &"x".repeat(65)).await, 400, "name_too_long");
    let unknown = server.post("/me/tokens", json!({"name": "Script", "scope": "admin"})).by(&ana).await;
    unknown.assert_refused(400, "bad_request", "`read`, `play`, `organise`");

    let racing = futures_util::future::join_all((0..52).map(|_| make(&ana, "Script"))).await;
    assert_eq!(racing.iter().filter(|answer| answer.status == 201).count(), 50);
    assert_cause(make(&ana, "Script").await, 403, "too_many_tokens");
    assert_eq!(server.get("/me/devices").by(&ana).await.ok()["devices"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_token_leads_to_no_cookie_and_to_none_of_its_owners_other_powers() {
    let server = Server::start_with(&Database::sqlite(), &["--members-only", "--organisers", "appointed"]).await;
    let host = server.administrator().await;
    let script = server.scoped(&host, "organise").await;
    assert_eq!(server.get("/me").by(&script).await.ok()["role"], Value::Null);
    assert_cause(server.request("GET", "/metrics").by(&script).await, 403, "needs_sign_in");

    let synced = server.api("PUT", "/cookie").json(json!({"current": script.token, "tokens": [script.token]})).await;
    assert!(!synced.headers.contains_key("set-cookie"));
    assert_eq!(synced.ok()["sessions"], json!([]));
    let download = format!("melonpit_download={}", script.token);
    server.get("/matches/export").header("cookie", &download).await.ok();
    for path in ["/me/export", "/admin/backups/new"] {
        assert_cause(server.get(path).header("cookie", &download).await, 403, "needs_sign_in");
    }
    assert_cause(server.post("/me/merge", json!({"guest_token": script.token})).by(&host).await, 403, "guest_unknown");

    let entrants = format!("{}/entrants", server.cup(&script, &[&host]).await);
    let class = server.post("/classes", json!({"name": "7B", "names": ["Di"]})).by(&host).await.ok();
    assert_cause(server.post(&entrants, json!({"class": class["id"]})).by(&script).await, 403, "needs_sign_in");
    let own_place = server.api("DELETE", &format!("{entrants}/{}", host.id)).by(&script).await;
    assert_eq!(own_place.json["values"], json!({"scope": "organise", "needed": "play"}));
    let level_1 = text(&server.post(&entrants, json!({"bot": 1})).by(&script).await.ok()["player"]["id"]);
    let bot = server.scoped(&host, "play").await;
    let anothers_place = server.api("DELETE", &format!("{entrants}/{level_1}")).by(&bot).await;
    assert_eq!(anothers_place.json["values"], json!({"scope": "play", "needed": "organise"}));
}

#[tokio::test]
async fn cancelling_a_fixture_is_organising_and_declining_one_is_playing() {
    let server = Server::start(&Database::sqlite()).await;
    let (ana, bo) = (server.account("Ana").await, server.account("Bo").await);
    let fixture = json!({"game": "kalah", "reserved": [bo.id, null]});
    let id = text(&server.post("/rooms", fixture).by(&ana).await.ok()["id"]);
    let challenge =
        format!("/challenges/{}", text(&server.get("/challenges").by(&bo).await.ok()["challenges"][0]["id"]));
    let fixture = format!("/fixtures/{id}");
    let (anas_bot, bos_script) = (server.scoped(&ana, "play").await, server.scoped(&bo, "organise").await);
    for path in [&fixture, &challenge] {
        assert_eq!(server.api("DELETE", path).by(&anas_bot).await.json["values"]["needed"], "organise");
        assert_eq!(server.api("DELETE", path).by(&bos_script).await.json["values"]["needed"], "play");
    }
    server.api("DELETE", &challenge).by(&server.scoped(&bo, "play").await).await.ok();
    assert_eq!(server.get(&fixture).await.ok()["status"], "declined");
}

/// Opens a socket with the token on its upgrade.
async fn open_with_header(server: &Server, path: &str, player: &Guest) -> Socket {
    let mut request = format!("{}{path}", server.url.replacen("http", "ws", 1)).into_client_request().unwrap();
    request.headers_mut().insert("authorization", format!("Bearer {}", player.token).parse().unwrap());
    Socket { stream: connect_async(request).await.unwrap().0, state: Value::Null, frames: Vec::new(), close_code: None }
}

/// Reads on to an agent's first line that has one of these words.
async fn agent_hears(agent: &mut Socket, words: &[&str]) -> String {
    loop {
        let message = timeout(PATIENCE, agent.stream.next()).await.unwrap().unwrap().unwrap();
        if let Message::Text(line) = message
            && words.iter().any(|word| line.contains(word))
        {
            return line.to_string();
        }
    }
}

#[tokio::test]
async fn on_a_closed_site_any_scope_watches_and_only_play_admits_an_agent() {
    let flags = ["--members-only", "--kgp-pits", "3", "--kgp-seeds", "2", "--kgp-move-time", "30s"];
    let server = Server::start_with(&Database::sqlite(), &flags).await;
    let host = server.administrator().await;
    let (reader, bot) = (server.scoped(&host, "read").await, server.scoped(&host, "play").await);
    let room = server.open_room(&host, json!({"game": "kalah"})).await;
    let mut by_frame = server.connect(&room).await;
    assert_eq!(by_frame.ask(json!({"type": "watch", "token": reader.token})).await["type"], "joined");
    let mut by_header = open_with_header(&server, &format!("/api/v1/rooms/{room}/ws"), &reader).await;
    assert_eq!(by_header.ask(json!({"type": "watch"})).await["type"], "joined");

    let agent_of = async |member: &Guest| {
        let mut agent = open_with_header(&server, "/socket", member).await;
        agent.stream.send(Message::text("mode freeplay\r\n")).await.unwrap();
        let line = agent_hears(&mut agent, &["error", "game:id"]).await;
        (agent, line)
    };
    assert!(agent_of(&reader).await.1.contains("needs the scope play"));
    let (mut agent, line) = agent_of(&bot).await;
    assert!(line.contains("game:id"), "{line}");

    for token in server.tokens_of(&host).await {
        server.api("DELETE", &format!("/me/tokens/{}", text(&token["id"]))).by(&host).await.ok();
    }
    for mut spectator in [by_frame, by_header] {
        assert_eq!(spectator.hear("error").await["code"], "unauthorized");
    }
    assert!(agent_hears(&mut agent, &["error"]).await.contains("for members"));
}

#[tokio::test]
async fn a_token_that_cant_play_doesnt_make_its_player_seem_present() {
    let database = Database::sqlite();
    let server = Server::start(&database).await;
    let (ana, bo) = (server.account("Ana").await, server.account("Bo").await);
    let (reader, bot) = (server.scoped(&ana, "read").await, server.scoped(&bo, "play").await);
    let cup = server.cup(&ana, &[&ana, &bo]).await;
    let mut organiser = server.follow(&cup, &reader).await;
    let _page = server.follow(&cup, &bot).await;
    let change = organiser.until(|frame| frame["patch"]["merge"]["connected"].is_object()).await;
    assert_eq!(change["patch"]["merge"]["connected"], json!({"count": 1, "numbers": {"2": true}}));

    // Her seek is the older, so it would be renewed no later than his.
    let _streams = [server.listen(&reader, None).await, server.listen(&bot, None).await];
    server.post("/seeks", json!({"game": "kalah"})).by(&ana).await.ok();
    server.post("/seeks", json!({"game": "sungka"})).by(&bot).await.ok();
    let renewed = "SELECT count(*) FROM challenges WHERE expires_at > created_at + 21000";
    let count = eventually("a renewal", async || Some(database.number(renewed).await).filter(|count| *count > 0)).await;
    assert_eq!(count, 1);
}
