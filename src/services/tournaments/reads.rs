//! Reading tournaments: one, a list, the results sheet, or the next change.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

use super::{Tournaments, no_such_tournament};
use crate::{
    domain::tournament::results_sheet,
    store::TournamentList,
    support::{
        heavy_reads::Reader,
        paging::{cut_page, page_size, read_cursor, write_cursor},
    },
    wire::{Problem, Tournament, TournamentPage},
};

/// Under the idle timeout of proxies, and of our own page.
const LONGEST_POLL: Duration = Duration::from_secs(15);

impl Tournaments {
    pub(super) async fn view(&self, id: Uuid) -> Result<Tournament, Problem> {
        Ok(self.load(id).await?.view(self.store.now(), &self.store.calendar()))
    }

    pub(crate) async fn view_as_json(&self, id: Uuid, reader: Reader) -> Result<Vec<u8>, Problem> {
        self.write_view(id, reader, |view| serde_json::to_vec(view).expect("a tournament is plain data")).await
    }

    /// A large tournament's view runs to megabytes, so it takes a turn.
    async fn write_view<T: Send + 'static>(
        &self,
        id: Uuid,
        reader: Reader,
        write: impl FnOnce(&Tournament) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let store = self.store.clone();
        let views = self.views.clone();
        let read = async move {
            let tournament = store.tournament(id).await?.ok_or_else(|| no_such_tournament(id))?;
            views.compute(move || write(&tournament.view(store.now(), &store.calendar()))).await
        };
        self.views.in_turn(reader, read).await
    }

    /// A long poll. None if the version is still `known` after a while.
    pub(crate) async fn view_after(&self, id: Uuid, known: u32, reader: Reader) -> Result<Option<Vec<u8>>, Problem> {
        let mut heard = self.followers.follow(id);
        let deadline = Instant::now() + LONGEST_POLL;
        loop {
            let (_, version) =
                self.store.tournament_versions([id]).await?.pop().ok_or_else(|| no_such_tournament(id))?;
            if version != known {
                return self.view_as_json(id, reader).await.map(Some);
            }
            self.followers.publish(id, version);
            if timeout_at(deadline, heard.wait_for(|&version| version != known)).await.is_err() {
                return Ok(None);
            }
        }
    }

    /// With the tournament's name.
    pub(crate) async fn results_sheet(
        &self,
        id: Uuid,
        decimal_comma: bool,
        reader: Reader,
    ) -> Result<(String, Vec<u8>), Problem> {
        self.write_view(id, reader, move |view| (view.summary.name.clone(), results_sheet(view, decimal_comma))).await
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
        let before = cursor.map(read_cursor).transpose()?.map(|(_, id)| id);
        let mut tournaments = self.store.tournaments(list, before, size + 1).await?;
        let next = cut_page(&mut tournaments, size, |last| write_cursor((0, last.id)));
        Ok(TournamentPage { tournaments, next })
    }
}
