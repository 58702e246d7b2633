//! What other sites may show of a match: an embedded board, a picture, and a link's preview.
//!
//! Each is built from a list of what may be shown, so a field that a room gains later doesn't reach them. An imported
//! record's names are left out like a pupil's, since they may be one's.

mod live;
mod pictures;

use std::{sync::Arc, time::Duration};

use futures_util::Stream;
use tokio::time::timeout;
use uuid::Uuid;

use crate::{
    rules::GameKind,
    services::{history::History, rooms::Rooms, settings::Settings},
    store::Store,
    support::{
        crowd_thread::CrowdThread,
        heavy_reads::{HeavyReads, Reader},
    },
    wire::{Code, EmbeddedMatch, Match, Player, Problem, State},
};

/// If a room is busy for longer than this, its page goes out with no state, and learns that from its socket.
const STATE_WAIT: Duration = Duration::from_secs(1);

pub(crate) struct Embedding {
    store: Store,
    rooms: Rooms,
    history: History,
    settings: Arc<Settings>,
    heavy_reads: Arc<HeavyReads>,
    /// Writes to the live boards.
    thread: CrowdThread,
}

/// A match, for the preview of its link.
pub(crate) struct Previewed {
    pub played: Match,
    /// In place of the match's own.
    pub names: [Option<String>; 2],
    pub has_started: bool,
    /// What a spectator sees. It is given only if all the match's own names may be shown.
    pub state: Option<State>,
}

fn seats(players: &[Option<Player>; 2]) -> [Option<Uuid>; 2] {
    players.each_ref().map(|player| player.as_ref().map(|player| player.id))
}

fn has_started(played: &Match) -> bool {
    played.imported.is_some() || !played.players.contains(&None)
}

fn not_started(is_over: bool) -> Problem {
    match is_over {
        true => Code::NotFound.because("this game was called off before it started").with_cause("never_started"),
        false => Code::NotPlaying.because("this game has not started").with_cause("not_started"),
    }
}

fn site_is_closed() -> Problem {
    Code::Forbidden.because("this site is for members, so its games can't be embedded").with_cause("not_embeddable")
}

impl Embedding {
    pub(crate) fn new(
        store: Store,
        rooms: Rooms,
        history: History,
        settings: Arc<Settings>,
        heavy_reads: Arc<HeavyReads>,
    ) -> Arc<Embedding> {
        Arc::new(Embedding { store, rooms, history, settings, heavy_reads, thread: CrowdThread::named("embeds") })
    }

    fn check_site_is_open(&self) -> Result<(), Problem> {
        if self.settings.current().members_only { Err(site_is_closed()) } else { Ok(()) }
    }

    async fn check_not_taken_down(&self, id: Uuid) -> Result<(), Problem> {
        match self.store.is_taken_down(id).await? {
            true => Err(Code::NotFound.because("a moderator has taken this game down").with_cause("taken_down")),
            false => Ok(()),
        }
    }

    /// Refuses a room whose board can't be embedded now.
    pub(crate) async fn game_to_embed(&self, id: Uuid) -> Result<GameKind, Problem> {
        self.check_site_is_open()?;
        let room = self.rooms.room(id).await?;
        if !room.is_match() {
            return Err(not_started(room.result.is_some()));
        }
        self.check_not_taken_down(id).await?;
        Ok(room.settings.setup.game)
    }

    async fn started_match(&self, id: Uuid, reader: Reader) -> Result<Match, Problem> {
        let played = self.history.one_match(id, reader, Ok).await?;
        if !has_started(&played) {
            return Err(not_started(played.result.is_some()));
        }
        self.check_not_taken_down(id).await?;
        Ok(played)
    }

    pub(crate) async fn one_match(&self, id: Uuid, reader: Reader) -> Result<EmbeddedMatch, Problem> {
        let Match { game, players, moves, result, .. } = self.started_match(id, reader).await?;
        Ok(EmbeddedMatch { game, names: self.store.public_names(seats(&players)).await?, moves, result })
    }

    /// A `Replay` as JSON.
    pub(crate) async fn positions(
        &self,
        id: Uuid,
        reader: Reader,
    ) -> Result<impl Stream<Item = Result<Vec<u8>, Problem>> + use<>, Problem> {
        self.started_match(id, reader).await?;
        self.history.positions(id, reader).await
    }

    /// None for a match that was taken down.
    pub(crate) async fn preview(&self, id: Uuid, reader: Reader) -> Result<Option<Previewed>, Problem> {
        self.previewed(self.history.one_match(id, reader, Ok).await?, None).await
    }

    /// The same with the room's state, unless the room is busy or the database takes no writes.
    pub(crate) async fn preview_with_state(&self, id: Uuid, reader: Reader) -> Result<Option<Previewed>, Problem> {
        let Ok(Ok((room, state))) = timeout(STATE_WAIT, self.rooms.room_and_state(id)).await else {
            return self.preview(id, reader).await;
        };
        let notes = room.remarks(&self.store.shown_comments(&room).await?);
        let played = Match { notes, ..room.to_match(state.players.clone(), &self.store.calendar()) };
        self.previewed(played, Some(state)).await
    }

    async fn previewed(&self, played: Match, state: Option<State>) -> Result<Option<Previewed>, Problem> {
        let (is_taken_down, names) =
            tokio::try_join!(self.store.is_taken_down(played.id), self.store.public_names(seats(&played.players)))?;
        if is_taken_down {
            return Ok(None);
        }
        // Messengers read a page too, so it has no state with a name that a preview may not show, such as a pupil's.
        let shown = played.players.each_ref().map(|player| player.as_ref().map(|player| player.name.clone()));
        let state = state.filter(|_| shown == names && played.imported.is_none());
        Ok(Some(Previewed { has_started: has_started(&played), names, played, state }))
    }
}
