//! One order of a certificate (RFC 8555), validated on the HTTPS port itself (RFC 8737).

use std::time::Duration;

use anyhow::Context;
use instant_acme::{
    Account, AuthorizationStatus, ChallengeType, Error, Identifier, Key, NewOrder, Order, OrderStatus, Problem,
    RetryPolicy,
};
use rcgen::{CertificateParams, CertificateSigningRequest, DistinguishedName, KeyPair, PKCS_ECDSA_P256_SHA256};
use rustls::pki_types::PrivatePkcs8KeyDer;

use super::{failure::Failure, keys::Certificate, transport::Transport};
use crate::store::{CertificateId, Store};

const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.5).timeout(Duration::from_secs(120));

pub(super) async fn order_certificate(
    store: &Store,
    id: &CertificateId,
    account_key: &[u8],
    transport: Transport,
) -> Result<Certificate, Failure> {
    let mut order = place(id, account_key, transport).await.map_err(|error| Failure::BeforeOrder(error.into()))?;
    ask_for_validation(store, id, &mut order).await?;
    match order.poll_ready(&POLLING).await {
        Ok(OrderStatus::Ready) => {}
        Ok(_) => return Err(Failure::Validation(why_invalid(&mut order).await?)),
        Err(Error::Api(problem)) if order.state().status == OrderStatus::Invalid => {
            return Err(Failure::Validation(why_invalid(&mut order).await.unwrap_or(problem)));
        }
        Err(error) => return Err(error.into()),
    }
    let (key, request) = signing_request(&id.domain)?;
    order.finalize_csr(request.der()).await?;
    let chain = order.poll_certificate(&POLLING).await?;
    Ok(Certificate::read(format!("{}\n{chain}", key.serialize_pem()))?)
}

/// `Order::finalize` would make a P-384 key, whose signatures cost a server and a phone many times as much.
fn signing_request(domain: &str) -> anyhow::Result<(KeyPair, CertificateSigningRequest)> {
    let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
    let mut params = CertificateParams::new([domain.to_owned()])?;
    params.distinguished_name = DistinguishedName::new();
    let request = params.serialize_request(&key)?;
    Ok((key, request))
}

async fn place(id: &CertificateId, account_key: &[u8], transport: Transport) -> Result<Order, Error> {
    let der = PrivatePkcs8KeyDer::from(account_key.to_vec());
    let key = (Key::from_pkcs8_der(der.clone_key())?, der.into());
    // This agrees to the terms. For a key that the authority knows, it only finds the account.
    let (account, _) =
        Account::builder_with_http(Box::new(transport)).create_from_key(key, id.directory.clone()).await?;
    account.new_order(&NewOrder::new(&[Identifier::Dns(id.domain.clone())])).await
}

async fn ask_for_validation(store: &Store, id: &CertificateId, order: &mut Order) -> anyhow::Result<()> {
    let mut authorizations = order.authorizations();
    while let Some(mut authorization) = authorizations.next().await.transpose()? {
        if authorization.status == AuthorizationStatus::Pending {
            let challenge = authorization.challenge(ChallengeType::TlsAlpn01);
            let mut challenge = challenge.context("it offers no TLS-ALPN-01 challenge")?;
            let digest = challenge.key_authorization().digest().as_ref().to_vec();
            store
                .set_validation_digest(id, &digest)
                .await
                .map_err(|error| anyhow::anyhow!("the database failed: {error}"))?;
            challenge.set_ready().await?;
        }
    }
    Ok(())
}

async fn why_invalid(order: &mut Order) -> anyhow::Result<Problem> {
    let mut authorizations = order.authorizations();
    let mut authorization = authorizations.next().await.context("the order is invalid")??;
    let challenges = &authorization.refresh().await?.challenges;
    challenges.iter().find_map(|challenge| challenge.error.clone()).context("the order is invalid")
}
