//! A class in tournaments, and where its cards lead.

use serde_json::{Value, json};

use super::{Class, assert_cause, column, cup_of, of_entrants};
use crate::{
    players::Nodes,
    specs::Spec,
    support::{Database, Guest, Server},
    tournaments::{list, text},
};

on_both_databases!(
    a_class_is_entered_once_and_its_teachers_run_it,
    a_card_leads_to_what_the_class_does_now,
    a_tournament_stays_with_its_class,
);

async fn a_class_is_entered_once_and_its_teachers_run_it(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let spec = Spec::of(one, "openapi").await;
    let class = Class::create(one, &one.guest("Teacher").await, &["Ana", "Bo", "Cy"]).await;
    let colleague = two.account("Colleague").await;
    let cup = cup_of(one, &class.teacher).await;
    let listed = async || column(&two.get("/tournaments").await.ok()["tournaments"], "/id");
    assert_eq!(listed().await, [cup.id.as_str()]);

    let enter =
        async |absent: &[String]| cup.ask(one, "POST", "/entrants", json!({"class": class.id, "absent": absent})).await;
    assert_cause(enter(std::slice::from_ref(&colleague.id)).await, 404, "not_in_class");
    let entered = spec.check("post", "/tournaments/{id}/entrants", enter(&class.pupils[2..]).await);
    assert_eq!(entered["added"], json!(class.pupils));
    assert_eq!(of_entrants(two, &cup, "/withdrawn").await, json!([false, false, true]));

    // Entering it again adds the newcomers alone. One of them has entered herself, and is not entered twice.
    let added = class.ask(two, "POST", "/pupils", json!({"names": ["Di", "Ed"]})).await.ok();
    let added = Class::of(&class.teacher, &added);
    let di = added.pupil(two, 0).await;
    two.post(&cup.path("/entrants"), json!({})).by(&di).await.ok();
    let again = cup.ask(one, "POST", "/entrants", json!({"class": class.id})).await.ok();
    assert_eq!(again["added"], json!(added.pupils[1..]));
    assert_eq!(of_entrants(two, &cup, "/withdrawn").await, json!([false, false, true, false, false]));
    for (absent, withdrawn) in [(0, [true, false, false, false, false]), (2, [false, false, true, false, false])] {
        enter(&class.pupils[absent..=absent]).await.ok();
        assert_eq!(of_entrants(two, &cup, "/withdrawn").await, json!(withdrawn));
    }
    assert_eq!(of_entrants(two, &cup, "/signed_in").await, json!([false, false, false, true, false]));
    assert_eq!(of_entrants(two, &cup, "/kind").await, json!(vec!["pupil"; 5]));

    // It is the class's own until the teacher opens play.
    let outsider = two.guest("Ana").await;
    let intrude = || two.post(&cup.path("/entrants"), json!({})).by(&outsider);
    assert_cause(intrude().await, 403, "tournament_for_class");
    assert!(listed().await.is_empty());
    let strangers = cup_of(two, &outsider).await;
    assert_cause(two.post(&strangers.path("/entrants"), json!({})).by(&di).await, 403, "class_only");
    class.ask(one, "PATCH", "", json!({"open_play": true, "name": "8B"})).await.ok();
    assert!(listed().await.contains(&cup.id));
    intrude().await.ok();

    let bring_in =
        |pupil: usize| two.post(&cup.path("/entrants"), json!({"player": class.pupils[pupil]})).by(&colleague);
    assert_cause(bring_in(2).await, 403, "organiser_only");
    class.ask(one, "POST", "/teachers", json!({"name": "Colleague"})).await.ok();
    bring_in(2).await.ok();
    let shown = two.get(&cup.path("")).await.ok();
    assert_eq!(shown["classes"], json!([{"id": class.id, "name": "8B", "open_play": true}]));
    assert_eq!(shown["co_organisers"], json!([colleague.id]));
    assert_eq!(two.get("/me/tournaments").by(&colleague).await.ok()["tournaments"][0]["id"], cup.id);

    // A pupil who leaves the class is withdrawn for good, and the organiser's own leaving doesn't cancel it.
    let other = Class::create(one, &class.teacher, &[]).await;
    class.ask_about(one, "DELETE", 0, json!({})).await.ok();
    class.ask_about(one, "PATCH", 1, json!({"class": other.id})).await.ok();
    assert_eq!(of_entrants(two, &cup, "/withdrawn").await, json!([true, true, false, false, false, false]));
    assert_cause(bring_in(0).await, 403, "not_in_class");
    assert_cause(bring_in(1).await, 403, "not_in_class");
    one.api("DELETE", "/me").by(&class.teacher).await.ok();
    let started = two.post(&cup.path("/start"), json!({})).by(&colleague).await.ok();
    assert_eq!((list(&started["games"]).len(), &started["manual_rounds"]), (2, &json!(true)));

    two.api("PATCH", &class.path("")).json(json!({"archived": true})).by(&colleague).await.ok();
    for (path, body) in [
        (cup.path("/entrants"), json!({"class": class.id})),
        (class.path("/pupils"), json!({"names": ["Fay"]})),
        (class.path("/games"), json!({"game": "kalah"})),
    ] {
        assert_cause(one.post(&path, body).by(&colleague).await, 403, "class_archived");
    }
}

async fn a_card_leads_to_what_the_class_does_now(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let spec = Spec::of(one, "openapi").await;
    let class = Class::create(one, &one.guest("Teacher").await, &["Ana", "Bo"]).await;
    let ana = class.pupil(two, 0).await;
    let shown = spec.check("get", "/me/class", two.get("/me/class").by(&ana).await);
    assert_eq!(
        (&shown["class"]["chat"], column(&shown["classmates"], "/name")),
        (&json!("phrases"), vec!["Bo".into()])
    );
    let now = async |pupil: &Guest| {
        let now = two.get("/me/class?classmates=false").by(pupil).await.ok();
        [now["tournament"]["id"].clone(), now["room"].clone()]
    };
    two.open_room(&ana, json!({"game": "kalah", "bot": 1})).await;
    assert_eq!(now(&ana).await, [Value::Null, Value::Null]);

    // One that is set for tomorrow is not for now, and one that runs goes before a newer one that is open.
    let tomorrow = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24);
    let later = class.cup(one).await;
    later.ask(one, "PATCH", "", json!({"starts_at": tomorrow.to_string()})).await.ok();
    later.ask(one, "DELETE", &format!("/entrants/{}", class.pupils[1]), json!({})).await.ok();
    assert_eq!(now(&ana).await, [Value::Null, Value::Null]);
    let [first, second] = [class.cup(one).await, class.cup(one).await];
    assert_eq!(now(&ana).await, [json!(second.id), Value::Null]);
    let added = Class::of(&class.teacher, &class.ask(one, "POST", "/pupils", json!({"names": ["Late"]})).await.ok());
    assert_eq!(now(&added.pupil(two, 0).await).await, [json!(second.id), Value::Null]);
    added.ask_about(one, "DELETE", 0, json!({})).await.ok();
    let board = first.start(one).await["games"][0]["id"].clone();
    let friendly = class.ask(one, "POST", "/games", json!({"game": "kalah"})).await.ok()["games"][0]["id"].clone();
    assert_eq!(now(&ana).await, [json!(first.id), board]);

    // What was left running in an earlier lesson gives way.
    database.execute("UPDATE events SET at = at - 3600000 WHERE room IN (SELECT room FROM tournament_boards)").await;
    database.execute("UPDATE tournaments SET changed_at = 0").await;
    assert_eq!(now(&ana).await, [json!(second.id), friendly]);

    let cup = cup_of(one, &class.teacher).await;
    let listed = cup.ask(one, "POST", "/pupils", json!({"names": ["Cy"]})).await.ok();
    let cards = cup.ask(one, "POST", "/cards", json!({"players": [listed["players"][0]["id"]]})).await.ok();
    let cy = Guest::from_session(&super::sign_in(two, &text(&cards["cards"][0]["code"])).await.ok());
    assert_eq!(now(&cy).await, [json!(cup.id), Value::Null]);
}

async fn a_tournament_stays_with_its_class(database: Database) {
    let server = Server::start(&database).await;
    let class = Class::create(&server, &server.guest("Teacher").await, &["Ana"]).await;
    let colleague = server.account("Colleague").await;
    class.ask(&server, "POST", "/teachers", json!({"name": "Colleague"})).await.ok();
    let cup = cup_of(&server, &colleague).await;
    cup.ask(&server, "POST", "/entrants", json!({"class": class.id, "absent": class.pupils})).await.ok();
    cup.ask(&server, "POST", "/entrants", json!({})).await.ok();
    cup.ask(&server, "POST", "/entrants", json!({"bot": 1})).await.ok();
    let room = text(&cup.start(&server).await["games"][0]["id"]);
    // No pupil plays in it, but it would lead a stranger to their names.
    assert_eq!(server.get("/rooms").await.ok()["rooms"], json!([]));

    class.ask(&server, "DELETE", &format!("/teachers/{}", colleague.id), json!({})).await.ok();
    assert_cause(cup.ask(&server, "DELETE", "", json!({})).await, 403, "organiser_only");
    assert_eq!(server.get(&cup.path("")).await.ok()["organiser"]["id"], class.teacher.id);
    server.api("DELETE", &cup.path("")).by(&class.teacher).await.ok();
    assert_eq!(server.get(&format!("/rooms/{room}/chat")).await.ok()["mode"], "off");
}
