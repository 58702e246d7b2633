//! Pictures of positions, as PNG and as SVG.

use std::convert::Infallible;

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            extract::{Address, Id, Query},
            reply::ANY_ORIGIN,
        },
    },
    domain::picture::{Format, Picture},
    support::heavy_reads::Reader,
    wire::{MatchPictureQuery, PositionPictureQuery, Problem},
};

/// Values of `Cache-Control`. A finished match may yet be taken down or deleted.
const LIVE_MATCH: &str = "no-cache";
const FINISHED_MATCH: &str = "public, max-age=3600";
const POSITION: &str = "public, max-age=86400";
const ON_CLOSED_SITE: &str = "private, no-cache";

type Reply = Result<Response, Problem>;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(draw_match_as_png))
        .routes(routes!(draw_match_as_svg))
        .routes(routes!(draw_position_as_png))
        .routes(routes!(draw_position_as_svg))
}

/// A match's board as a PNG picture.
///
/// It shows the latest position, or the one after `ply` moves, with the last move and the seat to move marked. It holds
/// no name. A room that waits gets `not_playing`. One that was called off before it started, or taken down, gets
/// `not_found`. The answer has an `ETag`, for `If-None-Match`.
#[utoipa::path(
    get, path = "/matches/{id}/picture.png", tag = "embedding", params(("id" = Uuid, Path), MatchPictureQuery),
    responses((status = 200, body = String, content_type = "image/png")),
)]
async fn draw_match_as_png(request: PictureRequest, Id(id): Id, Query(query): Query<MatchPictureQuery>) -> Reply {
    request.draw_match(id, query, Format::Png).await
}

/// A match's board as an SVG picture.
///
/// It is the same picture as `GET /matches/{id}/picture.png` gives.
#[utoipa::path(
    get, path = "/matches/{id}/picture.svg", tag = "embedding", params(("id" = Uuid, Path), MatchPictureQuery),
    responses((status = 200, body = String, content_type = "image/svg+xml")),
)]
async fn draw_match_as_svg(request: PictureRequest, Id(id): Id, Query(query): Query<MatchPictureQuery>) -> Reply {
    request.draw_match(id, query, Format::Svg).await
}

/// Any position as a PNG picture.
///
/// Give a `position`, which need only fit on the board. Or give a line of play as `rules`, `start`, `moves` and `ply`,
/// just as the analysis page's address has them after its `#`. With neither, it shows the usual start.
#[utoipa::path(
    get, path = "/positions/picture.png", tag = "embedding", params(PositionPictureQuery),
    responses((status = 200, body = String, content_type = "image/png")),
)]
async fn draw_position_as_png(request: PictureRequest, Query(query): Query<PositionPictureQuery>) -> Reply {
    request.draw_position(query, Format::Png).await
}

/// Any position as an SVG picture.
///
/// It is the same picture as `GET /positions/picture.png` gives.
#[utoipa::path(
    get, path = "/positions/picture.svg", tag = "embedding", params(PositionPictureQuery),
    responses((status = 200, body = String, content_type = "image/svg+xml")),
)]
async fn draw_position_as_svg(request: PictureRequest, Query(query): Query<PositionPictureQuery>) -> Reply {
    request.draw_position(query, Format::Svg).await
}

/// Who asks for a picture, and which versions of it they have.
struct PictureRequest {
    app: App,
    address: Address,
    cached: Option<IfNoneMatch>,
}

impl FromRequestParts<App> for PictureRequest {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<PictureRequest, Infallible> {
        let address = Address::from_request_parts(parts, app).await?;
        Ok(PictureRequest { app: app.clone(), address, cached: parts.headers.typed_get() })
    }
}

impl PictureRequest {
    fn reader(&self) -> Reader {
        Reader::new(self.address, None)
    }

    async fn draw_match(&self, id: Uuid, query: MatchPictureQuery, format: Format) -> Reply {
        let (picture, is_over) = self.app.embedding.match_picture(id, query, format, self.reader()).await?;
        self.reply(picture, if is_over { FINISHED_MATCH } else { LIVE_MATCH }).await
    }

    async fn draw_position(&self, query: PositionPictureQuery, format: Format) -> Reply {
        let picture = self.app.embedding.position_picture(query, format, self.reader()).await?;
        self.reply(picture, POSITION).await
    }

    /// A picture that the caller has already is neither drawn nor counted.
    async fn reply(&self, picture: Picture, caching: &'static str) -> Reply {
        let etag: ETag = format!("W/\"{}\"", picture.fingerprint()).parse().expect("a fingerprint is hexadecimal");
        let is_cached = self.cached.as_ref().is_some_and(|cached| !cached.precondition_passes(&etag));
        let caching = if self.app.settings.current().members_only { ON_CLOSED_SITE } else { caching };
        let headers = [(header::CACHE_CONTROL, caching), (header::VARY, "accept-encoding")];
        let mut response = if is_cached {
            (StatusCode::NOT_MODIFIED, ANY_ORIGIN, headers).into_response()
        } else {
            self.app.limits.pictures.admit(&self.address)?;
            let content_type = [(header::CONTENT_TYPE, picture.content_type())];
            let bytes = self.app.embedding.draw(picture, self.reader()).await?;
            (ANY_ORIGIN, headers, content_type, bytes).into_response()
        };
        response.headers_mut().typed_insert(etag);
        Ok(response)
    }
}
