//! A push service on loopback. It accepts every push, and tells whoever waits for one.

use std::{collections::HashMap, net::SocketAddr, sync::Arc};

use anyhow::{Context, anyhow};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use http_body_util::BodyExt;
use hyper::{Request, Response, StatusCode, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{net::TcpListener, sync::oneshot};
use uuid::Uuid;
use web_push_native::p256::{SecretKey, elliptic_curve::sec1::ToEncodedPoint};

pub(super) struct PushService {
    address: SocketAddr,
    /// Every subscription has the same. Nothing is decrypted.
    keys: Value,
    /// By player.
    waiting: Mutex<HashMap<Uuid, oneshot::Sender<()>>>,
}

impl PushService {
    pub(super) async fn listen(address: SocketAddr) -> anyhow::Result<Arc<PushService>> {
        let listener = TcpListener::bind(address).await.with_context(|| format!("can't take pushes at {address}"))?;
        let key = SecretKey::from_slice(&rand::random::<[u8; 32]>()).map_err(|_| anyhow!("can't make a push key"))?;
        let keys = json!({
            "p256dh": URL_SAFE_NO_PAD.encode(key.public_key().to_encoded_point(false)),
            "auth": URL_SAFE_NO_PAD.encode(rand::random::<[u8; 16]>()),
        });
        let service = Arc::new(PushService { address: listener.local_addr()?, keys, waiting: Mutex::default() });
        tokio::spawn(Arc::clone(&service).accept_each(listener));
        Ok(service)
    }

    async fn accept_each(self: Arc<Self>, listener: TcpListener) {
        while let Ok((stream, _)) = listener.accept().await {
            let this = Arc::clone(&self);
            let service = service_fn(move |request| Arc::clone(&this).take_push(request));
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        }
    }

    async fn take_push(self: Arc<Self>, request: Request<Incoming>) -> hyper::Result<Response<String>> {
        let (head, mut body) = request.into_parts();
        while body.frame().await.transpose()?.is_some() {}
        let player = head.uri.path().trim_start_matches('/').parse::<Uuid>().unwrap_or_default();
        if let Some(waiting) = self.waiting.lock().remove(&player) {
            waiting.send(()).ok();
        }
        let mut accepted = Response::new(String::new());
        *accepted.status_mut() = StatusCode::CREATED;
        Ok(accepted)
    }

    /// The body of `PUT /me/push`.
    pub(super) fn subscription(&self, player: Uuid) -> Value {
        json!({"endpoint": format!("http://{}/{player}", self.address), "keys": self.keys, "language": "en"})
    }

    /// The player's next push from now on.
    pub(super) fn next_push(&self, player: Uuid) -> oneshot::Receiver<()> {
        let (sender, receiver) = oneshot::channel();
        self.waiting.lock().insert(player, sender);
        receiver
    }
}
