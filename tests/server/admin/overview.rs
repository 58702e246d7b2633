use serde_json::{Value, json};

use crate::{
    players::{Nodes, text},
    specs::Spec,
    support::{Database, Guest, Server, eventually},
};

on_both_databases!(who_is_playing_shows_with_no_private_link, each_day_is_counted_from_the_readers_midnight);

const HOUR: i64 = 3_600_000;
const DAY: i64 = 24 * HOUR;

impl Server {
    pub async fn warnings(&self, administrator: &Guest) -> Vec<Value> {
        self.get("/admin/status").by(administrator).await.ok()["warnings"].as_array().unwrap().clone()
    }

    /// Waits for the warning with this code.
    pub async fn warning(&self, administrator: &Guest, code: &str) -> Value {
        eventually(code, async || self.warnings(administrator).await.into_iter().find(|each| each["code"] == code))
            .await
    }
}

async fn who_is_playing_shows_with_no_private_link(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [one, two] = nodes.both();
    let host = one.administrator().await;
    let [ana, bo, cy] = [one.guest("Ana").await, one.guest("Bo").await, one.guest("Cy").await];
    one.open_room(&ana, json!({"game": "kalah", "public": true})).await;
    one.table(json!({"game": "kalah"})).await.act(0, json!({"type": "resign"})).await;
    let idle = one.open_room(&cy, json!({"game": "kalah", "bot": 1})).await;
    database.execute(&format!("UPDATE events SET at = at - {HOUR} WHERE room = {}", database.id(&idle))).await;
    let mut private = one.table_for([ana.clone(), bo], json!({"game": "kalah"})).await;
    let mut public = one.table_for([cy, ana], json!({"game": "watermelon", "public": true})).await;
    public.play_any().await;
    private.play_any().await;
    // An offer is no move.
    public.act(0, json!({"type": "offer", "kind": "takeback"})).await;

    let answer = two.get("/admin/playing").by(&host).await;
    assert!(!answer.text.contains(&private.id) && !answer.text.contains(&idle), "{}", answer.text);
    let playing = Spec::of(two, "openapi").await.check("get", "/admin/playing", answer);
    assert_eq!(["games_under_way", "active_games", "active_players"].map(|name| &playing[name]), [3, 2, 3]);
    let shown = playing["games"].as_array().unwrap().iter().map(|game| {
        json!([game["id"], game["players"][0]["name"], game["players"][1]["name"], game["last_move_at"].is_string()])
    });
    assert_eq!(
        Value::from_iter(shown),
        json!([[null, "Ana", "Bo", true], [public.id, "Cy", "Ana", true], [null, "Cy", "Bot 1", false]])
    );

    let status = two.get("/admin/status").by(&host).await.ok();
    assert!(status["database_bytes"].as_u64().unwrap() > 100_000, "{status}");
    assert_eq!(status["free_bytes"].is_null(), database.is_postgres());
}

async fn each_day_is_counted_from_the_readers_midnight(database: Database) {
    let server = Server::start(&database).await;
    let host = server.administrator().await;
    let [ana, bo] = [server.guest("Ana").await, server.guest("Bo").await];
    let bot = server.bot_account(&host, "Robot").await;
    let midnight = (jiff::Timestamp::now().as_millisecond() / DAY - 5) * DAY;
    let games = [
        (&bo, "resign", midnight - 1),
        (&bo, "resign", midnight),
        (&bot, "resign", midnight + 17 * HOUR),
        (&host, "abort", midnight),
    ];
    for (opponent, ending, at) in games {
        let mut table = server.table_for([ana.clone(), opponent.clone()], json!({"game": "kalah"})).await;
        table.act(0, json!({"type": ending})).await;
        database.execute(&format!("UPDATE matches SET finished_at = {at} WHERE id = {}", database.id(&table.id))).await;
    }

    let date = |at: i64| jiff::Timestamp::from_millisecond(at).unwrap().to_string()[..10].to_owned();
    let day = |at: i64, games: u32, players: u32| json!({"date": date(at), "games": games, "players": players});
    let days_with_games = async |query: &str, length: usize| {
        let answer = server.get(&format!("/admin/daily-counts?{query}")).by(&host).await.ok();
        let days = answer["days"].as_array().unwrap();
        assert_eq!(days.len(), length);
        Vec::from_iter(days.iter().filter(|day| day["games"] != 0).cloned())
    };
    let by_utc = [day(midnight - DAY, 1, 2), day(midnight, 2, 2)];
    assert_eq!(days_with_games("", 30).await, by_utc);
    let in_manila = [day(midnight, 2, 2), day(midnight + DAY, 1, 1)];
    assert_eq!(days_with_games("days=366&utc_offset_min=480", 366).await, in_manila);

    // A past day is not read again, and today is.
    database.execute("DELETE FROM matches").await;
    server.table(json!({"game": "kalah"})).await.act(0, json!({"type": "resign"})).await;
    let later = days_with_games("", 30).await;
    assert_eq!(later[..2], by_utc);
    assert_eq!([&later[2]["games"], &later[2]["players"]], [1, 2]);

    for (query, cause) in [("days=0", "days"), ("days=367", "days"), ("utc_offset_min=7", "multiple of 15")] {
        server.get(&format!("/admin/daily-counts?{query}")).by(&host).await.assert_refused(400, "bad_request", cause);
    }
}

#[tokio::test]
async fn the_sites_name_is_text_in_pages_previews_and_the_manifest() {
    let server = Server::start(&Database::sqlite()).await;
    let plain = server.request("GET", "/").await.text;
    assert!(plain.contains("<title>Melonpit</title>") && !plain.contains("data-has-about-page"), "{plain}");

    let about = json!({"name": "西瓜 \"><b>club", "contact": "ana@example.org", "rules": "Be kind.\n\nOr else."});
    server.change_settings(&server.administrator().await, about.clone()).await.ok();
    assert_eq!(server.get("/about").await.ok(), about);
    assert_eq!(text(&server.request("GET", "/manifest.webmanifest").await.ok()["name"]), text(&about["name"]));
    let page = server.request("GET", "/").await.text;
    assert!(page.contains("<title>西瓜 ") && page.contains("og:site_name\" content=\"西瓜 "), "{page}");
    assert!(page.contains("data-has-about-page") && !page.contains("<b>") && !page.contains("Melonpit"), "{page}");
}
