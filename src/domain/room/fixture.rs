//! A fixture: a room whose opener takes no seat, and may reserve each one for a player.

use uuid::Uuid;

use super::{CallOff, Event, Room};
use crate::{
    rules::{Outcome, Reason, Seat},
    wire::{ChallengeStatus, FixtureStatus, Problem, Status},
};

impl Room {
    pub(crate) fn is_fixture(&self) -> bool {
        self.settings.reserved.is_some()
    }

    /// Who has each seat, or else whom it is reserved for.
    pub(crate) fn expected_players(&self) -> [Option<Uuid>; 2] {
        Seat::each(|seat| self.players[seat].or(self.reserved[seat]))
    }

    pub(crate) fn expected_seat_of(&self, player: Uuid) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|seat| self.expected_players()[*seat] == Some(player))
    }

    /// A public room is in no list while it waits for a reserved player, since it would look like an open seat.
    pub(crate) fn is_in_public_lists(&self) -> bool {
        self.settings.public && self.expected_players() == self.players
    }

    pub(crate) fn fixture_status(&self) -> FixtureStatus {
        match (self.result, self.is_match(), self.called_off) {
            (None, false, _) => FixtureStatus::Waiting,
            (None, true, _) => FixtureStatus::Playing,
            (Some(_), true, _) => FixtureStatus::Finished,
            (Some(_), false, Some(CallOff::Declined(_))) => FixtureStatus::Declined,
            (Some(_), false, Some(CallOff::Expired)) => FixtureStatus::Expired,
            (Some(_), false, Some(CallOff::Cancelled) | None) => FixtureStatus::Cancelled,
        }
    }

    pub(crate) fn declined_by(&self) -> Option<Seat> {
        match self.called_off {
            Some(CallOff::Declined(seat)) => Some(seat),
            _ => None,
        }
    }

    /// What has become of the challenge to take this seat.
    pub(crate) fn challenge_status(&self, seat: Seat) -> ChallengeStatus {
        match self.fixture_status() {
            _ if self.players[seat].is_some() => ChallengeStatus::Accepted,
            FixtureStatus::Waiting => ChallengeStatus::Open,
            FixtureStatus::Expired => ChallengeStatus::Expired,
            _ if self.declined_by() == Some(seat) => ChallengeStatus::Declined,
            _ => ChallengeStatus::Cancelled,
        }
    }

    pub(super) fn is_waiting_fixture(&self) -> bool {
        self.is_fixture() && self.status() == Status::Waiting
    }

    /// The event that ends the room with no game, unless both seats have moved. Only a waiting fixture keeps why.
    pub(crate) fn judge_abort(&self, why: CallOff) -> Result<Event, Problem> {
        self.check_abort()?;
        Ok(if self.is_waiting_fixture() {
            Event::CallOff(why)
        } else {
            Event::End(Outcome::no_winner(Reason::Aborted))
        })
    }
}
