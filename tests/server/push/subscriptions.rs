//! Which subscriptions are taken, and when they end.

use serde_json::{Value, json};

use super::{assert_no_more, begun_game, start, subscription_at, visit};
use crate::support::{Database, Guest};

on_both_databases!(a_subscription_ends_with_its_token_or_its_player);

#[tokio::test]
async fn a_subscription_needs_a_known_service_and_good_keys() {
    let database = Database::sqlite();
    let (service, nodes) = start(&database, &[]).await;
    let [server, _] = nodes.both();
    // She never plays, so nothing is sent.
    let ana = server.guest("Ana").await;
    let put = async |body: Value| server.api("PUT", "/me/push").json(body).by(&ana).await;
    let with = |field: &str, value: Value| {
        let mut body = service.device().subscription();
        *body.pointer_mut(field).unwrap() = value;
        body
    };
    put(subscription_at(&server.url)).await.assert_refused(400, "bad_request", "--push-origins");
    put(with("/endpoint", json!("nowhere"))).await.assert_refused(400, "bad_request", "a web address");
    put(with("/keys/p256dh", json!("B".repeat(87)))).await.assert_refused(400, "bad_request", "keys.p256dh");
    put(with("/keys/auth", json!("AAAA"))).await.assert_refused(400, "bad_request", "keys.auth");
    assert_eq!(database.number("SELECT count(*) FROM push_subscriptions").await, 0);

    for _ in 0..21 {
        put(with("/expirationTime", json!(1.9e12))).await.ok();
    }
    let mut in_chinese = service.device().subscription();
    in_chinese["language"] = json!("zh-Hans");
    put(in_chinese).await.ok();
    let exported = server.get("/me/export").by(&ana).await.ok()["push_subscriptions"].clone();
    assert_eq!(exported.as_array().unwrap().len(), 20);
    assert!(exported.as_array().unwrap().contains(&json!({"service": service.origin, "language": "zh"})));
}

async fn a_subscription_ends_with_its_token_or_its_player(database: Database) {
    let (service, nodes) = start(&database, &[]).await;
    let [one, two] = nodes.both();
    let [ana, bo] = [one.guest("Ana").await, one.guest("Bo").await];
    let room = begun_game(one, [&ana, &bo], Value::Null).await;
    let signed_in_again = async || {
        let code = one.post("/me/codes", json!({})).by(&bo).await.ok()["code"].clone();
        Guest::from_session(&one.post("/sessions", json!({"code": code})).await.ok())
    };
    let [revoked, turned_off] = [signed_in_again().await, signed_in_again().await];
    service.device_of(&revoked, one).await;
    service.device_of(&turned_off, one).await;
    let kept = service.device_of(&revoked, one).await;
    kept.subscribe(&bo, two, "en").await;

    let devices = two.get("/me/devices").by(&revoked).await.ok()["devices"].clone();
    let own = devices.as_array().unwrap().iter().find(|device| device["current"] == true).unwrap();
    two.api("DELETE", &format!("/me/devices/{}", own["id"].as_str().unwrap())).by(&revoked).await.ok();
    two.api("DELETE", "/me/push").by(&turned_off).await.ok();
    visit(one, &room, &ana, "1").await;
    kept.expect("turn", "Your turn").await;
    assert_no_more(&service, &database).await;

    service.device_of(&ana, one).await;
    assert!(one.command(&["players", "ban", &bo.id]).await.status.success());
    two.api("DELETE", "/me").by(&ana).await.ok();
    assert_eq!(database.number("SELECT count(*) FROM push_subscriptions").await, 0);
}
