//! `melonpit play`, typed at as a person would.

use std::process::Stdio;

use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
    time::timeout,
};

use crate::support::{Database, PATIENCE, Server, melonpit};

pub struct Terminal {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

/// Every terminal of one test is on the same machine, and shares its remembered players.
pub fn play(server: &Server, arguments: &[&str]) -> Command {
    let mut command = melonpit();
    command.arg("play").args(arguments).env("MELONPIT_SERVER", &server.url);
    command.env("MELONPIT_PROFILES", server.database.path("profiles"));
    command
}

impl Terminal {
    pub fn run(command: &mut Command) -> Terminal {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Terminal { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    fn open(server: &Server, arguments: &[&str]) -> Terminal {
        Terminal::run(&mut play(server, arguments))
    }

    pub async fn enter(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }

    async fn until(&mut self, wanted: &[&str]) -> String {
        let mut passed = String::new();
        loop {
            let line = timeout(PATIENCE, self.lines.next_line()).await.ok().and_then(Result::unwrap);
            let line = line.unwrap_or_else(|| panic!("{wanted:?} never came, only:\n{passed}"));
            if wanted.iter().any(|wanted| line.contains(wanted)) {
                return line;
            }
            passed += &format!("{line}\n");
        }
    }

    /// Reads on to a line with this text, and gives the rest of that line.
    pub async fn expect(&mut self, text: &str) -> String {
        self.until(&[text]).await.split_once(text).unwrap().1.to_owned()
    }

    /// Plays the first of the moves that it is shown, to the end, and gives the result's line.
    pub async fn play_out(&mut self) -> String {
        loop {
            let line = self.until(&["Your move", "Game over"]).await;
            match line.strip_prefix("Your move").and_then(|line| line.split_once(": ")) {
                Some((_, moves)) => self.enter(&moves.split(' ').next().unwrap().to_uppercase()).await,
                None => return line,
            }
        }
    }

    async fn succeeds(mut self) {
        assert!(timeout(PATIENCE, self.child.wait()).await.unwrap().unwrap().success());
    }
}

async fn ana_and_bo(server: &Server, room: &[&str]) -> (Terminal, Terminal, String) {
    let mut ana = Terminal::open(server, &[room, &["--name", "Ana", "--seat", "0"]].concat());
    let link = ana.expect("Link: ").await;
    let mut bo = Terminal::open(server, &[&link, "--name", "Bo"]);
    bo.expect("You are Bo").await;
    (ana, bo, link)
}

#[tokio::test]
async fn two_terminals_play_each_game_while_a_third_watches() {
    let server = Server::start(&Database::sqlite()).await;
    for room in [&["kalah"][..], &["Sungka", "--rule", "pits=5,seeds=3", "--clock", "60+1"], &["Watermelon Chess"]] {
        let (mut ana, mut bo, link) = ana_and_bo(&server, room).await;
        let mut watcher = Terminal::open(&server, &[&link, "--watch"]);
        let (_, _, told) = tokio::join!(ana.play_out(), bo.play_out(), watcher.expect("Game over: "));
        let stored = server.get(&format!("/matches/{}", link.rsplit('/').next().unwrap())).await.ok();
        let winner = stored["result"]["winner"].as_u64().map_or("drawn", |seat| ["Ana wins", "Bo wins"][seat as usize]);
        assert!(stored["status"] == "finished" && told.starts_with(winner), "{told}: {stored}");
        watcher.succeeds().await;
    }
}

#[tokio::test]
async fn the_table_s_commands_work_through_a_rematch() {
    let server = Server::start(&Database::sqlite()).await;
    let (mut ana, mut bo, _) = ana_and_bo(&server, &["kalah", "--clock", "60+2"]).await;
    ana.expect("Your move").await;
    ana.enter("fold\n 3\r\n3\n６").await;
    ana.expect("That is neither a move nor a command").await;
    ana.expect("Pit 3 is empty.").await;
    bo.expect("Ana played 6.").await;
    bo.enter("1\nclaim\ndraw\ndraw\nwithdraw").await;
    bo.expect("A game can be claimed only while the opponent is gone").await;
    ana.expect("Bo proposed a draw. Type accept or decline.").await;
    ana.expect("The draw is withdrawn.").await;

    ana.enter("takeback").await;
    bo.expect("Ana proposed a takeback of 2 moves.").await;
    bo.enter("accept").await;
    ana.expect("The takeback is agreed.").await;
    assert_eq!(ana.expect("Your move: ").await, "1 2 4 5 6");
    ana.enter("resign\nrematch").await;
    bo.expect("Game over: you win by resignation.").await;
    bo.expect("Ana proposed a rematch.").await;
    bo.enter("rematch").await;
    assert_eq!(bo.expect("series: ").await, "0");
    bo.expect("Your move").await;
    bo.enter("abort\nquit").await;
    ana.expect("Game over: it was called off.").await;
    bo.succeeds().await;
}

#[tokio::test]
async fn a_swap_is_explained_typed_and_told() {
    let server = Server::start(&Database::sqlite()).await;
    let (mut ana, mut bo, _) = ana_and_bo(&server, &["kalah", "--rule", "swap=on"]).await;
    ana.expect("Your move").await;
    ana.enter("swap\n1").await;
    ana.expect("You can't swap").await;
    bo.expect("Type swap to take Ana's row and store").await;
    assert_eq!(bo.expect("Your move: ").await, "1 2 3 4 5 6 swap");
    bo.enter("Swap").await;
    ana.expect("Bo played swap. Each row and its store have passed to the other player.").await;
    assert_eq!(ana.expect("Your move: ").await, "1 2 3 4 5 6");
}

#[tokio::test]
async fn a_machine_remembers_its_players_and_a_second_terminal_is_a_second_one() {
    let mut server = Server::start(&Database::sqlite()).await;
    let mut first = Terminal::open(&server, &["kalah", "--seat", "0"]);
    let (link, name) = (first.expect("Link: ").await, first.expect("You are ").await);
    let mut second = Terminal::open(&server, &[&link]);
    let second_name = second.expect("You are ").await;
    second.enter("quit").await;
    second.succeeds().await;
    first.expect("Your move").await;

    server.kill().await;
    first.expect("The connection is lost.").await;
    first.enter("1").await;
    server.restart().await;
    first.expect("You played 1.").await;
    let mut second = Terminal::open(&server, &[&link]);
    assert_eq!(second.expect("You are ").await, second_name);
    second.expect("Your move").await;

    Terminal::open(&server, &[&link, "--name", "Cy"]).expect("You are watching.").await;
    assert_eq!(Terminal::open(&server, &["sungka"]).expect("You are ").await, name);
    Terminal::open(&server, &[]).expect(&format!("{link}  Kalah, no clock")).await;
}

#[tokio::test]
async fn a_code_from_another_device_signs_in() {
    let server = Server::start(&Database::sqlite()).await;
    let table = server.table(json!({"game": "kalah"})).await;
    let code = server.api("POST", "/me/codes").by(&table.guests[1]).await.ok()["code"].clone();
    Terminal::open(&server, &[&table.id, "--code", code.as_str().unwrap()]).expect("Bo (you)").await;
    Terminal::open(&server, &[&table.id]).expect("Bo (you)").await;
}

#[tokio::test]
async fn a_mistake_ends_with_its_cause() {
    let mut server = Server::start(&Database::sqlite()).await;
    let unknown_room = format!("{}/r/{}", server.url, uuid::Uuid::new_v4());
    let fails = async |server: &Server, arguments: &[&str], cause: &str| {
        let output = play(server, arguments).output().await.unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(cause), "{arguments:?}: {said}");
    };
    fails(&server, &["chess"], "unknown game \"chess\"").await;
    fails(&server, &["kalah", "--rule", "pits=2"], "pits must be a number from 3 to 12").await;
    fails(&server, &[&unknown_room, "--bot", "1"], "need a game").await;
    fails(&server, &[&unknown_room], "there is no").await;
    server.kill().await;
    fails(&server, &["kalah"], &format!("can't reach a server at {}", server.url)).await;
}

#[tokio::test]
async fn a_game_against_the_computer_runs_to_its_end() {
    let server = Server::start(&Database::sqlite()).await;
    let mut ana = Terminal::open(&server, &["kalah", "--rule", "pits=3,seeds=2", "--bot", "1"]);
    assert!(ana.play_out().await.starts_with("Game over: "));
    ana.enter("rematch").await;
    ana.expect("The rematch begins.").await;
}
