//! What an embedded board reads. Pages of every origin may, since these routes act for nobody.

use std::pin::pin;

use axum::{
    Json,
    extract::{Request, State},
    response::{IntoResponse, Response},
};
use tokio::time::{Instant, sleep};
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            extract::{Address, Id},
            reply::{ANY_ORIGIN, JSON},
            socket::{Channel, CloseReason, Incoming, Socket, parse_frame, upgrade},
        },
    },
    support::heavy_reads::Reader,
    wire::{EmbedCommand, EmbedFrame, EmbeddedMatch, Problem, Replay},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(get_embedded_match))
        .routes(routes!(list_embedded_positions))
        .routes(routes!(follow_embedded_board))
}

/// A match as another site may show it.
///
/// To show a board on your own page, frame the page `/embed/{id}`, which lies beside `/api/v1` and not under it:
/// `<iframe src="https://games.example.org/embed/ID" width="480" height="420" title="Ana – Bo"></iframe>`. It follows
/// a live game, and becomes a replay. It takes `lang` (`en`, `fil` or `zh`), `theme` (`light` or `dark`), `side` (the
/// seat at the bottom) and, for a replay, `ply`. Before the game starts it says so, and waits.
///
/// A room's id lets anyone take a free seat that is not reserved, so publish no such id before its game starts.
///
/// This route is for drawing a board yourself. A page of any origin may call it. A room that waits gets `not_playing`.
/// One that was called off before it started, or taken down, gets `not_found`.
#[utoipa::path(get, path = "/matches/{id}/embed", tag = "embedding", params(("id" = Uuid, Path)), responses((status = 200, body = EmbeddedMatch)))]
async fn get_embedded_match(State(app): State<App>, address: Address, Id(id): Id) -> impl IntoResponse {
    (ANY_ORIGIN, app.embedding.one_match(id, Reader::new(address, None)).await.map(Json))
}

/// Every position of a match, for a page of any origin.
///
/// It refuses what `GET /matches/{id}/embed` refuses.
#[utoipa::path(get, path = "/matches/{id}/embed/positions", tag = "embedding", params(("id" = Uuid, Path)), responses((status = 200, body = Replay)))]
async fn list_embedded_positions(State(app): State<App>, address: Address, Id(id): Id) -> impl IntoResponse {
    let positions = app.embedding.positions(id, Reader::new(address, None)).await;
    (ANY_ORIGIN, positions.map(|positions| (JSON, axum::body::Body::from_stream(positions))))
}

/// Follow a board from a page of any origin.
///
/// The socket needs no first frame, takes no token, and carries no chat and no pupil's name. A closed site refuses it.
/// The frames are described in `asyncapi.json`.
#[utoipa::path(get, path = "/matches/{id}/embed/ws", tag = "embedding", params(("id" = Uuid, Path)), responses((status = 101, description = "A WebSocket")))]
async fn follow_embedded_board(State(app): State<App>, Id(room): Id, request: Request) -> Result<Response, Problem> {
    upgrade(app, request, move |app, mut socket| async move {
        let close_reason = Box::pin(serve(&app, &mut socket, room)).await.err().unwrap_or(CloseReason::Done);
        let last_frame = close_reason.problem().map(|problem| EmbedFrame::Error(problem).encode().into());
        Box::pin(socket.close(&app, &close_reason, last_frame)).await;
    })
}

/// Returns once the game is over. The service writes the board to the socket.
async fn serve(app: &App, socket: &mut Socket, room: Uuid) -> Result<(), CloseReason> {
    let rate = app.limits.frames();
    let mut following = pin!(app.embedding.follow(room, socket.sink()));
    let mut stopping = pin!(app.stopping.clone().cancelled_owned());
    let mut timer = pin!(sleep(app.heartbeat));
    loop {
        let text = tokio::select! {
            () = &mut stopping => return Err(CloseReason::Restarting),
            outcome = &mut following => return outcome.map_err(CloseReason::Refused),
            () = &mut timer => {
                timer.as_mut().reset(Instant::now() + app.heartbeat);
                socket.heartbeat().await?;
                continue;
            }
            incoming = socket.receive() => match incoming? {
                Incoming::Pong(_) => continue,
                Incoming::Text(text) => Some(text),
                Incoming::Binary => None,
            },
        };
        rate.admit().map_err(CloseReason::Refused)?;
        parse_frame::<EmbedCommand>(text.as_deref()).map_err(CloseReason::Refused)?;
        // Through the sink, which never waits: `following` may hold the room's lock.
        socket.sink().deliver(&[&EmbedFrame::Pong.encode()]);
    }
}
