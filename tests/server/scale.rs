//! A large site costs a request no more than its answer does. These tests count rows; `benches/scale.py` takes times.

use serde_json::json;

use crate::{
    history::finished,
    support::{Database, Server, eventually},
};

on_both_databases!(totals_add_up_over_several_turns);

async fn totals_add_up_over_several_turns(database: Database) {
    let server = Server::start_with(&database, &["--no-rate-limits"]).await;
    let (ana, bo) = (server.guest("Ana").await, server.guest("Bo").await);
    let (own, other) = (database.id(&ana.id), database.id(&bo.id));
    // Half are rated, and a quarter free play. A hundred end in each millisecond, so that a turn ends among them.
    let matches = format!(
        "SELECT {own}, 86400000 + n / 100, NEW_ID, {other}, 'kalah', n % 3, n % 4 > 0, (n % 4 + 1) / 2 FROM numbers"
    );
    database.insert_many("participations", 4800, &matches).await;
    database.insert_many("totals", 3, &format!("SELECT {own}, 'kalah', n - 1, 1600 FROM numbers")).await;

    for (caller, filter, each) in [
        (&ana, String::new(), 1600),
        (&ana, "rated=true".to_owned(), 800),
        (&ana, "rated=false".to_owned(), 800),
        (&ana, "free_play=true".to_owned(), 400),
        (&ana, "free_play=false".to_owned(), 1200),
        (&ana, "rated=false&free_play=false".to_owned(), 400),
        (&ana, format!("opponent={}", bo.id), 1600),
        (&ana, format!("opponent={}&rated=true", bo.id), 800),
        (&ana, "since=1970-01-01".to_owned(), 1600),
        (&ana, "since=1970-01-01&free_play=false".to_owned(), 1200),
        (&ana, "until=1970-02-01&rated=true".to_owned(), 800),
        (&ana, "since=1970-02-01".to_owned(), 0),
        (&server.guest("Cy").await, "since=1970-01-01".to_owned(), 1200),
    ] {
        let totals = server.get(&format!("/players/{}/totals?{filter}", ana.id)).by(caller).await.ok();
        let kalah = json!({"game": "kalah", "wins": each, "draws": each, "losses": each});
        assert_eq!(totals["games"][0], kalah, "{filter}");
    }
}

/// What Postgres has counted for a table. A connection reports it by the time that it has ended.
async fn counted(database: &Database, count: &str, table: &str) -> i64 {
    let others = "SELECT count(*) FROM pg_stat_activity \
                  WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()";
    eventually("the connections to end", async || (database.number(others).await == 0).then_some(())).await;
    database.number(&format!("SELECT {count} FROM pg_stat_user_tables WHERE relname = '{table}'")).await
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn postgres_looks_at_one_page_of_matches_and_of_agents() {
    let database = Database::postgres().await;
    let mut server = Server::start(&database).await;
    let (ana, bo) = (server.account("Ana").await, server.account("Bo").await);
    finished(&server, [&ana, &bo], json!({"game": "kalah", "rated": true}), "resign").await;
    server.terminate().await;
    let matches = "SELECT n, NEW_ID, game, listed, player0, player1, winner, reason, ply, imported, fair_start, \
                   category, tournament, is_classified FROM numbers CROSS JOIN matches";
    database.insert_many("matches", 2000, matches).await;
    database.insert_many("players", 2000, "SELECT NEW_ID, 'Agent', 'agent', n FROM numbers").await;
    let openings = "INSERT INTO events SELECT id, 0, at, body FROM matches, events WHERE seq = 0 AND id <> room";
    let agents = "INSERT INTO agents SELECT id, uuid_send(id), '', '', created_at, 50, 0.06, 1 FROM players \
                  WHERE kind = 'agent'";
    database.execute(&format!("{openings}; {agents}; ANALYZE")).await;
    // Each match is looked up in the first table, and each agent in the second.
    let lookups = async |table: &str| counted(&database, "seq_scan + idx_scan", table).await;
    let before = [lookups("hidden_matches").await, lookups("players").await];

    server.restart().await;
    assert_eq!(server.get("/matches").await.ok()["matches"].as_array().unwrap().len(), 50);
    assert_eq!(server.get("/agents?limit=20").await.ok()["agents"][0]["rating"], 2000);
    server.terminate().await;
    let made = [lookups("hidden_matches").await - before[0], lookups("players").await - before[1]];
    assert!((50..200).contains(&made[0]) && (20..1500).contains(&made[1]), "{made:?}");
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn postgres_seeks_idle_guests_without_reading_the_history() {
    let database = Database::postgres().await;
    let mut server = Server::start(&database).await;
    server.terminate().await;
    database.insert_many("players", 5000, "SELECT NEW_ID, 'Guest', 'guest', 0 FROM numbers").await;
    let played = "SELECT id, n, NEW_ID, id, 'kalah', 1, FALSE FROM players CROSS JOIN numbers";
    database.insert_many("participations", 2, played).await;
    // The only idle one is on the last page.
    let idle = "INSERT INTO players VALUES ('ffffffff-ffff-4fff-8fff-ffffffffffff', 'Idle', 'guest', 0)";
    database.execute(&format!("{idle}; ANALYZE")).await;

    let mut server = Server::start_with(&database, &["--keep-idle-guests", "1d"]).await;
    eventually("the pass to end", async || server.log().contains("deleted idle guests").then_some(())).await;
    server.terminate().await;
    assert_eq!(counted(&database, "seq_tup_read", "participations").await, 0);
}
