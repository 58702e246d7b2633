//! What the server does for the browser client. The client itself is tested in `web/tests`.

use serde_json::json;

use crate::{
    specs::Spec,
    support::{Database, Server},
};

fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    text.split_once(before).and_then(|(_, rest)| rest.split_once(after)).unwrap_or_else(|| panic!("no {before}")).0
}

#[tokio::test]
async fn files_are_compressed_and_cached_by_version() {
    let server = Server::start(&Database::sqlite()).await;
    let page = server.request("GET", "/").await;
    let policy = page.headers["content-security-policy"].to_str().unwrap();
    assert!(
        policy.starts_with("default-src 'none'; script-src 'self'; style-src 'self';") && !policy.contains("unsafe")
    );
    assert_eq!(page.text.matches("<script").count(), 1);
    let script = between(&page.text, "<script type=\"module\" src=\"", "\"></script>");

    let get = |header, value| server.request("GET", script).header(header, value);
    let (plain, zipped) =
        (get("accept-encoding", "br, gzip;q=0").await, get("accept-encoding", "br, GZip;q=0.5").await);
    assert!(plain.text.contains("startRouter") && !plain.headers.contains_key("content-encoding"));
    assert_eq!(plain.headers["content-type"], "text/javascript; charset=utf-8");
    assert_eq!(plain.headers["cache-control"], "public, max-age=31536000, immutable");
    assert_eq!(zipped.headers["content-encoding"], "gzip");
    assert_eq!(get("if-none-match", plain.headers["etag"].to_str().unwrap()).await.status, 304);

    server.request("GET", "/static/0123456789/main.js").await.assert_refused(404, "not_found", "another version");
    for name in ["..%2Fpackage.json", "index.html"] {
        server.request("GET", &script.replace("main.js", name)).await.assert_refused(404, "not_found", "no such file");
    }
    server.request("GET", "/nowhere").await.assert_refused(404, "not_found", "no such route");
    let lost = server.request("GET", "/nowhere").header("accept", "text/html").await;
    assert!(lost.status == 404 && lost.text.contains(script));
}

#[tokio::test]
async fn a_rooms_page_previews_it_and_preloads_its_modules() {
    let server = Server::start_with(&Database::sqlite(), &["--public-url", "https://games.example"]).await;
    let maker = server.guest("\"><b>{{url}}").await;
    let room = server.open_room(&maker, json!({"game": "watermelon", "clock": {"initial_s": 90}})).await;
    let page = server.request("GET", &format!("/r/{room}?from=chat")).await;
    let meta = |name| between(&page.text, &format!("property=\"og:{name}\" content=\""), "\">");
    assert_eq!(meta("title"), "&quot;&gt;&lt;b&gt;{{url}} invites you to play Watermelon Chess");
    assert_eq!(meta("description"), "1:30 each, plus 0 s a move. One press to join, with no account.");
    assert_eq!(meta("url"), format!("https://games.example/r/{room}"));
    assert_eq!(server.get(&format!("/rooms/{room}")).await.ok()["status"], "waiting");

    let preloads: Vec<_> = page.text.lines().filter(|line| line.contains("modulepreload")).collect();
    for (module, is_needed) in
        [("rooms/room.js", true), ("games/watermelon/art.js", true), ("games/mancala/board.js", false)]
    {
        assert_eq!(preloads.iter().any(|line| line.contains(module)), is_needed, "{module}");
    }
    for line in preloads {
        assert_eq!(server.request("GET", between(line, "href=\"", "\"")).await.status, 200, "{line}");
    }
    assert_eq!(server.request("GET", &format!("/r/{}", maker.id)).await.status, 404);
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
