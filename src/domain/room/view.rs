//! A room in the shapes of the wire. Only `state` can show a secret choice, and only to its owner.

use super::Room;
use crate::{
    rules::Seat,
    support::time::{Millis, timestamp},
    wire::{Action, Match, OfferKind, Player, RoomSummary, State},
};

const OFFERS: [(OfferKind, Action); 3] =
    [(OfferKind::Draw, Action::Draw), (OfferKind::Takeback, Action::Takeback), (OfferKind::Rematch, Action::Rematch)];

impl Room {
    pub(crate) fn state(&self, viewer: Option<Seat>, players: [Option<Player>; 2], now: Millis) -> State {
        let allowance_left = |seat: Seat| self.clocks?.allowance_left(seat, now).map(|left| left as u64);
        let legal = |seat: Seat| if self.waits_for(seat) { self.game.legal(seat).collect() } else { Vec::new() };
        State {
            seq: self.seq,
            turn: self.turn,
            status: self.status(),
            position: self.game.position(),
            to_move: self.to_move(),
            legal: Seat::BOTH.map(legal),
            result: self.result,
            clocks_ms: self.clocks.map(|_| Seat::BOTH.map(|seat| self.time_left(seat, now).unwrap_or(0) as u64)),
            allowance_ms: self.clocks.map(|_| Seat::BOTH.map(allowance_left)),
            players,
            ply: self.moves().count() as u32,
            last: self.last.to_vec(),
            steps: self.steps.clone(),
            secret: self.game.secret().filter(|secret| Some(secret.seat) == viewer).map(|secret| secret.mv),
            offers: self.offers.standing().collect(),
            may: Seat::BOTH.map(|seat| self.actions(seat)),
            series: self.settings.series.map(|_| self.series()),
            rematch: self.rematch,
        }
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

    pub(crate) fn to_match(&self, players: [Option<Player>; 2]) -> Match {
        let settings = &self.settings;
        Match {
            id: self.id,
            game: settings.setup.game,
            rules: settings.setup.rules.clone(),
            start: settings.setup.start.clone(),
            clock: settings.clock,
            public: settings.public,
            rated: settings.rated,
            tournament: settings.tournament,
            players,
            moves: self.moves().collect(),
            status: self.status(),
            result: self.result,
            imported: settings.imported.clone(),
            created_at: timestamp(self.opened_at),
            finished_at: self.finished_at.map(timestamp),
        }
    }

    pub(crate) fn summary(&self, players: [Option<Player>; 2]) -> RoomSummary {
        RoomSummary {
            id: self.id,
            game: self.settings.setup.game,
            rules: self.settings.setup.rules.clone(),
            clock: self.settings.clock,
            public: self.settings.public,
            rated: self.settings.rated,
            players,
            status: self.status(),
            to_move: self.to_move(),
            created_at: timestamp(self.opened_at),
        }
    }
}
