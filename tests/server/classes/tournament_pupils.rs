//! A tournament's own pupils, who are in no class, and their cards.

use serde_json::json;

use crate::{
    specs::Spec,
    support::{Database, Guest, Server},
    tournaments::{Cup, list, text},
};

on_both_databases!(a_list_becomes_pupils_whose_cards_can_be_reissued);

async fn a_list_becomes_pupils_whose_cards_can_be_reissued(database: Database) {
    let server = Server::start(&database).await;
    let cup = Cup::create(&server, json!({})).await;
    let spec = Spec::of(&server, "openapi").await;
    let file = b"Class 7B\r\nSurname;First name\r\nPe\xF1a;Jos\xE9\r\nCruz;Ana\r\n;\r\nCruz;Ana\r\n";
    let read = spec.check("post", "/class-lists", server.api("POST", "/class-lists").body(file).await);
    assert_eq!(read["names"], json!(["José Peña", "Ana Cruz", "Ana Cruz"]));
    assert_eq!(read["doubts"], json!(["encoding", "same_name"]));

    let refused = cup.ask(&server, "POST", "/pupils", json!({"names": ["Ben", " "]})).await;
    refused.assert_refused(400, "bad_request", "name 2: it is blank");
    let entered = cup.ask(&server, "POST", "/pupils", json!({"names": read["names"]})).await;
    let entered = spec.check("post", "/tournaments/{id}/pupils", entered);
    let pupils: Vec<_> = list(&entered["players"]).iter().map(|player| text(&player["id"])).collect();
    let issue = async |players: &[String]| cup.ask(&server, "POST", "/cards", json!({"players": players})).await;
    let cards = spec.check("post", "/tournaments/{id}/cards", issue(&pupils).await);
    let sign_in = |code: &str| server.post("/sessions", json!({"code": code}));

    // A card works on a second device too, however it is typed.
    let code = text(&cards["cards"][1]["code"]);
    let ana = Guest::from_session(&sign_in(&code).await.ok());
    assert_eq!(sign_in(&code.to_lowercase().replace('-', " ")).await.ok()["player"]["id"], pupils[1]);
    let standings = server.get(&cup.path("")).await.ok()["standings"].clone();
    assert_eq!(list(&standings).iter().map(|line| line["signed_in"] == true).collect::<Vec<_>>(), [false, true, false]);
    server.api("PATCH", "/me").json(json!({"name": "Zed"})).by(&ana).await.assert_refused(
        403,
        "forbidden",
        "class list",
    );
    server.post(&cup.path("/cards"), json!({"players": pupils})).by(&ana).await.assert_refused(
        403,
        "forbidden",
        "organiser",
    );

    // Another organiser whose tournament she enters gets no card for her.
    let other = Cup::create(&server, json!({})).await;
    server.post(&other.path("/entrants"), json!({})).by(&ana).await.ok();
    other.ask(&server, "POST", "/cards", json!({"players": [ana.id]})).await.assert_refused(
        400,
        "bad_request",
        "class list",
    );

    let new_code = text(&issue(&pupils[1..2]).await.ok()["cards"][0]["code"]);
    sign_in(&code).await.assert_refused(401, "unauthorized", "wrong");
    server.get("/me").by(&ana).await.assert_refused(401, "unauthorized", "not known");
    assert_eq!(sign_in(&new_code).await.ok()["player"]["id"], ana.id);
    assert_eq!(sign_in(&text(&cards["cards"][2]["code"])).await.ok()["player"]["id"], pupils[2]);
    assert!(!database.dump().await.contains(&new_code) && !server.log().contains(&new_code));

    // Once she has an account, neither her card nor her teacher can sign in as her.
    let ana = Guest::from_session(&sign_in(&new_code).await.ok());
    let register = || server.post("/accounts", json!({"name": "Ana C", "password": "a long password"})).by(&ana);
    register().await.assert_refused(403, "forbidden", "once the class's tournament is over");
    server.api("DELETE", "/me").by(&ana).await.assert_refused(403, "forbidden", "once the class's tournament is over");
    cup.ask(&server, "POST", "/start", json!({})).await.ok();
    cup.ask(&server, "POST", "/finish", json!({})).await.ok();
    register().await.ok();
    sign_in(&new_code).await.assert_refused(401, "unauthorized", "wrong");
    issue(&pupils).await.assert_refused(400, "bad_request", "Ana Cruz has made an account");
    sign_in(&text(&cards["cards"][0]["code"])).await.ok();
}
