//! Turns certificates into what a TLS handshake needs.

use std::sync::Arc;

use anyhow::Context;
use rcgen::{CertificateParams, CustomExtension, KeyPair};
use rustls::{
    ServerConfig,
    crypto::ring::Ticketer,
    pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer, pem::PemObject},
    sign::{CertifiedKey, SingleCertAndKey},
};
use x509_cert::{der::Decode, time::Time};

use crate::support::{time::Millis, tls::server_provider};

/// The protocol that an authority asks for when it validates a domain (RFC 8737).
pub(crate) const VALIDATION_PROTOCOL: &[u8] = b"acme-tls/1";

/// Its times are dates, not the server's time.
pub(super) struct Certificate {
    /// The private key, and then the chain.
    pub pem: String,
    pub tls: Arc<ServerConfig>,
    pub expires_at: Millis,
    pub life: Millis,
}

impl Certificate {
    pub(super) fn read(pem: String) -> anyhow::Result<Certificate> {
        let chain = CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Vec<_>, _>>()?;
        let leaf = x509_cert::Certificate::from_der(chain.first().context("its chain is empty")?)?;
        let validity = leaf.tbs_certificate().validity();
        let millis = |time: Time| time.to_unix_duration().as_millis() as Millis;
        let expires_at = millis(validity.not_after);
        let life = expires_at - millis(validity.not_before);
        let key = CertifiedKey::from_der(chain, PrivateKeyDer::from_pem_slice(pem.as_bytes())?, &server_provider())?;
        let mut tls = server_config(key, b"http/1.1")?;
        // Without tickets, only the latest 256 sessions can be resumed, which on a busy site is a second's worth.
        tls.ticketer = Ticketer::new()?;
        Ok(Certificate { tls: Arc::new(tls), pem, expires_at, life })
    }

    pub(super) fn renew_at(&self) -> Millis {
        self.expires_at - self.life / 3
    }
}

/// A handshake that proves to the authority that this server has the domain.
pub(super) fn validation_config(domain: &str, digest: &[u8; 32]) -> anyhow::Result<Arc<ServerConfig>> {
    let key = KeyPair::generate()?;
    let mut params = CertificateParams::new([domain.to_owned()])?;
    params.custom_extensions.push(CustomExtension::new_acme_identifier(digest));
    let chain = vec![params.self_signed(&key)?.der().clone()];
    // `CertifiedKey::from_der` would refuse the extension, which is critical and unknown to it.
    let key = server_provider().key_provider.load_private_key(PrivatePkcs8KeyDer::from(key.serialize_der()).into())?;
    server_config(CertifiedKey::new(chain, key), VALIDATION_PROTOCOL).map(Arc::new)
}

fn server_config(key: CertifiedKey, protocol: &[u8]) -> anyhow::Result<ServerConfig> {
    let builder =
        ServerConfig::builder_with_provider(server_provider().into()).with_safe_default_protocol_versions()?;
    let mut config = builder.with_no_client_auth().with_cert_resolver(Arc::new(SingleCertAndKey::from(key)));
    config.alpn_protocols = vec![protocol.to_vec()];
    Ok(config)
}
