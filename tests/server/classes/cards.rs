//! Cards that last, and who may print them.

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use super::{Class, assert_cause, check_codes, column, cup_of, of_entrants, sign_in};
use crate::{
    players::{Nodes, PASSWORD},
    specs::Spec,
    support::{Database, Guest, Server, eventually},
    tournaments::{Cup, text},
};

on_both_databases!(
    printing_adds_a_code_and_only_a_new_card_revokes,
    only_a_pupils_present_teachers_get_a_code,
    a_card_that_the_release_stored_works_and_joins_a_class,
);

/// A code, and its SHA-256 as the release stored it.
const RELEASED_CARD: (&str, &str) =
    ("7KQM-X2RD-94", "51dfe328803bc87994134205c7928d3647c26b0fdb94d5f5bd54c4fe7a278ee1");

async fn printing_adds_a_code_and_only_a_new_card_revokes(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let spec = Spec::of(one, "openapi").await;
    let teacher = one.guest("Teacher").await;
    let blank = one.post("/classes", json!({"name": "7B", "names": ["Ana", " "]})).by(&teacher).await;
    blank.assert_refused(400, "bad_request", "name 2: it is blank");

    // Two copies of one request race, on two nodes.
    let asked = json!({"name": "7B", "names": ["Li", "Ana", "Li"]});
    let create = async |server: &Server| {
        let answer = server.post("/classes", asked.clone()).header("idempotency-key", "once").by(&teacher).await;
        Class::of(&teacher, &spec.check("post", "/classes", answer))
    };
    let (class, again) = tokio::join!(create(one), create(two));
    assert_eq!((&class.id, &class.pupils), (&again.id, &again.pupils));
    let mine = two.get("/me/classes").by(&teacher).await.ok();
    assert_eq!(mine["classes"], json!([{"id": class.id, "name": "7B", "archived": false, "pupils": 3}]));

    let printed = class.ask(two, "POST", "/cards", json!({})).await.ok();
    let expires_at: jiff::Timestamp = text(&printed["expires_at"]).parse().unwrap();
    assert!(expires_at.duration_since(jiff::Timestamp::now()).as_hours() > 366 * 24);
    let anas = [class.codes[1].clone(), again.codes[1].clone(), text(&printed["cards"][1]["code"])];
    for code in &anas {
        assert_eq!(sign_in(two, code).await.ok()["player"]["id"], class.pupils[1]);
        assert!(!database.dump().await.contains(code) && !two.log().contains(code));
    }
    let shown = class.view(one).await;
    assert_eq!(column(&shown["pupils"], "/label"), ["Li (1)", "Ana", "Li (2)"]);
    assert_eq!([&shown["pupils"][0]["signed_in"], &shown["pupils"][1]["signed_in"]], [false, true]);
    assert_eq!(check_codes(one, &teacher, &anas).await, json!([true, true, true]));
    let ana = class.pupil(two, 1).await;
    assert_eq!(check_codes(one, &ana, &anas).await, json!([false, false, false]));
    assert_cause(two.post("/classes", json!({"name": "Mine"})).by(&ana).await, 403, "cannot_teach");

    let new = class.ask(one, "POST", "/cards", json!({"players": [ana.id], "revoke": true})).await.ok();
    let codes = [&anas[..], &[text(&new["cards"][0]["code"]), class.codes[0].clone()]].concat();
    assert_eq!(check_codes(two, &teacher, &codes).await, json!([false, false, false, true, true]));
    assert_eq!(sign_in(two, &anas[0]).await.status, 401);
    eventually("her sign-out", async || (two.get("/me").by(&ana).await.status == 401).then_some(())).await;
    assert_eq!(class.view(one).await["pupils"][1]["signed_in"], false);

    // At the limit on codes nothing is dropped, and a new card starts afresh.
    let hash = if database.is_postgres() { "uuid_send(gen_random_uuid())" } else { "randomblob(16)" };
    let more = format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 199) \
         INSERT INTO class_cards SELECT {hash}, player, expires_at FROM numbers, class_cards WHERE player = {}",
        database.id(&ana.id)
    );
    database.execute(&more).await;
    assert_cause(class.ask(one, "POST", "/cards", json!({})).await, 403, "too_many_codes");
    sign_in(one, &codes[3]).await.ok();
    let renewed = column(&class.ask(one, "POST", "/cards", json!({"revoke": true})).await.ok()["cards"], "/code");
    assert_eq!(check_codes(two, &teacher, &renewed).await, json!([true, true, true]));

    // No sign-in that races a revocation outlasts it.
    let sign_ins = join_all((0..8).map(|attempt| sign_in(nodes.both()[attempt % 2], &renewed[1])));
    let (_, revoked) = tokio::join!(sign_ins, class.ask(two, "POST", "/cards", json!({"revoke": true})));
    let renewed = column(&revoked.ok()["cards"], "/code");
    let tokens = format!("SELECT count(*) FROM tokens WHERE player = {}", database.id(&ana.id));
    assert_eq!(database.number(&tokens).await, 0);

    database.execute("UPDATE class_cards SET expires_at = 1").await;
    assert_eq!(check_codes(two, &teacher, &renewed).await, json!([false, false, false]));
    assert_eq!(sign_in(two, &renewed[0]).await.status, 401);
}

async fn only_a_pupils_present_teachers_get_a_code(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let [first, second] = [one.account("First").await, one.account("Second").await];
    let asked = json!({"name": "7B", "names": ["Ana", "Bo", "Cy"]});
    let create = || one.post("/classes", asked.clone()).header("idempotency-key", "once").by(&first);
    let class = Class::of(&first, &create().await.ok());
    let cup = class.cup(one).await;
    let card_in = async |cup: &Cup, by: &Guest, pupil: usize| {
        two.post(&cup.path("/cards"), json!({"players": [class.pupils[pupil]]})).by(by).await
    };
    assert_cause(class.ask(one, "POST", "/teachers", json!({"name": "Nobody"})).await, 404, "teacher_unknown");
    class.ask(one, "POST", "/teachers", json!({"name": "second"})).await.ok();

    // The tournament's route replaces a class's card, for whoever teaches the pupil.
    let codes = [class.codes[0].clone(), text(&card_in(&cup, &second, 0).await.ok()["cards"][0]["code"])];
    assert_eq!(check_codes(one, &first, &codes).await, json!([false, true]));

    // A moved pupil keeps their card, and their old teacher gets no other: by no route, and by no repeated request.
    let other = Class::create(two, &second, &[]).await;
    let move_bo = json!({"class": other.id});
    assert_cause(class.ask_about(one, "PATCH", 1, move_bo.clone()).await, 403, "teacher_only");
    let bo = class.path(&format!("/pupils/{}", class.pupils[1]));
    for server in [one, two] {
        server.api("PATCH", &bo).json(move_bo.clone()).by(&second).await.ok();
    }
    assert_cause(class.ask(one, "POST", "/cards", json!({"players": [class.pupils[1]]})).await, 404, "not_in_class");
    assert_cause(card_in(&cup, &first, 1).await, 403, "teacher_only");
    assert_eq!(column(&create().await.ok()["pupils"], "/player/name"), ["Ana", "Cy"]);
    let take = json!({"name": "Mine", "tournament": cup.id});
    assert_cause(one.post("/classes", take).by(&first).await, 400, "no_classless_pupils");
    assert_eq!(check_codes(one, &first, &class.codes[1..]).await, json!([false, true]));
    let bo = class.pupil(two, 1).await;
    assert_eq!(two.get("/me/class").by(&bo).await.ok()["class"]["id"], other.id);

    // A removed pupil has no card.
    class.ask_about(one, "DELETE", 2, json!({})).await.ok();
    assert_eq!(sign_in(two, &class.codes[2]).await.status, 401);
    assert_cause(card_in(&cup, &first, 2).await, 403, "teacher_only");
    assert_eq!(column(&class.view(one).await["removed"], "/name"), ["Cy"]);
    class.ask_about(one, "PATCH", 2, json!({"class": class.id})).await.ok();
    card_in(&cup, &first, 2).await.ok();

    // A former teacher gets no code, not even through the tournament that they made.
    two.api("DELETE", &class.path(&format!("/teachers/{}", first.id))).by(&second).await.ok();
    assert_cause(class.ask(one, "POST", "/cards", json!({})).await, 403, "teacher_only");
    assert_cause(card_in(&cup, &first, 0).await, 403, "organiser_only");
    assert_cause(create().await, 403, "teacher_only");
    let new_cup = cup_of(one, &first).await;
    assert_cause(new_cup.ask(one, "POST", "/entrants", json!({"class": class.id})).await, 403, "teacher_only");
    assert_eq!(check_codes(one, &first, &codes).await, json!([false, false]));
    assert_eq!(check_codes(one, &second, &codes).await, json!([false, true]));
    let leave = two.api("DELETE", &class.path(&format!("/teachers/{}", second.id))).by(&second);
    assert_cause(leave.await, 403, "last_teacher");
}

async fn a_card_that_the_release_stored_works_and_joins_a_class(database: Database) {
    let (code, hash) = RELEASED_CARD;
    let hash = if database.is_postgres() { format!("'\\x{hash}'") } else { format!("x'{hash}'") };
    let tomorrow = jiff::Timestamp::now().as_millisecond() + 86_400_000;
    database.load_format(1).await;
    database.execute(&format!("UPDATE cards SET hash = {hash}, expires_at = {tomorrow}")).await;
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let teacher = Guest::from_session(&one.post("/sessions", json!({"name": "Cy", "password": PASSWORD})).await.ok());
    let cup = Cup { id: "019090fb-99e8-7198-ba66-2abf00280358".to_owned(), organiser: teacher.clone() };
    let jose = Guest::from_session(&sign_in(two, code).await.ok());
    assert_eq!(two.get("/me/class").by(&jose).await.ok()["class"], Value::Null);
    assert_eq!(check_codes(one, &teacher, &[code.to_owned()]).await, json!([true]));

    let take = json!({"name": "7B", "tournament": cup.id});
    assert_cause(one.post("/classes", take.clone()).by(&one.guest("Other").await).await, 403, "organiser_only");
    let create = async |server: &Server| {
        let answer = server.post("/classes", take.clone()).header("idempotency-key", "once").by(&teacher).await;
        Class::of(&teacher, &answer.ok())
    };
    let (class, again) = tokio::join!(create(one), create(two));
    assert_eq!((&class.id, &class.pupils[..]), (&again.id, std::slice::from_ref(&jose.id)));
    let shown = class.view(two).await;
    assert_eq!((&shown["pupils"][0]["signed_in"], &shown["tournaments"][0]["id"]), (&json!(true), &json!(cup.id)));
    assert_eq!(of_entrants(two, &cup, "/signed_in").await, json!([true, false]));
    assert_eq!(two.get("/me/class").by(&jose).await.ok()["class"]["id"], class.id);

    // It now lasts as a class's card does, and outlasts its tournament.
    assert_eq!(database.number(&format!("SELECT count(*) FROM class_cards WHERE expires_at <= {tomorrow}")).await, 0);
    cup.ask(one, "DELETE", "", json!({})).await.ok();
    assert_eq!(sign_in(two, code).await.ok()["player"]["id"], jose.id);
    class.ask(one, "POST", "/cards", json!({"revoke": true})).await.ok();
    assert_eq!(sign_in(two, code).await.status, 401);
}

/// What should be so of three teachers, two classes and three pupils.
struct Model {
    teaches: [[bool; 3]; 2],
    class_of: [usize; 3],
    is_removed: [bool; 3],
    /// Every code so far, with its pupil and whether it is good.
    codes: Vec<(String, usize, bool)>,
}

impl Model {
    fn revoke(&mut self, pupil: usize) {
        self.codes.iter_mut().for_each(|(_, owner, is_good)| *is_good &= *owner != pupil);
    }
}

#[tokio::test]
async fn codes_follow_every_change_of_teachers_and_classes() {
    let server = &Server::start(&Database::sqlite()).await;
    let teachers = [server.account("T0").await, server.account("T1").await, server.account("T2").await];
    let classes =
        [Class::create(server, &teachers[0], &["A", "B", "C"]).await, Class::create(server, &teachers[1], &[]).await];
    let pupils = &classes[0].pupils;
    let mut model = Model {
        teaches: [[true, false, false], [false, true, false]],
        class_of: [0; 3],
        is_removed: [false; 3],
        codes: classes[0].codes.iter().zip(0..).map(|(code, pupil)| (code.clone(), pupil, true)).collect(),
    };
    let mut rng = StdRng::seed_from_u64(1);
    for step in 0..120 {
        let [by, other, pupil] = [(); 3].map(|()| rng.random_range(0..3));
        let [at, to] = [(); 2].map(|()| rng.random_range(0..2));
        let call = |method: &str, rest: String, body: Value| {
            server.api(method, &classes[at].path(&rest)).json(body).by(&teachers[by])
        };
        let teaches = model.teaches[at][by];
        let is_listed = model.class_of[pupil] == at;
        let of_pupil = format!("/pupils/{}", pupils[pupil]);
        let (answer, is_allowed) = match rng.random_range(0..10) {
            0..2 => {
                model.teaches[at][other] |= teaches;
                (call("POST", "/teachers".into(), json!({"name": format!("T{other}")})).await, teaches)
            }
            2 => {
                let is_allowed = teaches && (0..3).any(|left| left != other && model.teaches[at][left]);
                model.teaches[at][other] &= !is_allowed;
                (call("DELETE", format!("/teachers/{}", teachers[other].id), json!({})).await, is_allowed)
            }
            3..5 => {
                let is_allowed = teaches && model.teaches[to][by] && (is_listed || model.class_of[pupil] == to);
                if is_allowed {
                    model.class_of[pupil] = to;
                    model.is_removed[pupil] = false;
                }
                (call("PATCH", of_pupil, json!({"class": classes[to].id})).await, is_allowed)
            }
            5 => {
                if teaches && is_listed {
                    model.is_removed[pupil] = true;
                    model.revoke(pupil);
                }
                (call("DELETE", of_pupil, json!({})).await, teaches && is_listed)
            }
            kind => {
                let revoke = kind == 6;
                let is_allowed = teaches && is_listed && !model.is_removed[pupil];
                let answer = call("POST", "/cards".into(), json!({"players": [pupils[pupil]], "revoke": revoke})).await;
                if is_allowed && revoke {
                    model.revoke(pupil);
                }
                model.codes.extend(answer.json["cards"][0]["code"].as_str().map(|code| (code.to_owned(), pupil, true)));
                (answer, is_allowed)
            }
        };
        assert_eq!((answer.status < 300, answer.status < 500), (is_allowed, true), "step {step}: {}", answer.text);
        let codes = Vec::from_iter(model.codes.iter().map(|(code, ..)| code.clone()));
        let good = model.codes.iter().map(|(_, pupil, good)| *good && model.teaches[model.class_of[*pupil]][other]);
        assert_eq!(check_codes(server, &teachers[other], &codes).await, Value::from_iter(good), "step {step}");
    }
    assert!(model.codes.len() > 8, "only {} codes were printed", model.codes.len());
    for (code, _, is_good) in &model.codes {
        assert_eq!(sign_in(server, code).await.status == 201, *is_good);
    }
}
