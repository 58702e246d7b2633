//! Changing a tournament's settings, and rated and seeded tournaments.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{Cup, is_finished, list, live_games, text};
use crate::{
    players::Nodes,
    specs::Spec,
    support::{Database, Server, Table},
};

on_both_databases!(any_setting_can_change_before_the_start, a_rated_knockout_is_seeded_and_rates_only_what_was_played);

fn assert_has(tournament: &Value, fields: Value) {
    for (field, value) in fields.as_object().unwrap() {
        assert_eq!(&tournament[field], value, "{field}");
    }
}

async fn any_setting_can_change_before_the_start(database: Database) {
    let server = Server::start(&database).await;
    let cup = Cup::create(&server, json!({"format": "swiss", "rounds": 4, "games_per_pairing": 2})).await;
    cup.enter_guests(&server, 3).await;
    let spec = Spec::of(&server, "openapi").await;
    let change = async |change: Value| cup.ask(&server, "PATCH", "", change).await;
    let changed = async |fields: Value| spec.check("patch", "/tournaments/{id}", change(fields).await);

    // What belonged to the old format, game or clock goes with it.
    let arena =
        json!({"format": "arena", "minutes": 20, "game": "sungka", "clock": {"days_per_move": 1}, "public": true});
    let answer = changed(arena.clone()).await;
    assert_has(&answer, arena);
    assert_has(&answer, json!({"name": "Cup", "rounds_asked": null, "games_per_pairing": 1, "show_up_s": 86_400}));
    assert_eq!(server.get("/tournaments").await.ok()["tournaments"][0]["format"], "arena");

    for (fields, cause) in [
        (json!({"minutes": null}), "needs minutes"),
        (json!({"minutes": 721}), "from 1 to 720"),
        (json!({"manual_rounds": true}), "no rounds"),
        (json!({"games_per_pairing": 2}), "must be 1"),
        (json!({"seeding": "rating"}), "a Swiss or a knockout"),
        (json!({"format": "swiss", "minutes": 5}), "for an arena"),
        (json!({"starts_at": "2020-01-01T00:00:00Z"}), "has passed"),
        (json!({"starts_at": "9000-01-01T00:00:00+08:00"}), "within a year"),
        (json!({"starts_at": "soon"}), "starts_at"),
        (json!({"name": " "}), "needs a name"),
        (json!({"rated": true, "game": "kalah", "rules": {"seeds": 3}}), "default rules"),
    ] {
        change(fields).await.assert_refused(400, "bad_request", cause);
    }
    change(json!({"rated": true})).await.assert_refused(403, "forbidden", "Player 0 has none");

    let swiss = changed(json!({"format": "swiss", "clock": null})).await;
    assert_has(&swiss, json!({"minutes": null, "clock": null, "show_up_s": 60, "game": "sungka"}));
    assert_has(&cup.start(&server).await, json!({"rounds": 3, "rounds_asked": null}));
    change(json!({"game": "kalah"})).await.assert_refused(400, "bad_request", "has started");
    let renamed = changed(json!({"name": "Final", "game": "sungka", "rounds": null})).await;
    assert_has(&renamed, json!({"name": "Final", "rounds": 3}));
}

async fn a_rated_knockout_is_seeded_and_rates_only_what_was_played(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let [ana, bo, cy] = [here.account("Ana").await, here.account("Bo").await, here.account("Cy").await];
    let mut table = here.table_for([bo.clone(), cy.clone()], json!({"game": "kalah", "rated": true})).await;
    table.begin().await;
    table.act(0, json!({"type": "resign"})).await;

    let cup = Cup::create(here, json!({"format": "knockout", "rules": {}, "rated": true, "seeding": "rating"})).await;
    for body in [json!({}), json!({"bot": 1})] {
        cup.ask(here, "POST", "/entrants", body).await.assert_refused(403, "forbidden", "between accounts");
    }
    for account in [&ana, &bo, &cy] {
        there.post(&cup.path("/entrants"), json!({})).by(account).await.ok();
    }
    let started = cup.start(there).await;
    assert_eq!(started["pairings"][0]["player_ids"], json!([cy.id, null]), "the best seed has the bye");
    let accounts = HashMap::from([&ana, &bo, &cy].map(|account| (account.id.clone(), account.clone())));
    let first = &started["games"][0];
    let seated = [0, 1].map(|seat| accounts[&text(&first["players"][seat]["id"])].clone());
    let mut table = Table::seat(here, text(&first["id"]), seated).await;
    table.begin().await;
    table.act(0, json!({"type": "resign"})).await;
    let last = text(&live_games(&cup.when(there, |cup| cup["round"] == 2).await)[0]["id"]);
    assert!(is_finished(&cup.ask(here, "PUT", &format!("/games/{last}/result"), json!({"winner": 0})).await.ok()));
    assert_eq!(there.get(&format!("/matches/{last}")).await.ok()["result"]["reason"], "adjudication");
    for (account, rated_games) in [(&ana, 1), (&bo, 2), (&cy, 1)] {
        let changes = there.get(&format!("/players/{}/ratings/kalah", account.id)).await.ok();
        assert_eq!(list(&changes["changes"]).len(), rated_games);
    }
}
