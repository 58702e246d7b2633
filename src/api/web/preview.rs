//! What a page's HTML tells of its room or match: a preview for messengers, and the room for the client.

use std::time::Duration;

use axum::http::Uri;
use serde::Serialize;
use tokio::time::timeout;

use crate::{
    api::{API, App},
    rules::{GameKind, Seat},
    services::{embedding::Previewed, rooms::encode},
    support::{heavy_reads::Reader, net::Address},
    wire::{Clock, Code, Match, State, Status},
};

/// If the database takes longer than this, the page goes out with no preview of its match.
const PREVIEW_WAIT: Duration = Duration::from_secs(2);

pub(super) struct Preview {
    pub game: GameKind,
    pub title: String,
    pub description: String,
    /// The part of the link's query that the preview depends on, with its `?`.
    pub query: String,
    /// None until the game has started.
    pub board: Option<BoardPicture>,
    /// The match and its state as JSON, as the API gives them to anyone. Only a room's page has it.
    pub room: Option<String>,
}

pub(super) struct BoardPicture {
    /// Under the base path.
    pub path: String,
    pub alt: String,
}

/// The client compares positions as text, so their fields must keep the order that a socket gives them.
#[derive(Serialize)]
struct RoomInPage<'a> {
    #[serde(rename = "match")]
    played: &'a Match,
    state: &'a State,
}

/// Whether the page is that of a room or a match, and then the id as it is written.
pub(super) fn match_in(uri: &Uri) -> Option<&str> {
    uri.path().strip_prefix("/r/").or(uri.path().strip_prefix("/m/")).map(|id| id.trim_end_matches('/'))
}

/// None if the page is about no match, or if that can't be shown now. An error if there is no such match.
pub(super) async fn preview_of(app: &App, address: Address, uri: &Uri) -> Result<Option<Preview>, Code> {
    let Some(id) = match_in(uri) else { return Ok(None) };
    let id = id.parse().map_err(|_| Code::NotFound)?;
    let reader = Reader::new(address, None);
    let read = async {
        match uri.path().starts_with("/r/") {
            true => app.embedding.preview_with_state(id, reader).await,
            false => app.embedding.preview(id, reader).await,
        }
    };
    match timeout(PREVIEW_WAIT, read).await {
        Ok(Ok(Some(previewed))) => Ok(Some(preview(&previewed, asked_ply(uri)))),
        Ok(Err(problem)) if problem.code == Code::NotFound => Err(Code::NotFound),
        _ => Ok(None),
    }
}

/// Only a replay opens at a ply.
fn asked_ply(uri: &Uri) -> Option<usize> {
    let query = uri.query().filter(|_| uri.path().starts_with("/m/"))?;
    form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "ply")?.1.parse().ok()
}

fn preview(previewed: &Previewed, asked_ply: Option<usize>) -> Preview {
    let played = &previewed.played;
    let (title, description) = describe(previewed);
    let ply = asked_ply.unwrap_or(usize::MAX).min(played.moves.len());
    let moment = if ply == 0 { "at the start".to_owned() } else { format!("after move {ply}") };
    // Messengers keep a picture by its address, so each position has its own.
    let board = previewed.has_started.then(|| BoardPicture {
        path: format!("{API}/matches/{}/picture.png?ply={ply}", played.id),
        alt: format!("The {} board {moment}", played.game.title()),
    });
    let query = asked_ply.map(|_| format!("?ply={ply}")).unwrap_or_default();
    let room = previewed.state.as_ref().map(|state| encode(&RoomInPage { played, state }));
    Preview { game: played.game, title, description, query, board, room }
}

/// A preview's title and description.
fn describe(Previewed { played, names, has_started, .. }: &Previewed) -> (String, String) {
    let game = played.game.title();
    let names = Seat::each(|seat| names[seat].as_deref());
    let clock = match played.clock {
        None => "No clock".to_owned(),
        Some(Clock::Live { initial_s, increment_s }) => {
            format!("{}:{:02} each, plus {increment_s} s a move", initial_s / 60, initial_s % 60)
        }
        Some(Clock::Correspondence { days_per_move: 1 }) => "A day a move".to_owned(),
        Some(Clock::Correspondence { days_per_move }) => format!("{days_per_move} days a move"),
    };
    if !has_started && played.result.is_some() {
        return (format!("A game of {game}"), "It was called off before it started.".to_owned());
    }
    if played.status == Status::Waiting && played.reserved.is_some() {
        return (format!("A game of {game}"), format!("{clock}. It has not started yet."));
    }
    if played.status == Status::Waiting {
        let host = names[0].or(names[1]).unwrap_or("Someone");
        return (format!("{host} invites you to play {game}"), format!("{clock}. One press to join, with no account."));
    }
    let names = [names[0].unwrap_or("Red"), names[1].unwrap_or("Green")];
    let description = match played.result.map(|result| result.winner) {
        None => format!("{clock}. Watch the game."),
        Some(Some(winner)) => format!("{} won. See how it went.", names[winner]),
        Some(None) => "Nobody won. See how it went.".to_owned(),
    };
    (format!("{} – {} · {game}", names[0], names[1]), description)
}
