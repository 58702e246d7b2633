//! Giving the opponent more time.

use super::{Event, Room};
use crate::{
    rules::Seat,
    support::time::{DAY, Millis, SECOND},
    wire::{Clock, Code, MoreTime, Problem, Status},
};

const LIVE_GIFT: Millis = 30 * SECOND;
const CORRESPONDENCE_GIFT: Millis = DAY;
/// For each seat, in one game.
const MOST_GIFTS: u8 = 20;

impl Room {
    /// What one gift adds, if this game takes any now. In a tournament it would hold up everyone's next round.
    fn gift(&self) -> Option<Millis> {
        let has_bot = Seat::BOTH.into_iter().any(|seat| self.bot_in(seat).is_some());
        if self.status() != Status::Playing || self.settings.tournament.is_some() || has_bot {
            return None;
        }
        self.settings.clock.map(|clock| match clock {
            Clock::Live { .. } => LIVE_GIFT,
            Clock::Correspondence { .. } => CORRESPONDENCE_GIFT,
        })
    }

    pub(super) fn more_time(&self) -> Option<MoreTime> {
        self.gift().map(|gift| MoreTime { ms: gift as u64, given: self.gifts, most: MOST_GIFTS })
    }

    /// None for a resend: the seat has made more gifts than the `given` that it had seen.
    pub(super) fn judge_gift(&self, seat: Seat, given: u8) -> Result<Option<Event>, Problem> {
        let made = self.gifts[seat];
        if given < made {
            return Ok(None);
        }
        self.check_playing()?;
        let refuse = |detail: String| Err(Code::Forbidden.because(detail).with_cause("not_in_this_game"));
        match self.gift() {
            None => refuse("time is given in timed games, but not in a tournament or to a built-in bot".to_owned()),
            Some(_) if made >= MOST_GIFTS => {
                refuse(format!("you have given time {MOST_GIFTS} times, the most allowed"))
            }
            Some(_) if given > made => Err(Code::BadRequest.because(format!("given must be {made}, as in the state"))),
            Some(gift) => Ok(Some(Event::GiveTime(seat, gift))),
        }
    }
}
