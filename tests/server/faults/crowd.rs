//! Players who go on through anything, and remember every state that they were shown.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex},
    time::Duration,
};

use futures_util::{SinkExt, future::join_all};
use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use tokio::{task::JoinSet, time::timeout};
use tokio_tungstenite::tungstenite::Message;

use super::seeded;
use crate::support::{Guest, Server, Socket, eventually, pause};

/// After this long with no frame, a player takes its node for frozen and tries another.
const SILENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Seen {
    /// By room, then by `seq`.
    states: HashMap<String, BTreeMap<u64, Value>>,
    /// For each table, the new states that it has been shown.
    progress: Vec<usize>,
    unavailable: usize,
    faults: Vec<String>,
}

#[derive(Clone)]
struct Hall {
    urls: Vec<String>,
    seen: Arc<Mutex<Seen>>,
}

pub struct Crowd {
    seen: Arc<Mutex<Seen>>,
    tables: JoinSet<()>,
}

impl Crowd {
    /// Each seat has two tabs, which race each other with different moves, each on any of the servers.
    pub async fn start(servers: &[&Server], tables: usize) -> Crowd {
        let seen = Arc::new(Mutex::new(Seen { progress: vec![0; tables], ..Seen::default() }));
        let hall = Hall { urls: servers.iter().map(|server| server.url.clone()).collect(), seen: seen.clone() };
        let mut crowd = Crowd { seen, tables: JoinSet::new() };
        for table in 0..tables {
            let guests = [servers[0].guest("Ana").await, servers[0].guest("Bo").await];
            crowd.tables.spawn(hall.clone().play_on(table, guests, servers[0].client()));
        }
        crowd.plays_on().await;
        crowd
    }

    /// Returns once every table has got further.
    pub async fn plays_on(&self) {
        let before = self.seen.lock().unwrap().progress.clone();
        let has_moved = async || {
            let seen = self.seen.lock().unwrap();
            assert_eq!(seen.faults, [""; 0]);
            seen.progress.iter().zip(&before).all(|(now, before)| *now > before + 2).then_some(())
        };
        eventually("play to go on at every table", has_moved).await;
    }

    /// Returns once another command or request has been answered with `unavailable`.
    pub async fn hears_unavailable(&self) {
        let count = || self.seen.lock().unwrap().unavailable;
        let before = count();
        eventually("`unavailable`", async || (count() > before).then_some(())).await;
    }

    /// Every state that anyone saw lies on the one stored history of its room, and the indexes agree with it.
    pub async fn assert_nothing_was_lost(mut self, server: &Server) {
        self.plays_on().await;
        self.tables.shutdown().await;
        let seen = std::mem::take(&mut *self.seen.lock().unwrap());
        assert_eq!(seen.faults, [""; 0]);
        for (room, states) in &seen.states {
            let positions = server.get(&format!("/matches/{room}/positions")).await.ok()["positions"].take();
            let stored = server.get(&format!("/matches/{room}")).await.ok();
            for state in states.values() {
                let (ply, last) = (state["ply"].as_u64().unwrap() as usize, state["last"].as_array().unwrap());
                assert_eq!(positions[ply]["position"], state["position"], "room {room}, move {ply}");
                assert_eq!(stored["moves"].as_array().unwrap()[ply - last.len()..ply], last[..], "room {room}");
                assert!(state["result"].is_null() || state["result"] == stored["result"], "room {room}");
            }
        }
        let check = server.command(&["check"]).await;
        assert!(check.status.success(), "{check:?}");
        let states: usize = seen.states.values().map(BTreeMap::len).sum();
        println!("{states} states in {} rooms were all stored; {} `unavailable`", seen.states.len(), seen.unavailable);
    }
}

impl Hall {
    async fn play_on(self, table: usize, guests: [Guest; 2], http: reqwest::Client) {
        let rng = &mut seeded(table as u64);
        for game in 0.. {
            let kind = ["kalah", "sungka", "watermelon"][(table + game) % 3];
            let room = json!({"game": kind, "seat": 0, "clock": {"initial_s": 3600}});
            let id = loop {
                let request =
                    http.post(format!("{}/api/v1/rooms", self.urls.choose(rng).unwrap())).timeout(2 * SILENCE);
                let request = request.bearer_auth(&guests[0].token).header("Idempotency-Key", game).json(&room);
                match async { request.send().await?.json::<Value>().await }.await {
                    Ok(opened) if opened["id"].is_string() => break opened["id"].as_str().unwrap().to_owned(),
                    Ok(refusal) => self.note_refusal(&refusal),
                    Err(_) => {}
                }
                pause(50).await;
            };
            join_all(
                [0, 0, 1, 1]
                    .map(|seat| self.play_game(table, &id, &guests[seat], seat, seeded(rng.random::<u32>().into()))),
            )
            .await;
        }
    }

    async fn play_game(&self, table: usize, room: &str, guest: &Guest, seat: usize, mut rng: StdRng) {
        let mut tab = Tab { table, room, seat, unanswered: None, seq: 0 };
        while self.stay(&mut tab, guest, &mut rng).await.is_none() {
            pause(rng.random_range(0..100)).await;
        }
    }

    /// One connection. None unless it lasts to the end of the game.
    async fn stay(&self, tab: &mut Tab<'_>, guest: &Guest, rng: &mut StdRng) -> Option<()> {
        let url = format!("{}/api/v1/rooms/{}/ws", self.urls.choose(rng).unwrap(), tab.room);
        let mut socket = timeout(SILENCE, Socket::try_open(&url)).await.ok()??;
        let mut outgoing = vec![json!({"type": "join", "token": guest.token})];
        // Sent again whether or not it arrived, as a client that can't know would.
        outgoing.extend(tab.unanswered.clone());
        let (mut is_first, mut has_joined) = (true, false);
        loop {
            for frame in outgoing.drain(..) {
                socket.stream.send(Message::text(frame.to_string())).await.ok()?;
            }
            let frame = timeout(SILENCE, socket.try_next()).await.ok()??;
            has_joined |= frame["type"] == "joined";
            if frame["type"] == "error" {
                self.note_refusal(&frame);
                (has_joined && frame["code"] != "unavailable").then_some(())?;
            } else if frame["type"] == "state" {
                self.note_state(tab, &frame, std::mem::take(&mut is_first));
                if frame["status"] == "finished" {
                    return Some(());
                }
                tab.unanswered.take_if(|sent| sent["turn"] != frame["turn"]);
                if let (None, Some(mv)) = (&tab.unanswered, frame["legal"][tab.seat].as_array().unwrap().choose(rng)) {
                    pause(rng.random_range(0..4)).await;
                    outgoing.push(tab.unanswered.insert(socket.move_frame(mv.as_str().unwrap())).clone());
                } else if self.urls.len() > 1 && rng.random_ratio(1, 20) {
                    return None;
                }
            }
        }
    }

    fn note_refusal(&self, refusal: &Value) {
        let mut seen = self.seen.lock().unwrap();
        match refusal["code"].as_str() {
            Some("unavailable") => seen.unavailable += 1,
            // The seat's other tab was quicker.
            Some("stale_turn" | "not_your_turn") => {}
            _ => seen.faults.push(refusal.to_string()),
        }
    }

    fn note_state(&self, tab: &mut Tab, frame: &Value, is_first: bool) {
        let (mut seen, seq) = (self.seen.lock().unwrap(), frame["seq"].as_u64().unwrap());
        if seq < tab.seq || (seq > tab.seq + 1 && !is_first) {
            seen.faults.push(format!("room {}: seq {seq} came after {}", tab.room, tab.seq));
        }
        tab.seq = seq;
        let kept = ["turn", "ply", "position", "last", "result"].map(|field| (field, frame[field].clone()));
        let state = Value::from_iter(kept);
        match seen.states.entry(tab.room.to_owned()).or_default().insert(seq, state.clone()) {
            None => seen.progress[tab.table] += 1,
            Some(other) if other != state => {
                seen.faults.push(format!("room {}: seq {seq} was {other} and {state}", tab.room))
            }
            Some(_) => {}
        }
    }
}

struct Tab<'a> {
    table: usize,
    room: &'a str,
    seat: usize,
    unanswered: Option<Value>,
    seq: u64,
}
