//! The budget of stored bytes.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::{
    players::text,
    support::{Answer, Database, Guest, Server, Socket},
    tournaments::{Cup, is_finished},
};

on_both_databases!(imports_spend_the_budget_and_games_under_way_go_on, rematches_against_a_bot_spend_the_budget);

const SPENT: &str = "too much has been stored by this player";
/// It is charged about 1 KB.
const RECORD: &str = "[Game \"Kalah\"]\n\n1. 3,6 *";

/// A player may store 10 KB, and an address 25.
async fn start(database: &Database, flags: &[&str]) -> Server {
    let budgets = [("MELONPIT_PLAYER_STORAGE", "0.01"), ("MELONPIT_ADDRESS_STORAGE", "0.025")];
    Server::start_in(database, flags, &budgets).await
}

async fn import(server: &Server, player: &Guest, address: &str) -> Answer {
    server.api("POST", "/matches/import").body(RECORD).header("X-Forwarded-For", address).by(player).await
}

/// Sends 30 at once, and gives how many were stored, and a refusal.
async fn import_many(server: &Server, player: &Guest) -> (usize, Option<Answer>) {
    let answers = join_all((0..30).map(|_| import(server, player, "192.0.2.1"))).await;
    let stored = answers.iter().filter(|answer| answer.status == 201).count();
    (stored, answers.into_iter().find(|answer| answer.status != 201))
}

#[track_caller]
fn assert_spent(frame: &Value) {
    assert_eq!(frame["code"], "rate_limited", "{frame}");
    assert!(text(&frame["detail"]).contains(SPENT) && frame["retry_after_ms"].as_u64() > Some(0), "{frame}");
}

async fn imports_spend_the_budget_and_games_under_way_go_on(database: Database) {
    let server = start(&database, &[]).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    let [ana, bo] = table.guests.clone();
    let (stored, refusal) = import_many(&server, &ana).await;
    assert_eq!(stored, 7);
    let refusal = refusal.unwrap();
    assert_spent(&refusal.json);
    assert!(refusal.headers.contains_key("retry-after"));

    // What imports leave is for games.
    for _ in 0..3 {
        server.open_room(&ana, json!({"game": "kalah"})).await;
    }
    for (path, body) in [
        ("/rooms", json!({"game": "kalah"})),
        ("/seeks", json!({"game": "kalah"})),
        ("/challenges", json!({"game": "kalah", "to": bo.id})),
        ("/tournaments", json!({"name": "Cup", "format": "swiss", "game": "kalah"})),
        (&format!("/rooms/{}/chat", table.id), json!({"text": "Hello"})),
    ] {
        server.post(path, body).by(&ana).await.assert_refused(429, "rate_limited", SPENT);
    }
    server.api("PUT", &format!("/me/blocks/{}", bo.id)).json(json!({"level": "mute"})).by(&ana).await.ok();
    table.play_any().await;
    table.act(0, json!({"type": "offer", "kind": "takeback"})).await;
    table.act(1, json!({"type": "accept", "kind": "takeback"})).await;
    assert_eq!(table.play_out().await["reason"], "score");
    assert_eq!(import(&server, &bo, "192.0.2.1").await.status, 201);
}

#[tokio::test]
async fn new_guests_share_the_budget_of_their_address() {
    let server = start(&Database::sqlite(), &["--trusted-proxies", "127.0.0.0/8"]).await;
    let mut stored = 0;
    for _ in 0..4 {
        stored += import_many(&server, &server.guest("Ana").await).await.0;
    }
    assert_eq!(stored, 19);
    let newcomer = server.guest("Bo").await;
    import(&server, &newcomer, "192.0.2.1").await.assert_refused(429, "rate_limited", "stored by this address");
    let room = server.post("/rooms", json!({"game": "kalah"})).header("X-Forwarded-For", "192.0.2.1");
    assert_eq!(room.by(&newcomer).await.status, 201);
    assert_eq!(import(&server, &newcomer, "192.0.2.2").await.status, 201);

    let unlimited = start(&Database::sqlite(), &["--no-rate-limits"]).await;
    assert_eq!(import_many(&unlimited, &unlimited.guest("Ana").await).await.0, 30);
}

/// The refusal, or the state in which the bot has answered.
async fn ask_the_bot(socket: &mut Socket, kind: &str) -> Value {
    socket.send(json!({"type": "offer", "kind": kind})).await;
    let offered = socket.until(|frame| frame["type"] == "error" || frame.get("offers").is_some()).await;
    if offered["type"] == "error" {
        return offered;
    }
    socket.until(|frame| frame["type"] == "state" && frame.get("offers").is_none()).await
}

async fn rematches_against_a_bot_spend_the_budget(database: Database) {
    let server = start(&database, &[]).await;
    let ana = server.guest("Ana").await;
    let mut id = server.open_room(&ana, json!({"game": "kalah", "bot": 1})).await;
    for rematches in 0..20 {
        let mut socket = server.join(&id, &ana).await;
        socket.send(json!({"type": "resign"})).await;
        socket.until(|state| state["status"] == "finished").await;
        let answer = ask_the_bot(&mut socket, "rematch").await;
        let Some(next) = answer["rematch"].as_str() else {
            assert!(rematches >= 6, "refused after {rematches}: {answer}");
            return assert_spent(&socket.ask(json!({"type": "offer", "kind": "rematch"})).await);
        };
        id = next.to_owned();
    }
    panic!("no rematch was refused");
}

#[tokio::test]
async fn takebacks_without_end_are_refused_and_the_game_goes_on() {
    let server = start(&Database::sqlite(), &[]).await;
    let ana = server.guest("Ana").await;
    let mut socket = server.join(&server.open_room(&ana, json!({"game": "kalah", "bot": 1})).await, &ana).await;
    for takebacks in 0..120 {
        // Pit 3 earns another turn, so the bot never moves.
        assert_eq!(socket.ask(socket.move_frame("3")).await["ply"], 1);
        let answer = ask_the_bot(&mut socket, "takeback").await;
        if answer["type"] == "error" {
            assert_spent(&answer);
            assert_eq!(takebacks, 100);
            return assert_eq!(socket.ask(socket.move_frame("1")).await["ply"], 2);
        }
    }
    panic!("no takeback was refused");
}

#[tokio::test]
async fn a_tournament_of_bots_is_paid_for_by_its_entries_and_then_runs_to_its_end() {
    let server = start(&Database::sqlite(), &[]).await;
    let cup = Cup::create(&server, json!({})).await;
    let entries = join_all((0..20).map(|_| cup.ask(&server, "POST", "/entrants", json!({"bot": 1})))).await;
    let (entered, refused): (Vec<_>, Vec<_>) = entries.into_iter().partition(|answer| answer.status == 201);
    assert!((4..=6).contains(&entered.len()), "{} entered", entered.len());
    refused.iter().for_each(|answer| assert_spent(&answer.json));
    cup.start(&server).await;
    cup.when(&server, is_finished).await;
}

#[tokio::test]
async fn chat_spends_the_budget() {
    let server = start(&Database::sqlite(), &[]).await;
    let ana = server.guest("Ana").await;
    let path = format!("/rooms/{}/chat", server.open_room(&ana, json!({"game": "kalah"})).await);
    let say = async || server.post(&path, json!({"text": "瓜".repeat(500)})).by(&ana).await;
    for _ in 0..6 {
        say().await.ok();
    }
    say().await.assert_refused(429, "rate_limited", SPENT);
}
