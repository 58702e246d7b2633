//! The certificate for `--domain`. It lives in the database: every node serves it and can answer a validation, and
//! whichever first finds it due orders the next.

mod failure;
mod keys;
mod order;
mod transport;

use std::{sync::Arc, time::Duration};

use anyhow::{Context, anyhow};
use jiff::Timestamp;
use parking_lot::Mutex;
use rustls::ServerConfig;
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

pub(crate) use self::keys::VALIDATION_PROTOCOL;
use self::{
    failure::Failure,
    keys::{Certificate, validation_config},
    order::order_certificate,
    transport::Transport,
};
use crate::{
    store::{CertificateId, CertificateRow, Store},
    support::{
        metrics::Metrics,
        time::{MINUTE, Millis, SECOND, system_now},
    },
    wire::CertificateStatus,
};

/// How often the database is read while a certificate is due, and while none is.
const POLL_WHEN_DUE: Millis = SECOND / 2;
const POLL_AT_REST: Millis = MINUTE;
/// Another node takes over from one that has not shown for this long that it is still ordering.
const HOLD: Millis = 15 * SECOND;
const HOLD_EVERY: Duration = Duration::from_secs(3);
const ORDER_WAIT: Duration = Duration::from_secs(300);

pub(crate) struct Certificates {
    store: Store,
    metrics: Metrics,
    id: CertificateId,
    current: watch::Sender<Option<Arc<Certificate>>>,
    problem: Mutex<Option<String>>,
}

impl Certificates {
    /// Reads what is stored, and orders nothing yet.
    pub(crate) async fn load(store: Store, metrics: Metrics, id: CertificateId) -> anyhow::Result<Certificates> {
        let current = watch::Sender::new(None);
        let certificates = Certificates { store, metrics, id, current, problem: Mutex::default() };
        certificates.prepare().await?;
        certificates.refresh().await?;
        Ok(certificates)
    }

    pub(crate) fn status(&self) -> CertificateStatus {
        CertificateStatus {
            domain: self.id.domain.clone(),
            expires_at: self.current().map(|certificate| expiry(&certificate)),
            problem: self.problem.lock().clone(),
        }
    }

    /// For a visitor's handshake. It waits until there is a certificate.
    pub(crate) async fn tls(&self) -> Arc<ServerConfig> {
        let mut current = self.current.subscribe();
        let certificate = current.wait_for(Option::is_some).await.expect("the sender is here").clone();
        certificate.expect("it was waited for").tls.clone()
    }

    /// For the authority's handshake. None unless a validation of this name is under way.
    pub(crate) async fn validation_tls(&self, name: &str) -> Option<Arc<ServerConfig>> {
        if !name.eq_ignore_ascii_case(&self.id.domain) {
            return None;
        }
        let digest = self.store.validation_digest(&self.id).await.ok()??;
        validation_config(&self.id.domain, &digest.try_into().ok()?).ok()
    }

    pub(crate) async fn keep_renewing(self: Arc<Certificates>) {
        loop {
            if let Err(error) = self.renew_if_due().await {
                // The journal reports an outage of the database, and the certificate in memory is still served.
                tracing::debug!("can't look after the certificate: {error}");
            }
            sleep(Duration::from_millis(self.time_to_renewal().clamp(POLL_WHEN_DUE, POLL_AT_REST) as u64)).await;
        }
    }

    fn current(&self) -> Option<Arc<Certificate>> {
        self.current.borrow().clone()
    }

    fn time_to_renewal(&self) -> Millis {
        self.current().map_or(0, |certificate| certificate.renew_at() - system_now())
    }

    async fn prepare(&self) -> anyhow::Result<()> {
        let (_, account_key) = instant_acme::Key::generate_pkcs8()?;
        let prepared = self.store.prepare_certificate(&self.id, account_key.secret_pkcs8_der()).await;
        prepared.map_err(|error| anyhow!("can't write to the database: {error}"))
    }

    /// Takes up the certificate and the problem that any node has stored.
    async fn refresh(&self) -> anyhow::Result<CertificateRow> {
        let mut row = self.store.certificate(&self.id).await?;
        // The database has gone back to before the first start with this domain.
        if row.is_none() {
            self.prepare().await?;
            row = self.store.certificate(&self.id).await?;
        }
        let row = row.context("the certificate's row is gone")?;
        let is_new = |pem: &&String| self.current().is_none_or(|current| current.pem != **pem);
        // One that can't be read is as good as none, and is ordered again.
        if let Some(certificate) = row.pem.as_ref().filter(is_new).and_then(|pem| Certificate::read(pem.clone()).ok()) {
            self.serve(Arc::new(certificate));
        }
        let before = std::mem::replace(&mut *self.problem.lock(), row.problem.clone());
        if let Some(problem) = row.problem.as_ref().filter(|_| row.problem != before) {
            tracing::error!("{problem}");
        }
        Ok(row)
    }

    fn serve(&self, certificate: Arc<Certificate>) {
        tracing::info!("the certificate for {} is good until {}", self.id.domain, expiry(&certificate));
        self.metrics.certificate_expiry.set(certificate.expires_at / SECOND);
        self.current.send_replace(Some(certificate));
    }

    async fn renew_if_due(&self) -> anyhow::Result<()> {
        let row = self.refresh().await?;
        let attempt = row.attempt + 1;
        let is_due = self.time_to_renewal() <= 0 && row.next_order_at <= self.store.now();
        if !is_due || !self.store.begin_order(&self.id, attempt, HOLD).await? {
            return Ok(());
        }
        tracing::info!("asking {} for a certificate for {}", self.id.directory, self.id.domain);
        let transport = Transport::new().await?;
        let ordering = order_certificate(&self.store, &self.id, &row.account_key, transport.clone());
        let ordered = tokio::select! {
            ordered = timeout(ORDER_WAIT, ordering) => ordered.unwrap_or_else(|late| Err(Failure::from(late))),
            () = self.hold_until_replaced(attempt) => return Ok(()),
        };
        match ordered {
            Ok(certificate) => self.keep(Arc::new(certificate)).await,
            Err(failure) => {
                let failed = failure.to_stored(&self.id, row.retry_wait, transport.asked_wait());
                self.store.fail_order(&self.id, attempt, &failed).await?;
            }
        }
        self.refresh().await.map(drop)
    }

    async fn hold_until_replaced(&self, attempt: i64) {
        loop {
            sleep(HOLD_EVERY).await;
            if let Ok(false) = self.store.hold_order(&self.id, attempt, HOLD).await {
                return;
            }
        }
    }

    /// An authority gives few certificates, so this waits out an outage of the database.
    async fn keep(&self, certificate: Arc<Certificate>) {
        self.serve(certificate.clone());
        // A clock that is far ahead finds every certificate due, and must not order one after another.
        let rest = certificate.life / 3;
        while self.store.set_certificate(&self.id, &certificate.pem, rest).await.is_err() {
            sleep(HOLD_EVERY).await;
        }
    }
}

fn expiry(certificate: &Certificate) -> Timestamp {
    Timestamp::from_millisecond(certificate.expires_at).unwrap_or(Timestamp::MAX)
}
