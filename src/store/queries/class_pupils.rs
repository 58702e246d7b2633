//! The pupils on teachers' lists: adding, renaming, moving, removing and erasing them.

use uuid::Uuid;

use crate::{
    domain::names::ANONYMOUS,
    store::db::{Row, Store, StoreError, Tx, sql},
    support::time::Millis,
    wire::Player,
};

/// A tournament's pupils who are in no class, under the organiser's names, in order of entry.
const CLASSLESS_PUPILS: &str = "SELECT id, coalesce(f.name, p.name) AS name FROM tournament_entrants e \
    JOIN players p ON id = e.player LEFT JOIN former_pupil_names f ON f.player = id \
    WHERE tournament = $1 AND e.kind = 'pupil' AND (p.kind = 'pupil' OR f.left_at IS NOT NULL) \
    AND NOT EXISTS (SELECT 1 FROM class_pupils l WHERE l.player = id) ORDER BY place";

fn named_players(rows: &[Row]) -> Result<Vec<Player>, StoreError> {
    rows.iter().map(|row| Ok(Player::guest(row.get("id")?, row.get("name")?))).collect()
}

impl Store {
    pub(crate) async fn classless_pupils(&self, tournament: Uuid) -> Result<Vec<Player>, StoreError> {
        named_players(&self.fetch(sql(CLASSLESS_PUPILS).bind(tournament)).await?)
    }
}

impl Tx {
    async fn next_place(&mut self, class: Uuid) -> Result<i64, StoreError> {
        let query = sql("SELECT coalesce(max(place) + 1, 0) AS next_place FROM class_pupils WHERE class = $1");
        self.fetch(query.bind(class)).await?.remove(0).get("next_place")
    }

    /// Puts these players at the end of the list.
    pub(crate) async fn list_pupils(&mut self, class: Uuid, pupils: &[Player]) -> Result<(), StoreError> {
        let rows = pupils.iter().zip(self.next_place(class).await?..);
        let rows = rows.map(|(pupil, place)| [pupil.id.into(), class.into(), pupil.name.as_str().into(), place.into()]);
        self.execute_rows("INSERT INTO class_pupils (player, class, name, place) {rows}", rows.collect())
            .await
            .map(drop)
    }

    /// Locks a tournament's own pupils, and gives them. Lock the tournament first.
    pub(crate) async fn lock_classless_pupils(&mut self, tournament: Uuid) -> Result<Vec<Player>, StoreError> {
        let pupils = named_players(&self.fetch(sql(CLASSLESS_PUPILS).bind(tournament)).await?)?;
        self.lock_players(&Vec::from_iter(pupils.iter().map(|pupil| pupil.id))).await?;
        Ok(pupils)
    }

    pub(crate) async fn mark_pupil_left(&mut self, player: Uuid, now: Millis) -> Result<(), StoreError> {
        let update = sql("UPDATE class_pupils SET left_at = $1 WHERE player = $2");
        self.execute(update.bind(now).bind(player)).await.map(drop)
    }

    /// Keeps the name of a pupil of no class, who is about to lose it.
    pub(crate) async fn keep_pupil_name(&mut self, player: Uuid, now: Millis) -> Result<(), StoreError> {
        let insert = "INSERT INTO former_pupil_names (player, name, left_at) SELECT id, name, $2 FROM players \
                      WHERE id = $1 ON CONFLICT DO NOTHING";
        self.execute(sql(insert).bind(player).bind(now)).await.map(drop)
    }

    /// For pupils who have just been listed. What a former one has played since they left is not the teacher's to see.
    pub(crate) async fn move_kept_names_to_class(&mut self, players: &[Uuid]) -> Result<(), StoreError> {
        let update = "UPDATE class_pupils SET left_at = \
                      (SELECT f.left_at FROM former_pupil_names f WHERE f.player = class_pupils.player) WHERE player IN ";
        self.execute(sql(update).push_list(players.iter().copied())).await?;
        let delete = sql("DELETE FROM former_pupil_names WHERE player IN ").push_list(players.iter().copied());
        self.execute(delete).await.map(drop)
    }

    /// Does nothing for a pupil of no class.
    pub(crate) async fn set_listed_name(&mut self, player: Uuid, name: &str) -> Result<(), StoreError> {
        self.execute(sql("UPDATE class_pupils SET name = $1 WHERE player = $2").bind(name).bind(player)).await.map(drop)
    }

    /// Standings show a former pupil under the name that they had on the list. Only if that is `old` does it change.
    pub(crate) async fn replace_former_pupil_name(
        &mut self,
        player: Uuid,
        old: &str,
        new: &str,
    ) -> Result<(), StoreError> {
        for table in ["class_pupils", "former_pupil_names"] {
            let update = sql("UPDATE ").push(table).push(" SET name = $1 WHERE player = $2 AND name = $3");
            self.execute(update.bind(new).bind(player).bind(old)).await?;
        }
        Ok(())
    }

    /// To the end of this class's list. That also takes back one who was removed.
    pub(crate) async fn move_pupil(&mut self, player: Uuid, class: Uuid) -> Result<(), StoreError> {
        let place = self.next_place(class).await?;
        let update = "UPDATE class_pupils SET removed_at = NULL, class = $1, \
                      place = CASE WHEN class = $1 THEN place ELSE $2 END WHERE player = $3";
        self.execute(sql(update).bind(class).bind(place).bind(player)).await.map(drop)
    }

    /// The row stays, since standings show its name, and deleting the class erases its pupil.
    pub(crate) async fn remove_pupil(&mut self, player: Uuid, now: Millis) -> Result<(), StoreError> {
        if !self.revoke_cards(&[player], now).await?.is_empty() {
            self.cancel_challenges_of(player, now).await?;
        }
        let update = sql("UPDATE class_pupils SET removed_at = coalesce(removed_at, $1) WHERE player = $2");
        self.execute(update.bind(now).bind(player)).await.map(drop)
    }

    /// Takes these players off their lists, and begins the departures of those who are still pupils, which it gives.
    /// Their names go at once, since nothing keeps them out of public lists from now on.
    pub(crate) async fn begin_pupil_erasures(
        &mut self,
        players: &[Uuid],
        now: Millis,
    ) -> Result<Vec<Uuid>, StoreError> {
        self.lock_pupils_against_seating(players).await?;
        let pupils = self.revoke_cards(players, now).await?;
        let bar = sql("UPDATE players SET banned_at = $1, name = $2 WHERE id IN ").bind(now).bind(ANONYMOUS);
        self.execute(bar.push_list(pupils.iter().copied())).await?;
        let departures = pupils.iter().map(|&pupil| [pupil.into(), 0_i64.into(), now.into()]).collect();
        let insert = "INSERT INTO departures (player, games, worked_at) {rows} ON CONFLICT DO NOTHING";
        self.execute_rows(insert, departures).await?;
        // Otherwise the standings would show the name of an account that a pupil has made.
        let conceal = "INSERT INTO former_pupil_names (player, name) SELECT player, $1 FROM class_pupils \
                       WHERE left_at IS NOT NULL AND player IN ";
        self.execute(sql(conceal).bind(ANONYMOUS).push_list(players.iter().copied())).await?;
        for delete in ["DELETE FROM class_cards WHERE player IN ", "DELETE FROM class_pupils WHERE player IN "] {
            self.execute(sql(delete).push_list(players.iter().copied())).await?;
        }
        Ok(pupils)
    }
}
