//! For the host's monitoring.

use axum::{Router, extract::State, http::header, response::IntoResponse, routing::get};

use crate::{
    api::App,
    wire::{Code, Problem},
};

pub(crate) fn routes() -> Router<App> {
    Router::new().route("/healthz", get(async || "ok\n")).route("/readyz", get(ready)).route("/metrics", get(metrics))
}

async fn ready(State(app): State<App>) -> Result<&'static str, Problem> {
    if app.stopping.is_cancelled() {
        return Err(Code::Unavailable.because("the server is stopping"));
    }
    app.health.check_ready().await.map(|()| "ready\n")
}

async fn metrics(State(app): State<App>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], app.health.metrics())
}
