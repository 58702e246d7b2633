//! The ladder of the Kalah Game Protocol's agents, and their WebSocket.

use axum::{Json, Router, extract::State, routing::get};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            extract::{Paging, Query},
            kgp::connect_agent,
        },
    },
    wire::{Ladder, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_ladder))
}

/// Outside `/api/v1`, where the protocol's clients expect it.
pub(crate) fn socket_route() -> Router<App> {
    Router::new().route("/socket", get(connect_agent))
}

/// The ladder of the agents that speak the Kalah Game Protocol.
#[utoipa::path(get, path = "/agents", tag = "tournaments", params(Paging), responses((status = 200, body = Ladder)))]
async fn get_ladder(State(app): State<App>, Query(page): Query<Paging>) -> Result<Json<Ladder>, Problem> {
    app.kgp.ladder(page.limit, page.cursor.as_deref()).await.map(Json)
}
