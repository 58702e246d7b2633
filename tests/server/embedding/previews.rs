//! A link's preview. `web.rs` has that of an invitation.

use serde_json::json;

use crate::support::{Database, Server};

#[tokio::test]
async fn a_link_previews_the_board_that_it_opens() {
    let flags = ["--public-url", "https://games.example", "--base-path", "/games"];
    let server = Server::start_with(&Database::sqlite(), &flags).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    table.play(0, "3").await;
    table.play(0, "6").await;
    let id = &table.id;
    for (link, canonical, ply, alt) in [
        (format!("/r/{id}?ply=1"), format!("/r/{id}"), 2, "after move 2"),
        (format!("/m/{id}"), format!("/m/{id}"), 2, "after move 2"),
        (format!("/m/{id}?from=chat&ply=0"), format!("/m/{id}?ply=0"), 0, "at the start"),
        (format!("/m/{id}?ply=99"), format!("/m/{id}?ply=2"), 2, "after move 2"),
    ] {
        let page = server.request("GET", &link).await.text;
        let meta = |name: &str| {
            let after = page.split_once(&format!("property=\"og:{name}\" content=\"")).unwrap().1;
            after.split_once('"').unwrap().0.to_owned()
        };
        let picture = format!("/api/v1/matches/{id}/picture.png?ply={ply}");
        assert_eq!(meta("title"), "Ana – Bo · Kalah");
        assert_eq!(meta("url"), format!("https://games.example/games{canonical}"));
        assert_eq!(meta("image"), format!("https://games.example/games{picture}"));
        assert_eq!(meta("image:alt"), format!("The Kalah board {alt}"));
    }
    let picture = server.get(&format!("/matches/{id}/picture.png?ply=2")).await;
    assert_eq!(picture.headers["content-type"], "image/png");
    assert!(picture.headers["content-length"].to_str().unwrap().parse::<u32>().unwrap() < 300_000);
}

#[tokio::test]
async fn a_fixture_is_no_invitation_and_has_no_board_until_both_have_joined() {
    let server = Server::start(&Database::sqlite()).await;
    let (opener, ana, bo) = (server.guest("Club").await, server.guest("Ana").await, server.guest("Bo").await);
    let room = server.post("/rooms", json!({"game": "sungka", "reserved": [ana.id, bo.id]})).by(&opener).await.ok();
    let id = room["id"].as_str().unwrap();
    for player in [&ana, &bo] {
        let page = server.request("GET", &format!("/r/{id}")).await.text;
        assert!(page.contains("<title>A game of Sungka</title>") && page.contains("preview-sungka.jpg"), "{page}");
        assert_eq!(server.request("GET", &format!("/embed/{id}")).await.status, 409);
        server.join(id, player).await;
    }
    assert!(server.request("GET", &format!("/r/{id}")).await.text.contains("picture.png?ply=0"));

    let declined = server.fixture(&opener, [&ana, &bo], json!({})).await;
    server.api("DELETE", &format!("/fixtures/{declined}")).by(&bo).await.ok();
    let page = server.request("GET", &format!("/r/{declined}")).await.text;
    assert!(page.contains("It was called off before it started."), "{page}");
}
