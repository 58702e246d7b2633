use serde_json::{Value, json};

use crate::{
    players::{Nodes, PASSWORD, text},
    support::{Answer, Database, Guest, Server, eventually},
    tournaments::{Cup, list},
};

on_both_databases!(
    a_report_shows_only_what_its_reporter_could_hear,
    evidence_outlasts_all_but_a_deletion_and_its_closing,
    two_moderators_get_one_outcome,
    reports_about_staff_are_for_administrators,
);

impl Server {
    pub(super) async fn say(&self, room: &str, author: &Guest, line: &str) -> String {
        text(&self.post(&format!("/rooms/{room}/chat"), json!({"text": line})).by(author).await.ok()["id"])
    }

    pub(super) async fn report(&self, reporter: &Guest, kind: &str, subject: &str) -> Answer {
        self.post("/reports", json!({"kind": kind, "subject": subject, "reason": "offensive"})).by(reporter).await
    }

    async fn report_line(&self, reporter: &Guest, room: &str, line: &str, note: &str) -> Answer {
        let report = json!({"kind": "line", "subject": line, "room": room, "reason": "harassment", "note": note});
        self.post("/reports", report).by(reporter).await
    }

    pub(super) async fn queue(&self, moderator: &Guest, query: &str) -> Value {
        self.get(&format!("/admin/reports?{query}")).by(moderator).await.ok()
    }

    pub(super) async fn decide(&self, moderator: &Guest, report: &Value, outcome: &str) -> Answer {
        let path = format!("/admin/reports/{}/outcome", text(&report["id"]));
        self.api("PUT", &path).json(json!({"outcome": outcome})).by(moderator).await
    }
}

pub(super) fn column(rows: &Value, pointer: &str) -> Vec<String> {
    list(rows).iter().map(|row| text(row.pointer(pointer).unwrap())).collect()
}

pub(super) async fn audited(database: &Database, action: &str) -> i64 {
    database.number(&format!("SELECT count(*) FROM audit_log WHERE action = '{action}'")).await
}

async fn a_report_shows_only_what_its_reporter_could_hear(database: Database) {
    let server = Server::start_with(&database, &["--no-rate-limits"]).await;
    let table = server.table(json!({"game": "kalah"})).await;
    let ([ana, bo], cy, room) = (&table.guests, server.guest("Cy").await, &table.id);
    assert_eq!(server.get("/moderation").await.ok()["has_moderators"], false);
    server.report(&cy, "game", room).await.assert_refused(403, "forbidden", "no moderators");
    let moderator = server.moderator().await;

    let mut lines = Vec::new();
    for number in 0..23 {
        lines.push(server.say(room, bo, &number.to_string()).await);
    }
    let aside = server.say(room, &cy, "From the side").await;
    server.report_line(&cy, room, &lines[11], "").await.assert_refused(404, "not_found", "heard no line");
    server.report_line(ana, room, &aside, "").await.assert_refused(404, "not_found", "heard no line");
    server.report_line(bo, room, &lines[11], "").await.assert_refused(400, "bad_request", "someone else");
    server.report_line(ana, room, &lines[11], &"瓜".repeat(501)).await.assert_refused(400, "bad_request", "not 501");
    server.report(ana, "line", &lines[11]).await.assert_refused(400, "bad_request", "room");
    let class = server.post("/classes", json!({"name": "7B", "names": ["Di"]})).by(ana).await.ok();
    assert_eq!(server.report(&cy, "name", &text(&class["pupils"][0]["player"]["id"])).await.status, 404);

    server.report(&cy, "game", room).await.ok();
    server.api("PUT", &format!("/me/blocks/{}", bo.id)).json(json!({"level": "block"})).by(ana).await.ok();
    for note in ["Make it\nstop\0", ""] {
        server.report_line(ana, room, &lines[11], note).await.ok();
    }
    let first = server.queue(&moderator, "limit=1").await;
    let second = server.queue(&moderator, &format!("cursor={}", text(&first["next"]))).await;
    assert_eq!([&first["open"], &second["next"]], [&json!(2), &Value::Null]);
    let (game, line) = (&first["reports"][0], &second["reports"][0]);
    assert_eq!(column(&game["chat"], "/text"), ["From the side"]);
    assert_eq!(column(&line["chat"], "/text"), Vec::from_iter((1..=21).map(|number| number.to_string())));
    assert_eq!(column(&line["players"], "/player/name"), ["Bo"]);
    assert_eq!(column(&line["complaints"], "/note"), ["Make it stop"]);
    assert_eq!(column(&server.get("/me/export").by(ana).await.ok()["reports"], "/note"), ["Make it stop"]);
    let as_a_visitor = server.get(&format!("/rooms/{room}/chat")).by(&moderator).await.ok();
    assert_eq!(column(&as_a_visitor["lines"], "/text"), ["From the side"]);

    server.report(ana, "game", room).await.ok();
    let queue = server.queue(&moderator, "").await;
    assert_eq!(column(&queue["reports"][0]["complaints"], "/from/name"), ["Cy", "Ana"]);
    assert_eq!((&queue["open"], list(&queue["reports"][0]["chat"]).len()), (&json!(2), 24));
}

async fn evidence_outlasts_all_but_a_deletion_and_its_closing(database: Database) {
    let mut server = Server::start(&database).await;
    let moderator = server.moderator().await;
    let table = server.table(json!({"game": "kalah"})).await;
    let ([ana, bo], room) = (&table.guests, &table.id);
    server.say(room, ana, "Hello").await;
    let line = server.say(room, bo, "Rude words").await;
    server.report_line(ana, room, &line, "He said: Rude words").await.ok();
    server.report(ana, "name", &bo.id).await.ok();
    server.report(ana, "game", room).await.ok();

    server.api("PATCH", "/me").json(json!({"name": "Angel"})).by(bo).await.ok();
    server.api("DELETE", &format!("/admin/rooms/{room}/chat/{line}")).by(&moderator).await.ok();
    let heir = server.account("Heir").await;
    server.post("/me/merge", json!({"guest_token": bo.token})).by(&heir).await.ok();
    database.execute("DELETE FROM chat").await;
    let open = server.queue(&moderator, "").await["reports"].clone();
    assert_eq!(column(&open, "/kind"), ["name", "game"]);
    assert_eq!(column(&open, "/players/0/reported_as"), ["Bo", "Bo"]);
    assert_eq!(column(&open, "/players/0/player/name"), ["Heir", "Heir"]);
    let closed = server.queue(&moderator, "closed=true").await["reports"].clone();
    for report in [&open[1], &closed[0]] {
        assert_eq!(column(&report["chat"], "/text"), ["Hello", "Rude words"]);
        assert_eq!(column(&report["chat"], "/from/name"), ["Ana", "Bo"]);
    }

    server.api("DELETE", "/me").json(json!({"password": PASSWORD})).by(&heir).await.ok();
    let left = server.queue(&moderator, "").await["reports"].clone();
    assert_eq!(column(&left, "/kind"), ["game"]);
    assert_eq!(left[0]["players"], json!([]));
    let rows_in = async |table: &str| database.number(&format!("SELECT count(*) FROM {table}")).await;
    for table in ["reports", "report_complaints", "report_lines"] {
        assert_eq!(rows_in(table).await, 1, "{table}");
    }

    server.decide(&moderator, &left[0], "dismissed").await.ok();
    server.report(&server.guest("Cy").await, "name", &ana.id).await.ok();
    database.execute("UPDATE reports SET created_at = 0, closed_at = closed_at - 2592000001").await;
    server.restart().await;
    eventually("pruning", async || (rows_in("report_lines").await == 0).then_some(())).await;
    for table in ["reports", "report_complaints", "report_players"] {
        assert_eq!(rows_in(table).await, 1, "{table}");
    }
}

async fn two_moderators_get_one_outcome(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (one, other, ana) = (here.moderator().await, here.administrator().await, here.guest("Ana").await);
    let mut taken_down = 0;
    for _ in 0..4 {
        let cup = Cup::create(here, json!({})).await;
        let (first, second) =
            tokio::join!(here.report(&ana, "tournament", &cup.id), there.report(&one, "tournament", &cup.id));
        let queue = here.queue(&one, "").await;
        assert_eq!((first.status, second.status, &queue["open"]), (204, 204, &json!(1)));
        let report = &queue["reports"][0];
        let (down, dismissal) =
            tokio::join!(here.decide(&one, report, "taken_down"), there.decide(&other, report, "dismissed"));
        let (outcome, loser, status) =
            if down.status == 204 { ("taken_down", dismissal, 404) } else { ("dismissed", down, 200) };
        loser.assert_refused(403, "forbidden", "decided otherwise");
        assert_eq!(there.get(&cup.path("")).await.status, status);
        there.decide(&other, report, outcome).await.ok();
        assert_eq!(here.queue(&one, "closed=true").await["reports"][0]["outcome"], outcome);
        taken_down += i64::from(status == 404);
    }
    assert_eq!(audited(&database, "close_report").await, 4);
    assert_eq!(audited(&database, "take_down_tournament").await, taken_down);

    let troll = here.account("Rude").await;
    here.report(&ana, "name", &troll.id).await.ok();
    here.decide(&one, &here.queue(&one, "").await["reports"][0], "dismissed").await.ok();
    here.report(&ana, "name", &troll.id).await.ok();
    assert_eq!(here.queue(&one, "").await["open"], 0);
    here.report(&other, "name", &troll.id).await.ok();
    let report = &here.queue(&one, "").await["reports"][0];
    let (first, second) =
        tokio::join!(here.decide(&one, report, "taken_down"), there.decide(&other, report, "taken_down"));
    assert_eq!((first.status, second.status, audited(&database, "close_report").await), (204, 204, 6));
    assert!(text(&here.get(&format!("/players/{}", troll.id)).await.ok()["player"]["name"]).starts_with("Player "));
    assert_eq!(here.api("PATCH", "/me").json(json!({"name": "Rude"})).by(&troll).await.status, 403);
}

async fn reports_about_staff_are_for_administrators(database: Database) {
    let server = Server::start(&database).await;
    let (moderator, host, ana) = (server.moderator().await, server.administrator().await, server.guest("Ana").await);
    for player in [&moderator, &host, &server.bot_account(&host, "Robot").await] {
        server.report(&ana, "name", &player.id).await.ok();
    }
    assert_eq!(server.queue(&moderator, "").await, json!({"reports": [], "open": 0, "next": null}));
    let reports = server.queue(&host, "").await["reports"].clone();
    assert_eq!(list(&reports).len(), 3);
    for report in list(&reports) {
        server.decide(&moderator, report, "dismissed").await.assert_refused(403, "forbidden", "only an administrator");
        server.decide(&host, report, "dismissed").await.ok();
    }

    // A moderator can't abort their own game by reporting it, and the refusal leaves the report undecided.
    let table = server.table_for([moderator.clone(), ana], json!({"game": "kalah"})).await;
    server.report(&moderator, "game", &table.id).await.ok();
    let report = &server.queue(&moderator, "").await["reports"][0];
    server.decide(&moderator, report, "taken_down").await.assert_refused(403, "forbidden", "only an administrator");
    server.decide(&host, report, "dismissed").await.ok();

    let line = server.say(&table.id, &host, "Play nicely").await;
    let cup = server.post("/tournaments", json!({"name": "Cup", "format": "swiss", "game": "kalah"})).by(&host).await;
    let record = server.get(&format!("/matches/{}/record", table.id)).await.text;
    let import = server.api("POST", "/matches/import").body(record).by(&host).await;
    for path in [
        format!("/admin/rooms/{}/chat/{line}", table.id),
        format!("/admin/tournaments/{}", text(&cup.ok()["id"])),
        format!("/admin/rooms/{}", text(&import.ok()["id"])),
    ] {
        server.api("DELETE", &path).by(&moderator).await.assert_refused(403, "forbidden", "only an administrator");
        server.api("DELETE", &path).by(&host).await.ok();
    }
}

#[tokio::test]
async fn a_flood_of_reports_is_refused() {
    let server = Server::start(&Database::sqlite()).await;
    let (moderator, ana) = (server.moderator().await, server.guest("Ana").await);
    let mut other = ana.clone();
    for _ in 0..20 {
        other = server.guest("Bo").await;
        server.report(&ana, "name", &other.id).await.ok();
    }
    server.report(&ana, "name", &moderator.id).await.assert_refused(403, "forbidden", "20 of your reports");
    server.report(&ana, "name", &other.id).await.ok();
    let answers = futures_util::future::join_all((0..20).map(|_| server.report(&ana, "name", &other.id))).await;
    answers.iter().find(|answer| answer.status != 204).unwrap().assert_refused(429, "rate_limited", "reports");

    for _ in 0..50 {
        server.report(&server.guest("Cy").await, "name", &other.id).await.ok();
    }
    let queue = server.queue(&moderator, "").await;
    assert_eq!((&queue["open"], list(&queue["reports"][19]["complaints"]).len()), (&json!(20), 50));

    let filler = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 9980) \
                  INSERT INTO reports (id, kind, subject, name, created_at) \
                  SELECT randomblob(16), 'game', randomblob(16), '', 0 FROM numbers";
    server.database.execute(filler).await;
    server.report(&other, "name", &ana.id).await.assert_refused(403, "forbidden", "queue is full");
}
