//! What a league's program needs: fixtures, and the feed of results. On Postgres each test has two nodes.

mod feed;
mod fixtures;

use serde_json::{Value, json};

use crate::{
    players::text,
    support::{Answer, Guest, Server},
    tournaments::list,
};

fn ids(items: &Value) -> Vec<String> {
    list(items).iter().map(|item| text(&item["id"])).collect()
}

impl Server {
    async fn try_fixture(&self, opener: &Guest, reserved: Value, mut room: Value) -> Answer {
        room["game"] = json!("kalah");
        room["reserved"] = reserved;
        self.post("/rooms", room).by(opener).await
    }

    /// Of Kalah, with any further fields of `room`.
    pub async fn fixture(&self, opener: &Guest, players: [&Guest; 2], room: Value) -> String {
        text(&self.try_fixture(opener, json!(players.map(|player| &player.id)), room).await.ok()["id"])
    }

    async fn sit_down(&self, room: &str, player: &Guest) -> Answer {
        self.api("POST", &format!("/rooms/{room}/join")).by(player).await
    }

    async fn resign_over_http(&self, room: &str, player: &Guest) {
        self.post(&format!("/rooms/{room}/commands"), json!({"type": "resign"})).by(player).await.ok();
    }

    async fn call_off(&self, room: &str, player: &Guest) -> Answer {
        self.api("DELETE", &format!("/fixtures/{room}")).by(player).await
    }

    pub async fn guests<const COUNT: usize>(&self, names: [&str; COUNT]) -> [Guest; COUNT] {
        let mut guests = Vec::new();
        for name in names {
            guests.push(self.guest(name).await);
        }
        guests.try_into().unwrap()
    }
}
