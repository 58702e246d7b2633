//! One field on several boards, with one table of results.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{
    Cup,
    agents::{absent_agent, connect, cup_for_agents, start_unlimited, withdraw},
    is_finished, list, live_games, text,
};
use crate::{
    specs::Spec,
    support::{Database, Server, eventually},
};

on_both_databases!(
    agents_play_every_board_across_a_kill_and_get_one_table,
    the_field_goes_on_to_the_next_board_as_it_then_stands,
);

fn boards(sizes: &[(u8, u8)]) -> Value {
    sizes.iter().map(|(pits, seeds)| json!({"pits": pits, "seeds": seeds})).collect()
}

async fn table(server: &Server, first: &Cup) -> Value {
    server.get(&format!("/series/{}", first.id)).await.ok()
}

/// The tournament in this column, once it has begun.
async fn board(server: &Server, first: &Cup, column: usize) -> Cup {
    let id = eventually("the board", async || {
        let board = table(server, first).await["boards"][column].take();
        (board["status"] != "open").then(|| text(&board["tournament"]))
    });
    Cup { id: id.await, organiser: first.organiser.clone() }
}

async fn give_win(server: &Server, cup: &Cup, game: &Value, winner: &str) {
    let seat = usize::from(game["players"][1]["id"] == winner);
    cup.ask(server, "PUT", &format!("/games/{}/result", text(&game["id"])), json!({"winner": seat})).await.ok();
}

fn lines(table: &Value) -> Value {
    let line = |line: &Value| json!([line["rank"], line["label"], line["points"], line["total"], line["withdrawn"]]);
    list(&table["standings"]).iter().map(line).collect()
}

async fn agents_play_every_board_across_a_kill_and_get_one_table(database: Database) {
    let mut server = start_unlimited(&database).await;
    // Its sweeper races the first node's for each board.
    let _other = if database.is_postgres() { Some(start_unlimited(&database).await) } else { None };
    let field = [("=1+1", "one"), ("Twin", "two"), ("Twin", "three")];
    for (name, token) in field {
        connect(&server, name, token).await;
    }
    let first = cup_for_agents(&server, json!({"later_boards": boards(&[(3, 1), (4, 1)])})).await;
    first.ask(&server, "POST", "/agents", json!({"all": "ladder"})).await.ok();
    first.start(&server).await;
    server.restart().await;

    let mut agents = join_all(field.map(|(name, token)| connect(&server, name, token))).await;
    let end = eventually("the last board", async || Some(table(&server, &first).await).filter(is_finished));
    let end = tokio::select! {
        end = end => end,
        _ = join_all(agents.iter_mut().map(|(agent, _)| agent.play_on())) => unreachable!(),
    };
    let sizes = Value::from_iter(list(&end["boards"]).iter().map(|board| board["size"].clone()));
    assert_eq!(sizes, boards(&[(3, 2), (3, 1), (4, 1)]));
    for (column, board) in list(&end["boards"]).iter().enumerate() {
        let played = server.get(&format!("/tournaments/{}", text(&board["tournament"]))).await.ok();
        assert_eq!(played["series"], json!({"id": first.id, "size": board["size"]}));
        let reasons = Vec::from_iter(list(&played["games"]).iter().map(|game| text(&game["result"]["reason"])));
        assert_eq!(reasons, ["score"; 3]);
        let game = server.get(&format!("/matches/{}", text(&played["games"][0]["id"]))).await.ok();
        assert_eq!(json!({"pits": game["rules"]["pits"], "seeds": game["rules"]["seeds"]}), board["size"]);
        for line in list(&end["standings"]) {
            let placing = list(&played["standings"]).iter().find(|placing| placing["player"] == line["player"]);
            assert_eq!(line["points"][column], placing.unwrap()["points"]);
        }
    }
    assert_eq!(list(&end["standings"]).iter().map(|line| line["total"].as_f64().unwrap()).sum::<f64>(), 9.0);
    let sheet = server.get(&format!("/series/{}/results.csv", first.id)).await.text;
    assert!(sheet.contains("Rank,Name,Authors,3x2,3x1,4x1,Total,Withdrawn\r\n"), "{sheet}");
    assert!([",'=1+1,", ",Twin (1),", ",Twin (2),"].iter().all(|name| sheet.contains(name)), "{sheet}");
}

async fn the_field_goes_on_to_the_next_board_as_it_then_stands(database: Database) {
    let server = start_unlimited(&database).await;
    let spec = Spec::of(&server, "openapi").await;
    let (ada, bob) = (absent_agent(&server, "Ada").await, absent_agent(&server, "Bob").await);
    let first = cup_for_agents(&server, json!({"later_boards": boards(&[(6, 6), (8, 8), (10, 10), (12, 12)])})).await;
    first.ask(&server, "POST", "/agents", json!({"all": "ladder"})).await.ok();
    let first_game = live_games(&first.start(&server).await).remove(0);
    give_win(&server, &first, &first_game, &ada).await;

    // Cy and Di come late. Ada leaves by the first board's id, in the middle of a game.
    let second = board(&server, &first, 1).await;
    let (cy, di) = (absent_agent(&server, "Cy").await, absent_agent(&server, "Di").await);
    second.ask(&server, "POST", "/agents", json!({"all": "ladder"})).await.ok();
    let moderator = server.moderator().await;
    server.api("PUT", &format!("/admin/players/{di}/ban")).json(json!({})).by(&moderator).await.ok();
    second.ask(&server, "POST", "/finish?wait=true&next_board=true", json!({})).await.ok();
    withdraw(&server, "Ada", &first.id).await.ok();

    let third = board(&server, &first, 2).await;
    third.ask(&server, "POST", "/entrants", json!({"player": ada})).await.assert_refused(403, "forbidden", "withdrawn");
    let [game] = <[Value; 1]>::try_from(live_games(&server.get(&third.path("")).await.ok())).unwrap();
    assert!([&bob, &cy].iter().all(|id| list(&game["players"]).iter().any(|player| player["id"] == **id)));
    third.ask(&server, "POST", "/finish?wait=true", json!({})).await.ok();
    give_win(&server, &third, &game, &cy).await;
    let end = spec.check("get", "/series/{id}", server.get(&format!("/series/{}", first.id)).await);
    assert!(is_finished(&end));
    let expected = json!([
        [1, "Ada", [1.0, 0.0, null], 1.0, true],
        [1, "Bob", [0.0, 1.0, 0.0], 1.0, false],
        [1, "Cy", [null, 0.0, 1.0], 1.0, false],
        [4, "Di", [null, null, null], 0.0, true],
    ]);
    assert_eq!(lines(&end), expected);

    // A correction on a finished board begins nothing anew, and a rename shows.
    give_win(&server, &first, &first_game, &bob).await;
    let _renamed = connect(&server, "Robert", "Bob").await;
    let leader = json!([1, "Robert", [1.0, 1.0, 0.0], 2.0, false]);
    eventually("the new leader", async || (lines(&table(&server, &first).await)[0] == leader).then_some(())).await;

    first.ask(&server, "DELETE", "", json!({})).await.ok();
    assert_eq!(lines(&table(&server, &first).await)[0], json!([1, "Robert", [1.0, 0.0], 1.0, false]));
    let path = format!("/series/{}", first.id);
    server.api("DELETE", &path).by(&first.organiser).await.ok();
    server.get(&path).await.assert_refused(404, "not_found", "no series");
    assert_eq!(database.number("SELECT count(*) FROM tournaments").await, 0);
}

#[tokio::test]
async fn a_series_is_checked_and_ends_with_the_deletion_of_its_board_in_play() {
    let server = start_unlimited(&Database::sqlite()).await;
    let cup = cup_for_agents(&server, json!({"later_boards": boards(&[(4, 4)])})).await;
    for (change, cause) in [
        (json!({"later_boards": boards(&[(13, 4)])}), "pits"),
        (json!({"later_boards": boards(&[(4, 4); 12])}), "at most 11"),
        (json!({"later_boards": boards(&[(4, 4)]), "game": "sungka"}), "for Kalah"),
        (json!({"format": "knockout"}), "knockout"),
        (json!({"rated": true}), "one size of board"),
    ] {
        cup.ask(&server, "PATCH", "", change).await.assert_refused(400, "bad_request", cause);
    }
    cup.ask(&server, "POST", "/entrants", json!({})).await.assert_refused(400, "bad_request", "only agents and bots");
    assert!(cup.ask(&server, "PATCH", "", json!({"later_boards": []})).await.ok()["series"].is_null());
    cup.ask(&server, "POST", "/entrants", json!({})).await.ok();
    let again = json!({"later_boards": boards(&[(4, 4), (5, 5)])});
    cup.ask(&server, "PATCH", "", again.clone()).await.assert_refused(400, "bad_request", "only agents and bots");
    cup.ask(&server, "DELETE", &format!("/entrants/{}", cup.organiser.id), json!({})).await.ok();
    cup.ask(&server, "PATCH", "", again).await.ok();

    let players = [absent_agent(&server, "Ada").await, absent_agent(&server, "Bob").await];
    cup.ask(&server, "POST", "/agents", json!({"players": players})).await.ok();
    cup.start(&server).await;
    assert_eq!(table(&server, &cup).await["status"], "running");
    cup.ask(&server, "POST", "/finish?next_board=true", json!({})).await.ok();
    board(&server, &cup, 1).await.ask(&server, "DELETE", "", json!({})).await.ok();
    let left = table(&server, &cup).await;
    assert!(is_finished(&left) && list(&left["boards"]).len() == 1, "{left}");
}

#[tokio::test]
async fn an_entry_pays_for_every_board() {
    // Two entries cost 1.2 kB a board.
    let server = Server::start_in(&Database::sqlite(), &[], &[("MELONPIT_PLAYER_STORAGE", "0.01")]).await;
    for (later, status) in [(0, 201), (11, 429)] {
        let cup = cup_for_agents(&server, json!({"later_boards": boards(&vec![(3, 2); later])})).await;
        let players = [absent_agent(&server, "Ada").await, absent_agent(&server, "Bob").await];
        cup.ask(&server, "POST", "/agents", json!({"players": players})).await.ok();
        assert_eq!(cup.ask(&server, "POST", "/entrants", json!({"bot": 1})).await.status, status);
    }
}
