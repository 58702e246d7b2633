//! One connection's part in free play: its seek, and its one game at a time.

use uuid::Uuid;

use super::{Agents, games::Games, seat::AgentSeat};
use crate::{
    domain::{
        bots::{BOT_LEVELS, bot_level},
        free_play::{AgentSeek, LastGame, due_at},
    },
    rules::{Outcome, Reason},
    store::AgentConnection,
    support::time::Millis,
    wire::{Code, Player, Problem},
};

const ABORTED: Outcome = Outcome::no_winner(Reason::Aborted);

pub(super) struct FreePlay<'a> {
    agents: &'a Agents,
    seek: Option<AgentSeek>,
    /// From when it is found until it ends.
    room: Option<Uuid>,
    games_begun: u32,
    last: LastGame,
    /// It rises with each win, and falls with each loss.
    bot_level: u8,
}

fn agent_opposite(seat: &AgentSeat) -> Option<Uuid> {
    seat.opponent.as_ref().map(|player| player.id).filter(|&id| bot_level(id).is_none())
}

impl<'a> FreePlay<'a> {
    pub fn new(agents: &'a Agents) -> FreePlay<'a> {
        let bot_level = *BOT_LEVELS.start();
        FreePlay { agents, seek: None, room: None, games_begun: 0, last: LastGame::default(), bot_level }
    }

    pub fn has_game(&self) -> bool {
        self.room.is_some()
    }

    pub fn note_end(&mut self, seat: &AgentSeat, result: Outcome) {
        self.room.take_if(|room| *room == seat.room);
        let step = result.winner.map_or(0, |winner| if winner == seat.seat { 1 } else { -1 });
        self.bot_level = self.bot_level.saturating_add_signed(step).clamp(*BOT_LEVELS.start(), *BOT_LEVELS.end());
        let length = seat.taken_at.elapsed().as_millis() as Millis;
        self.last = agent_opposite(seat).map(|agent| LastGame::against(agent, length)).unwrap_or_default();
    }

    /// Takes the next step towards a game. While a tournament needs the agent, a game goes on but none is sought.
    pub async fn advance(
        &mut self,
        games: &mut Games<'_>,
        player: &Player,
        connection: AgentConnection,
    ) -> Result<(), Problem> {
        if games.is_needed_by_tournament() {
            self.cancel_seek().await?;
        } else {
            self.collect_game(games).await?;
            self.post_seek(games, connection).await?;
        }
        let Some(room) = self.room.filter(|&room| games.seat(room).is_none()) else { return Ok(()) };
        match AgentSeat::take(self.agents, room, player).await {
            Ok(seat) => games.add(seat),
            // A room that the database has lost is not worth another try.
            Err(problem) if problem.code == Code::NotFound => self.room = None,
            Err(problem) => return Err(problem),
        }
        Ok(())
    }

    /// Ends a seek that has been paired, or that was posted for the length of a bot's game which is over.
    async fn collect_game(&mut self, games: &mut Games<'_>) -> Result<(), Problem> {
        let store = &self.agents.store;
        let Some(seek) = self.seek else { return Ok(()) };
        let is_outdated = seek.bot_level.is_none() && self.room.is_none();
        if !is_outdated && !store.is_agent_seek_settled(seek.id).await? {
            return Ok(());
        }
        let found = store.end_agent_seek(seek.id).await?;
        self.seek = None;
        if found.is_some() {
            // If this fails, the bot's game ends by its clock.
            self.end_game(games, false).await.ok();
            self.room = found;
            self.games_begun += 1;
        }
        Ok(())
    }

    /// A built-in bot only fills the time until an agent is free, but a connection's first game is played out.
    async fn post_seek(&mut self, games: &Games<'_>, connection: AgentConnection) -> Result<(), Problem> {
        let Agents { store, limits, .. } = self.agents;
        let plays_bot = self.room.and_then(|room| games.seat(room)).is_some_and(|seat| agent_opposite(seat).is_none());
        let wants_game = self.room.is_none() || (plays_bot && self.games_begun > 1);
        if self.seek.is_some() || !wants_game || limits.storage.admit_bulk(connection.player).is_err() {
            return Ok(());
        }
        let now = store.now();
        let seek = AgentSeek {
            id: Uuid::new_v4(),
            player: connection.player,
            posted_at: now,
            due_at: due_at(now, self.games_begun > 0),
            last: self.last,
            bot_level: self.room.is_none().then_some(self.bot_level),
        };
        // Kept first, since a commit that fails may have landed.
        self.seek = Some(seek);
        Ok(store.post_agent_seek(connection, seek).await?)
    }

    /// Ends any seek and any game. The agent loses the game only if its leaving is its own doing.
    pub async fn leave(&mut self, games: &mut Games<'_>, is_own_doing: bool) -> Result<(), Problem> {
        self.cancel_seek().await?;
        self.end_game(games, is_own_doing).await
    }

    async fn cancel_seek(&mut self) -> Result<(), Problem> {
        let Some(seek) = self.seek else { return Ok(()) };
        let found = self.agents.store.end_agent_seek(seek.id).await?;
        self.seek = None;
        match found {
            Some(room) => self.agents.rooms.end(room, ABORTED).await,
            None => Ok(()),
        }
    }

    async fn end_game(&mut self, games: &mut Games<'_>, is_own_doing: bool) -> Result<(), Problem> {
        let Some(room) = self.room.take() else { return Ok(()) };
        let loser = games.seat(room).filter(|_| is_own_doing).map(|seat| seat.seat);
        games.leave(|seat| seat.room == room);
        self.agents.rooms.end(room, loser.map_or(ABORTED, |seat| Outcome::win(seat.other(), Reason::Abandoned))).await
    }
}
