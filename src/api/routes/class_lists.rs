//! Reading a class list.

use axum::{Json, extract::State};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::RawBody,
            extract::{Address, Query},
        },
    },
    wire::{ClassList, ListChoices, Problem},
};

/// A workbook with a school's crest in it is larger than other bodies may be.
const LARGEST_FILE: usize = 1 << 20;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(preview_class_list))
}

/// Read the names from a text, CSV, `.xlsx`, `.xls` or `.ods` file, as it was saved. Nothing is created or kept.
#[utoipa::path(
    post, path = "/class-lists", tag = "classes", params(ListChoices),
    request_body(content = String, content_type = "application/octet-stream", description = "The file. Its kind is told from its bytes.", example = "Name\nAna Cruz\nBo Lim\n"),
    responses((status = 200, body = ClassList)),
)]
async fn preview_class_list(
    State(app): State<App>,
    address: Address,
    Query(choices): Query<ListChoices>,
    RawBody(file): RawBody<LARGEST_FILE>,
) -> Result<Json<ClassList>, Problem> {
    app.limits.class_lists.admit(&address)?;
    app.class_lists.read(address, file.into(), choices).await.map(Json)
}
