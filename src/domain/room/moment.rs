//! A time, with the outages before it and the waits that the host has set.

use std::ops::Range;

use crate::support::time::Millis;

/// How long a room waits for people.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoomTimeouts {
    /// For the second seat to be taken.
    pub expire_invitations: Millis,
    /// For a move, while no clock runs, and for a fixture's players.
    pub expire_games: Millis,
    /// For a player who has left a timed game, before the other may claim it.
    pub claim_after: Millis,
    /// When the database left format 1, in which first moves had no deadline. None is counted from earlier.
    pub upgraded_at: Millis,
}

/// A time, and all that is needed to judge it.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub now: Millis,
    pub outages: &'a Outages,
    pub timeouts: &'a RoomTimeouts,
}

impl Moment<'_> {
    /// Outages don't count towards a wait.
    pub(super) fn end_of_wait(&self, since: Millis, wait: Millis) -> Millis {
        since + wait + self.outages.time_down(since..self.now)
    }
}

/// The times at which no node could take a move, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outages(pub Vec<Range<Millis>>);

impl Outages {
    pub(crate) fn last_end(&self) -> Option<Millis> {
        self.0.last().map(|outage| outage.end)
    }

    /// Those that fall in this time, wholly or in part.
    pub(super) fn during(&self, time: &Range<Millis>) -> &[Range<Millis>] {
        if time.is_empty() {
            return &[];
        }
        let later = &self.0[self.0.partition_point(|outage| outage.end <= time.start)..];
        &later[..later.partition_point(|outage| outage.start < time.end)]
    }

    fn time_down(&self, time: Range<Millis>) -> Millis {
        covered(self.during(&time).iter().cloned(), time)
    }
}

/// How much of `time` lies in any of the spans, which are in order and may overlap.
pub(super) fn covered(spans: impl Iterator<Item = Range<Millis>>, mut time: Range<Millis>) -> Millis {
    let mut sum = 0;
    for span in spans {
        sum += (span.end.min(time.end) - span.start.max(time.start)).max(0);
        time.start = time.start.max(span.end);
    }
    sum
}
