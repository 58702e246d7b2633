//! Slow queries take every connection that requests may use.

use futures_util::future::join_all;
use serde_json::json;

use crate::support::{Database, Server, Table, eventually};

on_both_databases!(games_go_on_while_every_reader_is_busy);

/// Replaces the ladder's table with a view that never ends.
async fn make_the_ladder_endless(database: &Database) {
    let endless = match database.is_postgres() {
        true => "SELECT * FROM kept WHERE pg_sleep(600) IS NULL",
        false => {
            "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers) \
             SELECT kept.* FROM numbers CROSS JOIN kept WHERE n < 0"
        }
    };
    let agent = "INSERT INTO agents SELECT player, hash, '', '', 0, 0, 0, 0, FALSE FROM tokens LIMIT 1";
    database.execute(&format!("{agent}; ALTER TABLE agents RENAME TO kept; CREATE VIEW agents AS {endless}")).await;
}

async fn games_go_on_while_every_reader_is_busy(database: Database) {
    let mut server = Server::start_with(&database, &["--no-rate-limits"]).await;
    let guests = [server.guest("Ana").await, server.guest("Bo").await];
    let room = server.open_room(&guests[0], json!({"game": "kalah", "clock": {"initial_s": 1}})).await;
    // After a restart, neither the tokens nor the room are in memory.
    server.kill().await;
    make_the_ladder_endless(&database).await;
    server.restart().await;

    let keep_asking = join_all((0..30).map(async |_| {
        loop {
            server.get("/agents").try_send().await.ok();
        }
    }));
    let play = async {
        eventually("the readers to run out", async || server.log().contains("pool timed out").then_some(())).await;
        assert_eq!(server.request("GET", "/readyz").await.status, 200);
        let mut table = Table::seat(&server, room, guests).await;
        table.play(0, "1").await;
        table.play(1, "1").await;
        // Only the sweeper can find that the flag has fallen.
        let end = table.sockets[1].until(|frame| frame["status"] == "finished").await;
        assert_eq!(end["result"], json!({"winner": 1, "reason": "timeout"}));
    };
    tokio::select! {
        _ = keep_asking => {}
        () = play => {}
    }
    assert_eq!(server.metric("failed_commits_total").await, 0.0);
}
