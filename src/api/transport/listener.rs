//! Accepts connections, and does what every request needs before and after its route.

use std::{convert::Infallible, net::IpAddr, sync::Arc, time::Duration};

use axum::{
    Router,
    body::Body,
    extract::Request,
    http::{HeaderValue, Method, Uri, header},
    response::{IntoResponse, Redirect, Response},
};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    time::timeout,
};
use tower::ServiceExt;

use super::{
    extract::Address,
    handshake::{HANDSHAKE_WAIT, handshake},
    origin::{check_origin, client_address, is_embedded_board, is_from_untrusted_proxy},
};
use crate::{
    api::App,
    services::certificates::Certificates,
    support::{limiter::Slot, open_files::FileSlot},
    wire::{Code, Problem},
};

/// For a request's head to arrive, and for a kept connection to be used again.
const HEAD_WAIT: Duration = Duration::from_secs(20);
const LARGEST_HEAD: usize = 32 << 10;
/// A connection over a limit stays only long enough to be told so.
const REFUSAL_WAIT: Duration = Duration::from_secs(1);
const PROBES: [&str; 3] = ["/healthz", "/readyz", "/metrics"];

/// What a connection counts against. A socket keeps it after the upgrade.
#[derive(Clone)]
pub(crate) struct Admission {
    /// None for a proxy's connection.
    pub address_slot: Option<Arc<Slot<Address>>>,
    pub file: Arc<FileSlot>,
}

#[derive(Clone, Copy)]
pub(crate) enum Port {
    /// With a domain, it speaks TLS.
    Site,
    /// The redirect's or the metrics'. It is plain, and has no base path.
    Side,
}

/// Runs until it is dropped. Its connections outlive it, until the server stops.
pub(crate) async fn accept_connections(app: App, port: Port, router: Router, listener: TcpListener) {
    let connect = |stream: &TcpStream, peer, file| {
        stream.set_nodelay(true).ok();
        let file = Arc::new(file);
        let admission = admit_connection(&app, peer, &file);
        Connection { app: app.clone(), port, router: router.clone(), peer, admission, _file: file }
    };
    match (port, &app.certificates) {
        (Port::Site, Some(certificates)) => {
            let serve = |stream, peer, file| connect(&stream, peer, file).serve_tls(certificates.clone(), stream);
            accept_each(&app, listener, serve).await;
        }
        _ => accept_each(&app, listener, |stream, peer, file| connect(&stream, peer, file).serve(stream)).await,
    }
}

/// Serves each connection in a task that a stopping server waits for.
pub(crate) async fn accept_each<F>(app: &App, listener: TcpListener, serve: impl Fn(TcpStream, IpAddr, FileSlot) -> F)
where
    F: Future<Output = ()> + Send + 'static,
{
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                if let Some(file) = app.open_files.admit() {
                    app.connections.spawn(serve(stream, peer.ip(), file));
                }
            }
            Err(error) if error.kind() == std::io::ErrorKind::ConnectionAborted => {}
            // Windows says this of a client that gave up while it waited.
            Err(error) if error.kind() == std::io::ErrorKind::ConnectionReset => {}
            Err(error) => {
                tracing::error!(%error, "can't accept a connection; is the open-file limit too low?");
                tokio::time::sleep(Duration::from_millis(500)).await;
            }
        }
    }
}

fn admit_connection(app: &App, peer: IpAddr, file: &Arc<FileSlot>) -> Result<Admission, Problem> {
    file.check()?;
    // A proxy's connections carry many people, so they aren't counted. Each WebSocket is, by its client's address.
    let slot = (!app.site.is_proxy(peer)).then(|| app.limits.address_connections.admit(Address::of(peer)));
    Ok(Admission { address_slot: slot.transpose()?.map(Arc::new), file: file.clone() })
}

/// It counts against the limits from before any handshake.
struct Connection {
    app: App,
    port: Port,
    router: Router,
    peer: IpAddr,
    admission: Result<Admission, Problem>,
    _file: Arc<FileSlot>,
}

impl Connection {
    async fn serve_tls(self, certificates: Arc<Certificates>, stream: TcpStream) {
        let wait = if self.admission.is_ok() { HANDSHAKE_WAIT } else { REFUSAL_WAIT };
        let handshake = timeout(wait, Box::pin(handshake(&certificates, stream)));
        let Some(Ok(Some(stream))) = self.app.stopping.run_until_cancelled(handshake).await else { return };
        self.serve(stream).await;
    }

    async fn serve(self, stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static) {
        let Connection { app, port, router, peer, admission, _file } = self;
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).max_buf_size(LARGEST_HEAD).keep_alive(admission.is_ok());
        builder.header_read_timeout(if admission.is_ok() { HEAD_WAIT } else { REFUSAL_WAIT });
        let service = service_fn(|request| {
            let app = app.clone();
            let router = router.clone();
            let admission = admission.clone();
            async move { Ok::<_, Infallible>(answer(&app, port, router, request, peer, admission).await) }
        });
        let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
        if app.stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            connection.await.ok();
        }
    }
}

async fn answer(
    app: &App,
    port: Port,
    router: Router,
    request: Request<Incoming>,
    peer: IpAddr,
    admission: Result<Admission, Problem>,
) -> Response {
    let mut request = request.map(Body::new);
    let address = Address::of(client_address(&app.site, peer, request.headers()));
    if is_from_untrusted_proxy(&app.site, peer, request.headers()) {
        app.metrics.incidents.untrusted_proxy.record_about(peer.to_canonical());
    }
    let admitted = admit(app, port, &mut request, address, admission);
    let asks_for_file = request.uri().path().starts_with("/static/");
    let mut response = match admitted {
        Ok(None) => router.oneshot(request).await.into_response(),
        Ok(Some(redirect)) => redirect.into_response(),
        Err(problem) => problem.into_response(),
    };
    let status = response.status().as_u16();
    app.metrics.responses.get_or_create(&[("status", status)]).inc();
    app.metrics.rate_limited.inc_by((status == 429).into());
    if status != 101 {
        let headers = response.headers_mut();
        headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
        if app.open_files.are_scarce() {
            headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        // A room's id is its invitation, and must not travel in a referrer. A script or a style can only give its
        // own address as one, and a page loads dozens of them.
        if !(asks_for_file && status == 200) {
            headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
        }
    }
    response
}

/// Applies the rules for every request, and takes the base path off it.
fn admit(
    app: &App,
    port: Port,
    request: &mut Request,
    address: Address,
    admission: Result<Admission, Problem>,
) -> Result<Option<Redirect>, Problem> {
    let base = match port {
        Port::Site => app.site.base_path.as_str(),
        Port::Side => "",
    };
    let target = request.uri().path_and_query().map_or("/", |target| target.as_str());
    match target.strip_prefix(base) {
        _ if base.is_empty() || PROBES.contains(&target) => {}
        Some(rest) if rest.starts_with('/') => *request.uri_mut() = Uri::try_from(rest).unwrap_or_default(),
        Some(query) if query.is_empty() || query.starts_with('?') => {
            return Ok(Some(Redirect::temporary(&format!("{base}/{query}"))));
        }
        _ if target == "/" => return Ok(Some(Redirect::temporary(&format!("{base}/")))),
        _ => return Err(Code::NotFound.because(format!("this server answers under {base}/"))),
    }
    request.extensions_mut().insert(address);
    if PROBES.contains(&request.uri().path()) {
        return Ok(None);
    }
    request.extensions_mut().insert(admission?);
    app.limits.address_requests.admit(&address)?;
    // A browser keeps other sites from reading answers, but not from opening sockets or posting forms.
    let is_read = matches!(*request.method(), Method::GET | Method::HEAD);
    if !is_read || (request.headers().contains_key(header::UPGRADE) && !is_embedded_board(request.uri().path())) {
        check_origin(&app.site, request.headers())?;
    }
    Ok(None)
}
