//! The feed of finished matches.

use serde_json::{Value, json};

use super::ids;
use crate::{
    players::{Nodes, text},
    support::{Database, Guest, Server, eventually},
};

on_both_databases!(
    each_caller_hears_what_is_theirs_to_see,
    racing_games_come_once_and_in_one_order_on_every_node,
    a_cursor_outlasts_a_restart_and_tells_of_a_restore_or_of_pruning,
);

/// The first player wins.
async fn finished_game(server: &Server, players: [&Guest; 2], room: Value) -> String {
    let room = server.open_room(players[0], room).await;
    server.sit_down(&room, players[1]).await.ok();
    server.resign_over_http(&room, players[1]).await;
    room
}

fn public() -> Value {
    json!({"game": "kalah", "public": true})
}

async fn after(server: &Server, page: &Value, more: &str) -> Value {
    server.get(&format!("/matches/feed?cursor={}{more}", text(&page["next"]))).await.ok()
}

async fn each_caller_hears_what_is_theirs_to_see(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let [league, ana, bo, cy] = one.guests(["League", "Ana", "Bo", "Cy"]).await;
    let start = two.get("/matches/feed").await.ok();
    assert_eq!(
        start,
        json!({"matches": [], "called_off": [], "next": start["next"], "more": false, "went_back": false})
    );

    let (heard, open) = tokio::join!(after(two, &start, ""), finished_game(one, [&ana, &cy], public()));
    assert_eq!(ids(&heard["matches"]), [open.as_str()]);
    assert_eq!(heard["matches"], one.get("/matches").await.ok()["matches"]);

    let unlisted = finished_game(one, [&ana, &bo], json!({"game": "sungka"})).await;
    let played = one.fixture(&league, [&ana, &bo], json!({})).await;
    for player in [&ana, &bo] {
        one.sit_down(&played, player).await.ok();
    }
    one.resign_over_http(&played, &ana).await;
    let declined = one.fixture(&league, [&ana, &bo], public()).await;
    one.call_off(&declined, &bo).await.ok();
    // Neither an invitation that nobody took nor an import is news.
    let invitation = one.open_room(&ana, public()).await;
    one.post(&format!("/rooms/{invitation}/commands"), json!({"type": "abort"})).by(&ana).await.ok();
    one.api("POST", "/matches/import").body("[Game kalah] 3").by(&ana).await.ok();

    let by_cy = format!("player={}", cy.id);
    let of_a_tournament = format!("tournament={open}");
    for (caller, query, matches, called_off) in [
        (&cy, "", vec![&open], vec![]),
        (&ana, "", vec![&open, &unlisted, &played], vec![&declined]),
        (&league, "", vec![&open, &played], vec![&declined]),
        (&league, "my_fixtures=true", vec![&played], vec![&declined]),
        (&ana, "my_fixtures=true", vec![], vec![]),
        (&ana, "game=sungka&rated=false", vec![&unlisted], vec![]),
        (&ana, by_cy.as_str(), vec![&open], vec![]),
        (&ana, "cursor=now", vec![], vec![]),
    ] {
        let page = two.get(&format!("/matches/feed?{query}")).by(caller).await.ok();
        assert_eq!(json!([ids(&page["matches"]), ids(&page["called_off"])]), json!([matches, called_off]), "{query}");
    }

    let (open_id, unlisted_id) = (database.id(&open), database.id(&unlisted));
    database.execute(&format!("UPDATE matches SET category = 1, tournament = id WHERE id = {open_id}")).await;
    database.execute(&format!("UPDATE matches SET category = 2 WHERE id = {unlisted_id}")).await;
    for (query, matches) in [
        ("", vec![&open, &played]),
        ("rated=true", vec![&open]),
        ("rated=false", vec![&played]),
        (of_a_tournament.as_str(), vec![&open]),
        ("free_play=true", vec![&unlisted]),
    ] {
        let page = two.get(&format!("/matches/feed?{query}")).by(&ana).await.ok();
        assert_eq!(json!(ids(&page["matches"])), json!(matches), "{query}");
    }

    database.execute(&format!("INSERT INTO hidden_matches (room) VALUES ({open_id})")).await;
    assert_eq!(after(two, &start, "&wait_s=0").await["matches"], json!([]));
    two.get("/matches/feed?my_fixtures=true").await.assert_refused(401, "unauthorized", "needs a token");
    two.get("/matches/feed?wait_s=26").await.assert_refused(400, "bad_request", "0 to 25");
    two.get("/matches/feed?cursor=soon").await.assert_refused(400, "bad_request", "cursor");
}

async fn racing_games_come_once_and_in_one_order_on_every_node(database: Database) {
    const GAMES_EACH: usize = 6;
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let [ana, bo] = one.guests(["Ana", "Bo"]).await;
    let start = one.get("/matches/feed?cursor=now").await.ok();
    let play = async |server: &Server| {
        let mut rooms = Vec::new();
        for _ in 0..GAMES_EACH {
            rooms.push(finished_game(server, [&ana, &bo], public()).await);
        }
        rooms
    };
    let follow = async |servers: [&Server; 2], limit: &str| {
        let (mut page, mut heard) = (start.clone(), Vec::new());
        for server in servers.into_iter().cycle().take(4 * GAMES_EACH) {
            if heard.len() < 2 * GAMES_EACH {
                page = after(server, &page, limit).await;
                heard.extend(ids(&page["matches"]));
            }
        }
        heard
    };
    let (first, second, mut heard, heard_elsewhere) =
        tokio::join!(play(one), play(two), follow([one, two], ""), follow([two, two], "&limit=1"));
    assert_eq!(heard, heard_elsewhere);
    let cut = after(one, &start, "&limit=5").await;
    assert_eq!((ids(&cut["matches"]), &cut["more"]), (heard[..5].to_vec(), &json!(true)));
    let mut played = [first, second].concat();
    played.sort();
    heard.sort();
    assert_eq!(heard, played);
}

async fn a_cursor_outlasts_a_restart_and_tells_of_a_restore_or_of_pruning(database: Database) {
    let mut server = Server::start(&database).await;
    let [ana, bo] = server.guests(["Ana", "Bo"]).await;
    let start = server.get("/matches/feed").await.ok();
    let kept = finished_game(&server, [&ana, &bo], public()).await;
    let lost = finished_game(&server, [&ana, &bo], public()).await;
    server.kill().await;
    server.restart().await;
    let heard = after(&server, &start, "").await;
    assert_eq!(ids(&heard["matches"]), [kept.as_str(), lost.as_str()]);

    database.execute(&format!("DELETE FROM feed WHERE room = {}", database.id(&lost))).await;
    let later = finished_game(&server, [&ana, &bo], public()).await;
    let resumed = after(&server, &heard, "").await;
    assert_eq!((ids(&resumed["matches"]), &resumed["went_back"]), (vec![later], &json!(true)));
    assert_eq!(after(&server, &resumed, "&wait_s=0").await["went_back"], false);

    server.terminate().await;
    database.execute(&format!("UPDATE feed SET place = place - {}", 31 * 86_400_000_000_i64)).await;
    let oldest = database.number("SELECT min(place) FROM feed").await;
    let newest = database.number("SELECT max(place) FROM feed").await;
    server.restart().await;
    eventually("pruning", async || (database.number("SELECT count(*) FROM feed").await == 1).then_some(())).await;
    let today = finished_game(&server, [&ana, &bo], public()).await;
    server.get(&format!("/matches/feed?cursor={oldest}")).await.assert_refused(400, "bad_request", "older than all");
    assert_eq!(ids(&server.get(&format!("/matches/feed?cursor={newest}")).await.ok()["matches"]), [today]);
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_game_that_ended_first_but_commits_last_is_not_missed() {
    let database = Database::postgres().await;
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let mut slow = one.table(public()).await;
    let start = two.get("/matches/feed").await.ok();
    let hold_back = format!(
        "CREATE TABLE gate (is_shut boolean); INSERT INTO gate VALUES (true); \
         CREATE FUNCTION hold_back() RETURNS trigger LANGUAGE plpgsql AS \
         $$ BEGIN IF EXISTS (SELECT 1 FROM gate) THEN RAISE 'not yet'; END IF; RETURN NULL; END $$; \
         CREATE TRIGGER hold_back AFTER INSERT ON matches FOR EACH ROW WHEN (NEW.id = {}) EXECUTE FUNCTION hold_back()",
        database.id(&slow.id)
    );
    database.execute(&hold_back).await;
    slow.sockets[1].send(json!({"type": "resign"})).await;
    eventually("a first try", async || one.log().contains("a commit failed").then_some(())).await;

    let quick = finished_game(two, [&slow.guests[0], &slow.guests[1]], public()).await;
    let first = after(two, &start, "").await;
    assert_eq!(ids(&first["matches"]), [quick.as_str()]);
    database.execute("DELETE FROM gate").await;
    assert_eq!(ids(&after(two, &first, "").await["matches"]), [slow.id.as_str()]);
    assert_eq!(ids(&two.get("/matches").await.ok()["matches"]), [quick, slow.id]);
}
