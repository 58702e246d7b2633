//! What the plain ports beside the site's own answer.

use axum::{Router, extract::State, http::Uri, response::Redirect};

use super::{App, routes::probes};
use crate::wire::Code;

/// It answers the health probes itself, so that they need no certificate.
pub(crate) fn redirect_router(app: App) -> Router {
    probes::health_routes().fallback(redirect).with_state(app)
}

pub(crate) fn metrics_router(app: App) -> Router {
    let refuse = async || Code::NotFound.because("this port answers only /metrics, /healthz and /readyz");
    probes::unguarded_routes().fallback(refuse).with_state(app)
}

/// Never to the `Host` header, which anyone can write.
async fn redirect(State(app): State<App>, uri: Uri) -> Redirect {
    let target = uri.path_and_query().map(|target| target.as_str()).filter(|target| target.starts_with('/'));
    Redirect::permanent(&format!("{}{}", app.site.public_origin(), target.unwrap_or("/")))
}
