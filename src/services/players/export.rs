//! All that the server keeps of one player, as one JSON object that is written a batch at a time.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use serde::Serialize;
use serde_json::json;
use uuid::Uuid;

use super::{Identity, Players};
use crate::{
    rules::GameKind,
    services::history::{History, MatchPages, lines_of, with_players},
    store::{RoomList, Store, TournamentList},
    support::heavy_reads::{HeavyReads, Reader},
    wire::{MatchFilter, Placing, Problem, Tournament, TournamentSummary},
};

const BATCH: u32 = 256;
const ROOMS_AT_ONCE: u32 = 16;

type Chunk = Result<Vec<u8>, Problem>;

/// Reads one player's rows, each batch in a turn.
#[derive(Clone)]
struct Batches {
    store: Store,
    heavy_reads: Arc<HeavyReads>,
    reader: Reader,
    player: Uuid,
}

#[derive(Serialize)]
struct OwnTournament {
    #[serde(flatten)]
    summary: TournamentSummary,
    /// Null for an organiser who has not entered.
    standing: Option<Placing>,
}

impl OwnTournament {
    fn of(Tournament { summary, standings, .. }: Tournament, player: Uuid) -> OwnTournament {
        OwnTournament { summary, standing: standings.into_iter().find(|placing| placing.player.id == player) }
    }
}

impl Players {
    pub(crate) async fn export(
        &self,
        caller: &Identity,
        history: &History,
        reader: Reader,
    ) -> Result<impl Stream<Item = Chunk> + use<>, Problem> {
        let id = caller.player.id;
        let heavy_reads = history.heavy_reads.clone();
        let batches = Batches { store: self.store.clone(), heavy_reads, reader: reader.in_bulk(), player: id };
        let store = self.store.clone();
        let lists = async move {
            Ok((store.bots_of(id).await?, store.blocks(id).await?, store.challenges_of(id, 0, BATCH).await?))
        };
        let (bots, blocks, challenges) = batches.heavy_reads.in_turn(batches.reader, lists).await?;
        // An endpoint and its keys would let whoever reads the file send pushes to the device.
        let pushes = self.store.push_subscriptions_of(id).await?.into_iter();
        let pushes = Vec::from_iter(pushes.map(|push| json!({"service": push.service, "language": push.language})));
        let class = self.store.pupil_class(id).await?;
        let class = class.map(|own| json!({"name": own.class.name, "listed_as": own.name, "removed": own.is_removed}));
        let invited_at = self.store.invited_at(id).await?.map(|at| self.store.calendar().timestamp(at));
        let puzzle_ratings = self.store.puzzle_ratings(id).await?.into_iter();
        let puzzle_ratings = Vec::from_iter(puzzle_ratings.map(|(game, rating)| rating.view(game, self.store.now())));
        let head = json!({
            "profile": self.profile(id, Some(id)).await?,
            "devices": self.devices(caller).await?,
            "tokens": self.scoped_tokens(id).await?,
            "push_subscriptions": pushes,
            "bots": bots,
            "blocks": blocks,
            "challenges": challenges,
            "pupil_of": class,
            "moderation": self.acts_done_to(id).await?,
            "joined_by_invitation_at": invited_at,
            "reports": self.store.complaints_by(id).await?,
            "puzzle_ratings": puzzle_ratings,
            "lessons": self.store.finished_lessons(id).await?,
        });
        let mut head = head.to_string().into_bytes();
        // The object stays open for the fields that are streamed.
        head.pop();
        let own = MatchFilter { player: Some(id), ..MatchFilter::default() };
        Ok(stream::iter([Ok(head)])
            .chain(array("rating_changes", batches.clone().rating_changes()))
            .chain(array("puzzle_attempts", batches.clone().puzzle_attempts()))
            .chain(array("chat_read_marks", batches.clone().read_marks()))
            .chain(array("chat", batches.clone().chat()))
            .chain(array("tournaments", batches.clone().tournaments()))
            .chain(array("fixtures", batches.clone().fixtures()))
            .chain(array("classes", batches.clone().classes()))
            // Before the matches, so that a game which ends meanwhile is not missed by both.
            .chain(batches.unfinished_games())
            .chain(matches_and_end(history.match_pages(&own, reader)?)))
    }
}

/// Turns batches of lines into the items of one array.
struct Items {
    separator: &'static str,
}

impl Items {
    fn new() -> Items {
        Items { separator: "\n" }
    }

    fn of(&mut self, batch: &[u8]) -> Vec<u8> {
        let mut items = Vec::new();
        for line in batch.split(|byte| *byte == b'\n').filter(|line| !line.is_empty()) {
            items.extend(std::mem::replace(&mut self.separator, ",\n").as_bytes());
            items.extend(line);
        }
        items
    }
}

fn array_start(name: &str) -> impl Stream<Item = Chunk> + use<> {
    stream::iter([Ok(format!(",\n\"{name}\":[").into_bytes())])
}

/// Turns batches of lines into a further field of the object.
fn array(name: &str, batches: impl Stream<Item = Chunk>) -> impl Stream<Item = Chunk> {
    let mut items = Items::new();
    array_start(name).chain(batches.map_ok(move |batch| items.of(&batch))).chain(stream::iter([Ok(b"]".to_vec())]))
}

/// The last two fields: the matches, and how many of them can't be read.
fn matches_and_end(pages: MatchPages) -> impl Stream<Item = Chunk> {
    let rest = stream::try_unfold(Some((pages, Items::new())), |state| async move {
        let Some((mut pages, mut items)) = state else { return Ok(None) };
        Ok(Some(match pages.next(move |matches| (items.of(&lines_of(matches)), items)).await? {
            Some((page, items)) => (page, Some((pages, items))),
            None => (format!("],\n\"matches_left_out\":{}}}\n", pages.left_out).into_bytes(), None),
        }))
    });
    array_start("matches").chain(rest)
}

impl Batches {
    /// `read` gives the page that follows a key and that page's last key, or None at the end. Each call takes a turn.
    fn pages<Key, Page, Read>(
        self,
        first: Key,
        read: impl Fn(Batches, Key) -> Read,
    ) -> impl Stream<Item = Result<Page, Problem>>
    where
        Key: Send + 'static,
        Page: Send + 'static,
        Read: Future<Output = Result<Option<(Page, Key)>, Problem>> + Send + 'static,
    {
        stream::try_unfold(first, move |key| {
            let heavy_reads = self.heavy_reads.clone();
            let reader = self.reader;
            let page = read(self.clone(), key);
            async move { heavy_reads.in_turn(reader, page).await }
        })
    }

    fn rating_changes(self) -> impl Stream<Item = Chunk> {
        stream::iter(GameKind::ALL.to_vec()).flat_map(move |game| {
            self.clone().pages(None, move |Batches { store, player, .. }, before| async move {
                let changes = store.rating_changes(player, game, before, BATCH).await?;
                Ok(changes.last().map(|last| (lines_of(&changes), Some(last.number))))
            })
        })
    }

    /// Two fields: the games, and how many of them can't be read.
    fn unfinished_games(self) -> impl Stream<Item = Chunk> {
        let left_out = Arc::new(AtomicUsize::new(0));
        let counter = left_out.clone();
        let games = self.unfinished_pages().map_ok(move |(lines, damaged)| {
            counter.fetch_add(damaged, Relaxed);
            lines
        });
        let count =
            async move { Ok(format!(",\n\"unfinished_games_left_out\":{}", left_out.load(Relaxed)).into_bytes()) };
        array("unfinished_games", games).chain(stream::once(count))
    }

    /// Each game is written as a match, which shows no secret choice. A page also says how many it has left out.
    fn unfinished_pages(self) -> impl Stream<Item = Result<(Vec<u8>, usize), Problem>> {
        self.pages(None, |Batches { store, heavy_reads, player, .. }, before| async move {
            let ids = store.unfinished_rooms(RoomList::Of(player), before, ROOMS_AT_ONCE).await?;
            let logs = store.first_logs(&ids).await?;
            let Some(last) = logs.last().map(|log| log.room) else { return Ok(None) };
            let replayer = store.clone();
            let rooms = heavy_reads.compute(move || logs.into_iter().map(|log| replayer.replay(log)).collect());
            let games = with_players(&store, rooms.await?).await?;
            let left_out = games.iter().filter(|game| game.is_err()).count();
            let lines = lines_of(games.iter().flatten().filter(|game| game.result.is_none()));
            Ok(Some(((lines, left_out), Some(last))))
        })
    }

    /// Those that the player organises or has entered, each with their own line of its standings. A page holds one.
    fn tournaments(self) -> impl Stream<Item = Chunk> {
        self.pages(None, |Batches { store, heavy_reads, player, .. }, before| async move {
            let next = store.tournaments(TournamentList::Of(player), before, 1).await?.pop();
            let Some(TournamentSummary { id, .. }) = next else { return Ok(None) };
            let tournament = store.tournament(id).await?;
            let write = move || {
                let view = tournament.map(|tournament| tournament.view(store.now(), &store.calendar()));
                lines_of(view.map(|view| OwnTournament::of(view, player)))
            };
            Ok(Some((heavy_reads.compute(write).await?, Some(id))))
        })
    }

    /// Those that the player has opened.
    fn fixtures(self) -> impl Stream<Item = Chunk> {
        self.pages(None, |Batches { store, player, .. }, before| async move {
            let ids = store.fixtures_opened_by(player, None, before, ROOMS_AT_ONCE).await?;
            let Some(&last) = ids.last() else { return Ok(None) };
            Ok(Some((lines_of(store.fixtures(&ids).await?), Some(last))))
        })
    }

    /// Those that the player teaches, each with its list. A page holds one.
    fn classes(self) -> impl Stream<Item = Chunk> {
        self.pages(Uuid::nil(), |Batches { store, player, .. }, after| async move {
            let Some(id) = store.next_class_of(player, after).await? else { return Ok(None) };
            let tournaments = store.tournaments(TournamentList::OfClass(id), None, BATCH).await?;
            Ok(Some((lines_of(store.class(id).await?.map(|class| class.view(tournaments))), id)))
        })
    }

    fn puzzle_attempts(self) -> impl Stream<Item = Chunk> {
        self.pages(None, |Batches { store, player, .. }, after| async move {
            let attempts = store.puzzle_attempts(player, after, BATCH).await?;
            let calendar = store.calendar();
            let lines = lines_of(attempts.iter().map(|attempt| attempt.view(&calendar)));
            Ok(attempts.last().map(|last| (lines, Some(last.puzzle))))
        })
    }

    fn read_marks(self) -> impl Stream<Item = Chunk> {
        self.pages(Uuid::nil(), |Batches { store, player, .. }, after| async move {
            let marks = store.read_marks(player, after, BATCH).await?;
            let lines = lines_of(marks.iter().map(|(room, until)| json!({"room": room, "read_until": until})));
            Ok(marks.last().map(|(last, _)| (lines, *last)))
        })
    }

    fn chat(self) -> impl Stream<Item = Chunk> {
        self.pages((0, Uuid::nil()), |Batches { store, player, .. }, after| async move {
            let said = store.chat_by(player, after, BATCH).await?;
            let lines = lines_of(said.iter().map(|said| json!({"room": said.room, "line": said.line})));
            Ok(said.last().map(|last| (lines, (last.at, last.line.id))))
        })
    }
}
