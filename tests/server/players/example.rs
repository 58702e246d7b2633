//! `examples/bot_account.py`, as its reader would run it.

use serde_json::json;
use tokio::{process::Command, time::timeout};

use super::text;
use crate::support::{Database, PATIENCE, Server, eventually};

#[tokio::test]
#[ignore = "needs Python's websockets package"]
async fn the_python_bot_takes_a_challenge_and_plays_a_tournament_until_it_is_revoked() {
    let mut server = Server::start(&Database::sqlite()).await;
    let owner = server.account("Ana").await;
    let rival = server.account("Bo").await;
    let bots = [server.bot_account(&owner, "Sower").await, server.bot_account(&rival, "Reaper").await];
    let cup = json!({"name": "Cup", "format": "round_robin", "game": "kalah", "games_per_pairing": 2});
    let cup = text(&server.post("/tournaments", cup).by(&owner).await.ok()["id"]);
    let path = format!("/tournaments/{cup}");
    let [mut sower, _reaper] = bots.each_ref().map(|bot| {
        let mut command = Command::new("python3");
        command.args(["-B", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot_account.py")]);
        command.args([&server.url, &format!("{}/t/{cup}", server.url)]).env("MELONPIT_TOKEN", &bot.token);
        command.env("no_proxy", "*").stdout(std::process::Stdio::null()).kill_on_drop(true).spawn().unwrap()
    });

    let challenge = json!({"to": bots[1].id, "game": "sungka", "rated": true});
    server.post("/challenges", challenge).by(&bots[0]).await.ok();
    let profile = format!("/players/{}", bots[1].id);
    eventually("a rating", async || (server.get(&profile).await.ok()["ratings"][0]["games"] == 1).then_some(())).await;

    server.restart().await;
    server.post(&format!("{path}/start"), json!({})).by(&owner).await.ok();
    let ended =
        eventually("the end", async || Some(server.get(&path).await.ok()).filter(|cup| cup["status"] == "finished"));
    let games = ended.await["games"].as_array().unwrap().clone();
    assert_eq!(games.len(), 2);
    assert!(games.iter().all(|game| game["result"]["reason"] != "abandoned"), "{games:?}");

    server.api("DELETE", &format!("/me/bots/{}/token", bots[0].id)).by(&owner).await.ok();
    server.post("/challenges", json!({"to": bots[0].id, "game": "kalah"})).by(&owner).await.ok();
    assert!(!timeout(PATIENCE, sower.wait()).await.unwrap().unwrap().success());
}
