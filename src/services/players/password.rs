//! Argon2id. A hash takes 19 MiB and tens of milliseconds, so few run at once and never on a thread that serves.

use std::{sync::Arc, time::Duration};

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::wire::{Code, Problem};

const LENGTHS: std::ops::RangeInclusive<usize> = 8..=256;
const AT_ONCE: usize = 2;
/// Several classes may sign in at the same moment.
const MOST_WAITING: usize = 256;

pub(super) struct Passwords {
    running: Arc<Semaphore>,
    waiting: Semaphore,
}

/// Keyboards differ in how they compose the same letters.
fn normalised(password: &str) -> String {
    password.nfkc().collect()
}

/// Shows that its holder once knew the present password, whose hash has a salt that only the database holds.
pub(super) fn device_key(password_hash: &str) -> String {
    URL_SAFE_NO_PAD.encode(Sha256::digest(format!("device key of {password_hash}")))
}

impl Passwords {
    pub(super) fn new() -> Passwords {
        Passwords { running: Arc::new(Semaphore::new(AT_ONCE)), waiting: Semaphore::new(MOST_WAITING) }
    }

    pub(super) async fn hash(&self, password: &str) -> Result<String, Problem> {
        let length = password.nfc().count();
        let (least, most) = LENGTHS.into_inner();
        if !LENGTHS.contains(&length) {
            return Err(Code::BadRequest
                .because(format!("a password has {least} to {most} characters, not {length}"))
                .with_cause("password_length")
                .with_value("least", least)
                .with_value("most", most));
        }
        let password = normalised(password);
        let hashed =
            self.run(move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()));
        hashed.await?.map_err(|error| Code::Unavailable.because(format!("can't hash the password: {error}")))
    }

    pub(super) async fn matches(&self, password: &str, hash: &str) -> Result<bool, Problem> {
        let password = normalised(password);
        let hash = hash.to_owned();
        let verify = move |hash: PasswordHash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok();
        self.run(move || PasswordHash::new(&hash).is_ok_and(verify)).await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Problem> {
        let busy = |_| Problem::rate_limited("too many passwords are being checked", Duration::from_secs(2));
        let _place = self.waiting.try_acquire().map_err(busy)?;
        let turn = self.running.clone().acquire_owned().await.expect("it is never closed");
        // The turn goes with the work, which runs on even if the caller hangs up.
        let done = tokio::task::spawn_blocking(move || (work(), turn).0).await;
        done.map_err(|_| Code::Unavailable.because("the server is stopping"))
    }
}
