use serde_json::json;

use super::{Nodes, PASSWORD, text};
use crate::support::{Database, Guest, Server};

on_both_databases!(
    a_guest_who_registers_keeps_their_games,
    names_that_look_alike_are_one_name,
    a_revoked_token_stops_working_everywhere,
    deleting_leaves_the_opponent_a_whole_and_anonymous_history,
    a_bot_has_one_revocable_token,
);

async fn a_guest_who_registers_keeps_their_games(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let mut table = here.table(json!({"game": "kalah"})).await;
    table.act(1, json!({"type": "resign"})).await;
    let guest = &table.guests[0];
    assert_eq!(there.get("/me").by(guest).await.ok(), json!({"id": guest.id, "name": "Ana"}));

    let answer = here.post("/accounts", json!({"name": " Anabel ", "password": PASSWORD})).by(guest).await;
    assert_eq!(answer.status, 201);
    assert_eq!(answer.json["player"], json!({"id": guest.id, "name": "Anabel", "account": "person"}));
    let account = Guest::from_session(&answer.json);
    assert_eq!(here.get("/me").by(guest).await.status, 401);
    there.comes_to_refuse(guest, 401).await;
    let matches = there.get(&format!("/matches?player={}", guest.id)).by(&account).await.ok();
    assert_eq!(
        matches["matches"][0]["players"],
        json!([answer.json["player"], {"id": table.guests[1].id, "name": "Bo"}])
    );

    let again = here.post("/accounts", json!({"name": "Other", "password": PASSWORD})).by(&account).await;
    again.assert_refused(403, "forbidden", "already");
    let stored = database.dump().await + &here.log();
    assert!(stored.contains("$argon2id$") && !stored.contains(PASSWORD) && !stored.contains(&account.token));
}

async fn names_that_look_alike_are_one_name(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let register = |server: &Server, name: &str| server.post("/accounts", json!({"name": name, "password": PASSWORD}));
    let (first, second) =
        tokio::join!(register(here, "José Weiß").into_future(), register(there, "José Weiß").into_future());
    assert_eq!([first.status.min(second.status), first.status.max(second.status)], [201, 409]);

    let (guest, other) = (here.guest("Guest").await, here.account("Other").await);
    for name in ["JOSÉ WEISS", "Jose\u{301} weiß", " José \u{a0} Weiß", "Ｊosé Weiß", "Jo\u{200b}sé Weiß\u{fe0f}"]
    {
        there.post("/guests", json!({"name": name})).await.assert_refused(409, "name_taken", "belongs to an account");
        for player in [&guest, &other] {
            assert_eq!(there.api("PATCH", "/me").json(json!({"name": name})).by(player).await.status, 409, "{name}");
        }
        let session = there.post("/sessions", json!({"name": name, "password": PASSWORD})).await.ok();
        assert_eq!(session["player"]["name"], "José Weiß");
    }
    assert_eq!(register(here, "JOSÉ WEISS").by(&guest).await.status, 409);
    assert_eq!(here.get("/me").by(&guest).await.ok()["name"], "Guest");
    for (name, cause) in
        [("\u{200b} ", "needs a name"), ("bot 3", "gives out"), ("ANONYMOUS", "gives out"), ("a\nb", "control")]
    {
        register(here, name).await.assert_refused(400, "bad_request", cause);
    }
    here.post("/accounts", json!({"name": "Short", "password": "1234567"})).await.assert_refused(
        400,
        "bad_request",
        "8 to 256",
    );

    there.api("PATCH", "/me").by(&other).await.assert_refused(400, "bad_request", "missing field `name`");
    there.api("PATCH", "/me").json(json!({"name": "Jose Weiss"})).by(&other).await.ok();
    here.guest("Other").await;
    let found = here.get("/players?name=JOS").await.ok();
    assert_eq!([0, 1].map(|index| text(&found["players"][index]["name"])), ["Jose Weiss", "José Weiß"]);
}

async fn a_revoked_token_stops_working_everywhere(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let sign_in = |password: &str| here.post("/sessions", json!({"name": "ana", "password": password}));
    let laptop = here.account("Ana").await;
    let phone = Guest::from_session(&sign_in(PASSWORD).header("user-agent", "Phone/1").await.ok());
    let mut table = there.table_for([phone.clone(), there.guest("Bo").await], json!({"game": "kalah"})).await;
    let mut events = there.listen(&phone, None).await;

    let devices = here.get("/me/devices").by(&laptop).await.ok()["devices"].clone();
    assert_eq!(
        [&devices[0]["user_agent"], &devices[0]["current"], &devices[1]["current"]],
        [&json!("Phone/1"), &json!(false), &json!(true)]
    );
    assert_eq!(here.api("DELETE", &format!("/me/devices/{}", text(&devices[0]["id"]))).by(&laptop).await.status, 204);
    there.comes_to_refuse(&phone, 401).await;
    table.sockets[0].assert_refuses(json!({"type": "resign"}), "unauthorized", "token").await;
    table.sockets[1].send(json!({"type": "resign"})).await;
    assert_eq!(events.next().await["code"], "unauthorized");

    let tablet = Guest::from_session(&sign_in(PASSWORD).await.ok());
    let code = there.post("/me/codes", json!({})).by(&tablet).await.ok()["code"].clone();
    let change = |old: &str| here.api("PUT", "/me/password").json(json!({"password": old, "new_password": "pässword"}));
    change("a guess").by(&laptop).await.assert_refused(403, "forbidden", "wrong");
    change(PASSWORD).by(&laptop).await.ok();
    there.comes_to_refuse(&tablet, 401).await;
    there.get("/me").by(&laptop).await.ok();
    assert_eq!(here.post("/sessions", json!({"code": code})).await.status, 401);
    sign_in(PASSWORD).await.assert_refused(401, "unauthorized", "wrong");
    sign_in("pa\u{308}ssword").await.ok();
}

#[tokio::test]
async fn guessing_is_throttled_without_locking_out_the_owner_or_the_class() {
    let server = Server::start(&Database::sqlite()).await;
    let key = server.post("/accounts", json!({"name": "Ana", "password": PASSWORD})).await.ok()["device_key"].clone();
    server.account("Bo").await;
    let guess = || server.post("/sessions", json!({"name": "ANA", "password": "a guess", "device_key": "made up"}));
    let answers = futures_util::future::join_all((0..20).map(|_| guess().into_future())).await;
    let count = |status| answers.iter().filter(|answer| answer.status == status).count();
    assert!((10..=12).contains(&count(401)) && count(401) + count(429) == 20, "{answers:?}");
    // More than the address may have checked: those that are refused must cost it nothing.
    for _ in 0..1100 {
        guess().await;
    }
    server.post("/sessions", json!({"name": "Ana", "password": PASSWORD, "device_key": key})).await.ok();
    server.post("/sessions", json!({"name": "Bo", "password": PASSWORD})).await.ok();
}

async fn deleting_leaves_the_opponent_a_whole_and_anonymous_history(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo) = (server.account("Ana").await, server.account("Bo").await);
    let bot = server.bot_account(&ana, "Anabot").await;
    let won = server.rated_win(&ana, &bo).await;
    let mut running = server.table_for([ana.clone(), bo.clone()], json!({"game": "kalah", "rated": true})).await;
    running.play(0, "1").await;
    running.play(1, "1").await;
    let chat = format!("/rooms/{}/chat", running.id);
    for line in ["one", "two"] {
        server.post(&chat, json!({"text": line})).by(&ana).await.ok();
    }

    let data = server.get("/me/export").by(&ana).await.ok();
    assert_eq!(data["profile"]["player"]["name"], "Ana");
    assert_eq!([&data["matches"][0]["id"], &data["rating_changes"][0]["match"]], [&json!(won.id); 2]);
    assert_eq!((&data["chat"][1]["room"], &data["bots"][0]["player"]["id"]), (&json!(running.id), &json!(bot.id)));

    let delete = |body| server.api("DELETE", "/me").json(body).by(&ana);
    delete(json!({})).await.assert_refused(400, "bad_request", "password");
    delete(json!({"password": "a guess"})).await.assert_refused(403, "forbidden", "wrong");
    assert_eq!(delete(json!({"password": PASSWORD})).await.status, 204);
    for gone in [&ana, &bot] {
        assert_eq!(server.get("/me").by(gone).await.status, 401);
        assert_eq!(server.get(&format!("/players/{}", gone.id)).await.status, 404);
    }
    let kept = server.get(&format!("/matches/{}", running.id)).await.ok();
    assert_eq!(kept["players"][0], json!({"id": ana.id, "name": "Anonymous"}));
    assert_eq!(
        (&kept["result"], kept["moves"].as_array().unwrap().len()),
        (&json!({"winner": 1, "reason": "resignation"}), 2)
    );
    let leaders = server.get("/leaderboards/kalah").await.ok()["leaders"].clone();
    assert_eq!((leaders.as_array().unwrap().len(), &leaders[0]["games"]), (1, &json!(2)));
    assert_eq!(server.get(&chat).by(&bo).await.ok()["lines"], json!([]));
    assert_ne!(server.account("Ana").await.id, ana.id);
}

async fn a_bot_has_one_revocable_token(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let owner = here.account("Ana").await;
    let bot = here.bot_account(&owner, "Sower").await;
    assert_eq!(there.get("/me").by(&bot).await.ok()["account"], "bot");
    assert_eq!(there.get(&format!("/players/{}", bot.id)).await.ok()["owner"]["name"], "Ana");
    assert_eq!(
        there.get("/players?account=bot").await.ok()["players"],
        json!([{"id": bot.id, "name": "Sower", "account": "bot"}])
    );
    // Nothing that a leaked token can do outlives its revocation.
    for (path, body) in [
        ("/me/codes", json!({})),
        ("/me/bots", json!({"name": "Child"})),
        ("/accounts", json!({"name": "Free", "password": PASSWORD})),
    ] {
        assert_eq!(there.post(path, body).by(&bot).await.status, 403, "{path}");
    }

    let token = format!("/me/bots/{}/token", bot.id);
    let renewed = Guest::from_session(&here.post(&token, json!({})).by(&owner).await.ok());
    there.comes_to_refuse(&bot, 401).await;
    there.get("/me").by(&renewed).await.ok();
    here.api("DELETE", &token).by(&owner).await.ok();
    there.comes_to_refuse(&renewed, 401).await;
    assert_eq!(here.get("/me/bots").by(&owner).await.ok()["bots"][0]["has_token"], false);
    here.api("DELETE", &format!("/me/bots/{}", bot.id)).by(&owner).await.ok();
    assert_eq!(here.get("/me/bots").by(&owner).await.ok()["bots"], json!([]));
}
