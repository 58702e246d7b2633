//! `verify`, `ping`, and the groups `auth`, `game` and `time`.

use super::*;

on_both_databases!(whoever_has_a_token_can_have_its_agent_forgotten);

/// The board after a move that doesn't end the game, and whether it is a repeat move.
fn sow(board: &str, pit: usize) -> (String, bool) {
    let numbers: Vec<usize> = board.trim_matches(['<', '>']).split(',').map(|n| n.parse().unwrap()).collect();
    let size = numbers[0];
    let mut ring = [&numbers[3..3 + size], &numbers[1..2], &numbers[3 + size..]].concat();
    let mut at = pit - 1;
    let seeds = std::mem::take(&mut ring[at]);
    assert!(at < size && seeds > 0, "{board} {pit}");
    for _ in 0..seeds {
        at = (at + 1) % ring.len();
        ring[at] += 1;
    }
    if at < size && ring[at] == 1 && ring[2 * size - at] > 0 {
        let captured = std::mem::take(&mut ring[at]) + std::mem::take(&mut ring[2 * size - at]);
        ring[size] += captured;
    }
    let after = [&[size, ring[size], numbers[2]][..], &ring[..size], &ring[size + 1..]].concat();
    (format!("<{}>", Vec::from_iter(after.iter().map(usize::to_string)).join(",")), at == size)
}

#[tokio::test]
async fn verify_accepts_right_solutions_and_names_each_mistake() {
    let server = start(&Database::sqlite(), "5s").await;
    let mut agent = Agent::over_tcp(&server).await;
    agent.send("mode verify\n").await;
    for round in 0..100 {
        let line = agent.line().await.unwrap();
        let [id, "problem", board, pit] = Vec::from_iter(line.split(' '))[..] else { panic!("{line}") };
        let (after, again) = sow(board, pit.parse().unwrap());
        let (solution, verdict) = match round % 5 {
            0 => (format!("{after} {}", 7 * u8::from(again)), "ok".to_owned()),
            1 => (format!("{after} {again}"), "ok".to_owned()),
            2 => (format!("{board} 0"), format!("error \"expected the board {after}\"")),
            3 => (format!("{after} {}", u8::from(!again)), "error \"it is".to_owned()),
            _ => (after, "error \"a solution is".to_owned()),
        };
        agent.send(&format!("1@1 solution {solution}\n3@{id} solution {solution}\n")).await;
        assert!(agent.line().await.unwrap().ends_with(&format!("@1 error \"the open problem is {id}\"")));
        let answer = agent.line().await.unwrap();
        assert!(answer.contains(&format!("@3 {verdict}")), "{line}: {answer}");
    }
    agent.send("mode freeplay\n").await;
    agent.expect_goodbye("can't be changed").await;
}

#[tokio::test]
async fn a_state_comes_with_its_games_page_and_its_time() {
    let flags = ["--kgp-listen", "127.0.0.1:0", "--kgp-move-time", "40s", "--base-path", "/games"];
    let server = Server::start_with(&Database::sqlite(), &flags).await;
    let mut ada = Agent::over_tcp(&server).await.join("Ada", "one").await;
    ada.state().await;
    let mut bob = Agent::over_websocket(&server).await.join("Bob", "").await;
    bob.state().await;
    let time = |agent: &Agent| ["mode", "clock", "opclock"].map(|name| agent.options[&format!("time:{name}")].clone());
    for agent in [&ada, &bob] {
        assert_eq!(agent.options["game:uri"], format!("\"{}/r/{}\"", server.url, agent.room));
        assert_eq!(agent.options["game:opponent"], "\"Bot 1\"");
        assert_eq!(time(agent), ["\"relative\"", "40", "40"]);
    }

    let cup = Cup::create(&server, json!({"clock": {"initial_s": 70}, "show_up_s": 600})).await;
    for entry in [json!({"bot": 1}), json!({"player": ladder(&server, |_| true).await[0]["player"]["id"]})] {
        cup.ask(&server, "POST", "/entrants", entry).await.ok();
    }
    ada.state_in(&text(&cup.start(&server).await["games"][0]["id"])).await;
    assert_eq!(time(&ada)[..2], ["\"absolute\"", "70"]);
}

#[tokio::test]
async fn an_agent_is_dropped_only_if_it_answers_no_ping() {
    let flags = ["--kgp-listen", "127.0.0.1:0", "--kgp-move-time", "4s", "--heartbeat", "1s"];
    let server = Server::start_with(&Database::sqlite(), &flags).await;
    let mut working = Agent::over_tcp(&server).await.join("Working", "one").await;
    let mut hung = Agent::over_tcp(&server).await.join("Hung", "two").await;
    let until_dropped = async {
        let mut lines = Vec::new();
        while let Some(line) = hung.any_line().await {
            lines.push(line);
        }
        lines
    };
    // It sends nothing but pongs.
    let outlast = async {
        let mut pings = 0;
        while pings < 7 {
            if working.any_line().await.unwrap().ends_with(" ping") {
                working.send("pong\n").await;
                pings += 1;
            }
        }
    };
    let (lines, ()) = tokio::join!(until_dropped, outlast);
    assert_eq!(lines.iter().filter(|line| line.ends_with(" ping")).count(), 5, "{lines:?}");
    assert!(lines[lines.len() - 2].ends_with(" error \"no answer to ping\""), "{lines:?}");
    ladder(&server, |all| all.iter().any(|one| one["player"]["name"] == "Hung" && one["connected"] == false)).await;
}

async fn whoever_has_a_token_can_have_its_agent_forgotten(database: Database) {
    let server = start(&database, "30s").await;
    let mut ada = Agent::over_tcp(&server).await.join("Ada", "one").await;
    ada.state().await;
    let (id, room) = (ladder(&server, |_| true).await[0]["player"]["id"].clone(), ada.room.clone());

    let mut author = Agent::over_websocket(&server).await;
    author.send("set auth:forget \"one\"\nset auth:forget \"one\"\nping\n").await;
    assert_eq!(author.line().await.unwrap(), "2 pong");
    assert_eq!(server.get("/agents").await.ok()["agents"], json!([]));
    ada.expect_goodbye("deleted").await;
    let is_nameless = |game: Value| list(&game["players"]).iter().all(|player| player["name"] != "Ada");
    eventually("the name to go", async || is_nameless(finished(&server, &room).await).then_some(())).await;

    author.send("set auth:token one\nmode freeplay\n").await;
    assert_ne!(ladder(&server, |all| all.len() == 1).await[0]["player"]["id"], id);
}

#[tokio::test]
async fn guesses_at_a_token_to_forget_are_limited() {
    let server = start(&Database::sqlite(), "5s").await;
    let mut agent = Agent::over_tcp(&server).await;
    let guesses = String::from_iter((1..=500).map(|id| format!("{id} set auth:forget guess{id}\n")));
    agent.send(&format!("{guesses}ping\n")).await;
    let refusal = agent.line().await.unwrap();
    let (ids, cause) = refusal.split_once(" error ").unwrap_or_else(|| panic!("{refusal}"));
    assert!(cause.contains("tries at an agent's token"), "{refusal}");
    assert!(ids.strip_prefix("2@").unwrap().parse::<u32>().unwrap() > 300, "{refusal}");
}

#[tokio::test]
async fn a_connection_that_keeps_changing_its_token_is_sent_away() {
    let server = start(&Database::sqlite(), "5s").await;
    let mut agent = Agent::over_tcp(&server).await;
    // A change waits for the end of a game, so it plays on. Its guesses keep the address at its limit.
    let guesses = |count: usize| "set auth:forget guess\n".repeat(count);
    agent.send(&format!("{}mode freeplay\n", guesses(300))).await;
    let mut last = String::new();
    for change in 0..200 {
        agent.send(&format!("{}set auth:token t{change}\nyield\nping\n", guesses(3))).await;
        loop {
            let line = agent.line().await.unwrap();
            if line.ends_with(" goodbye") {
                return assert!(last.contains("error \"too many tries at an agent's token"), "{last}");
            }
            last = line;
            if last.ends_with(" pong") {
                break;
            }
        }
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
    panic!("no change was refused");
}

#[tokio::test]
async fn a_line_that_begins_with_a_bare_id_may_span_frames() {
    let server = start(&Database::sqlite(), "5s").await;
    let mut agent = Agent::over_websocket(&server).await;
    for frame in ["3", "@2", " ping", " ", "\r\n", "5 ping"] {
        agent.send(frame).await;
    }
    assert_eq!([agent.line().await.unwrap(), agent.line().await.unwrap()], ["2@3 pong", "4@5 pong"]);
}
