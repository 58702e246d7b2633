//! How much of each thing the browsers do. docs/hosts/speed.md gives the reasons.

use std::collections::BTreeMap;

use parking_lot::Mutex;

pub(super) const GAMES_PER_BOT_GAME: u32 = 20;
/// Each player of a bot takes the next.
pub(super) const BOT_LEVELS: [u8; 20] = [1, 2, 3, 4, 5, 1, 2, 3, 4, 6, 1, 2, 3, 4, 7, 1, 2, 3, 5, 8];
/// In intervals. At the default interval, level 8 has time to answer.
pub(super) const BOT_GAME_PACE: u32 = 3;

pub(super) const GAMES_PER_CORRESPONDENCE_GAME: u32 = 20;
/// In intervals. At the default interval, the room has left the server's memory by the next move.
pub(super) const CORRESPONDENCE_PACE: u32 = 15;

pub(super) const GAMES_PER_ENTRANT: u32 = 25;
pub(super) const MOST_ENTRANTS: u32 = 20;
pub(super) const ONLOOKERS_PER_ENTRANT: u32 = 2;
pub(super) const MOST_ROUNDS: u32 = 5;
/// In intervals.
pub(super) const BREAK_BETWEEN_ROUNDS: u32 = 5;

/// Something that is done on one occasion in so many.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Share {
    /// Of finished games between friends. The others are followed by an invitation.
    Rematch,
    /// Of invitations.
    Newcomer,
    /// Of new rooms between friends.
    Public,
    /// Of visits to the home page.
    History,
    /// Of finished games between friends.
    Replay,
    /// Of replays.
    Review,
    /// Of moves between people on a live clock.
    Chat,
    /// Of players. Those who play by correspondence all subscribe.
    Subscriber,
}

impl Share {
    fn one_in(self) -> u64 {
        match self {
            Share::Rematch => 2,
            Share::Subscriber => 5,
            Share::Newcomer | Share::Public | Share::History | Share::Replay | Share::Review => 10,
            Share::Chat => 100,
        }
    }
}

/// Counts the occasions. Lots would make two runs differ, and leave a short run without its rare requests.
#[derive(Default)]
pub(super) struct Shares(Mutex<BTreeMap<Share, u64>>);

impl Shares {
    /// True for the first occasion, and then for each share's.
    pub(super) fn is_due(&self, share: Share) -> bool {
        let mut occasions = self.0.lock();
        let earlier = occasions.entry(share).or_default();
        let is_due = earlier.is_multiple_of(share.one_in());
        *earlier += 1;
        is_due
    }

    pub(super) fn restart(&self) {
        self.0.lock().clear();
    }
}
