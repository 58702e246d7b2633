//! For the host's monitoring.

use axum::{
    Router,
    extract::{FromRequestParts, State},
    http::{header, request::Parts},
    response::{IntoResponse, Response},
    routing::get,
};

use crate::{
    api::{
        App,
        transport::{extract::Address, staff::Administrator},
    },
    wire::{Code, Problem},
};

pub(crate) fn routes() -> Router<App> {
    health_routes().route("/metrics", get(guarded_metrics))
}

/// For a port that only the host's monitoring can reach.
pub(crate) fn unguarded_routes() -> Router<App> {
    health_routes().route("/metrics", get(async |State(app): State<App>| metrics(&app)))
}

pub(crate) fn health_routes() -> Router<App> {
    Router::new().route("/healthz", get(async || "ok\n")).route("/readyz", get(ready))
}

async fn ready(State(app): State<App>) -> Result<&'static str, Problem> {
    if app.stopping.is_cancelled() {
        return Err(Code::Unavailable.because("the server is stopping"));
    }
    app.health.check_ready().await.map(|()| "ready\n")
}

/// With a domain there is no proxy to keep them private, and a closed site shows an outsider nothing.
async fn guarded_metrics(State(app): State<App>, address: Address, mut request: Parts) -> Result<Response, Problem> {
    if app.site.has_domain() || app.settings.current().members_only {
        if !request.headers.contains_key(header::AUTHORIZATION) {
            let cause = "metrics need an administrator's token here; --metrics-listen gives them a port of their own";
            return Err(Code::Unauthorized.because(cause));
        }
        // The listener limits no probe, and a token costs a read of the database.
        app.limits.address_requests.admit(&address)?;
        Administrator::from_request_parts(&mut request, &app).await?;
    }
    Ok(metrics(&app))
}

fn metrics(app: &App) -> Response {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], app.health.metrics()).into_response()
}
