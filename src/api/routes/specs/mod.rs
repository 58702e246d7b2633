//! OpenAPI and AsyncAPI, made from the routes and the wire types. `proto/` holds copies, which a test keeps fresh.

mod asyncapi;
mod fields;
mod info;
mod media;
mod open_sets;
mod openapi;
mod operations;
mod parameters;
mod schemas;
mod sockets;
mod unions;

use axum::{Router, extract::State, http::header, response::IntoResponse, routing::get};
use serde_json::Value;

use crate::api::{API, App};

pub(crate) fn routes() -> Router<App> {
    let serve = |spec: fn(&str) -> Value| {
        get(async move |State(app): State<App>| {
            let spec = spec(&format!("{}{API}", app.site.base_path));
            ([(header::CONTENT_TYPE, "application/json")], format!("{spec:#}\n")).into_response()
        })
    };
    Router::new().route("/openapi.json", serve(openapi::describe)).route("/asyncapi.json", serve(asyncapi::describe))
}
