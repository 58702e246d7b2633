//! One match, in each of its forms. Its log may be long, so reading it takes a turn.

use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use uuid::Uuid;

use super::History;
use crate::{
    domain::{
        record,
        replay::{every_standing, standing_after},
    },
    support::heavy_reads::Reader,
    wire::{Code, Line, Match, Problem, Standing},
};

/// A turn writes positions until it has so many bytes.
const PAGE_BYTES: usize = 64 << 10;
/// Writing a game with this many moves and takebacks is too much work for a thread that also carries moves.
const LONG_GAME: u32 = 300;

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("a match is plain data")
}

/// The next items of a JSON array that has begun, each after a comma. Empty after the last.
fn next_items(standings: &mut impl Iterator<Item = Result<Standing, Problem>>) -> Result<Vec<u8>, Problem> {
    let mut page = Vec::new();
    while page.len() < PAGE_BYTES
        && let Some(standing) = standings.next()
    {
        page.push(b',');
        page.extend(to_json(&standing?));
    }
    Ok(page)
}

impl History {
    /// `view` runs within the turn, and off the threads that carry moves.
    pub(crate) async fn one_match<T: Send + 'static>(
        &self,
        id: Uuid,
        reader: Reader,
        view: impl FnOnce(Match) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let History { store, heavy_reads, .. } = self.clone();
        let read = async move {
            let log = store.log(id).await?;
            if log.is_empty() {
                return Err(Code::NotFound.because(format!("there is no match {id}")));
            }
            let replayer = store.clone();
            let room = heavy_reads.compute(move || replayer.replay(log)).await??;
            let players = store.players_in_seats(room.players).await?;
            let notes = room.remarks(&store.shown_comments(&room).await?);
            heavy_reads.compute(move || view(Match { notes, ..room.to_match(players, &store.calendar()) })).await?
        };
        self.heavy_reads.in_turn(reader, read).await
    }

    /// A short game that is in memory needs no replay, and takes no turn.
    pub(crate) async fn match_as_json(&self, id: Uuid, reader: Reader) -> Result<Vec<u8>, Problem> {
        if let Some(room) = self.rooms.unfinished_in_memory(id).await.filter(|room| room.turn < LONG_GAME) {
            // The names in memory follow a rename a little late.
            let players = self.store.players_in_seats(room.players).await?;
            return Ok(to_json(&room.to_match(players, &self.store.calendar())));
        }
        self.one_match(id, reader, |played| Ok(to_json(&played))).await
    }

    pub(crate) async fn record(&self, id: Uuid, reader: Reader) -> Result<String, Problem> {
        self.one_match(id, reader, |played| Ok(record::write(&played))).await
    }

    pub(crate) async fn position(&self, id: Uuid, ply: usize, reader: Reader) -> Result<Standing, Problem> {
        let view = move |played: Match| {
            let too_far = || Code::NotFound.because(format!("the match has {} moves, not {ply}", played.moves.len()));
            standing_after(&played.setup(), played.moves.get(..ply).ok_or_else(too_far)?)
        };
        self.one_match(id, reader, view).await
    }

    /// A `Replay` as JSON. It can run to megabytes, so it is written a page at a time.
    pub(crate) async fn positions(
        &self,
        id: Uuid,
        reader: Reader,
    ) -> Result<impl Stream<Item = Result<Vec<u8>, Problem>> + use<>, Problem> {
        let begin = |played: Match| {
            let mut standings = every_standing(&played.setup(), played.moves)?;
            let page = next_items(&mut standings)?;
            Ok(([br#"{"positions":["#, &page[1..]].concat(), standings))
        };
        let (first, standings) = self.one_match(id, reader, begin).await?;
        let rest = stream::try_unfold((self.clone(), standings), move |(history, mut standings)| async move {
            if standings.len() == 0 {
                return Ok(None);
            }
            let write = move || Ok((next_items(&mut standings)?, standings));
            let (page, standings) = history.heavy_reads.compute_in_turn(reader, write).await?;
            Ok(Some((page, (history, standings))))
        });
        Ok(stream::iter([Ok(first)]).chain(rest).chain(stream::iter([Ok(b"]}".to_vec())])))
    }

    /// The position after a line of play that is not stored.
    pub(crate) async fn play_line(&self, line: Line, reader: Reader) -> Result<Standing, Problem> {
        self.heavy_reads.compute_in_turn(reader, move || standing_after(&line.setup(), &line.moves)).await
    }
}
