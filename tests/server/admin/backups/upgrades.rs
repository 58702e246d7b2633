use std::fs;

use super::{damage, names_with, run};
use crate::support::{Database, Server};

const FORMAT: &str = "SELECT max(version) FROM _sqlx_migrations";

async fn released() -> Database {
    let database = Database::sqlite();
    database.load_format(1).await;
    database
}

/// The one backup that an upgrade has made.
fn kept(database: &Database) -> (String, Database) {
    let [name] = names_with(database, "before-upgrade").try_into().unwrap();
    let url = format!("sqlite://{}", database.path(&name).display());
    (name, database.at(&url))
}

#[tokio::test]
async fn a_server_and_a_command_each_keep_the_old_format_first() {
    let (served, commanded) = (released().await, released().await);
    let mut server = Server::start(&served).await;
    server.restart().await;
    let said = [server.log(), run(&commanded, &["check"]).await.unwrap()];
    for (database, said) in [&served, &commanded].into_iter().zip(said) {
        let (name, copy) = kept(database);
        assert_eq!(said.matches(&name).count(), 1, "{said}");
        assert!(copy.number(FORMAT).await == 1 && database.number(FORMAT).await > 1);
        assert_eq!(
            copy.number("SELECT count(*) FROM players").await,
            database.number("SELECT count(*) FROM players").await
        );
    }
}

#[tokio::test]
async fn a_damaged_database_is_kept_byte_for_byte() {
    let database = released().await;
    damage(&database.path("melonpit.db"), "totals").await;
    let before = fs::read(database.path("melonpit.db")).unwrap();
    run(&database, &["check", "--repair"]).await.unwrap();
    assert!(fs::read(database.path(&kept(&database).0)).unwrap() == before);
}

#[tokio::test]
async fn an_upgrade_that_keeps_failing_leaves_one_backup() {
    let database = released().await;
    database.execute("CREATE TABLE old_heartbeat (in_the_way TEXT)").await;
    for _ in 0..2 {
        assert!(run(&database, &["check"]).await.unwrap_err().contains("old_heartbeat"));
    }
    assert_eq!(kept(&database).1.number(FORMAT).await, 1);
}

#[tokio::test]
async fn without_a_backup_there_is_no_upgrade() {
    let scratch = released().await;
    // The file system has room for this name, but for none that is made from it.
    let file = scratch.path(&"x".repeat(240));
    fs::rename(scratch.path("melonpit.db"), &file).unwrap();
    let database = scratch.at(&format!("sqlite://{}", file.display()));
    let refusal = run(&database, &["--listen", "127.0.0.1:0"]).await.unwrap_err();
    assert!(refusal.contains("not upgraded, because it can't be backed up first: can't write in"), "{refusal}");
    assert_eq!(database.number(FORMAT).await, 1);
}
