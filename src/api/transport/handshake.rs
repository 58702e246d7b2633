//! The start of a TLS connection, which is a visitor's or a certificate authority's.

use std::time::Duration;

use rustls::server::Acceptor;
use tokio::{io::AsyncWriteExt, net::TcpStream};
use tokio_rustls::{LazyConfigAcceptor, server::TlsStream};

use crate::services::certificates::{Certificates, VALIDATION_PROTOCOL};

/// For the whole handshake, with any wait for the first certificate.
pub(super) const HANDSHAKE_WAIT: Duration = Duration::from_secs(10);

/// None if it fails, and for a validation, which ends with its handshake.
pub(super) async fn handshake(certificates: &Certificates, stream: TcpStream) -> Option<TlsStream<TcpStream>> {
    let start = LazyConfigAcceptor::new(Acceptor::default(), stream).await.ok()?;
    let is_validation = start.client_hello().alpn().is_some_and(|protocols| protocols.eq([VALIDATION_PROTOCOL]));
    if !is_validation {
        return start.into_stream(certificates.tls().await).await.ok();
    }
    let name = start.client_hello().server_name()?.to_owned();
    let mut stream = start.into_stream(certificates.validation_tls(&name).await?).await.ok()?;
    stream.shutdown().await.ok();
    None
}
