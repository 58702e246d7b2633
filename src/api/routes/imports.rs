//! Importing matches, and deleting them again.

use axum::{
    Json,
    extract::{FromRequest, Request, State},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::{IdempotentFile, RawBody},
            extract::{Address, Caller, Id},
            reply::{created, no_content},
        },
    },
    domain::record,
    wire::{ImportReport, Match, Problem},
};

const LARGEST_FILE: usize = 8 << 20;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(import_match))
        .routes(routes!(import_file, delete_all_imports))
        .routes(routes!(delete_import))
}

/// Store a text record as a match that counts in nobody's totals. Every move is checked.
#[utoipa::path(
    post, path = "/matches/import", tag = "history", security(("token" = [])),
    params(("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day gets the same match.")),
    request_body(content = String, content_type = "application/octet-stream", description = "A text record, as `GET /matches/{id}/record` gives it.", example = "[Game \"Kalah\"]\n\n1. 3,6 2,1\n"),
    responses((status = 201, body = Match), (status = 200, description = "The body was an export as JSON, and was taken as by `POST /imports`.", body = ImportReport)),
)]
async fn import_match(
    State(app): State<App>,
    address: Address,
    caller: Caller,
    IdempotentFile(file, key): IdempotentFile,
) -> Result<Response, Problem> {
    let importer = caller.player.id;
    if record::is_json(&file) {
        let report = app.history.import_file(file.into(), importer, address, app.limits.clone()).await?;
        return Ok(Json(report).into_response());
    }
    let claim = key.claim_for(&caller);
    let stored = app.history.import(file.into(), importer, address, app.limits.clone(), claim).await?;
    Ok(created(stored).into_response())
}

/// Store the matches of an export, or of a file of text records, apart from those that the caller has already. A fault
/// in any of them refuses the whole file. It is safe to send again.
#[utoipa::path(
    post, path = "/imports", tag = "history", security(("token" = [])),
    request_body(content = String, content_type = "application/octet-stream", description = "A file from `GET /matches/export` or `GET /me/export`, or text records one after another.", example = "[Game \"Kalah\"]\n\n1. 3,6 2,1\n"),
    responses((status = 200, body = ImportReport)),
)]
async fn import_file(
    State(app): State<App>,
    address: Address,
    caller: Caller,
    request: Request,
) -> Result<Response, Problem> {
    // Taken before the body is read, so that it bounds the files in memory.
    let _slot = app.limits.import_files.admit(address)?;
    let file = match RawBody::<LARGEST_FILE>::from_request(request, &app).await {
        Ok(RawBody(file)) => file,
        Err(refusal) => return Ok(refusal),
    };
    let report = app.history.import_file(file.into(), caller.player.id, address, app.limits.clone()).await?;
    Ok(Json(report).into_response())
}

/// Delete every match that the caller has imported.
#[utoipa::path(delete, path = "/imports", tag = "history", security(("token" = [])), responses((status = 204)))]
async fn delete_all_imports(State(app): State<App>, address: Address, caller: Caller) -> Result<StatusCode, Problem> {
    app.history.delete_all_imports(caller.player.id, address).await.map(no_content)
}

/// Delete one match that the caller has imported.
#[utoipa::path(delete, path = "/imports/{id}", tag = "history", params(("id" = uuid::Uuid, Path)), security(("token" = [])), responses((status = 204)))]
async fn delete_import(
    State(app): State<App>,
    address: Address,
    caller: Caller,
    Id(id): Id,
) -> Result<StatusCode, Problem> {
    app.history.delete_import(id, caller.player.id, address).await.map(no_content)
}
