//! Pushes through crashes, and through push services that fail.

use serde_json::{Value, json};

use super::{
    assert_no_more, begun_game,
    service::{NO_ANSWER, PushService},
    start, visit,
};
use crate::support::{Database, Server, eventually};

on_both_databases!(
    a_push_survives_a_crash_just_after_the_move,
    each_answer_of_a_push_service_is_obeyed,
    subscriptions_too_many_to_read_at_the_start_all_count,
);

async fn subscriptions_too_many_to_read_at_the_start_all_count(database: Database) {
    let service = PushService::start().await;
    let mut server = Server::start_with(&database, &["--push-origins", &service.origin]).await;
    let [ana, bo, cy] = [server.guest("Ana").await, server.guest("Bo").await, server.guest("Cy").await];
    let room = begun_game(&server, [&ana, &bo], Value::Null).await;
    service.device_of(&cy, &server).await;
    let older = "SELECT NEW_ID, player, token, endpoint || n, service, public_key, auth_secret, language, 1 \
                 FROM numbers CROSS JOIN push_subscriptions";
    database.insert_many("push_subscriptions", 1200, older).await;
    let phone = service.device_of(&bo, &server).await;
    // Older than the overlap of the polls.
    database.execute("UPDATE push_subscriptions SET renewed_at = 2 WHERE renewed_at > 1").await;
    server.restart().await;
    visit(&server, &room, &ana, "1").await;
    phone.expect("turn", "Your turn").await;
    // By now they have been read.
    visit(&server, &room, &ana, json!({"type": "offer", "kind": "takeback"})).await;
    phone.expect("takeback_offer", "Ana asks for a takeback").await;
}

async fn a_push_survives_a_crash_just_after_the_move(database: Database) {
    let service = PushService::start().await;
    let mut server = Server::start_with(&database, &["--push-origins", &service.origin]).await;
    let [ana, bo] = [server.guest("Ana").await, server.guest("Bo").await];
    let room = begun_game(&server, [&ana, &bo], Value::Null).await;
    let phone = service.device_of(&bo, &server).await;
    server.restart().await;
    visit(&server, &room, &ana, "1").await;
    server.restart().await;
    // It is signed by the key from before both restarts.
    assert_eq!(phone.expect("turn", "Your turn").await["room"], room);
    assert_no_more(&service, &database).await;
}

async fn each_answer_of_a_push_service_is_obeyed(database: Database) {
    let (service, nodes) = start(&database, &[]).await;
    let [one, two] = nodes.both();
    let [ana, bo] = [one.guest("Ana").await, one.guest("Bo").await];
    let room = begun_game(one, [&ana, &bo], Value::Null).await;
    let [gone, redirecting, down] = [service.device(), service.device(), service.device()];
    for (device, statuses) in [(&gone, &[410][..]), (&redirecting, &[307]), (&down, &[503, 429])] {
        device.subscribe(&bo, two, "en").await;
        device.answer_with(statuses);
    }
    visit(one, &room, &ana, "1").await;
    for device in [&gone, &redirecting, &down, &down, &down] {
        device.expect("turn", "Your turn").await;
    }
    assert_no_more(&service, &database).await;
    let failed = one.metric("pushes_failed_total").await + two.metric("pushes_failed_total").await;
    assert_eq!(failed, if database.is_postgres() { 4.0 } else { 8.0 });
    let log = one.log() + &two.log();
    assert!(log.contains("a push was not accepted") && !log.contains(&down.path), "{log}");

    // An ended subscription and two failed attempts are no cause for a warning, but the refusal is.
    let warning = two.warning(&two.administrator().await, "failed_pushes").await;
    assert_eq!([&warning["happened"]["count"], &warning["values"]["service"]], [&json!(1), &json!(service.origin)]);

    // The offer is withdrawn while its push waits for another attempt.
    down.answer_with(&[500]);
    visit(one, &room, &ana, json!({"type": "offer", "kind": "takeback"})).await;
    for device in [&redirecting, &down] {
        device.expect("takeback_offer", "Ana asks for a takeback").await;
    }
    visit(one, &room, &ana, json!({"type": "withdraw", "kind": "takeback"})).await;
    assert_no_more(&service, &database).await;
}

#[tokio::test]
async fn a_game_between_players_with_no_subscription_touches_no_table_of_push() {
    let (database, service) = (Database::sqlite(), PushService::start().await);
    let server = Server::start_with(&database, &["--push-origins", &service.origin]).await;
    service.device_of(&server.guest("Cy").await, &server).await;
    database.execute("DROP TABLE pushes; DROP TABLE push_subscriptions").await;
    assert_eq!(server.table(json!({"game": "kalah"})).await.play_out().await["reason"], "score");
}

#[tokio::test]
async fn a_service_that_never_answers_delays_no_move_and_no_other_service() {
    let [stuck, sound] = [PushService::start().await, PushService::start().await];
    let origins = format!("{},{}", stuck.origin, sound.origin);
    let server = Server::start_with(&Database::sqlite(), &["--push-origins", &origins, "--no-rate-limits"]).await;
    let [ana, bo] = [server.guest("Ana").await, server.guest("Bo").await];
    let room = begun_game(&server, [&ana, &bo], Value::Null).await;
    let phone = sound.device_of(&ana, &server).await;
    // More than one service may have in flight.
    for _ in 0..70 {
        stuck.device_of(&bo, &server).await.answer_with(&[NO_ANSWER]);
    }
    visit(&server, &room, &ana, "1").await;
    eventually("a full service", async || (stuck.unread() == 64).then_some(())).await;
    visit(&server, &room, &bo, "1").await;
    phone.expect("turn", "Your turn").await;
    assert_eq!((stuck.unread(), server.metric("pushes_failed_total").await), (64, 0.0));
}
