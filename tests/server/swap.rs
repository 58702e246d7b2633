//! Kalah's swap rule, in a room and in its record.

use serde_json::{Value, json};

use crate::support::{Database, Guest, Server};

on_both_databases!(a_swap_is_stored_taken_back_and_offered_again_in_a_rematch, only_those_who_ask_meet_the_option);

async fn import(server: &Server, importer: &Guest, record: &str) -> Value {
    server.api("POST", "/matches/import").body(record.to_owned()).by(importer).await.ok()
}

async fn a_swap_is_stored_taken_back_and_offered_again_in_a_rematch(database: Database) {
    let mut server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "kalah", "rules": {"swap": "on"}})).await;
    let early = table.sockets[0].move_frame("swap");
    table.sockets[0].assert_refuses(early, "illegal_move", "the seat that did not start").await;
    table.play(0, "3").await;
    let offered = table.play(0, "6").await;
    assert_eq!(offered["legal"], json!([[], ["1", "2", "3", "4", "5", "6", "swap"]]));

    let swap = table.sockets[1].move_frame("swap");
    let swapped = table.act(1, swap.clone()).await;
    assert_eq!(swapped["position"], json!({"pits": [[5, 5, 5, 5, 4, 4], [4, 4, 0, 5, 5, 0]], "stores": [0, 2]}));
    assert_eq!(json!([swapped["steps"], swapped["to_move"]]), json!([[{"step": "swap", "seat": 1}], [0]]));
    assert_eq!(swapped["players"], offered["players"]);

    server.restart().await;
    table.rejoin(&server).await;
    let resent = table.sockets[1].ask(swap).await;
    assert_eq!([&resent["seq"], &resent["position"]], [&swapped["seq"], &swapped["position"]]);

    table.act(1, json!({"type": "offer", "kind": "takeback"})).await;
    let undone = table.act(0, json!({"type": "accept", "kind": "takeback"})).await;
    assert_eq!([&undone["position"], &undone["legal"]], [&offered["position"], &offered["legal"]]);
    table.play(1, "swap").await;
    table.play(0, "1").await;
    let late = table.sockets[1].move_frame("swap");
    table.sockets[1].assert_refuses(late, "illegal_move", "in place of its first move").await;
    table.play_out().await;

    let path = format!("/matches/{}", table.id);
    let (stored, record) = (server.get(&path).await.ok(), server.get(&format!("{path}/record")).await.text);
    assert!(record.contains("seeds=4, swap=on\"]") && record.contains("\n1. 3,6 swap\n2. 1 "), "{record}");
    let imported = import(&server, &table.guests[0], &record).await;
    for field in ["rules", "moves", "result"] {
        assert_eq!(imported[field], stored[field]);
    }

    table.act(0, json!({"type": "offer", "kind": "rematch"})).await;
    let agreed = table.act(1, json!({"type": "accept", "kind": "rematch"})).await;
    let mut starter = server.join(agreed["rematch"].as_str().unwrap(), &table.guests[1]).await;
    let opening = starter.move_frame("1");
    starter.send(opening).await;
    assert_eq!(starter.next_state().await["legal"][1][6], "swap");
}

async fn only_those_who_ask_meet_the_option(database: Database) {
    let server = Server::start(&database).await;
    let kalah = server.get("/games").await.ok()["games"][0].clone();
    assert!(!kalah["options"].to_string().contains("swap"), "{kalah}");
    assert_eq!(kalah["opt_in_options"], json!([{"name": "swap", "choices": ["off", "on"]}]));

    let mut table = server.table(json!({"game": "kalah", "rules": {"swap": "off"}, "public": true})).await;
    assert_eq!(table.play(0, "1").await["legal"][1], json!(["1", "2", "3", "4", "5", "6"]));
    let ana = &table.guests[0];
    let cup = json!({"name": "Cup", "format": "swiss", "game": "kalah", "rules": {"swap": "off"}});
    let cup = server.post("/tournaments", cup).by(ana).await.ok();
    let answers = [
        server.get("/rooms").await.ok(),
        server.get(&format!("/matches/{}", table.id)).await.ok(),
        json!(server.get(&format!("/matches/{}/record", table.id)).await.text),
        server.get(&format!("/tournaments/{}", cup["id"].as_str().unwrap())).await.ok(),
        import(&server, ana, "[Game kalah]\n[Swap off]\n1 1").await,
    ];
    for answer in answers.map(|answer| answer.to_string()) {
        assert!(answer.contains("always") && !answer.contains("swap"), "{answer}");
    }
    let stored = database.dump().await;
    assert!(stored.contains("always") && !stored.contains("swap"));

    assert_eq!(import(&server, ana, "[Game kalah]\n[Swap on]\n1 Swap").await["moves"][1]["move"], "swap");
    let unasked = server.api("POST", "/matches/import").body("[Game kalah]\n1\nswap").by(ana).await;
    unasked.assert_refused(400, "bad_request", "line 3");
}
