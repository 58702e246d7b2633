//! The whole tournament, which is built and compressed once for each version.

use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::{Follower, enter};
use crate::{
    players::text,
    support::{Database, Server, pause},
    tournaments::Cup,
};

on_both_databases!(one_answer_serves_a_version_while_its_countdown_runs);

/// The tournament, and whether it came compressed.
async fn read(server: &Server, path: &str, accepted: &str) -> (Value, bool) {
    let request = server.client().get(format!("{}/api/v1{path}", server.url)).header("accept-encoding", accepted);
    let answer = request.send().await.unwrap();
    assert_eq!(answer.headers()["vary"], "accept-encoding");
    let is_gzip = answer.headers().get("content-encoding").is_some_and(|encoding| encoding == "gzip");
    let mut body = answer.bytes().await.unwrap().to_vec();
    if is_gzip {
        // It checks the length and the checksum, and stops after the first member.
        GzDecoder::new(std::mem::take(&mut body).as_slice()).read_to_end(&mut body).unwrap();
    }
    (serde_json::from_slice(&body).unwrap(), is_gzip)
}

async fn one_answer_serves_a_version_while_its_countdown_runs(database: Database) {
    let server = Server::start(&database).await;
    let cup = Cup::create(&server, json!({"break_s": 3600, "show_up_s": 3600})).await;
    let guests =
        [enter(&server, &cup, "Ana").await, enter(&server, &cup, "Bo").await, enter(&server, &cup, "Cy").await];
    let game = cup.start(&server).await["games"][0].take();
    let loser = guests.iter().find(|guest| game["players"][0]["id"] == guest.id).unwrap();
    let mut follower = Follower::open(&server, &cup, None, json!({})).await;
    server.join(&text(&game["id"]), loser).await.send(json!({"type": "resign"})).await;
    follower.until(|view| view["tournament"]["between_rounds"] == true).await;

    let (mut first, _) = read(&server, &cup.path(""), "identity").await;
    let mut left = first["next_round_in_ms"].take().as_u64().unwrap();
    assert!((3_000_000..=3_600_000).contains(&left), "{left}");
    // A second build would show this.
    database.execute("UPDATE tournament_entrants SET withdrawn = TRUE").await;
    for (query, accepted, is_gzip) in
        [("", "br, GZIP;q=0.5", true), ("?after=0", "gzip", true), ("?after=0", "gzip; q=0, identity", false)]
    {
        pause(20).await;
        let (mut again, was_gzip) = read(&server, &cup.path(query), accepted).await;
        let left_now = again["next_round_in_ms"].take().as_u64().unwrap();
        assert!(left_now < left, "{left_now} after {left}");
        assert_eq!((&again, was_gzip), (&first, is_gzip));
        left = left_now;
    }
    pause(20).await;
    follower.show(json!({})).await;
    assert!(follower.socket.frames.last().unwrap()["countdowns"]["next_round_in_ms"].as_u64().unwrap() < left);

    let finish = server.post(&cup.path("/finish"), json!({})).by(&cup.organiser);
    let finished = finish.header("prefer", "return=minimal").await;
    assert_eq!((finished.status, finished.text.as_str()), (204, ""));
    let (finished, _) = read(&server, &cup.path(""), "gzip").await;
    assert_eq!((&finished["status"], finished.get("next_round_in_ms")), (&json!("finished"), Some(&Value::Null)));
    // These raise no version once it has finished.
    for (player, name) in [(loser, "Zed"), (&cup.organiser, "Ms Cruz")] {
        server.api("PATCH", "/me").json(json!({"name": name})).by(player).await.ok();
        assert!(server.get(&cup.path("")).await.text.contains(name));
    }
    server.api("DELETE", "/me").by(loser).await.ok();
    assert!(!server.get(&cup.path("")).await.text.contains("Zed"));
}
