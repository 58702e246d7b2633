//! Ending and deleting tournaments, and games that would hold up a round.

use serde_json::{Value, json};

use super::{Cup, is_finished, list, live_games, resign, text};
use crate::{
    players::Nodes,
    support::{Database, Server, Socket, pause},
};

on_both_databases!(
    an_early_end_counts_only_what_was_decided_and_deleting_leaves_the_games,
    whoever_leaves_an_untimed_game_against_a_bot_loses_it,
);

fn points(tournament: &Value) -> Vec<f64> {
    list(&tournament["standings"]).iter().map(|line| line["points"].as_f64().unwrap()).collect()
}

async fn an_early_end_counts_only_what_was_decided_and_deleting_leaves_the_games(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    for waits in [false, true] {
        let cup = Cup::create(here, json!({"format": "swiss"})).await;
        let guests = cup.enter_guests(there, 5).await;
        for game in live_games(&cup.start(here).await) {
            resign(there, &game, 0, &guests).await;
        }
        let second = live_games(&cup.when(here, |cup| cup["round"] == 2).await);
        let mut end = cup.ask(there, "POST", &format!("/finish?wait={waits}"), json!({})).await.ok();
        assert_eq!((&end["ending"], is_finished(&end)), (&json!(waits), !waits));
        assert_eq!(points(&end), [1.0, 1.0, 1.0, 0.0, 0.0]);
        if waits {
            cup.ask(here, "POST", "/entrants", json!({"bot": 1})).await.assert_refused(409, "not_playing", "ending");
            for game in &second {
                resign(here, game, 0, &guests).await;
            }
            end = cup.when(there, is_finished).await;
            assert_eq!((&end["rounds"], points(&end).iter().sum()), (&json!(2), 6.0));
        }
        cup.ask(here, "DELETE", "", json!({})).await.ok();
    }

    let cup = Cup::create(here, json!({})).await;
    let guests = cup.enter_guests(here, 2).await;
    let room = text(&cup.start(here).await["games"][0]["id"]);
    cup.ask(there, "DELETE", "", json!({})).await.ok();
    cup.ask(here, "DELETE", "", json!({})).await.assert_refused(404, "not_found", "no tournament");
    assert_eq!(here.get(&format!("/matches/{room}")).await.ok()["result"]["reason"], "aborted");
    assert_eq!(here.get("/me/tournaments").by(guests.values().next().unwrap()).await.ok()["tournaments"], json!([]));
    for table in ["tournaments", "tournament_entrants", "tournament_rounds", "tournament_boards"] {
        assert_eq!(database.number(&format!("SELECT count(*) FROM {table}")).await, 0, "{table}");
    }
}

/// Reads states until it is this seat's turn.
async fn await_turn(socket: &mut Socket, seat: usize) {
    while socket.state["to_move"] != json!([seat]) {
        socket.next_state().await;
    }
}

async fn result_of(server: &Server, room: &str) -> Value {
    server.get(&format!("/matches/{room}")).await.ok()["result"].clone()
}

async fn whoever_leaves_an_untimed_game_against_a_bot_loses_it(database: Database) {
    // An untimed game waits 5 s for a seat that has left, and 30 s for one that stays.
    let nodes = Nodes::start(&database, &["--claim-after", "1s"]).await;
    let [here, there] = nodes.both();
    let play_one_move = async || {
        let cup = Cup::create(here, json!({"rules": {}})).await;
        let guest = cup.enter_guests(here, 1).await.into_values().next().unwrap();
        cup.enter_bots(here, 1).await;
        let game = cup.start(here).await["games"][0].clone();
        let seat = usize::from(game["players"][1]["id"] == guest.id);
        let mut socket = there.join(&text(&game["id"]), &guest).await;
        await_turn(&mut socket, seat).await;
        socket.ask(socket.move_frame(&text(&socket.state["legal"][seat][0]))).await;
        await_turn(&mut socket, seat).await;
        (cup, text(&game["id"]), seat, socket)
    };
    let (_, thinkers_room, _, _thinker) = play_one_move().await;
    pause(500).await;
    let (cup, room, seat, leaver) = play_one_move().await;
    drop(leaver);
    cup.when(here, is_finished).await;
    assert_eq!(result_of(here, &room).await, json!({"winner": 1 - seat, "reason": "abandoned"}));
    assert_eq!(result_of(here, &thinkers_room).await, Value::Null, "one who stays has longer");
}
