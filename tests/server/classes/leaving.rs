//! Pupils and teachers who leave, and classes that are deleted.

use serde_json::{Value, json};

use super::{Class, assert_cause, check_codes, column, cup_of, of_entrants, sign_in};
use crate::{
    players::{Nodes, PASSWORD},
    support::{Answer, Database, Guest, Server, eventually},
    tournaments::text,
};

on_both_databases!(
    the_name_on_the_list_is_the_teachers,
    deleting_a_class_erases_its_pupils,
    a_class_follows_its_last_teacher,
);

async fn register(server: &Server, pupil: &Guest, name: &str) -> Answer {
    server.post("/accounts", json!({"name": name, "password": PASSWORD})).by(pupil).await
}

async fn the_name_on_the_list_is_the_teachers(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let class = Class::create(one, &one.guest("Teacher").await, &["Ana", "Bo", "Cy"]).await;
    let cup = class.cup(one).await;
    let own = cup.ask(one, "POST", "/pupils", json!({"names": ["Di", "Ed"]})).await.ok();
    let cards = cup.ask(one, "POST", "/cards", json!({"players": column(&own["players"], "/id")})).await.ok();
    let own = Class::of(&class.teacher, &json!({"id": "", "pupils": cards["cards"]}));
    cup.start(one).await;
    cup.ask(one, "POST", "/finish", json!({})).await.ok();

    let [ana, bo] = [class.pupil(two, 0).await, class.pupil(two, 1).await];
    assert_cause(register(two, &ana, "Dragon").await, 403, "pupil_in_class");
    assert_cause(two.api("DELETE", "/me").by(&bo).await, 403, "pupil_in_class");
    class.ask(one, "PATCH", "", json!({"archived": true})).await.ok();
    let dragon = Guest::from_session(&register(two, &ana, "Dragon").await.ok());
    two.api("DELETE", "/me").by(&bo).await.ok();
    let tiger = Guest::from_session(&register(two, &own.pupil(two, 0).await, "Tiger").await.ok());
    two.api("DELETE", "/me").by(&own.pupil(two, 1).await).await.ok();
    assert_eq!(of_entrants(one, &cup, "/player/name").await, json!(["Ana", "Bo", "Cy", "Di", "Ed"]));
    assert_eq!(of_entrants(one, &cup, "/player/account").await, json!(vec![Value::Null; 5]));
    let shown = class.view(one).await;
    assert_eq!(column(&shown["pupils"], "/name"), ["Ana", "Bo", "Cy"]);
    assert_eq!(column(&shown["pupils"], "/status"), ["account", "deleted", "pupil"]);

    // The teacher has no hold on her account: no card, no sign-out and no new name.
    assert_eq!(check_codes(one, &class.teacher, &class.codes).await, json!([false, false, true]));
    assert_eq!(sign_in(one, &class.codes[0]).await.status, 401);
    assert_cause(class.ask(one, "POST", "/cards", json!({"players": [ana.id]})).await, 400, "pupil_inactive");
    let renewed = class.ask(one, "POST", "/cards", json!({"revoke": true})).await.ok();
    assert_eq!(column(&renewed["cards"], "/player/name"), ["Cy"]);
    let cy = Guest::from_session(&sign_in(two, &text(&renewed["cards"][0]["code"])).await.ok());
    class.ask_about(one, "PATCH", 0, json!({"name": "Ana R"})).await.ok();
    class.ask_about(one, "PATCH", 2, json!({"name": "Cyril"})).await.ok();
    class.ask_about(one, "DELETE", 0, json!({})).await.ok();
    assert_eq!(of_entrants(two, &cup, "/player/name").await, json!(["Ana R", "Bo", "Cyril", "Di", "Ed"]));
    assert_eq!(one.get("/me").by(&dragon).await.ok()["name"], "Dragon");
    eventually("his name", async || (two.get("/me").by(&cy).await.ok()["name"] == "Cyril").then_some(())).await;

    // The tournament's own pupils bring their kept names to a class, which gives them no card.
    let listed = one.get(&cup.path("/pupils")).by(&class.teacher).await.ok();
    assert_eq!(column(&listed["players"], "/name"), ["Di", "Ed"]);
    let room = two.open_room(&tiger, json!({"game": "kalah", "seat": 0})).await;
    two.join(&room, &dragon).await;
    let path = format!("/rooms/{room}/commands");
    two.post(&path, json!({"type": "resign"})).by(&tiger).await.ok();
    let taken = one.post("/classes", json!({"name": "7C", "tournament": cup.id})).by(&class.teacher).await.ok();
    assert_eq!(taken["pupils"], json!([]));
    assert_eq!(column(&Class::of(&class.teacher, &taken).view(two).await["pupils"], "/name"), ["Di", "Ed"]);
    // What she has played with her account is not the teacher's to see.
    let games = format!("/classes/{}/pupils/{}/matches", text(&taken["id"]), tiger.id);
    assert_eq!(one.get(&games).by(&class.teacher).await.ok()["matches"], json!([]));
    assert_eq!(one.get(&format!("/players/{}/totals", tiger.id)).await.ok()["games"][0]["losses"], 1);

    let export = one.get("/me/export").by(&class.teacher).await.ok();
    assert!(export["classes"].as_array().unwrap().iter().any(|class| class["removed"][0]["name"] == "Ana R"));
    assert_eq!(one.get("/me/export").by(&cy).await.ok()["pupil_of"]["listed_as"], "Cyril");
    class.ask(one, "DELETE", "", json!({})).await.ok();
    assert_eq!(
        of_entrants(two, &cup, "/player/name").await,
        json!(["Anonymous", "Anonymous", "Anonymous", "Di", "Ed"])
    );
    one.get("/me").by(&dragon).await.ok();
}

async fn deleting_a_class_erases_its_pupils(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let teacher = one.guest("Teacher").await;
    let asked = json!({"name": "7B", "names": ["Kid Ana", "Kid Bo", "Kid Cy", "Kid Di", "Moved"]});
    let created = one.post("/classes", asked).header("idempotency-key", "once").by(&teacher).await.ok();
    let class = Class::of(&teacher, &created);
    let other = Class::create(one, &teacher, &[]).await;
    let cup = class.cup(one).await;
    cup.start(one).await;
    let ana = class.pupil(two, 0).await;
    let paired = class.ask(one, "POST", "/games", json!({"game": "kalah", "players": class.pupils[..2]})).await.ok();
    let room = text(&paired["games"][0]["id"]);
    two.post(&format!("/rooms/{room}/chat"), json!({"phrase": "hello"})).by(&ana).await.ok();
    class.ask_about(one, "DELETE", 2, json!({})).await.ok();
    class.ask_about(one, "PATCH", 4, json!({"class": other.id})).await.ok();

    class.ask(one, "DELETE", &format!("/pupils/{}?erase=true", class.pupils[3]), json!({})).await.ok();
    assert_eq!(of_entrants(two, &cup, "/label").await, json!(["Kid Ana", "Kid Bo", "Kid Cy", "Anonymous", "Moved"]));

    class.ask(one, "DELETE", "", json!({})).await.ok();
    let unfinished = "SELECT count(*) FROM departures WHERE finished_at IS NULL";
    eventually("the departures", async || (database.number(unfinished).await == 0).then_some(())).await;
    assert_cause(two.get(&class.path("")).by(&teacher).await, 404, "no_such_class");
    eventually("her sign-out", async || (two.get("/me").by(&ana).await.status == 401).then_some(())).await;
    assert_eq!(sign_in(two, &class.codes[0]).await.status, 401);
    class.pupil(two, 4).await;
    let friendly = two.get(&format!("/matches/{room}")).await.ok();
    assert_eq!((&friendly["status"], &friendly["players"][0]["name"]), (&json!("finished"), &json!("Anonymous")));
    assert!(!two.get(&cup.path("")).await.text.contains("Kid"));
    // The moved pupil's name still keeps the tournament out of the list.
    assert_eq!(two.get("/tournaments").await.ok()["tournaments"], json!([]));
    for (rows, left) in [
        ("players WHERE name LIKE 'Kid%' OR kind = 'pupil'", 1),
        ("class_pupils", 1),
        ("class_cards", 1),
        ("idempotency_keys WHERE answer LIKE '%Kid%'", 0),
        ("chat", 0),
        ("rooms", 0),
        ("tournament_classes", 0),
    ] {
        assert_eq!(database.number(&format!("SELECT count(*) FROM {rows}")).await, left, "{rows}");
    }
}

async fn a_class_follows_its_last_teacher(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let guest = one.guest("Teacher").await;
    let mut class = Class::create(one, &guest, &["Ana"]).await;
    let [heir, colleague] = [two.account("Heir").await, two.account("Colleague").await];
    two.post("/me/merge", json!({"guest_token": guest.token})).by(&heir).await.ok();
    class.teacher = heir.clone();
    assert_eq!(column(&class.view(one).await["teachers"], "/name"), ["Heir"]);
    let cup = cup_of(one, &heir).await;
    cup.ask(one, "POST", "/entrants", json!({"class": class.id})).await.ok();

    // A banned teacher can't be left in charge, and a ban alone erases nothing.
    class.ask(one, "POST", "/teachers", json!({"name": "Colleague"})).await.ok();
    let host = async |action: &str| assert!(one.command(&["players", action, "Colleague"]).await.status.success());
    host("ban").await;
    assert_cause(class.ask(one, "DELETE", &format!("/teachers/{}", heir.id), json!({})).await, 403, "last_teacher");
    one.api("DELETE", "/me").json(json!({"password": PASSWORD})).by(&heir).await.ok();
    class.pupil(two, 0).await;
    host("unban").await;
    class.teacher = colleague;
    let is_back = async || (two.get("/me").by(&class.teacher).await.status == 200).then_some(());
    eventually("the ban to end", is_back).await;
    assert_eq!(column(&class.view(two).await["teachers"], "/name"), ["Colleague"]);

    two.api("DELETE", "/me").json(json!({"password": PASSWORD})).by(&class.teacher).await.ok();
    assert_eq!(sign_in(one, &class.codes[0]).await.status, 401);
    assert_eq!(of_entrants(one, &cup, "/label").await, json!(["Anonymous"]));
    assert_eq!(database.number("SELECT count(*) FROM classes").await, 0);
}
