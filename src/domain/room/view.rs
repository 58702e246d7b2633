//! A room in the shapes of the wire. Only `state` can show a secret choice, and only to its owner.

use std::sync::Arc;

use uuid::Uuid;

use super::{Comments, Moment, Room, RoomSettings};
use crate::{
    rules::Seat,
    support::time::{Calendar, Millis},
    wire::{Action, Match, Offer, OfferKind, Player, RoomSummary, State, Status},
};

const OFFERS: [(OfferKind, Action); 3] =
    [(OfferKind::Draw, Action::Draw), (OfferKind::Takeback, Action::Takeback), (OfferKind::Rematch, Action::Rematch)];

impl Room {
    pub(crate) fn state(&self, viewer: Option<Seat>, players: [Option<Player>; 2], moment: Moment) -> State {
        let now = moment.now;
        let allowance_left = |seat: Seat| self.clocks?.allowance_left(seat, now).map(|left| left as u64);
        let legal = |seat: Seat| if self.waits_for(seat) { self.game.legal(seat).collect() } else { Vec::new() };
        State {
            seq: self.seq,
            turn: self.turn,
            status: self.status(),
            position: self.game.position(),
            to_move: self.to_move(),
            legal: Seat::each(legal),
            result: self.result,
            clocks_ms: self.clocks.map(|_| Seat::each(|seat| self.time_left(seat, now).unwrap_or(0) as u64)),
            allowance_ms: self.clocks.map(|_| Seat::each(allowance_left)),
            players,
            ply: self.moves().count() as u32,
            last: self.last.to_vec(),
            steps: self.steps.clone(),
            secret: self.game.secret().filter(|secret| Some(secret.seat) == viewer).map(|secret| secret.mv),
            offers: self.offers.standing().map(|(kind, seat)| Offer { kind, seat }).collect(),
            takeback_moves: self.takeback_moves(),
            may: Seat::each(|seat| self.actions(seat)),
            series: self.settings.series.map(|_| self.series()),
            rematch: self.rematch,
            first_move_ms: self.first_move_deadline(moment).map(|deadline| (deadline - now).max(0) as u64),
            ended_offer: self.ended_offer,
            more_time: self.more_time(),
            claim_aborts: self.left_by(Seat::First).winner.is_none() && self.is_claimable(moment.timeouts),
        }
    }

    fn takeback_moves(&self) -> Option<u32> {
        let kept = self.played.takeback_point(self.offerer(OfferKind::Takeback)?)?;
        Some((self.played.standing().len() - kept) as u32)
    }

    /// None without a clock.
    pub(crate) fn time_left(&self, seat: Seat, now: Millis) -> Option<Millis> {
        self.clocks.map(|clocks| clocks.left(seat, now))
    }

    /// Whose offer of this kind stands.
    pub(crate) fn offerer(&self, kind: OfferKind) -> Option<Seat> {
        self.offers.by(kind)
    }

    fn to_move(&self) -> Vec<Seat> {
        Seat::BOTH.into_iter().filter(|seat| self.waits_for(*seat)).collect()
    }

    fn actions(&self, seat: Seat) -> Vec<Action> {
        let abort = (self.players[seat].is_some() && self.check_abort().is_ok()).then_some(Action::Abort);
        let offers = OFFERS.into_iter().filter(|(kind, _)| self.check_offer(seat, *kind).is_ok());
        abort.into_iter().chain(offers.map(|(_, action)| action)).collect()
    }

    /// Without comments, which are not in the log.
    pub(crate) fn to_match(&self, players: [Option<Player>; 2], calendar: &Calendar) -> Match {
        let settings = &self.settings;
        Match {
            id: self.id,
            game: settings.setup.game,
            rules: settings.setup.rules.clone(),
            start: settings.setup.start.clone(),
            clock: settings.clock,
            public: settings.public,
            rated: settings.rated,
            fair_start: settings.fair_start,
            tournament: settings.tournament,
            reserved: self.is_fixture().then_some(self.reserved),
            free_play: settings.is_free_play(),
            players,
            moves: self.moves().collect(),
            times_ms: self.shown_moves().iter().map(|played| played.time.max(0) as u64).collect(),
            spent_ms: self.shown_moves().iter().map(|played| played.spent.max(0) as u64).collect(),
            notes: self.remarks(&Comments::new()),
            given_moves: self.given_moves() as u32,
            status: self.status(),
            result: self.result,
            imported: settings.imported.clone(),
            created_at: calendar.timestamp(self.opened_at),
            finished_at: self.finished_at.map(|at| calendar.timestamp(at)),
        }
    }

    pub(crate) fn listing(&self) -> RoomListing {
        RoomListing {
            id: self.id,
            settings: self.settings.clone(),
            players: self.players,
            opened_at: self.opened_at,
            to_move: self.to_move(),
        }
    }
}

/// What a list shows of an unfinished room. It can be read without replaying the room.
pub(crate) struct RoomListing {
    pub id: Uuid,
    pub settings: Arc<RoomSettings>,
    pub players: [Option<Uuid>; 2],
    pub opened_at: Millis,
    pub to_move: Vec<Seat>,
}

impl RoomListing {
    pub(crate) fn summary(&self, players: [Option<Player>; 2], calendar: &Calendar) -> RoomSummary {
        RoomSummary {
            id: self.id,
            game: self.settings.setup.game,
            rules: self.settings.setup.rules.clone(),
            clock: self.settings.clock,
            public: self.settings.public,
            rated: self.settings.rated,
            fair_start: self.settings.fair_start,
            fixture: self.settings.reserved.is_some(),
            players,
            status: if self.players.contains(&None) { Status::Waiting } else { Status::Playing },
            to_move: self.to_move.clone(),
            created_at: calendar.timestamp(self.opened_at),
        }
    }
}
