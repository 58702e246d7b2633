//! NDJSON, a batch at a time. Between batches it holds no connection and no snapshot, so a slow reader costs nothing.

use futures_util::{Stream, stream};
use uuid::Uuid;

use super::{History, filter, sort_key};
use crate::{
    domain::room::Room,
    store::{StoreError, Visibility},
    wire::{Code, MatchFilter, Problem},
};

pub(super) const BATCH: u32 = 64;

impl History {
    /// The finished matches that this caller may list.
    pub(crate) fn export(
        &self,
        filter: &MatchFilter,
        caller: Option<Uuid>,
    ) -> Result<impl Stream<Item = Result<Vec<u8>, StoreError>> + use<>, Problem> {
        self.export_visible(filter, self.visibility(caller))
    }

    /// Finished matches, newest first. It ends with an error rather than leave one out.
    pub(in crate::services) fn export_visible(
        &self,
        filter: &MatchFilter,
        visibility: Visibility,
    ) -> Result<impl Stream<Item = Result<Vec<u8>, StoreError>> + use<>, Problem> {
        if filter.limit == Some(0) {
            return Err(Code::BadRequest.because("limit must be at least 1"));
        }
        let start = (self.clone(), filter::query(filter, visibility)?, filter.limit.unwrap_or(u32::MAX));
        Ok(stream::try_unfold(start, |(history, mut query, wanted)| async move {
            let summaries = history.store.matches(&query, wanted.min(BATCH)).await?;
            let Some(last) = summaries.last() else { return Ok(None) };
            query.before = sort_key(last);
            let ids: Vec<Uuid> = summaries.iter().map(|summary| summary.id).collect();
            let mut unreadable = None;
            let lines = history.lines(&ids, |error| unreadable = Some(error)).await?;
            unreadable.map_or(Ok(Some((lines, (history, query, wanted - ids.len() as u32)))), Err)
        }))
    }

    /// Every room, unlisted and unfinished ones too, oldest first. One that can't be read goes to `skip`.
    pub(crate) async fn export_everything(
        &self,
        mut out: impl std::io::Write,
        mut skip: impl FnMut(StoreError),
    ) -> anyhow::Result<()> {
        let mut after = Uuid::nil();
        loop {
            let ids = self.store.all_room_ids(after, BATCH).await?;
            let Some(last) = ids.last() else { return Ok(out.flush()?) };
            out.write_all(&self.lines(&ids, &mut skip).await?)?;
            after = *last;
        }
    }

    async fn lines(&self, ids: &[Uuid], mut skip: impl FnMut(StoreError)) -> Result<Vec<u8>, StoreError> {
        let mut lines = Vec::new();
        for found in self.read(ids, Room::to_match).await? {
            match found {
                Ok(found) => {
                    serde_json::to_writer(&mut lines, &found).expect("a match is plain data");
                    lines.push(b'\n');
                }
                Err(error) => skip(error),
            }
        }
        Ok(lines)
    }
}
