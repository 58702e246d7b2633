//! Names that can't be seen, and names that could pass for an account's.

use serde_json::json;

use super::{Nodes, PASSWORD, text};
use crate::support::{Database, Server};

on_both_databases!(
    no_new_name_is_invisible_or_passes_for_an_account,
    older_accounts_keep_their_names_and_are_protected
);

async fn no_new_name_is_invisible_or_passes_for_an_account(database: Database) {
    let nodes = Nodes::start(&database, &["--no-rate-limits"]).await;
    let [here, there] = nodes.both();
    let register = |server: &Server, name: &str| server.post("/accounts", json!({"name": name, "password": PASSWORD}));
    let rename = |name: &str| there.api("PATCH", "/me").json(json!({"name": name}));
    let [ivan, other, guest] = [here.account("Ivan").await, here.account("Lan").await, here.guest("Guest").await];
    here.account("Ian").await;

    for name in ["İvan", "Ivаn", "lvan", "ΙVΑΝ", "Iv\u{3164}an"] {
        there.post("/guests", json!({"name": name})).await.assert_refused(409, "name_taken", "looks like");
        assert_eq!(there.post("/me/bots", json!({"name": name})).by(&other).await.status, 409, "{name}");
        assert_eq!([rename(name).by(&other).await.status, rename(name).by(&guest).await.status], [409; 2], "{name}");
    }
    assert_eq!(register(there, "İvan").by(&guest).await.status, 409);
    rename("İvan").by(&ivan).await.ok();
    rename("Vanya").by(&ivan).await.ok();
    there.guest("Ivan").await;

    for name in ["\u{3164}", "\u{200b}", "\u{2800} \u{2800}", "\u{301}"] {
        assert!(text(&there.post("/guests", json!({"name": name})).await.ok()["player"]["name"]).starts_with("Guest "));
        assert!(text(&rename(name).by(&guest).await.ok()["name"]).starts_with("Guest "));
        rename(name).by(&other).await.assert_refused(400, "bad_request", "needs a name");
    }
    for name in ["Bisita 3159", "访客 3159", "电脑 4", "di-kilala", "匿名", "Guеst 12", "B0t 4", "Anonyrnous"] {
        rename(name).by(&other).await.assert_refused(400, "bad_request", "gives out");
    }

    for round in 0..10 {
        let first = here.api("PATCH", "/me").json(json!({"name": format!("Maria {round}")})).by(&ivan);
        let second = rename(&format!("Мaria {round}")).by(&other);
        let (first, second) = tokio::join!(first.into_future(), second.into_future());
        assert_eq!([first.status.min(second.status), first.status.max(second.status)], [200, 409]);
    }
}

async fn older_accounts_keep_their_names_and_are_protected(database: Database) {
    let mut server = Server::start(&database).await;
    let [latin, cyrillic] = [server.account("Ana").await, server.account("Other").await];
    let id = database.id(&cyrillic.id);
    let as_an_older_version_left_it = format!(
        "UPDATE players SET name = 'Аna' WHERE id = {id}; UPDATE accounts SET name_key = 'аna' WHERE player = {id}; \
         DELETE FROM name_skeletons"
    );
    database.execute(&as_an_older_version_left_it).await;
    server.restart().await;

    for (name, account) in [("ana", &latin), ("Аna", &cyrillic)] {
        let session = server.post("/sessions", json!({"name": name, "password": PASSWORD})).await.ok();
        assert_eq!(session["player"]["id"], account.id);
    }
    server.api("PATCH", "/me").json(json!({"name": "Аna"})).by(&cyrillic).await.ok();
    server.api("PATCH", "/me").json(json!({"name": "Anabel"})).by(&latin).await.ok();
    assert_eq!(server.post("/guests", json!({"name": "Anа"})).await.status, 409);
}
