//! What goes wrong on any node shows on the admin page.

use serde_json::json;

use super::{
    damage::{delete_events, overwrite_event},
    services::{Nats, SmallDisk},
};
use crate::{
    players::Nodes,
    support::{Database, Guest, Server, eventually},
};

on_both_databases!(damage_a_rewind_and_an_untrusted_proxy_show_on_every_node);

async fn is_warned_of(server: &Server, host: &Guest, code: &str) -> bool {
    server.warnings(host).await.iter().any(|warning| warning["code"] == code)
}

async fn damage_a_rewind_and_an_untrusted_proxy_show_on_every_node(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let host = one.administrator().await;
    let mut table = one.table(json!({"game": "kalah"})).await;
    table.play(0, "3").await;
    // These two depend on the machine.
    let mut at_first = one.warnings(&host).await;
    at_first.retain(|warning| warning["code"] != "low_disk" && warning["code"] != "low_open_file_limit");
    assert!(at_first.is_empty(), "{at_first:?}");

    for node in [one, one, two] {
        node.get("/site").header("x-forwarded-for", "192.0.2.1").await.ok();
    }
    let mut finished = one.table(json!({"game": "kalah"})).await;
    finished.act(0, json!({"type": "resign"})).await;
    overwrite_event(&database, &finished.id, 1, "nonsense").await;
    assert_ne!(one.get(&format!("/matches/{}", finished.id)).await.status, 200);
    delete_events(&database, &table.id, "seq >= 2").await;
    let next_move = table.sockets[0].move_frame("1");
    table.sockets[0].send(next_move).await;

    assert_eq!(two.warning(&host, "rewound_rooms").await["happened"]["count"], 1);
    two.warning(&host, "damaged_rooms").await;
    let proxy = two.warning(&host, "untrusted_proxy").await;
    assert_eq!(proxy["happened"]["count"], 3);
    assert!(proxy["values"]["address"].as_str().unwrap().starts_with("127."), "{proxy}");
}

#[tokio::test]
async fn a_trusted_proxy_is_no_cause_for_a_warning() {
    let server = Server::start_with(&Database::sqlite(), &["--trusted-proxies", "127.0.0.0/8"]).await;
    server.get("/site").header("x-forwarded-for", "192.0.2.1").await.ok();
    assert!(!is_warned_of(&server, &server.administrator().await, "untrusted_proxy").await);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_low_open_file_limit_shows() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let server = Server::start(&Database::sqlite()).await;
    let limit = Rlimit { current: Some(500), maximum: Some(500) };
    prlimit(Pid::from_raw(server.pid() as i32), Resource::Nofile, limit).unwrap();
    assert_eq!(server.warning(&server.administrator().await, "low_open_file_limit").await["values"]["limit"], "500");
}

#[tokio::test]
#[ignore = "needs root, to mount a small disk"]
async fn a_full_disk_shows_and_the_overview_still_loads() {
    let disk = SmallDisk::mount();
    let server = Server::start(&Database::sqlite().at(&format!("sqlite://{}/games.db", disk.path().display()))).await;
    let host = server.administrator().await;
    disk.fill();
    server.warning(&host, "failed_commits").await;
    assert_eq!(server.warning(&host, "low_disk").await["values"]["free_bytes"], "0");
    server.get("/admin/daily-counts").by(&host).await.ok();
}

#[tokio::test]
#[ignore = "needs Postgres and NATS"]
async fn nats_shows_on_another_node_while_it_is_down() {
    let (database, mut nats) = (Database::postgres().await, Nats::start().await);
    nats.crash().await;
    let _with_nats = Server::start_with(&database, &["--nats", &nats.url()]).await;
    let other = Server::start(&database).await;
    let host = other.administrator().await;
    other.warning(&host, "nats_down").await;
    nats.come_back().await;
    eventually("the warning to go", async || (!is_warned_of(&other, &host, "nats_down").await).then_some(())).await;
}
