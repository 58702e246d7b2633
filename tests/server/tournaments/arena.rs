//! An arena from its set start to the end of its time, on two nodes where the database allows.

use serde_json::{Value, json};

use super::{Cup, is_finished, list, live_games, resign, text};
use crate::{
    players::Nodes,
    specs::Spec,
    support::{Database, Server},
};

on_both_databases!(an_arena_starts_by_itself_pairs_whoever_is_free_and_lets_its_last_games_finish);

fn players(game: &Value) -> [String; 2] {
    [0, 1].map(|seat| text(&game["players"][seat]["id"]))
}

async fn an_arena_starts_by_itself_pairs_whoever_is_free_and_lets_its_last_games_finish(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let cup = Cup::create(here, json!({"format": "arena", "minutes": 30, "starts_at": in_ms(3_600_000)})).await;
    let mut guests = cup.enter_guests(there, 4).await;
    let open = Spec::of(here, "openapi").await.check("get", "/tournaments/{id}", here.get(&cup.path("")).await);
    assert!(open["status"] == "open" && open["starts_in_ms"].as_u64() > Some(3_000_000), "{open}");
    cup.ask(there, "PATCH", "", json!({"starts_at": in_ms(500)})).await.ok();
    let started = cup.when(here, |cup| cup["status"] == "running").await;
    assert!(started["starts_in_ms"].is_null() && started["ends_in_ms"].as_u64() > Some(1_700_000), "{started}");

    // With nobody else free, the two meet again in swapped seats.
    let first = live_games(&started);
    resign(there, &first[0], 0, &guests).await;
    let again = cup.when(here, |cup| list(&cup["games"]).len() == 3).await["games"][2].clone();
    assert_eq!(players(&again), [1, 0].map(|seat| players(&first[0])[seat].clone()));

    // A latecomer gets the first who is free.
    let late = cup.enter_guests(here, 1).await;
    let late_id = late.keys().next().unwrap().clone();
    guests.extend(late);
    resign(here, &first[1], 0, &guests).await;
    let with_late = cup.when(there, |cup| list(&cup["games"]).len() == 4).await["games"][3].clone();
    assert!(players(&with_late).contains(&late_id));

    // A wave that is over can still be corrected.
    let result = format!("/games/{}/result", text(&first[0]["id"]));
    cup.ask(there, "PUT", &result, json!({"winner": null})).await.ok();

    database.execute("UPDATE tournaments SET ends_at = 0, wake_at = 0, version = version + 1").await;
    let ending = cup.when(here, |cup| cup["ending"] == true).await;
    assert_eq!((&ending["takes_entries"], live_games(&ending).len()), (&json!(false), 2));
    resign(here, &again, 0, &guests).await;
    resign(there, &with_late, 0, &guests).await;
    let end = cup.when(there, is_finished).await;
    let points =
        |id: &str| list(&end["standings"]).iter().find(|line| line["player"]["id"] == id).unwrap()["points"].clone();
    assert_eq!(players(&first[0]).map(|id| points(&id)), [3.0, 1.0]);
    let total: f64 = guests.keys().map(|id| points(id).as_f64().unwrap()).sum();
    assert_eq!((total, list(&end["games"]).len()), (8.0, 4));
}

#[tokio::test]
async fn whoever_abandons_an_arena_game_is_paused_and_may_return_though_entries_are_closed() {
    let server = Server::start(&Database::sqlite()).await;
    let cup = Cup::create(&server, json!({"format": "arena", "minutes": 30, "show_up_s": 1})).await;
    let guests = cup.enter_guests(&server, 2).await;
    cup.ask(&server, "PATCH", "", json!({"closed": true})).await.ok();
    let [absent, winner] = players(&cup.start(&server).await["games"][0]);
    let paused = cup.when(&server, |cup| cup["standings"][1]["withdrawn"] == true).await;
    assert_eq!((&paused["standings"][1]["player"]["id"], list(&paused["games"]).len()), (&json!(absent), 1));

    cup.ask(&server, "DELETE", &format!("/entrants/{winner}"), json!({})).await.ok();
    let enter = |id: &str| server.post(&cup.path("/entrants"), json!({})).by(&guests[id]);
    enter(&winner).await.assert_refused(403, "forbidden", "only the organiser");
    enter(&absent).await.ok();
    assert_eq!(server.get(&cup.path("")).await.ok()["standings"][1]["withdrawn"], false);
}

fn in_ms(millis: i64) -> String {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64;
    jiff::Timestamp::from_millisecond(now + millis).unwrap().to_string()
}
