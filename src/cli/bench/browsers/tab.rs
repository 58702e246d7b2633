//! One open tab: its socket, and the page that it shows.

use std::{pin::pin, sync::Arc};

use anyhow::Context;
use futures_util::FutureExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};
use tokio::time::Instant;
use uuid::Uuid;

use super::{
    browser::Browser,
    mix::Mix,
    shares::Share,
    socket::{FrameType, Socket},
    tally::Counted,
};
use crate::{
    cli::bench::request_kind::Kind,
    rules::{Move, Seat},
    wire::Status,
};

/// The lines of the standings on a tournament's page.
const STANDINGS_SHOWN: u32 = 50;

/// As much of a `state` frame as a player needs.
#[derive(Default, Deserialize)]
pub(super) struct RoomState {
    pub seq: u32,
    pub turn: u32,
    pub to_move: Vec<Seat>,
    legal: [Vec<Move>; 2],
    result: Option<IgnoredAny>,
    #[serde(default)]
    pub offers: Vec<IgnoredAny>,
    pub rematch: Option<Uuid>,
}

impl RoomState {
    pub(super) fn is_over(&self) -> bool {
        self.result.is_some()
    }

    /// Any legal move, as a frame.
    pub(super) fn random_move(&self) -> anyhow::Result<Value> {
        let legal = self.to_move.first().map_or(&[][..], |seat| &self.legal[*seat][..]);
        let chosen = legal.choose(&mut rand::rng()).context("the game ended before its move was due")?;
        Ok(self.move_frame(*chosen))
    }

    pub(super) fn move_frame(&self, mv: Move) -> Value {
        json!({"type": "move", "turn": self.turn, "move": mv, "id": self.turn})
    }
}

#[derive(Deserialize)]
struct Joined {
    seat: Option<Seat>,
}

#[derive(Deserialize)]
struct InboxFrame {
    room: InboxRoom,
}

#[derive(Deserialize)]
struct InboxRoom {
    id: Uuid,
    status: Status,
    tournament: Option<Uuid>,
}

pub(super) struct Tab {
    pub browser: Arc<Browser>,
    socket: Socket,
    /// The socket's parts that close with the page. A room's is the first.
    page_parts: Vec<u32>,
    inbox_part: Option<u32>,
    /// The room that was entered last.
    pub room: Uuid,
    pub seat: Option<Seat>,
    pub state: RoomState,
    /// The tournament that was followed last.
    tournament: Option<Uuid>,
    /// A game of that tournament, which the inbox has told of and the tab has yet to enter.
    pub given_game: Option<Uuid>,
}

impl Tab {
    /// A new player with the site already open, as if they had loaded it before the run.
    pub(super) async fn of_regular(mix: &Arc<Mix>) -> Result<Tab, Counted> {
        let browser = Browser::new(mix);
        browser.become_guest().await?;
        if mix.shares.is_due(Share::Subscriber) {
            browser.subscribe().await;
        }
        let mut tab = Tab::connect(&browser).await?;
        tab.open_inbox().await?;
        Ok(tab)
    }

    /// A player who has been here before opens a room's link, and takes their seat.
    pub(super) async fn of_return_visit(browser: &Arc<Browser>, due: Instant, room: Uuid) -> Result<Tab, Counted> {
        browser.load_page(due, &format!("/r/{room}")).await?;
        let (mut tab, ()) = tokio::try_join!(Tab::connect(browser), browser.sync_cookie())?;
        tab.open_room_part(room, "join").await?;
        tab.open_inbox().await?;
        browser.mix.spawn(Arc::clone(browser).keep_offline_copy(None));
        Ok(tab)
    }

    /// Someone who has never been here opens an invitation, and presses Join.
    pub(super) async fn of_first_visit(mix: &Arc<Mix>, due: Instant, room: Uuid) -> Result<Tab, Counted> {
        let browser = Browser::new(mix);
        let cached = browser.load_page_and_files(due, &format!("/r/{room}")).await?;
        let (mut tab, ()) = tokio::try_join!(Tab::connect(&browser), browser.sync_cookie())?;
        tab.open_room_part(room, "watch").await?;
        browser.become_guest().await?;
        let join = async {
            tab.send(json!({"type": "join", "token": browser.token()})).await?;
            tab.wait_for(|tab| tab.seat.is_some() && !tab.state.to_move.is_empty()).await
        };
        tokio::try_join!(mix.timed(Kind::Join, Instant::now(), join), browser.sync_cookie())?;
        tab.open_inbox().await?;
        if mix.shares.is_due(Share::Subscriber) {
            browser.subscribe().await;
        }
        mix.spawn(browser.keep_offline_copy(Some(cached)));
        Ok(tab)
    }

    async fn connect(browser: &Arc<Browser>) -> Result<Tab, Counted> {
        let connecting = Socket::connect(&browser.link, &browser.mix.run.metrics).boxed();
        Ok(Tab {
            browser: Arc::clone(browser),
            socket: browser.mix.timed(Kind::Socket, Instant::now(), connecting).await?,
            page_parts: Vec::new(),
            inbox_part: None,
            room: Uuid::nil(),
            seat: None,
            state: RoomState::default(),
            tournament: None,
            given_game: None,
        })
    }

    pub(super) async fn close(self) {
        self.socket.say_goodbye().await;
    }

    /// Opens a part of the socket, and waits for the frame that answers its first.
    async fn open_part(&mut self, kind: Kind, path: &str, hello: Value, answer: FrameType) -> Result<u32, Counted> {
        let mix = Arc::clone(&self.browser.mix);
        let open = async {
            let part = self.socket.open(path, hello).await?;
            while self.receive().await? != answer {}
            anyhow::Ok(part)
        };
        mix.timed(kind, Instant::now(), open).await
    }

    async fn open_inbox(&mut self) -> Result<(), Counted> {
        let listen = json!({"type": "listen", "token": self.browser.token(), "inbox": true});
        self.inbox_part = Some(self.open_part(Kind::Inbox, "/events/ws", listen, FrameType::Synced).await?);
        Ok(())
    }

    /// What a page tells its inbox when a live game begins on it, or is over.
    pub(super) async fn skip_moves(&mut self, is_playing: bool) -> Result<(), Counted> {
        let Some(part) = self.inbox_part else { return Ok(()) };
        let skip = json!({"type": "skip_moves", "room": is_playing.then_some(self.room)});
        self.socket.send(part, skip).await.map_err(|error| self.browser.mix.tally.fault(Kind::Socket, &error))
    }

    /// `hello` is `join` or `watch`.
    async fn open_room_part(&mut self, room: Uuid, hello: &str) -> Result<(), Counted> {
        self.room = room;
        self.given_game = None;
        let hello = json!({"type": hello, "token": self.browser.token(), "id": "hello"});
        let part = self.open_part(Kind::Join, &format!("/rooms/{room}/ws"), hello, FrameType::State).await?;
        self.page_parts.push(part);
        Ok(())
    }

    pub(super) async fn leave_page(&mut self) -> Result<(), Counted> {
        for part in std::mem::take(&mut self.page_parts) {
            self.socket.close(part).await.map_err(|error| self.browser.mix.tally.fault(Kind::Socket, &error))?;
        }
        Ok(())
    }

    /// From another of the site's pages, so no HTML is loaded.
    pub(super) async fn go_to_room(&mut self, due: Instant, room: Uuid) -> Result<(), Counted> {
        self.leave_page().await?;
        self.browser.get(Kind::Match, due, &[&format!("/matches/{room}")]).await?;
        self.open_room_part(room, "join").await
    }

    /// Opens a room from the home page, and goes there.
    pub(super) async fn start_game(&mut self, due: Instant, new_room: Value) -> Result<(), Counted> {
        self.leave_page().await?;
        self.browser.show_home(due).await?;
        self.open_room(new_room).await
    }

    pub(super) async fn open_room(&mut self, new_room: Value) -> Result<(), Counted> {
        let room = self.browser.create(Kind::NewRoom, Instant::now(), "/rooms", new_room).await?;
        self.go_to_room(Instant::now(), room).await
    }

    pub(super) async fn go_to_tournament(&mut self, tournament: Uuid) -> Result<(), Counted> {
        self.leave_page().await?;
        self.follow(tournament, json!({"standings": {"from": 0, "count": STANDINGS_SHOWN}})).await
    }

    pub(super) async fn follow(&mut self, tournament: Uuid, show: Value) -> Result<(), Counted> {
        self.tournament = Some(tournament);
        let follow = json!({"type": "follow", "id": 1, "token": self.browser.token(), "show": show});
        let path = format!("/tournaments/{tournament}/ws");
        let part = self.open_part(Kind::Tournament, &path, follow, FrameType::View).await?;
        self.page_parts.push(part);
        Ok(())
    }

    /// To the room.
    pub(super) async fn send(&mut self, command: Value) -> anyhow::Result<()> {
        let part = *self.page_parts.first().context("the tab is in no room")?;
        self.socket.send(part, command).await
    }

    /// Takes in one frame. Safe to cancel.
    async fn receive(&mut self) -> anyhow::Result<FrameType> {
        let (kind, frame) = self.socket.receive().await?;
        match kind {
            FrameType::Joined => self.seat = serde_json::from_str::<Joined>(&frame)?.seat,
            FrameType::State => self.state = serde_json::from_str(&frame)?,
            FrameType::InboxRoom if self.tournament.is_some() => {
                let InboxRoom { id, status, tournament } = serde_json::from_str::<InboxFrame>(&frame)?.room;
                if tournament == self.tournament && status == Status::Playing && id != self.room {
                    self.given_game = Some(id);
                }
            }
            _ => {}
        }
        Ok(kind)
    }

    pub(super) async fn wait_for(&mut self, is_ready: impl Fn(&Tab) -> bool) -> anyhow::Result<()> {
        while !is_ready(self) {
            self.receive().await?;
        }
        Ok(())
    }

    /// Takes in frames, and so answers the server's pings, until `other` is done.
    pub(super) async fn listen_during<T>(&mut self, other: impl Future<Output = T>) -> anyhow::Result<T> {
        let mut other = pin!(other);
        loop {
            tokio::select! {
                biased;
                done = &mut other => return Ok(done),
                received = self.receive() => received?,
            };
        }
    }
}
