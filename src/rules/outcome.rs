use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Seat;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Outcome {
    /// Null for a draw, and for an aborted game.
    #[schema(required)]
    pub winner: Option<Seat>,
    /// What ended it.
    pub reason: Reason,
}

impl Outcome {
    pub(crate) const fn win(winner: Seat, reason: Reason) -> Outcome {
        Outcome { winner: Some(winner), reason }
    }

    pub(crate) const fn no_winner(reason: Reason) -> Outcome {
        Outcome { winner: None, reason }
    }

    /// 2 for a win, 1 for a draw and 0 for a loss. An aborted game scores nothing at all.
    pub(crate) fn half_points(self, seat: Seat) -> Option<u8> {
        (self.reason != Reason::Aborted).then(|| self.winner.map_or(1, |winner| 2 * u8::from(winner == seat)))
    }

    pub(crate) fn by_score(stores: [u16; 2]) -> Outcome {
        match stores[0].cmp(&stores[1]) {
            Ordering::Greater => Outcome::win(Seat::First, Reason::Score),
            Ordering::Less => Outcome::win(Seat::Second, Reason::Score),
            Ordering::Equal => Outcome::no_winner(Reason::Score),
        }
    }
}

/// Why a game ended. The first four come from the rules, the rest from the players or the server. The set may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The stores were counted.
    Score,
    /// The loser has two pieces or fewer.
    Capture,
    /// Too many steps captured nothing.
    NoProgress,
    /// A position stood for the third time.
    Repetition,
    /// The loser gave up.
    Resignation,
    /// The loser's clock ran out.
    Timeout,
    /// The players agreed a draw.
    Agreement,
    /// The loser left.
    Abandoned,
    /// No game: neither a draw nor rated.
    Aborted,
    /// The loser's agent chose an illegal move, or the loser had withdrawn from the tournament.
    Forfeit,
    /// A tournament's organiser set the result.
    Adjudication,
    /// A reason that a newer server knows and this program doesn't.
    #[serde(other)]
    Other,
}

impl Reason {
    /// The name on the wire.
    pub const fn name(self) -> &'static str {
        match self {
            Reason::Score => "score",
            Reason::Capture => "capture",
            Reason::NoProgress => "no_progress",
            Reason::Repetition => "repetition",
            Reason::Resignation => "resignation",
            Reason::Timeout => "timeout",
            Reason::Agreement => "agreement",
            Reason::Abandoned => "abandoned",
            Reason::Aborted => "aborted",
            Reason::Forfeit => "forfeit",
            Reason::Adjudication => "adjudication",
            Reason::Other => "other",
        }
    }

    /// Whether only moves can end a game so.
    pub(crate) const fn is_from_board(self) -> bool {
        use Reason::*;
        match self {
            Score | Capture | NoProgress | Repetition => true,
            Resignation | Timeout | Agreement | Abandoned | Aborted | Forfeit | Adjudication | Other => false,
        }
    }

    /// The reason with exactly this name.
    pub(crate) fn from_name(name: &str) -> Option<Reason> {
        let name = serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name);
        Reason::deserialize(name).ok().filter(|reason| *reason != Reason::Other)
    }
}
