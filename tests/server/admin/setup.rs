//! The link that makes the first administrator.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::{
    players::PASSWORD,
    support::{Answer, Database, Guest, Server},
};

on_both_databases!(one_use_ends_every_link, a_link_ends_with_its_time_or_with_an_appointment);

async fn printed_link(server: &mut Server) -> Option<String> {
    loop {
        let line = server.printed_line().await?;
        if line.contains("/setup#") {
            return Some(line);
        }
    }
}

pub async fn printed_secret(server: &mut Server) -> String {
    printed_link(server).await.unwrap().split_once('#').unwrap().1.to_owned()
}

fn new_account(secret: &str, name: &str) -> Value {
    json!({"secret": secret, "name": name, "password": PASSWORD})
}

async fn check(server: &Server, secret: &str) -> Answer {
    server.post("/administrators", json!({"secret": secret, "check_only": true})).await
}

async fn one_use_ends_every_link(database: Database) {
    let flags = ["--no-registration", "--members-only", "--log", "debug"];
    let mut nodes = vec![Server::start_with(&database, &flags).await];
    let mut secrets = vec![printed_secret(&mut nodes[0]).await];
    match database.is_postgres() {
        true => nodes.push(Server::start_with(&database, &flags).await),
        false => nodes[0].restart().await,
    }
    secrets.push(printed_secret(nodes.last_mut().unwrap()).await);
    let stored = database.dump().await;
    for secret in &secrets {
        assert!(!stored.contains(secret));
        assert_eq!(check(&nodes[0], secret).await.status, 204);
    }
    nodes[0].post("/administrators", new_account("a guess", "Ana")).await.assert_refused(403, "forbidden", "set-up");
    // A refusal doesn't use it up.
    assert_eq!(nodes[0].post("/administrators", new_account(&secrets[0], " ")).await.status, 400);

    let uses = ["Ana", "Bo", "Cy", "Di"].into_iter().enumerate().map(|(index, name)| {
        nodes[index % nodes.len()].post("/administrators", new_account(&secrets[index % 2], name)).into_future()
    });
    let mut answers = join_all(uses).await;
    answers.sort_by_key(|answer| answer.status);
    assert_eq!(Vec::from_iter(answers.iter().map(|answer| answer.status)), [201, 403, 403, 403]);
    assert_eq!(database.number("SELECT count(*) FROM accounts").await, 1);
    let host = Guest::from_session(&answers[0].json);
    let entry = &nodes[0].get("/admin/log").by(&host).await.ok()["entries"][0];
    assert_eq!(entry["details"], json!({"role": "administrator", "by_setup_link": true}));
    assert!(nodes.iter().all(|node| secrets.iter().all(|secret| !node.log().contains(secret))));

    nodes[0].restart().await;
    nodes[0].terminate().await;
    assert_eq!(printed_link(&mut nodes[0]).await, None);
}

async fn a_link_ends_with_its_time_or_with_an_appointment(database: Database) {
    let mut server = Server::start(&database).await;
    let secret = printed_secret(&mut server).await;
    database.execute("UPDATE setup_links SET expires_at = expires_at - 29 * 60000").await;
    check(&server, &secret).await.ok();
    database.execute("UPDATE setup_links SET expires_at = expires_at - 60000").await;
    assert_eq!(server.post("/administrators", new_account(&secret, "Ana")).await.status, 403);

    server.restart().await;
    let secret = printed_secret(&mut server).await;
    server.administrator().await;
    assert_eq!(check(&server, &secret).await.status, 403);

    // A banned administrator doesn't count, until the ban is lifted.
    server.command(&["players", "ban", "Host"]).await;
    server.restart().await;
    let secret = printed_secret(&mut server).await;
    check(&server, &secret).await.ok();
    server.command(&["players", "unban", "Host"]).await;
    assert_eq!(check(&server, &secret).await.status, 403);
}

#[tokio::test]
async fn a_link_appoints_an_account_or_a_guest_who_keeps_their_games() {
    let flags = ["--public-url", "https://example.org", "--base-path", "/games"];
    let mut server = Server::start_with(&Database::sqlite(), &flags).await;
    let link = printed_link(&mut server).await.unwrap();
    let secret = link.strip_prefix("https://example.org/games/setup#").unwrap();
    let (ana, guest) = (server.account("Ana").await, server.guest("Bo").await);
    let bot = server.bot_account(&ana, "Anabot").await;
    for refused in [&guest, &bot] {
        assert_eq!(server.post("/administrators", json!({"secret": secret})).by(refused).await.status, 400);
    }
    assert_eq!(server.post("/administrators", json!({"secret": secret})).by(&ana).await.status, 204);
    assert_eq!(server.get("/me").by(&ana).await.ok()["role"], "administrator");

    server.command(&["players", "dismiss", "Ana"]).await;
    server.restart().await;
    let secret = printed_secret(&mut server).await;
    let session = server.post("/administrators", new_account(&secret, "Bo")).by(&guest).await.ok();
    let me = server.get("/me").by(&Guest::from_session(&session)).await.ok();
    assert_eq!([&me["id"], &me["role"]], [&json!(guest.id), &json!("administrator")]);
}
