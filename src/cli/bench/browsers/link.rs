//! How a browser reaches its server: from its own address, and with its own TLS sessions.

use std::{
    iter::Cycle,
    net::{IpAddr, SocketAddr},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::Context;
use ipnet::{IpAddrRange, IpNet};
use parking_lot::Mutex;
use reqwest::Url;
use rustls::{ClientConfig, HandshakeKind, RootCertStore, client::Resumption, pki_types::ServerName};
use tokio::{
    net::{TcpSocket, TcpStream},
    time::{Instant, sleep},
};
use tokio_rustls::TlsConnector;
use tokio_tungstenite::MaybeTlsStream;

use crate::{
    cli::bench::{context::START_WAIT, metrics::Metrics, summary::Count},
    client::Client,
    support::tls::client_config,
};

/// More than one server's worth, since rustls keeps none in a cache of that size.
const SESSIONS_KEPT: usize = 32;

pub(super) type Stream = MaybeTlsStream<TcpStream>;

/// One `--server`.
pub(super) struct Site {
    /// Such as `https://example.org:8443`.
    pub origin: String,
    /// Empty, or with a slash before and none after.
    pub base_path: String,
    address: SocketAddr,
    tls: Option<(ClientConfig, ServerName<'static>)>,
}

pub(super) struct Network {
    sites: Vec<Arc<Site>>,
    links_made: AtomicUsize,
    sources: Option<Mutex<Cycle<IpAddrRange>>>,
}

pub(super) struct Link {
    pub site: Arc<Site>,
    source: Option<IpAddr>,
    tls: Option<(TlsConnector, ServerName<'static>)>,
}

fn tls_config() -> Result<ClientConfig, rustls::Error> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let mut config = client_config(roots)?;
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    Ok(config)
}

/// The address at which a server answers, or soon will.
async fn find(host: &str, port: u16) -> std::io::Result<SocketAddr> {
    let began = Instant::now();
    loop {
        match TcpStream::connect((host, port)).await {
            Err(_) if began.elapsed() < START_WAIT => sleep(Duration::from_millis(100)).await,
            connected => return connected?.peer_addr(),
        }
    }
}

impl Site {
    async fn reach(server: &str, resolve: Option<IpAddr>) -> anyhow::Result<Site> {
        let url = Url::parse(Client::new(server)?.address())?;
        let (name, port) = url.host_str().zip(url.port_or_known_default()).context("a server's address has a host")?;
        let name = name.trim_matches(['[', ']']).to_owned();
        let host = resolve.map_or_else(|| name.clone(), |ip| ip.to_string());
        let address = find(&host, port).await.with_context(|| format!("no server is ready at {url}"))?;
        let tls = if url.scheme() == "https" { Some((tls_config()?, ServerName::try_from(name)?)) } else { None };
        let base_path = url.path().trim_end_matches('/').to_owned();
        Ok(Site { origin: url.origin().ascii_serialization(), base_path, address, tls })
    }

    /// As the `Host` header has it.
    pub(super) fn host(&self) -> &str {
        self.origin.split_once("://").map_or("", |(_, host)| host)
    }
}

impl Network {
    pub(super) async fn reach(
        servers: &[String],
        resolve: Option<IpAddr>,
        sources: Option<IpNet>,
    ) -> anyhow::Result<Network> {
        let mut sites = Vec::new();
        for server in servers {
            sites.push(Arc::new(Site::reach(server, resolve).await?));
        }
        let sources = sources.map(|network| Mutex::new(network.hosts().cycle()));
        Ok(Network { sites, links_made: AtomicUsize::new(0), sources })
    }

    /// For a new browser. The servers take turns.
    pub(super) fn link(&self) -> Link {
        let site = Arc::clone(&self.sites[self.links_made.fetch_add(1, Relaxed) % self.sites.len()]);
        let tls = site.tls.clone().map(|(mut config, name)| {
            config.resumption = Resumption::in_memory_sessions(SESSIONS_KEPT);
            (TlsConnector::from(Arc::new(config)), name)
        });
        Link { site, source: self.sources.as_ref().and_then(|sources| sources.lock().next()), tls }
    }
}

impl Link {
    pub(super) async fn connect(&self, metrics: &Metrics) -> anyhow::Result<Stream> {
        let socket = if self.site.address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        if let Some(source) = self.source {
            socket.bind(SocketAddr::new(source, 0)).with_context(|| format!("can't connect from {source}"))?;
        }
        socket.set_nodelay(true)?;
        let plain = socket.connect(self.site.address).await?;
        let Some((connector, name)) = &self.tls else { return Ok(MaybeTlsStream::Plain(plain)) };
        let stream = connector.connect(name.clone(), plain).await?;
        let is_resumed = stream.get_ref().1.handshake_kind() == Some(HandshakeKind::Resumed);
        metrics.count(if is_resumed { Count::ResumedHandshakes } else { Count::FullHandshakes });
        Ok(MaybeTlsStream::Rustls(stream))
    }
}
