//! What a fixture's players are told.

use serde_json::json;

use super::{assert_no_more, start};
use crate::support::Database;

#[tokio::test]
async fn a_player_is_told_of_a_fixture_of_its_start_and_of_its_calling_off() {
    let database = Database::sqlite();
    let (service, nodes) = start(&database, &[]).await;
    let [server, _] = nodes.both();
    let [league, ana, bo] = [server.guest("League").await, server.guest("Ana").await, server.guest("Bo").await];
    let phone = service.device_of(&ana, server).await;

    for (answer, kind) in [("POST", "start"), ("DELETE", "end")] {
        let room = server.fixture(&league, [&ana, &bo], json!({})).await;
        let told = phone.expect("challenge", "A game has been set for you").await;
        assert_eq!((&told["room"], &told["body"]), (&json!(room), &json!("Kalah against Bo")));

        let challenges = server.get("/challenges").by(&ana).await.ok();
        assert_eq!(told["challenge"], challenges["challenges"][0]["id"]);
        server
            .post(&format!("/challenges/{}/accept", told["challenge"].as_str().unwrap()), json!({}))
            .by(&ana)
            .await
            .ok();
        let path = if answer == "POST" { format!("/rooms/{room}/join") } else { format!("/fixtures/{room}") };
        server.api(answer, &path).by(&bo).await.ok();
        let told = phone.next().await.message;
        assert_eq!((&told["kind"], &told["room"]), (&json!(kind), &json!(room)));
    }
    assert_no_more(&service, &database).await;
}
