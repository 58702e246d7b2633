//! What the server does for the browser client. The client itself is tested in `web/tests`.

use std::io::Read;

use flate2::read::GzDecoder;
use melonpit::rules::GameKind;
use serde_json::{Value, json};

use crate::{
    players::Nodes,
    specs::Spec,
    support::{Database, Server, eventually},
};

on_both_databases!(a_room_in_memory_is_not_replayed_and_is_never_behind);

fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    text.split_once(before).and_then(|(_, rest)| rest.split_once(after)).unwrap_or_else(|| panic!("no {before}")).0
}

/// Asks for gzip, and gives what the answer unpacks to.
async fn get_gzipped(server: &Server, path: &str) -> String {
    let answer = server.client().get(format!("{}{path}", server.url)).header("accept-encoding", "gzip");
    let answer = answer.send().await.unwrap();
    assert_eq!(answer.headers()["content-encoding"], "gzip", "{path}");
    assert_eq!(Vec::from_iter(answer.headers().get_all("vary")), ["accept-encoding"], "{path}");
    let mut text = String::new();
    GzDecoder::new(&answer.bytes().await.unwrap()[..]).read_to_string(&mut text).unwrap();
    text
}

#[tokio::test]
async fn files_are_compressed_and_cached_by_version() {
    let server = Server::start(&Database::sqlite()).await;
    let page = server.request("GET", "/").await;
    let policy = page.headers["content-security-policy"].to_str().unwrap();
    assert!(
        policy.starts_with("default-src 'none'; script-src 'self'; style-src 'self';") && !policy.contains("unsafe")
    );
    assert_eq!(page.headers["content-type"], "text/html; charset=utf-8");
    assert_eq!([&page.headers["cache-control"], &page.headers["x-frame-options"]], ["no-cache", "DENY"]);
    assert_eq!(page.headers["referrer-policy"], "no-referrer");
    assert_eq!(page.text.matches("<script").count(), 3);
    let script = between(&page.text, "<script type=\"module\" src=\"", "\"></script>");

    let get = |header, value| server.request("GET", script).header(header, value);
    let plain = get("accept-encoding", "br, gzip;q=0").await;
    assert!(plain.text.contains("popstate") && !plain.headers.contains_key("content-encoding"));
    assert_eq!(plain.headers["content-type"], "text/javascript; charset=utf-8");
    assert_eq!(plain.headers["cache-control"], "public, max-age=31536000, immutable");
    assert_eq!(get("accept-encoding", "br, GZip;q=0.5").await.headers["content-encoding"], "gzip");
    assert_eq!(get_gzipped(&server, script).await, plain.text);
    assert_eq!(get_gzipped(&server, "/").await, page.text);
    let list = server.request("GET", "/offline.json").await;
    assert_eq!(get_gzipped(&server, "/offline.json").await, list.text);
    assert!(list.text.contains("\"bundle/main.js\"") && !list.text.contains("offline.json"));
    let known = server.request("GET", "/offline.json").header("if-none-match", list.headers["etag"].to_str().unwrap());
    assert_eq!(known.await.status, 304);
    for picture in ["/favicon.ico", &script.replace("bundle/main.js", "images/preview-kalah.jpg")] {
        let answer = server.request("GET", picture).header("accept-encoding", "gzip").await;
        assert!(answer.status == 200 && !answer.headers.contains_key("content-encoding"), "{picture}");
    }

    let tags = format!("\"older\", {}", plain.headers["etag"].to_str().unwrap());
    let cached = get("if-none-match", &tags).await;
    assert_eq!(cached.status, 304);
    for name in ["etag", "cache-control", "vary"] {
        assert_eq!(cached.headers[name], plain.headers[name], "{name}");
    }
    assert_eq!(get("if-none-match", "W/\"older\"").await.status, 200);

    server.request("GET", "/static/0123456789/main.js").await.assert_refused(404, "not_found", "another version");
    for name in ["..%2Fpackage.json", "index.html", "manifest.json"] {
        server.request("GET", &script.replace("bundle/main.js", name)).await.assert_refused(
            404,
            "not_found",
            "no such file",
        );
    }
    server.request("GET", "/nowhere").await.assert_refused(404, "not_found", "no such route");
    let lost = server.request("GET", "/nowhere").header("accept", "text/html").await;
    assert!(lost.status == 404 && lost.text.contains(script));
    assert!(!plain.headers.contains_key("referrer-policy"));
    let lost_among_files = server.request("GET", "/static/nowhere").header("accept", "text/html").await;
    assert_eq!(lost_among_files.headers["referrer-policy"], "no-referrer");
}

#[tokio::test]
async fn a_rooms_page_previews_it() {
    let server = Server::start_with(&Database::sqlite(), &["--public-url", "https://games.example"]).await;
    let maker = server.guest("\"><b>{{url}}").await;
    let room = server.open_room(&maker, json!({"game": "watermelon", "clock": {"initial_s": 90}})).await;
    let page = server.request("GET", &format!("/r/{room}?from=chat")).await;
    let meta = |name| between(&page.text, &format!("property=\"og:{name}\" content=\""), "\">");
    assert_eq!(meta("title"), "&#34;&#62;&#60;b&#62;{{url}} invites you to play Watermelon Chess");
    assert_eq!(meta("description"), "1:30 each, plus 0 s a move. One press to join, with no account.");
    assert_eq!(meta("url"), format!("https://games.example/r/{room}"));
    assert_eq!(server.get(&format!("/rooms/{room}")).await.ok()["status"], "waiting");

    assert_eq!(server.request("GET", &format!("/r/{}", maker.id)).await.status, 404);
}

/// The room that a page's HTML carries.
fn room_in(page: &str) -> Value {
    let escaped = between(page, "<meta name=\"room\" content=\"", "\">");
    assert!(!escaped.contains(['<', '>', '"']));
    serde_json::from_str(&escaped.replace("&#34;", "\"").replace("&#60;", "<").replace("&#62;", ">")).unwrap()
}

#[tokio::test]
async fn a_rooms_page_carries_what_a_spectator_sees_and_no_secret_choice() {
    let server = Server::start(&Database::sqlite()).await;
    let guests = [server.guest("\"><b>{{url}}").await, server.guest("Bo").await];
    let mut table = server.table_for(guests, json!({"game": "sungka"})).await;
    table.act(0, json!({"type": "move", "turn": 0, "move": "3"})).await;
    let id = &table.id;
    let page = server.request("GET", &format!("/r/{id}")).await;
    assert_eq!(page.headers["cache-control"], "no-store");
    let room = room_in(&page.text);
    assert_eq!(room["match"], server.get(&format!("/matches/{id}")).await.ok());
    assert_eq!(room["state"], server.get(&format!("/rooms/{id}")).await.ok());
    assert_eq!(room["state"]["to_move"], json!([1]));
    assert!(room["state"]["secret"].is_null());
    assert!(!server.request("GET", &format!("/m/{id}")).await.text.contains("name=\"room\""));
}

async fn a_room_in_memory_is_not_replayed_and_is_never_behind(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let mut table = one.table(json!({"game": "kalah"})).await;
    let id = table.id.clone();
    let path = format!("/matches/{id}");
    two.get(&format!("/rooms/{id}")).await.ok();
    table.play(0, "1").await;
    one.api("PATCH", "/me").json(json!({"name": "Anna"})).by(&table.guests[0]).await.ok();
    let played = two.get(&path).await.ok();
    assert_eq!(json!([played["moves"], played["players"][0]["name"]]), json!([[{"seat": 0, "move": "1"}], "Anna"]));

    // From here on a replay would fail. One is tried only while the room is locked.
    database.execute("UPDATE events SET body = 'nonsense' WHERE seq = 1").await;
    eventually("the match", async || (one.get(&path).await.json == played).then_some(())).await;
    let page = async || Some(one.request("GET", &format!("/r/{id}")).await.text);
    let page = eventually("the room", async || page().await.filter(|page| page.contains("name=\"room\""))).await;
    assert_eq!(room_in(&page)["match"], played);
}

#[tokio::test]
async fn every_game_has_a_preview_and_preloads_only_its_own_board() {
    let server = Server::start(&Database::sqlite()).await;
    let maker = server.guest("Ana").await;
    for game in GameKind::ALL {
        let room = server.open_room(&maker, json!({"game": game})).await;
        let page = server.request("GET", &format!("/r/{room}")).await.text;
        let preloads = page.lines().filter(|line| line.contains("preload"));
        let preloads: Vec<&str> = preloads.map(|line| between(line, "href=\"", "\"")).collect();
        let has = |module: &str| preloads.iter().any(|path| path.ends_with(module));
        assert!(has(&format!("/bundle/{game}.js")), "{game} is not in the manifest: run `npm run bundle`");
        assert!(GameKind::ALL.iter().all(|other| other == game || !has(&format!("/bundle/{other}.js"))));

        let image = between(&page, "property=\"og:image\" content=\"", "\">").strip_prefix(&server.url).unwrap();
        assert_eq!(server.request("GET", image).await.status, 200, "{game} has no preview: run `npm run pictures`");
        for path in preloads {
            assert_eq!(server.request("GET", path).await.status, 200, "{path}");
        }
    }
}

#[tokio::test]
async fn a_path_is_a_page_only_if_the_client_has_one_there() {
    let server = Server::start(&Database::sqlite()).await;
    for (path, module) in [
        ("/", "home-page.js"),
        ("/lobby/", "lobby-page.js"),
        ("/tournaments/new", "tournaments-new-page.js"),
        ("/t/any/boards/", "tournaments-projector-page.js"),
    ] {
        let page = server.request("GET", path).await;
        assert!(page.status == 200 && page.text.contains(module), "{path}");
    }
    for path in ["/lobby/more", "/t", "/t/", "/t//boards", "/Lobby"] {
        server.request("GET", path).await.assert_refused(404, "not_found", "no such route");
    }
}

#[tokio::test]
async fn large_answers_are_compressed_unless_they_may_hold_a_secret() {
    let server = Server::start(&Database::sqlite()).await;
    assert_eq!(get_gzipped(&server, "/api/v1/openapi.json").await, server.get("/openapi.json").await.text);
    let small = server.get("/site").header("accept-encoding", "gzip").await;
    assert!(!small.headers.contains_key("content-encoding"));
    assert_eq!(small.headers["content-length"], small.text.len().to_string());

    let teacher = server.guest("Teacher").await;
    let post = |path: &str, body: Value| server.post(path, body).by(&teacher).header("accept-encoding", "gzip");
    let cup = post("/tournaments", json!({"name": "Cup", "format": "swiss", "game": "kalah"})).await.ok();
    let cup = format!("/tournaments/{}", cup["id"].as_str().unwrap());
    let pupils = post(&format!("{cup}/pupils"), json!({"names": vec!["Li"; 20]})).await.ok();
    let players = Vec::from_iter(pupils["players"].as_array().unwrap().iter().map(|player| &player["id"]));
    let cards = post(&format!("{cup}/cards"), json!({"players": players})).await;
    assert!(cards.text.len() > 1024 && cards.json["cards"][0]["code"].is_string());
    assert!(!cards.headers.contains_key("content-encoding"));
}

#[tokio::test]
async fn a_compressed_export_that_fails_midway_breaks_the_connection() {
    let database = Database::sqlite();
    let server = Server::start(&database).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    // More than the export reads at once.
    for _ in 0..70 {
        let mut table = server.table_for(guests.clone(), json!({"game": "kalah", "public": true})).await;
        table.act(0, json!({"type": "resign"})).await;
    }
    assert_eq!(get_gzipped(&server, "/api/v1/matches/export").await.lines().count(), 70);

    // With its key damaged, the export can't tell where to go on.
    database.execute("UPDATE matches SET id = x'00' WHERE finished_at = (SELECT min(finished_at) FROM matches)").await;
    // The status went out before the failure, so only a broken connection can tell of it.
    let export = server.get("/matches/export").header("accept-encoding", "gzip").try_send().await;
    assert!(export.is_err(), "the export ended as if it were whole");
}

#[tokio::test]
async fn the_site_describes_itself_and_draws_qr_codes() {
    let server = Server::start(&Database::sqlite()).await;
    let spec = Spec::of(&server, "openapi").await;
    assert_eq!(spec.check("get", "/site", server.get("/site").await)["public_url"], json!(null));
    let draw = |length| server.post("/qr", json!({"text": "é".repeat(length)}));
    assert!(spec.check("post", "/qr", draw(256).await).as_str().unwrap().contains("<svg"));
    draw(257).await.assert_refused(400, "bad_request", "at most 512 bytes");
}

#[tokio::test]
async fn a_tournament_labels_namesakes_and_says_who_may_still_enter() {
    let server = Server::start(&Database::sqlite()).await;
    let teacher = server.guest("Teacher").await;
    let asked = json!({"name": "Cup", "format": "knockout", "game": "kalah"});
    let cup = server.post("/tournaments", asked).by(&teacher).await.ok();
    let cup = format!("/tournaments/{}", cup["id"].as_str().unwrap());
    let send = |method, path: &str| server.api(method, &format!("{cup}{path}")).by(&teacher);
    // Whether it takes entries, and in order of entry each entrant's field.
    let read = async |field: &str| {
        let view = send("GET", "").await.ok();
        let mut standings = view["standings"].as_array().unwrap().clone();
        standings.sort_by_key(|placing| placing["number"].as_u64());
        json!([view["takes_entries"], Vec::from_iter(standings.iter().map(|placing| &placing[field]))])
    };

    let pupils = send("POST", "/pupils").json(json!({"names": ["Li", "Bo", "Li", "Ana", "Cy"]})).await.ok();
    assert_eq!(read("label").await, json!([true, ["Li (1)", "Bo", "Li (2)", "Ana", "Cy"]]));

    let withdraw =
        |index: usize| send("DELETE", &format!("/entrants/{}", pupils["players"][index]["id"].as_str().unwrap()));
    withdraw(0).await.ok();
    assert_eq!(read("may_return").await, json!([true, [true, false, false, false, false]]));
    send("POST", "/start").await.ok();
    withdraw(1).await.ok();
    assert_eq!(read("may_return").await, json!([false, [false, true, false, false, false]]));
    send("POST", "/finish").await.ok();
    assert_eq!(read("may_return").await, json!([false, [false, false, false, false, false]]));
}

#[tokio::test]
async fn the_download_cookie_opens_downloads_and_nothing_else() {
    let server = Server::start(&Database::sqlite()).await;
    let (ana, ben) = (server.guest("Ana").await, server.guest("Ben").await);
    let cookie = format!("other=1; melonpit_download={}", ana.token);

    let export = server.get("/me/export").header("cookie", &cookie).await;
    assert_eq!(export.headers["cache-control"], "no-store");
    assert_eq!(export.ok()["profile"]["player"]["id"], ana.id);
    let by_header = server.get("/me/export").header("cookie", &cookie).by(&ben).await;
    assert_eq!(by_header.ok()["profile"]["player"]["id"], ben.id);
    for (method, path) in [("GET", "/me"), ("POST", "/me/codes")] {
        assert_eq!(server.api(method, path).header("cookie", &cookie).await.status, 401, "{path}");
    }

    let settings = json!({"name": "7B \"杯\"; x", "format": "swiss", "game": "kalah"});
    let id = server.post("/tournaments", settings).by(&ana).await.ok()["id"].as_str().unwrap().to_owned();
    assert_eq!(
        server.get(&format!("/tournaments/{id}/results.csv")).await.headers["content-disposition"],
        "attachment; filename=\"results.csv\"; filename*=UTF-8''7B%20%22%E6%9D%AF%22%3B%20x%2Ecsv"
    );
}
