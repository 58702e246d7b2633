//! The audit log.

use serde_json::{Value, json};

use crate::{
    players::text,
    support::{Database, Guest, Server},
};

on_both_databases!(each_act_is_logged_once_and_a_deletion_takes_the_names);

fn actions(log: &Value) -> Vec<String> {
    log["entries"].as_array().unwrap().iter().map(|entry| text(&entry["action"])).collect()
}

async fn each_act_is_logged_once_and_a_deletion_takes_the_names(database: Database) {
    let server = Server::start(&database).await;
    let (host, moderator, rude) =
        (server.administrator().await, server.moderator().await, server.account("Rude").await);
    let read = async |query: &str, by: &Guest| server.get(&format!("/admin/log?{query}")).by(by).await.ok();
    for _ in 0..2 {
        server.act_on(&rude, "PUT /name", json!({"name": "Polite"}), &moderator).await.ok();
    }
    let exported = server.get("/me/export").by(&rude).await.ok();
    assert_eq!(exported["moderation"][0]["details"], json!({"from": "Rude", "to": "Polite"}));
    for act in ["ban", "ban", "unban", "unlock-name", "reset-password"] {
        assert!(server.command(&["players", act, "Polite"]).await.status.success());
    }
    server.change_settings(&host, json!({"contact": "Room 7"})).await.ok();

    let about = read(&format!("subject={}", rude.id), &moderator).await;
    assert_eq!(actions(&about), ["reset_password", "unlock_name", "unban_player", "ban_player", "rename_player"]);
    let [by_command, renamed] = [&about["entries"][0], &about["entries"][4]];
    assert_eq!([&by_command["actor"], &renamed["actor"]["name"]], [&Value::Null, &json!("Moderator")]);
    assert_eq!(renamed["player"]["name"], "Polite");
    assert_eq!(actions(&read("limit=1", &host).await), ["change_settings"]);
    let first = read("limit=5", &moderator).await;
    assert_eq!(first["entries"], about["entries"]);
    let rest = read(&format!("cursor={}", text(&first["next"])), &moderator).await;
    assert_eq!(actions(&rest), ["set_role", "add_account", "set_role", "add_account"]);

    server.act_on(&rude, "DELETE", json!({}), &host).await.ok();
    let after = read("", &host).await;
    assert_eq!(
        [&after["entries"][0]["action"], &after["entries"][0]["player"]["name"]],
        ["delete_player", "Anonymous"]
    );
    assert!(!after.to_string().contains("Rude") && !after.to_string().contains("Polite"), "{after}");
}
