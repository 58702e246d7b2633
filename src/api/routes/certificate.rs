//! The state of the site's certificate.

use axum::{Json, extract::State};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{App, transport::staff::Administrator},
    wire::SiteCertificate,
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_certificate))
}

/// When the certificate expires, and what keeps the server from getting one. For an administrator.
#[utoipa::path(get, path = "/admin/certificate", tag = "admin", security(("token" = [])), responses((status = 200, body = SiteCertificate)))]
async fn get_certificate(State(app): State<App>, _: Administrator) -> Json<SiteCertificate> {
    Json(SiteCertificate { certificate: app.certificates.as_ref().map(|certificates| certificates.status()) })
}
