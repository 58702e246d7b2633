//! Tournaments: each is read whole, and written as the difference from what was read.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use crate::{
    domain::tournament::{Entrant, TournamentState},
    store::{
        Store, StoreError, Tx,
        db::{
            encoding::name_of,
            sql::{Row, Value, sql},
        },
        journal::append::to_json,
    },
    support::time::Millis,
    wire::TournamentSummary,
};

#[derive(Clone, Copy)]
pub(crate) enum TournamentList {
    Public,
    /// Those that this player organises or has entered.
    Of(Uuid),
}

const HEADS: &str = "SELECT t.id, version, organiser, name, kind, t.created_at, settings, status, next_round_at \
                     FROM tournaments t JOIN players p ON p.id = organiser WHERE ";

fn unknown(_: serde_json::Error) -> StoreError {
    StoreError::Unknown("a tournament".to_owned())
}

/// With no entrants or rounds yet.
fn head(row: &Row) -> Result<TournamentState, StoreError> {
    Ok(TournamentState {
        id: row.get(0)?,
        version: row.get::<i64>(1)? as u32,
        organiser: row.player(2)?,
        created_at: row.get(5)?,
        settings: serde_json::from_str(row.get(6)?).map_err(unknown)?,
        status: row.named(7)?,
        next_round_at: row.get(8)?,
        entrants: Vec::new(),
        rounds: Vec::new(),
    })
}

fn entrant(row: &Row) -> Result<Entrant, StoreError> {
    Ok(Entrant {
        player: row.player(0)?,
        kind: row.named(3)?,
        lot: row.get(4)?,
        entered_after: row.get::<i64>(5)? as u32,
        present_after: row.get::<i64>(6)? as u32,
        withdrawn: row.get(7)?,
        signed_in: row.get::<Option<bool>>(8)?.unwrap_or(false),
    })
}

impl Store {
    /// As it stood at one moment.
    pub(crate) async fn tournament(&self, id: Uuid) -> Result<Option<TournamentState>, StoreError> {
        let rounds = "SELECT pairings FROM tournament_rounds WHERE tournament = $1 ORDER BY round";
        let entrants = "SELECT e.player, name, p.kind, e.kind, lot, entered_after, present_after, withdrawn, used \
                        FROM tournament_entrants e JOIN players p ON p.id = e.player \
                        LEFT JOIN cards c ON c.player = e.player WHERE e.tournament = $1 ORDER BY place";
        loop {
            let heads = self.fetch(sql(HEADS).push_bind("t.id = ", id)).await?;
            let Some(mut tournament) = heads.first().map(head).transpose()? else { return Ok(None) };
            let (rounds, entrants) =
                tokio::try_join!(self.fetch(sql(rounds).bind(id)), self.fetch(sql(entrants).bind(id)))?;
            if self.tournament_versions([id]).await? == [(id, tournament.version)] {
                let round = |row: &Row| serde_json::from_str(row.get(0)?).map_err(unknown);
                tournament.rounds = rounds.iter().map(round).collect::<Result<_, _>>()?;
                tournament.entrants = entrants.iter().map(entrant).collect::<Result<_, _>>()?;
                return Ok(Some(tournament));
            }
        }
    }

    pub(crate) async fn tournament_versions(
        &self,
        ids: impl IntoIterator<Item = Uuid>,
    ) -> Result<Vec<(Uuid, u32)>, StoreError> {
        let rows = self.fetch(sql("SELECT id, version FROM tournaments WHERE id IN ").push_list(ids)).await?;
        rows.iter().map(|row| Ok((row.get(0)?, row.get::<i64>(1)? as u32))).collect()
    }

    /// Newest first.
    pub(crate) async fn tournaments(
        &self,
        list: TournamentList,
        before: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<TournamentSummary>, StoreError> {
        let theirs = "t.id IN (SELECT id FROM tournaments WHERE organiser = $1 \
                      UNION SELECT tournament FROM tournament_entrants WHERE player = $1)";
        let query = match list {
            TournamentList::Public => sql(HEADS).push("public"),
            TournamentList::Of(player) => sql(HEADS).push(theirs).bind(player),
        };
        let query = query.push_some(" AND t.id < ", before).push_bind(" ORDER BY t.id DESC LIMIT ", limit);
        self.fetch(query).await?.iter().map(|row| Ok(head(row)?.summary())).collect()
    }

    pub(crate) async fn count_unfinished_tournaments(&self, organiser: Uuid) -> Result<usize, StoreError> {
        let query = sql("SELECT 1 FROM tournaments WHERE organiser = $1 AND status <> 'finished'");
        Ok(self.fetch(query.bind(organiser)).await?.len())
    }

    /// The tournaments that need attention, each with its rooms that have ended since it last had any.
    pub(crate) async fn tournaments_due(&self, now: Millis) -> Result<HashMap<Uuid, Vec<Uuid>>, StoreError> {
        let query = "SELECT tournament, room FROM tournament_boards WHERE NOT EXISTS (SELECT 1 FROM rooms WHERE id = room) \
                     UNION ALL SELECT id, NULL FROM tournaments WHERE wake_at <= $1";
        let mut due = HashMap::<Uuid, Vec<Uuid>>::new();
        for row in self.fetch(sql(query).bind(now)).await? {
            due.entry(row.get(0)?).or_default().extend(row.get::<Option<Uuid>>(1)?);
        }
        Ok(due)
    }
}

impl Tx {
    pub(crate) async fn add_tournament(&mut self, tournament: &TournamentState) -> Result<(), StoreError> {
        let insert = "INSERT INTO tournaments (id, version, organiser, created_at, changed_at, settings, status, public, chat) \
                      VALUES ($1, $2, $3, $4, $4, $5, $6, $7, $8)";
        let insert = sql(insert).bind(tournament.id).bind(tournament.version).bind(tournament.organiser.id);
        let insert =
            insert.bind(tournament.created_at).bind(to_json(&tournament.settings)).bind(name_of(tournament.status));
        self.execute(insert.bind(tournament.settings.public).bind(tournament.settings.chat)).await.map(drop)
    }

    /// False, with nothing written, if the stored tournament is no longer `before`.
    pub(crate) async fn update_tournament(
        &mut self,
        before: &TournamentState,
        after: &TournamentState,
        now: Millis,
    ) -> Result<bool, StoreError> {
        let update = "UPDATE tournaments SET version = $3, settings = $4, status = $5, next_round_at = $6, chat = $7, \
                      changed_at = $8, wake_at = $9 WHERE id = $1 AND version = $2";
        let wake_at = after.overruled_rooms().next().map(|_| now).or(after.next_round_at);
        let update = sql(update).bind(after.id).bind(before.version).bind(after.version).bind(to_json(&after.settings));
        let update = update.bind(name_of(after.status)).bind(after.next_round_at).bind(after.settings.chat);
        if self.execute(update.bind(now).bind(wake_at)).await? == 0 {
            return Ok(false);
        }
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
        let rows = changed.map(|(place, entrant)| -> [Value; 8] {
            [
                after.id.into(),
                entrant.player.id.into(),
                (place as u32).into(),
                name_of(entrant.kind).into(),
                entrant.lot.into(),
                entrant.entered_after.into(),
                entrant.present_after.into(),
                entrant.withdrawn.into(),
            ]
        });
        let upsert = "INSERT INTO tournament_entrants (tournament, player, place, kind, lot, entered_after, present_after, withdrawn) \
                      {rows} ON CONFLICT (tournament, player) DO UPDATE \
                      SET place = excluded.place, entered_after = excluded.entered_after, \
                      present_after = excluded.present_after, withdrawn = excluded.withdrawn";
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
        let (were_live, are_live) = (before.live_rooms(), after.live_rooms());
        let ended = were_live.difference(&are_live).map(|&room| [room.into()]).collect();
        self.execute_rows("DELETE FROM tournament_boards WHERE room IN ({rows})", ended).await?;
        let opened = are_live.difference(&were_live).map(|&room| [room.into(), after.id.into()]).collect();
        self.execute_rows("INSERT INTO tournament_boards (room, tournament) {rows}", opened).await.map(drop)
    }
}
