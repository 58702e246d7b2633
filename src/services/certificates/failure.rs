//! Why an order has failed, what the host can do about it, and when to try again.

use instant_acme::{Error, Problem};
use jiff::Timestamp;

use crate::{
    store::{CertificateId, FailedOrder},
    support::time::{MINUTE, Millis, SECOND, system_now},
};

/// The first and the longest wait. Let's Encrypt allows five failed validations an hour, and this makes four.
const WAITS: (Millis, Millis) = (2 * MINUTE, 180 * MINUTE);
/// The same, after a failure that has spent none of the authority's limits.
const SHORT_WAITS: (Millis, Millis) = (5 * SECOND, 15 * MINUTE);
const LONGEST_CAUSE: usize = 500;

pub(super) enum Failure {
    /// No order was placed.
    BeforeOrder(anyhow::Error),
    /// The authority has not found this server under the domain.
    Validation(Problem),
    Other(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::Other(error.into())
    }
}

impl Failure {
    /// Each wait is three times the one before.
    pub(super) fn to_stored(&self, id: &CertificateId, last_wait: Millis, asked_wait: Millis) -> FailedOrder {
        let is_free = matches!(self, Failure::BeforeOrder(error) if refusal(error).is_none());
        let (first, longest) = if is_free { SHORT_WAITS } else { WAITS };
        let retry_wait = (3 * last_wait).clamp(first, longest);
        let next = Timestamp::from_second((system_now() + retry_wait.max(asked_wait)) / SECOND).unwrap_or_default();
        let sooner = if asked_wait == 0 { ", or when the server restarts" } else { "" };
        let (advice, cause) = self.explain(id);
        // The cause is another server's text, and must stay within its line.
        let cause: String = cause.chars().map(|c| if c.is_control() { ' ' } else { c }).take(LONGEST_CAUSE).collect();
        let domain = &id.domain;
        let problem =
            format!("can't get a certificate for {domain}: {advice} ({cause}). The next try is at {next}{sooner}.");
        FailedOrder { problem, retry_wait, hold: asked_wait }
    }

    /// What to do, and the cause as it was reported.
    fn explain(&self, id: &CertificateId) -> (&'static str, String) {
        match self {
            Failure::Validation(problem) => (advise_on_validation(problem), detail(problem)),
            Failure::BeforeOrder(error) | Failure::Other(error) => match refusal(error) {
                Some(problem) => (advise_on_refusal(problem), detail(problem)),
                None => (advise_on_error(error), format!("{}: {}", id.directory, error.root_cause())),
            },
        }
    }
}

fn refusal(error: &anyhow::Error) -> Option<&Problem> {
    if let Error::Api(problem) = error.downcast_ref()? { Some(problem) } else { None }
}

fn kind(problem: &Problem) -> &str {
    problem.r#type.as_deref().unwrap_or_default().trim_start_matches("urn:ietf:params:acme:error:")
}

fn detail(problem: &Problem) -> String {
    problem.detail.as_deref().unwrap_or(kind(problem)).to_owned()
}

fn advise_on_validation(problem: &Problem) -> &'static str {
    match kind(problem) {
        "dns" => "the name was not found; give it an A or AAAA record with this machine's public address",
        "caa" | "rateLimited" => advise_on_refusal(problem),
        _ => {
            "the certificate authority did not reach this server; point the name's A and AAAA records at this \
             machine, and let port 443 through to --listen, with no proxy that ends TLS"
        }
    }
}

fn advise_on_refusal(problem: &Problem) -> &'static str {
    match kind(problem) {
        "rateLimited" => {
            "the certificate authority's rate limit is reached; wait, and keep the database between starts, since it \
             holds the certificate"
        }
        "caa" => "the name's CAA record forbids this certificate authority; change or remove that record",
        "rejectedIdentifier" => "the certificate authority refuses this name; give --domain a public name that you own",
        "externalAccountRequired" => "this certificate authority needs an account; give --acme-directory another",
        _ => "the certificate authority has refused; if that goes on, check its status page",
    }
}

fn advise_on_error(error: &anyhow::Error) -> &'static str {
    match error.downcast_ref() {
        // The error of TLS is inside two of I/O, which give its text but not itself as a source.
        Some(Error::Other(_)) if error.root_cause().to_string().contains("invalid peer certificate") => {
            "the ACME directory is not trusted; check this machine's clock, or put the directory's root certificate \
             in a file and name it in SSL_CERT_FILE"
        }
        Some(Error::Other(_)) => {
            "the ACME directory can't be reached; check that this machine can connect to it, and any --acme-directory"
        }
        Some(Error::Json(_)) => "the answer is not ACME; check any --acme-directory, and the authority's status page",
        _ => "the order did not finish; if that goes on, check the certificate authority's status page",
    }
}
