//! For the host's monitoring.

use axum::{Router, extract::State, http::header, response::IntoResponse, routing::get};

use crate::{
    api::App,
    wire::{Code, Problem},
};

pub(in crate::api) fn routes() -> Router<App> {
    Router::new().route("/healthz", get(async || "ok\n")).route("/readyz", get(ready)).route("/metrics", get(metrics))
}

/// Ready means that a commit has just worked.
async fn ready(State(app): State<App>) -> Result<&'static str, Problem> {
    if app.stopping.is_cancelled() {
        return Err(Code::Unavailable.because("the server is stopping"));
    }
    app.rooms.journal().outages_until(app.store.now()).await.map(|_| "ready\n")
}

async fn metrics(State(app): State<App>) -> impl IntoResponse {
    app.metrics.rooms_in_memory.set(app.rooms.count_in_memory() as i64);
    app.metrics.bus_connected.set(app.bus.is_connected().into());
    app.metrics.commands_waiting.set(app.rooms.strain().waiting() as i64);
    app.metrics.tasks.set(tokio::runtime::Handle::current().metrics().num_alive_tasks() as i64);
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], app.metrics.encode())
}
