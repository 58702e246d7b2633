//! When a stored review is made again, and when it is not. `src/engine/review/tests.rs` has what a review says.

use serde_json::{Value, json};

use crate::{
    specs::Spec,
    support::{Database, Server, eventually, eventually_when_idle},
};

on_both_databases!(a_review_is_replaced_only_by_one_that_knows_more);

/// Pit 3 wins by 4, and pit 1 loses by 2.
const SMALL_KALAH: &str = r#"[Game "Kalah"] [Rules "pits=3"] [Start "2 0 1 (0) / 2 0 1 (0)"]"#;
/// Seat 0 could capture with `d-c`. It steps away instead, and resigns.
const THREE_PIECES: &str = r#"[Game "Watermelon Chess"] [Start "11.0.......00.......1 0/0"]"#;

/// The route of the review of a game that seat 0 resigned after these moves.
async fn import(server: &Server, tags: &str, moves: &str) -> String {
    let record = format!("{tags} [Result \"0-1\"] [Reason \"resignation\"]\n{moves}").replace("] [", "]\n[");
    let imported = server.api("POST", "/matches/import").body(record).by(&server.guest("Ana").await).await.ok();
    format!("/matches/{}/review", imported["id"].as_str().unwrap())
}

/// Changes the stored review in a way that no review that is made again would show.
async fn tamper(database: &Database, columns: &str) {
    database
        .execute(&format!("UPDATE reviews SET body = replace(body, '\"costliest\":[', '\"costliest\":[7,'), {columns}"))
        .await;
}

fn is_tampered(review: &Value) -> bool {
    review["costliest"][0] == 7
}

async fn a_review_is_replaced_only_by_one_that_knows_more(database: Database) {
    let server = Server::start(&database).await;
    let spec = Spec::of(&server, "openapi").await;
    let route = import(&server, SMALL_KALAH, "1").await;
    let review = spec.check("get", "/matches/{id}/review", server.get(&route).await);
    let advice = json!({"kind": "better_move", "ply": 0, "move": "3", "proved": true});
    assert_eq!(review["defeat"], json!({"seat": 0, "cause": "move", "proved": true, "advice": advice}));
    assert_eq!(review["moves"][0]["seeds"], json!({"lost": 6, "judgement": "blunder", "proved": true}));
    assert_eq!((&review["improving"], &review["losing_move_proved"]), (&json!(false), &json!(true)));
    let settled = async || {
        let answer = async || Some(server.get(&route).await.ok()).filter(|review| review["improving"] == false);
        eventually("the longer look ends", answer).await
    };

    // An older engine made it, however much it proved.
    tamper(&database, "knowledge = 0, proofs = 1000").await;
    assert_eq!(server.get(&route).await.ok(), review);

    // Load cut it short. It is kept until the time for another attempt, and is the answer during that attempt.
    tamper(&database, "proofs = 1, cut_short = 2, retry_at = 9000000000000").await;
    assert!(is_tampered(&settled().await));
    database.execute("UPDATE reviews SET retry_at = 1").await;
    let meanwhile = server.get(&route).await.ok();
    assert!(is_tampered(&meanwhile) && meanwhile["improving"] == true);
    assert_eq!(settled().await, review);

    // Another attempt proves less. It is noted, and not repeated.
    tamper(&database, "proofs = 1000, cut_short = 2, retry_at = 1").await;
    assert!(is_tampered(&settled().await));
    assert_eq!(database.number("SELECT attempt FROM reviews WHERE retry_at IS NULL").await, 3);

    // A node with a newer engine made it, or one with more tables.
    for columns in ["table_bytes = 1", "table_bytes = 0, knowledge = knowledge + 1"] {
        tamper(&database, &format!("proofs = 1, retry_at = 1, {columns}")).await;
        let kept = server.get(&route).await.ok();
        assert!(is_tampered(&kept) && kept["improving"] == false);
    }
    server.get(&format!("{route}?wait_ms=20001")).await.assert_refused(400, "bad_request", "at most 20000");
}

#[tokio::test]
async fn estimates_give_way_to_tables_that_are_built_for_the_review() {
    let database = Database::sqlite();
    let mut server = Server::start(&database).await;
    let route = import(&server, THREE_PIECES, "d-e").await;
    let guessed = server.get(&route).await.ok();
    assert_eq!([&guessed["moves"][0]["proved"], &guessed["defeat"]["proved"], &guessed["improving"]], [false; 3]);
    server.kill().await;

    let mut server = Server::start_with(&database, &["--table-pieces", "3", "--no-rate-limits"]).await;
    let spec = Spec::of(&server, "openapi").await;
    let exact = eventually_when_idle("the tables arrive", async || {
        let review = spec.check("get", "/matches/{id}/review", server.get(&format!("{route}?wait_ms=0")).await);
        if review["improving"] == false {
            return Some(review);
        }
        assert!(review["tables_coming"]["percent"].is_number() && review["moves"] == guessed["moves"]);
        None
    })
    .await;
    let made = &exact["moves"][0];
    assert_eq!([&made["judgement"], &made["better"]["move"], &made["better"]["gain"]], ["blunder", "d-c", "outcome"]);
    assert_eq!([&made["proved"], &exact["defeat"]["proved"]], [true; 2]);
    assert_eq!([&exact["defeat"]["cause"], &exact["defeat"]["advice"]["kind"]], ["off_board", "play_on"]);
    server.kill().await;

    // A node with no tables leaves it as it is.
    let elsewhere = database.path("no-tables").display().to_string();
    let server = Server::start_with(&database, &["--tables", &elsewhere]).await;
    assert_eq!(server.get(&route).await.ok(), exact);
}
