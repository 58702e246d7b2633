//! Finding an agent its next game. Seeks are rows, so agents on different nodes meet, and nobody is paired twice.

use uuid::Uuid;

use super::Agents;
use crate::{
    domain::{bots::bot_id, room::RoomSettings},
    rules::{GameKind, Setup},
    store::AgentSeek,
    support::time::{Millis, SECOND},
    wire::{Clock, Problem},
};

/// How long an agent waits for another before it gets a built-in bot.
const BOT_AFTER: Millis = 2 * SECOND;

impl Agents {
    /// Posts a seek if there is none, and tries once to pair it. Gives the room once there is one.
    pub(super) async fn seek(
        &self,
        seek: &mut Option<AgentSeek>,
        player: Uuid,
        bot_level: u8,
    ) -> Result<Option<Uuid>, Problem> {
        let store = &self.store;
        let now = self.store.now();
        let is_new = seek.is_none();
        let own = *seek.get_or_insert_with(|| AgentSeek { id: Uuid::new_v4(), player, expires_at: now + BOT_AFTER });
        if is_new {
            store.post_agent_seek(own).await?;
        }
        if !store.is_agent_seek_settled(own.id).await? {
            match store.older_agent_seek(own).await? {
                Some(other) => self.open_game(&[own.id, other.id], [player, other.player]).await?,
                None if now >= own.expires_at => self.open_game(&[own.id], [player, bot_id(bot_level)]).await?,
                None => return Ok(None),
            }
            if !store.is_agent_seek_settled(own.id).await? {
                return Ok(None);
            }
        }
        let room = store.end_agent_seek(own.id).await?;
        *seek = None;
        Ok(room)
    }

    /// Does nothing if one of the seeks has been taken up meanwhile.
    async fn open_game(&self, seeks: &[Uuid], mut players: [Uuid; 2]) -> Result<(), Problem> {
        players.rotate_left(rand::random_range(0..2));
        let setup = Setup::new(GameKind::Kalah)
            .with_rule("pits", i64::from(self.options.kgp_pits))
            .with_rule("seeds", i64::from(self.options.kgp_seeds))
            .with_rule("capture", "needs_opposite");
        // A session always moves in time, so these end only a game whose server has died.
        let increment_s = self.move_time().as_secs() as u32 + 1;
        let ample_s = 2 * increment_s + 20;
        let room = self.rooms.draft(RoomSettings {
            clock: Some(Clock::Live { initial_s: ample_s, increment_s }),
            show_up_s: Some(ample_s),
            public: true,
            ..RoomSettings::new(setup.resolved()?, players.map(Some))
        })?;
        let mut tx = self.store.begin().await?;
        if tx.seat_agents(seeks, room.id).await? {
            self.rooms.commit_with_rooms(tx, &[room]).await?;
        }
        Ok(())
    }
}
