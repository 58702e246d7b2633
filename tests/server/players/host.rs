use serde_json::json;

use super::PASSWORD;
use crate::support::{Database, Server};

on_both_databases!(the_host_resets_renames_and_bans_beside_a_running_server);

async fn players(server: &Server, arguments: &[&str]) -> String {
    let output = server.command(&[&["players"], arguments].concat()).await;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

async fn the_host_resets_renames_and_bans_beside_a_running_server(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo, guest) = (server.account("Ana").await, server.account("Bo").await, server.guest("100% rude").await);
    let bot = server.bot_account(&bo, "Bobot").await;
    server.rated_win(&bo, &ana).await;

    let reset = players(&server, &["reset-password", "ANA"]).await;
    server.comes_to_refuse(&ana, 401).await;
    server.post("/sessions", json!({"name": "Ana", "password": reset.rsplit(' ').next()})).await.ok();

    assert_eq!(players(&server, &["find", "% RUDE"]).await, format!("{}  guest    100% rude", guest.id));
    assert_eq!(players(&server, &["rename", &guest.id, "Polite"]).await, "100% rude is now Polite");

    let first = async || server.get("/leaderboards/kalah").await.ok()["leaders"][0]["player"]["name"].clone();
    players(&server, &["ban", "bo"]).await;
    server.comes_to_refuse(&bo, 403).await;
    server.comes_to_refuse(&bot, 403).await;
    server.post("/sessions", json!({"name": "Bo", "password": PASSWORD})).await.assert_refused(
        403,
        "forbidden",
        "banned",
    );
    assert_eq!(first().await, "Ana");
    players(&server, &["unban", "bo"]).await;
    server.get("/me").by(&bo).await.ok();
    assert_eq!(first().await, "Bo");

    let unknown = server.command(&["players", "ban", "Nobody"]).await;
    assert!(!unknown.status.success() && String::from_utf8_lossy(&unknown.stderr).contains("no account named"));
}

#[tokio::test]
async fn the_host_closes_registration_and_limits_chat() {
    for (mode, phrase_status) in [("phrases", 201), ("off", 403)] {
        let server = Server::start_with(&Database::sqlite(), &["--no-registration", "--chat", mode]).await;
        let site = server.get("/site").await.ok();
        assert_eq!((&site["registration"], &site["chat"]), (&json!(false), &json!(mode)));
        let refusal = server.post("/accounts", json!({"name": "Cy", "password": PASSWORD})).await;
        refusal.assert_refused(403, "forbidden", "closed registration");
        let added = players(&server, &["add", "Cy"]).await;
        server.post("/sessions", json!({"name": "Cy", "password": added.rsplit(' ').next()})).await.ok();

        let table = server.table(json!({"game": "kalah"})).await;
        let say = |line| server.post(&format!("/rooms/{}/chat", table.id), line).by(&table.guests[0]);
        assert_eq!(say(json!({"text": "Hi"})).await.status, 403);
        assert_eq!(say(json!({"phrase": "hello"})).await.status, phrase_status);
    }
}
