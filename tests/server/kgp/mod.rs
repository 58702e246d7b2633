//! Agents that speak the Kalah Game Protocol, line by line.

pub mod agent;
mod busy;
mod free_play;
mod protocol;

use agent::{Agent, Link};
use melonpit::rules::{Game, Seat};
use serde_json::{Value, json};
use tokio::{io::BufReader, net::TcpStream};

use crate::{
    specs::Spec,
    support::{Database, Server, Socket, eventually},
    tournaments::{Cup, is_finished, list, text},
};

on_both_databases!(free_games_expire_once_the_ladder_has_them);
on_both_databases!(agents_meet_each_other_and_climb_the_ladder, a_tournament_of_agents_goes_on_after_a_kill);

on_both_databases!(a_closed_site_keeps_its_agents_and_takes_only_members_new_ones);

pub async fn start(database: &Database, move_time: &str) -> Server {
    let flags = ["--kgp-listen", "127.0.0.1:0", "--kgp-pits", "4", "--kgp-seeds", "3", "--kgp-move-time", move_time];
    Server::start_with(database, &flags).await
}

/// Runs `work` while both agents play.
pub async fn while_playing<T>([a, b]: &mut [Agent; 2], work: impl Future<Output = T>) -> T {
    tokio::select! {
        done = work => done,
        _ = async { tokio::join!(a.play_on(), b.play_on()) } => unreachable!(),
    }
}

pub async fn finished(server: &Server, room: &str) -> Value {
    let path = format!("/matches/{room}");
    eventually("the result", async || Some(server.get(&path).await.ok()).filter(|game| !game["result"].is_null())).await
}

/// For each move of an agent, its note and whether it was the only legal one.
fn notes_of_agents(played: &Value) -> Vec<(Value, bool)> {
    let setup = serde_json::from_value(json!({"game": "kalah", "rules": played["rules"]})).unwrap();
    let mut game = Game::new(&setup).unwrap();
    let mut notes = Vec::new();
    for (index, entry) in list(&played["moves"]).iter().enumerate() {
        let seat = entry["seat"].as_u64().unwrap() as usize;
        if !text(&played["players"][seat]["name"]).starts_with("Bot ") {
            let note = list(&played["notes"]).iter().find(|note| note["ply"] == index + 1).expect("a note");
            notes.push((note.clone(), game.legal(Seat::BOTH[seat]).len() == 1));
        }
        game.play(Seat::BOTH[seat], text(&entry["move"]).parse().unwrap()).unwrap();
    }
    notes
}

pub async fn ladder(server: &Server, holds: impl Fn(&[Value]) -> bool) -> Vec<Value> {
    let agents = async || Some(list(&server.get("/agents").await.ok()["agents"]).to_vec());
    eventually("the ladder", async || agents().await.filter(|agents| holds(agents))).await
}

async fn agents_meet_each_other_and_climb_the_ladder(database: Database) {
    let server = start(&database, "30s").await;
    // On Postgres they meet across two nodes.
    let other = if database.is_postgres() { Some(start(&database, "30s").await) } else { None };
    let (tcp, web) = (Agent::over_tcp(&server).await, Agent::over_websocket(other.as_ref().unwrap_or(&server)).await);
    let mut agents =
        <[Agent; 2]>::from(tokio::join!(tcp.join("Ada \\\"1\\\"", "first secret"), web.join("Bob", "second")));
    let listed = ladder(&server, |all| all.len() == 2).await;
    Spec::of(&server, "openapi").await.check("get", "/agents", server.get("/agents").await);
    let (ada, bob) = (&listed[0]["player"]["id"], &listed[1]["player"]["id"]);
    let meetings = format!("/matches?player={}&opponent={}", text(ada), text(bob));
    let second_meeting =
        eventually("two games", async || list(&server.get(&meetings).await.ok()["matches"]).get(1).cloned());
    let game = finished(&server, &text(&while_playing(&mut agents, second_meeting).await["id"])).await;
    assert_eq!(game["rules"], json!({"pits": 4, "seeds": 3, "capture": "needs_opposite"}));
    assert_eq!(game["result"]["reason"], "score");
    assert!(list(&game["players"]).iter().any(|player| player["name"] == "Ada \"1\""));

    // Each game is rated once. The one that they leave counts only if both had moved.
    drop(agents);
    let theirs = server.get(&format!("/matches?player={}", text(ada))).await.ok();
    let played = list(&theirs["matches"]).iter().filter(|game| game["result"]["reason"] == "score").count() as u64;
    let rated = |all: &[Value]| all.iter().find(|one| one["player"]["id"] == *ada).unwrap()["games"].as_u64().unwrap();
    assert!(rated(&ladder(&server, |all| rated(all) >= played).await) <= played + 1);

    let _back = Agent::over_tcp(&server).await.join("Ada 2", "first secret").await;
    assert_eq!(ladder(&server, |all| all.iter().any(|one| one["player"]["name"] == "Ada 2")).await.len(), 2);
    assert!(!database.dump().await.contains("first secret") && !server.log().contains("first secret"));

    assert!(server.command(&["players", "ban", &text(ada)]).await.status.success());
    assert!(server.command(&["players", "ban", &text(bob)]).await.status.success());
    assert_eq!(server.get("/agents").await.ok()["agents"], json!([]));
    let mut banned = Agent::over_tcp(&server).await.join("Bob", "second").await;
    assert_eq!(banned.line().await.unwrap(), "4 error \"the host has banned this agent\"");
}

#[tokio::test]
async fn a_lone_agent_gets_a_bot_sees_its_own_side_and_forfeits_by_an_illegal_move() {
    let database = Database::sqlite();
    let server = start(&database, "30s").await;
    let mut agent = Agent::over_websocket(&server).await.join("Solo", "secret").await;
    let (id, board) = agent.state().await;
    let (room, state) = (agent.room.clone(), server.get(&format!("/rooms/{}", agent.room)).await.ok());
    let (seat, position) = (usize::from(state["players"][1]["name"] == "Solo"), &state["position"]);
    assert_eq!(state["players"][1 - seat]["name"], "Bot 1");
    let stores = [json!(4), position["stores"][seat].clone(), position["stores"][1 - seat].clone()];
    assert_eq!(
        json!(board),
        json!([&stores, list(&position["pits"][seat]), list(&position["pits"][1 - seat])].concat())
    );

    agent.answer(&id, "@ID move 1\n@ID move 5\n@ID yield").await;
    assert_eq!(finished(&server, &room).await["result"], json!({"winner": 1 - seat, "reason": "forfeit"}));

    // That game is not rated, since the agent never moved. In the next, it forfeits once both seats have.
    loop {
        let (id, board) = agent.state().await;
        let moves = server.get(&format!("/matches/{}", agent.room)).await.ok()["moves"].clone();
        if [0, 1].iter().all(|&seat| list(&moves).iter().any(|played| played["seat"] == seat)) {
            agent.answer(&id, "@ID move 5\n@ID yield").await;
            break;
        }
        let pit = board[3..].iter().position(|&seeds| seeds > 0).unwrap() + 1;
        agent.answer(&id, &format!("@ID move {pit}\n@ID yield")).await;
    }
    let room = agent.room.clone();
    assert_eq!(finished(&server, &room).await["result"]["reason"], "forfeit");
    let unrated = format!("SELECT count(*) FROM agent_games WHERE room <= {}", database.id(&room));
    eventually("the ladder", async || (database.number(&unrated).await == 0).then_some(())).await;
    let solo = &ladder(&server, |_| true).await[0];
    assert!(solo["games"] == 1 && solo["rating"].as_i64() < Some(1500), "{solo}");

    agent.state().await;
    assert_ne!(agent.room, room);
    agent.send("goodbye\r\n").await;
    assert_eq!(agent.line().await, None);
    assert_eq!(finished(&server, &agent.room).await["result"]["reason"], "abandoned");
}

#[tokio::test]
async fn silent_agents_with_no_token_have_random_moves_played_for_them() {
    let server = start(&Database::sqlite(), "30ms").await;
    let (a, b) = (Agent::over_tcp(&server).await, Agent::over_tcp(&server).await);
    let (mut agent, _other) = tokio::join!(a.join("", ""), b.join("", ""));
    let (id, _) = agent.state().await;
    agent.answer(&id, "").await;
    let game = finished(&server, &agent.room).await;
    assert_eq!(game["result"]["reason"], "score");
    for (note, is_forced) in notes_of_agents(&game) {
        assert_eq!(note["by_server"], if is_forced { "forced" } else { "late" }, "{game}");
    }
    assert_eq!(server.get("/agents").await.ok()["agents"], json!([]));
}

#[tokio::test]
async fn faults_get_an_error_and_only_some_close_the_connection() {
    let mut server = start(&Database::sqlite(), "5s").await;
    let long = |count: usize| format!("set info:comment {}\r\n", "é".repeat(count - 17));
    for (sent, expected, closes) in [
        ("7 ping\n".to_owned(), "2@7 pong", false),
        (long(16_384) + "9@4 move 3\r\n\r\nping\r\n", "2 pong", false),
        ("1 set auth:token \"\"\n".to_owned(), "2@1 error \"auth:token must not be empty\"", false),
        ("1 set auth:forget unknown\nping\n".to_owned(), "2 pong", false),
        ("1 solution <1,0,0,0,0> 0\n".to_owned(), "2@1 error \"a solution needs the mode verify\"", false),
        ("1 dance\n".to_owned(), "2@1 error \"unknown command\"", false),
        ("set a \"b\n".to_owned(), "2 error \"a string has no closing quote\"", false),
        ("1 mode eval\n".to_owned(), "2 error \"unsupported mode: there are freeplay and verify\"", true),
        (long(16_385), "2 error \"a line has at most 16384 characters\"", true),
    ] {
        for mut agent in [Agent::over_tcp(&server).await, Agent::over_websocket(&server).await] {
            agent.send(&sent).await;
            assert_eq!(agent.line().await.unwrap(), expected);
            if closes {
                assert_eq!((agent.line().await.unwrap().as_str(), agent.line().await), ("4 goodbye", None));
            } else {
                agent.send("ping\n").await;
                assert_eq!(agent.line().await.unwrap(), "4 pong");
            }
        }
    }
    if cfg!(unix) {
        let mut agent = Agent::over_tcp(&server).await;
        assert!(server.terminate().await.success());
        assert_eq!(agent.line().await.unwrap(), "2 goodbye");
    }
}

async fn a_tournament_of_agents_goes_on_after_a_kill(database: Database) {
    let mut server = start(&database, "30s").await;
    let connect = async |server: &Server| {
        let (tcp, web) = (Agent::over_tcp(server).await, Agent::over_websocket(server).await);
        <[Agent; 2]>::from(tokio::join!(tcp.join("Ada", "one"), web.join("Bob", "two")))
    };
    let mut agents = connect(&server).await;
    let cup = Cup::create(&server, json!({"clock": {"initial_s": 600}, "games_per_pairing": 2})).await;
    let other_rules = Cup::create(&server, json!({"rules": {}})).await;
    let swap_rules = json!({"rules": {"capture": "needs_opposite", "swap": "on"}});
    let with_swap = Cup::create(&server, swap_rules.clone()).await;
    for agent in ladder(&server, |all| all.len() == 2).await {
        let entry = json!({"player": agent["player"]["id"]});
        with_swap.ask(&server, "POST", "/entrants", entry.clone()).await.assert_refused(
            400,
            "bad_request",
            "swap rule",
        );
        other_rules.ask(&server, "POST", "/entrants", entry.clone()).await.assert_refused(
            400,
            "bad_request",
            "needs_opposite",
        );
        cup.ask(&server, "POST", "/entrants", entry).await.ok();
    }
    cup.ask(&server, "PATCH", "", swap_rules).await.assert_refused(400, "bad_request", "swap rule");
    // They are called away from free play, to the tournament's smaller board.
    let game = cup.start(&server).await["games"][0].clone();
    let first = &mut agents[usize::from(game["players"][0]["name"] == "Bob")];
    while first.state().await.1 != [3, 0, 0, 2, 2, 2, 2, 2, 2] {}
    assert_eq!(first.room, game["id"]);

    server.restart().await;
    let end = while_playing(&mut connect(&server).await, cup.when(&server, is_finished)).await;
    let reasons: Vec<_> = list(&end["games"]).iter().map(|game| &game["result"]["reason"]).collect();
    assert_eq!(reasons, ["score", "score"]);
    assert!(list(&end["standings"]).iter().all(|placing| placing["kind"] == "agent" && placing["points"] == 1.0));
}

#[tokio::test]
async fn an_agent_that_has_spent_its_storage_budget_gets_no_more_free_play() {
    let flags = ["--kgp-pits", "4", "--kgp-seeds", "3", "--kgp-listen", "127.0.0.1:0"];
    let server = Server::start_in(&Database::sqlite(), &flags, &[("MELONPIT_PLAYER_STORAGE", "0.001")]).await;
    let mut ada = Agent::over_tcp(&server).await.join("Ada", "first").await;
    let adas_id = text(&ladder(&server, |all| all.len() == 1).await[0]["player"]["id"]);
    let adas_matches = async || list(&server.get(&format!("/matches?player={adas_id}")).await.ok()["matches"]).len();
    let newcomers_game = async {
        eventually("Ada's game", async || (adas_matches().await == 1).then_some(())).await;
        let mut bob = Agent::over_tcp(&server).await.join("Bob", "second").await;
        bob.state().await;
        server.get(&format!("/matches/{}", bob.room)).await.ok()
    };
    let game = tokio::select! {
        game = newcomers_game => game,
        () = ada.play_on() => unreachable!(),
    };
    assert!(list(&game["players"]).iter().any(|player| player["name"] == "Bot 1"), "{game}");
    assert_eq!(adas_matches().await, 1);
}

#[tokio::test]
async fn an_agent_whose_room_the_database_has_lost_gets_another() {
    let server = start(&Database::sqlite(), "30s").await;
    let mut agent = Agent::over_tcp(&server).await.join("Solo", "secret").await;
    let state = agent.state().await;
    let lost = agent.room.clone();
    server.database.execute("DELETE FROM events; DELETE FROM rooms").await;
    agent.play(state).await;
    agent.state().await;
    assert_ne!(agent.room, lost);
}

#[tokio::test]
async fn an_agent_whose_move_cannot_be_stored_is_asked_again() {
    let server = start(&Database::sqlite(), "60s").await;
    let mut agent = Agent::over_tcp(&server).await.join("Solo", "secret").await;
    let (id, board) = agent.state().await;
    let path = format!("/rooms/{}", agent.room);
    let turn = async || server.get(&path).await.ok()["turn"].clone();
    let before = turn().await;
    let refuse_events = "CREATE TABLE never (value INTEGER CHECK (value < 0)); \
                         CREATE TRIGGER refuse BEFORE INSERT ON events BEGIN INSERT INTO never VALUES (1); END";
    server.database.execute(refuse_events).await;
    agent.play((id, board.clone())).await;
    let again = agent.state().await;
    assert_eq!(again.1, board);
    assert_eq!(turn().await, before);

    server.database.execute("DROP TRIGGER refuse").await;
    agent.play(again).await;
    eventually("the move", async || (turn().await != before).then_some(())).await;
}

async fn free_games_expire_once_the_ladder_has_them(database: Database) {
    let server = start(&database, "5s").await;
    let (a, b) = (Agent::over_tcp(&server).await, Agent::over_tcp(&server).await);
    let mut agents: [Agent; 2] = tokio::join!(a.join("Ada", "one"), b.join("Bo", "two")).into();
    let has_played = |agents: &[Value]| agents.len() == 2 && agents.iter().all(|agent| agent["games"] != 0);
    while_playing(&mut agents, ladder(&server, has_played)).await;
    let game = text(&server.get("/matches").await.ok()["matches"][0]["id"]);
    drop(agents);

    server.change_settings(&server.administrator().await, json!({"keep_agent_games_s": 1})).await.ok();
    let is_gone = async || (server.get(&format!("/matches/{game}")).await.status == 404).then_some(());
    eventually("the game to go", is_gone).await;
    ladder(&server, has_played).await;
    let miscounted = "SELECT count(*) FROM totals t WHERE matches <> (SELECT count(*) FROM participations p \
                      WHERE p.player = t.player AND p.game = t.game AND p.half_points = t.half_points)";
    assert_eq!(database.number(miscounted).await, 0);
}

#[tokio::test]
async fn an_agent_keeps_a_forced_name_and_leaves_the_ladder_when_deleted() {
    let server = start(&Database::sqlite(), "1s").await;
    let host = server.administrator().await;
    let ladder = async || server.get("/agents").await.ok()["agents"].clone();
    Agent::over_websocket(&server).await.join("Rude", "key").await.state().await;
    let id = text(&ladder().await[0]["player"]["id"]);
    let path = format!("/admin/players/{id}");
    server.api("PUT", &format!("{path}/name")).json(json!({"name": "Polite"})).by(&host).await.ok();
    Agent::over_websocket(&server).await.join("Ruder", "key").await.state().await;
    assert_eq!(ladder().await[0]["player"], json!({"id": id, "name": "Polite"}));

    server.api("DELETE", &path).by(&host).await.ok();
    assert_eq!(ladder().await, json!([]));
    Agent::over_websocket(&server).await.join("New", "key").await.state().await;
    assert_ne!(ladder().await[0]["player"]["id"], id);
    assert_eq!(server.get(&path).by(&host).await.status, 404);
}

async fn a_closed_site_keeps_its_agents_and_takes_only_members_new_ones(database: Database) {
    let server = start(&database, "30s").await;
    let (host, ana) = (server.administrator().await, server.guest("Ana").await);
    let port = server.get("/agents").await.ok()["freeplay"]["tcp_port"].as_u64().unwrap() as u16;
    let tcp = async || Link::Tcp(BufReader::new(TcpStream::connect(("127.0.0.1", port)).await.unwrap()));
    let web = async || Link::Web(Box::new(Socket::try_open(&format!("{}/socket", server.url)).await.unwrap()));
    let join = async |link: Link, token: &str| Agent::greeted(link).await.join("Ada", token).await;
    let nameless = join(tcp().await, "").await;
    let earlier = join(web().await, "its own").await;
    ladder(&server, |all| all.len() == 1).await;

    server.change_settings(&host, json!({"members_only": true})).await.ok();
    nameless.expect_goodbye("for members").await;
    drop(earlier);
    let players = database.number("SELECT count(*) FROM players WHERE kind = 'agent'").await;
    join(tcp().await, "a new one").await.expect_goodbye("for members").await;
    join(web().await, "").await.expect_goodbye("for members").await;
    assert_eq!(database.number("SELECT count(*) FROM players WHERE kind = 'agent'").await, players);

    let mut anas = join(web().await, &ana.token).await;
    anas.state().await;
    let mut earlier = join(tcp().await, "its own").await;
    assert!(server.command(&["players", "ban", &ana.id]).await.status.success());
    anas.expect_goodbye("banned").await;
    join(web().await, &ana.token).await.expect_goodbye("banned").await;

    earlier.state().await;
    let room = format!("/matches/{}", earlier.room);
    server.change_settings(&host, json!({"agents": false})).await.ok();
    earlier.expect_goodbye("turned agents off").await;
    let reason = async || server.get(&room).by(&host).await.ok()["result"]["reason"].as_str().map(str::to_owned);
    assert_eq!(eventually("the result", reason).await, "aborted");
    for link in [tcp().await, web().await] {
        Agent::new(link).expect_goodbye("turned agents off").await;
    }
}
