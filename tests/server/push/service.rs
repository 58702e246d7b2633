//! A push service on loopback. It checks each request as a real one would, and decrypts it as its device would.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

use axum::{
    Router,
    body::Bytes,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
    response::IntoResponse,
    routing::post,
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;
use web_push_native::p256::{
    SecretKey,
    ecdsa::{Signature, VerifyingKey, signature::Verifier},
    elliptic_curve::{rand_core::OsRng, sec1::ToEncodedPoint},
};

use crate::support::{Guest, Server, eventually};

/// In place of a status.
pub const NO_ANSWER: u16 = 0;

#[derive(Default)]
struct Endpoint {
    requests: VecDeque<(HeaderMap, Bytes)>,
    /// The next answers. After them it accepts.
    statuses: VecDeque<u16>,
}

type Endpoints = Arc<Mutex<HashMap<String, Endpoint>>>;

pub struct PushService {
    pub origin: String,
    endpoints: Endpoints,
    _task: AbortOnDropHandle<()>,
}

pub struct Device {
    pub path: String,
    origin: String,
    endpoints: Endpoints,
    key: SecretKey,
    auth: [u8; 16],
    server_key: Mutex<String>,
}

pub struct Received {
    pub message: Value,
    pub headers: HeaderMap,
    pub claims: Value,
}

async fn take(
    State(endpoints): State<Endpoints>,
    Path(path): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> impl IntoResponse {
    let status = {
        let mut endpoints = endpoints.lock();
        let endpoint = endpoints.entry(path).or_default();
        endpoint.requests.push_back((headers, body));
        endpoint.statuses.pop_front().unwrap_or(201)
    };
    if status == NO_ANSWER {
        std::future::pending::<()>().await;
    }
    (StatusCode::from_u16(status).unwrap(), [("location", "/redirected")])
}

fn decoded(text: &str) -> Vec<u8> {
    URL_SAFE_NO_PAD.decode(text).unwrap()
}

/// A subscription with good keys, as a browser gives it.
pub fn subscription_at(origin: &str) -> Value {
    Device::new(origin, Endpoints::default()).subscription()
}

impl PushService {
    pub async fn start() -> PushService {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let endpoints = Endpoints::default();
        let router = Router::new().route("/{path}", post(take)).with_state(endpoints.clone());
        let task = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        PushService { origin, endpoints, _task: AbortOnDropHandle::new(task) }
    }

    pub fn device(&self) -> Device {
        Device::new(&self.origin, self.endpoints.clone())
    }

    pub async fn device_of(&self, player: &Guest, server: &Server) -> Device {
        let device = self.device();
        device.subscribe(player, server, "en").await;
        device
    }

    /// The requests that no test has read, for any path.
    pub fn unread(&self) -> usize {
        self.endpoints.lock().values().map(|endpoint| endpoint.requests.len()).sum()
    }
}

impl Device {
    fn new(origin: &str, endpoints: Endpoints) -> Device {
        Device {
            path: uuid::Uuid::new_v4().to_string(),
            origin: origin.to_owned(),
            endpoints,
            key: SecretKey::random(&mut OsRng),
            auth: rand::random(),
            server_key: Mutex::default(),
        }
    }

    pub fn subscription(&self) -> Value {
        let p256dh = URL_SAFE_NO_PAD.encode(self.key.public_key().to_encoded_point(false));
        let keys = json!({"p256dh": p256dh, "auth": URL_SAFE_NO_PAD.encode(self.auth)});
        json!({"endpoint": format!("{}/{}", self.origin, self.path), "expirationTime": null, "keys": keys})
    }

    pub async fn subscribe(&self, player: &Guest, server: &Server, accepted_languages: &str) {
        *self.server_key.lock() = server.get("/site").await.ok()["push_key"].as_str().unwrap().to_owned();
        let request = server.api("PUT", "/me/push").header("accept-language", accepted_languages);
        request.json(self.subscription()).by(player).await.ok();
    }

    pub fn answer_with(&self, statuses: &[u16]) {
        self.endpoints.lock().entry(self.path.clone()).or_default().statuses.extend(statuses);
    }

    pub async fn next(&self) -> Received {
        let take = async || self.endpoints.lock().get_mut(&self.path)?.requests.pop_front();
        let (headers, body) = eventually("a push", take).await;
        assert_eq!(headers["content-encoding"], "aes128gcm");
        let claims = self.verified_claims(headers["authorization"].to_str().unwrap());
        let plain = web_push_native::decrypt(body.into(), &self.key, &self.auth.into()).unwrap();
        Received { message: serde_json::from_slice(&plain).unwrap(), headers, claims }
    }

    /// The next push must be this one. Gives its message.
    pub async fn expect(&self, kind: &str, title: &str) -> Value {
        let message = self.next().await.message;
        assert_eq!([&message["kind"], &message["title"]], [kind, title], "{message}");
        message
    }

    fn verified_claims(&self, authorization: &str) -> Value {
        let (token, key) = authorization.strip_prefix("vapid t=").unwrap().split_once(", k=").unwrap();
        assert_eq!(key, *self.server_key.lock());
        let (signed, signature) = token.rsplit_once('.').unwrap();
        let signature = Signature::from_slice(&decoded(signature)).unwrap();
        VerifyingKey::from_sec1_bytes(&decoded(key)).unwrap().verify(signed.as_bytes(), &signature).unwrap();
        let parts: [&str; 2] = signed.split_once('.').unwrap().into();
        let [header, claims] = parts.map(|part| serde_json::from_slice::<Value>(&decoded(part)).unwrap());
        assert_eq!([&header["alg"], &claims["aud"]], ["ES256", &self.origin]);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
        assert!((now + 60..now + 86_400).contains(&claims["exp"].as_u64().unwrap()), "{claims}");
        claims
    }
}
