//! Fair starts in rooms, challenges, seeks, tournaments and a class's games.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Nodes, text};
use crate::{
    support::{Database, Guest, Server, Table, eventually},
    tournaments::{Cup, list},
};

on_both_databases!(
    a_rated_room_keeps_its_board_for_the_return_game,
    seeks_and_challenges_get_what_they_ask_for,
    both_games_of_a_pairing_share_a_board,
);

fn fair(more: Value) -> Value {
    let mut asked = json!({"game": "kalah", "fair_start": true});
    asked.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    asked
}

/// The match's start, which must be near the usual one.
async fn board(server: &Server, id: &str) -> Value {
    let played = server.get(&format!("/matches/{id}")).await.ok();
    let start = &played["start"];
    let said = json!([played["fair_start"], start["seat"], start["position"]["stores"]]);
    assert_eq!(said, json!([true, 0, [0, 0]]), "{played}");
    let pits = list(&start["position"]["pits"]).iter().flat_map(list);
    let difference: u64 = pits.map(|seeds| seeds.as_u64().unwrap().abs_diff(4)).sum();
    assert!((1..=4).contains(&difference), "{start}");
    start.clone()
}

/// Resigns, and agrees a rematch.
async fn rematch(server: &Server, mut table: Table) -> Table {
    table.act(1, json!({"type": "resign"})).await;
    table.act(0, json!({"type": "offer", "kind": "rematch"})).await;
    let next = text(&table.act(1, json!({"type": "accept", "kind": "rematch"})).await["rematch"]);
    let [first, second] = table.guests;
    Table::seat(server, next, [second, first]).await
}

#[tokio::test]
async fn an_aborted_return_game_is_played_again_from_the_same_side() {
    let server = Server::start(&Database::sqlite()).await;
    let mut table = rematch(&server, server.table(fair(json!({}))).await).await;
    table.act(0, json!({"type": "abort"})).await;
    table.act(0, json!({"type": "offer", "kind": "rematch"})).await;
    let next = text(&table.act(1, json!({"type": "accept", "kind": "rematch"})).await["rematch"]);
    assert_eq!(board(&server, &next).await, board(&server, &table.id).await);
    assert_eq!(server.get(&format!("/matches/{next}")).await.ok()["players"][0]["id"], table.guests[0].id);
}

async fn a_rated_room_keeps_its_board_for_the_return_game(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (ana, bo) = (here.account("Ana").await, here.account("Bo").await);
    let asked = fair(json!({"rated": true, "public": true, "seat": 0, "rules": {"capture": "needs_opposite"}}));
    let open = async |server: &Server| {
        server.post("/rooms", asked.clone()).header("idempotency-key", "once").by(&ana).await.ok()
    };
    let (opened, again) = tokio::join!(open(here), open(there));
    assert_eq!(opened, again);
    let id = text(&opened["id"]);
    let first = board(there, &id).await;
    assert_eq!(there.get("/lobby").await.ok()["games"][0]["room"]["fair_start"], true);

    let mut table = Table::seat(there, id.clone(), [ana.clone(), bo.clone()]).await;
    assert_eq!(table.state()["position"], first["position"]);
    table.begin().await;
    table = rematch(there, table).await;
    assert_eq!((board(here, &table.id).await, &table.state()["players"][0]["id"]), (first.clone(), &json!(bo.id)));
    assert_eq!(here.get(&format!("/players/{}", ana.id)).await.ok()["ratings"][0]["rating"], 1662);
    assert_eq!(here.get("/matches").await.ok()["matches"][0]["fair_start"], true);
    let last_game = &here.get("/me/opponents").by(&ana).await.ok()["opponents"][0]["last_game"];
    assert_eq!(json!([last_game["fair_start"], last_game["start"]]), json!([true, null]));
    let record = here.get(&format!("/matches/{id}/record")).await.text;
    assert_eq!(here.api("POST", "/matches/import").body(record).by(&ana).await.ok()["start"], first);

    // Each further pair of games draws again. It may draw the same board, but not six times running.
    let mut boards = HashSet::from([first.to_string()]);
    for _ in 0..6 {
        table = rematch(there, table).await;
        let drawn = board(here, &table.id).await;
        table = rematch(there, table).await;
        assert_eq!(board(here, &table.id).await, drawn);
        if boards.insert(drawn.to_string()) {
            break;
        }
    }
    assert_eq!(boards.len(), 2);

    database.execute("UPDATE matches SET fair_start = NULL").await;
    assert!(!here.command(&["check"]).await.status.success());
    here.host_runs(&["check", "--repair"]).await;
    assert_eq!(here.get("/matches").await.ok()["matches"][0]["fair_start"], true);
}

async fn seeks_and_challenges_get_what_they_ask_for(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (ana, bo, cy) = (here.guest("Ana").await, here.guest("Bo").await, here.guest("Cy").await);
    let _streams = (here.listen(&ana, None).await, here.listen(&bo, None).await);
    let seek = here.post("/seeks", fair(json!({}))).by(&ana).await.ok();
    here.post("/seeks", json!({"game": "kalah"})).by(&bo).await.ok();
    let pools = there.get("/lobby").await.ok()["pools"].clone();
    assert_eq!(list(&pools).iter().filter(|pool| pool["fair_start"] == true && pool["waiting"] == 1).count(), 1);
    there.post("/seeks", fair(json!({}))).by(&cy).await.ok();
    let path = format!("/challenges/{}", text(&seek["id"]));
    let room =
        eventually("a pairing", async || here.get(&path).by(&ana).await.ok()["room"].as_str().map(str::to_owned));
    let room = room.await;
    board(here, &room).await;
    let players = here.get(&format!("/matches/{room}")).await.ok()["players"].clone();
    assert!(list(&players).iter().any(|player| player["id"] == cy.id), "{players}");

    let asked = fair(json!({"to": bo.id, "rules": {"capture": "needs_opposite"}}));
    let challenge = here.post("/challenges", asked).by(&ana).await.ok();
    assert_eq!(json!([challenge["fair_start"], challenge["start"]]), json!([true, null]));
    let path = format!("/challenges/{}/accept", text(&challenge["id"]));
    board(here, &text(&there.post(&path, json!({})).by(&bo).await.ok()["room"])).await;
}

async fn both_games_of_a_pairing_share_a_board(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let cup = Cup::create(here, fair(json!({"rules": {}, "games_per_pairing": 2, "show_up_s": 3600}))).await;
    let change = async |change: Value| cup.ask(here, "PATCH", "", change).await;
    change(json!({"rules": {"pits": 5}})).await.assert_refused(400, "bad_request", "fair_start needs pits");
    assert_eq!(change(json!({"game": "sungka"})).await.ok()["fair_start"], false);
    change(fair(json!({}))).await.ok();
    let mut guests = Vec::new();
    for name in ["Ana", "Bo", "Cy", "Di"] {
        guests.push(here.guest(name).await);
        here.post(&cup.path("/entrants"), json!({})).by(guests.last().unwrap()).await.ok();
    }
    cup.start(there).await;
    let mut games = Vec::new();
    while games.len() < 12 {
        let is_new = |game: &&Value| !games.iter().any(|(known, _): &(Value, Value)| known["id"] == game["id"]);
        let shown = cup.when(here, |shown| list(&shown["games"]).len() > games.len()).await;
        let game = list(&shown["games"]).iter().find(is_new).unwrap().clone();
        let loser: &Guest = guests.iter().find(|guest| game["players"][0]["id"] == guest.id).unwrap();
        there.post(&format!("/rooms/{}/commands", text(&game["id"])), json!({"type": "resign"})).by(loser).await.ok();
        let start = board(here, &text(&game["id"])).await;
        games.push((game, start));
    }
    for (game, start) in &games {
        let seats_changed = json!([game["players"][1], game["players"][0]]);
        assert_eq!(&games.iter().find(|(other, _)| other["players"] == seats_changed).unwrap().1, start);
    }
    assert!(games.iter().any(|(_, start)| *start != games[0].1), "six pairings drew one board");
    change(json!({"fair_start": false})).await.assert_refused(400, "bad_request", "has started");
}

#[tokio::test]
async fn what_has_no_fair_start_is_refused_by_name_and_other_rooms_are_as_before() {
    let database = Database::sqlite();
    let server = Server::start(&database).await;
    let (ana, bo) = (server.account("Ana").await, server.account("Bo").await);
    let class = json!({"name": "7B", "names": ["Cy", "Di"]});
    let class_games = format!("/classes/{}/games", text(&server.post("/classes", class).by(&ana).await.ok()["id"]));
    let start = json!({"position": {"pits": [[4, 4, 4, 4, 4, 3], [4, 4, 4, 4, 4, 5]], "stores": [0, 0]}, "seat": 0});
    let calls = [
        ("/rooms", json!({})),
        ("/challenges", json!({"to": bo.id})),
        ("/tournaments", json!({"name": "Cup", "format": "swiss"})),
        (class_games.as_str(), json!({})),
    ];
    for (path, more) in &calls {
        for (field, value, detail) in [
            ("game", json!("sungka"), "fair_start is for kalah, not sungka"),
            ("rules", json!({"pits": 7}), "fair_start needs pits to be 6, not 7"),
            ("rules", json!({"seeds": 3}), "fair_start needs seeds to be 4, not 3"),
            ("rules", json!({"swap": "on"}), "fair_start and swap"),
            ("start", start.clone(), "start must be left out"),
        ] {
            let mut asked = fair(more.clone());
            asked[field] = value;
            server.post(path, asked).by(&ana).await.assert_refused(400, "bad_request", detail);
        }
    }
    let refused = async |path: &str, asked: Value, detail: &str| {
        server.post(path, asked).by(&ana).await.assert_refused(400, "bad_request", detail);
    };
    refused("/seeks", fair(json!({"game": "watermelon"})), "fair_start is for kalah").await;
    refused("/rooms", fair(json!({"moves": [{"seat": 0, "move": "1"}]})), "moves must be left out").await;
    refused("/rooms", json!({"game": "kalah", "rated": true, "start": start}), "usual start").await;

    for rules in [json!({}), json!({"swap": "on"})] {
        let id = server.open_room(&ana, json!({"game": "kalah", "rated": true, "rules": rules})).await;
        let played = server.get(&format!("/matches/{id}")).await.ok();
        assert_eq!((&played["start"], played.get("fair_start")), (&Value::Null, None));
    }
    assert_eq!(database.number("SELECT count(*) FROM events WHERE body LIKE '%fair%'").await, 0);
    let paired = server.post(&class_games, fair(json!({}))).by(&ana).await.ok();
    board(&server, &text(&paired["games"][0]["id"])).await;
}
