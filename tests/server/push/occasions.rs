//! Who is told of what, and who is not.

use serde_json::{Value, json};

use super::{assert_no_more, begun_game, leave, start, visit};
use crate::{
    players::text,
    support::{Database, Guest},
};

on_both_databases!(
    each_event_of_a_game_is_told_once,
    a_challenge_is_told_and_an_own_act_is_not,
    whoever_accepts_a_slow_game_is_told_of_its_first_turn,
    a_device_that_is_signed_out_holds_no_push_back,
    a_socket_holds_a_push_back_until_it_answers_or_dies,
    a_part_holds_a_push_back_until_it_is_closed,
    a_reminder_comes_before_each_kind_of_deadline,
);

async fn each_event_of_a_game_is_told_once(database: Database) {
    let (service, nodes) = start(&database, &["--public-url", "https://games.example.org"]).await;
    let [one, two] = nodes.both();
    let ana = one.guest("Ana").await;
    let bo = two.guest("Guest 3159").await;
    let phone = service.device();
    phone.subscribe(&ana, one, "de, zh-CN;q=0.9, en;q=0.8").await;

    let room = two.open_room(&ana, json!({"game": "kalah", "clock": {"days_per_move": 3}})).await;
    leave(two.join(&room, &bo).await).await;
    let begun = phone.next().await;
    let expected = json!({
        "kind": "start", "player": ana.id, "room": room, "challenge": null, "seq": 1, "waiting": 1,
        "title": "对局开始，轮到你了", "body": "与 访客 3159 的卡拉棋对局", "language": "zh",
    });
    assert_eq!(begun.message, expected);
    assert_eq!(begun.claims["sub"], "https://games.example.org");
    let ttl: u32 = begun.headers["ttl"].to_str().unwrap().parse().unwrap();
    assert!((3 * 86_400 - 120..=3 * 86_400).contains(&ttl), "{ttl}");

    // The same endpoint again changes the language, and doubles nothing.
    phone.subscribe(&ana, two, "en").await;
    assert_eq!(visit(one, &room, &ana, "3").await["to_move"], json!([0]));
    assert_no_more(&service, &database).await;
    visit(one, &room, &ana, "1").await;
    visit(two, &room, &bo, "1").await;
    let turn = phone.next().await;
    assert_eq!([&turn.message["title"], &turn.message["body"]], ["Your turn", "Kalah against Guest 3159"]);
    assert_eq!(turn.headers["topic"], begun.headers["topic"]);
    assert_eq!(turn.headers["topic"].len(), 32);
    assert_eq!(turn.headers["urgency"], "high");

    let offer = |kind: &str| json!({"type": "offer", "kind": kind});
    visit(two, &room, &bo, offer("draw")).await;
    phone.expect("draw_offer", "Guest 3159 offers a draw").await;
    visit(two, &room, &bo, json!({"type": "resign"})).await;
    assert_eq!(phone.expect("end", "You won!").await["waiting"], 0);
    visit(one, &room, &ana, offer("rematch")).await;
    let rematch = visit(two, &room, &bo, offer("rematch")).await["rematch"].clone();
    assert_eq!(phone.expect("start", "Your game has begun").await["room"], rematch);
    assert_no_more(&service, &database).await;
    let sent = one.metric("pushes_sent_total").await + two.metric("pushes_sent_total").await;
    assert_eq!(sent, if database.is_postgres() { 5.0 } else { 10.0 });
}

async fn a_challenge_is_told_and_an_own_act_is_not(database: Database) {
    let (service, nodes) = start(&database, &[]).await;
    let [one, two] = nodes.both();
    let [ana, bo] = [one.guest("Ana").await, one.guest("Bo").await];
    // A tablet that both use.
    let tablet = service.device_of(&ana, one).await;
    tablet.subscribe(&bo, two, "fil").await;

    let wish = json!({"to": bo.id, "game": "kalah", "seat": 0, "clock": {"initial_s": 600}});
    let id = text(&one.post("/challenges", wish).by(&ana).await.ok()["id"]);
    assert_eq!(tablet.expect("challenge", "Bo: Hinahamon ka ni Ana").await["challenge"], id);
    let live = text(&two.post(&format!("/challenges/{id}/accept"), json!({})).by(&bo).await.ok()["room"]);
    tablet.expect("start", "Ana: Your game has begun, and it is your turn").await;

    // A live clock has no turn pushes, a game against a bot was asked for, and a cancelled challenge is stale.
    visit(one, &live, &ana, "1").await;
    one.open_room(&ana, json!({"game": "kalah", "bot": 1})).await;
    let id = text(&one.post("/challenges", json!({"to": bo.id, "game": "sungka"})).by(&ana).await.ok()["id"]);
    one.api("DELETE", &format!("/challenges/{id}")).by(&ana).await.ok();
    assert_no_more(&service, &database).await;

    let slow = begun_game(one, [&ana, &bo], Value::Null).await;
    two.api("PUT", &format!("/me/blocks/{}", ana.id)).json(json!({"level": "block"})).by(&bo).await.ok();
    visit(one, &slow, &ana, "1").await;
    tablet.expect("turn", "Bo: Tira mo na").await;
    let landing_in_store = json!({"type": "move", "turn": 1, "move": "3"});
    two.post(&format!("/rooms/{slow}/commands"), landing_in_store).by(&bo).await.ok();
    tablet.expect("turn", "Bo: Tira mo na").await;
    visit(one, &slow, &ana, json!({"type": "offer", "kind": "draw"})).await;
    assert_no_more(&service, &database).await;
}

async fn whoever_accepts_a_slow_game_is_told_of_its_first_turn(database: Database) {
    let (service, nodes) = start(&database, &[]).await;
    let [one, two] = nodes.both();
    let [ana, bo] = [one.guest("Ana").await, one.guest("Bo").await];
    let id = text(&one.post("/challenges", json!({"to": bo.id, "game": "kalah", "seat": 1})).by(&ana).await.ok()["id"]);
    let phone = service.device_of(&bo, two).await;
    two.post(&format!("/challenges/{id}/accept"), json!({})).by(&bo).await.ok();
    phone.expect("start", "Your game has begun, and it is your turn").await;
}

async fn a_device_that_is_signed_out_holds_no_push_back(database: Database) {
    let (service, nodes) = start(&database, &["--heartbeat", "3s"]).await;
    let [one, two] = nodes.both();
    let [ana, bo] = [one.guest("Ana").await, one.guest("Bo").await];
    let room = begun_game(one, [&ana, &bo], Value::Null).await;
    let mut lost_phone = two.join(&room, &bo).await;
    let account = one.post("/accounts", json!({"name": "Bo", "password": "correct horse"})).by(&bo).await.ok();
    let phone = service.device_of(&Guest::from_session(&account), one).await;

    assert_eq!(lost_phone.until(|frame| frame["type"] == "error").await["code"], "unauthorized");
    visit(one, &room, &ana, "1").await;
    phone.expect("turn", "Your turn").await;
}

async fn a_socket_holds_a_push_back_until_it_answers_or_dies(database: Database) {
    let (service, nodes) = start(&database, &["--heartbeat", "3s"]).await;
    let [one, two] = nodes.both();
    let [ana, bo] = [one.guest("Ana").await, one.guest("Bo").await];
    let [watched, locked] =
        [begun_game(one, [&ana, &bo], Value::Null).await, begun_game(one, [&ana, &bo], Value::Null).await];
    let phone = service.device_of(&bo, one).await;

    // A socket answers pings only while it is read.
    let mut awake = two.join(&watched, &bo).await;
    let _asleep = two.join(&locked, &bo).await;
    let checks = async {
        visit(one, &watched, &ana, "1").await;
        visit(one, &locked, &ana, "1").await;
        assert_eq!(phone.expect("turn", "Your turn").await["room"], locked);
        assert_eq!(two.metric("slow_sockets_total").await, 1.0, "the push came while the socket was open");
        assert_no_more(&service, &database).await;
    };
    tokio::select! {
        () = checks => {}
        _ = awake.until(|_| false) => {}
    }
}

async fn a_part_holds_a_push_back_until_it_is_closed(database: Database) {
    let (service, nodes) = start(&database, &[]).await;
    let [one, two] = nodes.both();
    let [ana, bo] = [one.guest("Ana").await, one.guest("Bo").await];
    let [watched, left] =
        [begun_game(one, [&ana, &bo], Value::Null).await, begun_game(one, [&ana, &bo], Value::Null).await];
    let phone = service.device_of(&bo, one).await;

    let mut shared = two.shared_socket().await;
    shared.join(1, &watched, &bo).await;
    shared.join(2, &left, &bo).await;
    shared.send(2, json!({"type": "close"})).await;
    shared.hear(2, "closed").await;
    let checks = async {
        visit(one, &watched, &ana, "1").await;
        visit(one, &left, &ana, "1").await;
        assert_eq!(phone.expect("turn", "Your turn").await["room"], left);
        assert_no_more(&service, &database).await;
    };
    tokio::select! {
        () = checks => {}
        _ = shared.socket.until(|_| false) => {}
    }
}

async fn a_reminder_comes_before_each_kind_of_deadline(database: Database) {
    let (service, nodes) = start(&database, &["--expire-games", "16s"]).await;
    let [one, two] = nodes.both();
    let [ana, bo] = [one.guest("Ana").await, one.guest("Bo").await];
    let untimed = begun_game(one, [&ana, &bo], Value::Null).await;
    let daily = begun_game(one, [&ana, &bo], json!({"days_per_move": 1})).await;
    let phone = service.device_of(&ana, two).await;

    let minutes_to_reminder = async || {
        let room = database.id(&daily);
        let since = format!("(SELECT max(at) FROM events WHERE room = {room})");
        let reminder = format!("FROM pushes WHERE subject = {room} AND kind = 'reminder'");
        database.number(&format!("SELECT (due_at - {since}) / 60000 {reminder}")).await
    };
    assert_eq!(minutes_to_reminder().await, 18 * 60, "for a first move");
    visit(one, &daily, &ana, "1").await;
    visit(two, &daily, &bo, "1").await;
    phone.expect("turn", "Your turn").await;
    assert_eq!(minutes_to_reminder().await, 18 * 60, "for a running clock");

    assert_eq!(phone.expect("reminder", "About 1 minute left to move").await["room"], untimed);
    phone.expect("end", "The game was called off").await;
    assert_no_more(&service, &database).await;
}
