//! Following a tournament or the lobby. On Postgres, the changes are made on one node and followed on another.

mod lobby;
mod random_runs;
mod whole;

use serde_json::{Value, json};
use tokio::time::timeout;

use crate::{
    players::{Nodes, text},
    support::{Database, Guest, PATIENCE, Server, Socket, pause},
    tournaments::{Cup, list},
};

on_both_databases!(only_organisers_see_who_is_connected, a_follower_goes_back_to_a_restored_backup);

/// A tournament's socket, and the view that its frames add up to.
struct Follower {
    socket: Socket,
    /// The last `follow`.
    request: Value,
    view: Value,
}

impl Follower {
    async fn open(server: &Server, cup: &Cup, player: Option<&Guest>, show: Value) -> Follower {
        let request = json!({"type": "follow", "id": 0, "token": player.map(|player| &player.token), "show": show});
        Follower::open_with(server, cup, request).await
    }

    async fn open_with(server: &Server, cup: &Cup, request: Value) -> Follower {
        let mut socket = connect(server, cup).await;
        let mut first = socket.ask(request.clone()).await;
        assert_eq!(first["type"], "view", "{first}");
        Follower { socket, request, view: first["view"].take() }
    }

    /// Reads on to the answer.
    async fn show(&mut self, show: Value) {
        self.request["show"] = show;
        self.request["id"] = json!(self.request["id"].as_u64().unwrap() + 1);
        self.socket.send(self.request.clone()).await;
        while self.read().await["id"] != self.request["id"] {}
    }

    /// The next frame, which must be a patch, and which it applies.
    async fn read(&mut self) -> Value {
        let frame = self.socket.next().await;
        assert_eq!(frame["type"], "patch", "{frame}");
        for path in list(&frame["patch"]["remove"]) {
            let (last, keys) = list(path).split_last().unwrap();
            let parent = keys.iter().fold(&mut self.view, |node, key| &mut node[text(key)]);
            assert!(parent.as_object_mut().unwrap().remove(&text(last)).is_some());
        }
        merge(&mut self.view, &frame["patch"]["merge"]);
        frame
    }

    async fn until(&mut self, holds: impl Fn(&Value) -> bool) {
        while !holds(&self.view) {
            self.read().await;
        }
    }

    /// Reads, without asking for anything, until it holds what a new follower is sent.
    async fn assert_catches_up(&mut self, server: &Server, cup: &Cup) {
        loop {
            let fresh = Follower::open_with(server, cup, self.request.clone()).await.view;
            if self.view == fresh {
                return;
            }
            if timeout(PATIENCE / 2, self.read()).await.is_err() {
                assert_eq!(self.view, fresh, "{}", self.request);
            }
        }
    }
}

fn merge(held: &mut Value, change: &Value) {
    match change.as_object().filter(|_| held.is_object()) {
        Some(fields) => fields.iter().for_each(|(key, change)| merge(&mut held[key], change)),
        None => *held = change.clone(),
    }
}

async fn connect(server: &Server, cup: &Cup) -> Socket {
    Socket::try_open(&format!("{}/api/v1{}", server.url, cup.path("/ws"))).await.unwrap()
}

async fn enter(server: &Server, cup: &Cup, name: &str) -> Guest {
    let guest = server.guest(name).await;
    server.post(&cup.path("/entrants"), json!({})).by(&guest).await.ok();
    guest
}

#[tokio::test]
async fn a_result_costs_a_follower_of_a_large_swiss_under_2_kb() {
    let server = Server::start(&Database::sqlite()).await;
    let cup = Cup::create(&server, json!({"format": "swiss", "show_up_s": 3600})).await;
    let names = Vec::from_iter((1..300).map(|number| format!("Pupil {number}")));
    cup.ask(&server, "POST", "/pupils", json!({"names": names})).await.ok();
    let ana = enter(&server, &cup, "Ana").await;
    let started = cup.start(&server).await;
    let mut followers = [
        Follower::open(&server, &cup, Some(&ana), json!({"standings": {"from": 0, "count": 50}})).await,
        Follower::open(&server, &cup, Some(&ana), json!({"games": {"from": 0, "count": 50}})).await,
    ];
    // Each winner moves to the top, and so moves every line of the page.
    for (game, in_play) in list(&started["games"]).iter().step_by(25).zip((0..150).rev()) {
        cup.ask(&server, "PUT", &format!("/games/{}/result", text(&game["id"])), json!({"winner": 1})).await.ok();
        for follower in &mut followers {
            follower.socket.frames.clear();
            follower.until(|view| view["counts"]["in_play"] == in_play).await;
            let sent = json!(follower.socket.frames).to_string();
            assert!(sent.len() < 2000, "{sent}");
        }
    }
}

#[tokio::test]
async fn a_refused_follow_changes_nothing() {
    let server = Server::start(&Database::sqlite()).await;
    let cup = Cup::create(&server, json!({})).await;
    let mut follower = Follower::open(&server, &cup, None, json!({"standings": {"from": 0, "count": 200}})).await;
    for (show, cause) in [
        (json!({"chart": {"from": 0, "count": 201}}), "at most 200"),
        (json!({"games": {"from": -1, "count": 1}}), "-1"),
        (json!({"everything": true}), "everything"),
    ] {
        follower.socket.assert_refuses(json!({"type": "follow", "show": show}), "bad_request", cause).await;
    }
    follower.socket.assert_refuses(json!({"type": "follow", "token": "made up"}), "unauthorized", "token").await;
    enter(&server, &cup, "Ana").await;
    follower.until(|view| view["standings"]["rows"]["1"]["label"] == "Ana").await;
    follower.show(json!({"standings": {"from": u32::MAX, "count": 200}})).await;
    assert_eq!(follower.view["standings"]["numbers"], json!([]));

    let mut socket = connect(&server, &Cup { id: uuid::Uuid::nil().to_string(), ..cup }).await;
    socket.assert_refuses(json!({"type": "follow"}), "not_found", "no tournament").await;
}

#[tokio::test]
async fn a_co_teacher_follows_as_an_organiser_while_they_teach_the_class() {
    let server = Server::start(&Database::sqlite()).await;
    let cup = Cup::create(&server, json!({})).await;
    let class = server.post("/classes", json!({"name": "7B", "names": ["Ana"]})).by(&cup.organiser).await.ok();
    let path = format!("/classes/{}", text(&class["id"]));
    cup.ask(&server, "POST", "/entrants", json!({"class": class["id"]})).await.ok();
    let colleague = server.account("Ms Cruz").await;
    let show = json!({"standings": {"from": 0, "count": 9}});
    let mut follower = Follower::open(&server, &cup, Some(&colleague), show).await;
    assert_eq!(follower.view["connected"], Value::Null);

    server.post(&format!("{path}/teachers"), json!({"name": "Ms Cruz"})).by(&cup.organiser).await.ok();
    follower.until(|view| view["connected"]["count"] == 0).await;
    let pupil = format!("{path}/pupils/{}", text(&class["pupils"][0]["player"]["id"]));
    server.api("PATCH", &pupil).json(json!({"name": "Anna"})).by(&cup.organiser).await.ok();
    follower.until(|view| view["standings"]["rows"]["1"]["label"] == "Anna").await;
    server.api("DELETE", &format!("{path}/teachers/{}", colleague.id)).by(&cup.organiser).await.ok();
    follower.until(|view| view["connected"].is_null()).await;
    cup.ask(&server, "DELETE", "", json!({})).await.ok();
    assert_eq!(follower.socket.hear("error").await["code"], "not_found");
}

async fn only_organisers_see_who_is_connected(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let cup = Cup::create(here, json!({})).await;
    let ana = enter(here, &cup, "Ana").await;
    let bo = enter(here, &cup, "Bo").await;
    cup.ask(here, "POST", "/entrants", json!({"bot": 1})).await.ok();
    let mut organiser = Follower::open(here, &cup, Some(&cup.organiser), json!({})).await;
    assert_eq!(organiser.view["connected"], json!({"count": 1, "numbers": {"3": true}}));

    let first_page = Follower::open(there, &cup, Some(&ana), json!({})).await;
    let mut bos_page = Follower::open(here, &cup, Some(&bo), json!({})).await;
    organiser.until(|view| view["connected"]["count"] == 3).await;
    assert_eq!((&first_page.view["connected"], &first_page.view["me"]["line"]), (&Value::Null, &json!(1)));

    // Ana goes on to another page, on the other node, and Bo is signed out.
    drop(first_page);
    pause(600).await;
    let next_page = Follower::open(here, &cup, Some(&ana), json!({})).await;
    organiser.socket.frames.clear();
    here.post("/accounts", json!({"name": "Bo", "password": "a long password"})).by(&bo).await.ok();
    assert_eq!(bos_page.socket.hear("error").await["code"], "unauthorized");
    organiser.until(|view| view["connected"] == json!({"count": 2, "numbers": {"1": true, "3": true}})).await;
    assert!(
        !json!(organiser.socket.frames).to_string().contains(r#"["connected","numbers","1"]"#),
        "Ana was shown as gone"
    );
    drop(next_page);
}

async fn a_follower_goes_back_to_a_restored_backup(database: Database) {
    let server = Server::start(&database).await;
    let cup = Cup::create(&server, json!({})).await;
    enter(&server, &cup, "Ana").await;
    let bo = enter(&server, &cup, "Bo").await;
    let mut follower = Follower::open(&server, &cup, Some(&bo), json!({"standings": {"from": 0, "count": 9}})).await;
    // The same version stands for something else, as when a replica that was behind has taken other changes since.
    let rewrite = "BEGIN; DELETE FROM tournament_entrants WHERE place = 1; \
                   UPDATE tournaments SET changed_at = changed_at + 1; COMMIT";
    database.execute(rewrite).await;
    assert_eq!(list(&server.get(&cup.path("")).await.ok()["standings"]).len(), 1);
    follower.assert_catches_up(&server, &cup).await;
    assert_eq!((&follower.view["me"], &follower.view["standings"]["numbers"]), (&Value::Null, &json!([1])));

    database.execute("UPDATE tournaments SET version = 0").await;
    follower.until(|view| view["tournament"]["version"] == 0).await;
    let waiting = server.get(&cup.path("?after=0")).into_future();
    let (waiting, ()) = tokio::join!(waiting, database.execute("DELETE FROM tournaments"));
    waiting.assert_refused(404, "not_found", "no tournament");
    assert_eq!(follower.socket.next().await["code"], "not_found");
}
