//! Encrypts a push (RFC 8291), and posts it to its service (RFC 8030).

use std::{error::Error, time::Duration};

use anyhow::anyhow;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use reqwest::{Client, RequestBuilder, Response, header};
use sha2::{Digest, Sha256};
use tokio::{sync::OnceCell, task::spawn_blocking};
use web_push_native::{Auth, p256::PublicKey};

use super::vapid::Vapid;
use crate::{
    domain::push::{PushServices, is_apple},
    store::PushSubscription,
    support::{
        time::{Millis, SECOND},
        tls,
    },
    wire::{PushKind, PushMessage},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
pub(super) const SEND_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Outgoing {
    pub message: PushMessage,
    /// How long the service should keep it for a device that is off.
    pub life: Millis,
}

pub(super) enum Delivery {
    Accepted,
    /// The service is down or busy, and may have asked for a wait.
    TryAgain {
        after: Millis,
    },
    /// The subscription has ended.
    Gone,
    Refused,
}

pub(super) struct Sender {
    pub vapid: Vapid,
    pub services: PushServices,
    /// Made for the first push, because reading the system's certificates is slow.
    http: OnceCell<Client>,
}

fn http_client() -> anyhow::Result<Client> {
    Ok(tls::http_client()?.connect_timeout(CONNECT_TIMEOUT).timeout(SEND_TIMEOUT).build()?)
}

/// A push replaces an undelivered one of the same topic. The service can read a topic, and a room's id opens the room,
/// so it is hashed with a secret.
fn topic(to: &PushSubscription, message: &PushMessage) -> String {
    let subject = message.room.or(message.challenge).unwrap_or_default();
    let hash = Sha256::new().chain_update(&to.auth_secret).chain_update(to.player).chain_update(subject).finalize();
    URL_SAFE_NO_PAD.encode(&hash[..24])
}

fn delivery_of(response: &Response) -> Delivery {
    match response.status().as_u16() {
        200..300 => Delivery::Accepted,
        404 | 410 => Delivery::Gone,
        408 | 429 | 500.. => {
            let asked = response.headers().get(header::RETRY_AFTER).and_then(|value| value.to_str().ok());
            let seconds: u32 = asked.and_then(|seconds| seconds.parse().ok()).unwrap_or(0);
            Delivery::TryAgain { after: Millis::from(seconds) * SECOND }
        }
        _ => Delivery::Refused,
    }
}

impl Sender {
    pub(super) fn new(vapid: Vapid, services: PushServices) -> Sender {
        Sender { vapid, services, http: OnceCell::new() }
    }

    pub(super) async fn post(&self, to: &PushSubscription, outgoing: &Outgoing) -> Delivery {
        let service = &to.service;
        let request = match self.request(to, outgoing).await {
            Ok(request) => request,
            Err(error) => {
                tracing::warn!(service, %error, "a push can't be sent");
                return Delivery::Refused;
            }
        };
        match request.send().await.map_err(reqwest::Error::without_url) {
            Ok(response) => {
                let delivery = delivery_of(&response);
                if !matches!(delivery, Delivery::Accepted | Delivery::Gone) {
                    tracing::warn!(service, status = response.status().as_u16(), "a push was not accepted");
                }
                delivery
            }
            Err(error) => {
                tracing::warn!(service, error = &error as &dyn Error, "a push service can't be reached");
                Delivery::TryAgain { after: 0 }
            }
        }
    }

    async fn request(&self, to: &PushSubscription, outgoing: &Outgoing) -> anyhow::Result<RequestBuilder> {
        let Outgoing { message, life } = outgoing;
        // The host may have taken its origin off the list since.
        let (endpoint, service) = self.services.check(&to.endpoint).map_err(|problem| anyhow!(problem.detail))?;
        let public_key = PublicKey::from_sec1_bytes(&to.public_key)?;
        let auth_secret = Auth::from(<[u8; 16]>::try_from(&to.auth_secret[..])?);
        let body = web_push_native::encrypt(serde_json::to_vec(message)?, &public_key, &auth_secret)?;
        let authorization = self.vapid.authorization(endpoint.origin().ascii_serialization());
        let http = self.http.get_or_try_init(|| async { spawn_blocking(http_client).await? }).await?;
        let request = (http.post(endpoint).body(body))
            .header(header::AUTHORIZATION, authorization)
            .header(header::CONTENT_ENCODING, "aes128gcm")
            .header(header::CONTENT_TYPE, "application/octet-stream")
            .header("ttl", (life / SECOND).max(1))
            // A sleeping Android phone is woken only for an urgent one.
            .header("urgency", if message.kind == PushKind::End { "normal" } else { "high" });
        // Apple's service has been seen to refuse well-formed topics.
        Ok(if is_apple(service) { request } else { request.header("topic", topic(to, message)) })
    }
}
