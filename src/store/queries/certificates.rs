//! A domain's certificate, and the turns that nodes take to order it.

use crate::{
    store::db::{Sql, Store, StoreError, sql},
    support::time::Millis,
};

/// A domain at one certificate authority.
pub(crate) struct CertificateId {
    pub domain: String,
    pub directory: String,
}

pub(crate) struct CertificateRow {
    pub account_key: Vec<u8>,
    /// The private key, and then the chain.
    pub pem: Option<String>,
    pub attempt: i64,
    /// No order may start before this.
    pub next_order_at: Millis,
    /// How long the wait after the last failure was.
    pub retry_wait: Millis,
    pub problem: Option<String>,
}

pub(crate) struct FailedOrder {
    pub problem: String,
    pub retry_wait: Millis,
    /// The wait that the authority has asked for, which a restart doesn't end.
    pub hold: Millis,
}

impl CertificateId {
    fn only(&self, statement: Sql) -> Sql {
        statement
            .push_bind(" WHERE domain = ", self.domain.as_str())
            .push_bind(" AND directory = ", self.directory.as_str())
    }

    fn during(&self, attempt: i64, statement: Sql) -> Sql {
        self.only(statement).push_bind(" AND attempt = ", attempt)
    }
}

impl Store {
    /// Makes the row if there is none. It also ends the wait after a failure, since a host restarts after mending one.
    pub(crate) async fn prepare_certificate(&self, id: &CertificateId, account_key: &[u8]) -> Result<(), StoreError> {
        let upsert = "INSERT INTO certificates (domain, directory, account_key) VALUES ($1, $2, $3) \
                      ON CONFLICT (domain, directory) DO UPDATE SET retry_at = 0, retry_wait = 0, problem = NULL \
                      WHERE certificates.held_until <= $4";
        let upsert = sql(upsert).bind(id.domain.as_str()).bind(id.directory.as_str());
        self.execute(upsert.bind(account_key).bind(self.now())).await.map(drop)
    }

    pub(crate) async fn certificate(&self, id: &CertificateId) -> Result<Option<CertificateRow>, StoreError> {
        let select = "SELECT account_key, pem, attempt, held_until, retry_at, retry_wait, problem FROM certificates";
        let Some(row) = self.fetch(id.only(sql(select))).await?.pop() else { return Ok(None) };
        Ok(Some(CertificateRow {
            account_key: row.get("account_key")?,
            pem: row.get("pem")?,
            attempt: row.get("attempt")?,
            next_order_at: Millis::max(row.get("held_until")?, row.get("retry_at")?),
            retry_wait: row.get("retry_wait")?,
            problem: row.get("problem")?,
        }))
    }

    /// False if another node has begun this attempt, or the one before it has gone on since it was read.
    pub(crate) async fn begin_order(&self, id: &CertificateId, attempt: i64, hold: Millis) -> Result<bool, StoreError> {
        let now = self.now();
        let update = sql("UPDATE certificates SET attempt = $1, held_until = $2").bind(attempt).bind(now + hold);
        let update = id.during(attempt - 1, update).push_bind(" AND held_until <= ", now);
        Ok(self.execute(update.push_bind(" AND retry_at <= ", now)).await? == 1)
    }

    /// False if another node has taken over.
    pub(crate) async fn hold_order(&self, id: &CertificateId, attempt: i64, hold: Millis) -> Result<bool, StoreError> {
        let update = sql("UPDATE certificates SET held_until = $1").bind(self.now() + hold);
        Ok(self.execute(id.during(attempt, update)).await? == 1)
    }

    pub(crate) async fn set_validation_digest(&self, id: &CertificateId, digest: &[u8]) -> Result<(), StoreError> {
        self.execute(id.only(sql("UPDATE certificates SET challenge = $1").bind(digest))).await.map(drop)
    }

    pub(crate) async fn validation_digest(&self, id: &CertificateId) -> Result<Option<Vec<u8>>, StoreError> {
        let rows = self.fetch(id.only(sql("SELECT challenge FROM certificates"))).await?;
        rows.first().map_or(Ok(None), |row| row.get("challenge"))
    }

    /// Ends every attempt that is under way. No other starts for `rest`.
    pub(crate) async fn set_certificate(&self, id: &CertificateId, pem: &str, rest: Millis) -> Result<(), StoreError> {
        let update = "UPDATE certificates SET pem = $1, retry_at = $2, attempt = attempt + 1, challenge = NULL, \
                      held_until = 0, retry_wait = 0, problem = NULL";
        self.execute(id.only(sql(update).bind(pem).bind(self.now() + rest))).await.map(drop)
    }

    pub(crate) async fn fail_order(
        &self,
        id: &CertificateId,
        attempt: i64,
        failed: &FailedOrder,
    ) -> Result<(), StoreError> {
        let update = "UPDATE certificates SET problem = $1, retry_wait = $2, retry_at = $3, held_until = $4, \
                      attempt = attempt + 1, challenge = NULL";
        let now = self.now();
        let update = sql(update).bind(failed.problem.as_str()).bind(failed.retry_wait).bind(now + failed.retry_wait);
        self.execute(id.during(attempt, update.bind(now + failed.hold))).await.map(drop)
    }
}
