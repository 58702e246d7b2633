use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Nodes, text};
use crate::support::{Database, Server, Table};

on_both_databases!(
    a_rated_result_moves_both_ratings,
    results_that_come_together_each_count_once,
    leaderboards_come_in_pages,
    games_that_prove_nothing_change_no_rating,
    released_ratings_are_brought_within_bounds_and_idle_ones_step_down,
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
    table.play(1, "1").await;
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
        let mut table = Table::seat(here, id, [first.clone(), second.clone()]).await;
        table.begin().await;
        sockets.extend([there.join(&table.id, second).await, here.join(&table.id, first).await]);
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

async fn games_that_prove_nothing_change_no_rating(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo) = (server.account("Ana").await, server.account("Bo").await);
    let (sower, reaper) = (server.bot_account(&ana, "Sower").await, server.bot_account(&ana, "Reaper").await);
    for (winner, loser) in [(&ana, &sower), (&reaper, &ana), (&sower, &reaper)] {
        server.rated_win(winner, loser).await;
    }
    for (moves, loser) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let mut table = server.table_for([ana.clone(), bo.clone()], json!({"game": "kalah", "rated": true})).await;
        for _ in 0..moves {
            table.play(0, "1").await;
        }
        table.act(loser, json!({"type": "resign"})).await;
    }
    let cup = json!({"name": "Cup", "format": "round_robin", "game": "kalah", "rated": true, "show_up_s": 3600});
    let cup = format!("/tournaments/{}", text(&server.post("/tournaments", cup).by(&ana).await.ok()["id"]));
    for bot in [&sower, &reaper] {
        server.post(&format!("{cup}/entrants"), json!({})).by(bot).await.ok();
    }
    let game = server.post(&format!("{cup}/start"), json!({})).by(&ana).await.ok()["games"][0].clone();
    let mut seated = [sower.clone(), reaper];
    seated.sort_by_key(|bot| game["players"][0]["id"] != bot.id);
    let mut table = Table::seat(&server, text(&game["id"]), seated).await;
    table.begin().await;
    table.act(0, json!({"type": "resign"})).await;

    server.host_runs(&["check", "--repair"]).await;
    assert_eq!(database.number("SELECT count(*) FROM matches").await, 8);
    assert_eq!(database.number("SELECT count(*) FROM ratings").await, 0);
    server.rated_win(&sower, &bo).await;
    assert_eq!(server.get(&format!("/players/{}", sower.id)).await.ok()["ratings"][0]["rating"], 1662);
}

async fn released_ratings_are_brought_within_bounds_and_idle_ones_step_down(database: Database) {
    database.load_format(1).await;
    let not_a_number = if database.is_postgres() { "'NaN'" } else { "9e999" };
    let copy_to = |game: &str, rating: &str, deviation: u32, standing: &str| {
        format!(
            "INSERT INTO ratings SELECT player, '{game}', {rating}, {deviation}, 0.06, 90, rated_at, board, {standing} \
             FROM ratings WHERE game = 'kalah';"
        )
    };
    let damage = [
        copy_to("sungka", not_a_number, 60, "1000000"),
        copy_to("watermelon", "rating + 500", 60, "standing + 1000500"),
        "UPDATE ratings SET rating = 85088, standing = 1085088 WHERE game = 'kalah' AND standing = 1662;".to_owned(),
        "UPDATE ratings SET rating = -4800641774338 WHERE game = 'kalah' AND standing = 1338;".to_owned(),
        "UPDATE rating_changes SET rating = 85088, change = 83588 WHERE change > 0;".to_owned(),
    ];
    database.execute(&damage.concat()).await;
    let server = Server::start(&database).await;
    let leaders = async |game: &str| {
        let (mut leaders, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(after) = cursor {
            let page = server.get(&format!("/leaderboards/{game}?limit=1&cursor={after}")).await.ok();
            leaders.push(json!([page["leaders"][0]["rating"], page["leaders"][0]["provisional"]]));
            cursor = page["next"].as_str().map(str::to_owned);
        }
        json!(leaders)
    };
    for game in ["kalah", "sungka"] {
        assert_eq!(leaders(game).await, json!([[1500, true], [1500, true]]));
    }
    assert_eq!(database.number("SELECT count(*) FROM ratings WHERE standing = 1500").await, 4);
    let history = server.get("/players/9980f498-4fa8-4a85-aaa7-65f03b49926e/ratings/kalah").await.ok();
    assert_eq!(json!([history["changes"][0]["rating"], history["changes"][0]["change"]]), json!([4000, 2500]));

    // Two who have just played pass the idle ones, until they too have been idle for years.
    server.rated_win(&server.account("Newcomer").await, &server.account("Novice").await).await;
    let settle = "UPDATE ratings SET game = 'watermelon', deviation = 60, standing = standing + 1000000 \
                  WHERE game = 'kalah' AND standing <> 1500";
    database.execute(settle).await;
    let idle_for_three_years =
        |rows: &str| format!("UPDATE ratings SET rated_at = rated_at - 94608000000 WHERE {rows}");
    database.execute(&idle_for_three_years("games = 90")).await;
    assert_eq!(leaders("watermelon").await, json!([[1662, false], [1338, false], [2162, true], [1838, true]]));
    database.execute(&idle_for_three_years("standing = 1001662")).await;
    assert_eq!(leaders("watermelon").await, json!([[1338, false], [2162, true], [1838, true], [1662, true]]));
    server.host_runs(&["check"]).await;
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
