//! Entering agents, and withdrawing them by their own tokens.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Cup, list, live_games, text};
use crate::{
    kgp::agent::Agent,
    specs::Spec,
    support::{Answer, Database, Guest, Server, Socket, eventually},
};

on_both_databases!(
    the_organiser_enters_agents_at_once_and_sees_which_are_connected,
    an_agent_withdraws_by_its_token_and_stays_out_until_it_consents,
);

pub(super) async fn cup_for_agents(server: &Server, mut more: Value) -> Cup {
    more["clock"] = json!({"initial_s": 600});
    more["show_up_s"] = json!(600);
    Cup::create(server, more).await
}

/// The agent, and its id once it is on the ladder.
pub(super) async fn connect(server: &Server, name: &str, token: &str) -> (Agent, String) {
    let agent = Agent::over_websocket(server).await.join(name, token).await;
    let id =
        eventually("the agent", async || entries(server, token).await.json["agent"]["id"].as_str().map(str::to_owned));
    (agent, id.await)
}

/// Puts an agent on the ladder and disconnects it. Its name is its token.
pub(super) async fn absent_agent(server: &Server, name: &str) -> String {
    connect(server, name, name).await.1
}

async fn entries(server: &Server, token: &str) -> Answer {
    server.post("/agents/entries", json!({"auth_token": token})).await
}

pub(super) async fn withdraw(server: &Server, token: &str, tournament: &str) -> Answer {
    server.post("/agents/withdrawals", json!({"auth_token": token, "tournament": tournament})).await
}

pub(super) async fn start_unlimited(database: &Database) -> Server {
    Server::start_with(database, &["--no-rate-limits", "--kgp-pits", "3", "--kgp-seeds", "2"]).await
}

async fn wait_until_connected(server: &Server, cup: &Cup, numbers: Value) {
    let url = format!("{}/api/v1{}", server.url, cup.path("/ws"));
    // While this one follows, the node keeps asking who is connected.
    let mut follower = Socket::try_open(&url).await.unwrap();
    let follow = json!({"type": "follow", "token": cup.organiser.token});
    follower.ask(follow.clone()).await;
    eventually("the connected entrants", async || {
        let first = Socket::try_open(&url).await.unwrap().ask(follow.clone()).await;
        (first["view"]["connected"]["numbers"] == numbers).then_some(())
    })
    .await;
}

async fn the_organiser_enters_agents_at_once_and_sees_which_are_connected(database: Database) {
    let server = start_unlimited(&database).await;
    let other = if database.is_postgres() { Some(start_unlimited(&database).await) } else { None };
    let (bob, cy) = (absent_agent(&server, "Bob").await, absent_agent(&server, "Cy").await);
    let (connection, ada) = connect(other.as_ref().unwrap_or(&server), "Ada", "Ada").await;
    eventually("only Ada to be connected", async || {
        let ladder = server.get("/agents").await.ok();
        list(&ladder["agents"]).iter().all(|agent| agent["connected"] == (agent["player"]["id"] == ada)).then_some(())
    })
    .await;
    let cup = cup_for_agents(&server, json!({})).await;
    let enter = async |choice: Value| cup.ask(&server, "POST", "/agents", choice).await;
    enter(json!({})).await.assert_refused(400, "bad_request", "either all or players");
    enter(json!({"players": [bob, cup.organiser.id]})).await.assert_refused(404, "not_found", &cup.organiser.id);
    let untimed = Cup::create(&server, json!({})).await;
    untimed.ask(&server, "POST", "/agents", json!({"all": "ladder"})).await.assert_refused(400, "bad_request", "clock");

    assert_eq!(enter(json!({"all": "connected"})).await.ok(), json!({"added": [ada], "refused": []}));
    assert_eq!(enter(json!({"players": [bob, bob, ada]})).await.ok()["added"], json!([bob]));
    assert_eq!(enter(json!({"all": "ladder"})).await.ok()["added"], json!([cy]));
    assert_eq!(enter(json!({"all": "ladder"})).await.ok()["added"], json!([]));
    wait_until_connected(&server, &cup, json!({"1": true})).await;
    drop(connection);
    wait_until_connected(&server, &cup, json!({})).await;

    // Once it runs, only a choice by name brings back one that was withdrawn.
    cup.start(&server).await;
    cup.ask(&server, "DELETE", &format!("/entrants/{bob}"), json!({})).await.ok();
    assert_eq!(enter(json!({"all": "ladder"})).await.ok()["added"], json!([]));
    assert_eq!(enter(json!({"players": [bob]})).await.ok()["added"], json!([bob]));
}

#[tokio::test]
async fn a_course_of_101_is_entered_whole_or_not_at_all() {
    let server = start_unlimited(&Database::sqlite()).await;
    let names = Vec::from_iter((0..101).map(|number| format!("Team {number}")));
    let join = async |name: &String| Agent::over_websocket(&server).await.join(name, name).await;
    let connections = join_all(names.iter().map(join)).await;
    let count = async || list(&server.get("/agents?limit=200").await.ok()["agents"]).len();
    eventually("the whole course", async || (count().await == 101).then_some(())).await;
    drop(connections);

    let cup = cup_for_agents(&server, json!({})).await;
    let all = json!({"all": "ladder"});
    cup.ask(&server, "POST", "/agents", all.clone()).await.assert_refused(409, "room_full", "at most 100");
    let unchanged = cup.ask(&server, "PATCH", "", json!({"format": "swiss"})).await.ok();
    assert_eq!(unchanged["standings"], json!([]));
    assert_eq!(list(&cup.ask(&server, "POST", "/agents", all).await.ok()["added"]).len(), 101);
    assert_eq!(server.get(&cup.path("")).await.ok()["version"], unchanged["version"].as_u64().unwrap() + 1);
}

async fn an_agent_withdraws_by_its_token_and_stays_out_until_it_consents(database: Database) {
    let server = start_unlimited(&database).await;
    let spec = Spec::of(&server, "openapi").await;
    let token = "Ada's 秘密";
    let (ada, bob) = (connect(&server, "Ada", token).await.1, absent_agent(&server, "Bob").await);
    let (rivals, lecturers) = (cup_for_agents(&server, json!({})).await, cup_for_agents(&server, json!({})).await);
    let all = json!({"all": "ladder"});
    withdraw(&server, token, &rivals.id).await.assert_refused(404, "not_found", "has not been entered");
    for cup in [&rivals, &lecturers] {
        cup.ask(&server, "POST", "/agents", all.clone()).await.ok();
    }
    let game = live_games(&rivals.start(&server).await).remove(0);
    let listed = spec.check("post", "/agents/entries", entries(&server, token).await);
    let ids = Vec::from_iter(list(&listed["entries"]).iter().map(|entry| text(&entry["tournament"]["id"])));
    assert_eq!(ids, [rivals.id.as_str(), lecturers.id.as_str()]);

    withdraw(&server, "a guess", &rivals.id).await.assert_refused(403, "forbidden", "no agent has");
    let as_bearer = Guest { id: bob.clone(), token: "Bob".to_owned() };
    assert_eq!(server.get("/me").by(&as_bearer).await.status, 401);
    for _ in 0..2 {
        let after = spec.check("post", "/agents/withdrawals", withdraw(&server, token, &rivals.id).await);
        assert_eq!(after["entries"][0]["tournament"]["id"], lecturers.id);
        assert_eq!(after["entries"][0]["withdrawn"], false);
        assert_eq!(after["refused_organisers"], json!([{"id": rivals.organiser.id, "name": "Teacher"}]));
    }
    // Its game is over at once, so that it can't be held there.
    let result = server.get(&format!("/matches/{}", text(&game["id"]))).await.ok()["result"].take();
    assert_eq!(result, json!({"winner": usize::from(game["players"][0]["id"] == ada), "reason": "forfeit"}));

    // The rival gets round it neither by another tournament, nor by becoming an account.
    let account = server.account("Rival").await;
    server.post("/me/merge", json!({"guest_token": rivals.organiser.token})).by(&account).await.ok();
    let again = json!({"name": "Again", "format": "swiss", "game": "kalah", "rules": {"capture": "needs_opposite"},
                       "clock": {"initial_s": 60}});
    let again = Cup { id: text(&server.post("/tournaments", again).by(&account).await.ok()["id"]), organiser: account };
    let one = json!({"player": ada});
    again.ask(&server, "POST", "/entrants", one.clone()).await.assert_refused(403, "forbidden", "has withdrawn");
    let entered = again.ask(&server, "POST", "/agents", all).await.ok();
    assert_eq!(entered, json!({"added": [bob], "refused": [{"id": ada, "name": "Ada"}]}));

    let consent = json!({"auth_token": token, "organiser": again.organiser.id});
    let allowed = server.post("/agents/consents", consent).await.ok();
    assert_eq!((list(&allowed["entries"]).len(), list(&allowed["refused_organisers"]).len()), (1, 0));
    again.ask(&server, "POST", "/entrants", one).await.ok();
    // Before the start the entry is struck off, and the call can still be repeated.
    for _ in 0..2 {
        assert_eq!(list(&withdraw(&server, token, &again.id).await.ok()["entries"]).len(), 1);
    }
}

#[tokio::test]
async fn guesses_at_a_token_are_limited() {
    let server = Server::start(&Database::sqlite()).await;
    for guess in 0..2000 {
        match entries(&server, &format!("guess {guess}")).await.status {
            403 => {}
            status => return assert!(status == 429 && guess >= 300, "{status} at guess {guess}"),
        }
    }
    panic!("no guess was refused");
}

#[tokio::test]
async fn the_host_chooses_who_may_enter_agents() {
    let server = start_unlimited(&Database::sqlite()).await;
    assert_eq!(server.get("/site").await.ok()["agent_organisers"], "anyone");
    let ada = absent_agent(&server, "Ada").await;
    let (host, account) = (server.administrator().await, server.account("Student").await);
    let (guest, lecturer) = (server.guest("Guest").await, server.appointed("Lecturer", "organiser").await.0);
    let settings = json!({"name": "Cup", "format": "swiss", "game": "kalah", "rules": {"capture": "needs_opposite"},
                          "clock": {"initial_s": 60}});
    for (who, statuses) in [("anyone", [201, 201, 201]), ("accounts", [403, 201, 201]), ("appointed", [403, 403, 201])]
    {
        server.change_settings(&host, json!({"agent_organisers": who})).await.ok();
        for (organiser, status) in [&guest, &account, &lecturer].into_iter().zip(statuses) {
            let id = text(&server.post("/tournaments", settings.clone()).by(organiser).await.ok()["id"]);
            let cup = Cup { id, organiser: organiser.clone() };
            assert_eq!(cup.ask(&server, "POST", "/entrants", json!({"player": ada})).await.status, status, "{who}");
            assert_eq!(cup.ask(&server, "POST", "/agents", json!({"all": "ladder"})).await.status, status, "{who}");
            cup.ask(&server, "POST", "/entrants", json!({"bot": 1})).await.ok();
        }
    }
    let flagged = Server::start_with(&Database::sqlite(), &["--agent-organisers", "appointed"]).await;
    assert_eq!(flagged.get("/site").await.ok()["agent_organisers"], "appointed");
}
