//! A client that checks the server's certificate against Pebble's root.

use std::{
    net::SocketAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use rustls::{
    ClientConfig, HandshakeKind, NamedGroup, RootCertStore,
    client::Resumption,
    crypto::{CryptoProvider, ring::kx_group},
    pki_types::UnixTime,
    time_provider::TimeProvider,
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpSocket, TcpStream},
};
use tokio_rustls::{TlsConnector, client::TlsStream};
use tokio_tungstenite::{MaybeTlsStream, client_async};

use super::pebble::DOMAIN;
use crate::support::{PATIENCE, Server, Socket, eventually, pause};

#[derive(Clone)]
pub struct Visitor(ClientConfig);

#[derive(Debug)]
struct StoppedClock(u64);

impl TimeProvider for StoppedClock {
    fn current_time(&self) -> Option<UnixTime> {
        Some(UnixTime::since_unix_epoch(Duration::from_secs(self.0)))
    }
}

impl Visitor {
    pub fn trusting(roots: RootCertStore) -> Visitor {
        // As a browser lists them. It sends a key for the first.
        let kx_groups = vec![kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1];
        let provider = CryptoProvider { kx_groups, ..CryptoProvider::clone(CryptoProvider::get_default().unwrap()) };
        let builder = ClientConfig::builder_with_provider(provider.into());
        let builder = builder.with_safe_default_protocol_versions().unwrap();
        let mut config = builder.with_root_certificates(roots).with_no_client_auth();
        config.resumption = Resumption::disabled();
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Visitor(config)
    }

    /// The same visitor, at this many seconds since 1970.
    pub fn at(&self, time: f64) -> Visitor {
        let mut config = self.0.clone();
        config.time_provider = Arc::new(StoppedClock(time as u64));
        Visitor(config)
    }

    /// The same visitor, who keeps TLS sessions as a browser does.
    pub fn keeping_sessions(&self) -> Visitor {
        let mut config = self.0.clone();
        config.resumption = Resumption::default();
        Visitor(config)
    }

    /// Makes one request on a new connection, and says whether that resumed a session.
    pub async fn resumes(&self, server: &Server) -> bool {
        let mut stream = self.clone().connect(server.address).await;
        stream.write_all(b"GET /healthz HTTP/1.1\r\nhost: any\r\n\r\n").await.unwrap();
        // The new session's tickets come before the answer.
        stream.read_u8().await.unwrap();
        stream.get_ref().1.handshake_kind() == Some(HandshakeKind::Resumed)
    }

    /// How a new connection's handshake went, and the key exchange that it agreed on.
    pub async fn handshake(&self, server: &Server) -> (HandshakeKind, NamedGroup) {
        let (_, session) = self.clone().connect(server.address).await.into_inner();
        (session.handshake_kind().unwrap(), session.negotiated_key_exchange_group().unwrap().name())
    }

    /// Tries until the server has a good certificate.
    async fn connect(self, address: SocketAddr) -> TlsStream<TcpStream> {
        let connector = TlsConnector::from(Arc::new(self.0));
        let began = Instant::now();
        loop {
            let socket = TcpSocket::new_v4().unwrap();
            // Small, so that a visitor who stops reading soon holds the server up.
            socket.set_recv_buffer_size(32 << 10).unwrap();
            socket.set_nodelay(true).unwrap();
            match connector.connect(DOMAIN.try_into().unwrap(), socket.connect(address).await.unwrap()).await {
                Ok(stream) => return stream,
                Err(error) => assert!(began.elapsed() < PATIENCE, "gave up waiting for a good certificate: {error}"),
            }
            pause(50).await;
        }
    }

    pub async fn certificate(&self, server: &Server) -> Vec<u8> {
        self.clone().connect(server.address).await.get_ref().1.peer_certificates().unwrap()[0].to_vec()
    }

    pub async fn certificate_after(&self, server: &Server, old: &[u8]) -> Vec<u8> {
        eventually("a new certificate", async || Some(self.certificate(server).await).filter(|new| new != old)).await
    }

    /// Until its next restart, all that a test sends to this server is carried to it by TLS.
    pub async fn carry_requests_to(&self, server: &mut Server) {
        let entrance = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let own_address = server.address.to_string();
        let base_path = server.url.split_once(&own_address).unwrap().1;
        server.url = format!("http://{}{base_path}", entrance.local_addr().unwrap());
        let (visitor, address) = (self.clone(), server.address);
        tokio::spawn(async move {
            while let Ok((mut plain, _)) = entrance.accept().await {
                plain.set_nodelay(true).unwrap();
                let connecting = visitor.clone().connect(address);
                tokio::spawn(async move { tokio::io::copy_bidirectional(&mut plain, &mut connecting.await).await });
            }
        });
    }

    /// A spectator with no carrier in between, which would read for it.
    pub async fn watch(&self, server: &Server, room: &str) -> Socket {
        let tls = MaybeTlsStream::Rustls(self.clone().connect(server.address).await);
        let (stream, _) = client_async(format!("wss://{DOMAIN}/api/v1/rooms/{room}/ws"), tls).await.unwrap();
        let mut socket = Socket { stream, state: Value::Null, frames: Vec::new(), close_code: None };
        assert_eq!(socket.ask(json!({"type": "watch"})).await["type"], "joined");
        socket.next_state().await;
        socket
    }
}
