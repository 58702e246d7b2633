//! Requests and WebSockets over TLS.

use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::{
    certified, metric,
    pebble::{DOMAIN, NINETY_DAYS},
};
use crate::{
    support::{Database, Socket, eventually},
    tournaments::Cup,
};

#[tokio::test]
#[ignore = "needs pebble"]
async fn every_kind_of_socket_works_and_the_site_follows_its_domain() {
    let (_pebble, server, _) = certified(&Database::sqlite(), &["--base-path", "/games"], NINETY_DAYS).await;
    let ana = server.guest("Ana").await;
    server.listen(&ana, None).await;
    let cup = Cup::create(&server, json!({})).await;
    let mut follower = Socket::try_open(&format!("{}/api/v1{}", server.url, cup.path("/ws"))).await.unwrap();
    assert_eq!(follower.ask(json!({"type": "follow", "show": {}})).await["type"], "view");
    server.post(&cup.path("/entrants"), json!({})).by(&ana).await.ok();
    assert_eq!(follower.next().await["type"], "patch");
    let mut agent = Socket::try_open(&format!("{}/socket", server.url)).await.unwrap();
    let greeting = agent.stream.next().await.unwrap().unwrap();
    assert!(greeting.to_text().unwrap().contains("kgp 1 0 1"), "{greeting}");

    // This frame takes several of TLS's records.
    let mut greedy = server.connect(&server.open_room(&ana, json!({"game": "kalah"})).await).await;
    greedy.stream.send(Message::text("x".repeat(60 << 10))).await.unwrap();
    assert!(greedy.next().await["detail"].as_str().unwrap().contains("too large"));

    let host = format!("{DOMAIN}:{}", server.address.port());
    assert_eq!(server.get("/site").await.ok()["public_url"], format!("https://{host}/games"));
    let page = server.request("GET", "/").header("host", &host).await;
    assert!(page.text.contains(&format!("content=\"https://{host}/games/\"")), "{}", page.text);
    assert!(page.headers["content-security-policy"].to_str().unwrap().contains(&format!("'self' wss://{host};")));
    let sync = || server.api("PUT", "/cookie").header("host", &host).json(json!({"current": ana.token}));
    assert!(sync().await.headers["set-cookie"].to_str().unwrap().contains("; Secure"));
    sync().header("origin", &format!("https://{host}")).await.ok();
    sync().header("origin", &format!("http://{host}")).await.assert_refused(403, "forbidden", "may not call");

    let metrics = || server.request("GET", "/metrics");
    metrics().await.assert_refused(401, "unauthorized", "--metrics-listen");
    assert!(metrics().by(&server.administrator().await).await.text.contains("melonpit_moves_total"));
}

#[tokio::test]
#[ignore = "needs pebble"]
async fn a_reader_who_lags_gets_everything_and_one_who_stops_is_dropped() {
    let flags = ["--no-rate-limits", "--metrics-listen", "127.0.0.1:0", "--heartbeat", "10m"];
    let (_pebble, server, visitor) = certified(&Database::sqlite(), &flags, NINETY_DAYS).await;
    let (ana, talker) = (server.guest("Ana").await, server.guest("Bo").await);
    let room = server.open_room(&ana, json!({"game": "kalah"})).await;
    let (mut lagging, _stopped) = (visitor.watch(&server, &room).await, visitor.watch(&server, &room).await);
    // A round is more than the kernel holds, and less than that and the backlog. Two are more than both.
    let lines = Vec::from_iter((0..160).map(|number| format!("{number} {}", "🍉".repeat(490))));
    for _ in 0..2 {
        for line in &lines {
            server.post(&format!("/rooms/{room}/chat"), json!({"text": line})).by(&talker).await.ok();
        }
        for line in &lines {
            assert_eq!(lagging.until(|frame| frame["type"] == "chat").await["text"], *line);
        }
    }
    eventually("a drop", async || (metric(&server, "slow_sockets_total").await == 1.0).then_some(())).await;
    assert_eq!(lagging.ask(json!({"type": "ping"})).await["type"], "pong");
}
