//! Backups, and the files of a database.

mod downloads;
mod files;
mod restore;
mod schedule;
mod upgrades;

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Answer, Database, Guest, Server, eventually, melonpit};

/// Runs a command in the database's scratch folder. Gives all that it printed, as an error if it failed.
async fn run(database: &Database, arguments: &[&str]) -> Result<String, String> {
    let mut command = melonpit();
    command.args(arguments).env("MELONPIT_DATABASE", &database.url).current_dir(database.path(""));
    let output = command.output().await.unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(said) } else { Err(said) }
}

fn utf8(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// Sorted.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn names_with(database: &Database, part: &str) -> Vec<String> {
    names_in(&database.path("")).into_iter().filter(|name| name.contains(part)).collect()
}

/// Newest first.
fn listed(status: &Value) -> Vec<String> {
    status["backups"].as_array().unwrap().iter().map(|backup| backup["name"].as_str().unwrap().to_owned()).collect()
}

/// Overwrites the first page of a table, in a SQLite file that nothing has open.
async fn damage(file: &Path, table: &str) {
    let database = Database::sqlite().at(&format!("sqlite://{}", file.display()));
    let page = database.number(&format!("SELECT rootpage FROM sqlite_schema WHERE name = '{table}'")).await as usize;
    let size = database.number("PRAGMA page_size").await as usize;
    let mut bytes = fs::read(file).unwrap();
    bytes[(page - 1) * size..][..size].fill(0);
    fs::write(file, bytes).unwrap();
}

impl Server {
    async fn backups_when(&self, host: &Guest, what: &str, is_so: impl Fn(&Value) -> bool) -> Value {
        eventually(what, async || Some(self.get("/admin/backups").by(host).await.ok()).filter(&is_so)).await
    }

    async fn first_backup(&self, host: &Guest) -> Value {
        self.backups_when(host, "a backup", |status| status["backups"][0].is_object() && status["running"] == false)
            .await
    }

    async fn back_up_now(&self, host: &Guest) -> Value {
        self.post("/admin/backups", json!({})).by(host).await.ok();
        self.backups_when(host, "the backup to end", |status| status["running"] == false).await
    }

    async fn ask_for_permit(&self, host: &Guest, password: &str, name: &str) -> Answer {
        self.post(&format!("/admin/backups/{name}/permit"), json!({"password": password})).by(host).await
    }

    /// The cookie, as a browser sends it back.
    async fn permit(&self, host: &Guest, password: &str, name: &str) -> String {
        let answer = self.ask_for_permit(host, password, name).await;
        assert_eq!(answer.status, 204, "{}", answer.text);
        answer.headers["set-cookie"].to_str().unwrap().split(';').next().unwrap().to_owned()
    }

    /// As a browser follows a link: with cookies alone.
    async fn download_backup(&self, host: &Guest, permit: &str, name: &str) -> Vec<u8> {
        let request = self.client().get(format!("{}/api/v1/admin/backups/{name}", self.url));
        let cookies = format!("melonpit_download={}; {permit}", host.token);
        let response = request.header("cookie", cookies).header("accept-encoding", "gzip").send().await.unwrap();
        assert_eq!(response.status(), 200);
        assert!(response.headers()["content-disposition"].to_str().unwrap().contains("filename=\"melonpit-"));
        response.bytes().await.unwrap().to_vec()
    }
}

async fn audited(database: &Database, action: &str) -> i64 {
    database.number(&format!("SELECT count(*) FROM audit_log WHERE action = '{action}'")).await
}
