//! The [`EventStream`] type, and its background task.

use serde_json::json;
use tokio::sync::mpsc;

use super::{
    Client, Error,
    backoff::retry,
    link::{Link, Relay, keep_connected},
    notice::{Notice, read_notice},
    socket::Socket,
};
use crate::wire::Code;

/// A player's challenges, games and turns as they happen. A task keeps it connected until it is dropped.
#[derive(Debug)]
pub struct EventStream {
    notices: mpsc::Receiver<Result<Notice, Error>>,
}

impl Client {
    /// Listens for this player. The stream begins with their open challenges, running games and waiting turns.
    ///
    #[doc = example_begins!()]
    /// use melonpit::{
    ///     client::{ChallengeStatus, NewChallenge, Notice},
    ///     rules::{GameKind, Setup},
    /// };
    ///
    /// let mut events = bea.events().await?;
    /// ana.challenge(&NewChallenge::new(bea.me().await?.id, Setup::new(GameKind::Kalah))).await?;
    /// let (id, seat) = loop {
    ///     match events.next().await? {
    ///         Notice::Challenge(challenge) if challenge.status == ChallengeStatus::Open => {
    ///             bea.accept_challenge(challenge.id).await?;
    ///         }
    ///         Notice::GameStarted { room, seat, .. } => break (room, seat),
    ///         _ => {}
    ///     }
    /// };
    /// assert_eq!(bea.join(id).await?.seat(), Some(seat));
    #[doc = example_ends!()]
    pub async fn events(&self) -> Result<EventStream, Error> {
        self.listen(None).await
    }

    /// As [`Client::events`], and also tells what has closed or ended since a [`Notice::Synced`] of an earlier stream.
    pub async fn events_after(&self, cursor: &str) -> Result<EventStream, Error> {
        self.listen(Some(cursor.to_owned())).await
    }

    async fn listen(&self, cursor: Option<String>) -> Result<EventStream, Error> {
        if self.token.is_none() {
            return Err(Code::Unauthorized.because("the event stream needs a token").into());
        }
        let (link, notices) = Link::new();
        let listener = Listener { client: self.clone(), cursor, link };
        let socket = retry(self.patience, || listener.reopen()).await?;
        tokio::spawn(keep_connected(listener, Box::new(socket)));
        Ok(EventStream { notices })
    }
}

impl EventStream {
    /// The next notice. An error is final, as when the token was revoked. Safe to cancel in a `select!`.
    pub async fn next(&mut self) -> Result<Notice, Error> {
        self.notices.recv().await.unwrap_or(Err(Error::Closed))
    }
}

struct Listener {
    client: Client,
    /// The last that the server gave.
    cursor: Option<String>,
    link: Link<Notice>,
}

impl Relay for Listener {
    type Event = Notice;

    const DISCONNECTED: fn(Error) -> Notice = Notice::Disconnected;

    fn link(&mut self) -> &mut Link<Notice> {
        &mut self.link
    }

    async fn reopen(&self) -> Result<Socket, Error> {
        let hello = json!({"type": "listen", "token": self.client.token.as_deref(), "cursor": self.cursor});
        Socket::open(&self.client, "/events/ws", &hello).await
    }

    async fn relay(&mut self, socket: &mut Socket) -> Result<(), Error> {
        loop {
            let text = socket.receive().await?;
            let (notice, unknown) = read_notice(&text)?;
            if self.link.comes_back() {
                self.link.emit(Notice::Reconnected).await;
            }
            if let Some(unknown) = unknown {
                self.link.emit(Notice::Unknown(unknown)).await;
            }
            if let Notice::Synced { cursor } = &notice {
                self.cursor = Some(cursor.clone());
            }
            self.link.emit(notice).await;
        }
    }

    fn is_done(&self) -> bool {
        false
    }
}
