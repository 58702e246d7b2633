use serde_json::{Value, json};

use crate::{
    players::PASSWORD,
    support::{Answer, Database, Guest, Server, eventually},
};

on_both_databases!(a_switch_holds_at_once_and_after_a_restart, a_flag_that_was_given_wins);

impl Server {
    pub async fn change_settings(&self, administrator: &Guest, settings: Value) -> Answer {
        self.api("PATCH", "/admin/settings").body(settings.to_string()).by(administrator).await
    }
}

async fn register(server: &Server) -> u16 {
    server.post("/accounts", json!({"name": uuid::Uuid::new_v4(), "password": PASSWORD})).await.status
}

async fn a_switch_holds_at_once_and_after_a_restart(database: Database) {
    let mut server = Server::start(&database).await;
    let host = server.administrator().await;
    assert_eq!(register(&server).await, 201);
    let wanted = json!({"registration": false, "name": " 西瓜\nclub ", "rules": "Be kind.\r\n\r\n<b>\u{0}Or else"});
    let answer = server.change_settings(&host, wanted).await.ok();
    assert_eq!(answer["settings"]["rules"], "Be kind.\n\n<b> Or else");
    assert_eq!(register(&server).await, 403);

    for bad in
        [json!({"nmae": "x"}), json!({"chat": 1}), json!({"name": "x".repeat(65)}), json!({"keep_idle_guests_s": 0})]
    {
        assert_eq!(server.change_settings(&host, bad).await.status, 400);
    }
    let too_long = server.change_settings(&host, json!({"keep_aborted_games_s": 315_360_001})).await;
    too_long.assert_refused(400, "bad_request", "from 1 s to 3650 days");
    server.restart().await;
    assert_eq!(server.get("/site").await.ok()["name"], "西瓜 club");
    assert_eq!(register(&server).await, 403);
}

async fn a_flag_that_was_given_wins(database: Database) {
    let mut server = Server::start(&database).await;
    let host = server.administrator().await;
    server.change_settings(&host, json!({"chat": "off", "analysis": false})).await.ok();
    server.kill().await;

    // A variable that says "no" gives no flag.
    let server = Server::start_in(&database, &["--chat", "on"], &[("MELONPIT_NO_ANALYSIS", "")]).await;
    let shown = server.get("/admin/settings").by(&host).await.ok();
    assert_eq!(shown["flags"], json!({"chat": "--chat"}));
    assert_eq!([&shown["settings"]["chat"], &shown["settings"]["analysis"]], [&json!("on"), &json!(false)]);
    let refused = server.change_settings(&host, json!({"chat": "phrases", "analysis": true})).await;
    assert!(refused.status == 403 && refused.text.contains("--chat"), "{}", refused.text);
    assert_eq!(server.get("/site").await.ok()["analysis"], false);
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn every_node_follows() {
    let database = Database::postgres().await;
    let nodes = [Server::start(&database).await, Server::start(&database).await];
    nodes[0].change_settings(&nodes[0].administrator().await, json!({"registration": false})).await.ok();
    eventually("the other node", async || (nodes[1].get("/site").await.ok()["registration"] == false).then_some(()))
        .await;
    assert_eq!(register(&nodes[1]).await, 403);
}
