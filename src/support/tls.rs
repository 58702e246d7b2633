//! The cryptography of HTTPS, served or called, and the roots that the server trusts.

use reqwest::{Client, ClientBuilder, redirect};
use rustls::{
    CipherSuite, ClientConfig, NamedGroup, RootCertStore,
    crypto::{CryptoProvider, ring},
};

#[allow(deprecated, reason = "ring has no post-quantum key exchange; a program may install another provider")]
fn provider() -> CryptoProvider {
    CryptoProvider::get_default().map_or_else(ring::default_provider, |installed| CryptoProvider::clone(installed))
}

/// Without P-384. rustls takes that whenever a client lists it, but browsers send a key only for X25519, so each would
/// need a second round trip.
pub(crate) fn server_provider() -> CryptoProvider {
    let mut provider = provider();
    provider.kx_groups.retain(|group| group.name() != NamedGroup::secp384r1);
    provider
}

/// With AES-128 first and P-384 last, as browsers have them. rustls would begin with the slower ones.
pub(crate) fn client_config(roots: RootCertStore) -> Result<ClientConfig, rustls::Error> {
    let mut provider = provider();
    provider.cipher_suites.sort_by_key(|suite| suite.suite() != CipherSuite::TLS13_AES_128_GCM_SHA256);
    provider.kx_groups.sort_by_key(|group| group.name() == NamedGroup::secp384r1);
    let builder = ClientConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions()?;
    Ok(builder.with_root_certificates(roots).with_no_client_auth())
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
    let tls = client_config(roots)?;
    Ok(Client::builder().tls_backend_preconfigured(tls).redirect(redirect::Policy::none()).no_proxy())
}
