//! Reading tournaments: one, its next change, the part that a page shows, the results sheet, or a list.

use tokio_util::bytes::Bytes;
use uuid::Uuid;

use super::{
    Tournaments,
    followers::{FollowRequest, FollowerSocket},
    no_such_tournament,
};
use crate::{
    domain::tournament::results_sheet,
    store::TournamentList,
    support::{
        heavy_reads::Reader,
        paging::{cut_page, page_size, read_id_cursor, write_id_cursor},
    },
    wire::{Problem, TournamentPage, TournamentSummary},
};

impl Tournaments {
    /// The pieces of the whole tournament as JSON, with all that was committed before this call.
    pub(crate) async fn whole(&self, id: Uuid, gzip: bool, reader: Reader) -> Result<Vec<Bytes>, Problem> {
        let snapshot = self.followers.latest(id, reader).await?.ok_or_else(|| no_such_tournament(id))?;
        self.followers.whole(snapshot, gzip, reader).await
    }

    /// The same as a long poll. None if the version is still `known` after a while.
    pub(crate) async fn whole_after(
        &self,
        id: Uuid,
        known: u32,
        gzip: bool,
        reader: Reader,
    ) -> Result<Option<Vec<Bytes>>, Problem> {
        let snapshot = self.followers.after(id, known, reader).await?.ok_or_else(|| no_such_tournament(id))?;
        if snapshot.version == known {
            return Ok(None);
        }
        self.followers.whole(snapshot, gzip, reader).await.map(Some)
    }

    /// From now on the follower is sent what it asks for here.
    pub(crate) async fn follow(
        &self,
        id: Uuid,
        follower: &mut FollowerSocket,
        request: FollowRequest,
    ) -> Result<(), Problem> {
        let exists = self.followers.follow(id, follower, request).await?;
        if exists { Ok(()) } else { Err(no_such_tournament(id)) }
    }

    /// With the tournament's name. A large one's runs to megabytes, so it takes a turn.
    pub(crate) async fn results_sheet(
        &self,
        id: Uuid,
        decimal_comma: bool,
        reader: Reader,
    ) -> Result<(String, Vec<u8>), Problem> {
        let store = self.store.clone();
        let views = self.views.clone();
        let read = async move {
            let tournament = store.tournament(id).await?.ok_or_else(|| no_such_tournament(id))?;
            let write = move || {
                let view = tournament.view(store.now(), &store.calendar());
                let sheet = results_sheet(&view, decimal_comma);
                (view.summary.name, sheet)
            };
            views.compute(write).await
        };
        self.views.in_turn(reader, read).await
    }

    pub(crate) async fn summary(&self, id: Uuid) -> Result<TournamentSummary, Problem> {
        self.store.tournaments(TournamentList::Only(id), None, 1).await?.pop().ok_or_else(|| no_such_tournament(id))
    }

    pub(crate) async fn list_public(
        &self,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<TournamentPage, Problem> {
        self.list(TournamentList::Public, limit, cursor).await
    }

    /// Those that this player organises or has entered.
    pub(crate) async fn list_of(
        &self,
        player: Uuid,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<TournamentPage, Problem> {
        self.list(TournamentList::Of(player), limit, cursor).await
    }

    async fn list(
        &self,
        list: TournamentList,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<TournamentPage, Problem> {
        let size = page_size(limit)?;
        let before = read_id_cursor(cursor)?;
        let mut tournaments = self.store.tournaments(list, before, size + 1).await?;
        let next = cut_page(&mut tournaments, size, |last| write_id_cursor(last.id));
        Ok(TournamentPage { tournaments, next })
    }
}
