//! One player's event stream. Its events are not stored. It sends how the player's challenges and games differ from what
//! it last sent, so a move costs no extra write, and any node can resume a stream from a time alone.

use std::collections::HashMap;

use tokio::sync::mpsc;
use uuid::Uuid;

use super::{
    Lobby,
    challenges::MOST_LISTED,
    polling::OVERLAP,
    registry::{GameProgress, Heads, StreamRegistry, Update},
};
use crate::{
    domain::room::Room,
    store::{Store, StoreError},
    support::time::Millis,
    wire::{ChallengeStatus, Code, Notice, Problem},
};

pub(crate) struct EventStream {
    store: Store,
    registry: StreamRegistry,
    player: Uuid,
    updates: mpsc::Receiver<Update>,
    games: HashMap<Uuid, GameProgress>,
    challenges: HashMap<Uuid, (ChallengeStatus, Option<u8>)>,
    /// Challenges that closed before this need no telling.
    closed_after: Millis,
    notices: Vec<Notice>,
}

/// An update that has not yet been turned into notices.
pub(crate) struct PendingUpdate(Update);

impl Lobby {
    /// Opens a stream, and gives its first notices. `after` is the last cursor of an earlier one.
    pub(crate) async fn listen(
        &self,
        player: Uuid,
        after: Option<&str>,
    ) -> Result<(EventStream, Vec<Notice>), Problem> {
        let after = after.map(str::parse::<Millis>).transpose();
        let after = after.map_err(|_| Code::BadRequest.because("the cursor is not that of a `synced` frame"))?;
        let now = self.store.now();
        let mut stream = EventStream {
            store: self.store.clone(),
            registry: self.registry.clone(),
            player,
            updates: self.registry.add(player),
            games: HashMap::new(),
            challenges: HashMap::new(),
            closed_after: after.map_or(now, |after| after.clamp(0, now) - OVERLAP),
            notices: Vec::new(),
        };
        if after.is_some() {
            let ended = self.store.games_ended(player, stream.closed_after, MOST_LISTED).await?;
            let rooms = self.store.rooms(&ended).await?.into_iter().flatten().rev();
            stream
                .notices
                .extend(rooms.filter_map(|room| Some(Notice::GameEnded { room: room.id, result: room.result? })));
        }
        stream.read_challenges().await?;
        let heads = self.store.game_heads(&[player]).await?;
        stream.compare(heads.iter().map(|head| (head.room, head.seq)).collect()).await?;
        let notices = stream.synced(now);
        Ok((stream, notices))
    }
}

impl EventStream {
    /// Safe to cancel. None once the stream has been dropped for falling behind.
    pub(crate) async fn wait(&mut self) -> Option<PendingUpdate> {
        self.updates.recv().await.map(PendingUpdate)
    }

    /// What there is to tell, which may be nothing. After an error the stream must be closed, and resumed.
    pub(crate) async fn notices_for(
        &mut self,
        PendingUpdate(update): PendingUpdate,
    ) -> Result<Vec<Notice>, StoreError> {
        let now = self.store.now();
        match update {
            // It is late, or the database has gone back. Only a read can tell.
            Update::Game(GameProgress { room, seq, .. }) if self.has_told_past(room, seq) => {
                self.read_games(&[room]).await?;
            }
            Update::Game(progress) if self.games.contains_key(&progress.room) => self.report_progress(progress),
            Update::Game(GameProgress { room, result: None, .. }) => self.read_games(&[room]).await?,
            Update::Game(_) => {}
            Update::Heads(heads) => self.compare(heads).await?,
            Update::Challenges => self.read_challenges().await?,
        }
        Ok(match (self.notices.is_empty(), self.updates.is_empty()) {
            (false, true) => self.synced(now),
            // The cursor must not pass what is still waiting.
            _ => std::mem::take(&mut self.notices),
        })
    }

    fn has_told_past(&self, room: Uuid, seq: u32) -> bool {
        self.games.get(&room).is_some_and(|told| told.seq > seq)
    }

    fn synced(&mut self, now: Millis) -> Vec<Notice> {
        self.notices.push(Notice::Synced { cursor: now.to_string() });
        std::mem::take(&mut self.notices)
    }

    async fn read_challenges(&mut self) -> Result<(), StoreError> {
        let now = self.store.now();
        let challenges = self.store.challenges_of(self.player, self.closed_after, MOST_LISTED).await?;
        let told = std::mem::take(&mut self.challenges);
        for challenge in challenges.into_iter().rev() {
            let state = (challenge.status, challenge.bot);
            self.challenges.insert(challenge.id, state);
            if told.get(&challenge.id) != Some(&state) {
                self.notices.push(Notice::Challenge { challenge: Box::new(challenge) });
            }
        }
        self.closed_after = self.closed_after.max(now - OVERLAP);
        Ok(())
    }

    /// Reads the games that are new, have moved on or back, or are no longer being played.
    async fn compare(&mut self, heads: Heads) -> Result<(), StoreError> {
        let heads: HashMap<Uuid, u32> = heads.into_iter().collect();
        let moved = heads.iter().filter(|(id, seq)| self.games.get(id).is_none_or(|told| told.seq != **seq));
        let gone = self.games.keys().filter(|id| !heads.contains_key(id));
        let mut changed: Vec<Uuid> = moved.map(|(id, _)| id).chain(gone).copied().collect();
        changed.sort_unstable();
        if changed.is_empty() { Ok(()) } else { self.read_games(&changed).await }
    }

    async fn read_games(&mut self, ids: &[Uuid]) -> Result<(), StoreError> {
        // One room that can't be read must not hide the others.
        let rooms: Vec<Room> = self.store.rooms(ids).await?.into_iter().flatten().collect();
        for room in rooms {
            let Some(seat) = room.seat_of(self.player) else { continue };
            if self.has_told_past(room.id, room.seq) {
                self.games.remove(&room.id);
            }
            if !self.games.contains_key(&room.id) && room.result.is_none() {
                let players = self.store.players_in_seats(room.players).await?;
                let summary = room.listing().summary(players, &self.store.calendar());
                self.notices.push(Notice::GameStarted { room: summary.id, seat, summary: Box::new(summary) });
            }
            self.report_progress(GameProgress::at(&room, seat));
        }
        Ok(())
    }

    fn report_progress(&mut self, progress: GameProgress) {
        let GameProgress { room, turn, .. } = progress;
        let told = self.games.get(&room).copied();
        if told.is_some_and(|told| told.seq >= progress.seq) {
            return;
        }
        if let Some(result) = progress.result {
            self.games.remove(&room);
            return self.notices.push(Notice::GameEnded { room, result });
        }
        if progress.is_my_turn && told.is_none_or(|told| !told.is_my_turn || told.turn != turn) {
            self.notices.push(Notice::YourTurn { room, turn });
        }
        self.games.insert(room, progress);
    }
}

impl Drop for EventStream {
    fn drop(&mut self) {
        self.updates.close();
        self.registry.remove_dead_streams(self.player);
    }
}
