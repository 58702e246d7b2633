use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::{
    players::{Nodes, PASSWORD, text},
    support::{Answer, Database, Guest, Server, eventually},
};

on_both_databases!(a_race_takes_no_more_than_the_uses, an_invitation_ends_in_three_ways);

impl Server {
    pub async fn invite(&self, administrator: &Guest, invitation: Value) -> Value {
        self.post("/admin/invitations", invitation).by(administrator).await.ok()
    }

    async fn guest_by(&self, invitation: &Value) -> Answer {
        self.post("/guests", json!({"invitation": invitation["secret"]})).await
    }

    /// A guest of a closed site.
    pub async fn member(&self, administrator: &Guest) -> Guest {
        Guest::from_session(&self.guest_by(&self.invite(administrator, json!({})).await).await.ok())
    }

    async fn newest_invitation(&self, administrator: &Guest) -> Value {
        self.get("/admin/invitations").by(administrator).await.ok()["invitations"][0].clone()
    }
}

fn account(name: &str, invitation: &Value) -> Value {
    json!({"name": name, "password": PASSWORD, "invitation": invitation["secret"]})
}

async fn a_race_takes_no_more_than_the_uses(database: Database) {
    let nodes = Nodes::start(&database, &["--members-only"]).await;
    let [here, there] = nodes.both();
    let host = here.administrator().await;
    let invitation = &here.invite(&host, json!({"note": " The\nclub ", "most_uses": 3})).await;
    let link = format!("/admin/invitations/{}", text(&invitation["id"]));

    there.post("/accounts", account("host", invitation)).await.assert_refused(409, "name_taken", "host");
    let named_guest = json!({"name": "Host", "invitation": invitation["secret"]});
    there.post("/guests", named_guest).await.assert_refused(409, "name_taken", "Host");
    assert_eq!(here.newest_invitation(&host).await["uses"], 0);

    let answers = join_all((0..12).map(async |racer| match racer % 4 {
        0 => here.post("/accounts", account(&format!("Ana {racer}"), invitation)).await,
        _ => nodes.both()[racer % 2].guest_by(invitation).await,
    }));
    let (joined, refused): (Vec<_>, Vec<_>) = answers.await.into_iter().partition(|answer| answer.status == 201);
    assert_eq!(joined.len(), 3);
    assert!(refused.iter().all(|answer| answer.json["cause"] == "invitation_used_up"), "{refused:?}");
    assert_eq!(database.number("SELECT count(*) FROM players WHERE kind IN ('guest', 'account')").await, 4);
    let shown = there.newest_invitation(&host).await;
    assert_eq!([&shown["note"], &shown["uses"], &shown["status"]], [&json!("The club"), &json!(3), &json!("used_up")]);

    let first = here.get(&format!("{link}/players?limit=2")).by(&host).await.ok();
    let rest = here.get(&format!("{link}/players?cursor={}", text(&first["next"]))).by(&host).await.ok();
    let pages = [first, rest].map(|page| page["players"].as_array().unwrap().clone()).concat();
    let mut listed = Vec::from_iter(pages.iter().map(|entry| text(&entry["player"]["id"])));
    let mut ids = Vec::from_iter(joined.iter().map(|answer| text(&answer.json["player"]["id"])));
    listed.sort();
    ids.sort();
    assert_eq!(listed, ids);

    // A deleted player leaves the list, and frees no use.
    let leaver = Guest::from_session(&joined[0].json);
    assert!(here.get("/me/export").by(&leaver).await.ok()["joined_by_invitation_at"].is_string());
    here.api("DELETE", "/me").json(json!({"password": PASSWORD})).by(&leaver).await.ok();
    assert_eq!(here.get(&format!("{link}/players")).by(&host).await.ok()["players"].as_array().unwrap().len(), 2);
    assert_eq!(here.guest_by(invitation).await.status, 403);
}

async fn an_invitation_ends_in_three_ways(database: Database) {
    let server = Server::start_with(&database, &["--members-only"]).await;
    let host = server.administrator().await;
    let status = async |invitation: &Value| {
        server.post("/invitations/check", json!({"invitation": invitation["secret"]})).await.ok()["status"].clone()
    };
    let brief = server.invite(&host, json!({"expires_in_s": 1})).await;
    let single = server.invite(&host, json!({"most_uses": 1})).await;
    let leaked = server.invite(&host, json!({"note": "Leaked"})).await;
    assert_eq!(status(&single).await, "open");

    // The answer is lost, and the same call finds the same guest.
    let attempt = |key: &str| server.post("/guests", json!({"invitation": single["secret"], "retry_key": key}));
    attempt("short").await.assert_refused(400, "bad_request", "retry_key");
    server.post("/guests", json!({"retry_key": "short"})).await.assert_refused(400, "bad_request", "retry_key");
    let [lost, again] = [attempt("a key that is long").await.ok(), attempt("a key that is long").await.ok()];
    assert_eq!(server.get("/me").by(&Guest::from_session(&again)).await.ok()["id"], lost["player"]["id"]);
    attempt("somebody else's key").await.assert_refused(403, "forbidden", "used up");
    assert_eq!(status(&single).await, "used_up");
    // The key is no way into the account that the guest then makes.
    server.post("/accounts", account("Ana", &single)).by(&Guest::from_session(&again)).await.ok();
    attempt("a key that is long").await.assert_refused(403, "forbidden", "used up");

    let early = Guest::from_session(&server.guest_by(&leaked).await.ok());
    for _ in 0..2 {
        server.api("DELETE", &format!("/admin/invitations/{}", text(&leaked["id"]))).by(&host).await.ok();
    }
    server.post("/accounts", account("Bo", &leaked)).await.assert_refused(403, "forbidden", "revoked");
    server.get("/me").by(&early).await.ok();

    eventually("the expiry", async || (status(&brief).await == "expired").then_some(())).await;
    server.guest_by(&brief).await.assert_refused(403, "forbidden", "expired");
    server.guest_by(&json!({"secret": "a guess"})).await.assert_refused(403, "forbidden", "not known");

    let logged = async |action: &str| {
        database.number(&format!("SELECT count(*) FROM audit_log WHERE action = '{action}'")).await
    };
    assert_eq!([logged("make_invitation").await, logged("revoke_invitation").await], [3, 1]);
    let stored = database.dump().await + &server.log();
    assert!(stored.contains("Leaked") && !stored.contains(&text(&leaked["secret"])));
    for bad in [
        json!({"most_uses": 0}),
        json!({"most_uses": 1_000_001}),
        json!({"expires_in_s": 0}),
        json!({"note": "x".repeat(201)}),
    ] {
        assert_eq!(server.post("/admin/invitations", bad).by(&host).await.status, 400);
    }
}

#[tokio::test]
async fn an_invitation_gets_past_closed_registration_and_a_member_spends_none() {
    let server = Server::start(&Database::sqlite()).await;
    let host = server.administrator().await;
    let [ana, bo] = [server.guest("Guest").await, server.guest("Guest").await];
    let invitation = server.invite(&host, json!({})).await;
    let uses = async || server.newest_invitation(&host).await["uses"].clone();

    server.change_settings(&host, json!({"members_only": true})).await.ok();
    server.post("/accounts", account("Ana", &invitation)).by(&ana).await.ok();
    assert_eq!(uses().await, 0);

    server.change_settings(&host, json!({"registration": false})).await.ok();
    let uninvited = |name: &str| server.post("/accounts", account(name, &Value::Null));
    uninvited("Bo").await.assert_refused(403, "forbidden", "invitation");
    uninvited("Bo").by(&bo).await.assert_refused(403, "forbidden", "closed registration");
    server.post("/accounts", account("Bo", &invitation)).by(&bo).await.ok();
    server.post("/accounts", account("Cy", &invitation)).await.ok();
    let di = Guest::from_session(&server.guest_by(&invitation).await.ok());
    uninvited("Di").by(&di).await.ok();
    assert_eq!(uses().await, 3);
}
