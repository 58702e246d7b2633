//! The loop that pairs seeks, offers bots and lets challenges expire.

use std::sync::Arc;

use super::{
    Lobby,
    pairing::{bot_for, pair},
    polling::next_poll,
};
use crate::{
    store::Seek,
    support::time::{Millis, SECOND},
    wire::{Code, Problem},
};

/// A seek outlives its maker's event stream by this long at most, so that nobody is paired with one who has left.
pub(super) const SEEK_LIFE: Millis = 20 * SECOND;
const RENEW_AFTER: Millis = 5 * SECOND;
const OFFER_BOT_AFTER: Millis = 10 * SECOND;
/// The longest waiting that are looked at in one round.
pub(super) const SEEKS_AT_ONCE: u32 = 2000;

impl Lobby {
    pub(super) async fn keep_pairing(self: Arc<Self>) {
        loop {
            next_poll(&self.has_new_seek).await;
            // What can't be done now is tried again in the next round.
            self.pair_seeks().await.ok();
        }
    }

    async fn pair_seeks(&self) -> Result<(), Problem> {
        let store = &self.store;
        let Ok(mut seeks) = store.open_seeks(SEEKS_AT_ONCE).await else { return Ok(()) };
        let now = store.now();
        let is_due = |seek: &Seek| {
            seek.expires_at < now + SEEK_LIFE - RENEW_AFTER && self.registry.has_one_that_can_play(seek.maker)
        };
        let renewed: Vec<_> = seeks.iter().filter(|seek| is_due(seek)).map(|seek| seek.id).collect();
        if !renewed.is_empty() {
            store.renew_seeks(renewed, now + SEEK_LIFE).await?;
        }
        store.expire_challenges().await?;

        seeks.retain(|seek| seek.expires_at > now);
        self.cancel_seeks_of_busy_players(&mut seeks).await?;
        if seeks.len() > 1 {
            let blocks = store.blocks_among_seekers().await?;
            for [one, other] in pair(&seeks, |blocker, blocked| blocks.contains(&(blocker, blocked)), now) {
                self.start_paired_game([one, other]).await?;
            }
        }
        seeks.retain(|seek| !seek.has_bot_offer && seek.created_at + OFFER_BOT_AFTER <= now);
        for seek in seeks {
            store.offer_bot(seek.id, bot_for(seek.rating)).await?;
        }
        Ok(())
    }

    /// A seeker who has reached the limit on unfinished games meanwhile loses the seek. The other is paired again.
    async fn start_paired_game(&self, [one, other]: [&Seek; 2]) -> Result<(), Problem> {
        let is_over_limit =
            |outcome: &Result<(), Problem>| outcome.as_ref().is_err_and(|problem| problem.code == Code::RateLimited);
        let started = self.start_game(&[one.id, other.id], [one.maker, other.maker], &one.wish).await;
        if !is_over_limit(&started) {
            return started;
        }
        for seek in [one, other] {
            if is_over_limit(&self.rooms.check_room_count(None, seek.maker).await) {
                self.dismiss(seek.maker, seek.id).await?;
            }
        }
        Ok(())
    }
}
