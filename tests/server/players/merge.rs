//! Bringing a guest's games along to an account, and downloading it all.

use serde_json::{Value, json};

use super::{Nodes, text};
use crate::support::{Answer, Database, Guest, Server, eventually};

on_both_databases!(
    an_account_takes_over_all_that_was_a_guest_s,
    what_both_took_part_in_stays_with_the_guest,
    a_merge_that_was_cut_off_is_finished_by_itself,
    a_repair_keeps_a_match_with_its_heir,
    the_download_has_unfinished_games_and_tournaments,
);

async fn merge(server: &Server, account: &Guest, guest: &Guest) -> Answer {
    server.post("/me/merge", json!({"guest_token": guest.token})).by(account).await
}

async fn matches_of(server: &Server, player: &Guest) -> Vec<Value> {
    let path = format!("/matches?player={}&limit=100", player.id);
    server.get(&path).by(player).await.ok()["matches"].as_array().unwrap().clone()
}

async fn kalah_totals(server: &Server, path: &str) -> [Value; 2] {
    let kalah = server.get(path).await.ok()["games"][0].clone();
    [kalah["wins"].clone(), kalah["losses"].clone()]
}

async fn an_account_takes_over_all_that_was_a_guest_s(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let account = here.account("Anabel").await;
    let mut won = there.table(json!({"game": "kalah"})).await;
    won.act(1, json!({"type": "resign"})).await;
    let [guest, bo] = won.guests.clone();
    let [pest, wary] = [here.guest("Pest").await, here.guest("Wary").await];
    let mut running = there.table_for([guest.clone(), bo.clone()], json!({"game": "kalah"})).await;
    running.play(0, "1").await;
    let invitation = here.open_room(&guest, json!({"game": "sungka"})).await;
    let record = here.get(&format!("/matches/{}/record", won.id)).await.text;
    here.api("POST", "/matches/import").body(record).by(&guest).await.ok();
    let chat = format!("/rooms/{}/chat", running.id);
    here.post(&chat, json!({"text": "Hi"})).by(&guest).await.ok();
    here.post(&chat, json!({"text": "Hello"})).by(&bo).await.ok();
    let challenge = here.post("/challenges", json!({"to": guest.id, "game": "kalah"})).by(&bo).await.ok();
    for (blocker, blocked) in [(&guest, &pest), (&wary, &guest)] {
        here.api("PUT", &format!("/me/blocks/{}", blocked.id)).json(json!({"level": "block"})).by(blocker).await.ok();
    }
    let cup = here.cup(&guest, &[&guest, &bo]).await;
    here.post(&format!("{cup}/start"), json!({})).by(&guest).await.ok();
    let mut guest_events = there.listen(&guest, None).await;
    let mut events = there.listen(&account, None).await;

    let (first, second) = tokio::join!(merge(here, &account, &guest), merge(there, &account, &guest));
    assert_eq!(
        [first.ok(), second.ok(), merge(there, &account, &guest).await.ok()],
        [0; 3].map(|_| json!({"games": 5}))
    );
    assert_eq!(guest_events.hear("error").await["code"], "unauthorized");
    assert_eq!(here.get(&format!("/players/{}", guest.id)).await.status, 404);
    events.until(|frame| frame["type"] == "game_started" && frame["room"] == running.id).await;
    running.sockets[1].until(|frame| frame["type"] == "state" && frame["players"][0]["name"] == "Anabel").await;
    while running.sockets[0].try_next().await.is_some() {}

    let mut inbox = there.event_socket().await;
    inbox.send(json!({"type": "listen", "token": account.token, "inbox": true})).await;
    assert_eq!(inbox.until(|frame| frame["room"]["id"] == running.id).await["room"]["unread"], 1);

    running.guests[0] = account.clone();
    running.rejoin(there).await;
    running.play_any().await;
    assert_eq!(here.join(&invitation, &bo).await.state["players"][0]["id"], account.id);
    assert_eq!(there.get("/me/rooms").by(&account).await.ok()["rooms"].as_array().unwrap().len(), 3);
    let matches = matches_of(there, &account).await;
    assert_eq!((matches.len(), &matches[1]["players"][0]["id"]), (2, &json!(account.id)));
    assert_eq!(kalah_totals(there, &format!("/players/{}/totals", account.id)).await, [1, 0]);
    assert_eq!(kalah_totals(there, &format!("/players/{}/totals", guest.id)).await, [0, 0]);
    assert_eq!(kalah_totals(there, &format!("/players/{}/totals?opponent={}", bo.id, account.id)).await, [0, 1]);
    assert_eq!(there.get(&chat).by(&bo).await.ok()["lines"][0]["from"]["id"], account.id);
    there.post(&format!("/challenges/{}/accept", text(&challenge["id"])), json!({})).by(&account).await.ok();
    for other in [&pest, &wary] {
        assert_eq!(there.post("/challenges", json!({"to": other.id, "game": "kalah"})).by(&account).await.status, 403);
    }
    let cup = there.get(&cup).await.ok();
    assert_eq!((&cup["organiser"]["id"], &cup["games"][0]["result"]), (&json!(account.id), &Value::Null));
    assert!(!cup.to_string().contains(&guest.id), "{cup}");
    here.host_runs(&["check"]).await;
}

async fn what_both_took_part_in_stays_with_the_guest(database: Database) {
    let server = Server::start(&database).await;
    let [account, stranger] = [server.account("Anabel").await, server.account("Stranger").await];
    let [guest, bo] = [server.guest("Ana").await, server.guest("Bo").await];
    let mut finished = server.table_for([guest.clone(), account.clone()], json!({"game": "kalah"})).await;
    finished.act(0, json!({"type": "resign"})).await;
    let mut running = server.table_for([guest.clone(), account.clone()], json!({"game": "kalah"})).await;
    let cup = server.cup(&bo, &[&guest, &account, &bo]).await;
    let pupil =
        server.post(&format!("{cup}/pupils"), json!({"names": ["Cy"]})).by(&bo).await.ok()["players"][0].clone();
    let cards = server.post(&format!("{cup}/cards"), json!({"players": [pupil["id"]]})).by(&bo).await.ok();
    let pupil = Guest::from_session(&server.post("/sessions", json!({"code": cards["cards"][0]["code"]})).await.ok());
    server.post(&format!("{cup}/start"), json!({})).by(&bo).await.ok();

    merge(&server, &account, &pupil).await.assert_refused(403, "forbidden", "pupil");
    merge(&server, &account, &stranger).await.assert_refused(403, "forbidden", "not that of a guest");
    merge(&server, &bo, &guest).await.assert_refused(403, "forbidden", "only a person's account");
    assert_eq!(merge(&server, &account, &guest).await.ok(), json!({"games": 0}));
    merge(&server, &stranger, &guest).await.assert_refused(403, "forbidden", "not that of a guest");

    assert_eq!(running.sockets[1].hear("state").await["result"]["reason"], "aborted");
    let kept = server.get(&format!("/matches/{}", finished.id)).await.ok();
    assert_eq!(kept["players"][0], json!({"id": guest.id, "name": "Anonymous"}));
    let standings = server.get(&cup).await.ok()["standings"].as_array().unwrap().clone();
    let withdrawn = Vec::from_iter(standings.iter().filter(|placing| placing["withdrawn"] == true));
    assert_eq!((standings.len(), withdrawn.len(), &withdrawn[0]["player"]["id"]), (4, 1, &json!(guest.id)));
    server.host_runs(&["check"]).await;
}

async fn a_merge_that_was_cut_off_is_finished_by_itself(database: Database) {
    const GAMES: usize = 80;
    let mut server = Server::start_with(&database, &["--no-rate-limits"]).await;
    let [account, guest] = [server.account("Anabel").await, server.guest("Ana").await];
    for _ in 0..GAMES {
        let room = server.open_room(&guest, json!({"game": "kalah", "bot": 1})).await;
        server.join(&room, &guest).await.ask(json!({"type": "resign"})).await;
    }
    let request = tokio::spawn(server.post("/me/merge", json!({"guest_token": guest.token})).by(&account).try_send());
    while database.number("SELECT count(*) FROM departures WHERE games > 0").await == 0 {}
    server.restart().await;
    request.await.unwrap().ok();

    let is_gone = async || (server.get(&format!("/players/{}", guest.id)).await.status == 404).then_some(());
    eventually("the end of the merge", is_gone).await;
    assert_eq!(matches_of(&server, &account).await.len(), GAMES);
    assert_eq!(kalah_totals(&server, &format!("/players/{}/totals", account.id)).await, [0, GAMES]);
    assert_eq!(merge(&server, &account, &guest).await.ok(), json!({"games": GAMES}));
    server.host_runs(&["check"]).await;
}

async fn the_download_has_unfinished_games_and_tournaments(database: Database) {
    let server = Server::start_with(&database, &["--no-rate-limits"]).await;
    let mut race = server.table(json!({"game": "sungka"})).await;
    race.play(1, "3").await;
    let [ana, bo] = race.guests.clone();
    for _ in 0..20 {
        server.open_room(&ana, json!({"game": "kalah"})).await;
    }
    let mut kalah = server.table_for([ana.clone(), bo.clone()], json!({"game": "kalah"})).await;
    kalah.play(0, "1").await;
    server.cup(&bo, &[&ana]).await;
    server.cup(&ana, &[&bo]).await;
    server.cup(&bo, &[&bo]).await;

    let damaged = database.id(&server.open_room(&ana, json!({"game": "kalah"})).await);
    database.execute(&format!("UPDATE events SET body = '{{' WHERE room = {damaged}")).await;

    let data = server.get("/me/export").by(&ana).await.ok();
    assert_eq!(data["unfinished_games_left_out"], 1);
    let games = data["unfinished_games"].as_array().unwrap();
    let moves_in = |id: &str| games.iter().find(|game| game["id"] == id).unwrap()["moves"].clone();
    assert_eq!(
        (games.len(), moves_in(&kalah.id), moves_in(&race.id)),
        (22, json!([{"seat": 0, "move": "1"}]), json!([]))
    );
    let parts = data["tournaments"].as_array().unwrap().iter();
    let mut parts =
        Vec::from_iter(parts.map(|cup| (cup["organiser"]["id"] == ana.id, cup["standing"]["player"]["id"] == ana.id)));
    parts.sort_unstable();
    assert_eq!(parts, [(false, true), (true, false)]);
}

async fn a_repair_keeps_a_match_with_its_heir(database: Database) {
    let server = Server::start(&database).await;
    let account = server.account("Anabel").await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    table.play(0, "1").await;
    table.act(1, json!({"type": "resign"})).await;
    merge(&server, &account, &table.guests[0]).await.ok();

    database.execute("UPDATE events SET body = 'damaged' WHERE seq = 2").await;
    let repaired = server.command(&["check", "--repair"]).await;
    assert!(String::from_utf8_lossy(&repaired.stdout).contains("Events kept: 2"), "{repaired:?}");
    assert_eq!(matches_of(&server, &account).await[0]["players"][0]["id"], account.id);
}
