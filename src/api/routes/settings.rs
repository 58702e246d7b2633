//! The host's settings.

use axum::{Json, extract::State};
use serde_json::{Map, Value};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{body::Body, staff::Administrator},
    },
    wire::{Problem, SettingsInForce, SiteSettings},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_settings, change_settings))
}

/// The settings, and the flags that override some of them. For an administrator.
#[utoipa::path(get, path = "/admin/settings", tag = "admin", security(("token" = [])), responses((status = 200, body = SettingsInForce)))]
async fn get_settings(State(app): State<App>, _: Administrator) -> Json<SettingsInForce> {
    Json(app.settings.in_force())
}

/// Change some settings. Every node follows within a second. For an administrator.
#[utoipa::path(patch, path = "/admin/settings", tag = "admin", request_body = SiteSettings, security(("token" = [])), responses((status = 200, body = SettingsInForce)))]
async fn change_settings(
    State(app): State<App>,
    Administrator(actor): Administrator,
    Body(wanted): Body<Map<String, Value>>,
) -> Result<Json<SettingsInForce>, Problem> {
    app.settings.change(actor, wanted).await.map(Json)
}
