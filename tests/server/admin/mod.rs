//! What the host does without a shell.

mod backups;
mod closed_site;
mod invitations;
mod log;
mod overview;
mod players;
mod reports;
mod retention;
mod roles;
mod settings;
pub mod setup;
mod takedowns;

use serde_json::json;

use crate::support::{Guest, Server};

impl Server {
    /// An account with this role, and its password. It works on a closed site too.
    pub async fn appointed(&self, name: &str, role: &str) -> (Guest, String) {
        let said = String::from_utf8(self.command(&["players", "add", name]).await.stdout).unwrap();
        let password = said.split_whitespace().last().unwrap().to_owned();
        assert!(self.command(&["players", "appoint", name, role]).await.status.success());
        let session = self.post("/sessions", json!({"name": name, "password": password})).await.ok();
        (Guest::from_session(&session), password)
    }

    pub async fn administrator(&self) -> Guest {
        self.appointed("Host", "administrator").await.0
    }

    pub async fn moderator(&self) -> Guest {
        self.appointed("Moderator", "moderator").await.0
    }
}
