//! What a release has promised: its databases still open whole, and its conversations still go as they went.
//! `tests/fixtures/README.md` describes the files.

use std::collections::HashMap;

use serde_json::Value;
use sqlx::{Connection, SqliteConnection};

use crate::support::{Database, Server, Socket, melonpit};

on_both_databases!(protocol_1_is_still_spoken, format_1_opens_whole);

async fn protocol_1_is_still_spoken(database: Database) {
    replay(&Server::start(&database).await, include_str!("../fixtures/protocol-1.jsonl")).await;
}

async fn format_1_opens_whole(database: Database) {
    database.load_format_1().await;
    let stored = database.dump().await;
    for kind in ["open", "sit", "move", "offer", "dismiss", "take_back", "rematch", "credit", "end"] {
        assert!(stored.contains(&format!("{{\"{kind}\":")), "the fixture has no {kind} event");
    }
    let server = Server::start(&database).await;
    let check = server.command(&["check"]).await;
    assert!(check.status.success(), "{check:?}");
    replay(&server, include_str!("../fixtures/format-1.jsonl")).await;
}

#[tokio::test]
async fn a_backup_before_an_upgrade_stays_in_the_old_format() {
    let database = Database::sqlite();
    database.load_format_1().await;
    let copy = database.path("copy.db");
    let backup = melonpit().arg("backup").arg(&copy).args(["--database", &database.url]).output().await.unwrap();
    assert!(backup.status.success(), "{backup:?}");
    for url in [database.url.clone(), format!("sqlite://{}", copy.display())] {
        let mut connection = SqliteConnection::connect(&url).await.unwrap();
        let format = sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(&mut connection);
        assert_eq!(format.await.ok(), Some(1_i64));
    }
}

async fn replay(server: &Server, transcript: &str) {
    let (mut names, mut sockets) = (Names::default(), HashMap::<String, Socket>::new());
    for (line, number) in transcript.lines().zip(1..) {
        let step: Value = serde_json::from_str(&names.fill_in(line)).unwrap();
        let text = |field: &str| step[field].as_str();
        let (expected, actual) = if let Some((method, path)) = text("call").and_then(|call| call.split_once(' ')) {
            let mut request = server.api(method, path);
            if let Some(token) = text("token") {
                request = request.header("authorization", &format!("Bearer {token}"));
            }
            let answer = match &step["body"] {
                Value::Null => request.await,
                Value::String(body) => request.body(body.as_str()).await,
                body => request.json(body.clone()).await,
            };
            assert_eq!(step["status"], answer.status, "line {number}: {}", answer.text);
            (&step["answer"], if answer.json.is_null() { answer.text.into() } else { answer.json })
        } else if let Some(path) = text("open") {
            let socket = Socket::try_open(&format!("{}/api/v1{path}", server.url)).await.unwrap();
            sockets.insert(text("socket").unwrap().to_owned(), socket);
            continue;
        } else {
            let (socket, frame) = (sockets.get_mut(text("socket").unwrap()).unwrap(), &step["receive"]);
            if frame.is_null() {
                socket.send(step["send"].clone()).await;
                continue;
            }
            (frame, socket.until(|heard| heard["type"] == frame["type"] || heard["type"] == "error").await)
        };
        assert!(names.fit(expected, &actual), "line {number}:\n  was {expected}\n  now {actual}");
    }
}

/// The set of games may grow, and with it each list that has an entry for every game.
fn is_about_a_later_game(item: &Value) -> bool {
    item["game"].as_str().is_some_and(|game| !["kalah", "sungka", "watermelon"].contains(&game))
}

/// What each `<name>` has turned out to be in this run.
#[derive(Default)]
struct Names(HashMap<String, String>);

impl Names {
    fn fill_in(&self, line: &str) -> String {
        self.0.iter().fold(line.to_owned(), |line, (name, value)| line.replace(name, value))
    }

    /// An object may have gained fields, and a list may have gained entries for later games.
    fn fit(&mut self, was: &Value, now: &Value) -> bool {
        match (was, was.as_str()) {
            (Value::Object(fields), _) => {
                let fits = |(field, was): (&String, &Value)| match (field.as_str(), was.as_u64()) {
                    // The sweeper takes in the end of a room that a ruling has closed, before or after the answer.
                    ("version", Some(was)) => now[field].as_u64() >= Some(was),
                    _ => now.get(field).is_some_and(|now| self.fit(was, now)),
                };
                now.is_object() && fields.iter().all(fits)
            }
            (Value::Array(items), _) => now.as_array().is_some_and(|now| {
                let now = Vec::from_iter(now.iter().filter(|item| !is_about_a_later_game(item)));
                now.len() == items.len() && items.iter().zip(now).all(|(was, now)| self.fit(was, now))
            }),
            (_, Some("?")) => true,
            (_, Some("?number")) => now.is_number(),
            (_, Some("?string")) => now.is_string(),
            (_, Some(name)) if name.starts_with('<') => {
                now.as_str().is_some_and(|now| self.0.entry(name.to_owned()).or_insert_with(|| now.to_owned()) == now)
            }
            _ => was == now,
        }
    }
}
