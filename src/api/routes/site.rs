//! Small routes that the browser client needs: the host's settings and rules, and QR codes.

use axum::{
    Json,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use qrcode::{QrCode, render::svg};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{body::Body, extract::Address},
    },
    wire::{About, Code, Problem, QrText, SiteInfo},
};

const LONGEST_QR_TEXT: usize = 512;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_site)).routes(routes!(get_about)).routes(routes!(draw_qr_code))
}

/// The address that players use, and what the host has turned on.
#[utoipa::path(get, path = "/site", tag = "site", responses((status = 200, body = SiteInfo)))]
async fn get_site(State(app): State<App>) -> Json<SiteInfo> {
    let settings = app.settings.current();
    Json(SiteInfo {
        public_url: app.site.public_url(),
        name: settings.name.clone(),
        members_only: settings.members_only,
        organisers: settings.organisers,
        agents: settings.agents,
        agent_organisers: settings.agent_organisers,
        lists_all_matches: settings.lists_all_matches,
        registration: settings.registration,
        chat: settings.chat,
        analysis: settings.analysis,
        push_key: app.push.public_key().to_owned(),
    })
}

/// The site's name, its host's contact, and its rules.
#[utoipa::path(get, path = "/about", tag = "site", responses((status = 200, body = About)))]
async fn get_about(State(app): State<App>) -> Json<About> {
    let settings = app.settings.current();
    Json(About { name: settings.name.clone(), contact: settings.contact.clone(), rules: settings.rules.clone() })
}

/// Draw a QR code. Its text goes in the body, so that a sign-in code stays out of URLs and logs.
#[utoipa::path(
    post, path = "/qr", tag = "site", request_body = QrText,
    responses((status = 200, body = String, content_type = "image/svg+xml")),
)]
async fn draw_qr_code(State(app): State<App>, address: Address, Body(qr): Body<QrText>) -> Result<Response, Problem> {
    if qr.text.len() > LONGEST_QR_TEXT {
        let cause = format!("a QR code holds at most {LONGEST_QR_TEXT} bytes, not {}", qr.text.len());
        return Err(Code::BadRequest.because(cause));
    }
    app.limits.qr_codes.admit(&address)?;
    let code = QrCode::new(qr.text).map_err(|error| Code::BadRequest.because(error))?;
    let image = code.render::<svg::Color>().module_dimensions(1, 1).build();
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], image).into_response())
}
