//! Agents with several games at once, or with several connections.

use std::time::Duration;

use super::*;

on_both_databases!(a_busy_agent_forfeits_nothing, the_newest_connection_of_a_token_plays_its_tournaments);

/// The second is another node on Postgres.
pub(super) async fn nodes(database: &Database) -> Vec<Server> {
    let mut nodes = vec![start(database, "50s").await];
    if database.is_postgres() {
        nodes.push(start(database, "50s").await);
    }
    nodes
}

async fn cup_of(server: &Server, names: &[&str], settings: Value) -> Cup {
    let cup = Cup::create(server, settings).await;
    for name in names {
        let is_named = |agent: &Value| agent["player"]["name"] == *name;
        let agent = ladder(server, |all| all.iter().any(is_named)).await.into_iter().find(is_named).unwrap();
        cup.ask(server, "POST", "/entrants", json!({"player": agent["player"]["id"]})).await.ok();
    }
    cup
}

async fn first_room(server: &Server, cup: &Cup) -> String {
    text(&cup.start(server).await["games"][0]["id"])
}

fn patient() -> Value {
    json!({"clock": {"initial_s": 600}, "show_up_s": 600})
}

async fn a_busy_agent_forfeits_nothing(database: Database) {
    let nodes = nodes(&database).await;
    let (server, other) = (&nodes[0], nodes.last().unwrap());
    let mut ada = Agent::over_tcp(server).await.join("Ada", "one").await;
    let bob = Agent::over_tcp(other).await.join("Bob", "two").await;
    let cy = Agent::over_websocket(other).await.join("Cy", "three").await;

    // A rival enters her against himself, and never moves.
    let stalling = cup_of(other, &["Ada"], patient()).await;
    stalling.ask(other, "POST", "/entrants", json!({})).await.ok();
    stalling.start(other).await;
    let long = cup_of(other, &["Ada", "Bob"], patient()).await;
    let strict = cup_of(other, &["Ada", "Cy"], json!({"clock": {"initial_s": 600}, "show_up_s": 6})).await;
    let story = async {
        // She thinks in one tournament for longer than the other allows for a first move.
        let state = ada.state_in(&first_room(other, &long).await).await;
        strict.start(other).await;
        tokio::time::sleep(Duration::from_secs(8)).await;
        ada.play(state).await;
        // Free play has the larger board, and begins once neither of the two needs her.
        let mut pits = 3;
        while pits == 3 {
            let state = ada.state().await;
            pits = state.1[0];
            ada.play(state).await;
        }
        let ends = async { [long.when(other, is_finished).await, strict.when(other, is_finished).await] };
        tokio::select! {
            ends = ends => ends,
            () = ada.play_on() => unreachable!(),
        }
    };
    for end in while_playing(&mut [bob, cy], story).await {
        assert_eq!(end["games"][0]["result"]["reason"], "score", "{end}");
    }
    assert_eq!(stalling.when(server, |_| true).await["games"][0]["result"], Value::Null);
}

async fn the_newest_connection_of_a_token_plays_its_tournaments(database: Database) {
    let nodes = nodes(&database).await;
    let (server, other) = (&nodes[0], nodes.last().unwrap());
    let mut older = Agent::over_tcp(server).await.join("Ada", "one").await;
    let cup = cup_of(server, &["Ada"], patient()).await;
    cup.ask(server, "POST", "/entrants", json!({"bot": 1})).await.ok();
    let room = first_room(server, &cup).await;
    let (id, board) = older.state_in(&room).await;

    let mut newer = Agent::over_tcp(other).await.join("Ada", "one").await;
    assert_eq!(newer.state_in(&room).await.1, board);
    assert!(older.line().await.unwrap().ends_with(&format!("@{id} stop")));
    drop(newer);
    assert_eq!(older.state_in(&room).await.1, board);

    assert_eq!(ladder(other, |_| true).await[0]["connected"], true);
    drop(older);
    ladder(other, |all| all[0]["connected"] == false).await;
}
