//! Tournaments: each is read as one value, and written as the difference from what was read.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::{
    class_tournaments::NO_PRIVATE_PUPILS,
    players::{PLAYER, PlayerColumns},
};
use crate::{
    domain::tournament::{ArenaEntry, Entrant, TournamentState},
    store::db::{Row, Store, StoreError, Tx, Value, name_of, sql, to_json},
    support::time::Millis,
    wire::{Format, TournamentSummary},
};

#[derive(Clone, Copy)]
pub(crate) enum TournamentList {
    Public,
    /// Those that this player organises, alone or as a teacher of one of their classes, or has entered.
    Of(Uuid),
    OfClass(Uuid),
    Only(Uuid),
}

/// Which of a tournament's rounds are read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rounds {
    All,
    /// All, except in an arena: only its last and those with a live room. The others are left empty.
    ForPairing,
}

const TOURNAMENTS: &str = "SELECT t.id, version, organiser, name, kind, t.created_at, settings, status, \
                           next_round_at, ends_at, ending, series FROM tournaments t JOIN players p ON p.id = organiser WHERE ";
const ORGANISER: PlayerColumns = PlayerColumns { id: "organiser", ..PLAYER };

fn unknown(_: serde_json::Error) -> StoreError {
    StoreError::Unknown("a tournament".to_owned())
}

fn without_entrants_or_rounds(row: &Row) -> Result<TournamentState, StoreError> {
    Ok(TournamentState {
        id: row.get("id")?,
        version: row.get::<i64>("version")? as u32,
        organiser: ORGANISER.read(row)?,
        classes: Vec::new(),
        co_organisers: Vec::new(),
        created_at: row.get("created_at")?,
        series: row.get("series")?,
        settings: serde_json::from_str(row.get("settings")?).map_err(unknown)?,
        status: row.get_enum("status")?,
        next_round_at: row.get("next_round_at")?,
        ends_at: row.get("ends_at")?,
        is_ending: row.get("ending")?,
        entrants: Vec::new(),
        rounds: Vec::new(),
    })
}

/// A pupil keeps the teacher's name for them, whatever they have done since.
const ENTRANTS: &str = "SELECT e.player, e.kind AS entrant_kind, lot, entered_after, present_after, withdrawn, arena, \
    coalesce(l.name, f.name, p.name) AS name, CASE WHEN e.kind = 'pupil' THEN e.kind ELSE p.kind END AS kind, \
    coalesce(l.signed_in, c.used) AS used FROM tournament_entrants e JOIN players p ON p.id = e.player \
    LEFT JOIN class_pupils l ON l.player = e.player AND e.kind = 'pupil' \
    LEFT JOIN former_pupil_names f ON f.player = e.player AND e.kind = 'pupil' \
    LEFT JOIN cards c ON c.player = e.player WHERE e.tournament = $1 ORDER BY e.place";
const ENTRANT: PlayerColumns = PlayerColumns { id: "player", ..PLAYER };

fn entrant(row: &Row) -> Result<Entrant, StoreError> {
    let arena = row.get::<Option<String>>("arena")?.map(|json| serde_json::from_str(&json));
    Ok(Entrant {
        player: ENTRANT.read(row)?,
        kind: row.get_enum("entrant_kind")?,
        lot: row.get("lot")?,
        entered_after: row.get::<i64>("entered_after")? as u32,
        present_after: row.get::<i64>("present_after")? as u32,
        withdrawn: row.get("withdrawn")?,
        signed_in: row.get::<Option<bool>>("used")?.unwrap_or(false),
        rating: None,
        arena: arena.transpose().map_err(unknown)?.unwrap_or_default(),
    })
}

const ALL_ROUNDS: &str = "SELECT round, pairings FROM tournament_rounds WHERE tournament = $1 ORDER BY round";
const LIVE_ROUNDS: &str = "SELECT round, pairings FROM tournament_rounds WHERE tournament = $1 AND round IN \
                           (SELECT round FROM tournament_boards WHERE tournament = $1 \
                           UNION SELECT max(round) FROM tournament_rounds WHERE tournament = $1) ORDER BY round";

impl Store {
    pub(crate) async fn tournament(&self, id: Uuid) -> Result<Option<TournamentState>, StoreError> {
        self.tournament_with(id, Rounds::All).await
    }

    pub(crate) async fn tournament_with(
        &self,
        id: Uuid,
        wanted: Rounds,
    ) -> Result<Option<TournamentState>, StoreError> {
        let mut tx = self.begin_read().await?;
        let rows = tx.fetch(sql(TOURNAMENTS).push_bind("t.id = ", id)).await?;
        let Some(mut tournament) = rows.first().map(without_entrants_or_rounds).transpose()? else {
            return Ok(None);
        };
        let is_partial = wanted == Rounds::ForPairing && tournament.settings.format == Format::Arena;
        let rounds = tx.fetch(sql(if is_partial { LIVE_ROUNDS } else { ALL_ROUNDS }).bind(id)).await?;
        let entrants = tx.fetch(sql(ENTRANTS).bind(id)).await?;
        tx.load_classes_of(&mut tournament).await?;
        tx.commit().await?;
        for row in &rounds {
            if is_partial {
                tournament.rounds.resize(row.get::<i64>("round")? as usize - 1, Vec::new());
            }
            tournament.rounds.push(serde_json::from_str(row.get("pairings")?).map_err(unknown)?);
        }
        tournament.entrants = entrants.iter().map(entrant).collect::<Result<_, _>>()?;
        Ok(Some(tournament))
    }

    /// Without its entrants, rounds or classes.
    pub(crate) async fn tournament_head(&self, id: Uuid) -> Result<Option<TournamentState>, StoreError> {
        self.fetch(sql(TOURNAMENTS).push_bind("t.id = ", id)).await?.first().map(without_entrants_or_rounds).transpose()
    }

    /// The same for each tournament of a series, in order of play.
    pub(crate) async fn tournaments_of_series(&self, series: Uuid) -> Result<Vec<TournamentState>, StoreError> {
        let query = sql(TOURNAMENTS).push_bind("series = ", series).push(" ORDER BY t.created_at");
        self.fetch(query).await?.iter().map(without_entrants_or_rounds).collect()
    }

    /// The unfinished tournaments that a player is in, and whether they have withdrawn. Those that they are playing in
    /// come first.
    pub(crate) async fn unfinished_entries(
        &self,
        player: Uuid,
        limit: u32,
    ) -> Result<Vec<(TournamentSummary, bool)>, StoreError> {
        let query = "SELECT t.id, version, organiser, name, p.kind, t.created_at, settings, status, next_round_at, \
                     ends_at, ending, series, withdrawn FROM tournament_entrants e \
                     JOIN tournaments t ON t.id = e.tournament JOIN players p ON p.id = organiser \
                     WHERE e.player = $1 AND status <> 'finished' \
                     ORDER BY withdrawn, status <> 'running', t.id DESC LIMIT $2";
        let entry = |row: &Row| Ok((without_entrants_or_rounds(row)?.summary(&self.calendar()), row.get("withdrawn")?));
        self.fetch(sql(query).bind(player).bind(limit)).await?.iter().map(entry).collect()
    }

    /// Newest first.
    pub(crate) async fn tournaments(
        &self,
        list: TournamentList,
        before: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<TournamentSummary>, StoreError> {
        let theirs = "t.id IN (SELECT id FROM tournaments WHERE organiser = $1 \
                      UNION SELECT tournament FROM tournament_entrants WHERE player = $1 \
                      UNION SELECT tournament FROM class_teachers JOIN tournament_classes USING (class) \
                      WHERE player = $1)";
        let of_class = "t.id IN (SELECT tournament FROM tournament_classes WHERE class = $1)";
        let query = match list {
            TournamentList::Public => sql(TOURNAMENTS).push("public AND banned_at IS NULL").push(NO_PRIVATE_PUPILS),
            TournamentList::Of(player) => sql(TOURNAMENTS).push(theirs).bind(player),
            TournamentList::OfClass(class) => sql(TOURNAMENTS).push(of_class).bind(class),
            TournamentList::Only(id) => sql(TOURNAMENTS).push_bind("t.id = ", id),
        };
        let query = query.push_some(" AND t.id < ", before).push_bind(" ORDER BY t.id DESC LIMIT ", limit);
        self.fetch(query)
            .await?
            .iter()
            .map(|row| Ok(without_entrants_or_rounds(row)?.summary(&self.calendar())))
            .collect()
    }

    /// Those that any of these players organises or has entered.
    pub(crate) async fn unfinished_tournaments_of(&self, players: &[Uuid]) -> Result<Vec<Uuid>, StoreError> {
        let query = sql("SELECT id FROM tournaments WHERE status <> 'finished' AND id IN ")
            .push("(SELECT id FROM tournaments WHERE organiser IN ")
            .push_list(players.iter().copied())
            .push(" UNION SELECT tournament FROM tournament_entrants WHERE player IN ")
            .push_list(players.iter().copied());
        self.fetch_ids(query.push(")")).await
    }

    /// Raises the version, so that its followers read it again.
    pub(crate) async fn touch_tournament(&self, id: Uuid) -> Result<(), StoreError> {
        self.execute(sql("UPDATE tournaments SET version = version + 1 WHERE id = $1").bind(id)).await.map(drop)
    }

    /// The tournaments that need attention, each with its rooms that have ended since it last had any.
    pub(crate) async fn tournaments_due(&self, now: Millis) -> Result<HashMap<Uuid, Vec<Uuid>>, StoreError> {
        let query = "SELECT tournament, room FROM tournament_boards WHERE NOT EXISTS (SELECT 1 FROM rooms WHERE id = room) \
                     UNION ALL SELECT id, NULL FROM tournaments WHERE wake_at <= $1";
        let mut due = HashMap::<Uuid, Vec<Uuid>>::new();
        for row in self.fetch(sql(query).bind(now)).await? {
            due.entry(row.get("tournament")?).or_default().extend(row.get::<Option<Uuid>>("room")?);
        }
        Ok(due)
    }
}

impl Tx {
    pub(crate) async fn add_tournament(&mut self, tournament: &TournamentState) -> Result<(), StoreError> {
        let insert = "INSERT INTO tournaments (id, version, organiser, created_at, changed_at, settings, status, public, chat, \
                      starts_at, series) VALUES ($1, $2, $3, $4, $4, $5, $6, $7, $8, $9, $10)";
        let insert = sql(insert).bind(tournament.id).bind(tournament.version).bind(tournament.organiser.id);
        let insert =
            insert.bind(tournament.created_at).bind(to_json(&tournament.settings)).bind(name_of(tournament.status));
        let settings = &tournament.settings;
        let insert = insert.bind(settings.public).bind(settings.chat).bind(settings.starts_at);
        self.execute(insert.bind(tournament.series)).await.map(drop)
    }

    /// For one that has entrants from its beginning.
    pub(crate) async fn add_next_in_series(&mut self, next: &TournamentState, now: Millis) -> Result<(), StoreError> {
        let empty = TournamentState { entrants: Vec::new(), ..next.clone() };
        self.add_tournament(&empty).await?;
        self.update_tournament(&empty, next, now).await.map(drop)
    }

    /// Makes all their public tournaments unlisted.
    pub(crate) async fn unlist_tournaments_of(&mut self, organiser: Uuid, now: Millis) -> Result<(), StoreError> {
        let unlist = "UPDATE tournaments SET public = FALSE, version = version + 1, changed_at = $2 \
                      WHERE organiser = $1 AND public RETURNING id, settings";
        for row in self.fetch(sql(unlist).bind(organiser).bind(now)).await? {
            let id: Uuid = row.get("id")?;
            let mut settings: serde_json::Map<String, serde_json::Value> =
                serde_json::from_str(row.get("settings")?).map_err(unknown)?;
            settings.insert("public".to_owned(), false.into());
            let update = sql("UPDATE tournaments SET settings = $2 WHERE id = $1");
            self.execute(update.bind(id).bind(to_json(&settings))).await?;
        }
        Ok(())
    }

    /// False while any of its rooms is not known to have ended, and then the transaction must be dropped. A class's
    /// cards stay good.
    pub(crate) async fn delete_finished_tournament(&mut self, id: Uuid) -> Result<bool, StoreError> {
        // This goes first, since it waits for any change that is being committed.
        self.execute(sql("DELETE FROM tournaments WHERE id = $1").bind(id)).await?;
        if !self.fetch(sql("SELECT 1 FROM tournament_boards WHERE tournament = $1 LIMIT 1").bind(id)).await?.is_empty()
        {
            return Ok(false);
        }
        for table in ["tournament_rounds", "tournament_entrants", "tournament_classes", "cards"] {
            self.execute(sql("DELETE FROM ").push(table).push_bind(" WHERE tournament = ", id)).await?;
        }
        Ok(true)
    }

    /// A compare-and-set: false, with nothing written, if the stored tournament is no longer `before`.
    pub(crate) async fn update_tournament(
        &mut self,
        before: &TournamentState,
        after: &TournamentState,
        now: Millis,
    ) -> Result<bool, StoreError> {
        let update = "UPDATE tournaments SET version = $3, settings = $4, status = $5, next_round_at = $6, chat = $7, \
                      changed_at = $8, wake_at = $9, organiser = $10, public = $11, ends_at = $12, ending = $13, \
                      starts_at = $14, series = $15 WHERE id = $1 AND version = $2";
        let wake_at = if after.overruled_rooms().next().is_some() { Some(now) } else { after.wake_at() };
        let update = sql(update).bind(after.id).bind(before.version).bind(after.version).bind(to_json(&after.settings));
        let update = update.bind(name_of(after.status)).bind(after.next_round_at).bind(after.settings.chat);
        let update = update.bind(now).bind(wake_at).bind(after.organiser.id).bind(after.settings.public);
        let update = update.bind(after.ends_at).bind(after.is_ending).bind(after.settings.starts_at);
        if self.execute(update.bind(after.series)).await? == 0 {
            return Ok(false);
        }
        self.link_classes(after.id, after.classes[before.classes.len()..].iter().map(|class| class.id)).await?;
        self.update_entrants(before, after).await?;
        self.update_rounds(before, after).await?;
        Ok(true)
    }

    async fn update_entrants(&mut self, before: &TournamentState, after: &TournamentState) -> Result<(), StoreError> {
        let kept: HashSet<Uuid> = after.entrants.iter().map(|entrant| entrant.player.id).collect();
        for player in before.entrants.iter().map(|entrant| entrant.player.id).filter(|id| !kept.contains(id)) {
            let delete = sql("DELETE FROM tournament_entrants WHERE tournament = $1 AND player = $2");
            self.execute(delete.bind(after.id).bind(player)).await?;
        }
        let changed = after.entrants.iter().enumerate().filter(|&(place, new)| before.entrants.get(place) != Some(new));
        let rows = changed.map(|(place, entrant)| -> [Value; 9] {
            [
                after.id.into(),
                entrant.player.id.into(),
                (place as u32).into(),
                name_of(entrant.kind).into(),
                entrant.lot.into(),
                entrant.entered_after.into(),
                entrant.present_after.into(),
                entrant.withdrawn.into(),
                (entrant.arena != ArenaEntry::default()).then(|| to_json(&entrant.arena)).into(),
            ]
        });
        let upsert = "INSERT INTO tournament_entrants \
                      (tournament, player, place, kind, lot, entered_after, present_after, withdrawn, arena) \
                      {rows} ON CONFLICT (tournament, player) DO UPDATE \
                      SET place = excluded.place, kind = excluded.kind, entered_after = excluded.entered_after, \
                      present_after = excluded.present_after, withdrawn = excluded.withdrawn, arena = excluded.arena";
        self.execute_rows(upsert, rows.collect()).await.map(drop)
    }

    async fn update_rounds(&mut self, before: &TournamentState, after: &TournamentState) -> Result<(), StoreError> {
        for (index, pairings) in after.rounds.iter().enumerate() {
            let statement = match before.rounds.get(index) {
                Some(old) if old == pairings => continue,
                Some(_) => "UPDATE tournament_rounds SET pairings = $3 WHERE tournament = $1 AND round = $2",
                None => "INSERT INTO tournament_rounds (tournament, round, pairings) VALUES ($1, $2, $3)",
            };
            self.execute(sql(statement).bind(after.id).bind(index as u32 + 1).bind(to_json(pairings))).await?;
        }
        let were_live = before.live_rooms();
        let are_live = after.live_rooms();
        let ended = were_live.difference(&are_live).map(|&room| [room.into()]).collect();
        self.execute_rows("DELETE FROM tournament_boards WHERE room IN ({rows})", ended).await?;
        let mut opened = Vec::new();
        for (pairings, round) in after.rounds.iter().zip(1_u32..) {
            let rooms = pairings.iter().flat_map(|pairing| &pairing.legs).filter_map(|leg| leg.live_room());
            let new_rooms = rooms.filter(|room| !were_live.contains(room));
            opened.extend(new_rooms.map(|room| [room.into(), after.id.into(), round.into()]));
        }
        self.execute_rows("INSERT INTO tournament_boards (room, tournament, round) {rows}", opened).await.map(drop)
    }
}
