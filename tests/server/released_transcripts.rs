//! Replays a fixture's conversation against a server. `tests/fixtures/README.md` describes its lines.

use std::{collections::HashMap, time::Instant};

use serde_json::{Value, json};
use tokio::time::timeout;

use crate::{
    admin::setup::printed_secret,
    support::{Database, PATIENCE, Server, Socket, fixture_text, pause},
};

/// Stands for the secret of the link that makes the first administrator.
const SETUP_SECRET: &str = "<setup>";

pub struct Transcript {
    name: String,
    text: String,
}

impl Transcript {
    pub fn read(name: &str) -> Transcript {
        Transcript { name: name.to_owned(), text: fixture_text(name) }
    }

    pub async fn start_server(&self, database: &Database) -> Server {
        let first: Value = serde_json::from_str(self.text.lines().next().unwrap()).unwrap();
        let flags = Vec::from_iter(first["flags"].as_str().unwrap_or_default().split_whitespace());
        Server::start_with(database, &flags).await
    }

    pub async fn replay(&self, server: &mut Server) {
        let mut replay = Replay::default();
        if self.text.contains(SETUP_SECRET) {
            replay.names.0.insert(SETUP_SECRET.to_owned(), printed_secret(server).await);
        }
        for (line, number) in self.text.lines().zip(1..) {
            let step: Value = serde_json::from_str(&replay.names.fill_in(line)).unwrap();
            if let Err(misfit) = replay.take(server, &step).await {
                panic!("{}, line {number}:\n  was {}\n  now {}", self.name, misfit.was, misfit.now);
            }
        }
    }
}

struct Misfit {
    was: Value,
    now: Value,
}

#[derive(Default)]
struct Replay {
    names: Names,
    sockets: HashMap<String, PartReader>,
}

impl Replay {
    async fn take(&mut self, server: &Server, step: &Value) -> Result<(), Misfit> {
        if step["call"].is_string() {
            return self.call(server, step).await;
        }
        if step["flags"].is_string() {
            return Ok(());
        }
        let name = step["socket"].as_str().unwrap();
        if let Some(path) = step["open"].as_str() {
            let socket = Socket::try_open(&format!("{}/api/v1{path}", server.url)).await.unwrap();
            self.sockets.insert(name.to_owned(), PartReader { socket, places: HashMap::new() });
        } else if step["receive"].is_null() {
            self.sockets.get_mut(name).unwrap().socket.send(step["send"].clone()).await;
        } else {
            self.receive(name, step).await?;
        }
        Ok(())
    }

    async fn call(&mut self, server: &Server, step: &Value) -> Result<(), Misfit> {
        let was = json!({"status": step["status"], "answer": step["answer"]});
        let began = Instant::now();
        loop {
            let now = status_and_answer(server, step).await;
            if self.names.try_fit(&was, &now) {
                return Ok(());
            }
            if step["eventually"] != true || began.elapsed() > PATIENCE {
                return Err(Misfit { was, now });
            }
            pause(50).await;
        }
    }

    async fn receive(&mut self, socket: &str, step: &Value) -> Result<(), Misfit> {
        let (reader, was) = (self.sockets.get_mut(socket).unwrap(), &step["receive"]);
        let mut last = Value::Null;
        // Half the socket's own patience, so that the failure names the line.
        while let Ok(Some(now)) = timeout(PATIENCE / 2, reader.next(was["part"].as_u64())).await {
            if now["type"] != was["type"] && now["type"] != "error" {
                continue;
            }
            if self.names.try_fit(was, &now) {
                return Ok(());
            }
            last = now;
            if step["eventually"] != true {
                break;
            }
        }
        Err(Misfit { was: was.clone(), now: last })
    }
}

async fn status_and_answer(server: &Server, step: &Value) -> Value {
    let (method, path) = step["call"].as_str().unwrap().split_once(' ').unwrap();
    let mut request = server.api(method, path);
    if let Some(token) = step["token"].as_str() {
        request = request.header("authorization", &format!("Bearer {token}"));
    }
    for (name, value) in step["headers"].as_object().into_iter().flatten() {
        request = request.header(name, value.as_str().unwrap());
    }
    let answer = match &step["body"] {
        Value::Null => request.await,
        Value::String(body) => request.body(body.as_str()).await,
        body => request.json(body.clone()).await,
    };
    let body = if answer.json.is_null() { Value::String(answer.text) } else { answer.json };
    json!({"status": answer.status, "answer": body})
}

/// Reads each part of a shared socket by itself, since parts don't wait for each other. Any other socket has only the
/// part None.
struct PartReader {
    socket: Socket,
    /// How many of the socket's frames each part has looked at.
    places: HashMap<Option<u64>, usize>,
}

impl PartReader {
    /// None once the socket has closed.
    async fn next(&mut self, part: Option<u64>) -> Option<Value> {
        let place = self.places.entry(part).or_default();
        loop {
            if *place == self.socket.frames.len() {
                self.socket.try_next().await?;
            }
            let frame = &self.socket.frames[*place];
            *place += 1;
            if frame["part"].as_u64() == part {
                return Some(frame.clone());
            }
        }
    }
}

/// The set of games may grow, and with it each list that has an entry for every game.
fn is_about_a_later_game(item: &Value) -> bool {
    item["game"].as_str().is_some_and(|game| !["kalah", "sungka", "watermelon"].contains(&game))
}

/// What each `<name>` has turned out to be in this run.
#[derive(Clone, Default)]
struct Names(HashMap<String, String>);

impl Names {
    fn fill_in(&self, line: &str) -> String {
        self.0.iter().fold(line.to_owned(), |line, (name, value)| line.replace(name, value))
    }

    /// As [`Names::fit`], but a misfit leaves the names as they were.
    fn try_fit(&mut self, was: &Value, now: &Value) -> bool {
        let mut trial = self.clone();
        let fits = trial.fit(was, now);
        if fits {
            *self = trial;
        }
        fits
    }

    /// An object may have gained fields, and a list may have gained entries for later games.
    fn fit(&mut self, was: &Value, now: &Value) -> bool {
        match (was, was.as_str()) {
            (Value::Object(fields), _) => {
                let fits = |(field, was): (&String, &Value)| match (field.as_str(), was.as_u64()) {
                    // The sweeper takes in the end of a room that a ruling has closed, before or after the answer.
                    ("version", Some(was)) => now[field].as_u64() >= Some(was),
                    _ => now.get(field).is_some_and(|now| self.fit(was, now)),
                };
                now.is_object() && fields.iter().all(fits)
            }
            (Value::Array(items), _) => now.as_array().is_some_and(|now| {
                let now = Vec::from_iter(now.iter().filter(|item| !is_about_a_later_game(item)));
                now.len() == items.len() && items.iter().zip(now).all(|(was, now)| self.fit(was, now))
            }),
            (_, Some("?")) => true,
            (_, Some("?number")) => now.is_number(),
            (_, Some("?string")) => now.is_string(),
            (_, Some(name)) if name.starts_with('<') => {
                now.as_str().is_some_and(|now| self.0.entry(name.to_owned()).or_insert_with(|| now.to_owned()) == now)
            }
            _ => was == now,
        }
    }
}
