//! `examples/bot.py`, as its reader would run it.

use std::process::Stdio;

use melonpit::rules::GameKind;
use serde_json::{Value, json};
use tokio::{process::Command, time::timeout};

use crate::support::{Database, PATIENCE, Server};

#[tokio::test]
#[ignore = "needs Python's websockets package"]
async fn the_python_bot_finishes_each_game_across_a_crash() {
    let mut server = Server::start_with(&Database::sqlite(), &["--base-path", "/games"]).await;
    for game in GameKind::ALL.iter().map(|game| game.name()) {
        let ana = server.guest("Ana").await;
        let id = server.open_room(&ana, json!({"game": game, "seat": 1})).await;
        let link = format!("{}/r/{id}", server.url);
        let bot = |arguments: &[&str]| {
            let mut command = Command::new("python3");
            command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py")).args(arguments).env("no_proxy", "*");
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap().wait_with_output()
        };
        let guest_bot = bot(&[&link]);
        let mut watcher = server.watch(&id).await;
        while watcher.state["to_move"] != json!([1]) {
            watcher.next_state().await;
        }
        if game == "kalah" {
            server.restart().await;
        }
        let outputs = timeout(PATIENCE, async { tokio::try_join!(guest_bot, bot(&[&link, &ana.token])) }).await;
        let (first, second) = outputs.unwrap().unwrap();
        let stored = server.get(&format!("/matches/{id}")).await.ok();
        assert_eq!((&stored["status"], &stored["players"][0]["name"]), (&json!("finished"), &json!("Python bot")));
        for output in [first, second] {
            assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap(), stored["result"]);
        }
        let latecomer = bot(&[&link]).await.unwrap();
        let complaint = String::from_utf8(latecomer.stderr).unwrap();
        assert!(!latecomer.status.success() && complaint.lines().count() == 1, "{complaint}");
    }
}
