use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Nodes, text};
use crate::support::{Database, Server, Table};

on_both_databases!(
    a_rated_result_moves_both_ratings,
    results_that_come_together_each_count_once,
    leaderboards_come_in_pages
);

async fn a_rated_result_moves_both_ratings(database: Database) {
    let mut server = Server::start(&database).await;
    let (ana, bo, guest) = (server.account("Ana").await, server.account("Bo").await, server.guest("Cy").await);
    let rated = json!({"game": "kalah", "rated": true});
    server.post("/rooms", rated.clone()).by(&guest).await.assert_refused(403, "forbidden", "between accounts");
    let odd = json!({"game": "kalah", "rated": true, "rules": {"seeds": 3}});
    server.post("/rooms", odd).by(&ana).await.assert_refused(400, "bad_request", "default rules");
    assert_eq!(server.post("/rooms", json!({"game": "kalah", "rated": true, "bot": 1})).by(&ana).await.status, 403);

    let id = server.open_room(&ana, rated.clone()).await;
    server
        .connect(&id)
        .await
        .assert_refuses(json!({"type": "join", "token": guest.token}), "forbidden", "accounts")
        .await;
    let mut table = Table::seat(&server, id, [ana.clone(), bo.clone()]).await;
    table.play(0, "1").await;
    table.sockets[0].assert_refuses(json!({"type": "offer", "kind": "takeback"}), "forbidden", "rated").await;
    table.act(1, json!({"type": "resign"})).await;
    // What a player has seen is on disk, ratings too.
    server.restart().await;
    server.table_for([ana.clone(), bo.clone()], rated).await.act(0, json!({"type": "abort"})).await;
    server.table_for([ana.clone(), bo.clone()], json!({"game": "kalah"})).await.act(0, json!({"type": "resign"})).await;

    for (player, rating, change) in [(&ana, 1662, 162), (&bo, 1338, -162)] {
        let profile = server.get(&format!("/players/{}", player.id)).await.ok();
        let expected = json!([{"game": "kalah", "rating": rating, "deviation": 290, "provisional": true, "games": 1}]);
        assert_eq!(profile["ratings"], expected);
        let changes = server.get(&format!("/players/{}/ratings/kalah", player.id)).await.ok()["changes"].clone();
        assert_eq!(
            (&changes[0]["match"], &changes[0]["change"], &changes[1]),
            (&json!(table.id), &json!(change), &Value::Null)
        );
    }
    assert_eq!(server.get("/matches").await.ok()["matches"][1]["id"], table.id);
    assert_eq!(server.get(&format!("/matches/{}", table.id)).await.ok()["rated"], true);
}

async fn results_that_come_together_each_count_once(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let players = [here.account("Ana").await, here.account("Bo").await, here.account("Cy").await];
    let mut sockets = Vec::new();
    for game in 0..12 {
        let (first, second) = (&players[game % 3], &players[(game + 1) % 3]);
        let id = here.open_room(first, json!({"game": "kalah", "rated": true})).await;
        sockets.extend([there.join(&id, second).await, here.join(&id, first).await]);
    }
    join_all(sockets.iter_mut().map(async |socket| {
        socket.send(json!({"type": "resign"})).await;
        socket.until(|frame| frame["status"] == "finished").await
    }))
    .await;

    for player in &players {
        let path = format!("/players/{}/ratings/kalah?limit=5", player.id);
        let first = there.get(&path).await.ok();
        let second = there.get(&format!("{path}&cursor={}", text(&first["next"]))).await.ok();
        let changes: Vec<_> =
            [&first, &second].into_iter().flat_map(|page| page["changes"].as_array().unwrap()).collect();
        let matches: std::collections::HashSet<_> = changes.iter().map(|change| text(&change["match"])).collect();
        assert_eq!((changes.len(), matches.len(), &second["next"]), (8, 8, &Value::Null));
        let sum: i64 = changes.iter().map(|change| change["change"].as_i64().unwrap()).sum();
        let rating = &here.get(&format!("/players/{}", player.id)).await.ok()["ratings"][0];
        assert_eq!((&rating["games"], &rating["rating"]), (&json!(8), &json!(1500 + sum)));
    }
}

async fn leaderboards_come_in_pages(database: Database) {
    let server = Server::start(&database).await;
    let [ana, bo, cy] = [server.account("Ana").await, server.account("Bo").await, server.account("Cy").await];
    for _ in 0..9 {
        server.rated_win(&bo, &ana).await;
        server.rated_win(&ana, &bo).await;
    }
    server.rated_win(&cy, &server.bot_account(&bo, "Sower").await).await;

    let (mut leaders, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(after) = cursor {
        let page = server.get(&format!("/leaderboards/kalah?limit=1&cursor={after}")).await.ok();
        let leader = &page["leaders"][0];
        leaders.push(json!([leader["rank"], leader["player"]["name"], leader["provisional"]]));
        cursor = page["next"].as_str().map(str::to_owned);
    }
    assert_eq!(json!(leaders), json!([[1, "Ana", false], [2, "Bo", false], [3, "Cy", true]]));
    assert_eq!(server.get("/leaderboards/kalah?account=bot").await.ok()["leaders"][0]["player"]["name"], "Sower");
    assert_eq!(server.get("/leaderboards/sungka").await.ok(), json!({"leaders": [], "next": null}));
    server.get("/leaderboards/kalah?cursor=x").await.assert_refused(400, "bad_request", "cursor");
    assert_eq!(server.get("/leaderboards/chess").await.status, 404);
}

#[tokio::test]
async fn a_player_is_refused_analysis_until_their_rated_game_is_over() {
    let server = Server::start(&Database::sqlite()).await;
    let (ana, bo) = (server.account("Ana").await, server.account("Bo").await);
    let analyse = || server.post("/analysis", json!({"game": "kalah", "rules": {"pits": 3, "seeds": 2}})).by(&ana);
    server.table_for([ana.clone(), bo.clone()], json!({"game": "kalah"})).await;
    let id = server.open_room(&ana, json!({"game": "kalah", "rated": true})).await;
    analyse().await.ok();
    let mut table = Table::seat(&server, id, [ana.clone(), bo]).await;
    analyse().await.assert_refused(403, "forbidden", "rated or tournament game");
    table.act(0, json!({"type": "resign"})).await;
    analyse().await.ok();
}
