//! Who meets whom, what is stored with the moves, and the ladder's order.

use std::collections::HashSet;

use futures_util::future::join_all;

use super::{busy::nodes, *};

on_both_databases!(four_agents_all_meet_and_their_moves_have_notes);

async fn four_agents_all_meet_and_their_moves_have_notes(database: Database) {
    let nodes = nodes(&database).await;
    let server = &nodes[0];
    let mut agents = Vec::new();
    for (name, node) in ["Ada", "Bob", "Cy", "Di"].into_iter().zip(nodes.iter().cycle()) {
        agents.push(Agent::over_tcp(node).await.join(name, name).await);
    }
    let all_met = eventually("all six pairs", async || {
        let mut games = list(&server.get("/matches?limit=100").await.ok()["matches"]).to_vec();
        let mut pairs = HashSet::new();
        games.retain(|game| {
            let mut names = [0, 1].map(|seat| text(&game["players"][seat]["name"]));
            names.sort();
            let has_bot = names.iter().any(|name| name.starts_with("Bot "));
            game["result"]["reason"] == "score" && !has_bot && pairs.insert(names)
        });
        (games.len() == 6).then_some(games)
    });
    let games = tokio::select! {
        games = all_met => games,
        _ = join_all(agents.iter_mut().map(Agent::play_on)) => unreachable!(),
    };

    let game = finished(server, &text(&games[0]["id"])).await;
    assert_eq!(game["free_play"], true);
    let notes = notes_of_agents(&game);
    assert!(notes.iter().any(|(_, is_forced)| *is_forced), "{game}");
    for ((note, is_forced), played) in notes.iter().zip(list(&game["moves"])) {
        let own = [Value::Null, json!(format!("pit {}", text(&played["move"])))];
        let expected = if *is_forced { [json!("forced"), Value::Null] } else { own };
        assert_eq!([note["by_server"].clone(), note["comment"].clone()], expected, "{game}");
    }
}

#[tokio::test]
async fn an_agent_with_no_games_ranks_below_the_worst_that_has_played() {
    let database = Database::sqlite();
    let server = start(&database, "30s").await;
    let _loser = Agent::over_tcp(&server).await.join("Loser", "one").await;
    ladder(&server, |all| all.len() == 1).await;
    database.execute("UPDATE agents SET rating = 600, deviation = 200, games = 5").await;
    let _new = Agent::over_tcp(&server).await.join("New", "two").await;
    assert_eq!(ladder(&server, |all| all.len() == 2).await[0]["player"]["name"], "Loser");
    assert_eq!(server.get("/agents?limit=1").await.ok()["agents"][0]["player"]["name"], "Loser");
}

#[tokio::test]
#[ignore = "needs Python"]
async fn the_example_agent_plays_a_game_and_comments_its_moves() {
    let server = start(&Database::sqlite(), "30s").await;
    let port = server.get("/agents").await.ok()["freeplay"]["tcp_port"].to_string();
    let mut command = tokio::process::Command::new("python3");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/kgp_agent.py"));
    let _agent = command.args(["127.0.0.1", "--port", &port, "--depth", "2"]).kill_on_drop(true).spawn().unwrap();
    let first =
        eventually("a game", async || list(&server.get("/matches").await.ok()["matches"]).last().cloned()).await;
    let game = finished(&server, &text(&first["id"])).await;
    assert_eq!(game["result"]["reason"], "score");
    assert!(text(&notes_of_agents(&game)[0].0["comment"]).starts_with("depth 2"), "{game}");
}
