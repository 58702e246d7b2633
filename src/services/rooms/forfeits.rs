//! Ends an untimed tournament game that its player has left. Nobody has to claim it, since a bot never would.

use std::sync::Arc;

use super::{cache::CachedRoom, locked_room::LockedRoom, service::Rooms};
use crate::{
    domain::room::{FLAG_GRACE, Room},
    wire::Problem,
};

impl Rooms {
    pub(super) async fn forfeit_if_left(
        &self,
        cached: &Arc<CachedRoom>,
        locked: &mut LockedRoom<'_>,
    ) -> Result<(), Problem> {
        let now = self.now();
        let outages = self.journal.outages_until(now).await?;
        let moment = self.moment(now, &outages);
        if locked.room().forfeit_from(moment).is_none_or(|at| at > now) {
            return Ok(());
        }
        // The player may be on a node whose hints don't arrive.
        self.load_last_seen(cached).await?;
        let forfeit = |room: &Room| {
            let claim_in = self.with_subscribers(cached, |subscribers| {
                subscribers.presence.read_room(room, &self.timeouts);
                subscribers.presence.claim_in(now, self.last_outage_end())
            });
            Ok(room.forfeit(moment, claim_in))
        };
        locked.decide(now, FLAG_GRACE, forfeit).await.map(drop)
    }
}
