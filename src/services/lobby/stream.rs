//! One player's event stream. Its events are not stored. It sends how the player's challenges and games differ from what
//! it last sent, so a move costs no extra write, and any node can resume a stream from a time alone.

use std::collections::{HashMap, HashSet};

use tokio::sync::mpsc;
use uuid::Uuid;

use super::{
    Lobby,
    challenges::MOST_LISTED,
    inbox::Inbox,
    polling::OVERLAP,
    registry::{SkippedRoom, StreamRegistry, Update},
    turns::Turns,
};
use crate::{
    services::{
        player_changes::{Changed, Follower},
        players::Identity,
    },
    store::{Store, StoreError},
    support::time::Millis,
    wire::{Challenge, ChallengeStatus, Code, Notice, Problem},
};

pub(crate) struct EventStream {
    store: Store,
    registry: StreamRegistry,
    player: Uuid,
    updates: mpsc::Receiver<Update>,
    games: Games,
    skipped: SkippedRoom,
    challenges: HashMap<Uuid, ToldChallenge>,
    /// Challenges that closed before this need no telling.
    closed_after: Millis,
    notices: Vec<Notice>,
}

#[derive(PartialEq)]
struct ToldChallenge {
    status: ChallengeStatus,
    bot: Option<u8>,
    parties: [Option<Uuid>; 2],
}

/// The two ways in which a stream tells of its player's games.
enum Games {
    Turns(Turns),
    Inbox(Inbox),
}

/// An update that has not yet been turned into notices.
pub(crate) struct PendingUpdate(Update);

pub(crate) fn needs_inbox() -> Problem {
    Code::BadRequest.because("skip_moves must follow a listen with inbox")
}

impl Lobby {
    /// Opens a stream, and gives its first notices. `after` is the last cursor of an earlier one.
    pub(crate) async fn listen(
        &self,
        listener: &Identity,
        after: Option<&str>,
        wants_inbox: bool,
    ) -> Result<(EventStream, Vec<Notice>), Problem> {
        let player = listener.player.id;
        let after = after.map(str::parse::<Millis>).transpose();
        let after = after.map_err(|_| Code::BadRequest.because("the cursor is not that of a `synced` frame"))?;
        let now = self.store.now();
        let skipped = SkippedRoom::default();
        let mut stream = EventStream {
            store: self.store.clone(),
            registry: self.registry.clone(),
            player,
            updates: self.registry.add(player, listener.can_play(), skipped.clone()),
            skipped,
            games: match wants_inbox {
                true => Games::Inbox(Inbox::new(self.store.clone(), self.rooms.clone(), player)),
                false => Games::Turns(Turns::new(self.store.clone(), self.rooms.clone(), player)),
            },
            challenges: HashMap::new(),
            closed_after: after.map_or(now, |after| after.clamp(0, now) - OVERLAP),
            notices: Vec::new(),
        };
        if after.is_some() && !wants_inbox {
            let ended = self.store.games_ended(player, stream.closed_after, MOST_LISTED).await?;
            let rooms = self.store.rooms(&ended).await?.into_iter().flatten().rev();
            stream
                .notices
                .extend(rooms.filter_map(|room| Some(Notice::GameEnded { room: room.id, result: room.result? })));
        }
        stream.read_challenges().await?;
        stream.notices.extend(match &mut stream.games {
            Games::Turns(turns) => turns.compare(self.store.game_heads(&[player]).await?).await?,
            Games::Inbox(inbox) => inbox.read_all().await?,
        });
        let notices = stream.synced(now);
        Ok((stream, notices))
    }
}

impl Follower for Lobby {
    async fn on_player_changes(&self, changed: &Changed) -> Result<(), Problem> {
        let players: HashSet<Uuid> = changed.players.union(&changed.blockers).copied().collect();
        if !players.is_empty() {
            self.registry.notify_players_changed(players);
        }
        Ok(())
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
        match (update, &mut self.games) {
            (Update::Game(progress), Games::Turns(turns)) => self.notices.extend(turns.follow(progress).await?),
            (Update::Game(progress), Games::Inbox(inbox)) => self.notices.extend(inbox.follow(progress).await?),
            (Update::Heads(heads), Games::Turns(turns)) => self.notices.extend(turns.compare(heads).await?),
            (Update::Heads(heads), Games::Inbox(inbox)) => {
                let skipped = *self.skipped.lock();
                self.notices.extend(inbox.compare(heads, skipped).await?);
            }
            (Update::Mark(_) | Update::Players(_), Games::Turns(_)) => {}
            (Update::Mark(room), Games::Inbox(inbox)) => self.notices.extend(inbox.follow_mark(room).await?),
            (Update::Players(changed), Games::Inbox(inbox)) => {
                self.notices.extend(inbox.refresh_players(&changed).await?);
                self.retell_challenges_of(&changed).await?;
            }
            (Update::Challenges, _) => self.read_challenges().await?,
        }
        Ok(match (self.notices.is_empty(), self.updates.is_empty()) {
            (false, true) => self.synced(now),
            // The cursor must not pass what is still waiting.
            _ => std::mem::take(&mut self.notices),
        })
    }

    /// Leaves out one game's moves and offers from now on, and tells what was left out so far.
    pub(crate) async fn skip_moves(&mut self, room: Option<Uuid>) -> Result<Vec<Notice>, Problem> {
        let Games::Inbox(inbox) = &mut self.games else { return Err(needs_inbox()) };
        let earlier = std::mem::replace(&mut *self.skipped.lock(), room);
        let is_behind = |earlier: &Uuid| Some(*earlier) != room && inbox.is_unfinished(*earlier);
        Ok(inbox.read(Vec::from_iter(earlier.filter(is_behind))).await?)
    }

    fn synced(&mut self, now: Millis) -> Vec<Notice> {
        self.notices.push(Notice::Synced { cursor: now.to_string() });
        std::mem::take(&mut self.notices)
    }

    async fn retell_challenges_of(&mut self, players: &HashSet<Uuid>) -> Result<(), StoreError> {
        let count = self.challenges.len();
        self.challenges.retain(|_, told| !told.parties.iter().flatten().any(|party| players.contains(party)));
        if self.challenges.len() == count { Ok(()) } else { self.read_challenges().await }
    }

    async fn read_challenges(&mut self) -> Result<(), StoreError> {
        let now = self.store.now();
        let challenges = self.store.challenges_of(self.player, self.closed_after, MOST_LISTED).await?;
        let told = std::mem::take(&mut self.challenges);
        for challenge in challenges.into_iter().rev() {
            let Challenge { id, status, bot, .. } = challenge;
            let parties = [Some(challenge.from.id), challenge.to.as_ref().map(|to| to.id)];
            let state = ToldChallenge { status, bot, parties };
            if told.get(&id) != Some(&state) {
                self.notices.push(Notice::Challenge { challenge: Box::new(challenge) });
            }
            self.challenges.insert(id, state);
        }
        self.closed_after = self.closed_after.max(now - OVERLAP);
        Ok(())
    }
}

impl Drop for EventStream {
    fn drop(&mut self) {
        self.updates.close();
        self.registry.remove_dead_streams(self.player);
    }
}
