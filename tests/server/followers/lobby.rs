//! The lobby's changes add up to the lobby.

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use crate::{players::Nodes, specs::Spec, support::Database, tournaments::list};

on_both_databases!(a_watcher_holds_what_a_fresh_read_gives);

fn apply(lobby: &mut Value, changes: &Value) {
    let mut games = list(&lobby["games"]).to_vec();
    for game in list(&changes["games"]) {
        assert!(!games.contains(game), "{game} has not changed");
        games.retain(|earlier| earlier["room"]["id"] != game["room"]["id"]);
        games.push(game.clone());
    }
    games.retain(|game| !list(&changes["closed"]).contains(&game["room"]["id"]));
    games.sort_by_key(|game| std::cmp::Reverse(game["room"]["id"].to_string()));
    let mut pools = list(&lobby["pools"]).to_vec();
    for pool in list(&changes["pools"]) {
        pools.retain(|earlier| ["game", "clock", "rated"].iter().any(|field| earlier[field] != pool[field]));
        pools.extend((pool["waiting"] != 0).then(|| pool.clone()));
    }
    *lobby = json!({"games": games, "pools": pools});
}

/// The changes don't tell the pools' order.
fn comparable(lobby: &Value) -> (Vec<Value>, Vec<Value>) {
    let mut pools = list(&lobby["pools"]).to_vec();
    pools.sort_by_key(Value::to_string);
    (list(&lobby["games"]).to_vec(), pools)
}

async fn a_watcher_holds_what_a_fresh_read_gives(database: Database) {
    let nodes = Nodes::start(&database, &["--no-rate-limits"]).await;
    let [here, there] = nodes.both();
    let rng = &mut StdRng::seed_from_u64(1);
    let guests = [here.guest("Ana").await, here.guest("Bo").await];
    let taker = here.guest("Cy").await;
    let _stream = here.listen(&guests[0], None).await;
    // More than the lobby lists, so that old ones come into it as others leave.
    let mut rooms = Vec::new();
    for _ in 0..102 {
        rooms.push(here.open_room(&guests[0], json!({"game": "kalah", "public": true})).await);
    }
    let spec = Spec::of(here, "asyncapi").await;
    let notices = spec.validator(&json!({"$ref": "#/components/schemas/Notice"}));
    let mut watcher = there.event_socket().await;
    let mut held = watcher.ask(json!({"type": "watch_lobby", "changes": true})).await;
    assert_eq!(list(&held["games"]).len(), 100);

    for run in 0..4 {
        for _ in 0..4 {
            match rng.random_range(0..5) {
                0 => rooms.push(here.open_room(&guests[1], json!({"game": "sungka", "public": true})).await),
                1 => {
                    drop(here.api("PATCH", "/me").json(json!({"name": format!("Bo {run}")})).by(&guests[1]).await.ok())
                }
                _ => drop(here.join(&rooms.swap_remove(rng.random_range(0..rooms.len())), &taker).await),
            }
        }
        let game = ["kalah", "sungka", "watermelon"].choose(rng);
        let wish = json!({"game": game, "clock": {"days_per_move": run + 1}});
        here.post("/seeks", wish).by(&guests[0]).await.ok();
        while comparable(&held) != comparable(&here.get("/lobby").await.ok()) {
            let frame = watcher.next().await;
            notices.validate(&frame).unwrap_or_else(|error| panic!("{error}"));
            match frame["type"] == "lobby" {
                true => held = frame,
                false => apply(&mut held, &frame),
            }
        }
    }
    assert!(watcher.frames.iter().any(|frame| frame["type"] == "lobby_changes"));
}
