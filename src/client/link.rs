//! Keeping a socket connected, for a room and for the event stream alike.

use std::time::Duration;

use tokio::{
    sync::mpsc,
    time::{Instant, sleep},
};

use super::{Error, backoff::Backoff, socket::Socket};

/// The most commands that wait to be sent, commands that wait for an answer, and events that wait to be read.
pub(super) const MOST_WAITING: usize = 32;
/// A connection that lasted this long was stable, so the backoff starts again from its shortest pause.
const STABLE_AFTER: Duration = Duration::from_secs(3);

/// What a background task keeps from one connection to the next.
pub(super) struct Link<E> {
    events: mpsc::Sender<Result<E, Error>>,
    online: bool,
    pub backoff: Backoff,
}

impl<E> Link<E> {
    /// Also gives the program's end of the queue of events.
    pub(super) fn new() -> (Link<E>, mpsc::Receiver<Result<E, Error>>) {
        let (events, receiver) = mpsc::channel(MOST_WAITING);
        (Link { events, online: true, backoff: Backoff::default() }, receiver)
    }

    /// Waits while the queue is full. If the program has dropped its end, `keep_connected` is about to notice.
    pub(super) async fn emit(&self, event: E) {
        self.events.send(Ok(event)).await.ok();
    }

    /// Notes that a connection works. True if the program was told that the one before was lost.
    pub(super) fn comes_back(&mut self) -> bool {
        !std::mem::replace(&mut self.online, true)
    }
}

/// What is done with each connection.
pub(super) trait Relay {
    type Event;

    const DISCONNECTED: fn(Error) -> Self::Event;

    fn link(&mut self) -> &mut Link<Self::Event>;

    async fn reopen(&self) -> Result<Socket, Error>;

    /// Runs one connection, until it fails or nothing is left to do.
    async fn relay(&mut self, socket: &mut Socket) -> Result<(), Error>;

    /// Whether nothing is left to reconnect for.
    fn is_done(&self) -> bool;
}

pub(super) fn restarting() -> Error {
    Error::Unreachable("it is restarting".to_owned())
}

/// Runs until the relay is done, the server refuses it for good, or the program drops its end of the queue.
pub(super) async fn keep_connected(mut relay: impl Relay, mut socket: Box<Socket>) {
    let events = relay.link().events.clone();
    tokio::select! {
        biased;
        ending = relay_each_connection(&mut relay, &mut socket) => {
            if let Err(error) = ending {
                events.send(Err(error)).await.ok();
            }
        }
        () = events.closed() => {}
    }
    socket.close().await;
}

async fn relay_each_connection<R: Relay>(relay: &mut R, socket: &mut Socket) -> Result<(), Error> {
    loop {
        let began = Instant::now();
        let Err(fault) = relay.relay(socket).await else { return Ok(()) };
        let min_pause = fault.retry_after().ok_or_else(|| fault.clone())?;
        let link = relay.link();
        if began.elapsed() > STABLE_AFTER {
            link.backoff = Backoff::default();
        }
        if std::mem::take(&mut link.online) {
            link.emit((R::DISCONNECTED)(fault)).await;
        }
        if !Box::pin(reconnect(relay, socket, min_pause)).await? {
            return Ok(());
        }
    }
}

/// False if the relay was done meanwhile.
async fn reconnect<R: Relay>(relay: &mut R, socket: &mut Socket, mut min_pause: Duration) -> Result<bool, Error> {
    while !relay.is_done() {
        sleep(relay.link().backoff.pause(min_pause)).await;
        min_pause = match relay.reopen().await {
            Ok(opened) => {
                *socket = opened;
                return Ok(true);
            }
            // A proxy may answer anything while the server is down. Only the server's own refusal is final.
            Err(Error::Unexpected(_)) => Duration::ZERO,
            Err(error) => error.retry_after().ok_or(error)?,
        };
    }
    Ok(false)
}
