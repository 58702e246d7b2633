//! The signed token by which a push service knows this server (RFC 8292).

use std::collections::HashMap;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use parking_lot::Mutex;
use reqwest::Url;
use serde_json::json;
use web_push_native::p256::{
    ecdsa::{Signature, SigningKey, signature::Signer},
    elliptic_curve::rand_core::OsRng,
};

use crate::{
    store::Store,
    support::time::{DAY, Millis, SECOND, system_now},
};

/// Apple refuses a token that lives for over a day, and asks that each is used for an hour at least.
const TOKEN_LIFE: Millis = DAY / 2;
const MOST_KEPT_TOKENS: usize = 256;
/// The contact of a server that has no public address.
const DEFAULT_CONTACT: &str = "https://crates.io/crates/melonpit";
/// Apple refuses a contact under one of these.
const PRIVATE_ENDINGS: [&str; 9] =
    ["localhost", "local", "lan", "home", "internal", "arpa", "test", "example", "invalid"];

pub(super) struct Vapid {
    key: SigningKey,
    /// Uncompressed, in base64url.
    pub public_key: String,
    contact: String,
    /// By audience, each header with the time at which it was signed.
    headers: Mutex<HashMap<String, (Millis, String)>>,
}

fn is_public(url: &Url) -> bool {
    let ending = url.domain().and_then(|domain| domain.rsplit_once('.'));
    url.scheme() == "https" && ending.is_some_and(|(_, ending)| !PRIVATE_ENDINGS.contains(&ending))
}

impl Vapid {
    /// Makes the key if the database has none.
    pub(super) async fn load(store: &Store, public_url: Option<String>) -> anyhow::Result<Vapid> {
        let candidate = SigningKey::random(&mut OsRng).to_bytes().to_vec();
        let key = SigningKey::from_slice(&store.push_key(&candidate).await?)?;
        let contact = public_url.filter(|url| Url::parse(url).is_ok_and(|url| is_public(&url)));
        Ok(Vapid {
            public_key: URL_SAFE_NO_PAD.encode(key.verifying_key().to_encoded_point(false)),
            key,
            contact: contact.unwrap_or_else(|| DEFAULT_CONTACT.to_owned()),
            headers: Mutex::default(),
        })
    }

    /// The `Authorization` header for a push service's origin.
    pub(super) fn authorization(&self, audience: String) -> String {
        let now = system_now();
        let mut headers = self.headers.lock();
        headers.retain(|_, (signed_at, _)| (0..TOKEN_LIFE / 2).contains(&(now - *signed_at)));
        if headers.len() >= MOST_KEPT_TOKENS {
            headers.clear();
        }
        headers.entry(audience).or_insert_with_key(|audience| (now, self.sign(audience, now))).1.clone()
    }

    fn sign(&self, audience: &str, now: Millis) -> String {
        let header = json!({"typ": "JWT", "alg": "ES256"});
        let claims = json!({"aud": audience, "exp": (now + TOKEN_LIFE) / SECOND, "sub": self.contact});
        let signed = [header, claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let signature: Signature = self.key.sign(signed.as_bytes());
        format!("vapid t={signed}.{}, k={}", URL_SAFE_NO_PAD.encode(signature.to_bytes()), self.public_key)
    }
}
