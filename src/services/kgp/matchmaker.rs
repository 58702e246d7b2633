//! Opening the games of free play. Seeks are rows, so agents on different nodes meet, and nobody is paired twice.

use std::time::Duration;

use super::Agents;
use crate::{
    domain::{
        bots::bot_id,
        free_play::{FreeGame, MEETINGS_KEPT, Meetings, games_to_begin, pair_of},
        room::RoomSettings,
    },
    rules::{GameKind, Setup},
    support::time::{Millis, SECOND},
    wire::{Clock, Problem},
};

const PAIR_EVERY: Duration = Duration::from_millis(250);
/// A meeting may be committed this long after the time that it bears.
const COMMIT_DELAY: Millis = 10 * SECOND;

/// This node's copy of the stored meetings, so that a pass reads only the new ones.
#[derive(Default)]
struct KnownMeetings {
    meetings: Meetings,
    read_at: Millis,
}

impl Agents {
    pub(super) async fn keep_pairing(self) {
        let mut known = KnownMeetings::default();
        loop {
            tokio::time::sleep(PAIR_EVERY).await;
            if !self.connections.lock().is_empty() {
                // Whatever fails is still due next time.
                self.begin_games(&mut known).await.ok();
            }
        }
    }

    async fn begin_games(&self, known: &mut KnownMeetings) -> Result<(), Problem> {
        let store = &self.store;
        let seeks = store.open_agent_seeks().await?;
        if seeks.is_empty() {
            return Ok(());
        }
        let playing = store.agents_in_free_games().await?;
        let now = store.now();
        let oldest = now - MEETINGS_KEPT;
        known.meetings.extend(store.agent_meetings_since(oldest.max(known.read_at - COMMIT_DELAY)).await?);
        known.meetings.retain(|_, meeting| meeting.met_at > oldest);
        known.read_at = now;
        for game in games_to_begin(&seeks, &playing, &known.meetings, now) {
            self.open_game(game).await?;
        }
        Ok(())
    }

    /// Does nothing if one of the seeks has been taken up or ended meanwhile.
    async fn open_game(&self, game: FreeGame) -> Result<(), Problem> {
        let (seeks, players) = match game {
            FreeGame::Agents([first, second]) => (vec![first.id, second.id], [first.player, second.player]),
            FreeGame::Bot(seek, level) => {
                let mut players = [seek.player, bot_id(level)];
                players.rotate_left(rand::random_range(0..2));
                (vec![seek.id], players)
            }
        };
        let setup = Setup::new(GameKind::Kalah)
            .with_rule("pits", i64::from(self.options.kgp_pits))
            .with_rule("seeds", i64::from(self.options.kgp_seeds))
            .with_rule("capture", "needs_opposite");
        // A session always moves in time, so these end only a game whose server has died.
        let increment_s = self.move_time().as_secs() as u32 + 1;
        let ample_s = 2 * increment_s + 20;
        let room = self.rooms.draft(RoomSettings {
            clock: Some(Clock::Live { initial_s: ample_s, increment_s }),
            ..RoomSettings::new(setup.resolved()?, players.map(Some)).for_free_play(ample_s)
        })?;
        let mut tx = self.store.begin().await?;
        if tx.seat_agents(seeks, room.id).await? {
            if matches!(game, FreeGame::Agents(_)) {
                tx.count_agent_meeting(pair_of(players[0], players[1]), room.opened_at).await?;
            }
            self.rooms.commit_with_rooms(tx, &[room]).await?;
        }
        Ok(())
    }
}
