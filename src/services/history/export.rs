//! NDJSON, a page at a time. Between pages it holds no turn and no connection, so a slow reader costs nothing.
//!
//! A match that can't be read is left out. Their number is a further field of the last line, since a line of another
//! shape would break programs that read every line as a match.

use std::io::Write;

use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;

use super::{History, filter};
use crate::{
    domain::room::Room,
    store::{AllLogs, MatchQuery, Store, StoreError},
    support::heavy_reads::Reader,
    wire::{Code, Match, MatchFilter, Problem},
};

/// A page has fewer if their logs are long.
const MATCHES_AT_ONCE: u32 = 64;

pub(crate) struct Export<Lines> {
    pub lines: Lines,
    /// How many were left out, if there is no line to say so.
    pub left_out_without_lines: Option<u64>,
}

/// Finished matches, newest first.
pub(in crate::services) struct MatchPages {
    history: History,
    reader: Reader,
    query: MatchQuery,
    wanted: u32,
    /// So far.
    pub left_out: u64,
}

/// Writes matches as lines, and keeps the latest back until it is known whether that is the last.
#[derive(Default)]
struct LineWriter {
    latest: Option<Match>,
}

#[derive(Serialize)]
struct LastLine {
    #[serde(flatten)]
    played: Match,
    left_out: u64,
}

fn write_line(lines: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(&mut *lines, value).expect("a match is plain data");
    lines.push(b'\n');
}

pub(in crate::services) fn lines_of(values: impl IntoIterator<Item = impl Serialize>) -> Vec<u8> {
    let mut lines = Vec::new();
    values.into_iter().for_each(|value| write_line(&mut lines, &value));
    lines
}

impl LineWriter {
    fn write(&mut self, matches: Vec<Match>) -> Vec<u8> {
        lines_of(matches.into_iter().filter_map(|played| self.latest.replace(played)))
    }

    fn finish(self, left_out: u64) -> Vec<u8> {
        match left_out {
            0 => lines_of(self.latest),
            _ => lines_of(self.latest.map(|played| LastLine { played, left_out })),
        }
    }
}

impl MatchPages {
    /// Reads the next page in a turn of its own, and there hands its matches to `write`. None after the last.
    pub(in crate::services) async fn next<T: Send + 'static>(
        &mut self,
        write: impl FnOnce(Vec<Match>) -> T + Send + 'static,
    ) -> Result<Option<T>, Problem> {
        let MatchPages { query, wanted, .. } = *self;
        if wanted == 0 {
            return Ok(None);
        }
        let History { store, heavy_reads, .. } = self.history.clone();
        let read = async move {
            let keys = store.match_keys(&query, wanted.min(MATCHES_AT_ONCE)).await?;
            let logs = store.first_logs(&Vec::from_iter(keys.iter().map(|(_, id)| *id))).await?;
            let taken = logs.len();
            let Some(&last) = keys[..taken].last() else { return Ok(None) };
            let replayer = store.clone();
            let replay = move || logs.into_iter().map(|log| finished(&replayer, replayer.replay(log)?)).collect();
            let rooms = heavy_reads.compute(replay).await?;
            let matches = Vec::from_iter(with_players(&store, rooms).await?.into_iter().flatten());
            let left_out = taken - matches.len();
            Ok(Some((heavy_reads.compute(|| write(matches)).await?, last, taken, left_out)))
        };
        let page = self.history.heavy_reads.in_turn(self.reader, read).await?;
        let Some((written, last, taken, left_out)) = page else { return Ok(None) };
        self.query.before = last;
        self.wanted -= taken as u32;
        self.left_out += left_out as u64;
        Ok(Some(written))
    }

    /// The next lines, and the writer if more may follow.
    async fn next_lines(&mut self, mut writer: LineWriter) -> Result<(Vec<u8>, Option<LineWriter>), Problem> {
        loop {
            let at_the_end = LineWriter { latest: writer.latest.clone() };
            match self.next(move |matches| (writer.write(matches), writer)).await? {
                Some((lines, next)) if lines.is_empty() => writer = next,
                Some((lines, next)) => return Ok((lines, Some(next))),
                None => return Ok((at_the_end.finish(self.left_out), None)),
            }
        }
    }
}

/// For a room that the index has as finished.
fn finished(store: &Store, room: Room) -> Result<Room, StoreError> {
    match room.result {
        Some(_) => Ok(room),
        None => Err(store.report_unreadable(room.id, "its last events are missing")),
    }
}

pub(in crate::services) async fn with_players(
    store: &Store,
    rooms: Vec<Result<Room, StoreError>>,
) -> Result<Vec<Result<Match, StoreError>>, StoreError> {
    let seated = Vec::from_iter(rooms.iter().flatten().flat_map(|room| room.players).flatten());
    let known = match store.players(seated).await {
        Err(error) if error.is_damage() => None,
        players => Some(players?),
    };
    let calendar = store.calendar();
    let mut matches = Vec::new();
    for room in rooms {
        let notes = match &room {
            Ok(room) => room.remarks(&store.shown_comments(room).await?),
            Err(_) => Vec::new(),
        };
        let played = match (room, &known) {
            (Err(error), _) => Err(error),
            (Ok(room), Some(known)) => Ok(room.to_match(room.players.map(|id| known.get(&id?).cloned()), &calendar)),
            (Ok(room), None) => match store.players_in_seats(room.players).await {
                Err(error) if error.is_damage() => Err(store.report_unreadable(room.id, format!("a player: {error}"))),
                players => Ok(room.to_match(players?, &calendar)),
            },
        };
        matches.push(played.map(|played| Match { notes, ..played }));
    }
    Ok(matches)
}

impl History {
    /// The finished matches that this reader may list. A failure after the first lines ends the stream with an error.
    pub(crate) async fn export(
        &self,
        filter: &MatchFilter,
        reader: Reader,
    ) -> Result<Export<impl Stream<Item = Result<Vec<u8>, Problem>> + use<>>, Problem> {
        let mut pages = self.match_pages(filter, reader)?;
        let (first, writer) = pages.next_lines(LineWriter::default()).await?;
        let left_out_without_lines = (first.is_empty() && pages.left_out > 0).then_some(pages.left_out);
        let rest = stream::try_unfold((pages, writer), |(mut pages, writer)| async move {
            let Some(writer) = writer else { return Ok(None) };
            let (lines, writer) = pages.next_lines(writer).await?;
            Ok(Some((lines, (pages, writer))))
        });
        Ok(Export { lines: stream::iter([Ok(first)]).chain(rest), left_out_without_lines })
    }

    pub(in crate::services) fn match_pages(&self, filter: &MatchFilter, reader: Reader) -> Result<MatchPages, Problem> {
        if filter.limit == Some(0) {
            return Err(Code::BadRequest.because("limit must be at least 1"));
        }
        let query = filter::query(filter, self.visibility(reader.player), &self.store.calendar())?;
        let reader = reader.in_bulk();
        Ok(MatchPages { history: self.clone(), reader, query, wanted: filter.limit.unwrap_or(u32::MAX), left_out: 0 })
    }
}

/// Every room, unlisted and unfinished ones too, oldest first. One that can't be read goes to `skip`, and the export
/// ends with an error that counts them.
pub(crate) async fn export_everything(
    store: &Store,
    mut out: impl Write,
    mut skip: impl FnMut(StoreError),
) -> anyhow::Result<()> {
    let mut all = AllLogs::new(store);
    let mut writer = LineWriter::default();
    let mut left_out = 0;
    while let Some(logs) = all.next_logs().await? {
        let mut matches = Vec::new();
        for found in with_players(store, logs.into_iter().map(|log| store.replay(log)).collect()).await? {
            match found {
                Ok(found) => matches.push(found),
                Err(error) => {
                    skip(error);
                    left_out += 1;
                }
            }
        }
        out.write_all(&writer.write(matches))?;
    }
    out.write_all(&writer.finish(left_out))?;
    out.flush()?;
    anyhow::ensure!(left_out == 0, "{left_out} rooms were left out");
    anyhow::ensure!(!all.has_met_damaged_page, "a page is damaged, and cancelled invitations on it were left out");
    Ok(())
}
