//! Pupils' cards: sign-in codes that last, and can be used again.
//!
//! A pupil of a class has a row of `class_cards` for each printing. A pupil of a tournament alone has one of `cards`.
//! Using a card and revoking it both lock the pupil, so no token outlives the revocation of the card that gave it.

use std::collections::HashSet;

use uuid::Uuid;

use super::players::SecretHash;
use crate::{
    store::db::{Row, Store, StoreError, Tx, sql},
    support::time::Millis,
};

fn players_in(rows: &[Row]) -> Result<Vec<Uuid>, StoreError> {
    rows.iter().map(|row| row.get("player")).collect()
}

impl Store {
    /// Those of these codes that would sign in a pupil whom the caller teaches, or whose tournament they run.
    pub(crate) async fn good_codes(&self, caller: Uuid, codes: &[SecretHash]) -> Result<HashSet<Vec<u8>>, StoreError> {
        let of_classes = "SELECT hash FROM class_cards c JOIN class_pupils l ON l.player = c.player \
            JOIN class_teachers t ON t.class = l.class JOIN players p ON p.id = c.player WHERE t.player = $1";
        let of_tournaments = "SELECT hash FROM cards c JOIN tournaments t ON t.id = c.tournament \
            JOIN players p ON p.id = c.player WHERE (organiser = $1 OR t.id IN \
            (SELECT tournament FROM class_teachers JOIN tournament_classes USING (class) WHERE player = $1))";
        let is_good = " AND expires_at > $2 AND p.kind = 'pupil' AND banned_at IS NULL AND hash IN ";
        let mut good = HashSet::new();
        for cards in [of_classes, of_tournaments] {
            let query = sql(cards).push(is_good).bind(caller).bind(self.now());
            for row in self.fetch(query.push_list(codes.iter().map(|code| code.to_vec()))).await? {
                good.insert(row.get("hash")?);
            }
        }
        Ok(good)
    }
}

impl Tx {
    /// Ends every card of those of these players who are still pupils, signs them out everywhere, and gives them. Touch
    /// their tournaments first, since the standings show who has signed in.
    pub(crate) async fn revoke_cards(&mut self, players: &[Uuid], now: Millis) -> Result<Vec<Uuid>, StoreError> {
        let lock = "UPDATE players SET changed_at = CASE WHEN changed_at >= $1 THEN changed_at + 1 ELSE $1 END \
                    WHERE kind = 'pupil' AND id IN ";
        let lock = sql(lock).bind(now).push_list(players.iter().copied()).push(" RETURNING id AS player");
        let pupils = players_in(&self.fetch(lock).await?)?;
        for statement in [
            "DELETE FROM cards WHERE player IN ",
            "DELETE FROM class_cards WHERE player IN ",
            "DELETE FROM tokens WHERE player IN ",
            "DELETE FROM sign_in_codes WHERE player IN ",
            "UPDATE class_pupils SET signed_in = FALSE WHERE player IN ",
        ] {
            self.execute(sql(statement).push_list(pupils.iter().copied())).await?;
        }
        Ok(pupils)
    }

    pub(crate) async fn add_class_cards(
        &mut self,
        cards: &[(Uuid, SecretHash)],
        expires_at: Millis,
    ) -> Result<(), StoreError> {
        let rows = cards.iter().map(|(player, hash)| [hash[..].into(), (*player).into(), expires_at.into()]).collect();
        self.execute_rows("INSERT INTO class_cards (hash, player, expires_at) {rows}", rows).await.map(drop)
    }

    /// For pupils who have none.
    pub(crate) async fn add_tournament_cards(
        &mut self,
        tournament: Uuid,
        cards: &[(Uuid, SecretHash)],
        expires_at: Millis,
    ) -> Result<(), StoreError> {
        let rows = cards.iter().map(|(player, hash)| {
            [(*player).into(), tournament.into(), hash[..].into(), expires_at.into(), false.into()]
        });
        let insert = "INSERT INTO cards (player, tournament, hash, expires_at, used) {rows}";
        self.execute_rows(insert, rows.collect()).await.map(drop)
    }

    /// Makes a tournament's cards those of the class that its pupils have joined. One that has expired stays dead.
    pub(crate) async fn move_cards_to_class(
        &mut self,
        pupils: &[Uuid],
        now: Millis,
        expires_at: Millis,
    ) -> Result<(), StoreError> {
        let insert = "INSERT INTO class_cards (hash, player, expires_at) SELECT hash, player, $1 FROM cards \
                      WHERE expires_at > $2 AND player IN ";
        let used = "UPDATE class_pupils SET signed_in = TRUE WHERE EXISTS \
                    (SELECT 1 FROM cards WHERE cards.player = class_pupils.player AND used) AND player IN ";
        for statement in [sql(insert).bind(expires_at).bind(now), sql(used), sql("DELETE FROM cards WHERE player IN ")]
        {
            self.execute(statement.push_list(pupils.iter().copied())).await?;
        }
        Ok(())
    }

    /// One of these pupils who has this many good codes, or more.
    pub(crate) async fn pupil_with_codes(
        &mut self,
        pupils: &[Uuid],
        count: u32,
        now: Millis,
    ) -> Result<Option<Uuid>, StoreError> {
        let query = sql("SELECT player FROM class_cards WHERE expires_at > $1 AND player IN ").bind(now);
        let query = query.push_list(pupils.iter().copied()).push_bind(" GROUP BY player HAVING count(*) >= ", count);
        Ok(players_in(&self.fetch(query.push(" LIMIT 1")).await?)?.pop())
    }

    /// Those of these players who are on a class's list, each with whether the caller may print their card.
    pub(crate) async fn pupils_in_classes(
        &mut self,
        players: &[Uuid],
        caller: Uuid,
    ) -> Result<Vec<(Uuid, bool)>, StoreError> {
        let query = "SELECT player, removed_at IS NULL AND EXISTS (SELECT 1 FROM class_teachers t \
                     WHERE t.class = l.class AND t.player = $1) AS is_taught FROM class_pupils l WHERE player IN ";
        let rows = self.fetch(sql(query).bind(caller).push_list(players.iter().copied())).await?;
        rows.iter().map(|row| Ok((row.get("player")?, row.get("is_taught")?))).collect()
    }

    /// Says whose card this is, if it is still good. One whose pupil has made an account is not.
    pub(crate) async fn use_card(&mut self, code: &SecretHash, now: Millis) -> Result<Option<Uuid>, StoreError> {
        // In this order, since a tournament's card may become a class's meanwhile.
        match self.use_tournament_card(code, now).await? {
            None => self.use_class_card(code, now).await,
            pupil => Ok(pupil),
        }
    }

    async fn use_tournament_card(&mut self, code: &SecretHash, now: Millis) -> Result<Option<Uuid>, StoreError> {
        let query = "SELECT tournament, player FROM cards JOIN players ON id = player \
                     WHERE hash = $1 AND expires_at > $2 AND kind = 'pupil'";
        let query = sql(query).bind(&code[..]).bind(now);
        let Some(card) = self.fetch(query.clone()).await?.pop() else { return Ok(None) };
        let pupil = card.get("player")?;
        if self.touch_tournament(card.get("tournament")?).await?.is_none() {
            return Ok(None);
        }
        self.lock_players(&[pupil]).await?;
        if self.fetch(query).await?.is_empty() {
            return Ok(None);
        }
        self.execute(sql("UPDATE cards SET used = TRUE WHERE player = $1").bind(pupil)).await?;
        Ok(Some(pupil))
    }

    async fn use_class_card(&mut self, code: &SecretHash, now: Millis) -> Result<Option<Uuid>, StoreError> {
        let query = "SELECT player, signed_in FROM class_cards JOIN class_pupils USING (player) \
                     JOIN players ON id = player WHERE hash = $1 AND expires_at > $2 AND kind = 'pupil'";
        let query = sql(query).bind(&code[..]).bind(now);
        let Some(card) = self.fetch(query.clone()).await?.pop() else { return Ok(None) };
        let pupil = card.get("player")?;
        if !card.get::<bool>("signed_in")? {
            self.touch_tournaments_of(None, &[pupil]).await?;
        }
        self.lock_players(&[pupil]).await?;
        if self.fetch(query).await?.is_empty() {
            return Ok(None);
        }
        self.execute(sql("UPDATE class_pupils SET signed_in = TRUE WHERE player = $1").bind(pupil)).await?;
        Ok(Some(pupil))
    }

    pub(crate) async fn has_card_in_play(&mut self, player: Uuid) -> Result<bool, StoreError> {
        let query =
            "SELECT 1 FROM cards JOIN tournaments ON id = tournament WHERE player = $1 AND status <> 'finished'";
        Ok(!self.fetch(sql(query).bind(player)).await?.is_empty())
    }
}
