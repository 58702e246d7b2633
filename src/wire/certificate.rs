use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub(crate) struct SiteCertificate {
    /// Null unless the server was started with `--domain`.
    #[schema(required)]
    pub certificate: Option<CertificateStatus>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct CertificateStatus {
    pub domain: String,
    /// Null until there is a certificate.
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub expires_at: Option<Timestamp>,
    /// Why the last order has failed, and what to do, in English. Null if it has not.
    #[schema(required)]
    pub problem: Option<String>,
}
