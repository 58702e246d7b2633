//! Puts the routes, the browser client and their middleware together.

use std::time::Duration;

use axum::{
    Router,
    http::{HeaderName, Method, StatusCode, header},
    middleware::from_fn_with_state,
};
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};

use super::{
    API, App, members_only,
    routes::{documented_routes, kgp, probes, specs},
    scopes,
    transport::{compression, error},
    web,
};
use crate::wire::Code;

pub(crate) fn router(app: App) -> Router {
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
        .layer(from_fn_with_state(app.clone(), scopes::guard))
        .layer(from_fn_with_state(app.clone(), members_only::guard))
        .layer(compression::layer())
        .with_state(app.clone());
    if !app.site.has_allowed_origins() {
        return router;
    }
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(move |origin, _| app.site.lists_origin(origin.as_bytes())))
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([header::RETRY_AFTER, HeaderName::from_static("melonpit-left-out")])
        .max_age(Duration::from_secs(3600));
    router.layer(cors)
}
