//! `Idempotency-Key`: a request's answer is stored in the same commit as its effects.

use serde::{Serialize, de::DeserializeOwned};
use uuid::Uuid;

use crate::{
    store::db::{Bulk, Row, Sql, Store, StoreError, Tx, sql, to_json},
    support::time::Millis,
    wire::{Code, Problem},
};

/// One caller's key, and the request that came with it.
#[derive(Clone, Debug)]
pub(crate) struct IdempotencyClaim {
    pub player: Uuid,
    pub key: String,
    pub request_hash: [u8; 32],
}

#[derive(Clone, Debug)]
pub(crate) struct KeyedAnswer {
    claim: IdempotencyClaim,
    answer: String,
    at: Millis,
}

impl IdempotencyClaim {
    pub(in crate::store) fn with_answer(&self, answer: &impl Serialize, at: Millis) -> KeyedAnswer {
        KeyedAnswer { claim: self.clone(), answer: to_json(answer), at }
    }

    fn select_answer(&self) -> Sql {
        let query = sql("SELECT request_hash, answer FROM idempotency_keys WHERE player = $1 AND key = $2");
        query.bind(self.player).bind(self.key.as_str())
    }

    fn earlier_answer<T: DeserializeOwned>(&self, rows: &[Row]) -> Result<Option<T>, Problem> {
        let Some(row) = rows.first() else { return Ok(None) };
        if row.get::<&[u8]>("request_hash")? != self.request_hash {
            return Err(Code::BadRequest.because("this Idempotency-Key was used for a different request"));
        }
        Ok(Some(
            serde_json::from_str(row.get("answer")?).map_err(|_| StoreError::Unknown("a stored answer".to_owned()))?,
        ))
    }
}

impl Store {
    /// The answer that this request got before. Ask before checking any limit, since a repeat doesn't count.
    pub(crate) async fn earlier_answer<T: DeserializeOwned>(
        &self,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Option<T>, Problem> {
        let Some(claim) = claim else { return Ok(None) };
        claim.earlier_answer(&self.fetch(claim.select_answer()).await?)
    }
}

impl Tx {
    /// As [`Store::earlier_answer`], for a request that has waited for a lock.
    pub(crate) async fn earlier_answer<T: DeserializeOwned>(
        &mut self,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Option<T>, Problem> {
        let Some(claim) = claim else { return Ok(None) };
        claim.earlier_answer(&self.fetch(claim.select_answer()).await?)
    }

    /// Stores `answer` under the key, if there is one. If a racing copy of the request got there first, returns its
    /// answer instead, and the caller drops this transaction.
    pub(crate) async fn save_answer<T>(
        &mut self,
        claim: Option<&IdempotencyClaim>,
        answer: &T,
        now: Millis,
    ) -> Result<Option<T>, Problem>
    where
        T: Serialize + DeserializeOwned,
    {
        let Some(claim) = claim else { return Ok(None) };
        match self.insert_unless_taken(insert_answers([&claim.with_answer(answer, now)])).await? {
            true => Ok(None),
            false => claim.earlier_answer(&self.fetch(claim.select_answer()).await?),
        }
    }
}

pub(crate) fn insert_answers<'a>(answers: impl IntoIterator<Item = &'a KeyedAnswer>) -> Bulk {
    let mut answers = Vec::from_iter(answers);
    // Nodes that lock keys in the same order can't deadlock.
    answers.sort_unstable_by_key(|keyed| (keyed.claim.player, &keyed.claim.key));
    let rows = answers.into_iter().map(|KeyedAnswer { claim, answer, at }| {
        [
            claim.player.into(),
            claim.key.as_str().into(),
            claim.request_hash[..].into(),
            answer.as_str().into(),
            (*at).into(),
        ]
    });
    Bulk::new("INSERT INTO idempotency_keys (player, key, request_hash, answer, created_at) {rows}", rows)
}
