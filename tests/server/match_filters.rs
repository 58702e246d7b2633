//! Listing matches by their rated mark, their tournament and free play.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::{
    history::{finished, ids, listed},
    support::{Database, Guest, Server},
    tournaments::{Cup, is_finished, list, text},
};

on_both_databases!(
    every_mix_of_filters_picks_from_the_whole_list,
    the_feed_shows_each_caller_what_the_list_does,
    a_tournaments_id_opens_its_games,
    the_releases_matches_are_filtered_too,
);

/// Makes the matches free play as release 0.1.0 stored it. The next start indexes them.
async fn store_as_released_free_play(database: &Database, matches: &[String]) {
    let rooms = Vec::from_iter(matches.iter().map(|id| database.id(id))).join(", ");
    let body = r#"replace(body, '"public":true', '"public":true,"show_up_s":32')"#;
    database.execute(&format!("UPDATE events SET body = {body} WHERE seq = 0 AND room IN ({rooms})")).await;
    database.execute("UPDATE matches SET is_classified = NULL, category = 0").await;
    database.execute("UPDATE participations SET category = 0").await;
}

async fn every_mix_of_filters_picks_from_the_whole_list(database: Database) {
    let mut server = Server::start_with(&database, &["--no-rate-limits"]).await;
    let (ana, bo) = (&server.account("Ana").await, &server.account("Bo").await);
    let mut free_play = Vec::new();
    for (seats, ending) in [([ana, bo], "resign"), ([bo, ana], "draw")] {
        finished(&server, seats, json!({"game": "kalah", "rules": {"pits": 5}}), ending).await;
        finished(&server, seats, json!({"game": "kalah", "public": true}), ending).await;
        free_play.push(finished(&server, seats, json!({"game": "kalah", "public": true}), ending).await);
        finished(&server, seats, json!({"game": "kalah", "rated": true, "clock": {"initial_s": 600}}), ending).await;
    }
    server.terminate().await;
    store_as_released_free_play(&database, &free_play).await;
    server.restart().await;
    finished(&server, [ana, bo], json!({"game": "sungka", "rated": true}), "resign").await;

    let whole = server.get("/matches").by(ana).await.ok()["matches"].clone();
    let facts =
        |at: usize| json!([whole[at]["rules"]["pits"], whole[at]["clock"], whole[at]["rated"], whole[at]["free_play"]]);
    assert_eq!(facts(1), json!([6, {"initial_s": 600, "increment_s": 0}, true, null]));
    assert_eq!([facts(2), facts(4)], [json!([6, null, false, true]), json!([5, null, false, null])]);

    let (own, pair) = (format!("player={}", ana.id), format!("player={}&opponent={}", ana.id, bo.id));
    let draws = format!("{own}&result=draw");
    for (caller, scope, count) in [
        (None, "", 7),
        (None, own.as_str(), 7),
        (None, "game=kalah", 6),
        (None, pair.as_str(), 7),
        (Some(ana), "", 9),
        (Some(ana), own.as_str(), 9),
        (Some(ana), draws.as_str(), 4),
    ] {
        let ask = async |query: &str| {
            let request = server.get(&format!("/matches?{scope}&{query}"));
            let answer = if let Some(caller) = caller { request.by(caller).await } else { request.await };
            answer.ok()["matches"].clone()
        };
        let all = ask("").await;
        assert_eq!(list(&all).len(), count, "{scope}");
        for (rated, free) in [("true", ""), ("false", ""), ("", "true"), ("", "false"), ("false", "false")] {
            let fits = |found: &Value, wanted: &str| wanted.is_empty() || (*found == true) == (wanted == "true");
            let expected = list(&all).iter().filter(|one| fits(&one["rated"], rated) && fits(&one["free_play"], free));
            let query = format!("rated={rated}&free_play={free}");
            assert_eq!(ids(&ask(&query).await), ids(&expected.cloned().collect()), "{scope} {query}");
        }
    }
    assert_eq!(listed(&server, None, "free_play=true").await, [free_play[1].as_str(), &free_play[0]]);
    let totals = server.get(&format!("/players/{}/totals?rated=true", ana.id)).await.ok();
    assert_eq!([&totals["games"][0]["wins"], &totals["games"][0]["draws"], &totals["games"][1]["wins"]], [1, 1, 1]);
    server.get("/matches?rated=maybe").await.assert_refused(400, "bad_request", "rated");
    server.get("/matches?rated=true&free_play=true").await.assert_refused(400, "bad_request", "never rated");

    assert!(server.command(&["check"]).await.status.success());
    database.execute("UPDATE matches SET category = 0").await;
    let report = String::from_utf8(server.command(&["check"]).await.stdout).unwrap();
    assert_eq!(report.matches("another category").count(), 5, "{report}");
}

/// Plays a tournament of two to its end: `loser` resigns. Gives the game.
async fn only_game(server: &Server, cup: &Cup, loser: &Guest) -> String {
    let room = text(&cup.start(server).await["games"][0]["id"]);
    server.post(&format!("/rooms/{room}/commands"), json!({"type": "resign"})).by(loser).await.ok();
    cup.when(server, is_finished).await;
    room
}

/// A public tournament of two class-only pupils that has been played, and one of them.
async fn pupils_cup(server: &Server) -> (Cup, Guest) {
    let cup = Cup::create(server, json!({"show_up_s": 600})).await;
    let class = server.post("/classes", json!({"name": "7B", "names": ["Di", "Ed"]})).by(&cup.organiser).await.ok();
    cup.ask(server, "POST", "/entrants", json!({"class": class["id"]})).await.ok();
    let pupil = Guest::from_session(&server.post("/sessions", json!({"code": class["pupils"][0]["code"]})).await.ok());
    only_game(server, &cup, &pupil).await;
    (cup, pupil)
}

/// An unlisted tournament that the second player has lost, and its game.
async fn unlisted_cup(server: &Server, players: [&Guest; 2]) -> (Cup, String) {
    let cup = Cup::create(server, json!({"public": false, "show_up_s": 600})).await;
    for guest in players {
        server.post(&cup.path("/entrants"), json!({})).by(guest).await.ok();
    }
    let game = only_game(server, &cup, players[1]).await;
    (cup, game)
}

/// The list's rule is SQL and the feed's is Rust, since all who wait for the feed share one read.
async fn the_feed_shows_each_caller_what_the_list_does(database: Database) {
    let server = &Server::start(&database).await;
    let host = server.administrator().await;
    let [ana, bo, stranger] = &server.guests(["Ana", "Bo", "Cy"]).await;
    let public = json!({"game": "kalah", "public": true});
    finished(server, [ana, bo], json!({"game": "kalah"}), "resign").await;
    finished(server, [ana, bo], public.clone(), "resign").await;
    let taken_down = finished(server, [ana, bo], public, "resign").await;
    let (unlisted, game) = unlisted_cup(server, [ana, bo]).await;
    let (school, pupil) = pupils_cup(server).await;
    let callers = [None, Some(stranger), Some(ana), Some(&unlisted.organiser), Some(&school.organiser), Some(&pupil)];
    let in_both = async |caller: Option<&Guest>, query: &str| {
        let request = server.get(&format!("/matches/feed?{query}"));
        let feed = if let Some(caller) = caller { request.by(caller).await } else { request.await };
        let found = BTreeSet::from_iter(listed(server, caller, query).await);
        assert_eq!(BTreeSet::from_iter(ids(&feed.ok()["matches"])), found, "{query}");
        found.len()
    };
    let counts = async |query: &str| join_all(callers.map(|caller| in_both(caller, query))).await;
    let take_down =
        async |id: &str| database.execute(&format!("INSERT INTO hidden_matches VALUES ({})", database.id(id))).await;
    let (of_unlisted, of_school) = (format!("tournament={}", unlisted.id), format!("tournament={}", school.id));

    take_down(&taken_down).await;
    assert_eq!(counts("").await, [1, 1, 4, 1, 1, 2]);
    assert_eq!(counts(&format!("player={}", bo.id)).await, [1, 1, 4, 1, 1, 1]);
    assert_eq!(counts(&of_unlisted).await, [1; 6]);
    assert_eq!(counts(&of_school).await, [0, 0, 0, 0, 1, 1]);
    server.change_settings(&host, json!({"lists_all_matches": true})).await.ok();
    assert_eq!(counts("").await, [3, 3, 4, 3, 3, 4]);
    take_down(&game).await;
    assert_eq!(counts(&of_unlisted).await, [0, 0, 1, 0, 0, 0]);
}

async fn a_tournaments_id_opens_its_games(database: Database) {
    let server = Server::start(&database).await;
    let (ana, bo) = (&server.guest("Ana").await, &server.guest("Bo").await);
    let (cup, game) = unlisted_cup(&server, [ana, bo]).await;
    finished(&server, [ana, bo], json!({"game": "kalah"}), "resign").await;
    let (a, b) = (&ana.id, &bo.id);
    for (more, count) in [
        (String::new(), 1),
        (format!("player={a}&opponent={b}&result=win&game=kalah&rated=false&free_play=false"), 1),
        (format!("player={b}&result=loss"), 1),
        (format!("player={b}&result=win"), 0),
        (format!("player={}", cup.organiser.id), 0),
        ("result=draw".to_owned(), 0),
        ("rated=true".to_owned(), 0),
        ("game=sungka".to_owned(), 0),
    ] {
        let found = listed(&server, None, &format!("tournament={}&{more}", cup.id)).await;
        assert_eq!(found, vec![game.clone(); count], "{more}");
    }
    let query = format!("tournament={}", cup.id);
    assert_eq!(server.get(&format!("/matches?{query}")).await.ok()["matches"][0]["tournament"], cup.id);
    assert_eq!(server.get(&format!("/players/{a}/totals?{query}")).await.ok()["games"][0]["wins"], 1);
}

async fn the_releases_matches_are_filtered_too(database: Database) {
    database.load_format(1).await;
    let server = Server::start_with(&database, &["--list-all-matches"]).await;
    let all = server.get("/matches").await.ok()["matches"].clone();
    let those = |holds: fn(&Value) -> bool| ids(&list(&all).iter().filter(|one| holds(one)).cloned().collect());
    let rated = those(|one| one["rated"] == true);
    let of_cup = those(|one| one["tournament"].is_string());
    assert_eq!([rated.len(), of_cup.len()], [1, 1]);
    assert_eq!(listed(&server, None, "rated=true").await, rated);
    assert_eq!(listed(&server, None, "rated=false").await, those(|one| one["rated"] == false));
    assert_eq!(listed(&server, None, "tournament=019090fb-99e8-7198-ba66-2abf00280358").await, of_cup);
}
