//! The friendly games that a teacher pairs.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Class, assert_cause, column};
use crate::{
    players::Nodes,
    support::{Database, Server, Table, eventually},
    tournaments::{list, text},
};

on_both_databases!(everyone_is_paired_once_and_unplayed_games_go);

async fn unfinished(server: &Server, class: &Class) -> BTreeSet<String> {
    column(&server.get(&class.path("/games")).by(&class.teacher).await.ok()["games"], "/id").into_iter().collect()
}

fn pairs_in(paired: &Value) -> Vec<Vec<String>> {
    list(&paired["games"]).iter().map(|game| column(&game["players"], "/id")).collect()
}

async fn everyone_is_paired_once_and_unplayed_games_go(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let class = Class::create(one, &one.guest("Teacher").await, &["Ana", "Bo", "Cy", "Di", "Ed"]).await;
    let pair_all = async |server: &Server| {
        let request = server.post(&class.path("/games"), json!({"game": "kalah"})).header("idempotency-key", "once");
        request.by(&class.teacher).await.ok()
    };
    let (paired, again) = tokio::join!(pair_all(one), pair_all(two));
    assert_eq!(paired, again);
    let everyone = [pairs_in(&paired).concat(), column(&paired["left_over"], "/id")].concat();
    assert_eq!((everyone.len(), BTreeSet::from_iter(&everyone)), (5, BTreeSet::from_iter(&class.pupils)));
    assert_eq!(unfinished(two, &class).await, column(&paired["games"], "/id").into_iter().collect());

    let [ana, bo, cy, di, ed] = &class.pupils[..] else { unreachable!() };
    let pair = async |more: Value| {
        let mut asked = json!({"game": "kalah"});
        asked.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        class.ask(one, "POST", "/games", asked).await
    };
    pair(json!({"pairs": [[ana, bo], [cy, ana]]})).await.assert_refused(400, "bad_request", "named twice");
    assert_cause(pair(json!({"players": [ana]})).await, 400, "needs_two_players");
    assert_cause(pair(json!({"players": [ana, one.guest("Other").await.id]})).await, 404, "not_in_class");

    // Chosen pairs from a position take the place of the games that nobody began.
    let start = json!({"position": {"pits": [[1, 0, 0, 0, 2, 9], [3, 3, 3, 3, 3, 3]], "stores": [9, 9]}, "seat": 0});
    let pairs = json!([[ana, bo], [cy, di], [ed, class.teacher.id]]);
    let chosen = pair(json!({"pairs": pairs, "start": start})).await.ok();
    assert_eq!(json!(pairs_in(&chosen)), pairs);
    assert_eq!(unfinished(two, &class).await, column(&chosen["games"], "/id").into_iter().collect());
    let room = text(&chosen["games"][0]["id"]);
    let mut table = Table::seat(two, room.clone(), [class.pupil(two, 0).await, class.pupil(two, 1).await]).await;
    assert_eq!(table.state()["position"]["stores"], json!([9, 9]));
    table.play(0, "6").await;
    table.play(1, "6").await;

    // When their time to begin is over, only the one under way is left, and nobody has lost.
    database.execute("UPDATE friendly_games SET abort_at = 1").await;
    eventually("the aborts", async || (unfinished(one, &class).await == BTreeSet::from([room.clone()])).then_some(()))
        .await;
    let unplayed = one.get(&format!("/matches/{}", text(&chosen["games"][1]["id"]))).await.ok();
    assert_eq!(unplayed["result"], json!({"winner": null, "reason": "aborted"}));

    // Calling them off leaves a pupil's own game.
    let own = two.open_room(&table.guests[0], json!({"game": "kalah", "bot": 1})).await;
    class.ask(one, "DELETE", "/games", json!({})).await.ok();
    assert_eq!(unfinished(two, &class).await, BTreeSet::from([own]));
}

#[tokio::test]
async fn a_class_plays_on_from_the_middle_of_a_race() {
    let server = &Server::start(&Database::sqlite()).await;
    let class = Class::create(server, &server.guest("Teacher").await, &["Ana", "Bo", "Cy", "Di"]).await;
    let line = json!({"game": "sungka", "moves": [{"seat": 0, "move": "1"}, {"seat": 1, "move": "3"}]});
    let standing = server.post("/positions", line.clone()).await.ok();
    let paired = class.ask(server, "POST", "/games", line).await.ok();
    assert_eq!((list(&paired["games"]).len(), &standing["racing"]), (2, &json!(true)));
    for id in column(&paired["games"], "/id") {
        let state = server.watch(&id).await.state;
        assert_eq!([&state["position"], &state["to_move"]], [&standing["position"], &standing["to_move"]]);
    }
    let illegal = json!({"game": "kalah", "moves": [{"seat": 1, "move": "1"}]});
    assert_eq!(class.ask(server, "POST", "/games", illegal).await.json["code"], "illegal_move");
}

#[tokio::test]
async fn pupils_who_block_each_other_are_kept_apart() {
    let server = &Server::start(&Database::sqlite()).await;
    let class = Class::create(server, &server.guest("Teacher").await, &["Ana", "Bo", "Cy", "Di"]).await;
    let ana = class.pupil(server, 0).await;
    for other in &class.pupils[1..3] {
        server.api("PUT", &format!("/me/blocks/{other}")).json(json!({"level": "block"})).by(&ana).await.ok();
    }
    let chosen = json!({"game": "kalah", "pairs": [[class.pupils[1], ana.id]]});
    assert_cause(class.ask(server, "POST", "/games", chosen).await, 403, "pair_blocked");
    // Whatever the lot, there is one way to give all four a game.
    for _ in 0..12 {
        let pairs = pairs_in(&class.ask(server, "POST", "/games", json!({"game": "kalah"})).await.ok());
        assert_eq!(pairs.len(), 2);
        assert!(pairs.iter().all(|pair| pair.contains(&ana.id) == pair.contains(&class.pupils[3])), "{pairs:?}");
    }
}
