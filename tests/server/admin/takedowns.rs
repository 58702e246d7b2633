use serde_json::{Value, json};

use super::reports::{audited, column};
use crate::{
    players::{Nodes, text},
    support::{Database, Guest, Server, Socket},
    tournaments::{Cup, is_finished, list},
};

on_both_databases!(
    a_line_goes_from_open_pages_history_and_unread_counts,
    a_game_is_aborted_and_leaves_the_lists,
    a_tournament_goes_and_its_class_stays,
);

async fn take_down(server: &Server, moderator: &Guest, path: &str) -> u16 {
    server.api("DELETE", &format!("/admin{path}")).by(moderator).await.status
}

async fn a_line_goes_from_open_pages_history_and_unread_counts(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let moderator = here.moderator().await;
    let table = here.table(json!({"game": "kalah"})).await;
    let ([ana, bo], room) = (&table.guests, &table.id);
    here.say(room, bo, "Hello").await;
    let line = format!("/rooms/{room}/chat/{}", here.say(room, bo, "Rude words").await);
    let mut page = there.join(room, ana).await;
    let mut inbox = there.event_socket().await;
    inbox.send(json!({"type": "listen", "token": ana.token, "inbox": true})).await;
    inbox.until(|frame| frame["room"]["unread"] == 2).await;

    assert_eq!([take_down(here, &moderator, &line).await, take_down(there, &moderator, &line).await], [204, 404]);
    page.hear("chat_changed").await;
    inbox.until(|frame| frame["room"]["unread"] == 1).await;
    assert_eq!(column(&there.get(&format!("/rooms/{room}/chat")).by(ana).await.ok()["lines"], "/text"), ["Hello"]);
    assert_eq!(audited(&database, "take_down_chat_line").await, 1);
    assert_eq!(database.number("SELECT count(*) FROM audit_log WHERE details LIKE '%Rude%'").await, 0);
}

async fn a_game_is_aborted_and_leaves_the_lists(database: Database) {
    let nodes = Nodes::start(&database, &["--list-all-matches"]).await;
    let [here, there] = nodes.both();
    let moderator = here.moderator().await;
    let (ana, bo) = (here.account("Ana").await, here.account("Bo").await);
    let rated = json!({"game": "kalah", "rated": true, "public": true});
    let mut table = here.table_for([ana.clone(), bo.clone()], rated.clone()).await;
    table.play(0, "1").await;
    table.play(1, "1").await;
    let record = here.get(&format!("/matches/{}/record", table.id)).await.text.replace("Ana", "Rude");
    let import = text(&here.api("POST", "/matches/import").body(record).by(&bo).await.ok()["id"]);
    let open = here.open_room(&bo, rated).await;
    let mut spectator = there.watch(&table.id).await;
    assert_eq!(column(&there.get("/lobby").await.ok()["games"], "/room/id"), [open.as_str()]);
    assert_eq!(column(&there.get("/matches").await.ok()["matches"], "/id"), [import.as_str()]);
    here.report(&ana, "game", &import).await.ok();
    let report = &here.queue(&moderator, "").await["reports"][0];
    assert!(text(&report["name"]).starts_with("Rude · Bo"), "{report}");
    assert_eq!(column(&report["players"], "/player/name"), ["Bo"]);

    here.decide(&moderator, report, "taken_down").await.ok();
    for room in [&table.id, &open, &open] {
        assert_eq!(take_down(here, &moderator, &format!("/rooms/{room}")).await, 204);
    }
    spectator.until(|frame| frame["result"]["reason"] == "aborted").await;
    assert_eq!(there.get(&format!("/players/{}", ana.id)).await.ok()["ratings"], json!([]));
    assert_eq!(there.get("/lobby").await.ok()["games"], json!([]));
    for query in [String::new(), "game=kalah".to_owned(), format!("player={}", bo.id)] {
        assert_eq!(there.get(&format!("/matches?{query}")).await.ok()["matches"], json!([]), "{query}");
    }
    assert_eq!(column(&there.get("/matches").by(&ana).await.ok()["matches"], "/id"), [table.id.as_str()]);
    assert_eq!(audited(&database, "take_down_game").await, 3);
    assert!(here.command(&["check"]).await.status.success());
}

async fn a_tournament_goes_and_its_class_stays(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let moderator = here.moderator().await;
    let cup = Cup::create(here, json!({"name": "Rude Cup", "show_up_s": 3600})).await;
    let class = json!({"name": "7B", "names": ["Di", "Ed", "Flo"]});
    let class = here.post("/classes", class).by(&cup.organiser).await.ok();
    cup.ask(here, "POST", "/entrants", json!({"class": class["id"]})).await.ok();
    let live_game = |tournament: &Value| {
        list(&tournament["games"]).iter().find(|game| game["result"].is_null()).map(|game| text(&game["id"]))
    };

    // The tournament goes on without one game.
    let first = live_game(&cup.start(here).await).unwrap();
    assert_eq!(take_down(there, &moderator, &format!("/rooms/{first}")).await, 204);
    let running = cup.when(here, |now| is_finished(now) || live_game(now).is_some_and(|id| id != first)).await;
    let mut spectator = there.watch(&live_game(&running).unwrap()).await;
    let mut follower = Socket::try_open(&format!("{}/api/v1{}", there.url, cup.path("/ws"))).await.unwrap();
    follower.ask(json!({"type": "follow"})).await;
    here.report(&here.guest("Ana").await, "tournament", &cup.id).await.ok();

    let path = cup.path("");
    assert_eq!([take_down(here, &moderator, &path).await, take_down(there, &moderator, &path).await], [204, 404]);
    spectator.until(|frame| frame["result"]["reason"] == "aborted").await;
    follower.until(|frame| frame["code"] == "not_found").await;
    assert_eq!(there.get("/me/tournaments").by(&cup.organiser).await.ok()["tournaments"], json!([]));
    let session = there.post("/sessions", json!({"code": class["pupils"][0]["code"]})).await.ok();
    assert_eq!(session["player"]["name"], "Di");
    assert_eq!(column(&here.queue(&moderator, "closed=true").await["reports"], "/name"), ["Rude Cup"]);
    assert_eq!(audited(&database, "take_down_tournament").await, 1);
}
