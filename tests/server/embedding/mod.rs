//! What other sites may show of a match. The frame's own page is tested in `web/tests/embed.spec.js`.

mod boards;
mod pictures;
mod previews;

use serde_json::json;

use crate::support::{Guest, Server};

/// Makes a class, and signs its first pupil in.
async fn pupil_of(server: &Server, teacher: &Guest, name: &str, open_play: bool) -> Guest {
    let class = server.post("/classes", json!({"name": "7B", "names": [name]})).by(teacher).await.ok();
    let path = format!("/classes/{}", class["id"].as_str().unwrap());
    server.api("PATCH", &path).json(json!({"open_play": open_play, "chat": "free"})).by(teacher).await.ok();
    Guest::from_session(&server.post("/sessions", json!({"code": class["pupils"][0]["code"]})).await.ok())
}
