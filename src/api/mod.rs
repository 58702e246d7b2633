//! REST and WebSocket. A handler parses, calls and maps errors; it decides nothing.

mod routes;
mod transport;
mod web;

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    http::{Method, StatusCode, header},
};
pub(crate) use routes::kgp::accept_agents;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};
pub(crate) use transport::{limits::Limits, listener::accept_connections};
use utoipa_axum::router::OpenApiRouter;

use self::{
    routes::{
        accounts, analysis, bot_accounts, chat, entrants, history, kgp, lobby, players, probes, profiles, rooms, specs,
        tournaments,
    },
    transport::error,
};
use crate::{
    config::{Policy, Site},
    services::{
        analysis::Analyses, chat::Chat, history::History, kgp::Agents, lobby::Lobby, players::Players, rooms::Rooms,
        tournaments::Tournaments,
    },
    store::Store,
    support::{bus::Bus, metrics::Metrics},
    wire::Code,
};

const API: &str = "/api/v1";

pub(crate) type App = Arc<Services>;

/// All that handlers may call.
pub(crate) struct Services {
    pub store: Store,
    pub bus: Bus,
    pub rooms: Rooms,
    pub players: Players,
    pub lobby: Lobby,
    pub chat: Chat,
    pub policy: Policy,
    pub history: History,
    pub analyses: Arc<Analyses>,
    pub tournaments: Tournaments,
    pub agents: Agents,
    pub limits: Limits,
    pub metrics: Metrics,
    pub site: Site,
    pub lists_all_matches: bool,
    pub heartbeat: Duration,
    pub stopping: CancellationToken,
    /// Connections and sockets, which a stopping server waits for.
    pub tasks: TaskTracker,
}

/// Everything under `/api/v1` that OpenAPI describes.
fn documented_routes() -> OpenApiRouter<App> {
    let features = [
        players::routes(),
        accounts::routes(),
        bot_accounts::routes(),
        profiles::routes(),
        lobby::routes(),
        chat::routes(),
        rooms::routes(),
        history::routes(),
        analysis::routes(),
        tournaments::routes(),
        entrants::routes(),
        kgp::routes(),
        web::routes(),
    ];
    features.into_iter().fold(OpenApiRouter::new(), OpenApiRouter::merge)
}

fn router(app: App) -> Router {
    let router = Router::new()
        .nest(API, specs::routes().merge(documented_routes()))
        .merge(probes::routes())
        .merge(web::file_routes())
        .merge(kgp::socket_route())
        .fallback(web::page_or_refusal)
        .method_not_allowed_fallback(async |method: Method| {
            error::with_status(
                StatusCode::METHOD_NOT_ALLOWED,
                Code::BadRequest.because(format!("this route takes no {method}")),
            )
        })
        .with_state(app.clone());
    if !app.site.has_allowed_origins() {
        return router;
    }
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(move |origin, _| app.site.lists_origin(origin.as_bytes())))
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([header::RETRY_AFTER])
        .max_age(Duration::from_secs(3600));
    router.layer(cors)
}
