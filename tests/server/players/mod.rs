//! Accounts, ratings, the lobby and chat. On Postgres each test spreads its players over two servers.

mod accounts;
mod changes;
mod chat;
mod cookie;
mod example;
mod fair_starts;
mod host;
mod inbox;
mod lobby;
mod merge;
mod names;
mod ratings;
mod recovery;
mod tokens;

use serde_json::{Value, json};

use crate::support::{Database, Guest, Server, Socket, Table, eventually};

pub const PASSWORD: &str = "correct horse";

/// Two nodes on Postgres. SQLite can have only one, which then stands for both.
pub struct Nodes(Vec<Server>);

impl Nodes {
    pub async fn start(database: &Database, flags: &[&str]) -> Nodes {
        let mut nodes = vec![Server::start_with(database, flags).await];
        if database.is_postgres() {
            nodes.push(Server::start_with(database, flags).await);
        }
        Nodes(nodes)
    }

    pub fn both(&self) -> [&Server; 2] {
        [&self.0[0], self.0.last().unwrap()]
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string")).to_owned()
}

impl Server {
    pub async fn account(&self, name: &str) -> Guest {
        Guest::from_session(&self.post("/accounts", json!({"name": name, "password": PASSWORD})).await.ok())
    }

    pub async fn bot_account(&self, owner: &Guest, name: &str) -> Guest {
        Guest::from_session(&self.post("/me/bots", json!({"name": name})).by(owner).await.ok())
    }

    pub async fn event_socket(&self) -> Socket {
        Socket::try_open(&format!("{}/api/v1/events/ws", self.url)).await.unwrap()
    }

    /// An event stream that has read up to its first cursor.
    pub async fn listen(&self, player: &Guest, after: Option<&Value>) -> Socket {
        let mut socket = self.event_socket().await;
        socket.send(json!({"type": "listen", "token": player.token, "cursor": after})).await;
        socket.hear("synced").await;
        socket
    }

    /// Runs one of the host's commands, which must succeed.
    async fn host_runs(&self, arguments: &[&str]) {
        let output = self.command(arguments).await;
        assert!(output.status.success(), "{output:?}");
    }

    /// A round robin that these players have entered. Gives its path.
    async fn cup(&self, organiser: &Guest, entrants: &[&Guest]) -> String {
        let cup = json!({"name": "Cup", "format": "round_robin", "game": "kalah", "show_up_s": 3600, "public": true});
        let path = format!("/tournaments/{}", text(&self.post("/tournaments", cup).by(organiser).await.ok()["id"]));
        for entrant in entrants {
            self.post(&format!("{path}/entrants"), json!({})).by(entrant).await.ok();
        }
        path
    }

    async fn comes_to_refuse(&self, player: &Guest, status: u16) {
        eventually("a refusal", async || (self.get("/me").by(player).await.status == status).then_some(())).await;
    }

    /// A rated game of Kalah that the first player wins.
    async fn rated_win(&self, winner: &Guest, loser: &Guest) -> Table {
        let mut table = self.table_for([winner.clone(), loser.clone()], json!({"game": "kalah", "rated": true})).await;
        table.begin().await;
        table.act(1, json!({"type": "resign"})).await;
        table
    }
}

impl Table {
    /// Has both seats move, which a game needs to be rated.
    pub async fn begin(&mut self) {
        for seat in [0, 1] {
            while self.state()["to_move"][0] != seat {
                self.play_any().await;
            }
            self.play_any().await;
        }
    }
}

impl Socket {
    pub async fn hear(&mut self, kind: &str) -> Value {
        self.until(|frame| frame["type"] == kind).await
    }
}
