//! Shows what happens in a room and sends what is typed, through any rematches.

use std::time::Duration;

use anyhow::Context;
use tokio::{
    sync::mpsc,
    time::{Instant, MissedTickBehavior, interval},
};
use uuid::Uuid;

use super::{
    input::{self, HELP, Input},
    profiles::Profile,
    screen::Screen,
    text::{self, View, sentence},
    unknown_fields::UnknownFields,
};
use crate::{
    client::{Action, Client, Command, EndedOffer, Error, Event, OfferEnd, Presence, Room, State, Status},
    rules::Seat,
};

/// How long leaving waits for the answer to the last command.
const CLOSE_TIME: Duration = Duration::from_secs(3);

pub(super) async fn attend(
    client: &Client,
    mut room: Room,
    me: Option<&Profile>,
    screen: &Screen,
) -> anyhow::Result<()> {
    let mut lines = input::lines();
    loop {
        let _lock = me.filter(|_| room.seat().is_some()).and_then(|me| me.lock_room(room.id()));
        match client.match_of(room.id()).await {
            Err(Error::Unexpected(cause)) => screen.say(&format!("This program can't describe the game ({cause}).")),
            played => screen.say(&text::heading(&played?)),
        }
        let link = client.link(room.id());
        let mut shown = RoomScreen::enter(room, screen, &link).await?;
        if let Some(rematch) = shown.follow(&mut lines).await? {
            screen.say("\nThe rematch begins.");
            room = client.join(rematch).await?;
            continue;
        }
        screen.prompt("");
        if let (Some(seat), None) = (shown.room.seat(), shown.state.result) {
            screen.say(&format!(
                "The seat stays yours, {}. Come back with: melonpit play {link}",
                shown.view().name(seat)
            ));
        }
        return shown.room.close(CLOSE_TIME).await.context("your last command may not have been carried out");
    }
}

/// One room, and what has been shown of it.
struct RoomScreen<'a> {
    room: Room,
    screen: &'a Screen,
    state: Box<State>,
    received_at: Instant,
    presence: Option<Presence>,
    /// Whether the player has been told that the connection is down or the server is behind.
    is_interrupted: bool,
    unknown_fields: UnknownFields,
}

impl<'a> RoomScreen<'a> {
    async fn enter(mut room: Room, screen: &'a Screen, link: &str) -> anyhow::Result<RoomScreen<'a>> {
        let mut unknown_fields = UnknownFields::default();
        let state = loop {
            match room.next().await? {
                Event::State(state) => break state,
                Event::Unknown(unknown) => _ = unknown_fields.note(unknown, screen),
                _ => {}
            }
        };
        let received_at = Instant::now();
        let shown =
            RoomScreen { room, screen, state, received_at, presence: None, is_interrupted: false, unknown_fields };
        screen.say(&format!("Link: {link}"));
        if let Some(seat) = shown.room.seat() {
            screen.say(&format!("You are {}. Type help for the commands.", shown.view().name(seat)));
            if shown.state.status == Status::Waiting {
                screen.say(&format!("Your opponent opens the link in a browser, or runs: melonpit play {link}"));
            }
        }
        shown.show_board();
        Ok(shown)
    }

    fn view(&self) -> View<'_> {
        let sent = self.unknown_fields.sent_as(&self.state);
        View { state: &self.state, me: self.room.seat(), age: self.received_at.elapsed(), sent }
    }

    /// A move that the server lists is sent as it is listed, even if this program doesn't know it.
    fn parse(&self, line: &str) -> Result<Input, String> {
        let mut legal = self.room.seat().into_iter().flat_map(|seat| self.view().legal(seat));
        match legal.find(|mv| mv.eq_ignore_ascii_case(line.trim())) {
            Some(mv) => Ok(Input::Send(Command::Move { turn: self.state.turn.into(), mv })),
            None => input::parse(line, &self.state, self.room.seat()),
        }
    }

    /// Runs until the player leaves, or until a rematch is agreed, whose room it gives.
    async fn follow(&mut self, lines: &mut mpsc::Receiver<String>) -> anyhow::Result<Option<Uuid>> {
        let is_watching = self.room.seat().is_none();
        let earlier_rematch = self.state.rematch;
        let mut ticks = interval(Duration::from_millis(250));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        // What is typed ahead waits for the answer to the command before, so that it meets the new position.
        let mut is_reading = true;
        let mut awaits_answer = false;
        self.screen.prompt(&self.view().prompt());
        while !(is_watching && self.state.result.is_some()) {
            tokio::select! {
                event = self.room.next() => {
                    let event = event?;
                    awaits_answer &= matches!(event, Event::Presence(_) | Event::Unknown(_));
                    if !self.show(event) {
                        continue;
                    }
                }
                line = lines.recv(), if is_reading && !awaits_answer => {
                    match line.map(|line| self.parse(&line)) {
                        None if is_watching => is_reading = false,
                        None | Some(Ok(Input::Quit)) => break,
                        Some(Ok(Input::Board)) => self.show_board(),
                        Some(Ok(Input::Help)) => self.screen.say(HELP),
                        Some(Ok(Input::Send(command))) => {
                            self.room.send(command)?;
                            awaits_answer = !self.is_interrupted;
                        }
                        Some(Err(cause)) => self.screen.say(&sentence(&cause)),
                    }
                }
                _ = ticks.tick(), if self.state.clocks_ms.is_some() && !self.is_interrupted => {
                    self.screen.refresh(&self.view().prompt());
                    continue;
                }
            }
            if self.state.rematch != earlier_rematch {
                return Ok(self.state.rematch);
            }
            self.screen.prompt(&self.view().prompt());
        }
        Ok(None)
    }

    fn show_board(&self) {
        let view = self.view();
        self.screen.say(&format!("\n{}\n", view.board()));
        let may_rematch = view.me.is_some_and(|me| self.state.may[me].contains(&Action::Rematch));
        let next = if may_rematch { "Type rematch or quit." } else { "" };
        let lines =
            [view.last_move(), view.swap_hint(), view.status(), next.to_owned()].into_iter().chain(view.offers());
        lines.filter(|line| !line.is_empty()).for_each(|line| self.screen.say(&line));
    }

    /// False if there was nothing to show.
    fn show(&mut self, event: Event) -> bool {
        match event {
            Event::State(state) => {
                let before = std::mem::replace(&mut self.state, state);
                self.received_at = Instant::now();
                self.is_interrupted = false;
                self.show_change(&before);
            }
            Event::Presence(presence) => return self.show_presence(presence),
            Event::Unknown(unknown) => return self.unknown_fields.note(unknown, self.screen),
            Event::Refused(problem) => self.screen.say(&sentence(&problem.detail)),
            Event::Delayed(_) if self.is_interrupted => return false,
            Event::Delayed(problem) => {
                self.is_interrupted = true;
                self.screen.say(&format!("{} Trying again.", sentence(&problem.detail)));
            }
            Event::Disconnected(_) => {
                self.is_interrupted = true;
                self.screen.say("The connection is lost. Reconnecting; what you type is sent when it is back.");
            }
            Event::Reconnected(state) => {
                self.is_interrupted = false;
                self.screen.say("Connected again.");
                if state.seq == self.state.seq {
                    self.state = state;
                    self.received_at = Instant::now();
                }
            }
        }
        true
    }

    fn show_change(&mut self, before: &State) {
        if before.status == Status::Waiting {
            // The new board says who has come.
            self.presence.iter_mut().for_each(|presence| presence.connected = [true; 2]);
        }
        let view = self.view();
        let state = &self.state;
        if state.seq <= before.seq {
            self.screen.say("The server has lost the last moves. The game goes on from what it has stored.");
            return self.show_board();
        }
        if state.ply < before.ply {
            self.screen.say("The takeback is agreed.");
        }
        if state.turn != before.turn || state.status != before.status {
            return self.show_board();
        }
        if let Some(EndedOffer { kind, how, .. }) = state.ended_offer {
            let how = if how == OfferEnd::Declined { "declined" } else { "withdrawn" };
            self.screen.say(&format!("The {} is {how}.", text::offer_name(kind)));
        } else if before.offers.iter().any(|offer| !state.offers.contains(offer)) && state.rematch.is_none() {
            self.screen.say("The offer is off.");
        }
        if state.offers != before.offers {
            view.offers().for_each(|offer| self.screen.say(&offer));
        }
        if state.to_move != before.to_move {
            self.screen.say(&view.status());
        }
    }

    fn show_presence(&mut self, now: Presence) -> bool {
        let before = self.presence.replace(now.clone());
        let view = self.view();
        let mut lines = Vec::new();
        for seat in Seat::BOTH.into_iter().filter(|seat| Some(*seat) != view.me && self.state.status == Status::Playing)
        {
            let was_here = before.as_ref().is_none_or(|before| before.connected[seat]);
            let claim = view.me.and_then(|me| now.claim_in_ms[me]).map(|ms| text::time(Duration::from_millis(ms)));
            let claim = claim.map(|wait| format!(" You may claim the game in {wait}.")).unwrap_or_default();
            match (was_here, now.connected[seat]) {
                (true, false) => lines.push(format!("{} is away.{claim}", view.name(seat))),
                (false, true) => lines.push(format!("{} is here.", view.name(seat))),
                _ => {}
            }
        }
        // A crowd that comes and goes would scroll the board away.
        let rough = |spectators: u32| spectators.checked_ilog2();
        if view.me.is_some() && rough(now.spectators) != rough(before.map_or(0, |before| before.spectators)) {
            lines.push(format!("Spectators: {}.", now.spectators));
        }
        lines.iter().for_each(|line| self.screen.say(line));
        !lines.is_empty()
    }
}
