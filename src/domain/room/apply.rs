//! What each event does to a room. Nothing else changes one.

use std::sync::Arc;

use arrayvec::ArrayVec;
use uuid::Uuid;

use super::{
    Entry, Event, Room, RoomSettings,
    clock::{self, Clocks},
    event::{Marks, RULES_VERSION},
    moves::{Moves, Played, Snapshots},
    offers::Offers,
};
use crate::{
    rules::{Game, IllegalMove, Outcome, Reason, Seat, SeatMove, SetupError},
    support::time::Millis,
    wire::{EndedOffer, OfferEnd, OfferKind, Status},
};

/// Why a log can't be folded into a room.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadLog {
    #[error("it was played by rules version {0}, which needs a newer Melonpit")]
    NewerRules(u32),
    #[error("its setup is refused: {0}")]
    Setup(#[from] SetupError),
    #[error("event {0} is an illegal move: {1}")]
    Illegal(u32, IllegalMove),
    #[error("event {0} is missing")]
    Missing(u32),
    #[error("event {0} can't follow those before it")]
    OutOfPlace(u32),
}

impl Room {
    /// The room after its first event.
    pub(crate) fn open(id: Uuid, settings: RoomSettings, at: Millis) -> Result<Room, BadLog> {
        if settings.version > RULES_VERSION {
            return Err(BadLog::NewerRules(settings.version));
        }
        let mut room = Room {
            id,
            seq: 0,
            turn: 0,
            players: settings.players,
            reserved: settings.reserved.unwrap_or_default(),
            called_off: None,
            game: Game::new(&settings.setup)?,
            result: None,
            opened_at: at,
            started_at: at,
            finished_at: None,
            changed_at: at,
            idle_since: at,
            turn_since: at,
            played: Moves::default(),
            has_moved: [false; 2],
            active_at: [at; 2],
            last: ArrayVec::new(),
            steps: Vec::new(),
            clocks: settings.clock.filter(|_| settings.imported.is_none()).map(Clocks::new),
            excused: 0,
            gifts: [0; 2],
            offers: Offers::default(),
            ended_offer: None,
            rematch: None,
            settings: Arc::new(settings),
        };
        room.play_given_moves().map_err(|error| BadLog::Illegal(0, error))?;
        Ok(room)
    }

    fn play_given_moves(&mut self) -> Result<(), IllegalMove> {
        let settings = self.settings.clone();
        // A state shows the steps of the last move, or of the one before if the last is a secret choice.
        let first_with_steps = settings.moves.len().saturating_sub(2);
        for (index, &mv) in settings.moves.iter().enumerate() {
            if index < first_with_steps {
                self.game.play(mv.seat, mv.mv)?;
            } else {
                self.play_on_board(mv)?;
            }
            self.played.push(Played::given(self.turn, mv));
            self.turn += u32::from(self.game.secret().is_none());
        }
        Ok(())
    }

    pub(crate) fn replay(id: Uuid, log: impl IntoIterator<Item = Entry>) -> Result<Room, BadLog> {
        let mut log = log.into_iter();
        let Some(Entry { seq: 0, at, event: Event::Open(settings) }) = log.next() else {
            return Err(BadLog::Missing(0));
        };
        let mut room = Room::open(id, *settings, at)?;
        let mut snapshots = Snapshots::default();
        log.try_for_each(|entry| room.apply_with(&entry, &mut snapshots))?;
        Ok(room)
    }

    pub(crate) fn apply(&mut self, entry: &Entry) -> Result<(), BadLog> {
        self.apply_with(entry, &mut Snapshots::default())
    }

    fn apply_with(&mut self, entry: &Entry, snapshots: &mut Snapshots) -> Result<(), BadLog> {
        let Entry { seq, at, ref event } = *entry;
        if seq != self.seq + 1 {
            return Err(BadLog::Missing(self.seq + 1));
        }
        self.ended_offer = None;
        match (event, self.status()) {
            (&Event::Sit(seat, player), Status::Waiting) if self.players[seat].is_none() => {
                self.players[seat] = Some(player);
                self.started_at = at;
                self.active_at = [at; 2];
                self.turn_since = at;
                // A fixture's first player doesn't put off its expiry.
                if self.is_match() {
                    self.idle_since = at;
                }
            }
            (&Event::Move(seat, mv, lag, marks), Status::Playing) => {
                self.clocks
                    .iter_mut()
                    .filter(|_| marks.other_is_back)
                    .for_each(|clocks| clocks.resume(seat.other(), at));
                self.play(SeatMove { seat, mv }, marks, lag, at).map_err(|error| BadLog::Illegal(seq, error))?;
            }
            (&Event::Offer(seat, kind), _) => self.offers.make(seat, kind),
            (&Event::Dismiss(kind), _) => self.end_offer(kind, None),
            (&Event::Decline(kind), _) => self.end_offer(kind, Some(OfferEnd::Declined)),
            (&Event::Withdraw(kind), _) => self.end_offer(kind, Some(OfferEnd::Withdrawn)),
            (&Event::GiveTime(seat, gift), Status::Playing) => {
                self.gifts[seat] = self.gifts[seat].saturating_add(1);
                self.clocks.iter_mut().for_each(|clocks| clocks.add(seat.other(), gift));
            }
            (&Event::Excuse(seat, wait), Status::Playing) => {
                self.excused += wait;
                self.clocks.iter_mut().for_each(|clocks| clocks.excuse(seat, wait));
            }
            (&Event::TakeBack(seat), Status::Playing) => self.take_back(seat, at, snapshots)?,
            (&Event::Rematch(room), Status::Finished) => {
                self.offers.accept(OfferKind::Rematch);
                self.rematch = Some(room);
            }
            (&Event::Credit(outage), Status::Playing) => {
                self.clocks.iter_mut().for_each(|clocks| clocks.credit(outage))
            }
            (&Event::Hold(hold), Status::Playing) => self.clocks.iter_mut().for_each(|clocks| clocks.hold(hold, at)),
            (&Event::Resume(seat), Status::Playing) => {
                self.clocks.iter_mut().for_each(|clocks| clocks.resume(seat, at))
            }
            (Event::Repaired, Status::Waiting | Status::Playing) => {
                self.clocks.iter_mut().for_each(|clocks| clocks.credit(at - self.changed_at));
                self.idle_since = at;
                self.turn_since = at;
            }
            (&Event::End(outcome), Status::Waiting | Status::Playing) => self.finish(outcome, at),
            (&Event::CallOff(why), Status::Waiting) => {
                self.called_off = Some(why);
                self.finish(Outcome::no_winner(Reason::Aborted), at);
            }
            (&Event::Transfer(seat, heir), _)
                if self.expected_players()[seat].is_some() && self.expected_seat_of(heir).is_none() =>
            {
                self.players[seat] = self.players[seat].and(Some(heir));
                self.reserved[seat] = self.reserved[seat].and(Some(heir));
            }
            _ => return Err(BadLog::OutOfPlace(seq)),
        }
        self.seq = seq;
        self.changed_at = at;
        Ok(())
    }

    fn play(&mut self, mv: SeatMove, marks: Marks, lag_ms: [u16; 2], at: Millis) -> Result<(), IllegalMove> {
        let is_final = self.game.is_racing();
        let changed_position = self.play_on_board(mv)?;
        let time = at - self.started_at;
        let spent = at - self.turn_since;
        self.played.push(Played { turn: self.turn, mv, is_final, marks, time, spent });
        self.has_moved[mv.seat] = true;
        self.active_at[mv.seat] = at;
        self.excused = 0;
        self.idle_since = at;
        self.offers.lapse();
        if let Some(clocks) = &mut self.clocks {
            clocks.press(mv.seat, at);
        }
        if changed_position {
            self.turn += 1;
            self.turn_since = at;
            // Seats that choose at once get one allowance, so that their flags can fall together.
            let lag_ms = self.game.to_move().map(|seat| lag_ms[seat]).max().unwrap_or(0);
            self.start_clocks(at + clock::allowance(&self.steps, lag_ms));
        }
        if let Some(outcome) = self.game.outcome() {
            self.finish(outcome, at);
        }
        Ok(())
    }

    /// False for a choice that stays secret.
    fn play_on_board(&mut self, mv: SeatMove) -> Result<bool, IllegalMove> {
        let revealed = self.game.secret();
        let steps = self.game.play_with_steps(mv.seat, mv.mv)?;
        let is_shown = self.game.secret().is_none();
        if is_shown {
            self.last = revealed.into_iter().chain([mv]).collect();
            self.steps = steps;
        }
        Ok(is_shown)
    }

    fn take_back(&mut self, seat: Seat, at: Millis, snapshots: &mut Snapshots) -> Result<(), BadLog> {
        let seq = self.seq + 1;
        let illegal = |error| BadLog::Illegal(seq, error);
        let kept = self.played.takeback_point(seat).ok_or(BadLog::OutOfPlace(seq))?;
        self.game = Game::new(&self.settings.setup)?;
        self.last.clear();
        self.steps.clear();
        // The last move that stands is played again, because a state shows its steps.
        if let Some((before, last)) = self.played.take_back(kept, &self.game, snapshots).map_err(illegal)? {
            self.game = before;
            self.play_on_board(last).map_err(illegal)?;
        }
        self.turn_since = at;
        self.turn += 1;
        self.idle_since = at;
        self.offers.accept(OfferKind::Takeback);
        self.offers.lapse();
        self.clocks.iter_mut().for_each(|clocks| clocks.stop(at));
        self.start_clocks(at);
        Ok(())
    }

    fn end_offer(&mut self, kind: OfferKind, how: Option<OfferEnd>) {
        self.ended_offer = self.offers.by(kind).zip(how).map(|(seat, how)| EndedOffer { kind, seat, how });
        self.offers.dismiss(kind);
    }

    fn start_clocks(&mut self, from: Millis) {
        let Some(clocks) = &mut self.clocks else { return };
        self.game.to_move().filter(|seat| self.has_moved[*seat]).for_each(|seat| clocks.start(seat, from));
    }

    fn finish(&mut self, outcome: Outcome, at: Millis) {
        self.result = Some(outcome);
        self.finished_at = Some(at);
        self.offers.lapse();
        self.clocks.iter_mut().for_each(|clocks| clocks.stop(at));
    }
}
