//! A room's background task: it relays frames, and resends unanswered commands.

use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until},
};

use super::{
    Error, Event, Unknown,
    entrance::Entrance,
    link::{Link, MOST_WAITING, Relay, restarting},
    outbox::Outbox,
    place::Place,
    socket::Socket,
    unknown::read_frame,
};
use crate::{
    rules::Seat,
    wire::{Code, Command, Frame, Problem, State},
};

pub(super) struct Driver {
    entrance: Entrance,
    seat: Option<Seat>,
    /// Each with the `seq` that its sender had seen. Closed when the room is being left.
    commands: mpsc::Receiver<(Command, Option<u32>)>,
    link: Link<Event>,
    outbox: Outbox,
    /// Where the latest state stood.
    place: Option<Place>,
    resend_at: Option<Instant>,
    /// Whether the resend waits for the server's database, rather than for a rate limit.
    waits_for_outage: bool,
}

impl Relay for Driver {
    type Event = Event;

    const DISCONNECTED: fn(Error) -> Event = Event::Disconnected;

    fn link(&mut self) -> &mut Link<Event> {
        &mut self.link
    }

    async fn reopen(&self) -> Result<Socket, Error> {
        self.entrance.enter().await.map(|(socket, _)| socket)
    }

    async fn relay(&mut self, socket: &mut Socket) -> Result<(), Error> {
        self.synchronise(socket).await?;
        while !self.is_done() {
            let takes_commands = !self.has_no_more_commands() && self.outbox.pending().len() < MOST_WAITING;
            let resend_at = self.resend_at;
            tokio::select! {
                text = socket.receive() => match read_frame(&text?)? {
                    (Frame::State(state), unknown) => self.on_state(state, unknown).await,
                    (Frame::Presence(presence), _) => self.emit(Event::Presence(presence)).await,
                    (Frame::Error { problem, id }, _) => self.on_refusal(problem, id.and_then(|id| id.as_u64())).await,
                    (Frame::Restarting, _) => return Err(restarting()),
                    (_, unknown) => self.report(unknown).await,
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

    fn is_done(&self) -> bool {
        self.has_no_more_commands() && self.outbox.pending().is_empty()
    }
}

impl Driver {
    pub(super) fn new(
        entrance: Entrance,
        seat: Option<Seat>,
        commands: mpsc::Receiver<(Command, Option<u32>)>,
        link: Link<Event>,
    ) -> Driver {
        let outbox = Outbox::default();
        Driver { entrance, seat, commands, link, outbox, place: None, resend_at: None, waits_for_outage: false }
    }

    fn has_no_more_commands(&self) -> bool {
        self.commands.is_closed() && self.commands.is_empty()
    }

    /// Waits for a connection's first state. After a reconnection, resends the commands that still apply to it.
    async fn synchronise(&mut self, socket: &mut Socket) -> Result<(), Error> {
        let (state, unknown) = loop {
            let text = socket.receive().await?;
            match read_frame(&text)? {
                (Frame::State(state), unknown) => break (state, unknown),
                (Frame::Presence(presence), _) => self.emit(Event::Presence(presence)).await,
                (Frame::Error { problem, .. }, _) => return Err(problem.into()),
                (_, unknown) => self.report(unknown).await,
            }
        };
        if !self.link.comes_back() {
            self.on_state(state, unknown).await;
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
        self.on_state(state, unknown).await;
        self.resend(socket).await
    }

    async fn on_state(&mut self, state: Box<State>, unknown: Option<Unknown>) {
        self.outbox.remove_settled(&state, self.seat);
        if self.seq() == Some(state.seq) {
            return;
        }
        self.place = Some(Place::of(&state));
        // A new state was stored, so the outage is over and the clock runs again.
        if std::mem::take(&mut self.waits_for_outage) {
            self.resend_at = Some(Instant::now());
        }
        self.report(unknown).await;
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
                self.resend_at = Some(Instant::now() + self.link.backoff.pause(min_pause));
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

    async fn report(&self, unknown: Option<Unknown>) {
        if let Some(unknown) = unknown {
            self.emit(Event::Unknown(unknown)).await;
        }
    }

    async fn emit(&self, event: Event) {
        self.link.emit(event).await;
    }
}
