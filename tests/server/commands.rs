//! Playing over plain HTTP.

use serde_json::json;

use crate::support::{Database, Server};

on_both_databases!(a_game_is_played_without_a_socket);

async fn a_game_is_played_without_a_socket(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo) = (server.guest("Ana").await, server.guest("Bo").await);
    let id = server.open_room(&ana, json!({"game": "kalah"})).await;
    let send = |guest, query: &str, command| server.post(&format!("/rooms/{id}/commands{query}"), command).by(guest);
    let first_move = json!({"type": "move", "turn": 0, "move": "1"});
    send(&bo, "", first_move.clone()).await.assert_refused(403, "forbidden", "no seat");
    send(&ana, "", first_move.clone()).await.assert_refused(409, "not_playing", "a seat is still free");

    let mut socket = server.join(&id, &bo).await;
    let moved = send(&ana, "", first_move.clone()).await.ok();
    assert_eq!(json!([moved["turn"], moved["to_move"]]), json!([1, [1]]));
    assert_eq!(socket.next_state().await["position"], moved["position"]);
    assert_eq!(send(&ana, "", first_move).await.ok(), moved, "a resend changes nothing");
    let mut spectator = server.watch(&id).await;
    assert_eq!(spectator.until(|frame| frame["type"] == "presence").await["connected"], json!([false, true]));

    send(&ana, "", json!({"type": "move", "turn": 1, "move": "2"})).await.assert_refused(409, "not_your_turn", "");
    send(&ana, "", json!({"type": "watch"})).await.assert_refused(400, "bad_request", "not one for a seat");
    send(&ana, "?turn=soon", json!({"type": "resign"})).await.assert_refused(400, "bad_request", "turn");

    send(&bo, "", json!({"type": "move", "turn": 1, "move": "1"})).await.ok();
    send(&bo, "?turn=2", json!({"type": "offer", "kind": "draw"})).await.ok();
    let accept = json!({"type": "accept", "kind": "draw"});
    send(&ana, "?turn=1", accept.clone()).await.assert_refused(409, "stale_turn", "it is turn 2");
    assert_eq!(send(&ana, "?turn=2", accept).await.ok()["result"], json!({"winner": null, "reason": "agreement"}));
}
