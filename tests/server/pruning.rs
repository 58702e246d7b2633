//! Expired rows are deleted when the server starts, and every hour.

use serde_json::json;

use crate::support::{Database, Server, eventually};

on_both_databases!(expired_rows_go_in_batches_and_the_rest_stay, rows_that_no_index_finds_go_from_every_range);

const EXPIRED_ROWS: i64 = 520;
/// Each table, and a row of it in which ID is its own, and AT is the time that decides.
const TABLES: [(&str, &str); 6] = [
    ("idempotency_keys", "ID, 'key', HASH, '{}', AT"),
    ("sightings", "ID, 0, AT"),
    ("challenges", "ID, ID, NULL, '{}', 0, 'declined', NULL, NULL, 0, AT, 0, false, NULL, NULL, NULL"),
    ("chat", "ID, AT, ID, ID, 'players', 'hello', NULL, false, false"),
    ("sign_in_codes", "ID, HASH, AT"),
    ("class_cards", "HASH, ID, AT"),
];

async fn insert(database: &Database, table: &str, row: &str, count: i64, at: i64) {
    let hash = if database.is_postgres() { "uuid_send(ID)" } else { "ID" };
    let row = row.replace("HASH", hash).replace("ID", "NEW_ID").replace("AT", &at.to_string());
    database.insert_many(table, count, &format!("SELECT {row} FROM numbers")).await;
}

/// Fails the statement that deletes the last expired row, so what remains shows what was committed before it.
async fn fail_the_last_delete(database: &Database, table: &str) {
    let is_last = format!("NOT EXISTS (SELECT 1 FROM {table} LIMIT 1 OFFSET 1)");
    let trigger = match database.is_postgres() {
        true => format!(
            "CREATE FUNCTION fail_{table}() RETURNS trigger LANGUAGE plpgsql AS \
             $$ BEGIN IF {is_last} THEN RAISE 'the last row'; END IF; RETURN NULL; END $$; \
             CREATE TRIGGER fail AFTER DELETE ON {table} EXECUTE FUNCTION fail_{table}()"
        ),
        false => format!(
            "CREATE TRIGGER fail_{table} AFTER DELETE ON {table} WHEN {is_last} \
             BEGIN SELECT RAISE(ABORT, 'the last row'); END"
        ),
    };
    database.execute(&trigger).await;
}

async fn expired_rows_go_in_batches_and_the_rest_stay(database: Database) {
    let mut server = Server::start(&database).await;
    server.open_room(&server.guest("Ana").await, json!({"game": "kalah"})).await;
    server.terminate().await;
    let rows_in = async |table: &str| database.number(&format!("SELECT count(*) FROM {table}")).await;
    let in_an_hour = jiff::Timestamp::now().as_millisecond() + 3_600_000;
    for (table, row) in TABLES {
        insert(&database, table, row, EXPIRED_ROWS, 0).await;
        match table {
            "sightings" => database.execute("INSERT INTO sightings SELECT id, 0, 0 FROM rooms").await,
            _ => insert(&database, table, row, 1, in_an_hour).await,
        }
        fail_the_last_delete(&database, table).await;
    }

    server.restart().await;
    for (failures, (table, _)) in TABLES.into_iter().enumerate() {
        let has_failed = async || (server.log().matches("the last row").count() > failures).then_some(());
        eventually("the last batch to fail", has_failed).await;
        let left = rows_in(table).await;
        assert!((2..=51).contains(&left), "{left} rows are left in {table}");
    }

    server.terminate().await;
    for (table, _) in TABLES {
        let on_postgres = format!("DROP FUNCTION fail_{table} CASCADE");
        database
            .execute(&if database.is_postgres() { on_postgres } else { format!("DROP TRIGGER fail_{table}") })
            .await;
    }
    server.restart().await;
    for (table, _) in TABLES {
        eventually("only the live row to be left", async || (rows_in(table).await == 1).then_some(())).await;
    }
}

async fn rows_that_no_index_finds_go_from_every_range(database: Database) {
    let mut server = Server::start(&database).await;
    server.terminate().await;
    let now = jiff::Timestamp::now().as_millisecond();
    insert(&database, "departures", "ID, NULL, NULL, 0, 0, AT", 2400, now).await;
    insert(&database, "departures", "ID, NULL, NULL, 0, 0, AT", 200, 0).await;
    server.restart().await;
    let expired = "SELECT count(*) FROM departures WHERE finished_at = 0";
    eventually("the expired rows to go", async || (database.number(expired).await == 0).then_some(())).await;
    assert_eq!(database.number("SELECT count(*) FROM departures").await, 2400);
}
