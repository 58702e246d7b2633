//! Classes, their teachers, pupils and cards. On Postgres each test spreads its calls over two servers.

mod cards;
mod friendly_games;
mod leaving;
mod tournament_pupils;
mod tournaments;

use serde_json::{Value, json};

use crate::{
    support::{Answer, Guest, Server},
    tournaments::{Cup, list, text},
};

/// A class, its first teacher, and its first pupils with their first codes.
struct Class {
    id: String,
    teacher: Guest,
    pupils: Vec<String>,
    codes: Vec<String>,
}

impl Class {
    async fn create(server: &Server, teacher: &Guest, names: &[&str]) -> Class {
        Class::of(teacher, &server.post("/classes", json!({"name": "7B", "names": names})).by(teacher).await.ok())
    }

    fn of(teacher: &Guest, created: &Value) -> Class {
        let pupils = column(&created["pupils"], "/player/id");
        Class { id: text(&created["id"]), teacher: teacher.clone(), pupils, codes: column(&created["pupils"], "/code") }
    }

    fn path(&self, rest: &str) -> String {
        format!("/classes/{}{rest}", self.id)
    }

    /// A call by the teacher.
    async fn ask(&self, server: &Server, method: &str, rest: &str, body: Value) -> Answer {
        server.api(method, &self.path(rest)).json(body).by(&self.teacher).await
    }

    async fn ask_about(&self, server: &Server, method: &str, pupil: usize, body: Value) -> Answer {
        self.ask(server, method, &format!("/pupils/{}", self.pupils[pupil]), body).await
    }

    async fn view(&self, server: &Server) -> Value {
        server.get(&self.path("")).by(&self.teacher).await.ok()
    }

    async fn pupil(&self, server: &Server, index: usize) -> Guest {
        Guest::from_session(&sign_in(server, &self.codes[index]).await.ok())
    }

    /// A tournament of the teacher's that the whole class has entered.
    async fn cup(&self, server: &Server) -> Cup {
        let cup = cup_of(server, &self.teacher).await;
        cup.ask(server, "POST", "/entrants", json!({"class": self.id})).await.ok();
        cup
    }
}

/// A public round robin in which nobody runs out of time.
async fn cup_of(server: &Server, organiser: &Guest) -> Cup {
    let asked = json!({
        "name": "Cup", "format": "round_robin", "game": "kalah", "show_up_s": 3600, "manual_rounds": true, "public": true,
    });
    Cup { id: text(&server.post("/tournaments", asked).by(organiser).await.ok()["id"]), organiser: organiser.clone() }
}

async fn sign_in(server: &Server, code: &str) -> Answer {
    server.post("/sessions", json!({"code": code})).await
}

async fn check_codes(server: &Server, caller: &Guest, codes: &[String]) -> Value {
    server.post("/cards/check", json!({"codes": codes})).by(caller).await.ok()["good"].clone()
}

/// One string of each item, by its JSON pointer.
fn column(items: &Value, pointer: &str) -> Vec<String> {
    list(items).iter().map(|item| text(item.pointer(pointer).unwrap())).collect()
}

/// One field of each entrant's line, in order of entry.
async fn of_entrants(server: &Server, cup: &Cup, pointer: &str) -> Value {
    let mut lines = list(&server.get(&cup.path("")).await.ok()["standings"]).to_vec();
    lines.sort_by_key(|line| line["number"].as_u64());
    lines.iter().map(|line| line.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[track_caller]
fn assert_cause(answer: Answer, status: u16, cause: &str) {
    assert_eq!((answer.status, answer.json["cause"].as_str()), (status, Some(cause)), "{}", answer.text);
}
