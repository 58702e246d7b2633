//! Tournaments over the API, with people, bots, kills and two nodes.

mod agents;
mod arena;
mod ending;
mod series;
mod settings;

use std::collections::{HashMap, HashSet};

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::{
    specs::Spec,
    support::{Answer, Database, Guest, Server, eventually, pause},
};

on_both_databases!(
    people_play_a_round_robin_that_the_organiser_corrects,
    no_shows_lose_and_a_knockout_still_finds_a_winner,
    entries_are_checked_and_made_once,
    no_round_waits_for_a_deleted_player,
    a_game_that_ends_just_before_the_tournament_counts,
    a_swiss_of_64_bots_finishes_across_three_kills,
);

/// A tournament and its organiser.
pub struct Cup {
    pub id: String,
    pub organiser: Guest,
}

impl Cup {
    /// A round robin of the smallest Kalah with no breaks, but for `more`.
    pub async fn create(server: &Server, more: Value) -> Cup {
        let mut asked = json!({"name": "Cup", "format": "round_robin", "game": "kalah", "break_s": 0});
        asked["rules"] = json!({"pits": 3, "seeds": 2, "capture": "needs_opposite"});
        asked.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let organiser = server.guest("Teacher").await;
        Cup { id: text(&server.post("/tournaments", asked).by(&organiser).await.ok()["id"]), organiser }
    }

    pub fn path(&self, rest: &str) -> String {
        format!("/tournaments/{}{rest}", self.id)
    }

    /// A call by the organiser.
    pub async fn ask(&self, server: &Server, method: &str, rest: &str, body: Value) -> Answer {
        server.api(method, &self.path(rest)).json(body).by(&self.organiser).await
    }

    pub async fn start(&self, server: &Server) -> Value {
        self.ask(server, "POST", "/start", json!({})).await.ok()
    }

    pub async fn when(&self, server: &Server, holds: impl Fn(&Value) -> bool) -> Value {
        eventually("the tournament", async || Some(server.get(&self.path("")).await.ok()).filter(&holds)).await
    }

    async fn enter_guests(&self, server: &Server, count: usize) -> HashMap<String, Guest> {
        let mut guests = HashMap::new();
        for number in 0..count {
            let guest = server.guest(&format!("Player {number}")).await;
            assert_eq!(server.post(&self.path("/entrants"), json!({})).by(&guest).await.status, 201);
            guests.insert(guest.id.clone(), guest);
        }
        guests
    }

    async fn enter_bots(&self, server: &Server, count: usize) {
        for _ in 0..count {
            self.ask(server, "POST", "/entrants", json!({"bot": 1})).await.ok();
        }
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn is_finished(tournament: &Value) -> bool {
    tournament["status"] == "finished"
}

fn live_games(tournament: &Value) -> Vec<Value> {
    list(&tournament["games"]).iter().filter(|game| game["result"].is_null()).cloned().collect()
}

async fn resign(server: &Server, game: &Value, seat: usize, guests: &HashMap<String, Guest>) {
    let mut socket = server.join(&text(&game["id"]), &guests[&text(&game["players"][seat]["id"])]).await;
    assert_eq!(socket.ask(json!({"type": "resign"})).await["status"], "finished");
}

/// The rooms that the entrants have had are exactly the tournament's games, and the points follow from their results.
async fn assert_adds_up(server: &Server, tournament: &Value) {
    let mut played = HashMap::new();
    for placing in list(&tournament["standings"]) {
        let player = text(&placing["player"]["id"]);
        let (matches, mut points) = (server.get(&format!("/matches?player={player}")).await.ok(), 0.0);
        for game in list(&matches["matches"]) {
            points += game["result"]["winner"]
                .as_u64()
                .map_or(0.5, |seat| f64::from(game["players"][seat as usize]["id"] == player));
            played.insert(text(&game["id"]), game["result"].clone());
        }
        assert_eq!(placing["points"], points);
    }
    assert_eq!(
        played,
        list(&tournament["games"]).iter().map(|game| (text(&game["id"]), game["result"].clone())).collect()
    );
    assert_eq!(server.get("/rooms").await.ok()["rooms"], json!([]));
}

async fn people_play_a_round_robin_that_the_organiser_corrects(database: Database) {
    let server = Server::start(&database).await;
    let (cup, spec) = (Cup::create(&server, json!({"manual_rounds": true})).await, Spec::of(&server, "openapi").await);
    let guests = cup.enter_guests(&server, 3).await;
    let started = spec.check("post", "/tournaments/{id}/start", cup.ask(&server, "POST", "/start", json!({})).await);
    assert_eq!(
        (&started["rounds"], list(&started["games"]).len(), list(&started["pairings"]).len()),
        (&json!(3), 1, 2)
    );
    let game = &started["games"][0];
    assert_eq!(server.get(&format!("/matches/{}", text(&game["id"]))).await.ok()["tournament"], cup.id);

    let news = server.get(&cup.path(&format!("?after={}", started["version"]))).into_future();
    let (news, ()) = tokio::join!(news, resign(&server, game, 0, &guests));
    let news = spec.check("get", "/tournaments/{id}", news);
    assert_eq!((&news["standings"][0]["player"], &news["between_rounds"]), (&game["players"][1], &json!(true)));

    let result = format!("/games/{}/result", text(&game["id"]));
    let stranger = server.api("PUT", &cup.path(&result)).json(json!({"winner": 0})).by(guests.values().next().unwrap());
    stranger.await.assert_refused(403, "forbidden", "organiser");
    cup.ask(&server, "PUT", &result, json!({})).await.assert_refused(400, "bad_request", "winner");
    let corrected = cup.ask(&server, "PUT", &result, json!({"winner": null})).await.ok();
    assert_eq!(corrected["games"][0]["result"], json!({"winner": null, "reason": "adjudication"}));
    let points: Vec<_> = list(&corrected["standings"]).iter().map(|placing| placing["points"].clone()).collect();
    assert_eq!(points, [0.5, 0.5, 0.0]);

    // A ruling ends a game in progress, and so does the end of the tournament.
    for (method, rest, reason) in [("PUT", "/games/ROOM/result", "adjudication"), ("POST", "/finish", "aborted")] {
        let room = text(&live_games(&cup.start(&server).await)[0]["id"]);
        let mut spectator = server.watch(&room).await;
        cup.ask(&server, method, &rest.replace("ROOM", &room), json!({"winner": 1})).await.ok();
        assert_eq!(spectator.next_state().await["result"]["reason"], reason);
    }
    cup.ask(&server, "POST", "/start", json!({})).await.assert_refused(409, "not_playing", "finished");
    let sheet = spec.check("get", "/tournaments/{id}/results.csv", server.get(&cup.path("/results.csv")).await);
    assert_eq!(text(&sheet).lines().count(), 4);
    let mine =
        spec.check("get", "/me/tournaments", server.get("/me/tournaments").by(guests.values().next().unwrap()).await);
    assert_eq!(
        (&mine["tournaments"][0]["id"], &mine["tournaments"][0]["status"]),
        (&json!(cup.id), &json!("finished"))
    );
    assert_eq!(server.get("/tournaments").await.ok()["tournaments"], json!([]), "it is unlisted");
}

async fn no_shows_lose_and_a_knockout_still_finds_a_winner(database: Database) {
    let server = Server::start(&database).await;
    let cup = Cup::create(&server, json!({"format": "knockout", "show_up_s": 1, "break_s": 1, "public": true})).await;
    cup.enter_guests(&server, 3).await;
    cup.start(&server).await;
    let end = cup.when(&server, is_finished).await;
    assert!(list(&end["games"]).iter().all(|game| game["result"] == json!({"winner": 1, "reason": "abandoned"})));
    assert_eq!((list(&end["games"]).len(), &end["standings"][0]["player"]), (2, &end["games"][1]["players"][1]));
    assert_adds_up(&server, &end).await;
}

async fn entries_are_checked_and_made_once(database: Database) {
    let server = Server::start(&database).await;
    let (cup, ana) = (Cup::create(&server, json!({"format": "swiss"})).await, server.guest("Ana").await);
    let again =
        |path: &str, body: &Value| server.post(path, body.clone()).by(&cup.organiser).header("Idempotency-Key", path);
    let creation = json!({"name": "Twice", "format": "swiss", "game": "sungka", "clock": null, "public": true});
    for (path, body) in [("/tournaments".to_owned(), creation), (cup.path("/entrants"), json!({"bot": 3}))] {
        let answers = join_all((0..4).map(|_| again(&path, &body).into_future())).await;
        assert_eq!(answers.into_iter().map(|answer| answer.ok().to_string()).collect::<HashSet<_>>().len(), 1);
    }
    assert_eq!(list(&server.get("/tournaments").await.ok()["tournaments"]).len(), 1);
    cup.ask(&server, "POST", "/start", json!({})).await.assert_refused(400, "bad_request", "this has 1");
    assert_eq!(cup.ask(&server, "POST", "/entrants", json!({"bot": 3})).await.ok()["player"]["name"], "Bot 3 (2)");
    cup.ask(&server, "POST", "/entrants", json!({"bot": 9})).await.assert_refused(400, "bad_request", "1 to 8");
    cup.ask(&server, "POST", "/entrants", json!({"player": ana.id})).await.assert_refused(404, "not_found", "no agent");

    let enter = |body| server.post(&cup.path("/entrants"), body).by(&ana);
    enter(json!({"bot": 1})).await.assert_refused(403, "forbidden", "organiser");
    enter(json!({})).await.ok();
    enter(json!({})).await.ok();
    cup.when(&server, |cup| list(&cup["standings"]).len() == 3).await;
    server.api("DELETE", &cup.path(&format!("/entrants/{}", ana.id))).by(&ana).await.ok();
    assert_eq!(list(&cup.ask(&server, "PATCH", "", json!({"closed": true})).await.ok()["standings"]).len(), 2);
    enter(json!({})).await.assert_refused(403, "forbidden", "only the organiser enters");

    for (field, value, cause) in [
        ("rounds", json!(3), "for a Swiss"),
        ("games_per_pairing", json!(3), "from 1 to 2"),
        ("name", json!(" "), "needs a name"),
        ("rules", json!({"holes": 3}), "holes"),
    ] {
        let mut asked = json!({"name": "Cup", "format": "knockout", "game": "kalah"});
        asked[field] = value;
        server.post("/tournaments", asked).by(&ana).await.assert_refused(400, "bad_request", cause);
    }
}

async fn no_round_waits_for_a_deleted_player(database: Database) {
    let server = Server::start(&database).await;
    let (cup, unstarted) =
        (Cup::create(&server, json!({"manual_rounds": true})).await, Cup::create(&server, json!({})).await);
    let guests = cup.enter_guests(&server, 4).await;
    let first = live_games(&cup.start(&server).await);
    let leaver = &guests[&text(&first[0]["players"][0]["id"])];
    for player in [leaver, &cup.organiser, &unstarted.organiser] {
        server.api("DELETE", "/me").by(player).await.ok();
    }
    assert!(is_finished(&server.get(&unstarted.path("")).await.ok()));
    resign(&server, &first[1], 0, &guests).await;
    let second = live_games(&cup.when(&server, |cup| cup["round"] == 2).await);
    assert!(second.len() == 1 && !second[0].to_string().contains(&leaver.id), "{second:?}");
}

async fn a_game_that_ends_just_before_the_tournament_counts(database: Database) {
    let server = Server::start(&database).await;
    let cup = Cup::create(&server, json!({})).await;
    let guests = cup.enter_guests(&server, 4).await;
    resign(&server, &cup.start(&server).await["games"][0], 0, &guests).await;
    let end = cup.ask(&server, "POST", "/finish", json!({})).await.ok();
    assert_eq!(
        Vec::from_iter(list(&end["games"]).iter().map(|game| &game["result"]["reason"])),
        ["resignation", "aborted"]
    );
}

async fn a_swiss_of_64_bots_finishes_across_three_kills(database: Database) {
    let mut server = Server::start(&database).await;
    // A break of a minute would outlast the test, if bots were given one.
    let cup = Cup::create(
        &server,
        json!({"format": "swiss", "public": true, "break_s": 60, "rules": {"pits": 5, "seeds": 3}}),
    )
    .await;
    cup.enter_bots(&server, 64).await;
    let mut seen = vec![cup.start(&server).await];
    for round in [1, 2, 3] {
        seen.push(cup.when(&server, |cup| cup["round"].as_u64() >= Some(round)).await);
        assert!(!is_finished(&seen[seen.len() - 1]), "it ended before the kill");
        pause(rand::random_range(0..50)).await;
        server.restart().await;
    }
    let end = cup.when(&server, is_finished).await;
    let games = list(&end["games"]);
    let pairs = games.iter().map(|game| [0, 1].map(|seat| text(&game["players"][seat]["id"])));
    let pairs: HashSet<_> = pairs.map(|[a, b]| (a.clone().min(b.clone()), a.max(b))).collect();
    assert_eq!((&end["round"], games.len(), pairs.len()), (&json!(6), 192, 192));
    for (earlier, last) in seen.iter().flat_map(|cup| list(&cup["games"]).iter().zip(games)) {
        assert!(earlier["id"] == last["id"] && (earlier["result"].is_null() || earlier == last), "{earlier} {last}");
    }
    assert_adds_up(&server, &end).await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn two_nodes_begin_each_round_once() {
    let database = Database::postgres().await;
    let nodes = [Server::start(&database).await, Server::start(&database).await];
    let cup = Cup::create(&nodes[0], json!({"public": true})).await;
    let guests = join_all(nodes.iter().map(|node| cup.enter_guests(node, 3))).await.into_iter().flatten().collect();
    join_all(nodes.iter().map(|node| cup.start(node))).await;
    for round in 1..=5 {
        let games = live_games(&cup.when(&nodes[round % 2], |cup| cup["round"] == round).await);
        assert_eq!(games.len(), 3);
        join_all(games.iter().zip(nodes.iter().cycle()).map(|(game, node)| resign(node, game, 0, &guests))).await;
    }
    let end = cup.when(&nodes[0], is_finished).await;
    assert_eq!(list(&end["games"]).len(), 15);
    assert_adds_up(&nodes[1], &end).await;
}
