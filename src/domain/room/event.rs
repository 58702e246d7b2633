//! What a room's log holds. This is a stored format: a variant or field may be added, but never changed.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    rules::{Move, Outcome, Seat, SeatMove, Setup},
    support::time::Millis,
    wire::{Clock, Imported, OfferKind, ServerChoice},
};

/// Rises if a ruling ever changes, so that old matches can keep the old one.
pub(super) const RULES_VERSION: u32 = 1;

/// One event in its place in the log.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub seq: u32,
    pub at: Millis,
    pub event: Event,
}

/// Names a log's last event. The time tells it from another that took its number after the database lost commits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Head {
    pub seq: u32,
    pub at: Millis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// Always the first.
    Open(Box<RoomSettings>),
    Sit(Seat, Uuid),
    /// With each seat's lag in milliseconds, which it is forgiven on the turn that follows.
    Move(Seat, Move, [u16; 2], #[serde(default, skip_serializing_if = "Marks::is_empty")] Marks),
    Offer(Seat, OfferKind),
    /// The offer may no longer be accepted. Older versions also wrote it for one that was declined or withdrawn.
    Dismiss(OfferKind),
    /// Undoes this seat's last move, and all after it.
    TakeBack(Seat),
    /// The room of the next game, which opens in the same commit.
    Rematch(Uuid),
    /// The running clocks get back this much of an outage. Only format 1 wrote it.
    Credit(Millis),
    /// A result that doesn't come from the board.
    End(Outcome),
    /// The clocks after an outage.
    Hold(Hold),
    /// The seat is back, so its running clock is no longer held.
    Resume(Seat),
    /// Later events were set aside. The time since the last one counts against nobody.
    Repaired,
    Decline(OfferKind),
    Withdraw(OfferKind),
    /// This seat adds this much to the other's clock.
    GiveTime(Seat, Millis),
    /// The seat, or its reservation, passes from a guest to the account that they were merged into. It may follow the end.
    Transfer(Seat, Uuid),
    /// The seat's agent is busy with another game, so this much more of the turn counts against neither its clock nor
    /// its time to show up.
    Excuse(Seat, Millis),
    /// A waiting fixture ends with no game.
    CallOff(CallOff),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CallOff {
    Declined(Seat),
    Cancelled,
    Expired,
}

/// What sets a move apart. Most moves have none, and none bears on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marks {
    /// The other seat is back from an outage, which saves an [`Event::Resume`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub other_is_back: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_server: Option<ServerChoice>,
    /// A comment was stored in the same commit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub commented: bool,
}

impl Marks {
    fn is_empty(&self) -> bool {
        *self == Marks::default()
    }
}

/// By seat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hold {
    pub left: [Millis; 2],
    /// What is left of a running clock's allowance.
    pub allowance: [Option<Millis>; 2],
    /// Until when its clock stands, unless the seat is back sooner.
    pub until: [Millis; 2],
}

/// All that is settled when a room opens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RoomSettings {
    pub version: u32,
    /// Resolved: with its options spelled out, but for opt-in ones at their defaults.
    pub setup: Setup,
    /// The moves that stand from the start. Set them by [`RoomSettings::with_moves`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<SeatMove>,
    /// Who is seated from the start.
    pub players: [Option<Uuid>; 2],
    /// In a fixture: the only player who may take each seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reserved: Option<[Option<Uuid>; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<Clock>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub public: bool,
    /// No takebacks, and the result moves ratings.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rated: bool,
    /// The setup's start is a proved draw, which was drawn by lot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fair_start: bool,
    /// No abort, takeback or rematch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<Uuid>,
    /// A seat that is waited for this long without ever having moved has abandoned the game. Outside a
    /// tournament it marks free play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub show_up_s: Option<u32>,
    /// Each seat's points from the games before this rematch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<[f32; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub imported: Option<Imported>,
}

impl RoomSettings {
    /// A public game that the server has paired for an agent.
    pub(crate) fn for_free_play(self, show_up_s: u32) -> RoomSettings {
        RoomSettings { public: true, show_up_s: Some(show_up_s), ..self }
    }

    /// Every release has stored free play this way, and no other room.
    pub(crate) fn is_free_play(&self) -> bool {
        self.show_up_s.is_some() && self.tournament.is_none()
    }

    /// An unlisted, untimed, friendly game of a resolved setup.
    pub(crate) fn new(setup: Setup, players: [Option<Uuid>; 2]) -> RoomSettings {
        RoomSettings {
            version: RULES_VERSION,
            setup,
            moves: Vec::new(),
            players,
            reserved: None,
            clock: None,
            public: false,
            rated: false,
            fair_start: false,
            tournament: None,
            show_up_s: None,
            series: None,
            imported: None,
        }
    }
}
