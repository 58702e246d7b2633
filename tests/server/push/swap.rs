//! The push that follows a swap.

use serde_json::json;

use super::{PushService, leave, visit};
use crate::support::{Database, Server};

#[tokio::test]
async fn the_starter_is_told_of_a_swap() {
    let service = PushService::start().await;
    let server = Server::start_with(&Database::sqlite(), &["--push-origins", &service.origin]).await;
    let (ana, bo) = (server.guest("Ana").await, server.guest("Bo").await);
    let room = server.open_room(&ana, json!({"game": "kalah", "rules": {"swap": "on"}})).await;
    leave(server.join(&room, &bo).await).await;
    visit(&server, &room, &ana, "1").await;
    let phone = service.device_of(&ana, &server).await;
    visit(&server, &room, &bo, "swap").await;
    phone.expect("turn", "Bo swapped sides, and it is your turn").await;
}
