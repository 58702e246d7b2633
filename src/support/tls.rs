//! The cryptography, and the roots of trust, of the server's own TLS.

use std::sync::Arc;

use reqwest::{Client, ClientBuilder, redirect};
use rustls::{
    ClientConfig, RootCertStore,
    crypto::{CryptoProvider, ring},
};

#[allow(deprecated, reason = "ring has no post-quantum key exchange; a program may install another provider")]
pub(crate) fn provider() -> Arc<CryptoProvider> {
    CryptoProvider::get_default().cloned().unwrap_or_else(|| ring::default_provider().into())
}

/// A client that follows no redirect and uses no proxy. This blocks while it reads the system's roots.
///
/// `SSL_CERT_FILE` takes the place of those. Mozilla's are trusted as well, so that it only adds to the public ones.
pub(crate) fn http_client() -> Result<ClientBuilder, rustls::Error> {
    let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    let system = rustls_native_certs::load_native_certs();
    if let Some(error) = system.errors.first() {
        tracing::warn!("can't read a root certificate: {error}");
    }
    roots.add_parsable_certificates(system.certs);
    let tls = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
    let tls = tls.with_root_certificates(roots).with_no_client_auth();
    Ok(Client::builder().tls_backend_preconfigured(tls).redirect(redirect::Policy::none()).no_proxy())
}
