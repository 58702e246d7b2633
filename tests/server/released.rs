//! What a release has promised: its databases still open whole, and its conversations still go as they went.
//! `tests/fixtures/README.md` describes the files.

use sqlx::{Connection, SqliteConnection};

use crate::{
    released_transcripts::Transcript,
    support::{Database, melonpit},
};

on_both_databases!(protocol_1_is_still_spoken, protocol_2_is_still_spoken, format_1_opens_whole, format_2_opens_whole);

async fn protocol_1_is_still_spoken(database: Database) {
    protocol_is_still_spoken(1, &database).await;
}

async fn protocol_2_is_still_spoken(database: Database) {
    protocol_is_still_spoken(2, &database).await;
}

async fn format_1_opens_whole(database: Database) {
    format_opens_whole(1, &database, "open sit move offer dismiss take_back rematch credit end").await;
}

async fn format_2_opens_whole(database: Database) {
    let events = "open sit move offer dismiss take_back rematch end hold resume repaired decline withdraw give_time \
                  transfer excuse call_off";
    format_opens_whole(2, &database, events).await;
}

async fn protocol_is_still_spoken(protocol: u32, database: &Database) {
    let transcript = Transcript::read(&format!("protocol-{protocol}.jsonl"));
    transcript.replay(&mut transcript.start_server(database).await).await;
}

async fn format_opens_whole(format: u32, database: &Database, events: &str) {
    database.load_format(format).await;
    for kind in events.split(' ') {
        let query = format!("SELECT count(*) FROM events WHERE body LIKE '{{\"{kind}\":%' OR body = '\"{kind}\"'");
        assert!(database.number(&query).await > 0, "the fixture has no {kind} event");
    }
    let transcript = Transcript::read(&format!("format-{format}.jsonl"));
    let mut server = transcript.start_server(database).await;
    let check = server.command(&["check"]).await;
    assert!(check.status.success(), "{check:?}");
    transcript.replay(&mut server).await;
}

#[tokio::test]
async fn a_backup_before_an_upgrade_stays_in_the_old_format() {
    let database = Database::sqlite();
    database.load_format(1).await;
    let copy = database.path("copy.db");
    let backup = melonpit().arg("backup").arg(&copy).args(["--database", &database.url]).output().await.unwrap();
    assert!(backup.status.success(), "{backup:?}");
    for url in [database.url.clone(), format!("sqlite://{}", copy.display())] {
        let mut connection = SqliteConnection::connect(&url).await.unwrap();
        let format = sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(&mut connection);
        assert_eq!(format.await.ok(), Some(1_i64));
    }
}
