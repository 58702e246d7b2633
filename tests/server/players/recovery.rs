use serde_json::json;

use super::{Nodes, PASSWORD, text};
use crate::support::{Database, Guest, Server};

on_both_databases!(a_recovery_code_sets_a_new_password_once);

async fn new_code(server: &Server, account: &Guest, password: &str) -> String {
    text(&server.post("/me/recovery-code", json!({"password": password})).by(account).await.ok()["code"])
}

async fn a_recovery_code_sets_a_new_password_once(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let ana = here.account("Ana").await;
    here.account("Bo").await;
    let recover = |server: &Server, name: &str, code: &str, password: &str| {
        server.post("/recoveries", json!({"name": name, "code": code, "new_password": password}))
    };
    assert!(here.get("/me/recovery-code").by(&ana).await.ok()["created_at"].is_null());
    let guess = here.post("/me/recovery-code", json!({"password": "a guess"})).by(&ana).await;
    guess.assert_refused(403, "forbidden", "wrong");
    let replaced = new_code(here, &ana, PASSWORD).await;
    let code = new_code(here, &ana, PASSWORD).await;
    assert!(there.get("/me/recovery-code").by(&ana).await.ok()["created_at"].is_string());
    let stored = database.dump().await + &here.log();
    assert!(!stored.contains(&code) && !stored.contains(&code.replace('-', "")));

    for (name, code) in [("Ana", &replaced), ("Bo", &code), ("Nobody", &code)] {
        recover(there, name, code, "a new one").await.assert_refused(401, "unauthorized", "recovery code");
    }
    recover(there, "Ana", &code, "short").await.assert_refused(400, "bad_request", "8 to 256");
    let typed = code.to_lowercase().replace('-', " ");
    let (first, second) = tokio::join!(
        recover(here, "ana", &typed, "a new one").into_future(),
        recover(there, "ana", &typed, "a new one").into_future()
    );
    assert_eq!([first.status.min(second.status), first.status.max(second.status)], [201, 401]);
    let recovered = Guest::from_session(if first.status == 201 { &first.json } else { &second.json });
    assert_eq!(recovered.id, ana.id);
    there.comes_to_refuse(&ana, 401).await;
    assert_eq!(here.post("/sessions", json!({"name": "Ana", "password": PASSWORD})).await.status, 401);

    let code = new_code(here, &recovered, "a new one").await;
    assert!(here.command(&["players", "reset-password", "Ana"]).await.status.success());
    assert_eq!(recover(here, "Ana", &code, "a third one").await.status, 401);

    for _ in 0..12 {
        recover(here, "Bo", "a guess", "a new one").await;
    }
    assert_eq!(recover(here, "Bo", "a guess", "a new one").await.status, 429);
    here.post("/sessions", json!({"name": "Bo", "password": PASSWORD})).await.ok();
}
