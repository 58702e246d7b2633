//! Moving from SQLite to Postgres.

use serde_json::json;

use crate::{
    support::{Database, Server, melonpit},
    table::running_clock,
};

#[tokio::test]
#[ignore = "needs Postgres"]
async fn everything_moves_to_postgres_and_games_go_on() {
    let (from, to) = (Database::sqlite(), Database::postgres().await);
    let copy = async || melonpit().args(["copy", "--from", &from.url, "--to", &to.url]).output().await.unwrap();
    let assert_refused = async |cause: &str| {
        let output = copy().await;
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    };
    let mut old = Server::start(&from).await;
    let mut finished = old.table(json!({"game": "sungka", "public": true})).await;
    finished.play_out().await;
    let mut unfinished = running_clock(&old, 600).await;
    old.post("/accounts", json!({"name": "西瓜", "password": "a long password"})).await.ok();
    let exported = old.command(&["export"]).await.stdout;
    assert_refused("another server is using it").await;

    old.kill().await;
    let output = copy().await;
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("Verifying events"),
        "{output:?}"
    );
    assert_refused("already has players").await;

    let new = Server::start(&to).await;
    assert_eq!(new.command(&["export"]).await.stdout, exported);
    assert!(new.command(&["check"]).await.status.success());
    assert_eq!(new.get("/matches").await.ok()["matches"][0]["id"], finished.id);
    new.post("/sessions", json!({"name": "西瓜", "password": "a long password"})).await.ok();
    unfinished.rejoin(&new).await;
    assert_eq!(unfinished.play_out().await["reason"], "score");
}
