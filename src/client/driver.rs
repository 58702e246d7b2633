//! A room's background task: it relays frames, reconnects, and resends unanswered commands.

use std::time::Duration;

use tokio::{
    sync::mpsc,
    time::{Instant, sleep, sleep_until},
};
use uuid::Uuid;

use super::{Client, Error, Event, backoff::Backoff, outbox::Outbox, place::Place, socket::Socket};
use crate::{
    rules::Seat,
    wire::{Code, Command, Frame, Problem, State},
};

/// The most commands that wait to be sent, commands that wait for an answer, and events that wait to be read.
pub(super) const MOST_WAITING: usize = 32;
/// A connection that lasted this long was stable, so the backoff starts again from its shortest pause.
const STABLE_AFTER: Duration = Duration::from_secs(3);

pub(super) struct Driver {
    client: Client,
    room: Uuid,
    /// The first command of each connection: `join` or `watch`.
    hello: Command,
    seat: Option<Seat>,
    /// Each with the `seq` that its sender had seen. Closed when the room is being left.
    commands: mpsc::Receiver<(Command, Option<u32>)>,
    events: mpsc::Sender<Result<Event, Error>>,
    outbox: Outbox,
    /// Where the latest state stood.
    place: Option<Place>,
    online: bool,
    backoff: Backoff,
    resend_at: Option<Instant>,
    /// Whether the resend waits for the server's database, rather than for a rate limit.
    waits_for_outage: bool,
}

impl Driver {
    pub(super) fn new(
        client: Client,
        room: Uuid,
        hello: Command,
        seat: Option<Seat>,
        commands: mpsc::Receiver<(Command, Option<u32>)>,
        events: mpsc::Sender<Result<Event, Error>>,
    ) -> Driver {
        Driver {
            client,
            room,
            hello,
            seat,
            commands,
            events,
            outbox: Outbox::default(),
            place: None,
            online: true,
            backoff: Backoff::default(),
            resend_at: None,
            waits_for_outage: false,
        }
    }

    pub(super) async fn run(mut self, mut socket: Box<Socket>) {
        let events = self.events.clone();
        tokio::select! {
            biased;
            ending = self.stay_connected(&mut socket) => {
                if let Err(error) = ending {
                    events.send(Err(error)).await.ok();
                }
            }
            () = events.closed() => {}
        }
        socket.close().await;
    }

    async fn stay_connected(&mut self, socket: &mut Socket) -> Result<(), Error> {
        loop {
            let began = Instant::now();
            let Err(fault) = self.relay(socket).await else { return Ok(()) };
            let min_pause = fault.retry_after().ok_or_else(|| fault.clone())?;
            if began.elapsed() > STABLE_AFTER {
                self.backoff = Backoff::default();
            }
            if std::mem::take(&mut self.online) {
                self.emit(Event::Disconnected(fault)).await;
            }
            if !Box::pin(self.reconnect(socket, min_pause)).await? {
                return Ok(());
            }
        }
    }

    /// False if the room was left meanwhile.
    async fn reconnect(&mut self, socket: &mut Socket, mut min_pause: Duration) -> Result<bool, Error> {
        while !self.is_done() {
            sleep(self.backoff.pause(min_pause)).await;
            min_pause = match Socket::open(&self.client, self.room, &self.hello).await {
                Ok((opened, _)) => {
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

    fn has_no_more_commands(&self) -> bool {
        self.commands.is_closed() && self.commands.is_empty()
    }

    fn is_done(&self) -> bool {
        self.has_no_more_commands() && self.outbox.pending().is_empty()
    }

    /// Runs one connection, until it fails or the room is left.
    async fn relay(&mut self, socket: &mut Socket) -> Result<(), Error> {
        self.synchronise(socket).await?;
        while !self.is_done() {
            let takes_commands = !self.has_no_more_commands() && self.outbox.pending().len() < MOST_WAITING;
            let resend_at = self.resend_at;
            tokio::select! {
                frame = socket.receive() => match frame? {
                    Frame::State(state) => self.on_state(state).await,
                    Frame::Presence(presence) => self.emit(Event::Presence(presence)).await,
                    Frame::Error { problem, id } => self.on_refusal(problem, id.and_then(|id| id.as_u64())).await,
                    Frame::Restarting => return Err(Error::Unreachable("it is restarting".to_owned())),
                    _ => {}
                },
                queued = self.commands.recv(), if takes_commands => {
                    if let Some((command, seen)) = queued {
                        socket.send(self.outbox.add(command, seen.or(self.seq()))).await?;
                    }
                }
                () = async { sleep_until(resend_at.unwrap_or_else(Instant::now)).await }, if resend_at.is_some() => {
                    self.resend(socket).await?;
                }
            }
        }
        Ok(())
    }

    /// Waits for a connection's first state. After a reconnection, resends the commands that still apply to it.
    async fn synchronise(&mut self, socket: &mut Socket) -> Result<(), Error> {
        let state = loop {
            match socket.receive().await? {
                Frame::State(state) => break state,
                Frame::Presence(presence) => self.emit(Event::Presence(presence)).await,
                Frame::Error { problem, .. } => return Err(problem.into()),
                _ => {}
            }
        };
        if std::mem::replace(&mut self.online, true) {
            self.on_state(state).await;
            return Ok(());
        }
        while self.outbox.pending().len() < 2 * MOST_WAITING
            && let Ok((command, seen)) = self.commands.try_recv()
        {
            self.outbox.add(command, seen.or(self.seq()));
        }
        self.emit(Event::Reconnected(state.clone())).await;
        if self.place.take_if(|place| !place.leads_to(&state)).is_some() {
            self.drop_pending().await;
        }
        self.on_state(state).await;
        self.resend(socket).await
    }

    async fn on_state(&mut self, state: Box<State>) {
        self.outbox.remove_settled(&state, self.seat);
        if self.seq() == Some(state.seq) {
            return;
        }
        self.place = Some(Place::of(&state));
        // A new state was stored, so the outage is over and the clock runs again.
        if std::mem::take(&mut self.waits_for_outage) {
            self.resend_at = Some(Instant::now());
        }
        self.emit(Event::State(state)).await;
    }

    fn seq(&self) -> Option<u32> {
        self.place.as_ref().map(|place| place.seq)
    }

    async fn drop_pending(&mut self) {
        for _ in 0..self.outbox.clear() {
            let problem = Code::StaleTurn.because("the server has lost the state that this command answers");
            self.emit(Event::Refused(problem)).await;
        }
    }

    async fn on_refusal(&mut self, problem: Problem, id: Option<u64>) {
        // The limit on offers protects the opponent from spam, so a limited offer is not retried.
        let is_limited_offer =
            problem.code == Code::RateLimited && matches!(self.outbox.find(id), Some(Command::Offer { .. }));
        match Error::Refused(problem.clone()).retry_after().filter(|_| !is_limited_offer) {
            Some(min_pause) => {
                self.resend_at = Some(Instant::now() + self.backoff.pause(min_pause));
                self.waits_for_outage = problem.code == Code::Unavailable;
                self.emit(Event::Delayed(problem)).await;
            }
            None => {
                self.outbox.remove(id);
                self.emit(Event::Refused(problem)).await;
            }
        }
    }

    async fn resend(&mut self, socket: &mut Socket) -> Result<(), Error> {
        self.resend_at = None;
        for pending in self.outbox.pending() {
            socket.send(pending).await?;
        }
        Ok(())
    }

    /// If the room has been dropped, `run` is about to notice.
    async fn emit(&self, event: Event) {
        self.events.send(Ok(event)).await.ok();
    }
}
