//! Pupils' cards: sign-in codes that last, and can be used again.

use uuid::Uuid;

use super::players::SecretHash;
use crate::{
    store::db::{StoreError, Tx, sql},
    support::time::Millis,
};

impl Tx {
    /// Replaces these pupils' cards, and signs them out everywhere. Names any player who is no longer a pupil, and
    /// then the transaction must be dropped.
    pub(crate) async fn replace_cards(
        &mut self,
        tournament: Uuid,
        cards: &[(Uuid, SecretHash)],
        expires_at: Millis,
        now: Millis,
    ) -> Result<Option<Uuid>, StoreError> {
        self.touch_tournament(tournament).await?;
        let players = || cards.iter().map(|(player, _)| *player);
        let mark = sql("UPDATE players SET changed_at = $1 WHERE kind = 'pupil' AND id IN ").bind(now);
        let marked = self.fetch(mark.push_list(players()).push(" RETURNING id")).await?;
        if marked.len() < cards.len() {
            let marked = marked.iter().map(|row| row.get("id")).collect::<Result<Vec<Uuid>, _>>()?;
            return Ok(players().find(|player| !marked.contains(player)));
        }
        let rows = cards.iter().map(|(player, hash)| {
            [(*player).into(), tournament.into(), hash[..].into(), expires_at.into(), false.into()]
        });
        let upsert = "INSERT INTO cards (player, tournament, hash, expires_at, used) {rows} ON CONFLICT (player) \
                      DO UPDATE SET hash = excluded.hash, expires_at = excluded.expires_at, used = excluded.used";
        self.execute_rows(upsert, rows.collect()).await?;
        for delete in ["DELETE FROM tokens WHERE player IN ", "DELETE FROM sign_in_codes WHERE player IN "] {
            self.execute(sql(delete).push_list(players())).await?;
        }
        Ok(None)
    }

    /// Says whose card this is, if it is still good. One whose pupil has made an account is not.
    pub(crate) async fn use_card(&mut self, code: &SecretHash, now: Millis) -> Result<Option<Uuid>, StoreError> {
        let query = "SELECT tournament FROM cards JOIN players ON id = player \
                     WHERE hash = $1 AND expires_at > $2 AND kind = 'pupil'";
        let found = self.fetch(sql(query).bind(&code[..]).bind(now)).await?;
        let Some(card) = found.first() else { return Ok(None) };
        self.touch_tournament(card.get("tournament")?).await?;
        let update = sql("UPDATE cards SET used = TRUE WHERE hash = $1 RETURNING player").bind(&code[..]);
        self.fetch(update).await?.first().map(|row| row.get("player")).transpose()
    }

    pub(crate) async fn has_card_in_play(&mut self, player: Uuid) -> Result<bool, StoreError> {
        let query =
            "SELECT 1 FROM cards JOIN tournaments ON id = tournament WHERE player = $1 AND status <> 'finished'";
        Ok(!self.fetch(sql(query).bind(player)).await?.is_empty())
    }

    /// Raises the version, because the standings show who has signed in. This also locks the tournament's row, so that
    /// a card can't be used while it is being replaced.
    async fn touch_tournament(&mut self, id: Uuid) -> Result<(), StoreError> {
        self.execute(sql("UPDATE tournaments SET version = version + 1 WHERE id = $1").bind(id)).await.map(drop)
    }
}
