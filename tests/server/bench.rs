//! `melonpit bench`, at a small scale. These check what it reports, not how fast the server is.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStderr},
    time::timeout,
};

use crate::support::{Database, PATIENCE, Server, eventually, melonpit, own_loopback, pause};

struct Bench(Child, Lines<BufReader<ChildStderr>>);

impl Bench {
    /// Returns once it measures, which it does until it is interrupted.
    async fn start(server: &Server, flags: &str) -> Bench {
        let mut command = melonpit();
        command.args(["bench", "--json", "--duration", "5m", "--report-every", "200ms", "--server", &server.url]);
        let mut child = command.args(flags.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let progress = BufReader::new(child.stderr.take().unwrap()).lines();
        let mut bench = Bench(child, progress);
        bench.until(|line| line.contains("Measuring")).await;
        bench
    }

    async fn until(&mut self, is_wanted: impl Fn(&str) -> bool) {
        let read = async { while !is_wanted(&self.1.next_line().await.unwrap().unwrap()) {} };
        timeout(PATIENCE, read).await.unwrap();
    }

    async fn interrupt(self) -> Value {
        kill_process(Pid::from_raw(self.0.id().unwrap() as i32).unwrap(), Signal::INT).unwrap();
        serde_json::from_slice(&timeout(PATIENCE, self.0.wait_with_output()).await.unwrap().unwrap().stdout).unwrap()
    }
}

async fn wait_for_more(server: &Server, metric: &str, more: f64) {
    let target = server.metric(metric).await + more;
    eventually(metric, async || (server.metric(metric).await >= target).then_some(())).await;
}

#[tokio::test]
async fn a_stall_shows_in_every_move_that_was_due_during_it() {
    let server = Server::start_with(&Database::sqlite(), &["--no-rate-limits"]).await;
    let bench = Bench::start(&server, "--games 0 --spectators 3 --interval 50ms --clock 60+1").await;
    wait_for_more(&server, "moves_total", 3.0).await;
    server.signal(Signal::STOP);
    pause(1500).await;
    server.signal(Signal::CONT);
    wait_for_more(&server, "moves_total", 30.0).await;

    // A generator that waited for each answer would have one slow move here, and a quick 90th percentile.
    let summary = bench.interrupt().await;
    for timing in ["watched_move", "spectator"] {
        assert!(summary["latency_ms"][timing]["p90"].as_f64().unwrap() > 500.0, "{summary}");
    }
}

#[tokio::test]
async fn it_replaces_finished_games_and_times_the_return_after_a_crash() {
    let mut server = Server::start_with(&Database::sqlite(), &["--no-rate-limits"]).await;
    let bench = Bench::start(&server, "--games 2 --interval 5ms").await;
    wait_for_more(&server, "games_finished_total", 4.0).await;
    let summary = bench.interrupt().await;
    assert_eq!(summary["offered_per_s"], 400.0);
    assert!(summary["counts"]["finished_games"].as_u64().unwrap() >= 2, "{summary}");

    let mut bench = Bench::start(&server, "--games 5 --interval 1m").await;
    server.kill().await;
    bench.until(|line| line.ends_with(" 10 offline")).await;
    pause(300).await;
    server.restart().await;
    bench.until(|line| line.ends_with(" 0 offline")).await;
    let outage = &bench.interrupt().await["outages"][0];
    assert!(outage["players"] == 10 && outage["back_after_s"].as_f64().unwrap() > 0.3, "{outage}");
}

#[tokio::test]
async fn it_counts_refused_rooms() {
    let server = Server::start_with(&Database::sqlite(), &["--max-open-rooms", "0"]).await;
    let flags = ["bench", "--games", "3", "--duration", "100ms", "--server", &server.url];
    let text = String::from_utf8(melonpit().args(flags).output().await.unwrap().stdout).unwrap();
    let refused = text.lines().find_map(|line| line.strip_prefix("Refused rooms")).expect(&text);
    assert!(refused.trim().parse::<u32>().unwrap() >= 3, "{text}");
}

#[tokio::test]
async fn browsers_make_every_kind_of_request_and_only_the_one_that_is_turned_off_is_refused() {
    let pushes = format!("{}:14001", own_loopback());
    let origin = format!("http://{pushes}");
    let flags = ["--no-rate-limits", "--no-analysis", "--base-path", "/games", "--push-origins", &origin];
    let server = Server::start_with(&Database::sqlite(), &flags).await;
    let mut bench =
        Bench::start(&server, &format!("--browsers --games 1 --interval 25ms --push-listen {pushes}")).await;
    bench.until(|line| line.ends_with(" 0 kinds yet to run")).await;

    let summary = bench.interrupt().await;
    let requests = summary["requests"].as_object().unwrap();
    for (kind, counts) in requests.iter().filter(|(kind, _)| *kind != "review") {
        assert!(counts["first_fault"].is_null(), "{kind}: {counts}");
        assert!(counts["answered"].as_u64().unwrap() > 0 && counts["latency_ms"].is_object(), "{kind}: {counts}");
    }
    let review = &requests["review"];
    assert!(review["answered"] == 0 && review["refused"].as_u64().unwrap() > 0, "{review}");
    assert!(review["first_fault"].as_str().unwrap().starts_with("403 Forbidden: "), "{review}");
    assert!(summary["generator_cores"].as_f64().unwrap() > 0.0, "{summary}");
}

#[tokio::test]
async fn browsers_that_are_refused_say_why_and_name_what_never_ran() {
    let server = Server::start_with(&Database::sqlite(), &["--max-open-rooms", "0"]).await;
    let flags = ["bench", "--browsers", "--games", "1", "--duration", "100ms", "--server", &server.url];
    let text = String::from_utf8(melonpit().args(flags).output().await.unwrap().stdout).unwrap();
    let row = |label: &str| text.lines().find_map(|line| line.strip_prefix(label)).expect(&text).trim();
    assert!(row("New room").contains("FIRST FAULT: 429 Too Many Requests: "), "{text}");
    assert_eq!([row("Rematch"), row("Review")], ["NEVER RAN"; 2]);
}

#[tokio::test]
async fn pushes_are_taken_only_on_loopback() {
    let flags = ["bench", "--browsers", "--push-listen", "0.0.0.0:0", "--games", "0"];
    let errors = String::from_utf8(melonpit().args(flags).output().await.unwrap().stderr).unwrap();
    assert!(errors.contains("write a loopback address"), "{errors}");
}
