//! Finding, renaming, banning and deleting players, and resetting a password.

use serde_json::{Value, json};

use crate::{
    players::{Nodes, PASSWORD, text},
    support::{Database, Guest, Server, eventually},
};

on_both_databases!(
    players_are_found_by_name_id_and_group,
    a_forced_name_sticks_until_it_is_unlocked,
    a_ban_clears_what_is_open_on_every_node,
    a_forced_name_reaches_a_former_pupil_in_the_standings,
    a_bot_that_was_banned_alone_stays_banned,
    deleting_a_banned_player_keeps_their_tournaments_unlisted,
    an_administrator_resets_a_password_and_deletes_a_pupil,
);

fn names(list: &Value) -> Vec<String> {
    list["players"].as_array().unwrap().iter().map(|each| text(&each["player"]["name"])).collect()
}

/// The path of a new class, and its one pupil.
async fn class_of_one(server: &Server, teacher: &Guest, name: &str) -> (String, Guest) {
    let class = server.post("/classes", json!({"name": "7B", "names": [name]})).by(teacher).await.ok();
    let session = server.post("/sessions", json!({"code": class["pupils"][0]["code"]})).await.ok();
    (format!("/classes/{}", text(&class["id"])), Guest::from_session(&session))
}

async fn players_are_found_by_name_id_and_group(database: Database) {
    let server = Server::start(&database).await;
    let (host, moderator) = (server.administrator().await, server.moderator().await);
    let rude = server.guest("100% GRÖẞE").await;
    let (_, pupil) = class_of_one(&server, &host, "Größe Li").await;
    server.act_on(&rude, "PUT /ban", json!({}), &moderator).await.ok();
    let find = async |query: &str, by: &Guest| server.get(&format!("/admin/players?{query}")).by(by).await.ok();

    let first = find("limit=3", &host).await;
    assert_eq!(names(&first), ["Größe Li", "100% GRÖẞE", "Moderator"]);
    let second = find(&format!("limit=3&cursor={}", text(&first["next"])), &host).await;
    assert_eq!((names(&second), &second["next"]), (vec!["Host".to_owned()], &Value::Null));
    assert_eq!(names(&find("only=staff", &moderator).await), ["Moderator", "Host"]);
    assert_eq!(names(&find("only=banned", &moderator).await), ["100% GRÖẞE"]);
    assert_eq!(names(&find("search=%25", &host).await), ["100% GRÖẞE"]);
    assert_eq!(names(&find("search=grösse", &host).await), ["Größe Li", "100% GRÖẞE"]);
    assert_eq!(names(&find("search=grösse", &moderator).await), ["100% GRÖẞE"]);
    assert_eq!(find(&format!("search={}", pupil.id), &moderator).await["exact"]["kind"], "pupil");

    // More newcomers than one page of a search reads.
    let id = if database.is_postgres() { "gen_random_uuid()" } else { "randomblob(16)" };
    let crowd = format!(
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000) \
         INSERT INTO players (id, name, kind, created_at) \
         SELECT {id}, 'x', 'guest', i + (SELECT max(created_at) FROM players) FROM n"
    );
    database.execute(&crowd).await;
    let first = find("search=host", &host).await;
    assert_eq!((names(&first).len(), &first["exact"]["role"]), (0, &json!("administrator")));
    assert_eq!(names(&find(&format!("search=host&cursor={}", text(&first["next"])), &host).await), ["Host"]);
}

async fn a_forced_name_sticks_until_it_is_unlocked(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (moderator, ana, guest) = (here.moderator().await, there.account("Ana").await, there.guest("Rude").await);
    let bot = there.bot_account(&ana, "Rudebot").await;
    let (class, pupil) = class_of_one(there, &ana, "Rude too").await;
    let rename = async |player: &Guest, name: &str| match player.id == pupil.id {
        true => there.api("PATCH", &format!("{class}/pupils/{}", pupil.id)).json(json!({"name": name})).by(&ana).await,
        false => there.api("PATCH", "/me").json(json!({"name": name})).by(player).await,
    };
    for player in [&ana, &guest, &bot, &pupil] {
        let forced = here.act_on(player, "PUT /name", json!({}), &moderator).await.ok();
        assert!(text(&forced["name"]).starts_with("Player "));
        assert_eq!(here.act_on(player, "PUT /name", json!({}), &moderator).await.ok(), forced);
        assert_eq!(rename(player, "Rude again").await.json["cause"], "name_locked");
        here.act_on(player, "DELETE /name-lock", json!({}), &moderator).await.ok();
        rename(player, &player.id).await.ok();
    }
    assert_eq!(
        here.act_on(&guest, "PUT /name", json!({"name": "moderator"}), &moderator).await.json["code"],
        "name_taken"
    );

    here.command(&["players", "rename", &guest.id, "Polite"]).await;
    let register =
        async |name: &str| there.post("/accounts", json!({"name": name, "password": PASSWORD})).by(&guest).await;
    assert_eq!(register("Rude").await.json["cause"], "name_locked");
    let account = Guest::from_session(&register("Polite").await.ok());
    assert_eq!(rename(&account, "Rude").await.json["cause"], "name_locked");
    here.command(&["players", "unlock-name", "Polite"]).await;
    rename(&account, "Kind").await.ok();
}

async fn a_ban_clears_what_is_open_on_every_node(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (moderator, ana, bo) = (here.moderator().await, there.account("Ana").await, there.guest("Bo").await);
    let bot = there.bot_account(&ana, "Anabot").await;
    let table = there.table_for([ana.clone(), bo.clone()], json!({"game": "kalah", "public": true})).await;
    let chat = format!("/rooms/{}/chat", table.id);
    there.post(&chat, json!({"text": "Rude"})).by(&ana).await.ok();
    let open = there.open_room(&bot, json!({"game": "kalah", "public": true})).await;
    let challenge = there.post("/challenges", json!({"to": bo.id, "game": "kalah"})).by(&ana).await.ok();
    let cup = json!({"name": "Rude", "format": "swiss", "game": "kalah", "public": true});
    let entrants =
        format!("/tournaments/{}/entrants", text(&there.post("/tournaments", cup).by(&ana).await.ok()["id"]));
    let mut lobby = there.event_socket().await;
    lobby.send(json!({"type": "watch_lobby"})).await;
    lobby.until(|frame| frame["games"][0]["room"]["id"] == open).await;
    let shown = async || {
        let mut counts = Vec::new();
        for (path, list) in
            [("/lobby", "games"), ("/rooms", "rooms"), ("/tournaments", "tournaments"), (&chat, "lines")]
        {
            counts.push(there.get(path).by(&bo).await.ok()[list].as_array().unwrap().len());
        }
        counts
    };
    let before = shown().await;
    assert!(!before.contains(&0), "{before:?}");

    here.act_on(&ana, "PUT /ban", json!({}), &moderator).await.ok();
    assert_eq!(shown().await, [0, 0, 0, 0]);
    lobby.until(|frame| frame["games"] == json!([])).await;
    let mut joiner = there.connect(&open).await;
    joiner.send(json!({"type": "join", "token": bo.token})).await;
    assert_eq!(joiner.hear("error").await["cause"], "seat_not_open");
    let accept = format!("/challenges/{}/accept", text(&challenge["id"]));
    assert!(there.post(&accept, json!({})).by(&bo).await.status >= 400);
    assert_eq!(there.post(&entrants, json!({})).by(&bo).await.json["cause"], "organiser_only");

    here.act_on(&ana, "DELETE /ban", json!({}), &moderator).await.ok();
    assert_eq!(shown().await, before);
    there.post(&entrants, json!({})).by(&bo).await.ok();
    eventually("the bot's return", async || (there.get("/me").by(&bot).await.status == 200).then_some(())).await;
}

async fn a_forced_name_reaches_a_former_pupil_in_the_standings(database: Database) {
    let server = Server::start(&database).await;
    let (moderator, ana) = (server.moderator().await, server.account("Ana").await);
    let (class, pupil) = class_of_one(&server, &ana, "Rude").await;
    let cup = server.post("/tournaments", json!({"name": "Cup", "format": "swiss", "game": "kalah"})).by(&ana).await;
    let cup = format!("/tournaments/{}", text(&cup.ok()["id"]));
    server.post(&format!("{cup}/entrants"), json!({"class": class.strip_prefix("/classes/")})).by(&ana).await.ok();
    server.api("PATCH", &class).json(json!({"archived": true})).by(&ana).await.ok();
    server.post("/accounts", json!({"name": "Rude", "password": PASSWORD})).by(&pupil).await.ok();
    server.act_on(&pupil, "PUT /name", json!({"name": "Polite"}), &moderator).await.ok();
    assert_eq!(server.get(&cup).by(&ana).await.ok()["standings"][0]["player"]["name"], "Polite");
}

async fn a_bot_that_was_banned_alone_stays_banned(database: Database) {
    let server = Server::start(&database).await;
    let (moderator, ana) = (server.moderator().await, server.account("Ana").await);
    let (rude, polite) = (server.bot_account(&ana, "Rudebot").await, server.bot_account(&ana, "Politebot").await);
    for (player, act) in [(&rude, "PUT /ban"), (&ana, "PUT /ban"), (&ana, "DELETE /ban"), (&ana, "DELETE /ban")] {
        server.act_on(player, act, json!({}), &moderator).await.ok();
    }
    for (player, is_banned) in [(&ana, false), (&polite, false), (&rude, true)] {
        assert_eq!(server.act_on(player, "GET", json!({}), &moderator).await.ok()["banned"], is_banned);
    }
}

async fn deleting_a_banned_player_keeps_their_tournaments_unlisted(database: Database) {
    let server = Server::start(&database).await;
    let (host, ana, bo) = (server.administrator().await, server.account("Ana").await, server.guest("Bo").await);
    let bot = server.bot_account(&ana, "Anabot").await;
    for (organiser, name) in [(&ana, "Rude"), (&bot, "Rude too"), (&bo, "Cup")] {
        let cup = json!({"name": name, "format": "swiss", "game": "kalah", "public": true});
        server.post("/tournaments", cup).by(organiser).await.ok();
    }
    server.act_on(&ana, "PUT /ban", json!({}), &host).await.ok();
    server.act_on(&ana, "DELETE", json!({}), &host).await.ok();
    let list = server.get("/tournaments").await.ok();
    assert_eq!(Vec::from_iter(list["tournaments"].as_array().unwrap().iter().map(|cup| text(&cup["name"]))), ["Cup"]);
}

async fn an_administrator_resets_a_password_and_deletes_a_pupil(database: Database) {
    let server = Server::start(&database).await;
    let (host, ana) = (server.host("Host").await, server.account("Ana").await);
    let (class, pupil) = class_of_one(&server, &ana, "Zebedee").await;
    let mut table = server.table_for([ana.clone(), pupil.clone()], json!({"game": "kalah"})).await;
    table.act(0, json!({"type": "resign"})).await;
    let details = server.act_on(&ana, "GET", json!({}), &host).await.ok();
    assert_eq!([&details["games"], &details["classes"]], [1, 1]);

    for _ in 0..2 {
        server.act_on(&pupil, "DELETE", json!({}), &host).await.ok();
    }
    assert_eq!(server.get("/me").by(&pupil).await.status, 401);
    assert_eq!(server.get(&class).by(&ana).await.ok()["pupils"], json!([]));
    assert_eq!(server.get(&format!("/matches/{}", table.id)).await.ok()["players"][1]["name"], "Anonymous");

    let given = server.act_on(&ana, "POST /password", json!({"password": PASSWORD}), &host).await.ok();
    assert_eq!(server.get("/me").by(&ana).await.status, 401);
    server.post("/sessions", json!({"name": "Ana", "password": given["password"]})).await.ok();
    assert!(!server.get("/admin/log").by(&host).await.text.contains(&text(&given["password"])));
}
